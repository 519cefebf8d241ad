"""What users' tables hold: sentence pairs, names, examples and word classes."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from classdict_tf.corpus.tables import Row, read_table, write_table
from classdict_tf.errors import InputError
from classdict_tf.files import read_lines
from classdict_tf.text.matching import locate
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span
from classdict_tf.word_classes import FORMS, StandIn, WordClass

DEFAULT_CLASSES = Path(__file__).with_name("default_classes.tsv")
MAX_CLASSES = 200
_log = logging.getLogger(__name__)


class Pair(NamedTuple):
    ja: str
    en: str


@dataclass(frozen=True)
class Name:
    ja: str
    en: str
    columns: Mapping[str, str] = field(default_factory=dict)  # Whatever else its row holds.


@dataclass(frozen=True)
class Example:
    """A sentence pair with one name."""

    ja: str
    en: str
    span: Span  # Of the name, in `ja`.
    name_en: str
    manual_class: str = ""  # Never used in training.

    @property
    def name_ja(self) -> str:
        return self.span.of(self.ja)


def read_pairs(path: Path, english: Path | None = None, encoding: str = "") -> list[Pair]:
    if english:
        ja, en = list(read_lines(path, encoding)), list(read_lines(english, encoding))
        if len(ja) != len(en):
            raise InputError(path, f"has {len(ja)} lines, but {english} has {len(en)}")
        return list(map(Pair, ja, en))
    pairs = [Pair(c["ja"], c["en"]) for _, c in read_table(path, ["ja", "en"], encoding=encoding)]
    if not pairs:
        raise InputError(path, "has no sentence pairs")
    return pairs


def read_names(
    path: Path,
    classes: Sequence[WordClass] | None = None,
    skip_faulty: bool = True,
    encoding: str = "",
) -> list[Name]:
    """With `classes`, a row's class must be one of them, in any case, or empty."""
    known = {normalise(c.name).casefold(): c.name for c in classes or ()}
    names = []
    for row in read_table(path, ["ja", "en"], skip_faulty, encoding):
        cells = row.cells
        if "form" in cells:
            cells["form"] = _form(path, row)
        given = cells.get("class", "")
        if (key := normalise(given).casefold()) in known:
            cells["class"] = known[key]
        elif known and given and given != cells.get("predicted_class"):
            cause = f"the class {given!r} is not one of {', '.join(known.values())}"
            raise InputError(path, cause, row.line)
        names.append(Name(cells.pop("ja"), " ".join(cells.pop("en").split()), cells))
    return names


def write_names(path: Path, names: Sequence[Name], columns: Sequence[str] = ()) -> None:
    """`columns` come first, in that order."""
    header = dict.fromkeys(["ja", "en", *columns, *(c for name in names for c in name.columns)])
    write_table(path, list(header), ({**n.columns, "ja": n.ja, "en": n.en} for n in names))


def read_examples(path: Path, encoding: str = "") -> list[Example]:
    examples, faulty = [], []
    for line, cells in read_table(path, ["ja", "en", "name_ja", "name_en"], encoding=encoding):
        if span := locate(cells["name_ja"], cells["ja"]):
            manual = cells.get("class", "")
            examples.append(Example(cells["ja"], cells["en"], span, cells["name_en"], manual))
        else:
            faulty.append(line)
    if faulty and not examples:
        raise InputError(path, "name_ja is not in ja", faulty[0])
    if faulty:
        _log.warning(
            "%s: skipped %d rows whose name_ja is not in ja, first on line %d",
            path,
            len(faulty),
            faulty[0],
        )
    return examples


def write_examples(path: Path, examples: Iterable[Example]) -> None:
    header = ["ja", "en", "name_ja", "name_en", "class"]
    rows = ((e.ja, e.en, e.name_ja, e.name_en, e.manual_class) for e in examples)
    write_table(path, header, (dict(zip(header, row, strict=True)) for row in rows))


def read_classes(path: Path = DEFAULT_CLASSES, encoding: str = "") -> list[WordClass]:
    rows: dict[str, list[Row]] = {}
    for row in read_table(path, ["class", "ja", "en"], skip_faulty=False, encoding=encoding):
        rows.setdefault(row.cells["class"], []).append(row)
    if not 2 <= len(rows) <= MAX_CLASSES:
        raise InputError(path, f"must have 2 to {MAX_CLASSES} classes, not {len(rows)}")
    return [
        WordClass(
            name,
            tuple(StandIn(r.cells["ja"], normalise(r.cells["en"]), _form(path, r)) for r in group),
            tuple(cue for r in group for cue in normalise(r.cells.get("cues", "")).split()),
        )
        for name, group in rows.items()
    ]


def _form(path: Path, row: Row) -> str:
    form = row.cells.get("form", "").lower()
    if form not in FORMS:
        raise InputError(
            path, f"form must be {', '.join(FORMS[1:])} or empty, not {form!r}", row.line
        )
    return form
