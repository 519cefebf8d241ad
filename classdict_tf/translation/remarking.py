"""Putting a sentence's markup back, around the English of the words that it stood around.

No word alignment is needed, so this works with any engine. The English of the marked words
resembles their translation alone, and is missing from the translation of the rest of the sentence.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from classdict_tf.text.english import FUNCTION_WORDS, find_phrase
from classdict_tf.text.spans import Span

_WORD = re.compile(r"[^\s.,!?;:\"()]+(?:[.,:][^\s.,!?;:\"()]+)*")
_ENDING = re.compile(r"(?<=\w{3})(?:'s|ing|ed|e?s|e)$")
_STEM_LENGTH = 5  # Words are compared by their first letters, so that inflected forms match.
# The evidence that a word is one of the marked words: it is in their own translation, it is missing
# from that of the rest, or it is in that of the rest. A word in both counts slightly against.
_IN_OWN, _NOT_IN_REST, _IN_REST = 1.0, 1.0, -1.1
# A function word could come from anywhere, so it gets only this share of positive evidence.
_FUNCTION_WORD_SHARE = 0.25
_UNINFORMATIVE = -0.25  # Replaces _NOT_IN_REST where that says nothing, to keep the span short.


class Insertion(NamedTuple):
    """Markup for the two ends of a span of English. The span and either text may be empty."""

    span: Span
    before: str
    after: str
    source: Span  # What the markup stood around in the Japanese.
    is_half: bool = False  # Its partner is in another sentence, so no pair may enclose it.


def find_words(text: str, own: str, rest: str | None, near: float) -> Span:
    """The span of `text` that translates the marked words.

    `own` is the translation of those words alone, and `rest` that of the sentence without them. If
    `own` occurs exactly, the occurrence nearest to `near`, a share of the text's length, is taken.
    Otherwise it is the run of words with the greatest total evidence, by Kadane's algorithm.
    """
    if exact := find_phrase(own.strip(".!? "), text):
        return min(exact, key=lambda span: abs(span.start - near * len(text)))
    own_stems, rest_stems = (set(map(_stem, _WORD.findall(t))) for t in (own, rest or text))
    best, best_gain = all_words(text), 0.0
    start, gain = 0, 0.0
    # The engine may reword the rest when the marked words are left out. So being missing from
    # `rest` is evidence only if no word of `own` can be found.
    has_own_word = bool(
        own_stems - rest_stems & set(map(_stem, _WORD.findall(text))) - FUNCTION_WORDS
    )
    not_in_rest = _UNINFORMATIVE if has_own_word else _NOT_IN_REST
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


def nearest_gap(text: str, share: float, is_before_word: bool = False) -> Span:
    """The edge of the space between words that is nearest to this share of the text's length."""
    gaps = [at for at, character in enumerate(text) if character == " "] or [len(text)]
    at = min(gaps, key=lambda at: abs(at - share * len(text)))
    at = min(at + 1, len(text)) if is_before_word else at
    return Span(at, at)


def insert_markup(text: str, insertions: Sequence[Insertion]) -> str:
    """The text with its markup. Pairs nest, or stand apart, as they did in the source."""
    # The outer ones are placed first, and the others give way to them.
    insertions = sorted(insertions, key=lambda i: (not i.is_half, i.source.start - i.source.end))
    placed: dict[Span, Span] = {}  # By its source.
    for span, _, _, source, _ in insertions:
        if source.start < source.end and source not in placed:
            placed[source] = _fitted(span, source, placed, text)
    spans = [placed.get(item.source, item.span) for item in insertions]
    events = []
    for order, (span, (_, before, after, *_)) in enumerate(zip(spans, insertions, strict=True)):
        length = span.end - span.start
        # At one offset the order is closing markup, inner first; then markup with an empty span;
        # then opening markup, outer first.
        if length:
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


def _fitted(span: Span, source: Span, placed: Mapping[Span, Span], text: str) -> Span:
    for its_source, other in placed.items():
        if not span.overlaps(other):
            continue
        if its_source.covers(source):
            span = Span(max(span.start, other.start), min(span.end, other.end))
        else:
            span = _beside(span, other, text)
    return span


def _beside(span: Span, other: Span, text: str) -> Span:
    """The longer part of the span that lies outside the other, or else an empty one after that."""
    left = text[span.start : other.start].rstrip()
    right = text[other.end : span.end].lstrip()
    if len(left) > len(right):
        return Span(span.start, span.start + len(left))
    return Span(span.end - len(right), span.end) if right else Span(other.end, other.end)


def _stem(word: str) -> str:
    return _ENDING.sub("", word.lower())[:_STEM_LENGTH]
