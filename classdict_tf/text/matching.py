"""Finding listed names in Japanese text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import ahocorasick

from classdict_tf.text.japanese import KATAKANA, Morpheme, analyse
from classdict_tf.text.name_words import DERIVING_SUFFIXES, HONORIFIC
from classdict_tf.text.normalising import fold_with_offsets, normalise
from classdict_tf.text.spans import Span

_ONE_RUN = re.compile(f"[{KATAKANA}]{{2}}|[A-Za-z0-9]{{2}}")
_NOUN_LIKE = ("名詞", "記号", "接尾辞")
_SURE_LENGTH = 4  # A match this long is no accident, even where MeCab sees no word boundary.


class Match(NamedTuple):
    span: Span  # In the text as it was given.
    name: str  # Normalised.


class NameMatcher:
    """Takes the longest match, treats width variants alike, and skips parts of other words."""

    def __init__(self, names: Iterable[str]) -> None:
        self._automaton = ahocorasick.Automaton()
        for name in map(normalise, names):
            self._automaton.add_word(name, name)
        self._automaton.make_automaton()

    def find(self, text: str) -> list[Match]:
        """In order, without overlaps."""
        if not len(self._automaton):
            return []
        folded, offsets = fold_with_offsets(text)
        hits = [
            Match(Span(end + 1 - len(n), end + 1), n) for end, n in self._automaton.iter(folded)
        ]
        if not hits:
            return []
        words = _Words(folded)
        found: list[Match] = []
        for hit in sorted(hits, key=lambda hit: (-len(hit.name), hit.span)):
            if not any(hit.span.overlaps(other.span) for other in found) and words.is_name(
                hit.span
            ):
                found.append(hit)
        return [
            Match(Span(offsets[span.start], offsets[span.end]), name)
            for span, name in sorted(found)
            if offsets[span.start] < offsets[span.end]
        ]


def locate(name: str, text: str) -> Span | None:
    """Where a name that is known to be in a sentence is: as a word if possible, else anywhere."""
    folded, offsets = fold_with_offsets(text)
    name = normalise(name)
    start = folded.find(name)
    if start < 0 or not name:
        return None
    if folded.count(name) > 1 and (matches := NameMatcher([name]).find(text)):
        return matches[0].span
    return Span(offsets[start], offsets[start + len(name)])


class _Words:
    """MeCab's reading of a folded sentence, by character offset."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starting: dict[int, Morpheme] = {}
        self._ending: dict[int, Morpheme] = {}
        offset = 0
        for word in analyse(text):
            offset = text.find(word.surface, offset)
            self._starting[offset] = self._ending[offset + len(word.surface)] = word
            offset += len(word.surface)

    def is_name(self, span: Span) -> bool:
        first, after = self._starting.get(span.start), self._starting.get(span.end)
        length = span.end - span.start
        if length < _SURE_LENGTH and not (first and span.end in self._ending):
            return False
        if self._splits_run(span.start, self._ending.get(span.start)):
            return False
        if self._splits_run(span.end, after) or (after and after.surface in DERIVING_SUFFIXES):
            return False
        if length >= _SURE_LENGTH or HONORIFIC.match(self._text, span.end):
            return True
        assert first
        if length == 1:
            return first.is_proper
        return len(first.surface) < length or first.tag.startswith(_NOUN_LIKE)

    def _splits_run(self, edge: int, outside: Morpheme | None) -> bool:
        """Whether an edge cuts a run of katakana or Latin, other than beside a word like ホテル."""
        if edge == 0 or not _ONE_RUN.match(self._text, edge - 1):
            return False
        return not (
            outside
            and outside.reading
            and len(outside.surface) >= 3
            and outside.tag.startswith("名詞-普通名詞-一般")
        )
