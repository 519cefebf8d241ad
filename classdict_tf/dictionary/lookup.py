"""Which of a dictionary's entries a sentence mentions."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from classdict_tf.corpus.records import read_names
from classdict_tf.dictionary.entries import Entry, Mention
from classdict_tf.dictionary.homographs import Homographs
from classdict_tf.dictionary.merging import is_enabled
from classdict_tf.errors import InputError
from classdict_tf.text.japanese import KANJI
from classdict_tf.text.matching import NameMatcher, Words
from classdict_tf.text.name_words import HONORIFIC
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span
from classdict_tf.word_classes import WordClass

_COMPOUND = re.compile(f"[{KANJI}]{{2}}")
_YEAR = re.compile(r"(?:\s*\(.*?\))?(?:[\d元一二三四五六七八九十]+年|年間)")


class Dictionary:
    def __init__(self, entries: Iterable[Entry] = (), homographs: Homographs | None = None) -> None:
        """`homographs` chooses among the entries of one spelling."""
        self._entries: dict[str, list[Entry]] = {}
        for entry in entries:
            self._entries.setdefault(normalise(entry.ja), []).append(entry)
        self._matcher = NameMatcher(self._entries)
        self._homographs = homographs or Homographs()

    @classmethod
    def read(
        cls,
        path: Path,
        classes: Sequence[WordClass],
        text: Path | None = None,
        engine_saw_corpus: bool = True,
    ) -> "Dictionary":
        """Leaves out rows that are off. `text` is a saved Sentences, for homographs."""
        known = {word_class.name for word_class in classes}
        rows = list(filter(is_enabled, read_names(path, classes, skip_faulty=False)))
        for row in rows:
            if row.columns.get("class") not in known:
                cure = "run `classdict build_dictionary`"
                raise InputError(path, f"{row.ja} has no current class; {cure}")
        return cls((Entry.of(row, engine_saw_corpus) for row in rows), Homographs(classes, text))

    def mentions(self, text: str) -> list[Mention]:
        """In order, without overlaps."""
        scan, mentions = self._matcher.scan(text), []
        for span, spelling in scan.matches:
            entries = [e for e in self._entries[spelling] if _applies(e, scan.words, span)]
            if entries:
                entry = self._homographs.choose(entries, scan.words, span)
                mentions.append(Mention(scan.given(span), entry))
        return mentions


def _applies(entry: Entry, words: Words, span: Span) -> bool:
    """False where the engine has learnt better English: for ビル as a word, or 明治 in a date."""
    if HONORIFIC.match(words.text, span.end):
        return True
    if entry.is_learnt and any(_COMPOUND.match(words.text, at - 1) for at in span if at):
        return False  # 大将軍 in 征夷大将軍.
    if not entry.is_disputed:
        return True
    if entry.gives_way or entry.en.islower() or _YEAR.match(words.text, span.end):
        return False
    return any(word.is_proper or not word.reading for word in words.within(span))
