"""Labelled sentences, for training and for testing."""

import enum
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.formats.skipping import Skipped
from classdict_tf.formats.tables import read_table
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span
from classdict_tf.word_translation.morphemes import Occurrence, find

_OFFSET = re.compile(r"(\d{1,9})(?:\.0*)?")  # A spreadsheet may write 3 as 3.0.
_ANSWERS = re.compile("[|;]")


class Question(NamedTuple):
    """A headword to translate in a sentence."""

    headword: str
    sentence: str
    span: Span | None = None  # In characters. Without it, the word is found by its lemma.

    @classmethod
    def parse(cls, headword: str, sentence: str, start: str = "", end: str = "") -> "Question":
        if not (start or end):
            return cls(headword, sentence)
        first, last = _OFFSET.fullmatch(start.strip()), _OFFSET.fullmatch(end.strip())
        if not (first and last):
            raise ClassdictError(f"start and end must be whole numbers, not {start!r} and {end!r}")
        return cls(headword, sentence, Span(int(first[1]), int(last[1])))


class Item(NamedTuple):
    """A row of a table of labelled sentences."""

    line: int
    question: Question
    answers: list[str]  # English headwords or sense ids.
    en: str


class Source(enum.Enum):
    """Where a training example came from."""

    LABELLED = "labelled"
    MEMORY = "memory"
    CORPUS = "corpus"
    UNALIGNED = "unaligned"  # A corpus pair that has the class, though perhaps for another word.
    LEXICON = "lexicon"


class Example(NamedTuple):
    """What method 2 learns from."""

    occurrence: Occurrence
    english: str  # The English headword, which is its class.
    en: str  # The whole translation, if known.
    source: Source


def read_items(path: Path, encoding: str = "") -> Iterator[Item]:
    required = ["headword", "ja", "translation"]
    for line, cells in read_table(path, required, encoding=encoding):
        start, end = cells.get("start", ""), cells.get("end", "")
        try:
            question = Question.parse(normalise(cells["headword"]), cells["ja"], start, end)
        except ClassdictError as error:
            raise InputError(path, str(error), line) from error
        answers = [a.strip() for a in _ANSWERS.split(normalise(cells["translation"])) if a.strip()]
        if not answers:
            raise InputError(path, "has no translation", line)
        yield Item(line, question, answers, cells.get("en", ""))


def read_labelled(path: Path, encoding: str = "") -> dict[str, list[Example]]:
    """The examples of each headword. If a row has several right answers, the first is learnt."""
    examples: dict[str, list[Example]] = {}
    with Skipped(path) as skipped:
        for line, question, answers, en in read_items(path, encoding):
            try:
                example = Example(find(*question), answers[0], en, Source.LABELLED)
            except ClassdictError as error:
                skipped.add(line, f"cannot be used: {error}")
            else:
                examples.setdefault(question.headword, []).append(example)
        if not examples:
            line, cause = skipped.first[0] if skipped.first else (1, "has no labelled sentences")
            raise InputError(path, cause, line)
    return examples


def validation_indices(examples: Sequence[Example]) -> list[int]:
    """The examples on which accuracy is measured: the labelled ones, or all if there are none."""
    labelled = [i for i, example in enumerate(examples) if example.source is Source.LABELLED]
    return labelled or list(range(len(examples)))
