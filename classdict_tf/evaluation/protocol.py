"""Choosing what is evaluated, and what the engine and the classifiers must therefore not see."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from classdict_tf.corpus.folds import name_groups
from classdict_tf.corpus.occurrences import find_occurrences
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.errors import ClassdictError
from classdict_tf.formats.records import Example, Pair
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.runtime.arrays import Array
from classdict_tf.text.english import without_article

# Every sentence with an evaluated name is withheld from the engine. Names are chosen only until
# that is this share of the corpus.
_WITHHELD_SHARE = 0.15
# A more frequent name is not chosen, because the engine would lose too many sentences.
_MAX_OCCURRENCES = 50
_MIN_NAMES = 4  # Even with two folds, training needs a name to learn from and one to hold out.


def choose_evaluated(
    corpus: ParallelCorpus, examples: Sequence[Example], classes: Sequence[WordClass], seed: int
) -> list[Example]:
    """The examples of a random choice of rare names, at most half of all the names.

    Each name's article is removed, because it was learnt from the references that are scored.
    """
    names = sorted({e.name_ja for e in examples} - {s.ja for c in classes for s in c.stand_ins})
    random.Random(seed).shuffle(names)
    counts = np.bincount(find_occurrences(corpus.ja, names).names, minlength=len(names))
    rare = np.flatnonzero(counts <= _MAX_OCCURRENCES)[: len(names) // 2]
    affordable = rare[np.cumsum(counts[rare]) <= _WITHHELD_SHARE * len(corpus.pairs)]
    chosen = {names[index] for index in affordable}
    return [replace(e, name_en=without_article(e.name_en)) for e in examples if e.name_ja in chosen]


def choose_extras(
    candidates: Sequence[Example], evaluated: Sequence[Example], most: int, seed: int
) -> list[Example]:
    """Examples for training only.

    None contains an evaluated name or is in the same group as one.
    """
    if not candidates:
        return []
    groups = groups_of([*evaluated, *candidates])
    is_related = np.isin(groups[len(evaluated) :], groups[: len(evaluated)])
    is_related |= touched_by(ParallelCorpus.of([Pair(e.ja, e.en) for e in candidates]), evaluated)
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(~is_related))[:most]
    return [candidates[row] for row in sorted(rows)]


def touched_by(corpus: ParallelCorpus, evaluated: Sequence[Example]) -> Array:
    """bool [pairs]: whether each contains an evaluated name or shares a side with an example."""
    touched = corpus.sharing_a_side_with(Pair(e.ja, e.en) for e in evaluated)
    touched[find_occurrences(corpus.ja, [e.name_ja for e in evaluated]).sentences] = True
    return touched


def groups_of(examples: Sequence[Example]) -> Array:
    """int [examples]: a group number that the examples of related names share."""
    return name_groups([e.name_ja for e in examples], [e.name_en for e in examples])


def check_folds(groups: Array, folds: int) -> None:
    if (count := len(np.unique(groups))) < (needed := max(folds, _MIN_NAMES)):
        cure = "give more --examples, a larger corpus or fewer --folds"
        raise ClassdictError(f"{folds} folds need {needed} names or more, not {count}; {cure}")


def assign_folds(groups: Array, folds: int, seed: int) -> Array:
    """int [examples]: each example's fold. The examples of a group stay together."""
    check_folds(groups, folds)
    assigned: Array = np.random.default_rng(seed).permutation(groups.max() + 1)[groups] % folds
    return assigned
