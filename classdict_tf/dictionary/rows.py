"""What a row of a dictionary's file means."""

from collections.abc import Sequence
from pathlib import Path

from classdict_tf.corpus.occurrences import Attestation
from classdict_tf.dictionary import merging
from classdict_tf.dictionary.entries import Entry, running_english
from classdict_tf.errors import InputError
from classdict_tf.formats.records import Name, read_names
from classdict_tf.word_classes import WordClass


def read_entries(path: Path, classes: Sequence[WordClass]) -> list[Entry]:
    """Every row, those that are switched off included."""
    known = {word_class.name for word_class in classes}
    entries = list(map(entry_of, read_names(path, classes, skip_faulty=False)))
    for entry in entries:
        if entry.is_enabled and entry.word_class not in known:
            cure = "run `classdict build_dictionary`"
            raise InputError(path, f"{entry.ja} has no current class; {cure}")
    return entries


def entry_of(row: Name) -> Entry:
    return Entry(
        row.ja,
        running_english(row),
        row.columns.get("class", ""),
        row.columns.get("form", ""),
        confidence=1.0 if merging.persons_class(row) else _number(row, "confidence"),
        runner_up=row.columns.get("runner_up", ""),
        corpus=Attestation(
            int(_number(row, "corpus_sentences")),
            _number(row, "corpus_share"),
            _number(row, "corpus_word_share"),
        ),
        is_enabled=merging.is_enabled(row),
        is_forced=merging.is_forced(row),
        is_edited=row.en != row.columns.get("source_en") or merging.has_edited_class(row),
        is_extracted=merging.is_extracted(row),
    )


def _number(row: Name, column: str) -> float:
    try:  # Excel writes the locale's decimal mark.
        return float((row.columns.get(column) or "0").replace(",", "."))
    except ValueError:
        return 0.0
