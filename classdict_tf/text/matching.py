"""Finding listed names in Japanese text."""

import functools
import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import ahocorasick

from classdict_tf.text.japanese import KATAKANA, Morpheme, analyse, split_folded
from classdict_tf.text.name_words import DERIVING_SUFFIXES, HONORIFIC
from classdict_tf.text.normalising import fold_with_offsets, normalise
from classdict_tf.text.spans import Span

_ONE_RUN = re.compile(f"[{KATAKANA}]{{2}}|[A-Za-z0-9]{{2}}")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_SPACE = re.compile(r"\s")
_NOUN_LIKE = ("名詞", "記号", "接尾辞")
_SURE_LENGTH = 4  # A match this long is no accident, even where MeCab sees no word boundary.


class Match(NamedTuple):
    span: Span
    name: str  # Normalised.


class Words:
    """MeCab's reading of a folded sentence, by character offset. Tags are fetched on demand."""

    def __init__(self, text: str, tokens: list[str] | None = None) -> None:
        """Give `tokens` if the sentence has been tokenised already."""
        self.text = text
        if tokens is not None:
            self.tokens = tokens

    @functools.cached_property
    def tokens(self) -> list[str]:
        return split_folded(self.text)

    @functools.cached_property
    def edges(self) -> dict[int, int]:
        """For each offset at which a word starts or ends, how many words come before it."""
        if not _SPACE.search(self.text):
            return dict(
                zip(itertools.accumulate(map(len, self.tokens), initial=0), itertools.count())
            )
        edges, offset = {}, 0
        for index, token in enumerate(self.tokens):
            offset = self.text.find(token, offset)
            edges[offset], edges[offset + len(token)] = index, index + 1
            offset += len(token)
        return edges

    @functools.cached_property
    def _morphemes(self) -> list[Morpheme]:
        """One for each token. MeCab may split the text otherwise than the tokens were given."""
        morphemes = analyse(self.text)
        if [morpheme.surface for morpheme in morphemes] == self.tokens:
            return morphemes
        return [analyse(token)[-1] for token in self.tokens]

    def token_span(self, span: Span) -> Span:
        """The words that hold a span of characters."""
        start, end = span
        while start and start not in self.edges:
            start -= 1
        while end < len(self.text) and end not in self.edges:
            end += 1
        return Span(self.edges.get(start, 0), self.edges.get(end, len(self.tokens)))

    def within(self, span: Span) -> list[Morpheme]:
        first, end = self.token_span(span)
        return self._morphemes[first:end]

    def before(self, span: Span) -> list[Morpheme]:
        return self._morphemes[: self.token_span(span).start]

    def after(self, span: Span) -> list[Morpheme]:
        return self._morphemes[self.token_span(span).end :]

    def cuts_a_word(self, span: Span) -> bool:
        """As 京都 does in 東京都."""
        start, end = span
        if end - start < _SURE_LENGTH and not (start in self.edges and end in self.edges):
            return True
        return not (self.can_cut(start, -1) and self.can_cut(end, 0))

    def can_cut(self, edge: int, side: int) -> bool:
        """A run of katakana or Latin may be cut only beside a word like ホテル.

        That word is before the edge if `side` is -1, and after it if `side` is 0.
        """
        if not (edge and _ONE_RUN.match(self.text, edge - 1)):
            return True
        if edge not in self.edges or len(self.tokens[self.edges[edge] + side]) < 3:
            return False
        outside = self._morphemes[self.edges[edge] + side]
        return bool(outside.reading) and outside.tag.startswith("名詞-普通名詞-一般")

    def derives_a_word(self, span: Span) -> bool:
        """As タイ does in タイ人."""
        end = span.end
        return self.text[end : end + 1] in DERIVING_SUFFIXES and {end, end + 1} <= self.edges.keys()

    def may_be_noun(self, span: Span) -> bool:
        """A single character counts only as a proper noun."""
        start, end = span
        first, last = self.token_span(span)
        if end - start >= _SURE_LENGTH or last - first > 1 or HONORIFIC.match(self.text, end):
            return True
        if (always := _is_noun_anywhere(self.text[start:end])) is not None:
            return always
        word = self._morphemes[first]
        return word.is_proper if end - start == 1 else word.tag.startswith(_NOUN_LIKE)

    def is_name(self, start: int, end: int) -> bool:
        """A cautious test, for gathering a name's sentences. `translate` has its own policy."""
        span = Span(start, end)
        return not (self.cuts_a_word(span) or self.derives_a_word(span)) and self.may_be_noun(span)


@functools.lru_cache(maxsize=1 << 16)
def _is_noun_anywhere(word: str) -> bool | None:
    """Whether a short word can be a name; None if that depends on its sentence."""
    if len(word) == 1:
        return (
            None if any(analyse(word + end)[0].is_proper for end in ("", "さん", "に")) else False
        )
    return (
        True
        if not _HIRAGANA.search(word) and analyse(word)[-1].tag.startswith(_NOUN_LIKE)
        else None
    )


class Scan(NamedTuple):
    words: Words
    matches: list[Match]  # In `words.text`: in order, without overlaps.
    offsets: Sequence[int]  # From offsets in `words.text` to those in the text as it was given.

    def given(self, span: Span) -> Span:
        return Span(self.offsets[span.start], self.offsets[span.end])


class NameMatcher:
    """Takes the longest match, treats width variants alike, and skips parts of other words."""

    def __init__(self, names: Iterable[str]) -> None:
        """`names` are normalised."""
        self._automaton = _automaton(names)

    def find(self, text: str) -> list[Match]:
        """In order, without overlaps, with spans in the text as it was given."""
        scan = self.scan(text)
        return [Match(scan.given(span), name) for span, name in scan.matches]

    def scan(self, text: str) -> Scan:
        folded, offsets = fold_with_offsets(text)
        return self.scan_words(Words(folded), offsets)

    def scan_words(self, words: Words, offsets: Sequence[int]) -> Scan:
        """As `scan`, for a sentence that is folded already. `offsets` are as in Scan."""
        folded, spans = words.text, []
        taken = 0  # A bit for each character.
        for minus_length, end in sorted(_hits(self._automaton, folded)):
            start = end + minus_length
            bits = (1 << end) - (1 << start)
            if not taken & bits and offsets[start] < offsets[end] and words.is_name(start, end):
                taken |= bits
                spans.append(Span(start, end))
        return Scan(words, [Match(span, span.of(folded)) for span in sorted(spans)], offsets)


def holding_any(names: Iterable[str], others: Iterable[str]) -> list[str]:
    """Those of `others` that have one of the names in them."""
    automaton = _automaton(map(normalise, names))
    return [text for text in others if _hits(automaton, normalise(text))]


def _automaton(names: Iterable[str]) -> ahocorasick.Automaton:
    """A match's value is its length, negated so that the longest sorts first."""
    automaton = ahocorasick.Automaton()
    for name in names:
        automaton.add_word(as_bytes(name), -len(name))
    automaton.make_automaton()
    return automaton


def _hits(automaton: ahocorasick.Automaton, text: str) -> list[tuple[int, int]]:
    """The value and the end of every match. One that ends inside a character is an accident."""
    found = automaton.iter(as_bytes(text)) if len(automaton) else ()
    return [(value, (last + 1) // 4) for last, value in found if last % 4 == 3]


def as_bytes(text: str, encoding: str = "utf-32-be") -> str:
    """The text with a character for each of its bytes, for an automaton to search.

    pyahocorasick tries a node's edges one by one. A long list of names starts with thousands of
    different kanji but only a few different bytes, so bytes are searched three times as fast.
    """
    return text.encode(encoding, "surrogatepass").decode("latin-1")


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
