"""What users' tables hold: sentence pairs, names, examples and word classes."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from classdict_tf.errors import InputError
from classdict_tf.formats.skipping import Skipped
from classdict_tf.formats.tables import Row, read_table, write_table
from classdict_tf.lexicon import LEXICON
from classdict_tf.text.matching import locate
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span
from classdict_tf.word_classes import FORMS, StandIn, WordClass

DEFAULT_CLASSES = LEXICON / "default_classes.tsv"
MAX_CLASSES = 200
_EXAMPLE_COLUMNS = ("ja", "en", "name_ja", "name_en")
_MARKS = "\u0300-\u036f\u3099\u309a"
_HALF_WIDTH = "\uff61-\uff9f"
_NOT_COMPOSED = re.compile(f"[{_MARKS}{_HALF_WIDTH}]")
_IN_PIECES = re.compile(f".[{_MARKS}]+")
_NARROW = re.compile(f"[{_HALF_WIDTH}]+")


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
    """From a table, or from two line-aligned files, of which `path` is the Japanese."""
    rows = read_table(path, ["ja", "en"], encoding=encoding, english=english)
    pairs = [Pair(_composed(cells["ja"]), _composed(cells["en"])) for _, cells in rows]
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
    known = {_class_key(c.name): c.name for c in classes or ()}
    names = []
    for row in read_table(path, ["ja", "en"], skip_faulty, encoding, optional=["class"]):
        cells = row.cells
        if "form" in cells:
            cells["form"] = _form(path, row)
        given = cells.get("class", "")
        if given and (key := _class_key(given)) in known:
            cells["class"] = known[key]
        elif known and given and given != cells.get("predicted_class"):
            cause = f"the class {given!r} is not one of {', '.join(known.values())}"
            raise InputError(path, cause, row.line)
        ja, en = _composed(cells.pop("ja")), _composed(cells.pop("en"))
        names.append(Name(ja, " ".join(en.split()), cells))
    return names


def write_names(
    path: Path, names: Sequence[Name], columns: Sequence[str] = (), for_excel: str = ""
) -> None:
    """`columns` come first, in that order. `for_excel` is as in `write_table`."""
    header = dict.fromkeys(["ja", "en", *columns, *(c for name in names for c in name.columns)])
    write_table(
        path, list(header), ({**n.columns, "ja": n.ja, "en": n.en} for n in names), for_excel
    )


def read_examples(path: Path, encoding: str = "") -> list[Example]:
    examples = []
    with Skipped(path) as skipped:
        for line, cells in read_table(
            path, _EXAMPLE_COLUMNS, encoding=encoding, optional=["class"], skipped=skipped
        ):
            ja, en, name_ja, name_en = (_composed(cells[name]) for name in _EXAMPLE_COLUMNS)
            if span := locate(name_ja, ja):
                examples.append(Example(ja, en, span, name_en, cells.get("class", "")))
            else:
                skipped.add(line, "has a name_ja that is not in ja")
        if skipped.first and not examples:
            line, cause = skipped.first[0]
            raise InputError(path, cause, line)
    return examples


def write_examples(path: Path, examples: Iterable[Example]) -> None:
    header = [*_EXAMPLE_COLUMNS, "class"]
    rows = ((e.ja, e.en, e.name_ja, e.name_en, e.manual_class) for e in examples)
    write_table(path, header, (dict(zip(header, row, strict=True)) for row in rows))


def read_classes(path: Path = DEFAULT_CLASSES, encoding: str = "") -> list[WordClass]:
    rows: dict[str, list[Row]] = {}
    for row in read_table(path, ["class", "ja", "en"], skip_faulty=False, encoding=encoding):
        rows.setdefault(_class_key(row.cells["class"]), []).append(row)
    if not 2 <= len(rows) <= MAX_CLASSES:
        raise InputError(path, f"must have 2 to {MAX_CLASSES} classes, not {len(rows)}")
    return [
        WordClass(
            normalise(group[0].cells["class"]),
            tuple(
                StandIn(_composed(r.cells["ja"]), normalise(r.cells["en"]), _form(path, r))
                for r in group
            ),
            tuple(cue for r in group for cue in normalise(r.cells.get("cues", "")).split()),
        )
        for group in rows.values()
    ]


def _class_key(name: str) -> str:
    return normalise(name).casefold()


def _form(path: Path, row: Row) -> str:
    form = row.cells.get("form", "").lower()
    if form not in FORMS:
        raise InputError(
            path, f"form must be {', '.join(FORMS[1:])} or empty, not {form!r}", row.line
        )
    return form


def _composed(text: str) -> str:
    """Widens half-width katakana and joins accents to their letters. All else stays as written."""
    if text.isascii() or not _NOT_COMPOSED.search(text):
        return text
    wide = _NARROW.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return _IN_PIECES.sub(lambda match: unicodedata.normalize("NFC", match[0]), wide)
