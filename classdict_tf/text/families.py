"""Families of word classes: people, places, venues, organisations, food and things."""

import functools

from classdict_tf.lexicon import read_lexicon
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.text.japanese import PERSON, PLACE, analyse
from classdict_tf.text.name_words import HEAD_AFTER_NAME, head_forms

PEOPLE, PLACES, VENUES, FOOD, THINGS = "person", "place", "venue", "food", "thing"
_FAMILIES = read_lexicon("class_families.tsv")
DEFAULT_FAMILIES = {name: row["family"] for row in _FAMILIES for name in row["classes"].split()}
NEUTRAL_WORDS = {row["family"]: row["neutral"] for row in _FAMILIES}


@functools.cache
def family_of(word_class: WordClass) -> str:
    """The family of a class. For a user's own class, it is inferred from the first stand-in."""
    if word_class.name in DEFAULT_FAMILIES or not word_class.stand_ins:
        return DEFAULT_FAMILIES.get(word_class.name, THINGS)
    first = word_class.stand_ins[0].ja
    for row in read_lexicon("stand_ins.tsv"):
        if row["ja"] == first and not first[0].isascii() and not analyse(first)[-1].is_proper:
            return DEFAULT_FAMILIES.get(row["class"], THINGS)
    head = analyse(first)[-1]
    if head_forms(head) & HEAD_AFTER_NAME.keys():
        return VENUES
    if head.tag.startswith(PERSON):
        return PEOPLE
    return PLACES if head.tag.startswith(PLACE) else THINGS
