"""Translation memories in TMX."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from classdict_tf import __version__
from classdict_tf.formats.scripts import JAPANESE
from classdict_tf.formats.xml_events import Reader
from classdict_tf.formats.xml_writing import xml_text

# These elements hold the original document's formatting codes.
_MARKUP = {"bpt", "ept", "it", "ph", "ut"}
# A code such as a line break or an image, which separates words as a space does.
_STANDALONE = {"ph", "ut"}
_NEEDS_SPACE = re.compile(r"[^\s(\[{“‘/-][\w(\[“]")


class Units(Reader):
    """Reads each unit's Japanese and English.

    If a language has several variants, the first wins.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._is_text = [False]  # For each open element, whether its text is a segment's.
        self._line, self._texts = 0, {"ja": "", "en": ""}
        self._side, self._follows_code = "", False

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        if name == "tu":
            self._line, self._texts = self.line, {"ja": "", "en": ""}
        elif name == "tuv":
            side = self.side(attributes)
            self._side = side
            if side and self._texts[side].strip():
                self._side = ""
                self.unread.append(f"line {self.line}")
        self._follows_code |= name in _STANDALONE
        self._is_text.append(name == "seg" or self._is_text[-1] and name not in _MARKUP)

    def characters(self, content: str) -> None:
        if self._is_text[-1] and self._side:
            text = self._texts[self._side]
            joint = text[-1:] + content[:1]
            needs_space = (
                self._follows_code and _NEEDS_SPACE.match(joint) and not JAPANESE.search(joint)
            )
            self._texts[self._side] = self.checked(text + (" " if needs_space else "") + content)
            self._follows_code = False

    def end(self, name: str) -> None:
        self._is_text.pop()
        if name == "tu":
            self.finished.append((self._line, list(self._texts.values())))


def tmx_text(path: Path, pairs: Iterable[tuple[str, str]]) -> str:
    """TMX 1.4, from Japanese to English, with every attribute that its header must have."""
    root = Element("tmx", version="1.4")
    header = {"creationtool": "classdict", "creationtoolversion": __version__, "o-tmf": "classdict"}
    header |= {"segtype": "phrase", "adminlang": "en", "srclang": "ja", "datatype": "plaintext"}
    SubElement(root, "header", header)
    body = SubElement(root, "body")
    for pair in pairs:
        unit = SubElement(body, "tu")
        for language, text in zip(("ja", "en"), pair, strict=True):
            SubElement(SubElement(unit, "tuv", {"xml:lang": language}), "seg").text = text
    return xml_text(path, root)
