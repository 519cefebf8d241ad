"""A headword's place among the morphemes of a sentence."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import jaconv

from classdict_tf.errors import ClassdictError
from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.japanese import Morpheme, analyse
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span

_POTENTIALS = {row["verb"]: row["potential"] for row in read_lexicon("potential_verbs.tsv")}
MAX_CHARACTERS = 500  # A longer line is a paragraph, and says little about any one word.
_QUOTED_CHARACTERS = 60  # An error message quotes this much of a sentence.


class Occurrence(NamedTuple):
    """A headword in a sentence."""

    words: Sequence[Morpheme]
    start: int  # The headword is `words[start:end]`.
    end: int

    @property
    def text(self) -> str:
        """The sentence, normalised and without spaces."""
        return spell(self.words)

    @property
    def context(self) -> list[Morpheme]:
        return [*self.words[: self.start], *self.words[self.end :]]


class Use(NamedTuple):
    """A headword that has been found."""

    headword: str
    occurrence: Occurrence
    sentence: str  # As the user wrote it.


def spell(words: Sequence[Morpheme]) -> str:
    return "".join([word.surface for word in words])


@functools.lru_cache(maxsize=1 << 12)
def endings(headword: str) -> dict[str, str]:
    """Maps each morpheme that can end the headword to the text that must come before it."""
    found = {headword[cut:]: headword[:cut] for cut in range(len(headword))}
    if len(headword) > 2 and all("ぁ" <= c <= "ゖ" for c in headword):
        # UniDic gives readings in katakana, so this lets かける match 掛ける.
        found[jaconv.hira2kata(headword)] = ""
    return found | {_POTENTIALS[w]: before for w, before in found.items() if w in _POTENTIALS}


def occurrences(headword: str, words: Sequence[Morpheme]) -> Iterator[Occurrence]:
    """Each run of whole morphemes that spells the headword. The last may be inflected."""
    wanted = endings(headword)
    for end, word in enumerate(words, 1):
        for form in word.spellings:
            if (before := wanted.get(form)) is None:
                continue
            start = end - 1
            while start and before and before.endswith(words[start - 1].surface):
                start -= 1
                before = before.removesuffix(words[start].surface)
            if not before:
                yield Occurrence(words, start, end)
                break


class Finder:
    """Finds any of many headwords at once."""

    def __init__(self, headwords: Iterable[str]) -> None:
        ending_in: dict[str, list[str]] = {}
        for headword in headwords:
            for spelling in endings(headword):
                ending_in.setdefault(spelling, []).append(headword)

        @functools.lru_cache(maxsize=1 << 17)
        def may_end(word: Morpheme) -> list[str]:
            return [headword for s in word.spellings for headword in ending_in.get(s, ())]

        self._may_end = may_end

    def find(self, words: Sequence[Morpheme]) -> list[tuple[str, Occurrence]]:
        headwords = dict.fromkeys(itertools.chain.from_iterable(map(self._may_end, words)))
        return [
            (headword, found) for headword in headwords for found in occurrences(headword, words)
        ]


def find(headword: str, sentence: str, span: Span | None = None) -> Occurrence:
    """The headword at `span`, which is in characters, or else its first occurrence."""
    shown = sentence[:_QUOTED_CHARACTERS]
    if span is None:
        if found := next(occurrences(headword, analyse(sentence)), None):
            return found
        cause = f"{headword} is not a word of {shown!r}"
        if headword in sentence:
            cause += "; it is only part of a word there, so give its offsets"
        raise ClassdictError(cause)
    if not 0 <= span.start < span.end <= len(sentence):
        raise ClassdictError(
            f"the offsets {span.start} and {span.end} are not a stretch of {shown!r}, "
            f"which has {len(sentence)} characters"
        )
    found = _at_span(sentence, span)
    marked = found.words[found.start : found.end]
    if set(headword).isdisjoint(spell(marked)) and not any(occurrences(headword, marked)):
        raise ClassdictError(
            f"the offsets {span.start} and {span.end} hold {span.of(sentence)!r}, not {headword}"
        )
    return found


def find_loosely(headword: str, phrase: str) -> Occurrence | None:
    """Like `find`, but part of a word also matches, because a memory files 乗客 under 客."""
    if found := next(occurrences(headword, analyse(phrase)), None):
        return found
    phrase = normalise(phrase)
    for part in (headword, stem(analyse(headword), 0)):
        if part and (start := phrase.find(part)) >= 0:
            return _at_span(phrase, Span(start, start + len(part)))
    return None


def _at_span(sentence: str, span: Span) -> Occurrence:
    words = analyse(sentence)
    before, marked = (normalise(s) for s in (sentence[: span.start], span.of(sentence)))
    first = len(before) - before.count(" ")
    last = first + len(marked) - marked.count(" ")
    edges, offset = {0: 0}, 0
    for index, word in enumerate(words, 1):
        offset += len(word.surface)
        edges[offset] = index
    if first in edges and last in edges:
        return Occurrence(words, edges[first], edges[last])
    left, middle = analyse(before), analyse(marked)  # The span cuts through a word.
    words = [*left, *middle, *analyse(sentence[span.end :])]
    return Occurrence(words, len(left), len(left) + len(middle))


def stem(words: Sequence[Morpheme], keep: int) -> str:
    """Section 3.1: drops function words and auxiliaries from the right, then any inflection.

    The first `keep` morphemes, which end in the headword, are never dropped.
    """
    end = len(words)
    while end > max(keep, 1) and _is_functional(words[end - 2], words[end - 1]):
        end -= 1
    if not end:
        return ""
    last = words[end - 1]
    if not last.conjugation:
        return spell(words[:end])
    root = last.base[:-2] if last.conjugation == "サ行変格" else last.base[:-1]
    fits = root and last.surface.startswith(root)
    return spell(words[: end - 1]) + (root if fits else last.surface[:1])


def _is_functional(before: Morpheme, word: Morpheme) -> bool:
    if word.major in ("助詞", "助動詞", "補助記号"):
        return True
    follows_te = before.major == "助詞" and before.minor == "接続助詞"
    return word.bare_lemma == "為る" or (word.minor == "非自立可能" and follows_te)
