"""Which of a dictionary's entries a sentence mentions."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from classdict_tf.dictionary.entries import Entry, Mention
from classdict_tf.dictionary.homographs import Homographs
from classdict_tf.dictionary.rows import read_entries
from classdict_tf.text.japanese import KANJI
from classdict_tf.text.matching import NameMatcher, Words
from classdict_tf.text.name_words import HONORIFIC
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span
from classdict_tf.word_classes import WordClass

_ESTABLISHED_SENTENCES = 20
_COMPOUND = re.compile(f"[{KANJI}]{{2}}")
_YEAR = re.compile(r"(?:\s*\(.*?\))?(?:[\d元一二三四五六七八九十]+年|年間)")


class Dictionary:
    def __init__(
        self,
        entries: Iterable[Entry] = (),
        homographs: Homographs | None = None,
        engine_saw_corpus: bool = True,
    ) -> None:
        """`homographs` chooses among the entries of one spelling."""
        self._entries: dict[str, list[Entry]] = {}
        self._engine_saw_corpus = engine_saw_corpus
        for entry in entries:
            if entry.is_enabled:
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
        """`text` is a saved Sentences, for homographs."""
        return cls(read_entries(path, classes), Homographs(classes, text), engine_saw_corpus)

    def mentions(self, text: str) -> list[Mention]:
        """In order, without overlaps."""
        scan, mentions = self._matcher.scan(text), []
        for span, spelling in scan.matches:
            entries = [
                e
                for e in self._entries[spelling]
                if _applies(e, scan.words, span, self._engine_saw_corpus)
            ]
            if entries:
                entry = self._homographs.choose(entries, scan.words, span)
                mentions.append(Mention(scan.given(span), entry))
        return mentions


def _applies(entry: Entry, words: Words, span: Span, engine_saw_corpus: bool) -> bool:
    """False where the engine has learnt better English: for ビル as a word, or 明治 in a date."""
    if HONORIFIC.match(words.text, span.end):
        return True
    if (
        engine_saw_corpus
        and entry.is_familiar
        and any(_COMPOUND.match(words.text, at - 1) for at in span if at)
    ):
        return False  # 大将軍 in 征夷大将軍.
    if not entry.is_disputed:
        return True
    if (
        entry.is_extracted
        or _is_rewording(entry)
        or entry.en.islower()
        or _YEAR.match(words.text, span.end)
    ):
        return False
    return any(word.is_proper or not word.reading for word in words.within(span))


def _is_rewording(entry: Entry) -> bool:
    """Whether it only rewords a name that the engine knows well: "Edo era", "Edo period"."""
    sentences, share, word_share = entry.corpus
    return sentences >= _ESTABLISHED_SENTENCES and share < 0.5 <= word_share and not entry.is_edited
