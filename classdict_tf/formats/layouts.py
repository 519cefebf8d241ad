"""Which column of a table is which."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from classdict_tf.formats.headers import (
    column_names,
    numbered_apart,
    repeated_column,
)
from classdict_tf.formats.scripts import Record as Record
from classdict_tf.formats.scripts import (
    cell_at,
    column_of,
    japanese_share,
)
from classdict_tf.formats.sides import Sides, find_sides, holds_classes

NOTE = "note"  # The name of a term list's column that has no header.
SAMPLE_ROWS = 200


class Wanted(NamedTuple):
    """Column names. A table with no header is taken to have them in this order."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    is_terms: bool = False  # A term list, which may have comments and notes, and may be sorted.
    chosen: Mapping[str, str] = {}  # The header or number that the user gave for `ja` or `en`.
    classes: Sequence[str] = ()  # In lower case. They tell a column of classes from one of notes.

    @property
    def is_pairs(self) -> bool:
        return list(self.required) == ["ja", "en"]


class Basis(IntEnum):
    """What a layout rests on. The lowest is the surest."""

    HEADER = 0
    HEADER_AND_SCRIPT = 1
    SCRIPT = 2


class Layout(NamedTuple):
    header: list[str]  # Empty for a column with no name.
    start: int = 0  # The first line of the header or of a row. 0 if the file is no spreadsheet's.
    header_line: int = 0
    basis: Basis = Basis.HEADER
    titles: Sequence[Record] = ()  # What stands above the table.
    support: int = 0  # How many rows of the sample agree with a guess.
    codes: Sequence[int] = ()  # The columns that give each row's two languages.
    doubt: str = ""  # To warn of.
    problem: str = ""  # Why the layout cannot be used.


class Table(NamedTuple):
    layout: Layout
    records: Iterator[Record]  # From the layout's start, with the header.
    comma_lines: Sequence[str] = ()  # The lines, if commas part the cells.


def sample_of(records: Iterable[Record]) -> list[Record]:
    """The first records that are not blank."""
    stripped = ((line, [cell.strip() for cell in cells]) for line, cells in records)
    return list(itertools.islice((r for r in stripped if any(r[1])), SAMPLE_ROWS))


def layout_of_keys(keys: Sequence[str], rows: Sequence[Record], wanted: Wanted) -> Layout:
    """For a format that says which row is the header."""
    if not wanted.is_pairs:
        header = column_names(keys)
        lacking = ", ".join(name for name in wanted.required if name not in header)
        return Layout(numbered_apart(header), problem=lacking and f"has no {lacking}")
    return named_layout(keys, rows, find_sides(keys, rows, wanted.chosen, wanted.classes), wanted)


def is_swapped(sample: Sequence[Record], header: Sequence[str]) -> bool:
    """Whether the column called `en` holds the Japanese, and the one called `ja` doesn't."""
    if not {"ja", "en"} <= set(header):
        return False
    ja, en = (japanese_share(column_of(sample, header.index(name))) for name in ("ja", "en"))
    return ja < 0.2 and en > 0.5


def named_layout(
    cells: Sequence[str], rows: Sequence[Record], sides: Sides, wanted: Wanted
) -> Layout:
    """Names the columns. `cells` are the header's, if there is one."""
    for language, found in (("Japanese", sides.ja), ("English", sides.en)):
        if len(found) != 1:
            return Layout([], problem=_rivalry(language, found, cells, rows, wanted))
    if sides.ja == sides.en:
        return Layout([], problem="cannot have the Japanese and the English in one column")
    (ja,), (en,) = sides.ja, sides.en
    names = column_names(cells)
    if cell_at(names, en) == "source_en" and "predicted_class" in names:
        return Layout([], problem="is a dictionary that has lost its column en")
    header = [
        f"{cell} (other)"
        if name == cell in ("ja", "en")
        else cell
        if name in ("ja", "en")
        else name
        for name, cell in zip(names, cells, strict=True)
    ]
    width = max([len(header), ja + 1, en + 1, *(len(c) for _, c in rows if not cells)])
    header += [""] * (width - len(header))
    for index in range(max(ja, en) + 1, width) if wanted.is_terms and not cells else ():
        if (column := column_of(rows, index)) and index not in sides.codes:
            is_class = "class" not in header and holds_classes(column, wanted.classes)
            header[index] = "class" if is_class else NOTE
    header[ja], header[en] = "ja", "en"
    if twice := repeated_column(header):
        return Layout([], problem=f"has two columns named {twice}")
    return Layout(numbered_apart(header), codes=sides.codes)


def _rivalry(
    language: str, found: list[int], cells: Sequence[str], rows: Sequence[Record], wanted: Wanted
) -> str:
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
    choice = f", or --{flag}={found[0] + 1} to choose" * wanted.is_terms
    return f"the {language} could be in column {' or '.join(shown)}; it {cure}{choice}"
