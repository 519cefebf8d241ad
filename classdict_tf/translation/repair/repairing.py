"""Mending the names of one segment's finished English."""

import enum
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from classdict_tf.dictionary.entries import Entry, Mention
from classdict_tf.text.families import DEFAULT_FAMILIES, PEOPLE
from classdict_tf.text.spans import Span, splice
from classdict_tf.translation.articles import replace_name
from classdict_tf.translation.repair.checking import holds_name, is_reversed
from classdict_tf.translation.repair.lookups import is_ordinary
from classdict_tf.translation.repair.placing import place_names
from classdict_tf.translation.repair.searching import locate_wrong_names
from classdict_tf.translation.repair.words import has_markup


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
    seen.update(mention.entry.en for mention in placed)
    checked = {mention: CheckedName(mention, Outcome.RIGHT) for mention in placed}
    changes = {}
    for mention, place in placed.items():
        if is_reversed(mention.entry.en, place.of(english)) and not has_markup(place, english):
            checked[mention] = CheckedName(mention, Outcome.REPAIRED, place.of(english))
            changes[place] = mention.entry

    for mention, (chance, places) in locate_wrong_names(japanese, mentions, english, placed):
        entry = mention.entry
        written = places[0].of(english) if places else ""
        if not places:
            outcome = Outcome.RIGHT if _is_there(entry, english, seen) else Outcome.UNSURE
            checked[mention] = CheckedName(mention, outcome, confidence=chance)
        elif holds_name(entry.en, f"A {written}") or written in _short_forms(entry, seen):
            checked[mention] = CheckedName(mention, Outcome.RIGHT)
        else:
            checked[mention] = CheckedName(mention, Outcome.REPAIRED, written, chance)
            changes |= dict.fromkeys(places, entry)
            seen.add(entry.en)
    return Repaired(_rewritten(english, changes), [checked[mention] for mention in mentions])


def _rewritten(english: str, changes: Mapping[Span, Entry]) -> str:
    edits, done = [], 0
    for place, entry in sorted(changes.items(), key=lambda item: (item[0].start, -item[0].end)):
        if place.start >= done:  # Otherwise it is inside a longer name, which holds it.
            drops_the = _drops_the(entry, place.of(english))
            edits.append(replace_name(english, place, entry.en, drops_the, done))
            done = edits[-1][0].end
    return splice(english, edits)[0]


def _drops_the(entry: Entry, written: str) -> bool:
    """Whether a plain name replaces a description, as Tonegawa does the Tone River."""
    is_one_word = entry.en.istitle() and " " not in entry.en and not entry.en.endswith("s")
    return (is_one_word or _is_person(entry)) and is_ordinary(written.split()[-1].lower())


def _is_person(entry: Entry) -> bool:
    return DEFAULT_FAMILIES.get(entry.word_class) == PEOPLE


def _short_forms(entry: Entry, seen: set[str]) -> list[str]:
    """What a person may be called once the full name has been given."""
    parts = entry.en.split()
    return [parts[0], parts[-1]] if entry.en in seen and _is_person(entry) and parts else []


def _is_there(entry: Entry, english: str, seen: set[str]) -> bool:
    return any(holds_name(form, english) for form in [entry.en, *_short_forms(entry, seen)])
