"""Keeping one English for each guessed person through a document."""

from dataclasses import replace

from classdict_tf.dictionary.entries import Entry
from classdict_tf.lexicon.kinds import kinds
from classdict_tf.text.english import find_phrase
from classdict_tf.text.families import PEOPLE
from classdict_tf.text.spans import Span, splice
from classdict_tf.translation.repair.checking import find_name, is_reversed
from classdict_tf.translation.repair.words import has_markup
from classdict_tf.translation.results import Method, Result


def with_one_english(result: Result, trusts_engine: bool) -> Result:
    """Gives each person the form that they first got. Call it in the document's order.

    If it `trusts_engine`, the engine's form gives way only to an earlier one of its own.
    """
    text, names = result.text, list(result.names)
    for index, name in enumerate(names):
        entry = name.entry
        if entry.is_listed or kinds()[entry.kind].family != PEOPLE:
            continue
        if trusts_engine and name.method is not Method.ITSELF:
            continue
        if len(names) == 1 and _is_spelt_out(entry.en, text) and entry.settle(entry.en) == entry.en:
            continue  # As most are, which spares the search for other forms.
        others = {other.entry.en for other in names if other.entry.ja != entry.ja}
        written, places = _own_form(entry, text, others)
        if not places or len(written.split()) != len(entry.en.split()):  # Only a part of it.
            continue
        is_usable = trusts_engine or (written[0].isupper() and not is_reversed(entry.en, written))
        chosen = entry.settle(written if is_usable else entry.en)
        if chosen != written:
            text = splice(text, [(place, chosen) for place in places])[0]
        names[index] = name._replace(entry=replace(entry, en=chosen))
    return result._replace(text=text, names=names) if names else result


def _is_spelt_out(english: str, text: str) -> bool:
    return any(place.of(text) == english for place in find_phrase(english, text))


def _own_form(entry: Entry, text: str, others: set[str]) -> tuple[str, list[Span]]:
    """How the text writes a person, and where, outside the English of the `others`."""
    for other in others:
        taken = find_name(other, text)
        text = splice(text, [(place, "_" * (place.end - place.start)) for place in taken])[0]
    if not (first := entry.find_plausible(text)):
        return "", []
    places = [place for place in find_name(first.of(text), text) if not has_markup(place, text)]
    return (places[0].of(text) if places else ""), places
