"""The layout of a table: where it starts, and which column is which."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from classdict_tf.formats.headers import (
    column_names,
    number_repeats,
    repeated_column,
)
from classdict_tf.formats.scripts import Record as Record
from classdict_tf.formats.scripts import (
    cell_at,
    column_of,
    japanese_share,
)
from classdict_tf.formats.sides import Sides, find_sides, holds_classes

NOTE = "note"  # A term list's extra column gets this name if it has no header.
SAMPLE_ROWS = 200  # The layout is decided from this many rows, so that a large file is quick.
# The columns are swapped if under the first share of the cells in `ja` is Japanese, and over the
# second share in `en`. The gap leaves a list of mostly Latin names alone.
_SWAPPED_JA_SHARE, _SWAPPED_EN_SHARE = 0.2, 0.5


class Wanted(NamedTuple):
    """The columns that a reader needs. A table with no header must have them in this order."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    # It is a term list, which may have comments and notes, and may be sorted.
    is_terms: bool = False
    chosen: Mapping[str, str] = {}  # The header or number that the user gave for `ja` or `en`.
    # Class names in lower case, by which a column of classes is recognised.
    classes: Sequence[str] = ()

    @property
    def is_pairs(self) -> bool:
        return list(self.required) == ["ja", "en"]


class Basis(IntEnum):
    """The evidence from which a layout was found. The lowest value is the surest."""

    HEADER = 0
    HEADER_AND_SCRIPT = 1
    SCRIPT = 2


class Layout(NamedTuple):
    header: list[str]  # Empty for a column with no name.
    # The line of the header or the first row. It is 0 for formats such as TMX and JSON.
    start: int = 0
    header_line: int = 0
    basis: Basis = Basis.HEADER
    titles: Sequence[Record] = ()  # The rows above the table.
    support: int = 0  # For a guessed layout, how many rows of the sample agree with it.
    codes: Sequence[int] = ()  # The columns that give each row's two languages.
    doubt: str = ""  # A warning about an assumption that may be wrong.
    problem: str = ""  # Why the layout cannot be used.


class Table(NamedTuple):
    layout: Layout
    records: Iterator[Record]  # From the layout's start, with the header.
    # The file's lines and its delimiter, if that is a mark that text may also hold.
    lines: Sequence[str] = ()
    delimiter: str = ""


def sample_of(records: Iterable[Record]) -> list[Record]:
    """The first records that are not blank."""
    stripped = ((line, [cell.strip() for cell in cells]) for line, cells in records)
    return list(itertools.islice((r for r in stripped if any(r[1])), SAMPLE_ROWS))


def layout_of_keys(keys: Sequence[str], rows: Sequence[Record], wanted: Wanted) -> Layout:
    """The layout for a format, such as JSON, in which the column names are certain."""
    if not wanted.is_pairs:
        header = column_names(keys)
        lacking = ", ".join(name for name in wanted.required if name not in header)
        return Layout(number_repeats(header), problem=lacking and f"has no {lacking}")
    return named_layout(keys, rows, find_sides(keys, rows, wanted.chosen, wanted.classes), wanted)


def is_swapped(sample: Sequence[Record], header: Sequence[str]) -> bool:
    """Whether the column called `en` holds the Japanese, and the one called `ja` doesn't."""
    if not {"ja", "en"} <= set(header):
        return False
    ja, en = (japanese_share(column_of(sample, header.index(name))) for name in ("ja", "en"))
    return ja < _SWAPPED_JA_SHARE and en > _SWAPPED_EN_SHARE


def named_layout(
    cells: Sequence[str], rows: Sequence[Record], sides: Sides, wanted: Wanted
) -> Layout:
    """Gives each column its standard name. `cells` is the header, or empty if there is none."""
    for language, found in (("Japanese", sides.ja), ("English", sides.en)):
        if len(found) != 1:
            return Layout([], problem=_ambiguity(language, found, cells, rows, wanted))
    if sides.ja == sides.en:
        return Layout([], problem="cannot have the Japanese and the English in one column")
    (ja,), (en,) = sides.ja, sides.en
    names = column_names(cells)
    if cell_at(names, en) == "source_en" and "predicted_class" in names:
        return Layout([], problem="is a dictionary that has lost its column en")
    header = list(map(_unless_language, names, cells))
    width = max([len(header), ja + 1, en + 1, *(len(c) for _, c in rows if not cells)])
    header += [""] * (width - len(header))
    for index in range(max(ja, en) + 1, width) if wanted.is_terms and not cells else ():
        if (column := column_of(rows, index)) and index not in sides.codes:
            is_class = "class" not in header and holds_classes(column, wanted.classes)
            header[index] = "class" if is_class else NOTE
    header[ja], header[en] = "ja", "en"
    if twice := repeated_column(header):
        return Layout([], problem=f"has two columns named {twice}")
    return Layout(number_repeats(header), codes=sides.codes)


def _unless_language(name: str, cell: str) -> str:
    """A column's name. `ja` and `en` are kept free for the two columns that were chosen."""
    if name not in ("ja", "en"):
        return name
    return f"{cell} (other)" if cell == name else cell


def _ambiguity(
    language: str, found: list[int], cells: Sequence[str], rows: Sequence[Record], wanted: Wanted
) -> str:
    """The message for a table in which no column, or more than one, could hold a language."""
    flag = f"{language[:2].lower()}_column"
    cure = f"needs a header that calls one of them {language[:2].lower()}"
    if not found:
        named = wanted.chosen.get(flag[:2])
        lack = f"has no column {named!r}" if named else f"has no column of {language}"
        return f"{lack}; its columns are {', '.join(cells)[:200] or 'only numbered'}"
    shown = (
        f"{i + 1} ({(cell_at(cells, i) or ''.join(column_of(rows, i)[:1]))[:40]})"
        for i in found[:9]
    )
    choice = f", or --{flag}={found[0] + 1} to choose" if wanted.is_terms else ""
    return f"the {language} could be in column {' or '.join(shown)}; it {cure}{choice}"
