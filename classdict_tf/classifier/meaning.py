"""Which classes fit what a name means, judged with no labelled example.

Translation scores often tie, and cannot tell a hotel from a dish. This evidence settles such
cases: it compares the name with each class's stand-ins and cues.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, mode

import numpy as np

from classdict_tf.arrays import Array
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.text import english
from classdict_tf.text.japanese import KATAKANA, PERSON, PLACE, Morpheme, analyse, readings
from classdict_tf.text.name_words import head_forms
from classdict_tf.text.sounds import likeness
from classdict_tf.word_classes import WordClass

# What each kind of evidence adds to a class's log-odds.
JAPANESE_CUE = 8.0  # The name ends in a cue: 京都駅.
_ENGLISH_CUE = 5.0
_NO_CUE = -2.0  # The stand-in is a name that ends in a cue, and this name has none.
_SIMILARITY = 5.0  # Times the cosine of the word vectors.
# These are for classes whose stand-in is a person or a place.
_SAME_TAG = 4.0  # UniDic gives the name and the stand-in the same kind: surname, country.
_SAME_FAMILY = 3.0  # Both are people, or both are places.
_OTHER_FAMILY = -2.0  # UniDic knows the name to be neither.
_FOREIGN = 2.0  # Both are in katakana, and UniDic lacks the name.
_LOWER_CASE = -4.0  # The name's English has no capital.

_FREQUENT_WORDS = 8000
_FEMALE_ENDING = re.compile("[子美恵奈香菜こコ]$")
_FOREIGN_WORD = re.compile(f"[{KATAKANA}・=]+")
_SCRAP = re.compile("[ぁ-ヺー]{1,2}")
_MARKED_SURNAME = re.compile(r"[A-Z][a-z]+ [A-Z]{3,}|[A-Z]{3,} (no )?[A-Z][a-z]+")  # Rai SANYO
_ASIDE = re.compile(r"(?<=\S)\s*[(（].*")  # 法雲寺 (上郡町)


class Meaning:
    def __init__(self, classes: Sequence[WordClass], embeddings: Embeddings) -> None:
        self._embeddings = embeddings
        self.cues: defaultdict[str, list[int]] = defaultdict(list)  # Each cue's classes.
        self._tags: list[str] = []  # Of a person or a place, or else empty.
        self._vectors: list[Array] = []
        self._needs_cue, self._is_foreign = np.zeros((2, len(classes)), bool)
        for index, word_class in enumerate(classes):
            cues = {cue.lower() for cue in word_class.cues}
            heads = [analyse(stand_in.ja)[-1] for stand_in in word_class.stand_ins]
            for stand_in, head in zip(word_class.stand_ins, heads, strict=True):
                if not head.is_proper:  # ホテル and 京都駅 are their own cues.
                    cues |= {head.surface, english.scoring_tokens(stand_in.en)[-1]}
            for cue in cues:
                self.cues[cue].append(index)
            words = cues | {head.surface for head in heads}
            rows = sorted(embeddings.rows[word] for word in words if word in embeddings.rows)
            self._vectors.append(self._trusted(rows))
            first, tag = word_class.stand_ins[0].ja, mode(head.tag for head in heads)
            self._needs_cue[index] = first not in cues and bool(cues & head_forms(heads[0]))
            self._tags.append(
                tag * (tag.startswith((PERSON, PLACE)) and not self._needs_cue[index])
            )
            self._is_foreign[index] = bool(self._tags[-1] and _FOREIGN_WORD.fullmatch(first))
        self._similarities = functools.cache(self._similarities_of)
        self._tag_odds = functools.cache(self._tag_odds_of)

    def log_odds(self, ja: str, en: str) -> Array:
        """float64 [classes]."""
        ja, en = _ASIDE.sub("", ja), _ASIDE.sub("", en)
        words, english_words = analyse(ja), english.scoring_tokens(en)
        odds = np.zeros(len(self._tags))
        if not words:
            return odds
        head, surfaces = words[-1], [word.surface for word in words]
        endings = {"".join(surfaces[start:]) for start in range(len(words))} | head_forms(head)
        if len(surfaces[0]) >= 3:  # ホテルオークラ
            endings.add(surfaces[0])
        # MeCab often cuts a rare given name into common nouns. APA Hotel is no person, though.
        if _MARKED_SURNAME.fullmatch(en) and not self._classes_cued_by(set(english_words)):
            return self._tag_odds((head.tag if head.tag.startswith(PERSON) else f"{PERSON}-名",))

        tags = _possible_tags(words, english_words)
        odds[self._classes_cued_by(endings)] += JAPANESE_CUE
        if not (len(words) == 1 and head.reading and tags[0].startswith(PERSON)):  # Mr. Hall
            odds[self._classes_cued_by(set(english_words))] += _ENGLISH_CUE
        odds += _NO_CUE * (self._needs_cue & (odds == 0)) + self._similarities(head.surface)
        if en.islower():
            odds += [_LOWER_CASE * bool(tag) for tag in self._tags]
        if head.reading and not _SCRAP.fullmatch(head.surface):
            return odds + self._tag_odds(tags)
        # For an unknown word the tag is a guess, and so it is for a scrap of one.
        odds += np.maximum(self._tag_odds(tags), 0) / 3
        return odds + _FOREIGN * (self._is_foreign & bool(_FOREIGN_WORD.fullmatch(ja)))

    def _classes_cued_by(self, words: set[str]) -> list[int]:
        return [index for word in words & self.cues.keys() for index in self.cues[word]]

    def _similarities_of(self, word: str) -> Array:
        if word not in self._embeddings.rows:
            return np.zeros(len(self._vectors))
        vector = self._trusted([self._embeddings.rows[word]])[0]
        return _SIMILARITY * np.array([(own @ vector).max(initial=0) for own in self._vectors])

    def _tag_odds_of(self, tags: tuple[str, ...]) -> Array:
        return np.array([fmean(_tag_evidence(tag, own) for tag in tags) for own in self._tags])

    def _trusted(self, rows: list[int]) -> Array:
        """Word vectors, shortened for rare words, whose direction is mostly noise."""
        trust = np.minimum(1, _FREQUENT_WORDS / (np.array(rows) + 1)) ** 0.5
        return self._embeddings.vectors[rows] * trust[:, None]


def guess_form(ja: str) -> str:
    """Gives "female" for a given name with a woman's ending, and else nothing."""
    if not _FEMALE_ENDING.search(ja):
        return ""
    return "female" if f"{PERSON}-名" in _possible_tags(analyse(ja), []) else ""


def _possible_tags(words: list[Morpheme], english_words: list[str]) -> tuple[str, ...]:
    """MeCab's tag for a name depends on the context, and may be that of another reading."""
    head = words[-1]
    if len(words) == 1 and english_words:
        is_misread = likeness(words, english_words) < 0.85  # 清水 as Kiyomizu.
        if is_misread or not head.is_proper:  # ビル as Bill.
            others = (word for word in readings(head.surface) if word.is_proper)
            if other := next((w for w in others if likeness([w], english_words) >= 0.85), None):
                return (other.tag,) if is_misread else (head.tag, other.tag)
    if not head.tag.startswith(PERSON):
        return (head.tag,)
    polite = analyse("".join(word.surface for word in words) + "さん")[-2:-1]
    return (head.tag, *(word.tag for word in polite if word.surface == head.surface))


def _tag_evidence(tag: str, class_tag: str) -> float:
    if not class_tag:
        return 0.0
    if not tag.startswith((PERSON, PLACE)):
        return _OTHER_FAMILY
    return _SAME_TAG * (tag == class_tag) + _SAME_FAMILY * tag.startswith(class_tag[: len(PERSON)])
