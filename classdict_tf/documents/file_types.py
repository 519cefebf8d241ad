"""Which adapter reads which file, and the names of the formats that none reads."""

import pkgutil
import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from classdict_tf.errors import InputError
from classdict_tf.formats.encodings import decode, incremental_decoder
from classdict_tf.runtime.files import open_bytes
from classdict_tf.text.languages import language_of

if TYPE_CHECKING:
    from classdict_tf.documents.bilingual import Bilingual
    from classdict_tf.documents.parsed import Parsed

MAX_BYTES = 32 << 20  # A file is held in memory, at up to a few hundred bytes for each element.
MAX_TAGS = 2_000_000
_HEAD = 8192  # Bytes or characters: enough of a file's start to tell its format.


class FileType(NamedTuple):
    name: str
    endings: tuple[str, ...]
    # These name functions of this package, so that only the library that is needed is loaded.
    parse: str = ""
    pairs: str = ""


TEXT = FileType("plain text", (".txt", ".text", ".ja", ".jp", ""), "strings:parse_text")
FILE_TYPES = (
    FileType("SRT", (".srt",), "subtitles:parse_srt"),
    FileType("WebVTT", (".vtt",), "subtitles:parse_vtt"),
    FileType("ASS", (".ass", ".ssa"), "subtitles:parse_ass"),
    FileType("HTML", (".html", ".htm", ".xhtml"), "pages:parse_html"),
    FileType(
        "XLIFF",
        (".xlf", ".xliff", ".sdlxliff", ".mqxliff"),
        "xliff:parse_xliff",
        "xliff:xliff_pairs",
    ),
    FileType("PO", (".po", ".pot"), "catalogs:parse_po", "catalogs:po_pairs"),
    FileType("JSON", (".json", ".arb"), "strings:parse_json"),
    FileType("TMX", (".tmx",), pairs="xliff:tmx_pairs"),
    TEXT,
)
_TRANSLATED = [kind for kind in FILE_TYPES if kind.parse]
_BINARY = {
    "a Word file (docx)": rb"PK\x03\x04.*word/",
    "an Excel file (xlsx)": rb"PK\x03\x04.*xl/",
    "a PowerPoint file (pptx)": rb"PK\x03\x04.*ppt/",
    "an OpenDocument file": rb"PK\x03\x04.{26}mimetypeapplication/vnd.oasis",
    "an EPUB book": rb"PK\x03\x04.{26}mimetypeapplication/epub",
    "a ZIP archive, such as a docx or xlsx file": rb"PK\x03\x04",
    "an old Office file (doc, xls or ppt)": rb"\xd0\xcf\x11\xe0",
    "a PDF file": rb"%PDF-\d\.\d(?! *[\xe3-\xe9][\x80-\xbf]{2})",
    "an RTF file": rb"\{\\rtf1\\",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a[^\n]*\0",
    "a compiled gettext catalog (mo)": rb"\xde\x12\x04\x95|\x95\x04\x12\xde",
    "compressed with gzip": rb"\x1f\x8b\x08",
}
_DECLARED_ENCODING = re.compile(
    r"""\A(<\?xml\s[^>]{0,80}?encoding\s*=\s*["'])(?!(?i:utf-8))[\w-]+"""
)
_JSON_STRING = r'"(?:[^"\\\n]|\\.)*+"\s*+'
_XML_PROLOG = r"(?:<[?!][^<>]*+>\s*+)*+"
# A line that quotes a file's start, and goes on in Japanese after the last of its syntax.
_ENDS_IN_PROSE = re.compile(r'[^\n]{0,500}?[ぁ-ヺ一-鿿][^\n>"\]}]{0,500}+(?:\n|\Z)')
# The start of a whole file.
_STRUCTURED = {
    "SRT": r"\d++\s++\d++:\d\d:\d\d[,.]\d++ *+-->",
    "WebVTT": r"WEBVTT(?!\S)(?s:.*?-->)?",
    "ASS": r"\[Script Info\]",
    "HTML": rf"(?i:<!doctype html|{_XML_PROLOG}<(?:html|head|body)[\s>])",
    "XLIFF": rf"{_XML_PROLOG}<(?:\w++:)?xliff[\s>]",
    "TMX": rf"{_XML_PROLOG}<tmx[\s>]",
    "XML": r"<\?xml\s",
    "PO": r'(?:#.*+\s++)*+(?:msgid|msgctxt) ++"',
    "JSON": rf"(?:\[\s*+)*+\{{\s*+{_JSON_STRING}:|(?:\[\s*+)++{_JSON_STRING}(?:,|\]\s*+\Z)",
}


def file_type(path: Path) -> FileType | None:
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    return next((kind for kind in FILE_TYPES if ending in kind.endings), None)


def require_lines(head: bytes, name: str | Path, encoding: str = "") -> None:
    """Raises unless a stream that starts so is plain lines. The message names what it is."""
    if found := _binary_format(head):
        raise InputError(name, f"is {found}, which cannot be translated; {_known(_TRANSLATED)}")
    _require_plain(incremental_decoder(encoding or "utf-8", "ignore").decode(head[:_HEAD]), name)


def _binary_format(data: bytes) -> str:
    head = data[:_HEAD]
    return next((name for name, start in _BINARY.items() if re.match(start, head, re.DOTALL)), "")


def _require_plain(text: str, name: str | Path) -> None:
    head = text[:_HEAD].lstrip("\ufeff").lstrip().replace("\r", "\n")
    for found, start in _STRUCTURED.items():
        if (syntax := re.match(start, head)) and not _ENDS_IN_PROSE.match(head, syntax.end()):
            endings = [kind.endings[0] for kind in _TRANSLATED if kind.name == found]
            cure = f"give it as --input=FILE{endings[0]}" if endings else _known(_TRANSLATED)
            raise InputError(name, f"is {found}, not lines of text; {cure}")


def read_document(path: Path, encoding: str = "") -> "Parsed":
    """The prose of a file, whose ending gives its format."""
    kind, source = _read(path, encoding, _TRANSLATED)
    if kind is TEXT:
        _require_plain(source, path)
    if language_of(source) == "ZH":
        raise InputError(path, "is in Chinese, and only Japanese is translated")
    return pkgutil.resolve_name(f"{__package__}.{kind.parse}")(source, path)


def read_pairs(path: Path, encoding: str = "") -> "Bilingual":
    """The sources and targets of an XLIFF, PO or TMX file."""
    kind, source = _read(path, encoding, [kind for kind in FILE_TYPES if kind.pairs])
    return pkgutil.resolve_name(f"{__package__}.{kind.pairs}")(source, path)


def _known(kinds: list[FileType]) -> str:
    return "the formats are " + ", ".join(f"{kind.name} ({kind.endings[0]})" for kind in kinds)


def _read(path: Path, encoding: str, kinds: list[FileType]) -> tuple[FileType, str]:
    """The file's type, and its text with LF for every line ending."""
    with open_bytes(path) as stream:
        data = stream.read(MAX_BYTES + 1)
    kind = file_type(path)
    found = _binary_format(data)
    if found or kind is None or kind not in kinds:
        found = found or (kind.name if kind else f"a {path.suffix} file")
        raise InputError(path, f"is {found}, which cannot be used here; {_known(kinds)}")
    if len(data) > MAX_BYTES:
        raise InputError(path, f"holds over {MAX_BYTES >> 20} MiB, the limit; split it")
    text = "".join(decode([data], path, encoding)).removeprefix("\ufeff")
    if text.count("<") > MAX_TAGS:
        raise InputError(path, f"has over {MAX_TAGS:,} tags, the limit; split it")
    text = _DECLARED_ENCODING.sub(r"\1UTF-8", text)  # That is what will be written.
    return kind, text.replace("\r\n", "\n").replace("\r", "\n")
