"""Which classes fit what a name means, judged with no labelled example.

Translation scores often tie, and cannot tell a hotel from a dish. This evidence settles such
cases: it compares the name with each class's stand-ins and cues.
"""

import re
from collections.abc import Sequence
from statistics import fmean, mode

import numpy as np

from classdict_tf.arrays import Array
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.text import english
from classdict_tf.text.japanese import Morpheme, analyse
from classdict_tf.word_classes import WordClass

# What each kind of evidence adds to a class's log-odds.
_JAPANESE_CUE = 8.0  # The name ends in a cue: 京都駅.
_ENGLISH_CUE = 5.0
_SAME_TAG = 4.0  # UniDic gives the name and a stand-in the same kind: surname, country.
_SAME_FAMILY = 3.0  # Both are people, or both are places.
_SIMILARITY = 5.0  # Times the cosine of the word vectors.
_FREQUENT_WORDS = 8000
_PERSON, _PLACE = "名詞-固有名詞-人名", "名詞-固有名詞-地名"
_FEMALE_ENDING = re.compile("[子美恵奈香菜こコ]$")


class Meaning:
    def __init__(self, classes: Sequence[WordClass], embeddings: Embeddings) -> None:
        self._embeddings = embeddings
        self._cues: list[set[str]] = []
        self._tags: list[str] = []
        self._vectors: list[Array] = []
        for word_class in classes:
            cues = {cue.lower() for cue in word_class.cues}
            heads = [analyse(stand_in.ja)[-1] for stand_in in word_class.stand_ins]
            for stand_in, head in zip(word_class.stand_ins, heads, strict=True):
                if not head.is_proper:  # ホテル and 京都駅 are their own cues.
                    cues |= {head.surface, english.scoring_tokens(stand_in.en)[-1]}
            words = cues | {head.surface for head in heads}
            rows = sorted(embeddings.rows[word] for word in words if word in embeddings.rows)
            self._cues.append(cues)
            self._tags.append(mode(head.tag for head in heads))
            self._vectors.append(self._trusted(rows))

    def log_odds(self, ja: str, en: str) -> Array:
        """float64 [classes]."""
        words = analyse(ja)
        head = words[-1]
        surfaces = [word.surface for word in words]
        endings = {"".join(surfaces[start:]) for start in range(len(words))}
        if len(surfaces[0]) >= 3:  # ホテルオークラ
            endings.add(surfaces[0])
        is_person = bool(head.reading) and head.tag.startswith(_PERSON)
        english_words = set() if is_person and len(words) == 1 else set(english.scoring_tokens(en))
        row = self._embeddings.rows.get(head.surface)
        tags = _possible_tags(ja, head)
        trust = 1 if head.reading else 1 / 3  # For an unknown word the tag is a guess.
        odds = np.zeros(len(self._cues))
        for index, (cues, tag) in enumerate(zip(self._cues, self._tags, strict=True)):
            odds[index] = _JAPANESE_CUE * bool(cues & endings) + _ENGLISH_CUE * bool(
                cues & english_words
            )
            odds[index] += trust * _tag_evidence(tags, tag)
            if row is not None:
                cosines = self._vectors[index] @ self._trusted([row])[0]
                odds[index] += _SIMILARITY * cosines.max(initial=0)
        return odds

    def _trusted(self, rows: list[int]) -> Array:
        """Word vectors, shortened for rare words, whose direction is mostly noise."""
        trust = np.minimum(1, _FREQUENT_WORDS / (np.array(rows) + 1)) ** 0.5
        return self._embeddings.vectors[rows] * trust[:, None]


def guess_form(ja: str) -> str:
    """Gives "female" for a given name with a woman's ending, and else nothing."""
    if not _FEMALE_ENDING.search(ja):
        return ""
    return "female" if f"{_PERSON}-名" in _possible_tags(ja, analyse(ja)[-1]) else ""


def _possible_tags(name: str, head: Morpheme) -> list[str]:
    """MeCab's tag for a person's name depends on the context, so it is asked before さん too."""
    if not head.tag.startswith(_PERSON):
        return [head.tag]
    polite = analyse(f"{name}さん")[-2:-1]
    return [head.tag, *(word.tag for word in polite if word.surface == head.surface)]


def _tag_evidence(tags: list[str], class_tag: str) -> float:
    if not class_tag.startswith((_PERSON, _PLACE)):
        return 0.0
    family = class_tag[: len(_PERSON)]
    return fmean(_SAME_TAG * (t == class_tag) + _SAME_FAMILY * t.startswith(family) for t in tags)
