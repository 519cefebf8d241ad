"""The spans of English that may be what an engine made of a name, and what each would replace."""

from collections.abc import Iterator
from typing import NamedTuple

from classdict_tf.names.katakana import frequency
from classdict_tf.text.english import ARTICLES
from classdict_tf.text.name_words import HEAD_WORDS
from classdict_tf.text.sounds import spelling
from classdict_tf.text.spans import Span
from classdict_tf.translation.repair.evidence import (
    EXTRA_WORDS,
    HYPHENS,
    LINKING_WORDS,
    STRONG_LINK,
    NameEvidence,
    spelt_like,
)
from classdict_tf.translation.repair.features import features_of
from classdict_tf.translation.repair.leftovers import completed, would_repeat
from classdict_tf.translation.repair.lookups import EVERYDAY, WELL_KNOWN, is_ordinary
from classdict_tf.translation.repair.words import split_words

_LONGEST_ACRONYM = 4
_BETWEEN_NAMES = frozenset("and or as on with from to by".split())


class Candidate(NamedTuple):
    words: Span  # Indices of words.
    features: dict[str, float]
    replaces: Span | None  # Those words with their edges put right. None if they must stay.


def candidates_for(name: NameEvidence) -> list[Candidate]:
    features = {span: features_of(name, span) for span in _spans(name)}
    known = [span for span, values in features.items() if values["known_translation"] == 1]
    candidates = []
    for span, values in features.items():
        # Korea is only a part of the Republic of Korea.
        whole = max(filter(lambda other: other.covers(span), known), key=_length, default=None)
        if span in name.quotations or values["acronym"]:
            replaces: Span | None = whole or span
        else:
            core = whole or _trimmed(name, _without_lead_in(name, span))
            fitted = completed(name, core)
            is_related = whole or _is_related(name, fitted)
            replaces = fitted if is_related and not would_repeat(name, core, fitted) else None
        candidates.append(Candidate(span, values, replaces))
    return candidates


def _length(span: Span) -> int:
    return span.end - span.start


def _without_lead_in(name: NameEvidence, span: Span) -> Span:
    """Without lower-case words that only mean again what the capitals do: [climbed] Mt. Fuji."""
    capitals = [index for index in range(*span) if name.words[index].has_capital]
    if not capitals:
        return span
    covered = frozenset().union(*(name.support[index].characters for index in capitals))

    def is_spare(index: int) -> bool:
        word, support = name.words[index], name.support[index]
        if word.key in LINKING_WORDS:
            return not support.listed
        is_part = support.listed or word.key in HEAD_WORDS or not support.characters <= covered
        return support.is_ordinary and bool(support.own) and not is_part

    before = [word.key for word in name.words[span.start : capitals[0]]]
    # An article after other words starts a new phrase: [made a] Suica card.
    starts_anew = len(before) > 1 and before[-1] in ARTICLES and "of" not in before
    is_lead_in = starts_anew or all(map(is_spare, range(span.start, capitals[0])))
    return Span(capitals[0], span.end) if is_lead_in else span


def _trimmed(name: NameEvidence, span: Span) -> Span:
    """Without ordinary words at its edges that are no part of the name: Mizukubo [Forest]."""
    # An ordinary word may be a synonym that we do not know, if the name has one left to translate.
    keys = [spelling(word.key) for word in name.words[span.start : span.end]]
    listed = (word.key for word in split_words(name.english) if word.key not in LINKING_WORDS)
    may_translate = any(is_ordinary(key) and not spelt_like(spelling(key), keys) for key in listed)

    def is_outside(index: int) -> bool:
        word, support = name.words[index], name.support[index]
        is_hyphenated = any(other.gap in HYPHENS for other in name.words[index : index + 2])
        # A word in lower case may be what one kanji means by chance: the [master] Hasaemon.
        least = STRONG_LINK if word.text.islower() else 0
        is_linked = support.listed or support.sound or support.meaning > least
        if is_linked or not support.is_ordinary or word.key in HEAD_WORDS or is_hyphenated:
            return False
        return support.other >= STRONG_LINK or word.key in LINKING_WORDS or not may_translate

    inside = [index for index in range(*span) if not is_outside(index)]
    has_own_word = any(name.support[i].own and not name.support[i].is_ordinary for i in inside)
    return Span(inside[0], inside[-1] + 1) if has_own_word else span


def _is_related(name: NameEvidence, span: Span) -> bool:
    """Whether more than its position says that the span is this name, and not other English."""
    words, supports = name.words[span.start : span.end], name.support[span.start : span.end]
    if all(word.key in HEAD_WORDS or word.key[:-1] in HEAD_WORDS for word in words):
        return False  # Any station is a Station.
    is_last_word = [spelling(word.key) for word in words] == name.listed[1:][-1:]
    if is_last_word and supports[0].is_ordinary:
        return False  # Japan is not Samurai Japan.
    strong = [s for s in supports if s.own >= STRONG_LINK]
    characters = frozenset().union(*(s.characters for s in strong))
    is_piece = all(s.listed == 1 for s in supports) and len(words) < len(name.listed)
    is_partial = len(characters) < _length(name.span) and all(s.listed < 1 for s in supports)
    if all(s.other == 1 for s in supports) and (is_piece or is_partial):
        return False  # Other Japanese accounts for all of it, and the name only in part.
    if any(s.listed >= STRONG_LINK for s in strong) or 3 * len(characters) >= _length(name.span):
        return True
    if all(word.text.isupper() and len(word.text) <= _LONGEST_ACRONYM for word in words):
        return False
    if frequency(name.english) >= EVERYDAY:
        return False  # No engine garbles Japan.
    # With a weak link, only a spelling that English lacks may be the name. Texas is not Tennessee.
    return not all(is_ordinary(word.key) or frequency(word.key) >= WELL_KNOWN for word in words)


def _spans(name: NameEvidence) -> list[Span]:
    """Runs of words that start and end as a name may, and cross no punctuation.

    If the name is in quotation marks, a whole quotation is one too.
    """
    runs = {run for run in _runs(name) if not _joins_two_names(name, run)}
    return sorted({run for run in runs if not _is_partial(name, run, runs)} | {*name.quotations})


def _joins_two_names(name: NameEvidence, span: Span) -> bool:
    """Whether it runs on into another name: Blue Sky Bank [and Green Bank], Ise Jingu [in Ise]."""
    keys = [word.key for word in name.words[span.start : span.end]]
    if len(keys) > 2 and keys[-2] in LINKING_WORDS and keys[-1] in keys[:-2]:
        return name.support[span.end - 1].other > 0
    has_other = any(s.other == 1 > s.listed for s in name.support[span.start : span.end])
    return has_other and any(key in _BETWEEN_NAMES and key not in name.listed for key in keys)


def _is_partial(name: NameEvidence, span: Span, runs: set[Span]) -> bool:
    """Whether it leaves out a capitalised word beside it that only this name accounts for."""
    keys = {word.key for word in name.words[span.start : span.end]}
    for step in (1, 2):
        before, after = span.start - step, span.end + step - 1
        for index, longer in (
            (before, Span(before, span.end)),
            (after, Span(span.start, after + 1)),
        ):
            if longer not in runs or name.words[index].key in keys:
                continue
            support = name.support[index]
            if support.is_proper and support.own == 1 and support.other < STRONG_LINK:
                return True
    return False


def _runs(name: NameEvidence) -> Iterator[Span]:
    for first in (index for index in range(len(name.words)) if _may_be_edge(name, index)):
        stop = min(len(name.words), first + len(name.listed) + EXTRA_WORDS)
        for last in range(first, stop):
            if name.is_taken(last) or (last > first and not name.joins(last)):
                break
            if _may_be_edge(name, last):
                yield Span(first, last + 1)


def _may_be_edge(name: NameEvidence, index: int) -> bool:
    word, support = name.words[index], name.support[index]
    if word.key in LINKING_WORDS or "'" in word.key:
        is_letters = word.text.isupper() and (len(word.text) > 1 or support.sound == 1)
        return support.listed == 1 or is_letters
    if support.other > support.own and support.is_ordinary and not support.is_proper:
        return word.gap in HYPHENS
    is_suffix = word.gap in HYPHENS
    return support.is_proper or support.own > 0 or not support.is_ordinary or is_suffix
