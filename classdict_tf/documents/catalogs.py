"""gettext's PO files. polib reads the entries, and their targets are replaced where they stand."""

import re
from pathlib import Path
from typing import NamedTuple

import polib

from classdict_tf.documents.bilingual import Bilingual, check_target_language
from classdict_tf.documents.messages import add_message
from classdict_tf.documents.parsed import Edit, IfTranslated, Parsed, line_pieces, spliced
from classdict_tf.documents.passages import Part, Translations, rendered
from classdict_tf.errors import InputError

_NOTE = "# Machine-translated by classdict.\n"
_ENGLISH_PLURALS = "nplurals=2; plural=(n != 1);"
_BLANK = r"[^\S\n]*+"
_STRINGS = r'(?:\s*+"(?:[^"\\\n]|\\.)*+")++'
_TARGET = re.compile(rf"msgstr(?:\[(\d++)\])?({_STRINGS})")
_TARGETS = re.compile(rf"(?m)^{_BLANK}(?P<all>{_TARGET.pattern}(?:\s*+{_TARGET.pattern})*+)")
_HEADER = re.compile(rf'(?m)^{_BLANK}msgid ++""\s*+msgstr({_STRINGS})')
# An entry's line of flags, or else the line before which that belongs.
_FLAGS = re.compile(rf"(?m)^{_BLANK}(?:(#,)|#\||msgctxt|msgid)")
# polib reads an escape such as \033 as four characters.
_ESCAPE = re.compile(r"\\(?:([01]?[0-7]{1,2}(?![0-7])|[01][0-7]{2})|x([0-7][0-9A-Fa-f])|(a)|.)")


class _Source(str):
    def splitlines(self, keepends: bool = False) -> list[str]:
        """polib would otherwise break a string at a form feed or U+2028."""
        return self.split("\n")


class _Quoted(NamedTuple):
    parts: list[Part]

    def render(self, translations: Translations) -> str:
        return f' "{polib.escape(rendered(self.parts, translations))}"'


class _Catalog:
    def __init__(self, source: str, path: Path) -> None:
        self._source, self._path = source, path
        self._line_starts = [0, 0, *(end.end() for end in re.finditer("\n", source))]
        # The line break keeps polib from taking the text for the name of a file to open.
        text = _Source(_ESCAPE.sub(_character, source) + "\n")
        try:
            catalog = polib.pofile(text, encoding="utf-8")
        except (OSError, ValueError, IndexError, KeyError) as error:
            raise InputError(path, f"is not valid PO: {error}") from error
        self.entries = [entry for entry in catalog if not entry.obsolete]
        self.header: dict[str, str] = catalog.metadata

    def find(self, pattern: re.Pattern[str], entry: polib.POEntry) -> re.Match[str]:
        if not (found := pattern.search(self._source, self._line_starts[entry.linenum])):
            raise InputError(self._path, "is not valid PO: an entry has no msgstr", entry.linenum)
        return found

    def marks(self, entry: polib.POEntry) -> list[Edit]:
        """The edits that say that a machine translated the entry."""
        start, flags = self._line_starts[entry.linenum], self.find(_FLAGS, entry)
        edits = [] if _NOTE[2:-1] in entry.tcomment else [Edit(start, start, [_NOTE])]
        if entry.fuzzy:
            return edits
        if flags[1]:
            return [*edits, Edit(flags.end(), flags.end(), [" fuzzy,"])]
        return [*edits, Edit(flags.start(), flags.start(), ["#, fuzzy\n"])]

    def spliced(self, edits: list[Edit], fields: dict[str, str]) -> list[Part]:
        """The file with these edits and header fields."""
        if edits:
            check_target_language(self.header.get("Language", ""), self._path)
        if "utf-8" not in self.header.get("Content-Type", "").lower():
            fields = fields | {"Content-Type": "text/plain; charset=UTF-8"}
        if fields:
            lines = (f"{name}: {value}\n" for name, value in (self.header | fields).items())
            strings = ' ""' + "".join(f'\n"{polib.escape(line)}"' for line in lines)
            if header := _HEADER.search(self._source):
                edits = [Edit(*header.span(1), [strings]), *edits]
            else:
                edits = [Edit(0, 0, [f'msgid ""\nmsgstr{strings}\n\n']), *edits]
        return spliced(self._source, edits)


def parse_po(source: str, path: Path) -> Parsed:
    """Fills in each entry that has a Japanese msgid and no translation, and marks it fuzzy."""
    catalog, parsed, edits = _Catalog(source, path), Parsed(), []
    plurals, fields = catalog.header.get("Plural-Forms", "").replace(" ", ""), {}
    # A person's plurals fit the header, so it must then stay.
    keeps_plurals = "nplurals=2" in plurals or any(
        any(entry.msgstr_plural.values()) for entry in catalog.entries
    )
    for entry in catalog.entries:
        if entry.msgstr or any(entry.msgstr_plural.values()):
            continue
        first = len(parsed.passages)
        parts = _new_targets(parsed, entry, has_one_form=keeps_plurals and "nplurals=1" in plurals)
        if not (passages := parsed.passages[first:]):
            continue
        target = Edit(*catalog.find(_TARGETS, entry).span("all"), parts)
        for start, end, new in (*catalog.marks(entry), target):
            edits.append(Edit(start, end, [IfTranslated(passages, new, source[start:end])]))
        if not catalog.header.get("Language"):
            fields["Language"] = "en"
        if entry.msgid_plural and not keeps_plurals:
            fields["Plural-Forms"] = _ENGLISH_PLURALS
    parsed.parts = catalog.spliced(edits, fields)
    return parsed


def _new_targets(parsed: Parsed, entry: polib.POEntry, *, has_one_form: bool) -> list[Part]:
    def target(message: str) -> Part:
        can_number = "python-format" not in entry.flags
        return _Quoted(add_message(parsed, _label(entry), message, can_number=can_number))

    if not entry.msgid_plural:
        return ["msgstr", target(entry.msgid)]
    if has_one_form:
        return ["msgstr[0]", target(entry.msgid_plural)]
    one = target(entry.msgid)
    many = one if entry.msgid_plural == entry.msgid else target(entry.msgid_plural)
    return ["msgstr[0]", one, "\nmsgstr[1]", many]


def po_pairs(source: str, path: Path) -> Bilingual:
    catalog, bilingual, edits = _Catalog(source, path), Bilingual(), []
    for entry in catalog.entries:
        for found in _TARGET.finditer(source, *catalog.find(_TARGETS, entry).span("all")):
            form = int(found[1] or 0)
            japanese = entry.msgid_plural if form else entry.msgid
            english = line_pieces(entry.msgstr or entry.msgstr_plural.get(form, ""))
            if parts := bilingual.add_pair(_label(entry), [japanese], english, str):
                mended = IfTranslated(bilingual.passages[-1:], [_Quoted(list(parts))], found[2])
                edits.append(Edit(*found.span(2), [mended]))
    bilingual.parts = catalog.spliced(edits, {})
    return bilingual


def _character(escape: re.Match[str]) -> str:
    octal, hexadecimal, bell = escape.groups()
    if octal or hexadecimal:
        return polib.escape(chr(int(octal, 8) if octal else int(hexadecimal, 16)))
    return "\a" if bell else escape[0]


def _label(entry: polib.POEntry) -> str:
    return f"line {max(entry.linenum, 1)}"
