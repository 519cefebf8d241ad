"""What is known of each word of the English, with regard to one name of the Japanese."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from classdict_tf.dictionary.entries import Mention
from classdict_tf.names.katakana import frequency
from classdict_tf.text.english import FUNCTION_WORDS, without_article
from classdict_tf.text.japanese import JAPANESE, KANJI, KATAKANA
from classdict_tf.text.name_words import PERSONAL_SUFFIX, TITLES
from classdict_tf.text.sounds import spelling
from classdict_tf.text.spans import Span, covered
from classdict_tf.translation.repair import lookups
from classdict_tf.translation.repair.links import Link, Links
from classdict_tf.translation.repair.words import OPAQUE, Word, split_words

_JOINING_GAP = re.compile("[-‐‑–'’·・=]?")
HYPHENS = frozenset("-‐‑")
_OPENS = re.compile("""[“"‘'「『《<＜\\[]$""")
_OPENS_SINGLY = re.compile("‘| '")
_CAMEL_CASE = re.compile("(?<=[A-Za-z][a-z])(?=[A-Z][a-z]{2})")  # Between My and Number.
_KANJI = re.compile(f"[{KANJI}]")
_CONTENT = re.compile(f"[{KANJI}{KATAKANA}A-Za-z]")
_CLOSES = re.compile("""[,.!?]?(?:[”"」』》>＞\\]]|[’'].)""")
_QUOTATION_MARKS = frozenset('「」 『』 “” "" <> 〈〉 《》 【】'.split())
_STARTS_SENTENCE = re.compile("""[.!?:“"]""")
_NUMBER = re.compile(
    r"\d|^(?:(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber"
    r"|[A-Z][a-z]{2,5}day)$"
)
TITLE_WORDS = frozenset(title.rstrip(".").lower() for title in TITLES)
_ABBREVIATION = re.compile(r"(?:.\.)*.|Mt|St|Co|Inc|Ltd|Corp|Jr|No")
LINKING_WORDS = FUNCTION_WORDS | {"s", "d", "ll", "m", "re", "ve"}
EXTRA_WORDS = 4  # A span may have this many more words than the listed English.
_SIMILAR = 0.6  # Words that are less alike than this are unrelated.
STRONG_LINK = 0.7
# In a headline, this many and this share of the ordinary words have capitals, which mean nothing.
_HEADLINE_WORDS, _HEADLINE_SHARE = 5, 0.85
_NEARBY_CHARACTERS = 6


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
        common = [w for w in words if w.key not in LINKING_WORDS and lookups.is_ordinary(w.key)]
        capitals = sum(word.has_capital for word in common)
        self.is_headline = capitals >= _HEADLINE_WORDS and capitals >= _HEADLINE_SHARE * len(common)
        self.has_single_quotes = any(_OPENS_SINGLY.search(word.gap) for word in words)
        self.word_links = [self._links_of(index) for index in range(len(words))]
        self.content = {character.start() for character in _CONTENT.finditer(self.links.text)}
        strong = (k.span for links in self.word_links for k in links if k.strength >= STRONG_LINK)
        self.linked = covered(strong)

    def _links_of(self, index: int) -> list[Link]:
        if index in self.placed:
            span = self.spans.get(self.placed[index])
            return [Link(span, 1, True)] if span else []
        used = [self.spans[mention] for mention in self.placed.values() if mention in self.spans]
        links = self.links.of(self.words[index])
        return [link for link in links if not any(span.covers(link.span) for span in used)]


class NameEvidence:
    """The evidence for one mention."""

    def __init__(self, evidence: Evidence, mention: Mention) -> None:
        self.evidence, self.words = evidence, evidence.words
        self.span, self.japanese = evidence.spans[mention], evidence.links.text
        self.english = without_article(mention.entry.en)
        self.listed = _spellings(self.english)
        settled = {mention, *evidence.placed.values()}
        self.rivals = [_spellings(m.entry.en) for m in evidence.spans if m not in settled]
        self.rivals = [rival for rival in self.rivals if rival != self.listed]
        self.kanji = {kanji.start() for kanji in _KANJI.finditer(self.japanese, *self.span)}
        self._repeats = [span for m, span in evidence.spans.items() if m.entry == mention.entry]
        self.support = [self._support(index) for index in range(len(self.words))]
        self.strays = [s.is_proper * (1 - s.other) for s in self.support]
        content = [
            s for s, w in zip(self.support, self.words, strict=True) if w.key not in LINKING_WORDS
        ]
        # The share of the English that the Japanese accounts for. A poor engine drops more names.
        self.faithfulness = (sum(max(s.own, s.other) for s in content) + 1) / (len(content) + 2)
        self.translated = self._share_translated(Span(0, len(self.japanese)))
        self.translated_nearby = self._share_translated(
            Span(self.span.start - _NEARBY_CHARACTERS, self.span.end + _NEARBY_CHARACTERS)
        )
        before, after = self.japanese[: self.span.start], self.japanese[self.span.end :]
        self.is_quoted = before[-1:] + after[:1] in _QUOTATION_MARKS
        self.known = _known_translations(self.span.of(self.japanese))
        self.is_word = self.span in evidence.links.common_words
        self.is_titled = bool(PERSONAL_SUFFIX.match(after))
        self.quotations = list(self._quotations()) if self.is_quoted else []

    def _support(self, index: int) -> Support:
        word, links = self.words[index], self.evidence.word_links[index]
        is_ordinary = _is_ordinary(word)
        has_title = index > 0 and self.words[index - 1].key in TITLE_WORDS
        starts = not index or (_STARTS_SENTENCE.search(word.gap) and not has_title)
        may_be_forced = (starts or self.evidence.is_headline) and word.text.istitle()
        is_proper = word.has_capital and word.key != "i" and not (may_be_forced and is_ordinary)
        inside = [link for link in links if self.span.covers(link.span)]
        outside = [link for link in links if not any(map(link.span.overlaps, self._repeats))]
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
            if link.strength >= STRONG_LINK
        ]
        return Support(
            listed,
            sound,
            meaning,
            max(listed, sound, meaning),
            1.0 if word.key in TITLE_WORDS else other,
            frozenset(covered(strong)),
            math.exp(-min(distances, default=math.inf) / _NEARBY_CHARACTERS),
            is_proper,
            is_ordinary,
        )

    def _share_translated(self, part: Span) -> float:
        """How much of the other Japanese the English has. Names are mostly lost with a clause."""
        content = self.evidence.content.intersection(range(*part)).difference(range(*self.span))
        return (len(content & self.evidence.linked) + 1) / (len(content) + 2)

    def _quotations(self) -> Iterator[Span]:
        longest = 2 * len(self.listed) + EXTRA_WORDS
        for first, word in enumerate(self.words):
            if not _OPENS.search(word.gap) or (first and word.gap == "'"):
                continue
            for end in range(first + 1, min(len(self.words), first + longest) + 1):
                if self.is_taken(end - 1):
                    break
                if end == len(self.words) or _CLOSES.match(self.words[end].gap):
                    is_possessive = end - first > 1 and self.words[end - 1].key == "s"
                    yield Span(first, end - 1 if is_possessive else end)
                    break

    def is_taken(self, index: int) -> bool:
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

    def joins(self, index: int) -> bool:
        """Whether this word and the one before it can be in the same name."""
        if not 0 < index < len(self.words):
            return False
        gap, previous = self.words[index].gap.replace(OPAQUE, "").strip(), self.words[index - 1]
        if gap in (".", ".,") and _ABBREVIATION.fullmatch(previous.text):
            return True
        if self.words[index].gap in ("' ", "’ "):  # A plural's possessive, or a quotation's end.
            return previous.key.endswith("s") and not self.evidence.has_single_quotes
        if self.words[index].gap in (" - ", " – ", " '"):
            return False
        return bool(_JOINING_GAP.fullmatch(gap)) or gap in self.english


def _is_ordinary(word: Word) -> bool:
    """JMdict's glosses lack forms such as took and bigger, which their lower case gives away."""
    if lookups.is_ordinary(word.key) or word.key.isdigit():
        return True
    return word.text.islower() and word.gap not in HYPHENS and frequency(word.key) > 0


def _spellings(english: str) -> list[str]:
    words = split_words(_CAMEL_CASE.sub(" ", without_article(english)))
    return [spelling(word.key) or word.key for word in words] or [english]


def _known_translations(name: str) -> dict[str, float]:
    """The gazetteer's English for the name, or for all but one end, and the share it covers."""
    parts = [name[1:], name[:-1]] if len(name) > 2 else []
    return {en: len(ja) / len(name) for ja in [*parts, name] for en in lookups.translations(ja)}


def _likeness(word: Word, parts: Sequence[str]) -> float:
    letters = spelling(word.key)
    if word.key in LINKING_WORDS:
        is_marked = word.has_capital or word.gap in HYPHENS
        return float(letters == parts[0] or (letters in parts and is_marked))
    return spelt_like(letters, parts)


def spelt_like(letters: str, parts: Sequence[str]) -> float:
    """How well one word matches any of these, or a piece of them written together."""
    if len(letters) >= 4 and letters in "".join(parts):
        return 1.0 if letters in parts else 0.9
    best = max((Indel.normalized_similarity(letters, part) for part in parts), default=0.0)
    return best if best >= _SIMILAR else 0.0


def _count_places(spans: Sequence[Span]) -> int:
    """How many of the spans can be chosen without overlaps."""
    count = end = 0
    for span in sorted(spans, key=lambda span: span.end):
        if span.start >= end:
            count, end = count + 1, span.end
    return count
