"""gettext's PO files, through polib."""

import copy
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import polib

from classdict_tf.documents.bilingual import Bilingual, check_target_language
from classdict_tf.documents.messages import add_message
from classdict_tf.documents.parsed import PROSE, IfTranslated, Parsed, line_pieces
from classdict_tf.documents.passages import Part, Translations, rendered
from classdict_tf.errors import InputError

_NOTE = "Machine-translated by classdict."
_ENGLISH_PLURALS = "nplurals=2; plural=(n != 1);"
_SINGLE = -1  # In place of a plural form's index, for an entry that has no plural.
# A string with an escape such as \a or \033, which polib would write back as other text.
_RARE_ESCAPE = re.compile(r'^(?!#)(?:[^\\\n]++|\\[\\ntrvbf"])*+\\', re.MULTILINE)


class _Change(NamedTuple):
    entry: int  # Its index in the catalog.
    form: int
    target: IfTranslated


class _Catalog(NamedTuple):
    catalog: polib.POFile
    changes: Sequence[_Change]
    marks_as_machine: bool

    def render(self, translations: Translations) -> str:
        catalog = copy.copy(self.catalog)
        for index, form, target in self.changes:
            if not target.applies(translations):
                continue
            entry = catalog[index] = copy.copy(catalog[index])
            english = rendered(target.parts, translations)
            if form == _SINGLE:
                entry.msgstr = english
            else:
                entry.msgstr_plural = entry.msgstr_plural | {form: english}
            if self.marks_as_machine and _NOTE not in entry.tcomment:
                entry.tcomment = f"{entry.tcomment}\n{_NOTE}".lstrip("\n")
            if self.marks_as_machine and not entry.fuzzy:
                entry.flags = ["fuzzy", *entry.flags]
        return str(catalog)


class _Source(str):
    def splitlines(self, keepends: bool = False) -> list[str]:
        """polib would otherwise break a string at a form feed or U+2028."""
        return self.split("\n")


def parse_po(source: str, path: Path) -> Parsed:
    """Fills in each entry that has a Japanese msgid and no translation, and marks it fuzzy."""
    catalog, parsed, changes = _read(source, path), Parsed(), []
    for index, entry in enumerate(catalog):
        if entry.obsolete or entry.msgstr or any(entry.msgstr_plural.values()):
            continue
        first, forms = len(parsed.passages), {}
        parts: dict[str, list[Part]] = {}
        for form, message in _messages(entry).items():
            if message not in parts:
                parts[message] = add_message(parsed, _label(entry), message)
            forms[form] = parts[message]
        if passages := parsed.passages[first:]:
            changes += [_Change(index, n, IfTranslated(passages, forms[n])) for n in forms]
    if changes:
        check_target_language(catalog.metadata.get("Language", ""), path)
        catalog.metadata["Language"] = catalog.metadata.get("Language") or "en"
        if any(change.form != _SINGLE for change in changes):
            catalog.metadata["Plural-Forms"] = _ENGLISH_PLURALS
    parsed.parts = [_Catalog(catalog, changes, marks_as_machine=True)]
    return parsed


def po_pairs(source: str, path: Path) -> Bilingual:
    catalog, bilingual, changes = _read(source, path), Bilingual(), []
    for index, entry in enumerate(catalog):
        if entry.obsolete or not PROSE.search(entry.msgid):
            continue
        for form, message in _messages(entry).items():
            english = entry.msgstr if form == _SINGLE else entry.msgstr_plural.get(form, "")
            if parts := bilingual.add_pair(_label(entry), [message], line_pieces(english), str):
                changes.append(_Change(index, form, IfTranslated(bilingual.passages[-1:], parts)))
    if changes:
        check_target_language(catalog.metadata.get("Language", ""), path)
    bilingual.parts = [_Catalog(catalog, changes, marks_as_machine=False)]
    return bilingual


def _read(source: str, path: Path) -> polib.POFile:
    if rare := _RARE_ESCAPE.search(source):
        line = source.count("\n", 0, rare.start()) + 1
        raise InputError(
            path, "has an escape such as \\a or \\033; write the character itself", line
        )
    try:
        # The line break keeps polib from taking the text for the name of a file to open.
        catalog = polib.pofile(_Source(f"{source}\n"), encoding="utf-8", wrapwidth=0)
    except (OSError, ValueError, IndexError, KeyError) as error:
        raise InputError(path, f"is not valid PO: {error}") from error
    catalog.metadata["Content-Type"] = "text/plain; charset=UTF-8"
    return catalog


def _messages(entry: polib.POEntry) -> dict[int, str]:
    return {0: entry.msgid, 1: entry.msgid_plural} if entry.msgid_plural else {_SINGLE: entry.msgid}


def _label(entry: polib.POEntry) -> str:
    return f"line {entry.linenum}"
