"""Reading and writing the rows of a table, whatever the file's format."""

import itertools
import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from classdict_tf.errors import InputError
from classdict_tf.formats import delimited
from classdict_tf.formats.layouts import NOTE, Basis, Table, Wanted, is_swapped, sample_of
from classdict_tf.formats.scripts import JAPANESE, cell_at, is_comment, side_of
from classdict_tf.formats.skipping import Skipped, some_lines
from classdict_tf.formats.sources import open_table
from classdict_tf.formats.split_english import SplitEnglish
from classdict_tf.runtime.files import write_text
from classdict_tf.text.normalising import normalise

# The start of a cell that a spreadsheet would run as a formula. It may follow apostrophes, or
# quotation marks and spaces that the spreadsheet would strip.
_FORMULA = re.compile(r"""['"\s]*[-=+@－＝＋＠]""")
_SPREADSHEET_ERRORS = {"#NAME?", "#N/A", "#REF!", "#VALUE!", "#DIV/0!"}
_READ_ONLY_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".tmx", ".tbx", ".json", ".zip"}
_COMPRESSION_SUFFIXES = {".gz", ".xz", ".bz2", ".zst"}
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
    """Yields the rows that are not blank.

    A row is faulty if a required cell is empty or if it has more cells than the header. Such a row
    is skipped and reported. With `skip_faulty` off it is an error, and so is a cell under a blank
    header.

    In a table with no header, the `optional` columns may follow the required ones. If `english` is
    given, `path` is the Japanese side of two line-aligned files. A caller that skips further rows
    passes its own `skipped`, so that one warning counts them all.
    """
    wanted = Wanted(required, optional)
    return read_rows(path, wanted, required, skip_faulty, encoding, english, skipped)


def read_rows(
    path: Path,
    wanted: Wanted,
    filled: Sequence[str],
    skip_faulty: bool,
    encoding: str,
    english: Path | None = None,
    skipped: Skipped | None = None,
) -> Iterator[Row]:
    """Like `read_table`, but of the required columns only those in `filled` must not be empty."""
    table = _checked_layout(path, open_table(path, english, wanted, encoding))
    with nullcontext(skipped) if skipped else Skipped(path) as skipped:
        reader = _RowReader(table, wanted, filled, skip_faulty)
        for line, cells in table.layout.titles:
            if wanted.is_terms and is_comment(cells):
                reader.comments.append(line)
            else:
                shown = ", ".join(filter(None, cells))[:60]
                skipped.add(line, f"looks like a title or a header ({shown})")
        for line, cells in table.records:
            row, cause = reader.read(line, cells)
            if cause and not skip_faulty:
                raise InputError(path, cause, line)
            if cause:
                skipped.add(line, cause)
            elif row:
                yield Row(line, row)
    reader.report(path)


class _RowReader:
    """Names the cells of a table's records, and remembers the lines on which it had to guess."""

    def __init__(
        self, table: Table, wanted: Wanted, filled: Sequence[str], skip_faulty: bool
    ) -> None:
        self._wanted, self._filled, self._skip_faulty = wanted, filled, skip_faulty
        self._layout, self._header = table.layout, table.layout.header
        self._takes_notes = wanted.is_terms and (skip_faulty or table.layout.basis == Basis.SCRIPT)
        self._unnamed = []
        if table.layout.header_line and (self._takes_notes or not skip_faulty):
            self._unnamed = [index for index, name in enumerate(self._header) if not name]
        self.comments: list[int] = []
        self._noted: list[int] = []
        self._splits = SplitEnglish(table)

    def read(self, line: int, raw: list[str]) -> tuple[dict[str, str], str]:
        """The row, and the cause if it is faulty. A blank line or a comment gives neither."""
        cells, layout, width = list(map(str.strip, raw)), self._layout, len(self._header)
        if not (text := "".join(cells)) or layout.header_line and line == layout.header_line:
            return {}, ""
        is_typed = bool(layout.start)  # A format such as TMX has no comments or escaped formulas.
        is_cut = self._splits.mend(line, cells)
        if "'" in text and is_typed:
            cells = list(map(_unescape_formula, cells))
        cells += [""] * (width - len(cells))
        row = dict(zip(self._header, cells, strict=False))
        row.pop("", None)
        cause = _fault(row, self._wanted.required, self._filled)
        may_be_comment = self._wanted.is_terms and text[0] in "#/`" and is_typed
        if may_be_comment and (self._skip_faulty or cause or not row["en"]) and is_comment(cells):
            self.comments.append(line)
            return {}, ""
        if layout.codes and not cause:
            cause = _orient(row, [side_of(cell_at(cells, index)) for index in layout.codes])
        spare = [*(cells[index] for index in self._unnamed), *cells[width:]]
        if cause or not any(spare):
            return row, cause
        if is_cut or not self._takes_notes:
            return row, "has a cell that no header names"
        self._noted.append(line)
        return row | {NOTE: "; ".join(filter(None, [row.get(NOTE, ""), *spare]))}, ""

    def report(self, path: Path) -> None:
        if self.comments:
            _log.info("%s: took %s for comments", path, some_lines(self.comments))
        if self._noted:
            _log.info(
                "%s: took the cells with no header on %s for notes", path, some_lines(self._noted)
            )
        self._splits.report(path)


def _checked_layout(path: Path, table: Table) -> Table:
    """Raises if the layout is unusable, logs what was assumed, and fixes swapped languages."""
    layout, (ahead, records) = table.layout, itertools.tee(table.records)
    if layout.problem:
        raise InputError(path, layout.problem, layout.header_line or layout.start or None)
    header = list(map(_unescape_formula, layout.header))
    if layout.doubt:
        _log.warning("%s: %s", path, layout.doubt)
    if layout.basis == Basis.SCRIPT:
        columns = (f"{number} as {name}" for number, name in enumerate(header, 1) if name)
        _log.info("%s has no header: took column %s", path, ", ".join(columns))
    elif layout.basis == Basis.HEADER_AND_SCRIPT:
        ja, en = (header.index(name) + 1 for name in ("ja", "en"))
        _log.info("%s: took column %d as ja and %d as en", path, ja, en)
    rows = (record for record in ahead if record[0] != layout.header_line)
    if layout.basis != Basis.SCRIPT and is_swapped(sample_of(rows), header):
        _log.warning("%s: the Japanese is where the English should be, so they are swapped", path)
        header = [{"ja": "en", "en": "ja"}.get(name, name) for name in header]
    if layout.start < layout.header_line:
        _log.info("%s: the header is on line %d; rows above it count too", path, layout.header_line)
    return table._replace(layout=layout._replace(header=header), records=records)


def _orient(row: dict[str, str], sides: list[str]) -> str:
    """Puts the Japanese under `ja` in a row with language codes. Returns any reason to skip it."""
    if sorted(sides) != ["en", "ja"]:
        return "is for another pair of languages"
    if JAPANESE.search(row["en"]) and not JAPANESE.search(row["ja"]):
        row["ja"], row["en"] = row["en"], row["ja"]
    return ""


def _fault(row: dict[str, str], required: Sequence[str], filled: Sequence[str]) -> str:
    """The reason why a row cannot be used, or an empty string."""
    for name in required:
        cell = row[name]
        if cell == name and all(row[other] == other for other in required):
            return "repeats the header"
        if not cell[:1].isalnum():
            if cell in _SPREADSHEET_ERRORS:
                return f"has the spreadsheet error {cell} as its {name}"
            if name in filled and not normalise(cell):
                return f"has no {name}"
    return ""


def write_table(
    path: Path, header: Sequence[str], rows: Iterable[Mapping[str, str]], for_excel: str = ""
) -> None:
    """Writes CSV for a .csv path and TSV otherwise, so that `read_table` gives the cells back.

    `for_excel` is a delimiter that overrides the path. With it, as in any CSV file, every cell is
    quoted and a byte order mark comes first. Without that mark, Excel assumes the local code page.
    """
    if (ending := ending_of(path)) in _READ_ONLY_SUFFIXES:
        raise InputError(path, f"{ending} can be read but not written; use .csv or .tsv")
    table = [[_escape_formula(cell) for cell in header]]
    table += [[_escape_formula(row.get(name, "")) for name in header] for row in rows]
    delimiter = for_excel or ("," if is_csv(path) else "")
    text = delimited.text_of(table, delimiter or "\t", always_quote=bool(delimiter))
    write_text(path, f"\ufeff{text}" if delimiter else text)


def ending_of(path: Path) -> str:
    """The name's last ending in lower case, apart from that of a compression."""
    name = path.stem if path.suffix.lower() in _COMPRESSION_SUFFIXES else path.name
    return Path(name).suffix.lower()


def is_csv(path: Path) -> bool:
    return ending_of(path) == ".csv"


def _escape_formula(cell: str) -> str:
    return f"'{cell}" if cell and not cell[0].isalnum() and _FORMULA.match(cell) else cell


def _unescape_formula(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
