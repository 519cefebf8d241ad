"""The dictionary in the formats that other tools read."""

import codecs
import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from classdict_tf.dictionary.merging import is_enabled
from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.files import open_bytes, write_text
from classdict_tf.formats.records import Name, write_names
from classdict_tf.text.normalising import normalise

FORMATS = ("tsv", "csv", "tbx", "srilm")
EXPORTS = ("tbx", "srilm")  # These are not read back.
_STARTS = {
    "tsv": re.compile(rb"\A" + codecs.BOM_UTF8),
    "tbx": re.compile(b"dictionary from classdict"),
    "srilm": re.compile(rb"\A\S+ [-.\de]+ \S"),
}
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CONTROL_PICTURES = 0x2400  # ␀, ␁ and so on.
_log = logging.getLogger(__name__)


def check_format(format: str) -> None:
    if format not in FORMATS:
        raise ClassdictError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")


def is_written_as(path: Path, format: str) -> bool:
    """Whether a file starts as `write_format` would start it."""
    with open_bytes(path) as stream:
        return bool(_STARTS[format].search(stream.read(1000)))


def write_format(path: Path, rows: Sequence[Name | Mapping[str, str]], format: str) -> None:
    """TSV and CSV hold every row and column. The others leave out the rows that are off."""
    check_format(format)
    names = [r if isinstance(r, Name) else Name(r["ja"], r["en"], r) for r in rows]
    if format in ("tsv", "csv"):
        write_names(path, names, for_excel="\t" if format == "tsv" else ",")
    else:
        text_of = _tbx if format == "tbx" else _srilm
        write_text(path, text_of(path, list(filter(is_enabled, names))))


def _tbx(path: Path, rows: Sequence[Name]) -> str:
    """TBX 2008, the `martif` form that translators' tools import."""
    root = Element("martif", {"type": "TBX", "xml:lang": "en"})
    source = SubElement(SubElement(SubElement(root, "martifHeader"), "fileDesc"), "sourceDesc")
    SubElement(source, "p").text = "A class dictionary from classdict"
    body = SubElement(SubElement(root, "text"), "body")
    for number, row in enumerate(rows, 1):
        entry = SubElement(body, "termEntry", id=f"e{number}")
        if word_class := row.columns.get("class"):
            SubElement(entry, "descrip", type="subjectField").text = word_class
        for language, term in (("ja", row.ja), ("en", row.en)):
            group = SubElement(SubElement(entry, "langSet", {"xml:lang": language}), "tig")
            SubElement(group, "term").text = term
            if language == "ja" and (example := row.columns.get("example")):
                SubElement(group, "descrip", type="context").text = example
    indent(root)
    # An XML reader would turn a bare CR into LF.
    text = tostring(root, encoding="unicode").replace("\r", "&#13;")
    text, count = _NOT_IN_XML.subn(_picture, text)
    if count:
        _log.warning(
            "%s: XML cannot hold control characters, so %d are written as signs such as ␛",
            path,
            count,
        )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _picture(match: re.Match[str]) -> str:
    return chr(_CONTROL_PICTURES + ord(match[0])) if match[0] < " " else "\ufffd"


def _srilm(path: Path, rows: Sequence[Name]) -> str:
    """A line for each Japanese spelling in each class. A class's spellings are equally likely."""
    classes: dict[str, dict[str, None]] = {}
    for row in rows:
        label = "_".join(normalise(row.columns.get("class", "")).upper().split())
        if not label:
            raise InputError(path, f"cannot be written as SRILM classes: {row.ja} has no class")
        classes.setdefault(label, {})[normalise(row.ja)] = None
    return "".join(
        f"{label} {1 / len(spellings):.9g} {spelling}\n"
        for label, spellings in sorted(classes.items())
        for spelling in spellings
    )
