"""The prose of XML, and the walk over elements that HTML shares."""

import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from classdict_tf.documents.line_breaks import goes_on
from classdict_tf.documents.parsed import PROSE, Edit, Parsed, line_pieces, spliced
from classdict_tf.documents.passages import Code, Piece, Role
from classdict_tf.documents.trees import CDATA, OTHER, TEXT, Node, escape_text, xml_tree
from classdict_tf.formats.xml_writing import NOT_IN_XML, picture

# The inline elements of XLIFF and TMX that hold, or stand for, another format's codes.
_OPENING, _CLOSING = ("bpt", "bx", "sc"), ("ept", "ex", "ec")
_PAIR_KEYS = ("rid", "startRef", "i", "id")
_NATIVE_CODES = frozenset([*_OPENING, *_CLOSING, "ph", "it", "ut"])
_SPACES = re.compile(r"[ \t\r\n\f]+")
_WIDE = re.compile("[\u3000-\u9fff\uff00-\uffef]")


@dataclass(frozen=True)
class TagOptions:
    """How elements divide a text. The names are those of DeepL's API."""

    ignore_tags: Collection[str] = ()  # Their content is not translated.
    splitting_tags: Collection[str] = ()  # They always end a sentence.
    non_splitting_tags: Collection[str] = ()  # They never do.
    outline_detection: bool = True  # Elements with no text between them are translated apart.
    join_lines: bool = False  # A line break in XML is a space, as it always is in HTML.


def parse_xml(source: str, name: str | Path = "text", options: TagOptions = TagOptions()) -> Parsed:
    """The prose of an XML document or fragment. `name` is for error messages."""
    return Walk(source, options).parse(xml_tree(source, name))


class Walk:
    """Finds the runs of text and inline elements in a tree. A format overrides the rules."""

    escape = staticmethod(escape_text)
    ruby: Collection[str] = ()  # The elements that are left out of a translation.

    def __init__(self, source: str, options: TagOptions = TagOptions()) -> None:
        self.source, self.options, self.parsed = source, options, Parsed()
        self._holds_block: dict[Node, bool] = {}

    def parse(self, root: Node) -> Parsed:
        self.parsed.parts = spliced(self.source, self.content_edits(root))
        return self.parsed

    def is_kept(self, element: Node) -> bool:
        """Whether its content must stay as it is."""
        if element.name in self.options.ignore_tags or element.attributes.get("translate") == "no":
            return True
        has_key = any(key in element.attributes for key in (*_PAIR_KEYS, "x", "pos"))
        return element.local_name in _NATIVE_CODES and (has_key or element.local_name != "it")

    def is_block(self, element: Node) -> bool:
        return element.name in self.options.splitting_tags or element.name == CDATA

    def stand_apart(self, elements: Sequence[Node]) -> bool:
        """Whether elements that have no text between them are separate texts."""
        joined = any(element.name in self.options.non_splitting_tags for element in elements)
        return self.options.outline_detection and not joined

    def tag_edits(self, element: Node) -> list[Edit]:
        """The edits to its start tag."""
        return []

    def kept_edits(self, element: Node) -> list[Edit]:
        """The edits to an element whose content is kept."""
        return []

    def text_pieces(self, text: str) -> list[Piece]:
        return [collapsed(text)] if self.options.join_lines else line_pieces(text)

    def lone_code(self, element: Node) -> Code:
        """The code for an element that is empty, or whose content is kept."""
        parts = spliced(self.source, self._edits(element), element.start, element.end)
        name, attributes = element.local_name, element.attributes
        if name in _OPENING or name in _CLOSING:
            key = next((attributes[key] for key in _PAIR_KEYS if key in attributes), "")
            return Code(Role.OPEN if name in _OPENING else Role.CLOSE, parts, f"#{key}")
        if name == "br":
            return Code(Role.BREAK, parts, name)
        if name in (OTHER, "it", "sm", "em"):
            return Code(Role.MARK, parts)
        is_word = element.name in self.options.ignore_tags or (
            element.children and name not in _NATIVE_CODES
        )
        return Code(Role.WORD if is_word else Role.OBJECT, parts)

    def pieces(self, nodes: Sequence[Node]) -> Iterator[Piece]:
        for node in nodes:
            if node.name == TEXT:
                yield from self.text_pieces(node.text)
            elif node.name == CDATA:
                yield from self.pieces(node.children)
            elif not node.children or self.is_kept(node):
                yield self.lone_code(node)
            else:
                tag = spliced(self.source, self.tag_edits(node), node.start, node.inner_start)
                is_ruby = node.name in self.ruby
                yield Code(Role.RUBY if is_ruby else Role.OPEN, tag, node.name)
                yield from self.pieces(node.children)
                end_tag = self.source[node.inner_end : node.end]
                yield Code(Role.RUBY if is_ruby else Role.CLOSE, [end_tag], node.name)

    def content_edits(self, element: Node) -> list[Edit]:
        edits: list[Edit] = []
        escape = _escape_cdata if element.name == CDATA else self.escape
        for splits, nodes in itertools.groupby(element.children, self._splits):
            run = list(nodes)
            if splits or not self._is_sentence(run):
                for node in run:
                    edits += self._edits(node)
            else:
                parts = self.parsed.add_prose(f"line {run[0].line}", self.pieces(run), escape)
                edits.append(Edit(run[0].start, run[-1].end, parts))
        return edits

    def _edits(self, node: Node) -> list[Edit]:
        if node.name in (TEXT, OTHER):
            return []
        if self.is_kept(node):
            return self.kept_edits(node)
        return self.tag_edits(node) + self.content_edits(node)

    def _splits(self, node: Node) -> bool:
        if node.name in (TEXT, OTHER) or node.name in self.options.non_splitting_tags:
            return False
        if node not in self._holds_block:
            self._holds_block[node] = self.is_block(node) or (
                not self.is_kept(node) and any(map(self._splits, node.children))
            )
        return self._holds_block[node]

    def _is_sentence(self, run: Sequence[Node]) -> bool:
        """Whether the nodes are to be read together, and not each alone."""
        if any(PROSE.search(node.text) for node in run):
            return True
        elements = [node for node in run if node.children and not self.is_kept(node)]
        texts = [self.text_in(element) for element in elements]
        if not any(map(PROSE.search, texts)):
            return False
        if any(character.isalnum() for node in run for character in node.text):
            return True
        if len(elements) == 1:  # It is a sentence with whatever placeholders stand beside it.
            return any(self.is_kept(node) and goes_on("X", texts[0]) for node in run)
        return not self.stand_apart(elements)

    def text_in(self, node: Node) -> str:
        if node.name == TEXT:
            return node.text
        return "" if self.is_kept(node) else "".join(map(self.text_in, node.children))


def collapsed(text: str) -> str:
    """The text with one space for each run of them. A line break inside Japanese is no space."""

    def space(match: re.Match[str]) -> str:
        start, end = match.span()
        is_inside = start and _WIDE.match(text, start - 1) and _WIDE.match(text, end)
        return "" if is_inside and "\n" in match[0] else " "

    return _SPACES.sub(space, text)


def _escape_cdata(text: str) -> str:
    return NOT_IN_XML.sub(picture, text).replace("]]>", "]]]]><![CDATA[>")
