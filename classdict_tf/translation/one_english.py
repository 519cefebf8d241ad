"""Keeping one English for each guessed person through a document."""

from dataclasses import replace

from classdict_tf.lexicon.kinds import kinds
from classdict_tf.text.families import PEOPLE
from classdict_tf.text.spans import splice
from classdict_tf.translation.repair.checking import find_name, is_reversed
from classdict_tf.translation.results import Result


def with_one_english(result: Result) -> Result:
    """Gives each person the form that they first got. Call it in the document's order."""
    text, names = result.text, list(result.names)
    for index, name in enumerate(names):
        entry = name.entry
        if entry.is_listed or kinds()[entry.kind].family != PEOPLE:
            continue
        place = entry.find_plausible(text)
        written = place.of(text) if place else entry.en
        if len(written.split()) != len(entry.en.split()):  # The engine gave a part of the name.
            continue
        is_usable = written[0].isupper() and not is_reversed(entry.en, written)
        chosen = entry.settle(written if is_usable else entry.en)
        if chosen != written:
            text = splice(text, [(at, chosen) for at in find_name(written, text)])[0]
        names[index] = name._replace(entry=replace(entry, en=chosen))
    return result._replace(text=text, names=names) if names else result
