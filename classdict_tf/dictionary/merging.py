"""Rebuilding a dictionary file without losing what a person changed in it.

`source_en` and `source_class` record what the names file said. A cell that differs from what the
last build wrote is a person's, and stays.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from classdict_tf.corpus.records import Name
from classdict_tf.text.normalising import normalise

COLUMNS = (
    *("class", "predicted_class", "confidence", "runner_up", "sentences", "example"),
    *("form", "locked", "enabled", "source", "source_en", "source_class"),
)
CORPUS = "corpus"  # The `source` of a row that nobody listed.
_NO = ("no", "false", "0")


class Verdict(NamedTuple):
    """What the classifier makes of a name."""

    word_class: str
    confidence: float
    runner_up: str
    sentences: int
    example: str
    form: str


def merge(
    old: Sequence[Name],
    names: Sequence[Name],
    source: str = "names",
    replace_extracted: bool = False,
) -> list[Name]:
    """The rows of `old` updated from `names`, then the new names.

    With `replace_extracted`, a row from the corpus that `names` lacks stays only if a person has
    touched it.
    """
    listed: defaultdict[str, dict[str, Name]] = defaultdict(dict)
    for name in names:
        listed[normalise(name.ja)].setdefault(name.columns.get("source_en") or name.en, name)
    sources: defaultdict[str, set[str]] = defaultdict(set)
    for row in old:
        sources[normalise(row.ja)].add(row.columns.get("source_en") or row.en)

    rows = []
    for row in old:
        ja, en = normalise(row.ja), row.columns.get("source_en") or row.en
        if len(listed[ja]) == len(sources[ja]) == 1:  # The names file may have a new translation.
            en = next(iter(listed[ja]))
        if en in listed[ja]:
            rows.append(_updated(row, _new_row(listed[ja].pop(en), source)))
        elif not (replace_extracted and is_extracted(row)):
            rows.append(row)
    return rows + [_new_row(name, source) for group in listed.values() for name in group.values()]


def with_verdict(row: Name, verdict: Verdict) -> Name:
    is_new = not row.columns.get("predicted_class")
    chosen = persons_class(row)
    columns = {
        **row.columns,
        "class": chosen or verdict.word_class,
        "predicted_class": verdict.word_class,
        "confidence": f"{verdict.confidence:.3f}",
        "runner_up": verdict.runner_up,
        "sentences": str(verdict.sentences),
        "example": verdict.example,
        "form": row.columns.get("form") or verdict.form * is_new,
        # Without the mark, a person's class would be lost once the classifier agrees with it.
        "locked": "yes" if chosen else "",
    }
    return Name(row.ja, row.en, columns)


def persons_class(row: Name) -> str:
    """The row's class if a person set it."""
    given = row.columns.get("class", "")
    locked = row.columns.get("locked", "").lower() not in ("", *_NO)
    return given if locked or given != row.columns.get("predicted_class") else ""


def _new_row(name: Name, source: str) -> Name:
    sources = {"source": source, "source_en": name.en, "source_class": persons_class(name)}
    return Name(name.ja, name.en, {**sources, **name.columns})


def _updated(row: Name, new: Name) -> Name:
    if new.columns["source"] == CORPUS != row.columns.get("source"):
        return row  # What a person listed outranks what the program found.
    columns = {**new.columns, **{key: value for key, value in row.columns.items() if value}}
    edited = persons_class(row) not in ("", row.columns.get("source_class"))
    if not edited:
        given = persons_class(new)
        columns |= {"class": given, "locked": "yes" if given else ""}
    columns |= {key: new.columns[key] for key in ("source", "source_en", "source_class")}
    return Name(row.ja, new.en if row.en == row.columns.get("source_en") else row.en, columns)


def is_enabled(row: Name) -> bool:
    return row.columns.get("enabled", "").lower() not in _NO


def is_extracted(row: Name) -> bool:
    """Whether the row is the program's own finding in the corpus, and no person has touched it."""
    notes = (value for key, value in row.columns.items() if key not in COLUMNS or key == "enabled")
    is_edited = any(notes) or persons_class(row) or row.en != row.columns.get("source_en")
    return row.columns.get("source") == CORPUS and not is_edited
