"""The one reader and writer of tables: TSV and CSV, as people and spreadsheets save them."""

import csv
import io
import itertools
import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
from xopen import xopen

from classdict_tf.errors import InputError
from classdict_tf.files import open_bytes, replacing
from classdict_tf.text.normalising import normalise

_ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jp"]
_DELIMITERS = "\t,;"
_HEADER_WITHIN = 20  # Lines; a title may stand above the header.
_ALIASES = {
    **dict.fromkeys(["japanese", "jp", "jpn", "日本語", "和文"], "ja"),
    **dict.fromkeys(["english", "eng", "英語", "英文"], "en"),
    **dict.fromkeys(["word_class", "クラス"], "class"),
}
_KNOWN = {"ja", "en", "class", "name_ja", "name_en", "form", "cues", "locked", "predicted_class"}
_FORMULA = re.compile(r"'*[-=+@]")  # What a spreadsheet would run, and that behind apostrophes.
_QUOTED = re.compile(r'(?<=[\t\n])"((?:[^"]|"")*+)"(?![^\t\r\n])')
_log = logging.getLogger(__name__)


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # By header name, without spaces at the ends.


def read_table(
    path: Path, required: Sequence[str], skip_faulty: bool = True, encoding: str = ""
) -> Iterator[Row]:
    """The rows that are not blank.

    A row is faulty if a required cell is empty or it has more cells than the header. It is skipped
    and reported. With `skip_faulty` off it is an error, and so is a cell under a blank header.
    """
    with open_bytes(path) as stream:
        data = stream.read()
    decoded = charset_normalizer.from_bytes(
        data, threshold=1.0, cp_isolation=[encoding] if encoding else _ENCODINGS
    ).best()
    if decoded is None:
        raise InputError(path, "is not text in UTF-8, UTF-16, Shift_JIS or EUC-JP; save it as CSV")
    text = str(decoded)
    lines = text.split("\n" if "\n" in text else "\r")
    del data, decoded, text
    start, delimiter, header = _find_header(path, lines, required)
    skipped = []
    for line, cells in itertools.islice(_records(path, lines, start, delimiter), 1, None):
        cells = [_unguard(cell.strip()) for cell in cells]
        if not any(cells):
            continue
        row = {
            name: cell for name, cell in itertools.zip_longest(header, cells, fillvalue="") if name
        }
        empty = [name for name in required if not normalise(row[name][:20])]
        unnamed = (
            any(c for name, c in zip(header, cells, strict=False) if not name) and not skip_faulty
        )
        if not empty and not unnamed and not any(cells[len(header) :]):
            yield Row(line, row)
            continue
        cause = f"has no {empty[0]}" if empty else "has a cell that no header names"
        if not skip_faulty:
            raise InputError(path, cause, line)
        skipped.append(f"line {line} {cause}")
    if skipped:
        more = "; …" * (len(skipped) > 5)
        _log.warning(
            "%s: skipped %d of its rows: %s%s", path, len(skipped), "; ".join(skipped[:5]), more
        )


def write_table(path: Path, header: Sequence[str], rows: Iterable[Mapping[str, str]]) -> None:
    """Writes CSV for a .csv path and TSV otherwise, so that `read_table` gives the cells back."""
    table = [[_guard(cell) for cell in header]]
    table += [[_guard(row.get(name, "")) for name in header] for row in rows]
    is_csv = ".csv" in (suffix.lower() for suffix in path.suffixes[-2:])
    lines = ["\t".join(cells) for cells in table]
    breaks = any(re.search("[\t\r\n]", cell) for cells in table for cell in cells)
    text = io.StringIO()
    if is_csv or breaks or _is_quoted_tsv(lines):
        text.write("\ufeff" * is_csv)  # Without it, Excel takes CSV for the local code page.
        delimiter = "," if is_csv else "\t"
        csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(table)
    else:
        text.writelines(f"{line}\n" for line in lines)
    with replacing(path) as fresh, xopen(fresh, "wb", threads=0) as stream:
        stream.write(text.getvalue().encode())


def _guard(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguard(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _column_name(cell: str) -> str:
    name = normalise(cell).lower().replace(" ", "_")
    return name if name in _KNOWN else _ALIASES.get(name, _unguard(cell.strip()))


def _find_header(
    path: Path, lines: list[str], required: Sequence[str]
) -> tuple[int, str, list[str]]:
    for index, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in _DELIMITERS:
            start = line.replace("\r", "")[: csv.field_size_limit()]
            cells = next(csv.reader([start], delimiter=delimiter, skipinitialspace=True), [])
            header = [_column_name(cell) for cell in cells]
            if not set(required) <= set(header):
                continue
            if twice := [name for name in header if name and header.count(name) > 1]:
                raise InputError(path, f"has two columns named {twice[0]}", index + 1)
            return index, delimiter, header
    first = next((line.strip() for line in lines if line.strip()), "")
    found = f"its first line is {first[:60]!r}" if first else "it is empty"
    raise InputError(path, f"needs a header with the columns {', '.join(required)}; {found}", 1)


def _is_quoted_tsv(lines: list[str]) -> bool:
    """Whether quotation marks are a spreadsheet's wrapping. In most TSV files they are text.

    They are wrapping if the header has them, or if each one belongs to a cell that needs them.
    """
    if lines[0].startswith('"'):
        return True
    text = "\n".join(lines)
    first = start = text.find('"')
    while start >= 0:
        cell = _QUOTED.match(text, start)
        if not cell or not re.search('[",\t\n]', cell[1]) or {"\t", "\n"} <= set(cell[1]):
            return False
        start = text.find('"', cell.end())
    return first >= 0


def _records(
    path: Path, lines: list[str], start: int, delimiter: str
) -> Iterator[tuple[int, list[str]]]:
    """Each record from the header on, with the number of its first line."""
    body = lines[start:]
    if delimiter == "\t" and not _is_quoted_tsv(body):
        yield from enumerate((line.split("\t") for line in body), start + 1)
        return
    # A space after a closing quotation mark is harmless, but the strict reader would refuse it.
    tidy = (line.rstrip("\r ").replace("\r", " ") + "\n" for line in body)
    reader = csv.reader(tidy, delimiter=delimiter, strict=True, skipinitialspace=True)
    line = start + 1
    try:
        for cells in reader:
            yield line, cells
            line = start + 1 + reader.line_num
    except csv.Error as error:
        cause = f'has a broken quoted cell ({error}); a " inside a cell is written ""'
        raise InputError(path, cause, line) from error
