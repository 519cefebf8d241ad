"""The spans of English that may be what an engine made of a name, and the evidence for each."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from classdict_tf.dictionary.entries import Mention
from classdict_tf.text.english import FUNCTION_WORDS, without_article
from classdict_tf.text.japanese import JAPANESE, KATAKANA
from classdict_tf.text.name_words import HEAD_WORDS, PERSONAL_SUFFIX, TITLES
from classdict_tf.text.sounds import spelling
from classdict_tf.text.spans import Span
from classdict_tf.translation.repair import lookups
from classdict_tf.translation.repair.links import Link, Links, loan_likeness
from classdict_tf.translation.repair.words import OPAQUE, Word, split_words

_JOINING_GAP = re.compile("[-‐‑–'’·・=]?")
_HYPHENS = frozenset("-‐‑")
_OPENS = re.compile("""[“"‘'「『《<＜\\[]$""")
_CLOSES = re.compile("""[,.!?]?(?:[”"」』》>＞\\]]|[’'].)""")
_QUOTATION_MARKS = frozenset('「」 『』 “” "" <> 〈〉 《》 【】'.split())
_STARTS_SENTENCE = re.compile("""[.!?:“"]""")
_NUMBER = re.compile(
    r"\d|^(?:(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber"
    r"|[A-Z][a-z]{2,5}day)$"
)
_VERB = re.compile("[A-Za-z][a-z]{2,}(?:ed|ing)")
_LOANWORD = re.compile(f"[{KATAKANA}]")
_TITLES = frozenset(title.rstrip(".").lower() for title in TITLES)
_ABBREVIATION = re.compile(r"(?:.\.)*.|Mt|St|Co|Inc|Ltd|Corp|Jr|No")
_LINKING_WORDS = FUNCTION_WORDS | {"s", "d", "ll", "m", "re", "ve"}
_EXTRA_WORDS = 4  # A span may have this many more words than the listed English.
_SIMILAR = 0.6  # Words that are less alike than this are unrelated.
_STRONG_LINK = 0.7
# In a headline, this many and this share of the ordinary words have capitals, which mean nothing.
_HEADLINE_WORDS, _HEADLINE_SHARE = 5, 0.85
_NEARBY_WORDS, _NEARBY_CHARACTERS = 4, 6


class Support(NamedTuple):
    """What is known of one English word, with regard to one name. Numbers are from 0 to 1."""

    listed: float  # It is like a word of the listed English.
    sound: float  # It can be a reading of the name's Japanese.
    meaning: float  # It can be a translation of it.
    own: float  # The greatest of those three.
    other: float  # The rest of the Japanese, or another name, accounts for it.
    characters: frozenset[int]  # The name's characters that account for it.
    nearness: float  # The Japanese that accounts for it is close to the name.
    is_proper: bool  # It has a capital that no start of a sentence explains.
    is_ordinary: bool


class Candidate(NamedTuple):
    words: Span  # Indices of words.
    features: dict[str, float]


class Evidence:
    """A Japanese sentence and its English, linked word by word."""

    def __init__(
        self,
        japanese: str,
        mentions: Sequence[Mention],
        words: Sequence[Word],
        placed: Mapping[int, Mention],
    ) -> None:
        """`placed` has the indices of the words that are known to be a mention's English."""
        self.words, self.placed = words, placed
        self.links = Links(japanese, [mention.span for mention in mentions])
        self.spans = {mention: self.links.folded(mention.span) for mention in mentions}
        self.counts = Counter(word.key for at, word in enumerate(words) if at not in placed)
        common = [w for w in words if w.key not in _LINKING_WORDS and lookups.is_ordinary(w.key)]
        capitals = sum(word.has_capital for word in common)
        self.is_headline = capitals >= _HEADLINE_WORDS and capitals >= _HEADLINE_SHARE * len(common)
        self.word_links = [self._links_of(index) for index in range(len(words))]

    def _links_of(self, index: int) -> list[Link]:
        if index in self.placed:
            span = self.spans.get(self.placed[index])
            return [Link(span, 1, True)] if span else []
        used = [self.spans[mention] for mention in self.placed.values() if mention in self.spans]
        links = self.links.of(self.words[index])
        return [link for link in links if not any(span.covers(link.span) for span in used)]

    def candidates(self, mention: Mention) -> list[Candidate]:
        name = _Name(self, mention)
        return [Candidate(span, name.features(span)) for span in name.spans()]


class _Name:
    """The evidence for one mention."""

    def __init__(self, evidence: Evidence, mention: Mention) -> None:
        self.evidence, self.words = evidence, evidence.words
        self.span, self.japanese = evidence.spans[mention], evidence.links.text
        self.english = without_article(mention.entry.en)
        self.listed = _spellings(self.english)
        settled = {mention, *evidence.placed.values()}
        self.rivals = [_spellings(m.entry.en) for m in evidence.spans if m not in settled]
        self.rivals = [rival for rival in self.rivals if rival != self.listed]
        self.support = [self._support(index) for index in range(len(self.words))]
        self.strays = [s.is_proper * (1 - s.other) for s in self.support]
        content = [
            s for s, w in zip(self.support, self.words, strict=True) if w.key not in _LINKING_WORDS
        ]
        # The share of the English that the Japanese accounts for. A poor engine drops more names.
        self.faithfulness = (sum(max(s.own, s.other) for s in content) + 1) / (len(content) + 2)
        before, after = self.japanese[: self.span.start], self.japanese[self.span.end :]
        self.is_quoted = before[-1:] + after[:1] in _QUOTATION_MARKS
        self.known = _known_translations(self.span.of(self.japanese))
        self.is_word = self.span in evidence.links.common_words
        self.is_titled = bool(PERSONAL_SUFFIX.match(after))
        self.quotations = list(self._quotations()) if self.is_quoted else []

    def _support(self, index: int) -> Support:
        word, links = self.words[index], self.evidence.word_links[index]
        is_ordinary = lookups.is_ordinary(word.key) or word.key.isdigit()
        starts = not index or _STARTS_SENTENCE.search(word.gap)
        may_be_forced = (starts or self.evidence.is_headline) and word.text.istitle()
        is_proper = word.has_capital and word.key != "i" and not (may_be_forced and is_ordinary)
        inside = [link for link in links if self.span.covers(link.span)]
        outside = [link for link in links if not self.span.overlaps(link.span)]
        if index in self.evidence.placed:
            listed, other = 0.0, 1.0
        else:
            listed = _likeness(word, self.listed)
            other = max((link.strength for link in outside), default=0.0)
            places = _count_places([link.span for link in outside if link.strength == other])
            other *= min(1, places / self.evidence.counts[word.key])
            other = max([other, *(_likeness(word, rival) for rival in self.rivals)])
        sound = max((link.strength for link in inside if link.is_by_sound), default=0.0)
        meaning = max((link.strength for link in inside if not link.is_by_sound), default=0.0)
        strong = [link.span for link in inside if link.strength >= max(sound, meaning) - 0.3]
        distances = [
            max(link.span.start - self.span.end, self.span.start - link.span.end)
            for link in outside
            if link.strength >= _STRONG_LINK
        ]
        return Support(
            listed,
            sound,
            meaning,
            max(listed, sound, meaning),
            1.0 if word.key in _TITLES else other,
            frozenset(position for span in strong for position in range(*span)),
            math.exp(-min(distances, default=math.inf) / _NEARBY_CHARACTERS),
            is_proper,
            is_ordinary,
        )

    def spans(self) -> list[Span]:
        """Runs of words that start and end as a name may, and cross no punctuation.

        If the name is in quotation marks, a whole quotation is one too.
        """
        runs = set(self._runs())
        return sorted({run for run in runs if not self._is_partial(run, runs)} | {*self.quotations})

    def _is_partial(self, span: Span, runs: set[Span]) -> bool:
        """Whether it leaves out a capitalised word beside it that only this name accounts for."""
        keys = {word.key for word in self.words[span.start : span.end]}
        for step in (1, 2):
            before, after = span.start - step, span.end + step - 1
            for index, longer in (
                (before, Span(before, span.end)),
                (after, Span(span.start, after + 1)),
            ):
                if longer not in runs or self.words[index].key in keys:
                    continue
                support = self.support[index]
                if support.is_proper and support.own == 1 and support.other < _STRONG_LINK:
                    return True
        return False

    def _quotations(self) -> Iterator[Span]:
        longest = 2 * len(self.listed) + _EXTRA_WORDS
        for first, word in enumerate(self.words):
            if not _OPENS.search(word.gap) or (first and word.gap == "'"):
                continue
            for end in range(first + 1, min(len(self.words), first + longest) + 1):
                if self._is_taken(end - 1):
                    break
                if end == len(self.words) or _CLOSES.match(self.words[end].gap):
                    is_possessive = end - first > 1 and self.words[end - 1].key == "s"
                    yield Span(first, end - 1 if is_possessive else end)
                    break

    def _runs(self) -> Iterator[Span]:
        for first in filter(self._may_be_edge, range(len(self.words))):
            stop = min(len(self.words), first + len(self.listed) + _EXTRA_WORDS)
            for last in range(first, stop):
                if self._is_taken(last) or (last > first and not self._joins(last)):
                    break
                if self._may_be_edge(last):
                    yield Span(first, last + 1)

    def _is_taken(self, index: int) -> bool:
        """Whether the word is another name, or a code or number from elsewhere in the Japanese."""
        word, support = self.words[index], self.support[index]
        is_number = bool(_NUMBER.search(word.text))
        if index in self.evidence.placed or (is_number and support.own < 1):
            return True
        links = self.evidence.word_links[index]
        is_read = any(k.is_by_sound and k.strength == 1 and k.span.covers(self.span) for k in links)
        if is_read and support.own < 1:  # It is a longer word that holds the name: Nihonga.
            return True
        if JAPANESE.search(word.text):
            return word.text not in self.span.of(self.japanese)
        return support.listed < 1 and self.evidence.links.is_copied(word, self.span)

    def _may_be_edge(self, index: int) -> bool:
        word, support = self.words[index], self.support[index]
        if word.key in _LINKING_WORDS or "'" in word.key:
            return support.listed == 1 or (word.text.isupper() and len(word.text) > 1)
        if support.other > support.own and support.is_ordinary and not support.is_proper:
            return word.gap in _HYPHENS
        is_suffix = word.gap in _HYPHENS
        return support.is_proper or support.own > 0 or not support.is_ordinary or is_suffix

    def _joins(self, index: int) -> bool:
        """Whether this word and the one before it can be in the same name."""
        if not 0 < index < len(self.words):
            return False
        gap, previous = self.words[index].gap.replace(OPAQUE, "").strip(), self.words[index - 1]
        if gap in (".", ".,") and _ABBREVIATION.fullmatch(previous.text):
            return True
        if self.words[index].gap in (" - ", " – ", " '", "' ", "’ "):
            return False
        return bool(_JOINING_GAP.fullmatch(gap)) or gap in self.english

    def features(self, span: Span) -> dict[str, float]:
        before = self._neighbour(span.start - 1, span.start)
        after = self._neighbour(span.end, span.end)
        return {
            **self._as_a_whole(span),
            **self._word_by_word(span),
            **self._position(span),
            **{f"before_{name}": value for name, value in before.items()},
            **{f"after_{name}": value for name, value in after.items()},
        }

    def _as_a_whole(self, span: Span) -> dict[str, float]:
        words, supports = self.words[span.start : span.end], self.support[span.start : span.end]
        parts = [spelling(word.key) for word in words]
        written, listed = "".join(parts), "".join(self.listed)
        orders = (listed, "".join(self.listed[::-1]))
        letters = max(Indel.normalized_similarity(written, order) for order in orders)
        characters = frozenset().union(*(support.characters for support in supports))
        found = sum(len(part) * _spelt_like(part, parts) for part in self.listed)
        is_acronym = _abbreviates(self.english, words) or _abbreviates(
            "".join(word.text for word in words), split_words(self.english)
        )
        around = self.support[max(0, span.start - 2) : span.end + 2]
        nearby = frozenset().union(*(s.characters for s in around if s.own > s.other))
        length = max(1, self.span.end - self.span.start)
        is_common = not any(word.has_capital for word in words) and not self.english.islower()
        is_marked = self.is_quoted or self.is_titled
        ratio = math.log((len(written) + 1) / (len(listed) + 1))
        return {
            "same_letters": letters,
            "nearly_same_letters": letters**4,
            "same_consonants": loan_likeness(written, listed) ** 2,
            "japanese_covered": len(characters) / length,
            "japanese_covered_nearby": len(nearby - characters) / length,
            "ordinary_use": float(is_common and self.is_word and not is_marked),
            "english_covered": found / max(1, len(listed)),
            "known_translation": self.known.get(spelling(written), 0.0),
            "acronym": float(is_acronym),
            "longer": max(0, ratio),
            "shorter": max(0, -ratio),
            "name_is_katakana": float(bool(_LOANWORD.search(self.span.of(self.japanese)))),
            "name_is_lower_case": float(self.english.islower()),
            "name_is_short": 1 / length,
        }

    def _word_by_word(self, span: Span) -> dict[str, float]:
        indices = range(*span)
        supports = [self.support[i] for i in indices if self.words[i].key not in _LINKING_WORDS]
        linking = len(indices) - len(supports)
        supports = supports or [self.support[i] for i in indices]
        unexplained = [(s.is_proper, (1 - s.own) * (1 - s.other)) for s in supports]
        edges = span.start, span.end - 1
        first, last = (self.support[index] for index in edges)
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
            "verb_at_edge": float(any(_VERB.fullmatch(self.words[i].text) for i in edges)),
            "proper": sum(s.is_proper for s in supports) / len(supports),
            "starts_proper": float(first.is_proper),
            "ordinary": sum(s.is_ordinary for s in supports) / len(supports),
        }

    def _position(self, span: Span) -> dict[str, float]:
        here = (span.start + span.end) / 2 / len(self.words)
        there = (self.span.start + self.span.end) / 2 / len(self.japanese)
        before = self.support[max(0, span.start - _NEARBY_WORDS) : span.start]
        after = self.support[span.end : span.end + _NEARBY_WORDS]
        has_title = span.start > 0 and self.words[span.start - 1].key in _TITLES
        cuts_quotation = any(span != other and span.overlaps(other) for other in self.quotations)
        outside = [*range(span.start), *range(span.end, len(self.words))]
        return {
            "displacement": abs(here - there),
            "same_context_before": max((s.nearness for s in before), default=0),
            "same_context_after": max((s.nearness for s in after), default=0),
            "both_quoted": float(span in self.quotations),
            "cuts_quotation": float(cuts_quotation),
            "both_titled": float(has_title and self.is_titled),
            "faithful": self.faithfulness,
            "other_strays": math.log1p(sum(self.strays[i] for i in outside)),
        }

    def _neighbour(self, index: int, joint: int) -> dict[str, float]:
        """Signs that the name goes on into the word beside the span."""
        features = dict.fromkeys(("own", "shared", "stray", "hyphen", "head"), 0.0)
        if self._joins(joint) and index not in self.evidence.placed:
            word, support = self.words[index], self.support[index]
            features["own"] = support.own * (1 - support.other)
            features["shared"] = support.own * support.other
            features["stray"] = self.strays[index]
            features["hyphen"] = (self.words[joint].gap in _HYPHENS) * (1 - support.other)
            features["head"] = (word.key in HEAD_WORDS) * (1 - support.other)
        return features


def _spellings(english: str) -> list[str]:
    words = split_words(without_article(english))
    return [spelling(word.key) or word.key for word in words] or [english]


def _known_translations(name: str) -> dict[str, float]:
    """The gazetteer's English for the name, or for all but one end, and the share it covers."""
    parts = [name[1:], name[:-1]] if len(name) > 2 else []
    return {en: len(ja) / len(name) for ja in [*parts, name] for en in lookups.translations(ja)}


def _likeness(word: Word, parts: Sequence[str]) -> float:
    letters = spelling(word.key)
    if word.key in _LINKING_WORDS:
        return float(letters == parts[0] or (letters in parts and word.has_capital))
    return _spelt_like(letters, parts)


def _spelt_like(letters: str, parts: Sequence[str]) -> float:
    """How well one word matches any of these, or a piece of them written together."""
    if len(letters) >= 4 and letters in "".join(parts):
        return 1.0 if letters in parts else 0.9
    best = max((Indel.normalized_similarity(letters, part) for part in parts), default=0.0)
    return best if best >= _SIMILAR else 0.0


def _abbreviates(acronym: str, words: Sequence[Word]) -> bool:
    initials = "".join(word.text[0] for word in words if word.key not in FUNCTION_WORDS)
    return len(initials) > 1 and acronym.replace(".", "") == initials


def _count_places(spans: Sequence[Span]) -> int:
    """How many of the spans can be chosen without overlaps."""
    count = end = 0
    for span in sorted(spans, key=lambda span: span.end):
        if span.start >= end:
            count, end = count + 1, span.end
    return count
