"""The numbers from which the model judges whether a span is what an engine made of a name."""

import math
import re
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from classdict_tf.names.katakana import frequency
from classdict_tf.text.english import FUNCTION_WORDS
from classdict_tf.text.japanese import KATAKANA
from classdict_tf.text.name_words import HEAD_WORDS
from classdict_tf.text.sounds import spelling
from classdict_tf.text.spans import Span
from classdict_tf.translation.repair.evidence import (
    HYPHENS,
    LINKING_WORDS,
    STRONG_LINK,
    TITLE_WORDS,
    NameEvidence,
    spelt_like,
)
from classdict_tf.translation.repair.links import loan_likeness
from classdict_tf.translation.repair.words import Word, split_words

_VERB = re.compile("[A-Za-z][a-z]{2,}(?:ed|ing)")
_LOANWORD = re.compile(f"[{KATAKANA}]")
_NEARBY_WORDS = 4


def features_of(name: NameEvidence, span: Span) -> dict[str, float]:
    before = _neighbour(name, span.start - 1, span.start)
    after = _neighbour(name, span.end, span.end)
    return {
        **_as_a_whole(name, span),
        **_word_by_word(name, span),
        **_position(name, span),
        **{f"before_{key}": value for key, value in before.items()},
        **{f"after_{key}": value for key, value in after.items()},
    }


def _as_a_whole(name: NameEvidence, span: Span) -> dict[str, float]:
    words, supports = name.words[span.start : span.end], name.support[span.start : span.end]
    parts = [spelling(word.key) for word in words]
    written, listed = "".join(parts), "".join(name.listed)
    orders = (listed, "".join(name.listed[::-1]))
    letters = max(Indel.normalized_similarity(written, order) for order in orders)
    characters = frozenset().union(*(support.characters for support in supports))
    found = sum(len(part) * spelt_like(part, parts) for part in name.listed)
    is_acronym = _abbreviates(name.english, words) or _abbreviates(
        "".join(word.text for word in words), split_words(name.english)
    )
    around = name.support[max(0, span.start - 2) : span.end + 2]
    nearby = frozenset().union(*(s.characters for s in around if s.own > s.other))
    length = max(1, name.span.end - name.span.start)
    is_common = not any(word.has_capital for word in words) and not name.english.islower()
    is_marked = name.is_quoted or name.is_titled
    ratio = math.log((len(written) + 1) / (len(listed) + 1))
    return {
        "same_letters": letters,
        "nearly_same_letters": letters**4,
        "same_consonants": loan_likeness(written, listed) ** 2,
        "japanese_covered": len(characters) / length,
        "japanese_covered_nearby": len(nearby - characters) / length,
        "ordinary_use": float(is_common and name.is_word and not is_marked),
        "english_covered": found / max(1, len(listed)),
        "known_translation": name.known.get(spelling(written), 0.0),
        "acronym": float(is_acronym),
        "longer": max(0, ratio),
        "shorter": max(0, -ratio),
        "name_is_katakana": float(bool(_LOANWORD.search(name.span.of(name.japanese)))),
        "name_is_lower_case": float(name.english.islower()),
        "name_is_short": 1 / length,
        "name_is_word": float(name.is_word),
        "same_end": float(parts[-1] == name.listed[-1]),
    }


def _word_by_word(name: NameEvidence, span: Span) -> dict[str, float]:
    indices = range(*span)
    supports = [name.support[i] for i in indices if name.words[i].key not in LINKING_WORDS]
    linking = len(indices) - len(supports)
    supports = supports or [name.support[i] for i in indices]
    unexplained = [(s.is_proper, (1 - s.own) * (1 - s.other)) for s in supports]
    edges = span.start, span.end - 1
    first, last = (name.support[index] for index in edges)
    has_capital = any(s.is_proper for s in supports)
    return {
        "best_listed": max(s.listed for s in supports),
        "best_sound": max(s.sound for s in supports),
        "best_meaning": max(s.meaning for s in supports),
        "weakest_word": min(s.own for s in supports),
        "weakest_edge": min(first.own, last.own),
        "edge_of_others": max(0, first.other - first.own, last.other - last.own),
        "own_words": sum(s.own * (1 - s.other) for s in supports),
        "shared_words": sum(s.own * s.other for s in supports),
        "words_of_others": sum(max(0, s.other - s.own) for s in supports),
        "unexplained_proper": sum(share for is_proper, share in unexplained if is_proper),
        "unexplained_common": sum(share for is_proper, share in unexplained if not is_proper),
        "linking_words": linking,
        "loosely_linked": bool(linking) * (1 - min(first.own, last.own)),
        "lower_case_start": float(has_capital and not first.is_proper and span.start > 0),
        "lower_case_end": float(has_capital and last.is_ordinary and not last.is_proper),
        "verb_at_edge": float(any(_VERB.fullmatch(name.words[i].text) for i in edges)),
        "proper": sum(s.is_proper for s in supports) / len(supports),
        "starts_proper": float(first.is_proper),
        "unknown_word": float(any(_is_unknown(name, index) for index in indices)),
        "ordinary": sum(s.is_ordinary for s in supports) / len(supports),
    }


def _is_unknown(name: NameEvidence, index: int) -> bool:
    """Whether English lacks the word, and no other Japanese accounts for it."""
    support = name.support[index]
    is_unclaimed = support.other < STRONG_LINK and not support.is_ordinary
    return is_unclaimed and not frequency(name.words[index].key)


def _position(name: NameEvidence, span: Span) -> dict[str, float]:
    here = (span.start + span.end) / 2 / len(name.words)
    there = (name.span.start + name.span.end) / 2 / len(name.japanese)
    before = name.support[max(0, span.start - _NEARBY_WORDS) : span.start]
    after = name.support[span.end : span.end + _NEARBY_WORDS]
    has_title = span.start > 0 and name.words[span.start - 1].key in TITLE_WORDS
    cuts_quotation = any(span != other and span.overlaps(other) for other in name.quotations)
    outside = [*range(span.start), *range(span.end, len(name.words))]
    return {
        "displacement": abs(here - there),
        "same_context_before": max((s.nearness for s in before), default=0),
        "same_context_after": max((s.nearness for s in after), default=0),
        "both_quoted": float(span in name.quotations),
        "cuts_quotation": float(cuts_quotation),
        "both_titled": float(has_title and name.is_titled),
        "faithful": name.faithfulness,
        "rest_translated": name.translated,
        "neighbours_translated": name.translated_nearby,
        "other_strays": math.log1p(sum(name.strays[i] for i in outside)),
    }


def _neighbour(name: NameEvidence, index: int, joint: int) -> dict[str, float]:
    """Signs that the name goes on into the word beside the span."""
    features = dict.fromkeys(("own", "shared", "stray", "hyphen", "head"), 0.0)
    if name.joins(joint) and index not in name.evidence.placed:
        word, support = name.words[index], name.support[index]
        features["own"] = support.own * (1 - support.other)
        features["shared"] = support.own * support.other
        features["stray"] = name.strays[index]
        features["hyphen"] = (name.words[joint].gap in HYPHENS) * (1 - support.other)
        features["head"] = (word.key in HEAD_WORDS) * (1 - support.other)
    return features


def _abbreviates(acronym: str, words: Sequence[Word]) -> bool:
    initials = "".join(word.text[0] for word in words if word.key not in FUNCTION_WORDS)
    return len(initials) > 1 and acronym.replace(".", "") == initials
