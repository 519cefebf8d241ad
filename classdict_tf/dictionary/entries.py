"""A dictionary's entries, and where a sentence mentions them."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from classdict_tf.corpus.records import read_names
from classdict_tf.dictionary.merging import is_extracted
from classdict_tf.errors import InputError
from classdict_tf.text.matching import NameMatcher
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span
from classdict_tf.word_classes import WordClass

_FAMILIAR_SENTENCES = 20
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Entry:
    ja: str
    en: str  # With its article, if it takes one: "the Louvre".
    word_class: str
    form: str = ""  # Selects a stand-in: male, female or plural.
    is_familiar: bool = False  # The engine probably knows it, and so gets the first try.


class Mention(NamedTuple):
    span: Span
    entry: Entry


class Dictionary:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        """Of several entries with one spelling, the first is used."""
        self._entries: dict[str, Entry] = {}
        hidden = [e.ja for e in entries if self._entries.setdefault(normalise(e.ja), e) != e]
        if hidden:
            _log.warning(
                "The first of several entries is used for %d spellings, such as %s",
                len(set(hidden)),
                hidden[0],
            )
        self._matcher = NameMatcher(self._entries)

    @classmethod
    def read(cls, path: Path, classes: Sequence[WordClass]) -> "Dictionary":
        """Leaves out the rows whose `enabled` column says no."""
        known = {word_class.name for word_class in classes}
        entries = []
        for name in read_names(path, classes, skip_faulty=False):
            if name.columns.get("enabled", "").lower() in ("no", "false", "0"):
                continue
            if name.columns.get("class") not in known:
                raise InputError(
                    path, f"{name.ja} has no current class; run `classdict build_dictionary`"
                )
            count = name.columns.get("sentences", "")
            is_frequent = count.isdecimal() and int(count) >= _FAMILIAR_SENTENCES
            word_class, form = name.columns["class"], name.columns.get("form", "")
            entries.append(
                Entry(name.ja, name.en, word_class, form, is_frequent and is_extracted(name))
            )
        return cls(entries)

    def mentions(self, text: str) -> list[Mention]:
        return [Mention(span, self._entries[name]) for span, name in self._matcher.find(text)]
