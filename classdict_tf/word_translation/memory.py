"""The translation memory, in the XML of Uchimoto et al.'s Figure 1."""

import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring
from xml.parsers.expat import ErrorString

from defusedxml.ElementTree import ParseError, fromstring

from classdict_tf.errors import InputError
from classdict_tf.formats.encodings import read_lines
from classdict_tf.runtime.files import replacing
from classdict_tf.text.normalising import normalise

_PROLOG = re.compile(r"<\?xml\s[^<>]*>|<!DOCTYPE[^<>\[]*>")
_NOT_XML = re.compile("[\0-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Sense:
    """One example of a memory."""

    id: str
    ja: str
    en: str
    english: str = ""  # The English headword. Empty until it is marked or detected.
    transmemo: str = ""  # The translator's note.


Memory = dict[str, list[Sense]]  # By Japanese headword.


def read_memory(path: Path, encoding: str = "") -> Memory:
    """Entries may be under any root element, or none. Entries of the same headword are merged."""
    root = _root(path, encoding)
    entries = list(root.iter("entry"))
    if not entries:
        raise InputError(path, 'is not a translation memory: it has no <entry headword="...">')
    if any(entry.find(".//entry") is not None for entry in entries):
        raise InputError(path, "has an <entry> inside another")
    memory: Memory = {}
    for number, entry in enumerate(entries, 1):
        name = entry.get("id") or str(number)
        if not (headword := normalise(entry.get("headword", ""))):
            raise InputError(path, f"entry {name} has no headword attribute")
        senses = memory.setdefault(headword, [])
        for sense in entry.iter("sense"):
            senses.append(_sense(path, sense, f"{name}-{len(senses) + 1}"))
    for headword, senses in memory.items():
        if len({sense.id for sense in senses}) < len(senses):
            raise InputError(path, f"two senses of {headword} have the same id")
    if sum(map(len, memory.values())) < len(root.findall(".//sense")):
        raise InputError(path, "has a <sense> outside any <entry>")
    return memory


def write_memory(path: Path, memory: Memory) -> None:
    root = Element("memory")
    for number, (headword, senses) in enumerate(memory.items(), 1):
        entry = SubElement(root, "entry", id=str(number), headword=_NOT_XML.sub(" ", headword))
        for sense in senses:
            element = SubElement(entry, "sense", id=sense.id)
            tags = ("jexpression", "expression", "eheadword", "transmemo")
            texts = (sense.ja, sense.en, sense.english, sense.transmemo)
            for tag, text in zip(tags, texts, strict=True):
                if text:
                    SubElement(element, tag).text = _NOT_XML.sub(" ", text)
    indent(root)
    with replacing(path) as fresh:
        fresh.write_bytes(tostring(root, "UTF-8", xml_declaration=True) + b"\n")


def _root(path: Path, encoding: str) -> Element:
    """Parses the file inside an added root element, without changing its line numbers."""
    text = "\n".join(read_lines(path, encoding))
    text = _PROLOG.sub(lambda found: "\n" * found[0].count("\n"), text)
    if (start := text.find("<!DOCTYPE")) >= 0:
        cause = "has declarations in its DOCTYPE; entities are never expanded, so remove them"
        raise InputError(path, cause, text.count("\n", 0, start) + 1)
    try:
        return fromstring(f"<file>{text}</file>", forbid_dtd=True)
    except ParseError as error:
        cause = f"is broken XML: {ErrorString(error.code)}"
        raise InputError(path, cause, error.position[0]) from error


def _sense(path: Path, element: Element, default_id: str) -> Sense:
    name = normalise(element.get("id", "")) or default_id

    def text_of(*tags: str, required: bool = False) -> str:
        found = [child for child in element if child.tag in tags]
        text = normalise("".join(found[0].itertext())) if found else ""
        if len(found) > 1 and required:
            raise InputError(path, f"sense {name} has two <{tags[0]}>; give each its own <sense>")
        if not text and required:
            raise InputError(path, f"sense {name} has no text in <{tags[0]}>")
        return text

    return Sense(
        name,
        text_of("jexpression", required=True),
        text_of("expression", "eexpression", required=True),
        text_of("eheadword"),
        text_of("transmemo"),
    )
