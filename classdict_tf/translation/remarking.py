"""Putting a sentence's markup back, around the English of the words that it stood around.

Those words are found with any engine: they resemble the translation of the marked words alone,
and are missing from the translation of the sentence without them.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from classdict_tf.text.english import FUNCTION_WORDS, find_phrase
from classdict_tf.text.spans import Span

_WORD = re.compile(r"[^\s.,!?;:\"()]+(?:[.,:][^\s.,!?;:\"()]+)*")
_ENDING = re.compile(r"(?<=\w{3})(?:'s|ing|ed|e?s|e)$")
_STEM = 5  # Letters that two forms of a word share.
# A word's evidence for being one of the marked words.
_IN_OWN, _NOT_IN_REST, _IN_REST = 1.0, 1.0, -1.1
_FUNCTION_WORD_SHARE = 0.25  # Of the evidence for it.


class Insertion(NamedTuple):
    """Markup for the two ends of a stretch of English. It may be empty, and so may either end."""

    span: Span
    before: str
    after: str


def find_words(text: str, own: str, rest: str | None, near: float) -> Span:
    """Where `own`, the translation of some words, is in `text`. `rest` is the sentence's without.

    Of several occurrences it takes the nearest to `near`, a share of the text's length.
    """
    if exact := find_phrase(own.strip(".!? "), text):
        return min(exact, key=lambda span: abs(span.start - near * len(text)))
    own_stems, rest_stems = (set(map(_stem, _WORD.findall(t))) for t in (own, rest or text))
    best, best_gain = all_words(text), 0.0
    start, gain = 0, 0.0
    # Without the marked words the rest may be reworded, so that counts only if nothing else does.
    has_own_word = bool(
        own_stems - rest_stems & set(map(_stem, _WORD.findall(text))) - FUNCTION_WORDS
    )
    not_in_rest = -_FUNCTION_WORD_SHARE if has_own_word else _NOT_IN_REST
    for word in _WORD.finditer(text):
        stem, is_function_word = _stem(word[0]), word[0].lower() in FUNCTION_WORDS
        start, gain = (start, gain) if gain > 0 else (word.start(), 0.0)
        evidence = _IN_OWN * (stem in own_stems) + (_IN_REST if stem in rest_stems else not_in_rest)
        gain += evidence * (_FUNCTION_WORD_SHARE if is_function_word and evidence > 0 else 1)
        if gain > best_gain:
            best, best_gain = Span(start, word.end()), gain
    return best


def all_words(text: str) -> Span:
    """The sentence without its closing punctuation."""
    return Span(0, len(text.rstrip(".!? ")))


def nearest_gap(text: str, share: float) -> Span:
    """The space between words that is nearest to this share of the text's length."""
    gaps = [at for at, character in enumerate(text) if character == " "] or [len(text)]
    at = min(gaps, key=lambda at: abs(at - share * len(text)))
    return Span(at, at)


def insert_markup(text: str, insertions: Sequence[Insertion]) -> str:
    """Pairs never cross: a later one shrinks to fit inside or beside an earlier one."""
    spans: list[Span] = []
    for span, _, _ in insertions:
        for other in spans:
            if span.overlaps(other) and not (other.covers(span) or span.covers(other)):
                span = Span(max(span.start, other.start), min(span.end, other.end))
        spans.append(span)
    events = []
    for order, (span, (_, before, after)) in enumerate(zip(spans, insertions, strict=True)):
        length = span.end - span.start
        if length:  # At one place, closers come first, the inner before the outer; then openers.
            events += [
                (span.start, 2, -length, order, before),
                (span.end, 0, length, -order, after),
            ]
        else:
            events.append((span.start, 1, 0, order, before + after))
    pieces, done = [], 0
    for at, *_, markup in sorted(events):
        pieces += [text[done:at], markup]
        done = at
    return "".join(pieces) + text[done:]


def _stem(word: str) -> str:
    return _ENDING.sub("", word.lower())[:_STEM]
