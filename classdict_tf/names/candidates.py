"""Within one sentence pair: the English names, and the Japanese words that each translates."""

import functools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from classdict_tf.text.english import FUNCTION_WORDS, SENTENCE_ENDS
from classdict_tf.text.japanese import KANJI, KATAKANA, Morpheme
from classdict_tf.text.name_words import DERIVING_SUFFIXES, HEAD_WORDS, HEADS, HONORIFIC
from classdict_tf.text.sounds import likeness
from classdict_tf.text.spans import Span

TITLES = frozenset(
    """mr mrs ms miss dr prof professor president sir uncle aunt captain doctor governor senator
    prime minister mayor general""".split()
)
_CAPITALISED_ANYWAY = frozenset(
    """monday tuesday wednesday thursday friday saturday sunday january february march april june
    july august september october november december ok tv god mom dad""".split()
)
_JOINERS = frozenset("of no de da del van von la le &".split())
_NOT_IN_NAMES = DERIVING_SUFFIXES | set(
    """たち 達 ら 等 兄 姉 先生 夫人 教授 博士
    主任 課長 部長 社長 会長 選手 監督 首相 大統領 知事""".split()
)
_INNER = frozenset("の・=ノ")
_KATAKANA_JOINT = re.compile(f"[{KATAKANA}]{{2}}|[A-Za-z]{{2}}")
_KANJI_JOINT = re.compile(f"[{KANJI}]{{2}}")
_LETTER_WORD = re.compile("[A-Z]-[a-z]+")  # T-shirt
_MAX_WORDS = 7  # Of a Japanese name.
# Unrelated words sound about 0.4 alike, so only likeness above this floor adds to the score.
_SOUND_FLOOR, _SOUND_WEIGHT = 0.55, 2.5
# A rare name is often misaligned. If the linked words sound less alike than the first figure,
# unlinked ones that reach the second may replace them, and are forgiven some of their score.
_UNCONVINCING_SOUND, _CONVINCING_SOUND, _MISALIGNMENT_ALLOWANCE = 0.7, 0.85, 0.5
# A candidate loses this much if it leaves a kanji stranded, unless it sounds this exact.
_STRANDING_COST, _EXACT_SOUND = 0.6, 0.95


class Candidate(NamedTuple):
    ja: Span  # In tokens.
    en: Span
    linked: float  # How well the word alignment agrees, from 0 to 1.
    sound: float

    @property
    def score(self) -> float:
        return self.linked + _SOUND_WEIGHT * max(self.sound - _SOUND_FLOOR, 0)


def english_names(words: Sequence[str], usual_case: Mapping[str, str]) -> Iterator[Span]:
    """Runs of capitalised words, without titles. `usual_case` decides at a sentence's start."""
    start = end = -1
    for index, word in enumerate([*words, "."]):
        lower = word.lower()
        opens = index == 0 or words[index - 1] in SENTENCE_ENDS or words[index - 1] == '"'
        inside = end == index
        if opens and lower not in usual_case:  # "Lake Biwa", but not "Ask Tom".
            counts = lower in HEAD_WORDS and "".join(words[index + 1 : index + 2])[:1].isupper()
        else:
            counts = word[0].isupper() and lower not in FUNCTION_WORDS
            counts &= not _LETTER_WORD.fullmatch(word)
        if (
            counts
            and lower not in _CAPITALISED_ANYWAY
            and (inside or lower.rstrip(".") not in TITLES)
        ):
            start, end = index if start < 0 else start, index + 1
        elif start >= 0 and not (inside and lower in _JOINERS):
            yield Span(start, end)
            start = end = -1


def best_candidate(
    japanese: Sequence[Morpheme], english: Sequence[str], run: Span, links: Sequence[Sequence[int]]
) -> Candidate | None:
    """The Japanese words that best translate a run of English ones."""
    linked = {source for source, target in links if run.start <= target < run.end}
    best = _best(japanese, english, run, links, linked)
    if best is None or best.sound < _UNCONVINCING_SOUND:
        others = {
            index for index, word in enumerate(japanese) if word.is_proper or not word.reading
        }
        other = _best(japanese, english, run, links, others - linked)
        to_beat = best.score - _MISALIGNMENT_ALLOWANCE if best else -math.inf
        if other and other.sound >= _CONVINCING_SOUND and other.score > to_beat:
            return other
    return best


def _best(
    japanese: Sequence[Morpheme],
    english: Sequence[str],
    run: Span,
    links: Sequence[Sequence[int]],
    anchors: set[int],
) -> Candidate | None:
    spans = _spans_around(japanese, anchors)
    if not spans:
        return None
    low, high = spans[0].start, max(span.end for span in spans)  # No other link can matter.
    links = [(s, t) for s, t in links if low <= s <= high or run.start <= t <= run.end]
    follows = "".join(english[run.end : run.end + 1])
    nearby = {follows, *(word.lower() for word in english[run.start : run.end])}
    # Comparing sounds is slow, so it is skipped where even the same sound could not win.
    ceilings = []
    for span in spans:
        heads = HEADS.get(japanese[span.end - 1].surface, ())
        target = Span(run.start, run.end + (follows in heads))  # "the Ouchi clan"
        # A head on one side only means that the name is cut short on the other.
        after = HEADS.get(japanese[span.end].surface, ()) if span.end < len(japanese) else ()
        linked = _agreement(span, target, links) - (not nearby.isdisjoint(after))
        ceilings.append(Candidate(span, target, linked, sound=1.0))
    best = None
    for ceiling in sorted(ceilings, key=lambda candidate: -candidate.linked):
        if best and ceiling.score < best.score:
            break
        span, target, linked, _ = ceiling
        sound = likeness(japanese[span.start : span.end], english[target.start : target.end])
        strands = sound < _EXACT_SOUND and _strands_kanji(japanese, span, target, links)
        found = Candidate(span, target, linked - _STRANDING_COST * strands, sound)
        if not best or (found.score, best.ja) > (best.score, found.ja):  # The first wins a tie.
            best = found
    return best


def _strands_kanji(
    words: Sequence[Morpheme], source: Span, target: Span, links: Sequence[Sequence[int]]
) -> bool:
    """Whether the next word is kanji that no other English explains: 杉原定 without its 利."""
    if source.end == len(words) or not _is_nominal(words[source.end]):
        return False
    joint = words[source.end - 1].surface[-1] + words[source.end].surface[0]
    explained = any(s == source.end and not target.start <= t < target.end for s, t in links)
    return bool(_KANJI_JOINT.match(joint)) and not explained


def _agreement(source: Span, target: Span, links: Sequence[Sequence[int]]) -> float:
    """The share of both sides' words that link to the other side, less links that lead out."""
    (start, end), (first, last) = source, target
    sources, targets, leaving = set(), set(), 0
    for s, t in links:
        if first <= t < last and start <= s < end:
            sources.add(s)
            targets.add(t)
        elif first <= t < last or start <= s < end:
            leaving += 1
    return (len(sources) + len(targets)) / (end - start + last - first + 0.5 * leaving)


def _spans_around(words: Sequence[Morpheme], anchors: set[int]) -> list[Span]:
    """Stretches of nouns that hold an anchor and cut no run of katakana."""
    spans = set()
    for anchor in anchors:
        low = high = anchor
        if not _is_nominal(words[anchor]):
            continue
        while low > anchor - _MAX_WORDS and low > 0 and _joins(words[low - 1]):
            low -= 1
        while high < anchor + _MAX_WORDS and high + 1 < len(words) and _joins(words[high + 1]):
            high += 1
        starts = [i for i in range(low, anchor + 1) if _is_nominal(words[i]) and _is_edge(words, i)]
        ends = [
            i
            for i in range(anchor + 1, high + 2)
            if _is_nominal(words[i - 1]) and _is_edge(words, i)
        ]
        spans |= {Span(start, end) for start in starts for end in ends if end - start <= _MAX_WORDS}
    return sorted(spans)


@functools.lru_cache(maxsize=1 << 17)
def _is_nominal(word: Morpheme) -> bool:
    if not word.surface[0].isalnum():
        return False
    if word.surface in _NOT_IN_NAMES or word.surface in _INNER or HONORIFIC.fullmatch(word.surface):
        return False
    nominal = word.tag.startswith(("名詞", "接頭辞", "接尾辞-名詞的", "記号", "形状詞-一般"))
    return nominal or bool(_KATAKANA_JOINT.match(word.surface))


def _joins(word: Morpheme) -> bool:
    return word.surface in _INNER or _is_nominal(word)


def _is_edge(words: Sequence[Morpheme], index: int) -> bool:
    if index in (0, len(words)):
        return True
    return not _KATAKANA_JOINT.match(words[index - 1].surface[-1] + words[index].surface[0])
