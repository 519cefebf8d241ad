"""The kinds of name in kinds.tsv, and the seed names and sentences of each kind.

A kind is finer than a word class, and does not depend on the user's classes. The comments in
kinds.tsv explain each field.
"""

import functools
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from classdict_tf.lexicon import LEXICON, read_lexicon

_SENTENCES = LEXICON / "seeds" / "sentences.txt"
_NAMES = [
    LEXICON / "seeds" / f"{part}.txt" for part in ("people", "places", "organizations", "things")
]
SEED_FILES = [LEXICON / "kinds.tsv", _SENTENCES, *_NAMES]
_WORDINGS = re.compile(r"\{(.*?)\}")


class Cue(NamedTuple):
    """A word that marks a name's kind: 駅, Station."""

    ja: str  # Empty for a cue that only English has.
    en: str  # It may be empty, and may contain {} where the rest of the name goes.
    is_prefix: bool

    def around(self, rest: str) -> str:
        """A name's English, given that of the name without this cue."""
        if "{}" in self.en:
            return self.en.replace("{}", rest)
        return f"{self.en} {rest}".strip() if self.is_prefix else f"{rest} {self.en}".strip()


class Kind(NamedTuple):
    name: str
    default_class: str
    family: str
    labels: frozenset[str]
    tag: str  # UniDic's full part-of-speech tag, or empty if it has none for this kind.
    is_lower_case: bool
    stem_words: int  # A cue after this many ordinary words is probably a name; 0 for never.
    cues: tuple[Cue, ...]


class SeedName(NamedTuple):
    ja: str
    kind: str
    form: str


class SeedSentence(NamedTuple):
    before: str
    after: str
    kinds: tuple[str, ...]
    group: str  # Sentences that differ only in their opening words share it.


@functools.cache
def kinds() -> dict[str, Kind]:
    return {
        row["kind"]: Kind(
            row["kind"],
            row["class"],
            row["family"],
            frozenset(row["labels"].split()),
            row["tag"] and f"名詞-固有名詞-{row['tag']}",
            row["case"] == "lower",
            int(row["stem"] or 0),
            tuple(map(_cue, row["cues"].split())),
        )
        for row in read_lexicon("kinds.tsv")
    }


def _cue(text: str) -> Cue:
    ja, _, en = text.partition("=")
    return Cue(ja.removesuffix("-"), en.replace("_", " "), ja.endswith("-"))


@functools.cache
def cue_table(is_prefix: bool = False) -> dict[str, tuple[Cue, Kind]]:
    """The Japanese cues that end a name, or those that begin one."""
    cues = ((cue, kind) for kind in kinds().values() for cue in kind.cues)
    return {cue.ja: (cue, kind) for cue, kind in cues if cue.ja and cue.is_prefix == is_prefix}


def final_cue(name: str) -> str:
    """The longest cue that the name ends in, which may be all of it; empty if there is none."""
    endings = (name[start:] for start in range(len(name)))
    return next(filter(cue_table().__contains__, endings), "")


@functools.cache
def seed_names() -> list[SeedName]:
    return [
        SeedName(name.replace("_", " "), kind, "".join(form))
        for path in _NAMES
        for (kind, *form), line in _sections(path)
        for name in line.split()
    ]


@functools.cache
def seed_sentences() -> list[SeedSentence]:
    """Every seed sentence, with each choice in {a|b} expanded. `_` marks the name's place."""
    sentences = []
    for number, (heading, line) in enumerate(_sections(_SENTENCES)):
        suited = tuple(k.name for k in kinds().values() if {k.name, k.family} & set(heading))
        parts = [part.split("|") for part in _WORDINGS.split(line)]
        for wording in itertools.product(*parts):
            before, after = "".join(wording).split("_")
            sentences.append(SeedSentence(before, after, suited, f"{number} {wording[-2:]}"))
    return sentences


def _sections(path: Path) -> Iterator[tuple[list[str], str]]:
    """Each line, with the words of the [heading] above it."""
    heading: list[str] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]").split()
        elif line and not line.startswith("#"):
            yield heading, line
