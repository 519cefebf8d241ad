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
_HIDDEN_CR = "\udc0d"  # No decoded text has it. The csv module would end a row at a CR.


def parse(path: Path, lines: list[str], wanted: Wanted) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    readings = {d: functools.partial(_line_by_line, lines, d) for d in _DELIMITERS}
    layouts = best_layouts(path, readings, wanted)
    delimiter, *rivals = sorted(
        layouts, key=lambda d: (-layouts[d].support, layouts[d].header_line, layouts[d].start)
    )
    layout = layouts[delimiter]
    if layout.basis != Basis.HEADER and "\t" in layouts:  # Unlike a comma, a tab is no punctuation.
        delimiter, layout = "\t", layouts["\t"]
    elif layout.basis == Basis.SCRIPT and rivals and layouts[rivals[0]].support == layout.support:
        cause = "has no header, and both commas and semicolons could part its cells; add a header"
        raise InputError(path, cause, layout.start)

    body = lines[layout.start - 1 :]
    records: Iterator[Record]
    if delimiter == "\t" and not _is_quoted_tsv(body, layout.header_line == layout.start):
        records = enumerate((line.split("\t") for line in body), layout.start)
    else:
        records = _quoted_records(path, body, layout, delimiter, wanted.is_terms)
    return Table(layout, records, lines if delimiter == "," else ())


def text_of(table: Sequence[Sequence[str]], delimiter: str, always_quote: bool) -> str:
    """Text that `parse` gives back. The first row is the header."""
    lines = [delimiter.join(cells) for cells in table]
    breaks = any(_BREAK.search("".join(cells)) for cells in table)
    if delimiter == "\t" and not (always_quote or breaks or _is_quoted_tsv(lines, True)):
        return "".join(f"{line}\n" for line in lines)
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(table)
    return text.getvalue()


def _line_by_line(lines: list[str], delimiter: str) -> Iterator[Record]:
    """A rough reading that no quotation mark can derail, to find the header by."""
    for number, line in enumerate(lines, 1):
        if delimiter == "\t" and line.count('"') % 2:
            yield number, line.split("\t")
        elif line:
            reader = csv.reader(
                [line.replace("\r", " ")], delimiter=delimiter, skipinitialspace=True
            )
            yield number, next(reader)


def _is_quoted_tsv(lines: list[str], has_header: bool) -> bool:
    """Whether quotation marks are a spreadsheet's wrapping. In most TSV files they are text.

    They are wrapping if each cell of the first row has them, or the header has any, or each one
    belongs to a cell that needs them.
    """
    wrapped = [bool(_WRAPPED.fullmatch(cell)) for cell in lines[0].split("\t") if cell]
    if all(wrapped) or has_header and any(wrapped):
        return True
    opening = next((line.partition('"')[0] for line in lines if '"' in line), None)
    if opening is None or opening[-1:] not in "\t":  # Most files are settled without a copy.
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
                line = line.replace('"', "")  # It must not open a cell.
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
    """The cells of a line such as `はい,"Yes" he said.`, or none if a quotation is left open."""
    cells = line.split(delimiter)
    if any(cell.count('"') % 2 for cell in cells):
        return []
    return [match[1] if (match := _WRAPPED.fullmatch(cell)) else cell for cell in cells]
