"""Elements that know their place in the source, so that all around an edit stays as it was."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat
from xml.sax import saxutils

from classdict_tf.documents.parsed import MAX_DEPTH, Edit
from classdict_tf.documents.passages import Part
from classdict_tf.errors import InputError
from classdict_tf.formats.xml_writing import NOT_IN_XML, picture

TEXT, CDATA, OTHER = "#text", "#cdata", "#other"  # The last is a comment or the like.
_PROLOG = re.compile(r"\ufeff?\s*+(?:<\?xml\s|(?:<!--.*?-->\s*+)*+<!DOCTYPE)", re.DOTALL)
_ATTRIBUTE = re.compile(r"""([^\s/>=]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+))?""")


@dataclass(slots=True, eq=False)
class Node:
    """An element, a text or a comment. Its content lies between `inner_start` and `inner_end`."""

    name: str
    line: int
    start: int
    inner_start: int = 0
    inner_end: int = 0
    end: int = 0
    text: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Node"] = field(default_factory=list)

    @property
    def local_name(self) -> str:
        return self.name.rpartition(":")[2]

    def all(self, name: str) -> Iterator["Node"]:
        return (child for child in self.children if child.local_name == name)

    def first(self, name: str) -> "Node | None":
        return next(self.all(name), None)


def open_element(stack: list[Node], element: Node, name: str | Path) -> None:
    if len(stack) > MAX_DEPTH:
        raise InputError(name, f"has elements nested over {MAX_DEPTH} deep", element.line)
    stack[-1].children.append(element)
    stack.append(element)


def escape_text(text: str) -> str:
    return saxutils.escape(NOT_IN_XML.sub(picture, text))


def escape_attribute(text: str) -> str:
    return escape_text(text).replace('"', "&quot;")


def set_attribute(source: str, element: Node, name: str, value: list[Part]) -> Edit:
    """The edit that sets an attribute to a value that has been escaped."""
    after_name = element.start + 1 + len(element.name)
    for found in _ATTRIBUTE.finditer(source, after_name, element.inner_start):
        if found[1].lower() == name.lower():
            return Edit(found.end(1), found.end(), ['="', *value, '"'])
        after_name = found.end()
    return Edit(after_name, after_name, [f' {name}="', *value, '"'])


def xml_tree(source: str, name: str | Path) -> Node:
    """The nodes of an XML document or fragment, as children of a nameless one.

    A declared entity is refused, and no DTD is fetched.
    """
    builder = _TreeBuilder(source, name)
    try:
        builder.parser.Parse(builder.data, True)
    except expat.ExpatError as error:
        cause = f"is not well-formed XML: {expat.ErrorString(error.code)}"
        raise InputError(name, cause, error.lineno) from error
    return builder.finished()


class _TreeBuilder:
    """Receives expat's events. Each tag, text or comment ends where the next event starts."""

    def __init__(self, source: str, name: str | Path) -> None:
        self._name, self._is_fragment = name, not _PROLOG.match(source)
        wrapped = f"<_>{source}</_>" if self._is_fragment else source
        self.data = wrapped.encode(errors="surrogatepass")
        self._byte, self._offset = 0, -len("<_>") if self._is_fragment else 0
        self._stack = [Node("", 1, 0, 0, len(source), len(source))]
        self._unfinished: tuple[Node, str] = (Node("", 0, 0), "end")
        self._texts: list[str] = []
        parser = self.parser = expat.ParserCreate("utf-8")
        parser.specified_attributes = True
        parser.UseForeignDTD(True)  # So an entity such as &nbsp; is skipped, and is no error.
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.StartCdataSectionHandler = lambda: self._start(CDATA, {})
        parser.EndCdataSectionHandler = lambda: self._end(CDATA)
        parser.CharacterDataHandler = self._characters
        parser.DefaultHandlerExpand = lambda _: self._leaf(OTHER)
        parser.EntityDeclHandler = self._refuse_entity

    def finished(self) -> Node:
        self._advance(len(self.data))
        return self._stack[0].children[0] if self._is_fragment else self._stack[0]

    def _advance(self, byte: int) -> int:
        self._offset += len(self.data[self._byte : byte].decode(errors="surrogatepass"))
        self._byte = byte
        node, boundary = self._unfinished
        setattr(node, boundary, self._offset)
        node.text, self._texts = "".join(self._texts), []
        return self._offset

    def _node(self, name: str) -> Node:
        start = self._advance(self.parser.CurrentByteIndex)
        return Node(name, self.parser.CurrentLineNumber, start)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        element = self._node(name)
        element.attributes = attributes
        open_element(self._stack, element, self._name)
        self._unfinished = element, "inner_start"

    def _end(self, name: str) -> None:
        self._stack[-1].inner_end = self._advance(self.parser.CurrentByteIndex)
        self._unfinished = self._stack.pop(), "end"

    def _leaf(self, name: str) -> None:
        self._stack[-1].children.append(node := self._node(name))
        self._unfinished = node, "end"

    def _characters(self, text: str) -> None:
        if not self._texts:
            self._leaf(TEXT)
        self._texts.append(text)

    def _refuse_entity(self, *declaration: object) -> None:
        cause = "declares an XML entity, and those are never expanded"
        raise InputError(self._name, cause, self.parser.CurrentLineNumber)
