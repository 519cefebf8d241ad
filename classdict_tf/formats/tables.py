"""The one reader and writer of tables, whatever their format."""

import itertools
import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from classdict_tf.errors import InputError
from classdict_tf.files import write_text
from classdict_tf.formats import delimited
from classdict_tf.formats.layouts import Table, Wanted, is_swapped, sample_of
from classdict_tf.formats.skipping import Skipped
from classdict_tf.formats.sources import open_table
from classdict_tf.text.normalising import normalise

# What a spreadsheet would run, and that behind apostrophes or the marks that it takes off a cell.
_FORMULA = re.compile(r"""['"\s]*[-=+@－＝＋＠]""")
_SPREADSHEET_ERRORS = {"#NAME?", "#N/A", "#REF!", "#VALUE!", "#DIV/0!"}
_READ_ONLY_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".tmx", ".zip"}
_log = logging.getLogger(__name__)


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # By header name, without spaces at the ends.


def read_table(
    path: Path,
    required: Sequence[str],
    skip_faulty: bool = True,
    encoding: str = "",
    *,
    optional: Sequence[str] = (),
    english: Path | None = None,
    skipped: Skipped | None = None,
) -> Iterator[Row]:
    """The rows that are not blank.

    A row is faulty if a required cell is empty or it has more cells than the header. It is skipped
    and reported. With `skip_faulty` off it is an error, and so is a cell under a blank header.
    In a table with no header, the `optional` columns may follow the required ones. With `english`,
    `path` is the Japanese one of two line-aligned files. A caller that skips more rows passes its
    own `skipped`, so that one warning counts them all.
    """
    table = _settled(path, open_table(path, english, Wanted(required, optional), encoding))
    header = table.layout.header
    width = len(header)
    unnamed = [index for index, name in enumerate(header) if not name and not skip_faulty]
    is_text = not table.layout.start  # Sentences that have never been in a spreadsheet's cells.
    with nullcontext(skipped) if skipped else Skipped(path) as skipped:
        for line in table.layout.above:
            skipped.add(line, "looks like a title or a header")
        for line, raw in table.records:
            cells = list(map(str.strip, raw))
            if not (joined := "".join(cells)):
                continue
            if "'" in joined and not is_text:
                cells = list(map(_unguard, cells))
            if len(cells) < width:
                cells += [""] * (width - len(cells))
            row = dict(zip(header, cells, strict=False))
            row.pop("", None)
            cause = _fault(row, required)
            if not cause and (any(cells[width:]) or unnamed and any(cells[i] for i in unnamed)):
                cause = "has a cell that no header names"
            if not cause:
                yield Row(line, row)
            elif skip_faulty:
                skipped.add(line, cause)
            else:
                raise InputError(path, cause, line)


def _settled(path: Path, table: Table) -> Table:
    """Mends languages that were given the wrong way round, and says what was assumed."""
    layout, (ahead, records) = table.layout, itertools.tee(table.records)
    header = list(map(_unguard, layout.header))
    if layout.is_guessed:
        columns = (f"{number} as {name}" for number, name in enumerate(header, 1) if name)
        _log.info("%s has no header: took column %s", path, ", ".join(columns))
    elif is_swapped(sample_of(ahead), header):
        _log.warning("%s: the Japanese is where the English should be, so they are swapped", path)
        header = [{"ja": "en", "en": "ja"}.get(name, name) for name in header]
    return Table(layout._replace(header=header), records)


def _fault(row: dict[str, str], required: Sequence[str]) -> str:
    for name in required:
        cell = row[name]
        if cell == name and all(row[other] == other for other in required):
            return "repeats the header"
        if not cell[:1].isalnum():
            if cell in _SPREADSHEET_ERRORS:
                return f"has the spreadsheet error {cell} as its {name}"
            if not normalise(cell):
                return f"has no {name}"
    return ""


def write_table(
    path: Path, header: Sequence[str], rows: Iterable[Mapping[str, str]], for_excel: str = ""
) -> None:
    """Writes CSV for a .csv path and TSV otherwise, so that `read_table` gives the cells back.

    `for_excel` is a delimiter, to use whatever the path. Then, as in any CSV, each cell is quoted
    and a byte order mark comes first: without it, Excel takes the text for the local code page.
    """
    if path.suffix.lower() in _READ_ONLY_SUFFIXES:
        raise InputError(path, f"{path.suffix} can be read but not written; use .csv or .tsv")
    table = [[_guard(cell) for cell in header]]
    table += [[_guard(row.get(name, "")) for name in header] for row in rows]
    is_csv = ".csv" in (suffix.lower() for suffix in path.suffixes[-2:])
    delimiter = for_excel or ("," if is_csv else "")
    text = delimited.text_of(table, delimiter or "\t", always_quote=bool(delimiter))
    write_text(path, "\ufeff" * bool(delimiter) + text)


def _guard(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguard(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
