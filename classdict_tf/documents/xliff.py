"""XLIFF 1.2 and 2, and the pairs of TMX."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from classdict_tf.documents.bilingual import Bilingual, check_target_language
from classdict_tf.documents.messages import add_message
from classdict_tf.documents.parsed import Edit, IfTranslated, Parsed, has_prose, spliced, text_of
from classdict_tf.documents.passages import Code, Part, Piece, Role
from classdict_tf.documents.tagged import Walk
from classdict_tf.documents.trees import Node, escape_text, set_attribute, xml_tree
from classdict_tf.errors import InputError
from classdict_tf.formats.scripts import side_of
from classdict_tf.text.languages import OTHER_CJK_CODE

_MARKS_1 = {"state": "needs-review-translation", "state-qualifier": "mt-suggestion"}
_MARKS_2 = {"state": "translated", "subState": "classdict:mt"}
# In any other state, a target that repeats its source was left so on purpose.
_UNTRANSLATED = ("", "new", "needs-translation", "initial")
_REVIEWED = ("translated", "reviewed", "signed-off", "final")  # Even an empty target is meant.


class _Unit(NamedTuple):
    id: str
    element: Node  # A trans-unit, or in XLIFF 2 a segment.
    source: Node
    target: Node | None
    is_translatable: bool


class _Inline(Walk):
    def is_kept(self, element: Node) -> bool:
        return element.attributes.get("mtype") == "protected" or super().is_kept(element)

    def pieces(self, nodes: Sequence[Node]) -> Iterator[Piece]:
        """XLIFF 2 may also protect the text between an <sm> and its <em>."""
        ends = {node.attributes.get("startRef"): node.end for node in nodes}
        done = 0
        for node in nodes:
            if node.start < done:
                continue
            if node.local_name == "sm" and node.attributes.get("translate") == "no":
                done = max(node.end, ends.get(node.attributes.get("id", ""), nodes[-1].end))
                yield Code(Role.WORD, [self.source[node.start : done]])
            else:
                yield from super().pieces([node])

    def content(self, element: Node | None) -> list[Piece]:
        return list(self.pieces(element.children)) if element else []


def parse_xliff(source: str, path: Path) -> Parsed:
    """Fills in each target that is missing, empty, or an untouched copy of its source."""
    root, inline, edits = _root(source, path, "xliff"), _Inline(source), []
    is_version_2 = root.attributes.get("version", "1").startswith("2")
    attribute = "trgLang" if is_version_2 else "target-language"
    for scope in [root] if is_version_2 else root.all("file"):
        language = scope.attributes.get("srcLang", scope.attributes.get("source-language", ""))
        if OTHER_CJK_CODE.match(language):
            continue
        filled = [
            edit
            for unit in _units(scope, is_translatable=True)
            for edit in _filling(inline, unit, is_version_2=is_version_2)
        ]
        if filled:
            check_target_language(scope.attributes.get(attribute, ""), path)
            if not scope.attributes.get(attribute):
                filled.append(set_attribute(source, scope, attribute, ["en"]))
        edits += filled
    inline.parsed.parts = spliced(source, edits)
    return inline.parsed


def xliff_pairs(source: str, path: Path) -> Bilingual:
    root, pairs = _root(source, path, "xliff"), []
    for scope in (root, *root.all("file")):
        language = scope.attributes.get("trgLang", scope.attributes.get("target-language", ""))
        check_target_language(language, path)
    for unit in _units(root, is_translatable=True):
        if unit.target and unit.is_translatable:
            pairs += [(unit.id, *pair) for pair in _aligned(unit.source, unit.target)]
    return _bilingual(source, pairs)


def tmx_pairs(source: str, path: Path) -> Bilingual:
    body, pairs = _root(source, path, "tmx").first("body"), []
    for number, unit in enumerate(body.all("tu") if body else (), 1):
        segments: dict[str, list[Node]] = {"ja": [], "en": [], "": []}
        for variant in unit.all("tuv"):
            language = variant.attributes.get("xml:lang", variant.attributes.get("lang", ""))
            segments[side_of(language)] += variant.all("seg")
        label = unit.attributes.get("tuid", f"unit {number}")
        pairs += [(label, ja, en) for ja in segments["ja"][:1] for en in segments["en"]]
    return _bilingual(source, pairs)


def _bilingual(source: str, pairs: Sequence[tuple[str, Node, Node]]) -> Bilingual:
    bilingual, inline, edits = Bilingual(), _Inline(source), []
    for label, ja, en in pairs:
        if parts := bilingual.add_pair(label, inline.content(ja), inline.content(en), escape_text):
            mended = IfTranslated(
                bilingual.passages[-1:], parts, source[en.inner_start : en.inner_end]
            )
            edits.append(Edit(en.inner_start, en.inner_end, [mended]))
    bilingual.parts = spliced(source, edits)
    return bilingual


def _root(source: str, path: Path, name: str) -> Node:
    if not (root := xml_tree(source, path).first(name)):
        raise InputError(path, f"is not {name.upper()}: it has no <{name}> element")
    return root


def _units(parent: Node, *, is_translatable: bool, label: str = "") -> Iterator[_Unit]:
    for element in parent.children:
        name, attributes = element.local_name, element.attributes
        says = attributes.get("translate")
        inherited = is_translatable if says is None else says != "no"
        if name in ("file", "body", "group", "bin-unit", "unit"):
            yield from _units(element, is_translatable=inherited, label=attributes.get("id", ""))
        elif name in ("trans-unit", "segment"):
            own = attributes.get("id", "")
            id = own if name == "trans-unit" else "/".join(filter(None, (label, own)))
            if source := element.first("seg-source") or element.first("source"):
                id = id or f"line {element.line}"
                yield _Unit(id, element, source, element.first("target"), inherited)


def _segments(element: Node) -> dict[str, Node]:
    """The segments that an XLIFF 1.2 tool has marked inside a source or target."""
    if element.local_name == "mrk" and element.attributes.get("mtype") == "seg":
        return {element.attributes.get("mid", str(element.start)): element}
    return {id: node for child in element.children for id, node in _segments(child).items()}


def _aligned(source: Node, target: Node) -> list[tuple[Node, Node]]:
    sources, targets = _segments(source), _segments(target)
    shared = [(node, targets[id]) for id, node in sources.items() if id in targets]
    return shared or [(source, target)]


def _filling(inline: _Inline, unit: _Unit, *, is_version_2: bool) -> list[Edit]:
    """The edits that give a unit its target. They apply only if all of it is translated."""
    source, first = inline.source, len(inline.parsed.passages)
    marked = unit.element if is_version_2 else unit.target
    state = marked.attributes.get("state", "") if marked else ""
    if _is_locked(unit) or (unit.target and state in _REVIEWED):
        return []
    is_open = state in _UNTRANSLATED
    edits = []
    for ja, en in _aligned(unit.source, unit.target) if unit.target else ():
        english = text_of(inline.content(en)).strip()
        if not english or (is_open and english == text_of(inline.content(ja)).strip()):
            edits.append(_content_edit(source, en, _translated(inline, unit.id, ja)))
    if not unit.target:
        marks = "" if is_version_2 else "".join(f' {k}="{v}"' for k, v in _MARKS_1.items())
        edits.append(_new_target(source, unit, marks, _translated(inline, unit.id, unit.source)))
    if not (passages := inline.parsed.passages[first:]):
        return []
    if marked:
        marks_ = _MARKS_2 if is_version_2 else _MARKS_1
        edits += [set_attribute(source, marked, name, [value]) for name, value in marks_.items()]
    if unit.target and side_of(unit.target.attributes.get("xml:lang", "")) == "ja":
        edits.append(set_attribute(source, unit.target, "xml:lang", ["en"]))
    return [
        Edit(start, end, [IfTranslated(passages, parts, source[start:end])])
        for start, end, parts in edits
    ]


def _is_locked(unit: _Unit) -> bool:
    """Whether its file, a reviewer, memoQ or Trados has closed it."""
    attributes, definitions = unit.element.attributes, unit.element.first("seg-defs")
    if definitions and any(s.attributes.get("locked") == "true" for s in definitions.all("seg")):
        return True
    is_closed = attributes.get("approved") == "yes" or attributes.get("mq:locked") == "locked"
    return is_closed or not unit.is_translatable


def _translated(inline: _Inline, label: str, element: Node) -> list[Part]:
    """The content of a source, with its prose as segments."""
    edits = []
    for node in _segments(element).values() or [element]:
        if has_prose(pieces := inline.content(node)):
            parts = add_message(inline.parsed, label, pieces, escape_text)
            edits.append(Edit(node.inner_start, node.inner_end, parts))
    return spliced(inline.source, edits, element.inner_start, element.inner_end)


def _content_edit(source: str, element: Node, parts: list[Part]) -> Edit:
    if element.inner_end < element.end:
        return Edit(element.inner_start, element.inner_end, parts)
    return Edit(element.end - len("/>"), element.end, [">", *parts, f"</{element.name}>"])


def _new_target(source: str, unit: _Unit, attributes: str, parts: list[Part]) -> Edit:
    """A target after the source, indented like it."""
    name = unit.source.name.removesuffix(unit.source.local_name) + "target"
    before = source[unit.element.inner_start : unit.element.children[0].end]
    if space := unit.source.attributes.get("xml:space"):
        attributes += f' xml:space="{"preserve" if space == "preserve" else "default"}"'
    start = f"{before if before.isspace() else ''}<{name}{attributes}>"
    return Edit(unit.source.end, unit.source.end, [start, *parts, f"</{name}>"])
