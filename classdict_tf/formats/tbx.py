"""Term bases in TBX: the `martif` form of 2008, and version 3."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from classdict_tf.formats.xml_events import Reader
from classdict_tf.formats.xml_writing import xml_text

COLUMNS = ("ja", "en", "class", "predicted_class", "confidence", "subject", "note")
_ENTRIES = ("termEntry", "conceptEntry")
_LANGUAGES = ("langSet", "langSec")
_TERMS = ("tig", "ntig", "termSec")
_STATUSES = ("administrativeStatus", "normativeAuthorization", "usageStatus", "status")
_FIELDS = ("term", "subjectField", "reliabilityCode", "note", *_STATUSES)
_RETIRED = re.compile("(?i)deprecated|superseded|obsolete|forbidden|not ?recommended")
# TBX's reliabilityCode runs from 1 to 10. A predicted class's confidence is mapped to 1 to 9. A
# class that a person chose gets no code.
_CONFIDENCES = {str(code): f"{(code - 1) / 8:.3f}" for code in range(1, 10)}


@dataclass
class _Term:
    side: str
    text: str = ""
    status: str = ""


@dataclass
class _Entry:
    line: int = 0
    terms: list[_Term] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)


class Entries(Reader):
    """Reads a row for each Japanese term, with the entry's preferred English.

    Deprecated terms are skipped. A subject field becomes the row's class if it is one of `classes`,
    which are in lower case.
    """

    def __init__(self, path: Path, classes: Sequence[str]) -> None:
        super().__init__(path)
        self._classes, self._entry, self._side = classes, _Entry(), ""
        self._field, self._depth, self._text = "", 0, ""

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        if name in _ENTRIES:
            self._entry = _Entry(self.line)
        elif name in _LANGUAGES:
            self._side = self.side(attributes)
        elif name in _TERMS or name == "term" and not set(_TERMS) & set(self.open):
            self._entry.terms.append(_Term(self._side))
        # Version 3 may name a field by its element, in place of `type`.
        kind = name if name in _FIELDS else attributes.get("type", "")
        if kind in _FIELDS and not self._field:
            self._field, self._depth, self._text = kind, len(self.open), ""

    def characters(self, content: str) -> None:
        if self._field:
            self._text = self.checked(self._text + content)

    def end(self, name: str) -> None:
        entry = self._entry
        if self._field and len(self.open) < self._depth:
            if self._field == "term" and entry.terms:
                entry.terms[-1].text = self._text.strip()
            elif self._field in _STATUSES and set(_TERMS) & set(self.open) and entry.terms:
                entry.terms[-1].status = self._text
            else:
                entry.fields.setdefault(self._field, self._text.strip())
            self._field = ""
        if name in _ENTRIES:
            self.finished += [(entry.line, cells) for cells in self._rows(entry)]

    def _rows(self, entry: _Entry) -> list[list[str]]:
        terms = [term for term in entry.terms if term.text and not _RETIRED.search(term.status)]
        english = [term for term in terms if term.side == "en"]
        english.sort(key=lambda term: "preferred" not in term.status.lower())
        en = english[0].text if english else ""
        japanese = [term.text for term in terms if term.side == "ja"]
        used = {en, "", *japanese}
        self.unread += [
            f"line {entry.line} ({term.text})"
            for term in entry.terms
            if term.side and term.text not in used
        ]
        subject = entry.fields.get("subjectField", "")
        word_class = subject if subject.casefold() in self._classes else ""
        confidence = _CONFIDENCES.get(entry.fields.get("reliabilityCode", "")) if word_class else ""
        rest = [
            word_class,
            word_class if confidence else "",
            confidence or "",
            "" if word_class else subject,
        ]
        return [[ja, en, *rest, entry.fields.get("note", "")] for ja in japanese or [""]]


def tbx_text(path: Path, rows: Iterable[Mapping[str, str]]) -> str:
    """Writes TBX 2008, which translation tools import. Only a predicted class has `confidence`."""
    root = Element("martif", {"type": "TBX", "xml:lang": "en"})
    source = SubElement(SubElement(SubElement(root, "martifHeader"), "fileDesc"), "sourceDesc")
    SubElement(source, "p").text = "A class dictionary from classdict"
    body = SubElement(SubElement(root, "text"), "body")
    for number, row in enumerate(rows, 1):
        entry = SubElement(body, "termEntry", id=f"e{number}")
        if row.get("class"):
            SubElement(entry, "descrip", type="subjectField").text = row["class"]
        for language in ("ja", "en"):
            group = SubElement(SubElement(entry, "langSet", {"xml:lang": language}), "tig")
            SubElement(group, "term").text = row[language]
            if language == "ja" and row.get("example"):
                SubElement(group, "descrip", type="context").text = row["example"]
            if language == "ja" and row.get("confidence"):
                code = 1 + round(8 * float(row["confidence"]))
                SubElement(group, "descrip", type="reliabilityCode").text = str(code)
    return xml_text(path, root)
