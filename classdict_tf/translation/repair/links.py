"""Which parts of a Japanese sentence can account for an English word, by sound or by meaning."""

import bisect
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Indel

from classdict_tf.text.english import FUNCTION_WORDS
from classdict_tf.text.japanese import KANJI, KATAKANA, Morpheme, analyse
from classdict_tf.text.normalising import fold_with_offsets
from classdict_tf.text.sounds import consonants, spelling
from classdict_tf.text.spans import Span
from classdict_tf.translation.repair import lookups
from classdict_tf.translation.repair.lookups import SYLLABLE, romanised
from classdict_tf.translation.repair.words import Word, split_words

_KANJI = re.compile(f"[{KANJI}]")
_LOANWORD = re.compile(f"[{KATAKANA}]{{2,}}")
_LONGEST_WORD = 30  # Letters. Nothing longer is sounded out.
_WEAKEST_LINK = 0.5
_WORDS_IN_COMPOUND, _WORDS_IN_NAME = 2, 4  # The longest runs of words that are looked up.
_KANJI_MEANING = 0.7  # The strength of a link by what one kanji of a longer word means.


class Link(NamedTuple):
    span: Span  # In the Japanese.
    strength: float  # From 0 to 1.
    is_by_sound: bool


class Links:
    """The sounds and meanings of one Japanese sentence, indexed by their English."""

    def __init__(self, japanese: str, names: list[Span]) -> None:
        """The `names` are looked up whole too, wherever MeCab cuts them."""
        text, offsets = fold_with_offsets(japanese)
        self.text, self._offsets = text, offsets
        self._sounds: dict[str, list[Span]] = defaultdict(list)
        self._meanings: list[tuple[frozenset[str], Link]] = []
        self._copies: dict[str, list[Link]] = defaultdict(list)
        self._loanwords = {Span(*run.span()) for run in _LOANWORD.finditer(text)}
        self.common_words: set[Span] = set()  # Where MeCab sees one common noun.
        self._found: dict[tuple[str, bool], list[Link]] = {}
        for word in split_words(text):
            self._copies[word.key].append(Link(word.span, 1, True))
        for syllable in SYLLABLE.finditer(text):
            self._sounds[romanised(syllable[0])].append(Span(*syllable.span()))
        for kanji in _KANJI.finditer(text):
            self._add_kanji(kanji.start())
        self._add_words(Span(0, len(text)), _WORDS_IN_COMPOUND)
        for name in map(self.folded, names):
            self._add_words(name, _WORDS_IN_NAME)
            self._add_meaning(name.of(text), name, is_name=True)

    def folded(self, span: Span) -> Span:
        """Where a span of the original sentence is in `text`."""
        return Span(*(bisect.bisect_left(self._offsets, edge) for edge in span))

    def is_copied(self, word: Word, name: Span) -> bool:
        """Whether the Japanese has this very word, and only outside the name."""
        copies = self._copies.get(word.key, ())
        return bool(copies) and not any(name.overlaps(link.span) for link in copies)

    def of(self, word: Word) -> list[Link]:
        may_be_name = word.has_capital or not lookups.is_ordinary(word.key)
        if (word.key, may_be_name) not in self._found:
            links = list(self._copies.get(word.key, ()))
            if word.key not in FUNCTION_WORDS and len(word.key) <= _LONGEST_WORD:
                stem = lookups.stem(word.key)
                links += [link for stems, link in self._meanings if stem in stems]
                if may_be_name or len(word.key) <= len("machi"):
                    # Part of an ordinary word may sound like some kanji by chance.
                    least = 1 if lookups.is_ordinary(word.key) else _WEAKEST_LINK
                    links += (
                        link for link in self._read(spelling(word.key)) if link.strength >= least
                    )
                if may_be_name:
                    links += self._borrowed(spelling(word.key))
            self._found[word.key, may_be_name] = links
        return self._found[word.key, may_be_name]

    def _add_kanji(self, position: int) -> None:
        kanji, span = self.text[position], Span(position, position + 1)
        if kanji == "々":
            kanji = self.text[position - 1]
        for reading in ("ga", "ka") if kanji == "ヶ" else lookups.kanji_readings(kanji):
            self._sounds[reading].append(span)
        self._meanings.append((lookups.meanings(kanji), Link(span, _KANJI_MEANING, False)))

    def _add_words(self, within: Span, most_words: int) -> None:
        """Adds MeCab's words, and each run of them that JMdict has as a compound."""
        end, starts = within.start, deque[int](maxlen=most_words - 1)
        for word in analyse(within.of(self.text)):
            start = self.text.find(word.surface, end)
            span = Span(start, end := start + len(word.surface))
            if not (word.is_content or word.major in ("接頭辞", "接尾辞")):
                starts.clear()
                continue
            self._add_word(word, span)
            if word.reading and not word.is_proper and within == (0, len(self.text)):
                self.common_words.add(span)
            for earlier in starts:
                self._add_meaning(self.text[earlier:end], Span(earlier, end))
            starts.append(start)

    def _add_word(self, word: Morpheme, span: Span) -> None:
        self._add_meaning(word.base, span, word.is_proper)
        if word.bare_lemma != word.base:
            self._add_meaning(word.bare_lemma, span)
        if _LOANWORD.fullmatch(word.surface):
            self._loanwords.add(span)
        elif word.reading:
            self._sounds[romanised(word.reading)].append(span)

    def _add_meaning(self, japanese: str, span: Span, is_name: bool = False) -> None:
        if stems := lookups.meanings(japanese, is_name):
            self._meanings.append((stems, Link(span, 1, False)))

    def _read(self, letters: str) -> Iterator[Link]:
        """Links to runs of characters that can be read as much of the word."""
        # For each offset in the word: where a run that reaches it ends in the Japanese, and where
        # the longest such run starts, in the word and in the Japanese.
        runs: list[dict[int, tuple[int, int]]] = [{} for _ in range(len(letters) + 1)]
        for offset in range(len(letters)):
            for stop in range(offset + 1, len(letters) + 1):
                for span in self._sounds.get(letters[offset:stop], ()):
                    start = runs[offset].get(span.start, (offset, span.start))
                    runs[stop][span.end] = min(start, runs[stop].get(span.end, start))
                    if self.text.startswith(("う", "ウ"), span.end):  # It may only lengthen.
                        runs[stop].setdefault(span.end + 1, start)
        for stop, ends in enumerate(runs):
            for end, (offset, first) in ends.items():
                share = (stop - offset) / len(letters)
                if stop - offset >= min(3, len(letters)):
                    yield Link(Span(first, end), share, True)

    def _borrowed(self, letters: str) -> Iterator[Link]:
        """Links to katakana that sounds like the word, or has a part that does."""
        for span in self._loanwords:
            spoken = romanised(span.of(self.text))
            strength = loan_likeness(letters, spoken)
            if len(consonants(letters)) >= 3 and consonants(letters) in consonants(spoken):
                strength = max(strength, 0.8)
            if strength >= _WEAKEST_LINK:
                yield Link(span, strength, True)


def loan_likeness(first: str, second: str) -> float:
    """How alike two spellings sound, from 0 to 1. Borrowing keeps consonants better than vowels."""
    letters = Indel.normalized_similarity(first, second)
    skeletons = Indel.normalized_similarity(consonants(first), consonants(second))
    return max(letters, 0.4 * letters + 0.6 * skeletons)
