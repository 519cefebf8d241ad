"""Mending the names of one segment's finished English."""

import enum
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from classdict_tf.dictionary.entries import Entry, Mention
from classdict_tf.text.families import DEFAULT_FAMILIES, PEOPLE
from classdict_tf.text.japanese import KANJI, KATAKANA
from classdict_tf.text.name_words import HEAD_WORDS
from classdict_tf.text.spans import Span, splice
from classdict_tf.translation.articles import noun_after, replace_name
from classdict_tf.translation.repair.brackets import without_glosses, would_echo
from classdict_tf.translation.repair.checking import (
    ALL_ADJECTIVES,
    adjectives_of,
    holds_name,
    is_reversed,
)
from classdict_tf.translation.repair.lookups import is_ordinary
from classdict_tf.translation.repair.placing import place_names
from classdict_tf.translation.repair.searching import locate_wrong_names
from classdict_tf.translation.repair.unlisted import is_better, may_step_in, own_form
from classdict_tf.translation.repair.words import has_markup, hiding, words_of

# A name that modifies the next word may become an adjective: Christian, Southeast Asian.
_MODIFIES = re.compile(f"[の{KANJI}{KATAKANA}]")
_DERIVING_ENDINGS = frozenset("n ns an ans ian ians ese ites".split())
_NATIONAL = "人"  # After a country's name.
_LISTED_WITH = r"(?:,?(?: and| or)? [A-Z][\w-]+){0,50}"
_NEVER_AFTER_THE = ("Lake ", "Mount ", "Mt. ")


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
    japanese: str, mentions: Sequence[Mention], english: str, seen: set[str], source: str = ""
) -> Repaired:
    """Replaces what the engine made of each name that `english` lacks, where that is clear.

    `seen` has the English of the names that the document has given in full so far, and this
    segment's are added to it. Markup and codes never change. `source` is the Japanese with those
    that were stripped from it.
    """
    if not mentions:
        return Repaired(english, [])
    given, english = english, without_glosses(japanese, english)
    if source and source != japanese:
        english = hiding(_stripped_words(source, japanese, mentions), english)
    placed = place_names(japanese, mentions, english)
    placed |= _plausible_places(mentions, english, placed)
    seen.update(mention.entry.en for mention in placed)
    checked = {mention: CheckedName(mention, Outcome.RIGHT) for mention in placed}
    changes = {}
    for mention, place in placed.items():
        entry, written = mention.entry, place.of(english)
        if entry.is_listed and is_reversed(entry.en, written) and not has_markup(place, english):
            checked[mention] = CheckedName(mention, Outcome.REPAIRED, written)
            changes[place] = entry

    searched = [
        m for m in mentions if m in placed or m.entry.is_listed or may_step_in(m.entry, english)
    ]
    settled = {place: mention.entry.en for mention, place in placed.items()}
    for mention, (chance, places) in locate_wrong_names(japanese, searched, english, placed):
        entry = mention.entry
        places = [at for at in places if not would_echo(entry.en, at, english, settled)]
        written = places[0].of(english) if places else ""
        if not places or not (entry.is_listed or is_better(entry, written, chance)):
            checked[mention] = CheckedName(mention, Outcome.UNSURE, confidence=chance)
        elif _will_do(places[0], english, japanese, mention, seen):
            checked[mention] = CheckedName(mention, Outcome.RIGHT)
        else:
            checked[mention] = CheckedName(mention, Outcome.REPAIRED, written, chance)
            changes |= dict.fromkeys(places, entry)
            settled |= dict.fromkeys(places, entry.en)
            seen.add(entry.en)

    text = _rewritten(given, changes)
    names = [checked.get(m) or CheckedName(m, Outcome.UNSURE, confidence=0.0) for m in mentions]
    # English need not repeat a name as often as Japanese does.
    unsure = {name.mention.entry for name in names if name.outcome is Outcome.UNSURE}
    there = {entry for entry in unsure if _is_there(entry, text, seen)}
    for index, name in enumerate(names):
        if name.outcome is Outcome.UNSURE and name.mention.entry in there:
            names[index] = CheckedName(name.mention, Outcome.RIGHT)
    return Repaired(text, names)


def _stripped_words(source: str, japanese: str, mentions: Sequence[Mention]) -> set[str]:
    """The keys of the codes that only `source` has. An engine copies them, so they are no names."""
    kept = " ".join([japanese, *(mention.entry.en for mention in mentions)])
    keys = {word.key for word in words_of(source) if word.key.isascii()}
    return {key for key in keys - {word.key for word in words_of(kept)} if not is_ordinary(key)}


def _plausible_places(
    mentions: Sequence[Mention], english: str, placed: Mapping[Mention, Span]
) -> dict[Mention, Span]:
    """Where the engine has its own form of an unlisted name, which is as good as our guess."""
    found: dict[Mention, Span] = {}
    for mention in mentions:
        if mention in placed or mention.entry.is_listed:
            continue
        place = own_form(mention.entry, english)
        if place and not any(map(place.overlaps, [*placed.values(), *found.values()])):
            found[mention] = place
    return found


def _will_do(place: Span, english: str, japanese: str, mention: Mention, seen: set[str]) -> bool:
    """Whether what the engine wrote is the name after all, in a short or a derived form."""
    entry, written = mention.entry, place.of(english)
    if holds_name(entry.en, f"A {written}") or written in _short_forms(entry, seen):
        return True
    if _has_its_head(entry.en, english, place.start):
        return True
    # "An American bank" may become "a US bank", but "he is American" must stay.
    is_adjective = written.removesuffix("s") in ALL_ADJECTIVES
    is_noun = written.endswith("s") or japanese.startswith(_NATIONAL, mention.span.end)
    is_modifier = not is_noun and noun_after(english, place.end)
    if is_adjective and not (is_modifier or adjectives_of(entry.en)):
        return True
    is_derived = written.lower().removeprefix(entry.en.lower()) in _DERIVING_ENDINGS
    return is_derived and bool(_MODIFIES.match(japanese, mention.span.end))


def _has_its_head(name: str, english: str, start: int) -> bool:
    """Whether the name is there, with its generic word shared or made an adjective.

    That is so in "Saga and Nagasaki prefectures" and "the Saga Prefectural Government".
    """
    proper, _, head = name.rpartition(" ")
    if not proper or (head := head.lower()) not in HEAD_WORDS:
        return False
    plural = re.sub("(?<=[^aeiou])y$", "ie", head) + "s"
    endings = f"{_LISTED_WITH} (?i:{plural})| (?i:{head.removesuffix('e')}al)"
    return bool(re.compile(rf"{re.escape(proper)}(?:{endings})\b").match(english, start))


def _rewritten(english: str, changes: Mapping[Span, Entry]) -> str:
    edits, done = [], 0
    for place, entry in sorted(changes.items(), key=lambda item: (item[0].start, -item[0].end)):
        if place.start >= done:  # Otherwise it is inside a longer name, which holds it.
            written = place.of(english)
            name = _adjective_for(entry, written) or _in_order(entry, written)
            span, fitted = replace_name(english, place, name, _drops_the(entry, written), done)
            edits.append((span, fitted.upper() if _is_shouted(english, span) else fitted))
            done = span.end
    return splice(english, edits)[0]


def _is_shouted(english: str, place: Span) -> bool:
    """Whether the name stands in a sentence of capitals."""
    return english.isupper() and len(words_of(english)) - len(place.of(english).split()) > 1


def _in_order(entry: Entry, written: str) -> str:
    """A guess of two words keeps the engine's order, which its other names have too."""
    ours, theirs = entry.en.split(), written.title().split()
    if entry.is_listed or len(ours) != 2 or len(theirs) != 2:
        return entry.en
    is_crossed = ours[0] == theirs[1] or ours[1] == theirs[0]
    return " ".join(reversed(ours)) if is_crossed and _is_person(entry) else entry.en


def _adjective_for(entry: Entry, written: str) -> str:
    """The name's adjective, if the engine wrote one for it: South Koreans for Koreans."""
    if written.removesuffix("s") not in ALL_ADJECTIVES or not (forms := adjectives_of(entry.en)):
        return ""
    return f"{forms[0]}s" if written.endswith("s") and forms[0].endswith("n") else forms[0]


def _drops_the(entry: Entry, written: str) -> bool:
    """Whether a plain name replaces a description, as Tonegawa does the Tone River."""
    if _adjective_for(entry, written):
        return False
    if entry.en.startswith(_NEVER_AFTER_THE) or adjectives_of(entry.en):  # A lake or a country.
        return True
    is_one_word = " " not in entry.en and not entry.en.endswith("s")
    is_plain = (is_one_word and entry.en.partition("-")[0].istitle()) or _is_person(entry)
    words = written.lower().split()
    return is_plain and (is_ordinary(words[-1]) or words[1:2] == ["of"])


def _is_person(entry: Entry) -> bool:
    return DEFAULT_FAMILIES.get(entry.word_class) == PEOPLE


def _short_forms(entry: Entry, seen: set[str]) -> list[str]:
    """What a person may be called once the full name has been given."""
    parts = entry.en.split()
    return [parts[0], parts[-1]] if entry.en in seen and _is_person(entry) and parts else []


def _is_there(entry: Entry, english: str, seen: set[str]) -> bool:
    if not entry.is_listed and entry.find_plausible(english):
        return True
    return any(holds_name(form, english) for form in [entry.en, *_short_forms(entry, seen)])
