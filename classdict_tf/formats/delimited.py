"""TSV and CSV, as people and spreadsheets save them."""

import csv
import functools
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from classdict_tf.errors import InputError
from classdict_tf.formats.encodings import MAX_LINE
from classdict_tf.formats.layout_finding import best_layouts
from classdict_tf.formats.layouts import Basis, Layout, Table, Wanted
from classdict_tf.formats.scripts import Record, is_comment

_DELIMITERS = "\t,;"
_QUOTED = re.compile(r'(?<![^\t\n])"((?:[^"]++|"")*+)"(?![^\t\n])')
_WRAPPED = re.compile(r'\s*"([^"]*)"\s*')
_BREAK = re.compile("[\t\r\n]")
# The csv module ends a row at any CR, so a CR inside a line is swapped for this lone surrogate,
# which no decoded text contains.
_HIDDEN_CR = "\udc0d"


def parse(path: Path, lines: list[str], wanted: Wanted) -> Table:
    """Finds the delimiter and the header by trying tabs, commas and semicolons."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    readings = {d: functools.partial(_line_by_line, lines, d) for d in _DELIMITERS}
    layouts = best_layouts(path, readings, wanted)
    delimiter, *rivals = sorted(
        layouts, key=lambda d: (-layouts[d].support, layouts[d].header_line, layouts[d].start)
    )
    layout = layouts[delimiter]
    # A comma may be punctuation in a cell, but a tab is not, unless most rows lack one.
    has_tabs = "\t" in layouts and 2 * layouts["\t"].support >= layout.support
    if layout.basis != Basis.HEADER and has_tabs:
        delimiter, layout = "\t", layouts["\t"]
    elif layout.basis == Basis.SCRIPT and rivals and layouts[rivals[0]].support == layout.support:
        cause = (
            "has no header, and both commas and semicolons could separate its cells; add a header"
        )
        raise InputError(path, cause, layout.start)

    body = lines[layout.start - 1 :]
    records: Iterator[Record]
    if delimiter == "\t" and not _is_quoted_tsv(body, layout.header_line == layout.start):
        records = enumerate((line.split("\t") for line in body), layout.start)
    else:
        records = _quoted_records(path, body, layout, delimiter, wanted.is_terms)
    return Table(layout, records) if delimiter == "\t" else Table(layout, records, lines, delimiter)


def text_of(table: Sequence[Sequence[str]], delimiter: str, always_quote: bool) -> str:
    """The table as text that `parse` reads back unchanged. The first row is the header."""
    lines = [delimiter.join(cells) for cells in table]
    breaks = any(_BREAK.search("".join(cells)) for cells in table)
    if delimiter == "\t" and not (always_quote or breaks or _is_quoted_tsv(lines, True)):
        return "".join(f"{line}\n" for line in lines)
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(table)
    return text.getvalue()


def _line_by_line(lines: list[str], delimiter: str) -> Iterator[Record]:
    """Splits each line on its own, so that an unclosed quotation mark cannot hide the header."""
    for number, line in enumerate(lines, 1):
        if delimiter == "\t" and line.count('"') % 2:
            yield number, line.split("\t")
        elif line:
            reader = csv.reader(
                [line.replace("\r", " ")], delimiter=delimiter, skipinitialspace=True
            )
            yield number, next(reader)


def _is_quoted_tsv(lines: list[str], has_header: bool) -> bool:
    """Whether the quotation marks are CSV-style quoting. In most TSV files they are plain text.

    They are quoting if every cell of the first row is quoted, if any cell of the header is, or if
    every mark belongs to a cell that a spreadsheet would have had to quote.
    """
    wrapped = [bool(_WRAPPED.fullmatch(cell)) for cell in lines[0].split("\t") if cell]
    if all(wrapped) or has_header and any(wrapped):
        return True
    opening = next((line.partition('"')[0] for line in lines if '"' in line), None)
    # Most files are decided here, before the whole text is copied.
    if opening is None or opening[-1:] not in "\t":
        return False
    text = "\n".join(lines)
    start = text.find('"')
    while start >= 0:
        cell = _QUOTED.match(text, start)
        if not cell or not re.search('[",\t\n]', cell[1]) or {"\t", "\n"} <= set(cell[1]):
            return False
        start = text.find('"', cell.end())
    return True


def _quoted_records(
    path: Path, lines: list[str], layout: Layout, delimiter: str, has_comments: bool
) -> Iterator[Record]:
    first, width, done = layout.start, len(layout.header), 0

    def tidy() -> Iterator[str]:
        for index, line in enumerate(lines):
            if has_comments and index == done and line.count('"') % 2 and is_comment([line]):
                line = line.replace('"', "")  # A mark in a comment must not open a quoted cell.
            # A space after a closing quotation mark is harmless, but the strict reader refuses it.
            yield line.rstrip(" ").replace("\r", _HIDDEN_CR) + "\n"

    reader = csv.reader(tidy(), delimiter=delimiter, strict=True, skipinitialspace=True)
    has_cr = any("\r" in line for line in lines)
    while (done := reader.line_num) < len(lines):
        try:
            cells = next(reader)
        except csv.Error as error:
            cells = _as_typed(lines[done], delimiter)
            if reader.line_num > done + 1 or not cells or any(cells[width:]):
                cause = f'has a broken quoted cell ({error}); a " inside a cell is written ""'
                raise InputError(path, cause, first + done) from error
        yield first + done, [c.replace(_HIDDEN_CR, "\r") for c in cells] if has_cr else cells


def _as_typed(line: str, delimiter: str) -> list[str]:
    """Splits a line that is not valid CSV because a person typed it: `はい,"Yes" he said.`

    Returns no cells if a quotation is left open.
    """
    cells = line.split(delimiter)
    if any(cell.count('"') % 2 for cell in cells):
        return []
    return [match[1] if (match := _WRAPPED.fullmatch(cell)) else cell for cell in cells]
