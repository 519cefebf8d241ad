"""Reading and writing sentence pairs, names, examples and word classes."""

import functools
import logging
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from classdict_tf.errors import InputError
from classdict_tf.formats.cell_words import CHOICE_COLUMNS, PENDING, complaint, meaning_of
from classdict_tf.formats.layouts import Wanted
from classdict_tf.formats.scripts import JAPANESE, LATIN
from classdict_tf.formats.skipping import Skipped
from classdict_tf.formats.tables import Row, read_rows, read_table, write_table
from classdict_tf.lexicon import LEXICON, read_lexicon
from classdict_tf.lexicon.word_classes import StandIn, WordClass
from classdict_tf.text.matching import locate
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span

DEFAULT_CLASSES = LEXICON / "default_classes.tsv"
MAX_CLASSES = 200  # Labelling translates each example once for every class.
MEANING_MARK = " — "  # In a review sheet, it separates a class's name from its explanation.
_MAX_NAMES_IN_WARNING = 10
_EXAMPLE_COLUMNS = ("ja", "en", "name_ja", "name_en")
_COMBINING_MARKS = "\u0300-\u036f\u3099\u309a"
_HALF_WIDTH = "\uff61-\uff9f"
_NOT_COMPOSED = re.compile(f"[{_COMBINING_MARKS}{_HALF_WIDTH}]")
_DECOMPOSED = re.compile(f".[{_COMBINING_MARKS}]+")
_HALF_WIDTH_RUN = re.compile(f"[{_HALF_WIDTH}]+")
_log = logging.getLogger(__name__)


class Pair(NamedTuple):
    ja: str
    en: str


@dataclass(frozen=True)
class Name:
    ja: str
    en: str
    columns: Mapping[str, str] = field(default_factory=dict)  # The other cells of its row.
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Example:
    """A sentence pair with one name."""

    ja: str
    en: str
    span: Span  # The name's place in `ja`.
    name_en: str
    manual_class: str = ""  # A class that came with the example. It is never used in training.

    @property
    def name_ja(self) -> str:
        return self.span.of(self.ja)


def read_pairs(path: Path, english: Path | None = None, encoding: str = "") -> list[Pair]:
    """Reads a table, or two line-aligned files if `english` is given and `path` is the Japanese."""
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
    *,
    ja_column: str = "",
    en_column: str = "",
    needs_english: bool = True,
) -> list[Name]:
    """Reads a list of names or a dictionary.

    If `classes` is given, a row's class must be empty or one of them, in any letter case. A
    dictionary is read with `skip_faulty` off: a faulty row is then an error, and only a pending row
    may lack English.
    """
    known = {_class_key(c.name): c.name for c in classes or ()}
    wanted = Wanted(
        ["ja", "en"],
        is_terms=True,
        chosen={"ja": ja_column, "en": en_column},
        classes=list(known) or [row["class"] for row in read_lexicon(DEFAULT_CLASSES.name)],
    )
    filled = ["ja", "en"] if needs_english and skip_faulty else ["ja"]
    names = []
    for line, cells in read_rows(path, wanted, filled, skip_faulty, encoding):
        for column in CHOICE_COLUMNS:
            if cells.get(column) and meaning_of(column, cells[column]) is None:
                raise InputError(path, f"{complaint(column, cells[column])} ({cells['ja']})", line)
        if cells.get("form"):
            cells["form"] = _form(path, Row(line, cells))
        given = cells.get("class", "")
        if given and (key := _class_key(given)) in known:
            cells["class"] = known[key]
        elif known and given and given != cells.get("predicted_class"):
            cause = f"the class {given!r} is not one of {', '.join(known.values())}"
            raise InputError(path, cause, line)
        ja, en = (
            _composed(cells.pop("ja").lstrip("\ufeff ")),
            " ".join(_composed(cells.pop("en")).split()),
        )
        if not (en or skip_faulty or meaning_of("enabled", cells.get("enabled", "")) == PENDING):
            raise InputError(path, "has no en", line)
        names.append(Name(ja, en, cells, line))
    if skip_faulty:
        _warn_of_odd_names(path, names)
    return names


def _warn_of_odd_names(path: Path, names: Sequence[Name]) -> None:
    """Warns of entries that may really be a header, a comment or a row with swapped cells."""
    odd = [
        name
        for name in names
        if not JAPANESE.search(name.ja)
        or name.ja.startswith("#")
        or (JAPANESE.search(name.en) and not LATIN.search(name.en))
    ]
    if odd:
        shown = "; ".join(
            f"line {name.line} ({name.ja}, {name.en})" for name in odd[:_MAX_NAMES_IN_WARNING]
        )
        hidden = len(odd) - _MAX_NAMES_IN_WARNING
        more = f"; and {hidden} more" if hidden > 0 else ""
        cause = "have no Japanese or no English, or start with #, but are kept; check them"
        _log.warning(
            "%s: %d of its %d entries %s: %s%s", path, len(odd), len(names), cause, shown, more
        )


def write_names(
    path: Path, names: Sequence[Name], columns: Sequence[str] = (), for_excel: str = ""
) -> None:
    """`columns` come first, in that order. `for_excel` is as in `write_table`."""
    first = [column for column in ("ja", "en") if column not in columns]
    header = dict.fromkeys([*first, *columns, *(c for name in names for c in name.columns)])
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


@functools.lru_cache(maxsize=MAX_CLASSES)
def _class_key(name: str) -> str:
    return normalise(name.partition(MEANING_MARK)[0]).casefold()


def _form(path: Path, row: Row) -> str:
    form = meaning_of("form", row.cells.get("form", ""))
    if form is None:
        raise InputError(path, complaint("form", row.cells["form"]), row.line)
    return form


def _composed(text: str) -> str:
    """Widens half-width katakana and joins accents to their letters. All else stays as written."""
    if text.isascii() or not _NOT_COMPOSED.search(text):
        return text
    wide = _HALF_WIDTH_RUN.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return _DECOMPOSED.sub(lambda match: unicodedata.normalize("NFC", match[0]), wide)
