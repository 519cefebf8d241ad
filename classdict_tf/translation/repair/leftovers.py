"""Words outside a span that are part of the name too, which would be said twice if they stayed."""

import re

from classdict_tf.names.katakana import frequency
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
from classdict_tf.translation.repair.links import loan_likeness
from classdict_tf.translation.repair.lookups import EVERYDAY, WELL_KNOWN, stem

_SAME_PART = 0.75  # Words that sound this much alike spell the same part of a name: Lee, Li.
_BRIDGES = frozenset("of the in at for no s".split())  # They may stand between a name's parts.
_LONGEST_BRIDGE = 2
_PAUSE = re.compile("[,.:;(|]")
_EARSHOT = 4  # In words. Further off, a repeated word reads as a second mention.


def completed(name: NameEvidence, span: Span) -> Span:
    """With the parts of the name that stand beside it: [Lee] Minguo, Asakura [in the ruins]."""
    for step in (-1, 1):
        for _ in range(len(name.listed) + EXTRA_WORDS):  # An engine may repeat a word without end.
            if (index := _next_part(name, span, step)) is None:
                break
            span = Span(min(span.start, index), max(span.end, index + 1))
    return span


def would_repeat(name: NameEvidence, core: Span, span: Span) -> bool:
    """Whether a part of the name would stay near `span`, which is the completed `core`."""
    if _is_half(name, span.start - 1, span.start) or _is_half(name, span.end, span.end):
        return True
    if _cuts_a_title(name, span) or _stutters(name, span):
        return True
    before = range(max(0, span.start - _EARSHOT), span.start)
    after = range(span.end, min(len(name.words), span.end + _EARSHOT))
    return any(
        _is_unclaimed(name, index) and _is_lacking(name, core, index)
        for index in (*before, *after)
        if name.words[index].key not in LINKING_WORDS
    )


def _next_part(name: NameEvidence, span: Span, step: int) -> int | None:
    """The index of the part that comes next on one side of the span, if there is one."""
    index = span.end if step > 0 else span.start - 1
    for distance in range(_LONGEST_BRIDGE + 1):
        if not name.joins(index if step > 0 else index + 1):
            break
        is_linking = name.words[index].key in LINKING_WORDS
        is_cut = distance and any(word.gap in HYPHENS for word in name.words[index : index + 2])
        if _is_unclaimed(name, index) and not is_cut:
            # A name may start with a word such as My, or end in one such as -do.
            is_attached = not distance and (step < 0 or name.words[index].gap in HYPHENS)
            may_be_edge = not is_linking or is_attached
            if may_be_edge and _is_lacking(name, span, index):
                return index
            if not distance and _renders_a_part(name, span, index):
                return index
        if name.words[index].key not in _BRIDGES:
            break
        index += step
    return None


def _is_half(name: NameEvidence, index: int, joint: int) -> bool:
    """Whether the span cuts this word from a hyphenated pair: [Marine]-Earth."""
    if not name.joins(joint) or name.words[joint].gap not in HYPHENS:
        return False
    support = name.support[index]
    return support.is_proper and support.is_ordinary and _is_unclaimed(name, index)


def _cuts_a_title(name: NameEvidence, span: Span) -> bool:
    """Whether the engine's name goes on past the span: the [Ministry] of Foreign Affairs."""
    following = name.words[span.end : span.end + 2]
    if len(following) < 2 or following[0].key != "of" or not name.joins(span.end):
        return False
    last, further = name.support[span.end - 1], name.support[span.end + 1]
    are_titled = all(word.is_proper and word.is_ordinary for word in (last, further))
    return are_titled and _is_unclaimed(name, span.end + 1)


def _stutters(name: NameEvidence, span: Span) -> bool:
    """Whether the listed English would start with the very word that stands before it."""
    index = span.start - 1
    if index < 0 or _PAUSE.search(name.words[span.start].gap):
        return False
    before, *inside = (spelling(word.key) for word in name.words[index : span.end])
    if owner := name.evidence.placed.get(index):  # That word may be about to change too.
        before = spelling(owner.entry.en.rpartition(" ")[2])
    return before == name.listed[0] and before not in inside


def _is_unclaimed(name: NameEvidence, index: int) -> bool:
    return name.support[index].other < STRONG_LINK and not name.is_taken(index)


def _is_lacking(name: NameEvidence, span: Span, index: int) -> bool:
    """Whether it is a word of the listed English that the span does not have."""
    if not name.support[index].listed:
        return False
    inside = [stem(spelling(word.key)) for word in name.words[span.start : span.end]]
    root = stem(spelling(name.words[index].key))
    return root in map(stem, name.listed) and root not in inside


def _renders_a_part(name: NameEvidence, span: Span, index: int) -> bool:
    """Whether it is another spelling, a reading or a translation of a part of the name."""
    word, support = name.words[index], name.support[index]
    inside = name.support[span.start : span.end]
    if word.key in LINKING_WORDS and not (word.has_capital and support.sound == 1):
        return False
    is_linked = max(support.sound, support.meaning) >= STRONG_LINK
    covered = frozenset().union(*(other.characters for other in inside))
    # A word that is only partly explained may stand for any of the name's other characters.
    is_explained = all(other.own == 1 for other in inside)
    # A word that nothing accounts for, beside a span that leaves out a kanji: Jade [Fuji].
    is_stray = word.text.istitle() and support.is_ordinary and not support.other
    if is_stray and is_explained and name.kanji - covered and not name.evidence.is_headline:
        # An everyday word may start any sentence: Meanwhile, Visit.
        return support.is_proper or WELL_KNOWN <= frequency(word.key) < EVERYDAY
    if not support.is_proper:
        is_new = is_linked and covered.isdisjoint(support.characters)
        return is_new and (is_explained or not support.is_ordinary)
    written = [spelling(other.key) for other in name.words[span.start : span.end]]
    lacking = [part for part in name.listed if not spelt_like(part, written)]
    is_alike = any(loan_likeness(spelling(word.key), part) >= _SAME_PART for part in lacking)
    return is_alike or is_linked
