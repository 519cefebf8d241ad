"""What a word class stands for: its kinds of name, its cues, and their places in a corpus.

A kind is one of the fine types of name in lexicon/kinds.tsv, such as temple or company. A cue is a
word that ends or begins names of a kind, such as 寺.
"""

import dataclasses
from collections.abc import Sequence

import numpy as np

from classdict_tf.formats.records import read_classes
from classdict_tf.lexicon.kinds import Kind, cue_table, final_cue, kinds, seed_names
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.runtime.arrays import Array
from classdict_tf.text.english import scoring_tokens
from classdict_tf.text.japanese import analyse, tokenize
from classdict_tf.text.normalising import normalise
from classdict_tf.text.sentences import Sentences

_CATCH_ALLS = frozenset("other others misc miscellaneous その他".split())
# A match with a class's name counts this many times as much as a stand-in of the kind, because a
# stand-in may be a poor choice.
_NAME_WEIGHT = 2


def claimed_kinds(classes: Sequence[WordClass]) -> dict[str, list[int]]:
    """For each kind, the indices of the classes whose names and stand-ins match it best."""
    evidence = [(c.name, _name_words(c), _kinds_of_stand_ins(c)) for c in classes]
    default_names = {kind.default_class for kind in kinds().values()}

    def claim(kind: Kind, name: str, words: set[str], stand_in_kinds: set[str]) -> int:
        if name in default_names:
            return _NAME_WEIGHT * (name == kind.default_class) + (kind.name in stand_in_kinds)
        # A class named "temple" takes the temples from "building", whatever their stand-ins.
        name_matches = bool(words & kind.labels) + (kind.name in words)
        return _NAME_WEIGHT * name_matches + (kind.name in stand_in_kinds)

    claimed = {}
    for kind in kinds().values():
        claims = [claim(kind, *item) for item in evidence]
        claimed[kind.name] = [i for i, own in enumerate(claims) if own == max(claims) > 0]
    return claimed


def classes_of_kinds(classes: Sequence[WordClass]) -> dict[str, list[int]]:
    """As `claimed_kinds`, but a kind that no class claims goes with its nearest relatives.

    A class that is named for the kind's family, such as `place`, comes before a catch-all.
    """
    claimed = claimed_kinds(classes)
    catch_alls = [index for index, c in enumerate(classes) if _name_words(c) & _CATCH_ALLS]

    def relatives(kind: Kind, trait: str) -> list[int]:
        alike = (k for k in kinds().values() if getattr(k, trait) == getattr(kind, trait))
        return sorted({index for k in alike for index in claimed[k.name]})

    return {
        name: claimed[name]
        or relatives(kind, "default_class")
        or [index for index, c in enumerate(classes) if kind.family in _name_words(c)]
        or catch_alls
        or relatives(kind, "family")
        for name, kind in kinds().items()
    }


def _name_words(word_class: WordClass) -> set[str]:
    name = word_class.name.replace("_", " ")
    words = {*scoring_tokens(name), *tokenize(name), name}
    return words | {word.removesuffix("s") for word in words}


def _kinds_of_stand_ins(word_class: WordClass) -> set[str]:
    spellings = {normalise(stand_in.ja) for stand_in in word_class.stand_ins}
    listed = {seed.ja: seed.kind for seed in seed_names() if seed.ja in spellings}
    found = set(listed.values())
    for spelling in spellings - listed.keys():
        words = analyse(spelling)
        tagged = {kind.name for kind in kinds().values() if kind.tag == words[-1].tag}
        cue = final_cue(spelling)
        found |= tagged or ({cue_table()[cue][1].name} if cue else set())
    return found


def with_cues(classes: Sequence[WordClass]) -> list[WordClass]:
    """The classes, with cues for those that have none.

    Such a class takes the cues of the default class of the same name, or else those of its kinds.
    """
    defaults = {word_class.name: word_class.cues for word_class in read_classes()}
    claimed = claimed_kinds(classes)
    given = {cue for word_class in classes for cue in word_class.cues}

    def own_cues(index: int, word_class: WordClass) -> tuple[str, ...]:
        if word_class.cues or word_class.name in defaults:
            return word_class.cues
        own = (ja for ja, (_, kind) in cue_table().items() if claimed[kind.name] == [index])
        return tuple(cue for cue in own if cue not in given)

    cues = [own_cues(index, word_class) for index, word_class in enumerate(classes)]
    # A default class gives up the cues that other classes have. If one has 寺, then `building`
    # loses both 寺 and "temple".
    taken = set().union(*cues)
    taken |= {cue_table()[ja][0].around("").split()[-1].lower() for ja in _translated(taken)}
    return [
        dataclasses.replace(
            c, cues=own or tuple(w for w in defaults.get(c.name, ()) if w not in taken)
        )
        for c, own in zip(classes, cues, strict=True)
    ]


def _translated(cues: set[str]) -> list[str]:
    """The cues that have an English form."""
    return [ja for ja in cues & cue_table().keys() if cue_table()[ja][0].en]


def class_positions(text: Sentences, word_class: WordClass) -> Array:
    """Where in `text.words` a cue stands, or the last word of a stand-in."""
    marks = {*word_class.cues, *(tokenize(stand_in.ja)[-1] for stand_in in word_class.stand_ins)}
    is_mark = np.array([word in marks for word in text.vocabulary], bool)
    return np.flatnonzero(is_mark[text.words])
