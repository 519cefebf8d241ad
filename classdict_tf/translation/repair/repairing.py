"""Mending the names of one segment's finished English."""

import enum
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from classdict_tf.dictionary.entries import Entry, Mention
from classdict_tf.text.english import without_article
from classdict_tf.text.families import DEFAULT_FAMILIES
from classdict_tf.text.spans import Span, splice
from classdict_tf.translation.repair.checking import holds_name, is_reversed
from classdict_tf.translation.repair.evidence import Evidence
from classdict_tf.translation.repair.grammar import replacement
from classdict_tf.translation.repair.model import probabilities
from classdict_tf.translation.repair.placing import place_names, words_within
from classdict_tf.translation.repair.words import OPAQUE, words_of

SURE = 0.6  # A span is replaced only if it is this likely to be the name.
# Log-odds added to "no span" if the name is in the English already, where a pronoun may repeat it.
_DOUBT_OF_A_REPEAT = 2.0
# Evidence is gathered this far to each side of a name, which bounds the work in a long segment.
_CHARACTERS_AROUND, _WORDS_AROUND = 300, 200


class Outcome(enum.StrEnum):
    RIGHT = "right"
    REPAIRED = "repaired"
    UNSURE = "unsure"  # The name is wrong or missing, and nothing was changed for it.


class CheckedName(NamedTuple):
    mention: Mention
    outcome: Outcome
    replaced: str = ""  # What the engine had written, if it was repaired.
    confidence: float = 1.0  # The chance of the likeliest span, if one was looked for.


class Repaired(NamedTuple):
    text: str
    names: list[CheckedName]  # One for each mention, in order.


class _Guess(NamedTuple):
    chance: float
    place: Span  # Of characters in the English.


def repair_names(
    japanese: str, mentions: Sequence[Mention], english: str, seen: set[str]
) -> Repaired:
    """Replaces what the engine made of each name that `english` lacks, where that is clear.

    `seen` has the English of the names that the document has given in full so far, and this
    segment's are added to it. Markup and codes never change.
    """
    if not mentions:
        return Repaired(english, [])
    placed = place_names(japanese, mentions, english)
    checked = {mention: CheckedName(mention, Outcome.RIGHT) for mention in placed}
    edits = []
    for mention, place in placed.items():
        written = place.of(english)
        if is_reversed(mention.entry.en, written) and not _has_markup(place, english):
            checked[mention] = CheckedName(mention, Outcome.REPAIRED, written)
            edits.append(replacement(english, place, mention.entry.en, _is_person(mention.entry)))
    seen.update(mention.entry.en for mention in placed)

    missing = [mention for mention in mentions if mention not in placed]
    guesses = _guesses(japanese, mentions, english, placed, missing)
    while guesses:
        mention = max(guesses, key=lambda mention: guesses[mention].chance)
        (chance, place), entry = guesses.pop(mention), mention.entry
        if chance < SURE or _has_markup(place, english):
            outcome = Outcome.RIGHT if _is_there(entry, english, seen) else Outcome.UNSURE
            checked[mention] = CheckedName(mention, outcome, confidence=chance)
            continue
        placed[mention] = place
        if entry.en in seen and place.of(english) in _short_forms(entry):
            checked[mention] = CheckedName(mention, Outcome.RIGHT)
        else:
            checked[mention] = CheckedName(mention, Outcome.REPAIRED, place.of(english), chance)
            edits.append(replacement(english, place, entry.en, _is_person(entry)))
            seen.add(entry.en)
        losers = [other for other, guess in guesses.items() if guess.place.overlaps(place)]
        guesses |= _guesses(japanese, mentions, english, placed, losers)
    return Repaired(splice(english, edits)[0], [checked[mention] for mention in mentions])


def _guesses(
    japanese: str,
    mentions: Sequence[Mention],
    english: str,
    placed: dict[Mention, Span],
    wanted: Iterable[Mention],
) -> dict[Mention, _Guess]:
    """The likeliest span for each of the wanted mentions."""
    words, guesses = words_of(english), {}
    present = {mention.entry.en for mention in placed}
    evidence = None
    for mention in wanted:
        start = _window_start(mention.span.start, len(japanese), _CHARACTERS_AROUND)
        window = Span(start, max(start + 2 * _CHARACTERS_AROUND, mention.span.end))
        middle = mention.span.start * len(words) // len(japanese)
        first = _window_start(middle, len(words), _WORDS_AROUND)
        nearby = words[first : first + 2 * _WORDS_AROUND]
        shifted = {m: m._replace(span=m.span.shifted(-start)) for m in mentions}
        if not evidence or window.end - start < len(japanese) or len(nearby) < len(words):
            owners = {i: shifted[m] for m, at in placed.items() for i in words_within(at, nearby)}
            inside = [shifted[m] for m in mentions if window.covers(m.span)]
            evidence = Evidence(window.of(japanese), inside, nearby, owners)
        candidates = evidence.candidates(shifted[mention])
        chances = probabilities(candidates, _DOUBT_OF_A_REPEAT * (mention.entry.en in present))
        places = [
            Span(nearby[c.words.start].span.start, nearby[c.words.end - 1].span.end)
            for c in candidates
        ]
        guesses[mention] = max(map(_Guess, chances, places), default=_Guess(0.0, Span(0, 0)))
    return guesses


def _window_start(middle: int, length: int, around: int) -> int:
    return max(0, min(middle - around, length - 2 * around))


def _has_markup(place: Span, english: str) -> bool:
    words = words_of(english)
    return any(OPAQUE in words[index].gap for index in words_within(place, words)[1:])


def _is_person(entry: Entry) -> bool:
    return DEFAULT_FAMILIES.get(entry.word_class) == "person"


def _short_forms(entry: Entry) -> list[str]:
    """What a person may be called once the full name has been given."""
    parts = without_article(entry.en).split()
    return [parts[0], parts[-1]] if _is_person(entry) and len(parts) > 1 else []


def _is_there(entry: Entry, english: str, seen: set[str]) -> bool:
    forms = [entry.en, *(_short_forms(entry) if entry.en in seen else ())]
    return any(holds_name(form, english) for form in forms)
