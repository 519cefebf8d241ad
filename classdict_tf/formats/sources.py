"""Opening a file of any supported format as a table. The content tells the format, not the name."""

import io
import itertools
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from classdict_tf.errors import InputError
from classdict_tf.formats import delimited, json_lists
from classdict_tf.formats.aligned import check_alignment
from classdict_tf.formats.encodings import decode, split_lines
from classdict_tf.formats.layouts import Layout, Record, Table, Wanted
from classdict_tf.formats.skipping import report_unread
from classdict_tf.runtime.files import READ_ERRORS, check_size, chunks_of, open_bytes, read_whole

MAX_LINES = 10_000_000  # A table is read into memory, so a larger one is refused at once.
_ZIP_START = (b"PK\x03\x04", b"PK\x05\x06")
_XML_START = re.compile(r"\ufeff?\s*<(\?xml|!DOCTYPE|!--|(\w+:)?(tmx|tbx|martif)\b)")
_OLD_EXCEL_START = b"\xd0\xcf\x11\xe0"
_ZIP_ERRORS = (*READ_ERRORS, zipfile.BadZipFile, RuntimeError, ValueError, OverflowError)
_LANGUAGE_SUFFIXES = [
    re.compile(rf"\.({codes})([-_]\w\w)?(\.txt)?$", re.I) for codes in ("ja|jpn?", "eng?")
]
_TABLE_SUFFIX = re.compile(r"\.(tsv|csv|txt|tmx|tbx|jsonl?|xlsx)$", re.I)
_NOT_DATA = re.compile(r"(^|/)(\.|__MACOSX|README|LICEN[CS]E|_about)", re.I)


def open_table(path: Path, english: Path | None, wanted: Wanted, encoding: str) -> Table:
    """If `english` is given, `path` is the Japanese side of two line-aligned files."""
    if english:
        return _aligned({file: read_whole(file) for file in (path, english)}, wanted, encoding)
    return _table(path, read_whole(path), wanted, encoding)


def is_zip(path: Path) -> bool:
    """Whether the file is a zip archive, as an xlsx workbook is."""
    with open_bytes(path) as stream:
        return stream.read(4).startswith(_ZIP_START)


def _table(
    path: Path, data: bytes, wanted: Wanted, encoding: str, is_member: bool = False
) -> Table:
    if data.startswith(_OLD_EXCEL_START):
        raise InputError(path, "is an xls workbook or has a password; save it as plain xlsx or CSV")
    if data.startswith(_ZIP_START):
        return _zipped(path, data, wanted, encoding, is_member)
    texts = _texts(path, data, encoding)
    head = next(texts)
    texts = itertools.chain([head], texts)
    if _XML_START.match(head):
        return _xml(path, head, texts, wanted)
    if json_lists.JSON_START.match(head):
        return json_lists.parse(path, "".join(texts), wanted)
    return delimited.parse(path, _lines(path, data, encoding), wanted)


def _texts(path: Path, data: bytes, encoding: str) -> Iterator[str]:
    return decode(chunks_of(io.BytesIO(data)), path, encoding)


def _lines(path: Path, data: bytes, encoding: str) -> list[str]:
    # Count the lines before keeping any. Counting bytes gives only an upper bound, because in
    # UTF-16 some kanji contain these bytes too.
    if max(data.count(b"\n"), data.count(b"\r")) >= MAX_LINES:
        beyond = itertools.islice(split_lines(_texts(path, data, encoding), path), MAX_LINES, None)
        if next(beyond, None) is not None:
            raise InputError(path, f"has over {MAX_LINES:,} lines, the limit; use a part of it")
    return list(split_lines(_texts(path, data, encoding), path))


def _xml(path: Path, head: str, texts: Iterator[str], wanted: Wanted) -> Table:
    from classdict_tf.formats import tbx, tmx, xml_events  # The SAX parser is slow to import.

    root = xml_events.root_of(head)
    if root in ("martif", "tbx"):
        return _pairs(path, tbx.Entries(path, wanted.classes).records(texts), wanted, tbx.COLUMNS)
    if root not in ("tmx", ""):
        cause = f"is XML that starts with <{root}>; the XML that can be read is TMX and TBX"
        raise InputError(path, cause)
    return _pairs(path, tmx.Units(path).records(texts), wanted)


def _pairs(
    path: Path, records: Iterator[Record], wanted: Wanted, columns: Sequence[str] = ("ja", "en")
) -> Table:
    if lacking := [name for name in wanted.required if name not in ("ja", "en")]:
        raise InputError(path, f"holds only Japanese and English, and no {', '.join(lacking)}")
    return Table(Layout(list(columns)), records)


def _aligned(files: dict[Path, bytes], wanted: Wanted, encoding: str) -> Table:
    path, *others = files
    if not others:
        raise InputError(path, "is given as both the Japanese and the English")
    ja, en = (_lines(file, data, encoding) for file, data in files.items())
    check_alignment(list(files), ja, en)
    return _pairs(path, enumerate(map(list, zip(ja, en, strict=False)), 1), wanted)


def _zipped(path: Path, data: bytes, wanted: Wanted, encoding: str, is_member: bool) -> Table:
    """A workbook, or an archive with one table or one pair of line-aligned files."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            is_workbook = "[Content_Types].xml" in archive.namelist()
            if is_member and not is_workbook:
                raise InputError(path, "is a zip inside a zip; unpack it first")
            used = members if is_workbook else _data_members(path, members)
            check_size(path, sum(member.file_size for member in used))
            # With other compression methods, zipfile cannot limit how much it unpacks.
            if {m.compress_type for m in used} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise InputError(path, "is a zip with an unusual compression; unpack it first")
            files = {
                Path(f"{path}/{member.filename}"): archive.open(member).read(member.file_size + 1)
                for member in used
                if not is_workbook
            }
    except _ZIP_ERRORS as error:
        raise InputError(path, f"is a zip that cannot be read: {error}") from error
    if is_workbook:
        from classdict_tf.formats import workbooks  # openpyxl takes a while to import.

        return workbooks.parse(path, data, wanted)
    if len(files) == 2:
        return _aligned(files, wanted, encoding)
    return _table(*files.popitem(), wanted, encoding, is_member=True)


def _data_members(path: Path, members: list[zipfile.ZipInfo]) -> list[zipfile.ZipInfo]:
    files = [
        m for m in members if not m.filename.endswith("/") and not _NOT_DATA.search(m.filename)
    ]
    ja, en = ([m for m in files if side.search(m.filename)] for side in _LANGUAGE_SUFFIXES)
    tables = [member for member in files if _TABLE_SUFFIX.search(member.filename)]
    if len(ja) == len(en) == 1 or len(tables) == 1 and not ja + en:
        used = ja + en or tables
        report_unread(path, "files", [member.filename for member in files if member not in used])
        return used
    found = ", ".join(member.filename for member in files[:10]) or "nothing"
    raise InputError(path, f"must hold one table, or one .ja and one .en file; it holds {found}")
