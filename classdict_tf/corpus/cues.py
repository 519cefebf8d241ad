"""The words that mark a word class, and the company that they keep in a corpus."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from classdict_tf.arrays import Array
from classdict_tf.formats.encodings import read_lines
from classdict_tf.formats.records import read_classes
from classdict_tf.lexicon import LEXICON
from classdict_tf.text.english import scoring_tokens
from classdict_tf.text.japanese import analyse, tokenize
from classdict_tf.text.name_words import head_forms
from classdict_tf.text.sentences import Sentences
from classdict_tf.word_classes import WordClass

_KINDRED = LEXICON / "kindred_words.txt"  # A line for each kind of name.


def with_cues(classes: Sequence[WordClass]) -> list[WordClass]:
    """A class with no cues takes those of the default class of its name, or else of its kind."""
    defaults = {word_class.name: word_class.cues for word_class in read_classes()}
    kinds = [line.split() for line in read_lines(_KINDRED)]

    def own_cues(word_class: WordClass) -> tuple[str, ...]:
        if word_class.cues or word_class.name in defaults:
            return word_class.cues
        own = set(scoring_tokens(word_class.name.replace("_", " ")))
        for stand_in in word_class.stand_ins:
            own |= {*head_forms(analyse(stand_in.ja)[-1]), *scoring_tokens(stand_in.en)[-1:]}
        return tuple(word for kind in kinds if own.intersection(kind) for word in kind)

    cues = list(map(own_cues, classes))
    taken = set().union(*cues)  # Beside a class of temples, a temple is no longer a building.
    return [
        dataclasses.replace(
            c, cues=own or tuple(w for w in defaults.get(c.name, ()) if w not in taken)
        )
        for c, own in zip(classes, cues, strict=True)
    ]


def class_positions(text: Sentences, word_class: WordClass) -> Array:
    """Where in `text.words` a cue stands, or the last word of a stand-in."""
    marks = {*word_class.cues, *(tokenize(stand_in.ja)[-1] for stand_in in word_class.stand_ins)}
    is_mark = np.array([word in marks for word in text.vocabulary], bool)
    return np.flatnonzero(is_mark[text.words])
