"""Interpreting the rows of a dictionary file.

Everything that translation needs is in the row itself, so a copy of the file works on its own.
"""

import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from classdict_tf.corpus.occurrences import Attestation
from classdict_tf.dictionary.entries import Entry, running_english
from classdict_tf.errors import InputError
from classdict_tf.formats.cell_words import PENDING, YES, meaning_of
from classdict_tf.formats.records import Name, read_names
from classdict_tf.lexicon.word_classes import WordClass

Cells = Mapping[str, str]

COLUMNS = (
    *("class", "predicted_class", "confidence", "runner_up", "sentences", "example"),
    *("form", "locked", "enabled", "corpus_sentences", "corpus_share", "corpus_word_share"),
    *("source", "source_en", "source_class"),
)
# Where the row came from, and what that source gave as its English and its class.
PROVENANCE = ("source", "source_en", "source_class")
# The columns that a build fills in.
COMPUTED = frozenset(COLUMNS) - {"class", "form", "locked", "enabled"}
# The values of `source` for a row that did not come from a names file.
CORPUS, CORPUS_EDITED, BY_HAND = "(corpus)", "(corpus, edited)", "(by hand)"
# If an extracted row has any other cell, a person filled it.
_FILLED_ON_EXTRACTION = frozenset(COLUMNS) - {"enabled"}


def read_entries(path: Path, classes: Sequence[WordClass]) -> list[Entry]:
    """Every row's entry, including those that are switched off."""
    known, entries = {word_class.name for word_class in classes}, []
    for row in read_names(path, classes, skip_faulty=False):
        entries.append(entry := entry_of(row))
        if entry.is_enabled and entry.word_class not in known:
            cure = "run `classdict build_dictionary`"
            raise InputError(path, f"{entry.ja} has no current class; {cure}", row.line)
    return entries


def entry_of(row: Name) -> Entry:
    cells, chosen = row.columns, persons_class(row.columns)
    return Entry(
        row.ja,
        running_english(row),
        cells.get("class", ""),
        cells.get("form", ""),
        confidence=1.0 if chosen else number(cells, "confidence"),
        runner_up=cells.get("runner_up", ""),
        corpus=Attestation(
            int(number(cells, "corpus_sentences")),
            number(cells, "corpus_share"),
            number(cells, "corpus_word_share"),
        ),
        is_enabled=is_enabled(row),
        is_forced=says_yes(cells, "enabled"),
        is_edited=row.en != cells.get("source_en") or chosen not in ("", cells.get("source_class")),
        is_extracted=is_extracted(row),
        is_pending=is_pending(cells) and not is_enabled(row),
    )


def persons_class(cells: Cells) -> str:
    """The row's class if a person chose or confirmed it, and otherwise an empty string."""
    given = cells.get("class", "")
    return given if given != cells.get("predicted_class") or says_yes(cells, "locked") else ""


def says_yes(cells: Cells, column: str) -> bool:
    return meaning_of(column, cells.get(column, "")) == YES


def is_pending(cells: Cells) -> bool:
    """Whether the row's English is a suggestion that is waiting to be accepted."""
    return meaning_of("enabled", cells.get("enabled", "")) == PENDING


def is_enabled(row: Name) -> bool:
    """Whether the row is in use. Writing other English over a suggestion accepts the row."""
    meaning = meaning_of("enabled", row.columns.get("enabled", ""))
    if meaning == PENDING:
        return row.en not in ("", row.columns.get("source_en", row.en))
    return meaning in ("", YES)


def is_extracted(row: Name) -> bool:
    """Whether the row was found in the corpus and has not been edited."""
    cells = row.columns
    if cells.get("source") != CORPUS or row.en != cells.get("source_en") or persons_class(cells):
        return False
    return not any(value for key, value in cells.items() if key not in _FILLED_ON_EXTRACTION)


def number(cells: Cells, column: str) -> float:
    """A cell's value, or 0 if it is not a finite number of 0 or more."""
    try:  # Excel writes the locale's decimal mark.
        value = float(unicodedata.normalize("NFKC", cells.get(column) or "0").replace(",", "."))
    except ValueError:
        return 0.0
    return value if 0 <= value < float("inf") else 0.0
