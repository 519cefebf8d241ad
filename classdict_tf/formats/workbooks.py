"""Excel workbooks."""

import datetime
import io
import itertools
import re
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import openpyxl
from defusedxml import DefusedXmlException
from openpyxl.utils.escape import unescape

from classdict_tf.errors import InputError
from classdict_tf.formats.encodings import MAX_LINE
from classdict_tf.formats.layout_finding import best_layouts
from classdict_tf.formats.layouts import Record, Table, Wanted
from classdict_tf.formats.scripts import JAPANESE, filled_cells
from classdict_tf.formats.skipping import report_unread

_MAX_ROWS = 1 << 20  # Excel's own limit.
_TYPED_TEXT = re.compile(r"=[^(\d]*")  # Excel takes a name such as =LOVE for a formula.


def parse(path: Path, data: bytes, wanted: Wanted) -> Table:
    """The one visible sheet that holds a table with the wanted columns."""
    try:
        # openpyxl warns about styles, which are not read.
        with warnings.catch_warnings(action="ignore"):
            sheets, hidden = _sheets(path, data)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # A damaged file can make openpyxl raise any kind of error.
        cause = f"cannot be read as an xlsx workbook: {error!r}"
        if isinstance(error, DefusedXmlException) or isinstance(
            error.__cause__, DefusedXmlException
        ):
            cause = "declares an XML entity, and those are never expanded"
        raise InputError(path, cause) from error
    layouts = best_layouts(path, {name: rows.__iter__ for name, rows in sheets.items()}, wanted)
    if len(layouts) > 1:
        cause = f"has a table on each of the sheets {', '.join(layouts)}; hide all but one"
        raise InputError(path, cause)
    ((name, layout),) = layouts.items()
    others = [title for title, rows in sheets.items() if title != name and _has_pairs(rows)]
    report_unread(path, "sheets", [*others, *(f"{title} (hidden)" for title in hidden)])
    return Table(layout, (record for record in sheets[name] if record[0] >= layout.start))


def _has_pairs(rows: list[Record]) -> bool:
    """Whether a sheet may hold entries, unlike a page of instructions."""
    filled = (filled_cells(cells) for _, cells in rows)
    return any(len(cells) > 1 and JAPANESE.search("".join(cells)) for cells in filled)


def _sheets(path: Path, data: bytes) -> tuple[dict[str, list[Record]], list[str]]:
    """The rows of each visible sheet, and the titles of the hidden ones."""

    @cache
    def book(results: bool) -> Any:
        """The workbook, whose cells hold the saved `results` of formulas or else the formulas."""
        return openpyxl.load_workbook(
            io.BytesIO(data), read_only=True, data_only=results, keep_links=False
        )

    def rows(title: str, results: bool) -> Iterator[Any]:
        sheet = book(results)[title]
        sheet.reset_dimensions()  # Some programs state a wrong size, which would hide cells.
        yield from sheet.iter_rows()

    def records(title: str) -> Iterator[Record]:
        # The results are read only as far as the last formula.
        results, done = rows(title, True), 0
        for line, row in enumerate(rows(title, False), 1):
            if line > _MAX_ROWS:
                raise InputError(path, f"has over {_MAX_ROWS:,} rows on the sheet {title}")
            computed = row
            if any(cell.data_type == "f" for cell in row):
                computed, done = next(itertools.islice(results, line - done - 1, None)), line
            cells = list(map(_text, row, computed))
            while cells and not cells[-1]:
                cells.pop()
            if sum(map(len, cells)) > MAX_LINE:
                raise InputError(path, f"has a row of over {MAX_LINE:,} characters", line)
            if cells:
                yield line, cells

    is_visible = {sheet.title: sheet.sheet_state == "visible" for sheet in book(False).worksheets}
    sheets = {title: list(records(title)) for title in is_visible if is_visible[title]}
    return sheets, [title for title in is_visible if not is_visible[title]]


def _text(cell: Any, computed: Any) -> str:
    """The text that the user sees in a cell. `computed` is the same cell with its saved result."""
    value = computed.value
    has_failed = value == "#NAME?" or value is None and computed.data_type != "str"
    if cell.data_type == "f" and has_failed and _TYPED_TEXT.fullmatch(str(cell.value)):
        return str(cell.value)
    if value is None:
        return ""
    if isinstance(value, str):
        # Surrogates written as two escapes must become one character.
        return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        digits = cell.number_format if re.fullmatch("0+", cell.number_format) else ""
        return f"{value:.15g}".zfill(len(digits))  # 7 in the format 000 is shown as 007.
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)
