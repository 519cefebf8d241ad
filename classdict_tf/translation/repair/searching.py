"""Finding what an engine made of the names that its English lacks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile, product
from typing import NamedTuple

from rapidfuzz.distance import Indel

from classdict_tf.dictionary.entries import Mention
from classdict_tf.text.english import LOOK_ALIKES, without_article
from classdict_tf.text.japanese import JAPANESE
from classdict_tf.text.normalising import fold
from classdict_tf.text.spans import Span
from classdict_tf.translation.repair.candidates import Candidate, candidates_for
from classdict_tf.translation.repair.checking import find_name, holds_name
from classdict_tf.translation.repair.evidence import Evidence, NameEvidence
from classdict_tf.translation.repair.model import probabilities
from classdict_tf.translation.repair.placing import is_embedded
from classdict_tf.translation.repair.words import Word, has_markup, words_of, words_within

# A span is taken if it is this likely to overlap the name, and this likely to be exactly it.
SURE, SURE_OF_EDGES = 0.6, 0.4
_SURE_OF_COMMON_WORDS = 0.75  # In a poor translation, any stray word may seem to be the name.
_HOPELESS = 0.05
_NEARLY_COPIED = 0.75
# Log-odds added to "no span". The generated cases drop names more often than engines do. But a
# guess may be no name at all, and a pronoun may repeat a name that is in the English already.
_DOUBT, _DOUBT_IF_OPTIONAL = -1.3, 1.0
# Evidence is gathered this far to each side of a name, which bounds the work in a long segment.
_CHARACTERS_AROUND, _WORDS_AROUND = 300, 200
MOST_WRONG_NAMES = 50
_BRACKET = re.compile(r'[()\[\]"“”]')
_UNCLAIMED = 0.3  # With less of a claim from other Japanese, a span can only be this name.


class Located(NamedTuple):
    chance: float
    places: Sequence[Span] = ()  # Of characters, all with the same text. Empty if it is not clear.


def locate_wrong_names(
    japanese: str, mentions: Sequence[Mention], english: str, placed: Mapping[Mention, Span]
) -> Iterator[tuple[Mention, Located]]:
    """Yields each mention that is not `placed`. The surest takes its words first.

    Nothing is looked for in a segment that lacks too many, as each search reads much of it.
    """
    missing = [mention for mention in mentions if mention not in placed]
    if not 0 < len(missing) <= MOST_WRONG_NAMES:
        return
    search = _Search(japanese, mentions, english, placed)
    found = {mention: search.best(mention) for mention in missing}
    has_taken = False
    for mention in sorted(missing, key=lambda mention: -found[mention].chance):
        located = search.taken.get(mention.entry.en, found[mention])
        # With another name's words out of the way, a doubtful place may have become clear.
        may_clear = has_taken and not located.places and located.chance > _HOPELESS
        is_stale = may_clear or not search.is_free(mention, located)
        if is_stale and mention.entry.en not in search.taken:
            located = search.best(mention)
        if located.places:
            has_taken = True
            search.take(mention, located)
        yield mention, located


class _Search:
    def __init__(
        self,
        japanese: str,
        mentions: Sequence[Mention],
        english: str,
        placed: Mapping[Mention, Span],
    ) -> None:
        self.japanese, self.mentions, self.english = japanese, mentions, english
        self.words = words_of(english)
        self.wanted = Counter(m.entry.en for m in mentions if m not in placed)
        self.present = Counter(m.entry.en for m in placed)
        self.owners = {i: m for m, at in placed.items() for i in words_within(at, self.words)}
        # One of these may be the start of a longer name, as Ginza is of Ginza Office.
        self.spare = {
            mention
            for mention, place in placed.items()
            if (name := mention.entry.en) not in self.wanted
            and any(holds_name(name, other) for other in self.wanted)
            and (is_embedded(place, self.words) or self._has_surplus(name))
        }
        self.taken: dict[str, Located] = {}  # Places that wait for another mention of the name.
        self._evidence: dict[tuple[int, int], Evidence] = {}

    def _has_surplus(self, name: str) -> bool:
        return len(find_name(name, self.english)) > self.present[name]

    def is_free(self, mention: Mention, located: Located) -> bool:
        """Whether replacing the places would lose no other name, nor cut a repeat of one."""
        if not located.places:
            return True
        others = (at for name in self.present for at in find_name(name, self.english))
        for other, place in product(others, located.places):
            if place.overlaps(other) and not place.covers(other):
                return False
        indices = (i for place in located.places for i in words_within(place, self.words))
        owners = {self.owners[i] for i in indices if i in self.owners}
        return all(m in self.spare and holds_name(m.entry.en, mention.entry.en) for m in owners)

    def take(self, mention: Mention, located: Located) -> None:
        name = mention.entry.en
        for place in located.places:
            self.owners |= dict.fromkeys(words_within(place, self.words), mention)
        self.taken.pop(name, None)
        if len(located.places) > 1:
            self.taken[name] = located._replace(places=located.places[1:])
        self._evidence.clear()

    def best(self, mention: Mention) -> Located:
        if whole := self._whole_segment(mention):
            located = Located(1.0, [whole])
        elif copies := self._copies(mention):
            located = Located(1.0, copies)
        else:
            located = self._likeliest(mention)
        is_clean = not any(has_markup(place, self.english) for place in located.places)
        return located if is_clean and self.is_free(mention, located) else Located(located.chance)

    def _whole_segment(self, mention: Mention) -> Span | None:
        """All of the English, if it is short and the Japanese is only the name.

        The number of an item in a list is left out.
        """
        rest = self.japanese[: mention.span.start] + self.japanese[mention.span.end :]
        if any(map(str.isalnum, rest)):
            return None
        name = f"{fold(mention.entry.ja)} {mention.entry.en}"
        words = list(
            dropwhile(lambda word: word.key.isdigit() and word.key not in name, self.words)
        )
        longest = len(mention.entry.ja) + len(mention.entry.en.split()) + 1
        if not 0 < len(words) <= longest or any(_BRACKET.search(word.gap) for word in words[1:]):
            return None
        return Span(words[0].span.start, words[-1].span.end)

    def _copies(self, mention: Mention) -> list[Span]:
        """Where the engine left the name in Japanese, perhaps with a character changed."""
        name = mention.span.of(self.japanese)
        if not JAPANESE.search(name) or self.english.isascii():
            return []
        if name in self.english:
            return find_name(name, self.english)
        return [
            word.span
            for word in self.words
            if word.text not in self.japanese
            and Indel.normalized_similarity(word.text, name) >= _NEARLY_COPIED
        ][:1]

    def _likeliest(self, mention: Mention) -> Located:
        nearby, candidates = self._candidates(mention)
        is_needed = mention.entry.is_listed and mention.entry.en not in self.present
        doubt = _DOUBT if is_needed else _DOUBT_IF_OPTIONAL
        chances: dict[Span, float] = defaultdict(float)
        alike: dict[tuple[str, ...], list[Candidate]] = defaultdict(list)
        for candidate, share in zip(candidates, probabilities(candidates, doubt), strict=True):
            if span := candidate.replaces:
                chances[span] += share
                if span == candidate.words:
                    alike[tuple(word.text for word in nearby[slice(*span)])].append(candidate)
        groups = [[span] for span in chances] + [
            [candidate.words for candidate in group]
            for group in alike.values()
            if len(group) > 1 and self._may_all_be(mention, group)
        ]
        spans = max(groups, key=lambda group: sum(map(chances.__getitem__, group)), default=[])
        exact = sum(chances[span] for span in spans)
        chance = sum(share for at, share in chances.items() if any(map(at.overlaps, spans)))
        written = "".join(word.text for at in spans for word in nearby[slice(*at)])
        is_common = written.islower() and not mention.entry.en.islower()
        if chance < (_SURE_OF_COMMON_WORDS if is_common else SURE) or exact < SURE_OF_EDGES:
            return Located(exact)
        places = [Span(nearby[at.start].span.start, nearby[at.end - 1].span.end) for at in spans]
        return Located(exact, places)

    def _may_all_be(self, mention: Mention, group: Sequence[Candidate]) -> bool:
        """Whether spans with the same text can each be the name."""
        if any(a.words.overlaps(b.words) for a, b in zip(group, group[1:], strict=False)):
            return False
        features = group[0].features
        is_unclaimed = features["shared_words"] + features["words_of_others"] < _UNCLAIMED
        is_repeated = is_unclaimed and not features["ordinary"]
        return is_repeated or len(group) <= self.wanted[mention.entry.en]

    def _candidates(self, mention: Mention) -> tuple[Sequence[Word], list[Candidate]]:
        """The words near the name's likely place, and the spans of those words."""
        start = _window_start(mention.span.start, len(self.japanese), _CHARACTERS_AROUND)
        middle = mention.span.start * len(self.words) // len(self.japanese)
        first = _window_start(middle, len(self.words), _WORDS_AROUND)
        window = Span(start, max(start + 2 * _CHARACTERS_AROUND, mention.span.end))
        nearby = self.words[first : first + 2 * _WORDS_AROUND]

        def shifted(other: Mention) -> Mention:
            return other._replace(span=other.span.shifted(-start))

        if (window.end, first) not in self._evidence:
            owners = {
                index: shifted(owner)
                for index in range(len(nearby))
                if (owner := self.owners.get(first + index)) and owner not in self.spare
            }
            inside = [
                shifted(other)
                for other in self.mentions
                if window.covers(other.span) and other not in self.spare
            ]
            evidence = Evidence(window.of(self.japanese), inside, nearby, owners)
            self._evidence = {(window.end, first): evidence}
        name = NameEvidence(self._evidence[window.end, first], shifted(mention))
        return nearby, [
            candidate
            for candidate in candidates_for(name)
            if not _has_look_alike(nearby[slice(*candidate.words)], mention.entry.en)
        ]


def _has_look_alike(words: Sequence[Word], name: str) -> bool:
    """Whether one of them only happens to spell the name, as "will" does Will."""
    lower = without_article(name).lower()
    return lower in LOOK_ALIKES and any(word.text == lower for word in words)


def _window_start(middle: int, length: int, around: int) -> int:
    return max(0, min(middle - around, length - 2 * around))
