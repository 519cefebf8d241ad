"""Translation memories in TMX."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException
from defusedxml.expatreader import DefusedExpatParser

from classdict_tf.errors import InputError
from classdict_tf.formats.encodings import MAX_LINE
from classdict_tf.formats.layouts import Record

XML_START = re.compile(r"\ufeff?\s*<(\?xml|!DOCTYPE|!--|tmx\b)")
_SIDES = {"ja": 0, "jp": 0, "jpn": 0, "en": 1, "eng": 1}
_MARKUP = {"bpt", "ept", "it", "ph", "ut"}  # They hold the original document's formatting codes.
_MAX_DEPTH = 100


def records(path: Path, texts: Iterable[str]) -> Iterator[Record]:
    """Each unit's Japanese and English. Of several variants of a language, the first is taken."""
    # A DOCTYPE may name a DTD, as most TMX files do. It is never fetched.
    parser = DefusedExpatParser(forbid_entities=True, forbid_external=False)
    units = _Units(path, parser)
    parser.setContentHandler(units)
    try:
        for text in texts:
            parser.feed(text)
            yield from units.finished
            units.finished.clear()
        parser.close()
    except SAXParseException as error:
        cause = f"is not well-formed XML: {error.getMessage()}"
        raise InputError(path, cause, error.getLineNumber()) from error
    except DefusedXmlException as error:
        raise units.error("declares an XML entity, and those are never expanded") from error
    yield from units.finished
    if not {0, 1} <= {_SIDES.get(language) for language in units.languages}:
        found = ", ".join(sorted(units.languages - {""})[:10]) or "none"
        raise InputError(path, f"needs Japanese and English; its languages are: {found}")


class _Units(ContentHandler):
    def __init__(self, path: Path, parser: DefusedExpatParser) -> None:
        super().__init__()
        self.finished: list[Record] = []
        self.languages: set[str] = set()
        self._path, self._parser = path, parser
        self._is_text: list[bool] = []  # For each open element, whether its text is a segment's.
        self._unit: Record = (0, ["", ""])
        self._side: int | None = None

    def error(self, cause: str) -> InputError:
        return InputError(self._path, cause, self._parser.getLineNumber())

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        if not self._is_text and name != "tmx":
            raise self.error(f"is XML that starts with <{name}>; the XML that can be read is TMX")
        if len(self._is_text) == _MAX_DEPTH:
            raise self.error(f"has elements nested over {_MAX_DEPTH} deep")
        if name == "tu":
            self._unit = (self._parser.getLineNumber(), ["", ""])
        elif name == "tuv":
            code = attrs.get("xml:lang") or attrs.get("lang") or ""
            language = re.split("[-_]", code.strip().lower())[0]
            self.languages.add(language)
            side = _SIDES.get(language)
            self._side = None if side is None or self._unit[1][side].strip() else side
        inherited = bool(self._is_text) and self._is_text[-1]
        self._is_text.append(name == "seg" or inherited and name not in _MARKUP)

    def characters(self, content: str) -> None:
        if self._is_text[-1] and self._side is not None:
            cells = self._unit[1]
            cells[self._side] += content
            if len(cells[self._side]) > MAX_LINE:
                raise self.error(f"has a segment of over {MAX_LINE:,} characters")

    def endElement(self, name: str) -> None:
        self._is_text.pop()
        if name == "tu":
            self.finished.append(self._unit)

    def skippedEntity(self, name: str) -> None:
        raise self.error(f"uses the XML entity &{name};, and those are never expanded")
