"""Reading XML as a stream of records. Entities are refused, and no DTD is fetched."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException
from defusedxml.expatreader import DefusedExpatParser

from classdict_tf.errors import InputError
from classdict_tf.formats.encodings import MAX_LINE
from classdict_tf.formats.scripts import Record, side_of
from classdict_tf.formats.skipping import report_unread

_ROOT = re.compile(r"(?s)<!--.*?(?:-->|\Z)|<(?:[\w.-]+:)?([A-Za-z][\w.-]*)")
_MAX_DEPTH = 100  # TMX and TBX nest about ten deep, so far more is a malformed file.


def root_of(head: str) -> str:
    """The name of the root element, from the start of the file."""
    return next((match[1] for match in _ROOT.finditer(head) if match[1]), "")


class Reader(ContentHandler):
    """A SAX handler. A subclass implements `start` and `end`, and adds rows to `finished`.

    `open` lists the elements that are open. Names have no namespace prefix.
    """

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.finished: list[Record] = []
        self.unread: list[str] = []  # The terms that no row holds, such as a second translation.
        self.open: list[str] = []
        self._path = path
        self._languages: set[str] = set()
        # A DOCTYPE may name a DTD, as most TMX files do. It is never fetched.
        self._parser = DefusedExpatParser(forbid_entities=True, forbid_external=False)

    def records(self, texts: Iterable[str]) -> Iterator[Record]:
        self._parser.setContentHandler(self)
        try:
            for text in texts:
                self._parser.feed(text)
                yield from self.finished
                self.finished.clear()
            self._parser.close()
        except SAXParseException as error:
            cause = f"is not well-formed XML: {error.getMessage()}"
            raise InputError(self._path, cause, error.getLineNumber()) from error
        except DefusedXmlException as error:
            raise self.error("declares an XML entity, and those are never expanded") from error
        yield from self.finished
        if not {"ja", "en"} <= set(map(side_of, self._languages)):
            found = ", ".join(sorted(self._languages - {""})[:10]) or "none"
            raise InputError(self._path, f"needs Japanese and English; its languages are: {found}")
        report_unread(self._path, "alternative or deprecated terms", self.unread)

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        raise NotImplementedError

    def end(self, name: str) -> None:
        raise NotImplementedError

    @property
    def line(self) -> int:
        return self._parser.getLineNumber()

    def side(self, attributes: Mapping[str, str]) -> str:
        """`ja` or `en` if that is the element's language."""
        code = attributes.get("xml:lang") or attributes.get("lang") or ""
        self._languages.add(re.split("[-_]", code.strip().lower())[0])
        return side_of(code)

    def checked(self, text: str) -> str:
        if len(text) > MAX_LINE:
            raise self.error(f"has a segment of over {MAX_LINE:,} characters")
        return text

    def error(self, cause: str) -> InputError:
        return InputError(self._path, cause, self.line)

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        if len(self.open) == _MAX_DEPTH:
            raise self.error(f"has elements nested over {_MAX_DEPTH} deep")
        self.open.append(name.rpartition(":")[2])
        self.start(self.open[-1], dict(attrs))

    def endElement(self, name: str) -> None:
        self.end(self.open.pop())

    def skippedEntity(self, name: str) -> None:
        raise self.error(f"uses the XML entity &{name};, and those are never expanded")
