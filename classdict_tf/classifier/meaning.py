"""Which classes fit what a name means, judged with no labelled example.

Translation scores often tie, and cannot tell a hotel from a dish. This evidence settles such
cases: it compares the name with each class's stand-ins and cues.
"""

import re
from collections.abc import Sequence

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
        self._tags: list[set[str]] = []
        self._vectors: list[Array] = []
        for word_class in classes:
            cues = {cue.lower() for cue in word_class.cues}
            heads = [_analyse(stand_in.ja)[-1] for stand_in in word_class.stand_ins]
            for stand_in, head in zip(word_class.stand_ins, heads, strict=True):
                if not head.is_proper:  # ホテル and 京都駅 are their own cues.
                    cues |= {head.surface, english.scoring_tokens(stand_in.en)[-1]}
            words = cues | {head.surface for head in heads}
            rows = sorted(embeddings.rows[word] for word in words if word in embeddings.rows)
            self._cues.append(cues)
            self._tags.append(
                {head.tag for head in heads if head.tag.startswith((_PERSON, _PLACE))}
            )
            self._vectors.append(self._trusted(rows))

    def log_odds(self, ja: str, en: str) -> Array:
        """float64 [classes]."""
        words = _analyse(ja)
        head = words[-1]
        surfaces = [word.surface for word in words]
        endings = {"".join(surfaces[start:]) for start in range(len(words))}
        if len(surfaces[0]) >= 3:  # ホテルオークラ
            endings.add(surfaces[0])
        is_person = bool(head.reading) and head.tag.startswith(_PERSON)
        english_words = set() if is_person and len(words) == 1 else set(english.scoring_tokens(en))
        row = self._embeddings.rows.get(head.surface)
        odds = np.zeros(len(self._cues))
        for index, (cues, tags) in enumerate(zip(self._cues, self._tags, strict=True)):
            odds[index] = _JAPANESE_CUE * bool(cues & endings) + _ENGLISH_CUE * bool(
                cues & english_words
            )
            odds[index] += _tag_evidence(head, tags)
            if row is not None:
                cosines = self._vectors[index] @ self._trusted([row])[0]
                odds[index] += _SIMILARITY * cosines.max(initial=0)
        return odds

    def _trusted(self, rows: list[int]) -> Array:
        """Word vectors, shortened for rare words, whose direction is mostly noise."""
        trust = np.minimum(1, _FREQUENT_WORDS / (np.array(rows) + 1)) ** 0.5
        return self._embeddings.vectors[rows] * trust[:, None]


def guess_form(ja: str) -> str:
    """ "female" for a given name with a woman's ending, else nothing."""
    head = _analyse(ja)[-1]
    return "female" if head.tag == f"{_PERSON}-名" and _FEMALE_ENDING.search(head.surface) else ""


def _analyse(name: str) -> list[Morpheme]:
    """MeCab tells a given name from a surname better before さん."""
    words = analyse(name)
    if words[-1].tag.startswith(_PERSON):
        polite = analyse(f"{name}さん")[:-1]
        if polite and polite[-1].surface == words[-1].surface:
            return polite
    return words


def _tag_evidence(head: Morpheme, tags: set[str]) -> float:
    family = any(tag.startswith(head.tag[: len(_PERSON)]) for tag in tags)
    evidence = _SAME_TAG * (head.tag in tags) + _SAME_FAMILY * family
    return evidence if head.reading else evidence / 3  # For an unknown word the tag is a guess.
