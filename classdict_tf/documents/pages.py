"""HTML pages and fragments, through turbohtml's WHATWG tokeniser."""

import html
import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from turbohtml import Token, TokenType, tokenize

from classdict_tf.documents.line_breaks import goes_on
from classdict_tf.documents.parsed import PROSE, Edit, Parsed, line_pieces
from classdict_tf.documents.passages import Code, Piece, Role
from classdict_tf.documents.tagged import TagOptions, Walk, collapsed
from classdict_tf.documents.trees import (
    OTHER,
    TEXT,
    Node,
    escape_attribute,
    escape_text,
    open_element,
    set_attribute,
)
from classdict_tf.formats.scripts import side_of
from classdict_tf.text.languages import KANA, OTHER_CJK_CODE

_VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
_BLOCKS = frozenset(
    """address article aside blockquote body button caption center datalist dd desc details dialog
    div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html
    legend li main menu nav noscript ol optgroup option p pre section select summary table tbody td
    template text textarea tfoot th thead title tr ul""".split()
)
_NOT_PROSE = frozenset(
    "code iframe kbd math noembed noframes plaintext pre samp script style textarea var xmp".split()
)
_READINGS = frozenset(["rt", "rp"])
_UNSEEN = frozenset(["script", "style", "wbr", "link", "meta"])
# The open elements that a start tag ends, as their own end tags are optional.
_ENDS = {
    **dict.fromkeys(_BLOCKS - {"button", "select", "textarea", "template", "noscript"}, {"p"}),
    **dict.fromkeys(["dt", "dd"], {"p", "dt", "dd"}),
    **dict.fromkeys(["td", "th"], {"p", "td", "th"}),
    **dict.fromkeys(["rb", "rt", "rp"], {"rb", "rt", "rp"}),
    **dict.fromkeys(["tbody", "tfoot"], {"p", "td", "th", "tr", "thead", "tbody"}),
    "tr": {"p", "td", "th", "tr"},
    "li": {"p", "li"},
    "option": {"option"},
    "optgroup": {"option", "optgroup"},
    "body": {"head"},
}
_TEXT_ATTRIBUTES = frozenset(
    "abbr alt aria-description aria-label label placeholder summary title".split()
)
_TEXT_METADATA = re.compile("(?i)(?:og:|twitter:)?(?:description|keywords|title|site_name)")
_OTHER_CHARSET = re.compile(r"(?i)(?<=charset=)(?!utf-8)[\w-]+")
# A template's tag. Its > or && is no text, so it must not be escaped.
_TEMPLATE = re.compile(r"(\{\{[^{}]*+\}\}|\{%[^{}]*+\})")
_LINE_END = re.compile(r"\r\n?|\n")


def parse_html(
    source: str, name: str | Path = "text", options: TagOptions = TagOptions()
) -> Parsed:
    """The prose of a page or fragment. `name` is for error messages."""
    return _Page(source, options).parse(_tree(source, name))


def _tokens(source: str, offset: int = 0, line: int = 0) -> Iterator[tuple[Token, int, int, int]]:
    """Each token with its line, start and end. The tokeniser takes <noscript>'s tags for text."""
    line_starts = [0, 0, *(end.end() for end in _LINE_END.finditer(source))]
    tokens, ahead = itertools.tee(tokenize(source))
    offsets = itertools.chain((line_starts[t.line] + t.col for t in ahead), [len(source)])
    follows_noscript = False
    for token, (start, end) in zip(tokens, itertools.pairwise(offsets), strict=True):
        if follows_noscript and token.type is TokenType.TEXT:
            yield from _tokens(source[start:end], offset + start, line + token.line - 1)
        else:
            yield token, line + token.line, offset + start, offset + end
        follows_noscript = token.type is TokenType.START_TAG and token.tag == "noscript"


def _tree(source: str, name: str | Path) -> Node:
    """The elements as they are written. Unlike a browser's tree, it adds and moves none."""
    stack = [Node("", 1, 0)]

    def close(depth: int, start: int, end: int) -> None:
        while len(stack) > depth:
            element = stack.pop()
            element.inner_end, element.end = start, end if len(stack) == depth else start

    for token, line, start, end in _tokens(source):
        tag = token.tag or ""
        if token.type is TokenType.START_TAG:
            while stack[-1].name in _ENDS.get(tag, ()):
                close(len(stack) - 1, start, start)
            element = Node(tag, line, start, end, attributes=dict(token.attrs or ()))
            open_element(stack, element, name)
            if tag in _VOID or (token.self_closing and tag not in ("script", "style")):
                close(len(stack) - 1, end, end)
        elif token.type is TokenType.TEXT:
            stack[-1].children.append(Node(TEXT, line, start, end=end, text=token.data or ""))
        elif tag and (depth := _depth_of(stack, tag)):
            close(depth, start, end)
        else:
            stack[-1].children.append(Node(OTHER, line, start, end=end))
    close(1, len(source), len(source))
    return stack[0]


def _depth_of(stack: Sequence[Node], tag: str) -> int:
    return next((at for at in range(len(stack) - 1, 0, -1) if stack[at].name == tag), 0)


def _escape(text: str) -> str:
    return escape_text(text).replace("\xa0", "&nbsp;")


def _says_no(element: Node) -> bool:
    attributes = element.attributes
    says_no = attributes.get("translate", "").lower() == "no"
    return says_no or "notranslate" in attributes.get("class", "").split()


class _Page(Walk):
    escape = staticmethod(_escape)
    ruby = ("ruby", "rb", *_READINGS)

    def is_kept(self, element: Node) -> bool:
        name = element.name
        if name in _NOT_PROSE or name in _READINGS or name in self.options.ignore_tags:
            return True
        is_foreign = OTHER_CJK_CODE.match(element.attributes.get("lang", ""))
        if is_foreign and not KANA.search(self.source, element.start, element.end):
            return True
        return _says_no(element)

    def is_block(self, element: Node) -> bool:
        return element.name in _BLOCKS or super().is_block(element)

    def stand_apart(self, elements: Sequence[Node]) -> bool:
        """Links and labels in a row do, but not a sentence that is cut into spans."""
        if any(
            element.name in ("ruby", "rb", *self.options.non_splitting_tags) for element in elements
        ):
            return False
        if all(element.name in ("a", "label") for element in elements):
            return True
        texts = itertools.pairwise(map(self.text_in, elements))
        return not any(itertools.starmap(goes_on, texts))

    def pieces(self, nodes: Sequence[Node]) -> Iterator[Piece]:
        for node in nodes:
            written = self.source[node.start : node.end] if node.name == TEXT else ""
            if not _TEMPLATE.search(written):
                yield from super().pieces([node])
                continue
            for at, token in enumerate(_TEMPLATE.split(written)):
                if at % 2:
                    yield Code(Role.WORD if token[1] == "{" else Role.BOUNDARY, [token])
                else:
                    yield from self.text_pieces(html.unescape(token))

    def text_pieces(self, text: str) -> list[Piece]:
        words = text.strip(" \t\r\n\f")
        before, _, after = text.partition(words) if words else (text, "", "")
        return [before, collapsed(words), after]

    def lone_code(self, element: Node) -> Code:
        code = super().lone_code(element)
        if element.name in _READINGS:
            return code._replace(role=Role.RUBY)
        is_empty = not element.children and element.name not in _VOID and not self.is_kept(element)
        return code._replace(role=Role.MARK) if is_empty or element.name in _UNSEEN else code

    def kept_edits(self, element: Node) -> list[Edit]:
        """An element inside it may say translate="yes"."""
        if element.name in self.options.ignore_tags:
            return []
        edits = (
            [] if _says_no(element) or element.name not in _NOT_PROSE else self.tag_edits(element)
        )
        waiting = list(element.children)
        while waiting:
            node = waiting.pop()
            if node.attributes.get("translate", "").lower() == "yes" and not self.is_kept(node):
                edits += self.tag_edits(node) + self.content_edits(node)
            else:
                edits += self._charset_edits(node)
                waiting += node.children
        return edits

    def tag_edits(self, element: Node) -> list[Edit]:
        edits = self._charset_edits(element)
        for name, value in element.attributes.items():
            if name in ("lang", "xml:lang") and side_of(value) == "ja":
                edits.append(set_attribute(self.source, element, name, ["en"]))
            elif PROSE.search(value) and _is_text_attribute(element, name):
                label = f"line {element.line}, {name}"
                parts = self.parsed.add_prose(label, line_pieces(value), escape_attribute)
                edits.append(set_attribute(self.source, element, name, parts))
        if element.name == "option" and "value" not in element.attributes:
            # A form sends such an option's text, and its server expects the Japanese.
            value = collapsed(self.text_in(element)).strip(" ")
            if PROSE.search(value):
                edits.append(
                    set_attribute(self.source, element, "value", [escape_attribute(value)])
                )
        return edits

    def _charset_edits(self, element: Node) -> list[Edit]:
        """The output is UTF-8, whatever the input was."""
        if element.name != "meta":
            return []
        if element.attributes.get("charset", "utf-8").lower() != "utf-8":
            return [set_attribute(self.source, element, "charset", ["utf-8"])]
        content, count = _OTHER_CHARSET.subn("utf-8", element.attributes.get("content", ""))
        if count and "http-equiv" in element.attributes:
            return [set_attribute(self.source, element, "content", [escape_attribute(content)])]
        return []


def _is_text_attribute(element: Node, name: str) -> bool:
    attributes = element.attributes
    if name == "content" and element.name == "meta":
        return bool(
            _TEXT_METADATA.fullmatch(attributes.get("name", attributes.get("property", "")))
        )
    if name == "value" and element.name == "input":  # A named button's value goes to the server.
        is_button = attributes.get("type", "").lower() in ("button", "reset", "submit")
        return is_button and "name" not in attributes
    return name in _TEXT_ATTRIBUTES
