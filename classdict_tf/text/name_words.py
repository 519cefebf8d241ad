"""Words that stand at the edge of a name. The facts are in the tables of lexicon/."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.japanese import KANJI, KATAKANA, PERSON, Morpheme


class Suffix(NamedTuple):
    kind: str  # honorific, title, group or role.
    english: str  # With {} for the name.
    form: str


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of the words."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def _suffix_pattern(*kinds: str) -> re.Pattern[str]:
    """Matches suffixes of these kinds, but not a kanji that starts another word: 様子, 達成."""
    words = [ja for ja, suffix in SUFFIXES.items() if suffix.kind in kinds]
    ending = f"(?![{KANJI}])|(?={any_of(SUFFIXES)}|宛)"
    short = any_of(word for word in words if len(word) == 1)
    long = any_of(word for word in words if len(word) > 1)
    return re.compile(f"(?!さまざま|たちまち)(?:{long}|(?:{short})(?:{ending}))")


_HEADS = read_lexicon("heads.tsv")
HEADS = {row["ja"]: tuple(row["en"].split()) for row in _HEADS}
HEAD_AFTER_NAME = {row["ja"]: row["after_name"] for row in _HEADS if row["after_name"]}
HEAD_WORDS = frozenset(word for words in HEADS.values() for word in words)
HEAD = re.compile(f"({any_of(HEADS)})(?![{KANJI}{KATAKANA}])")
DEFINITE_HEADS = frozenset(row["en"] for row in read_lexicon("definite_heads.tsv"))

SUFFIXES = {r["ja"]: Suffix(r["kind"], r["en"], r["form"]) for r in read_lexicon("suffixes.tsv")}
HONORIFIC = _suffix_pattern("honorific")
PERSONAL_SUFFIX = _suffix_pattern("honorific", "title", "group", "role")
DERIVING_LINKS = {row["ja"]: row["link"] for row in read_lexicon("deriving_suffixes.tsv")}
DERIVING_SUFFIXES = frozenset(DERIVING_LINKS)

_TITLES = read_lexicon("titles.tsv")
TITLES = {row["en"]: tuple(row["ja"].split()) for row in _TITLES}
TITLE_OF_FORM = {row["form"]: row["en"] for row in _TITLES if row["form"]}
ADJECTIVES = {r["place"]: tuple(r["adjectives"].split()) for r in read_lexicon("adjectives.tsv")}


def head_forms(word: Morpheme) -> set[str]:
    """A name's last word, and the head that UniDic may have left inside it: the 寺 of 東大寺."""
    has_head = re.match(f"[{KANJI}]{{{3 if word.is_proper else 2}}}", word.surface)  # Not 台湾.
    return (
        {word.surface, word.surface[-1]}
        if has_head and not word.tag.startswith(PERSON)
        else {word.surface}
    )
