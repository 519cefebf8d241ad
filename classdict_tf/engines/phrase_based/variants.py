"""One search for all the variants of a sentence, which differ only in a stand-in.

Each variant's options for the slot go into the same search. Hypotheses that have not reached the
slot belong to every variant, and those that have passed it soon recombine. The search keeps its
arcs, and a backward pass then gives the best path through each variant's own options.

Variants compete for the stacks, so each gets a bonus that makes their best scores about equal.
"""

from typing import NamedTuple

import numpy as np

from classdict_tf.engines.phrase_based.options import (
    SHARED,
    Batch,
    Options,
    Scorer,
    Variants,
    collect_options,
)
from classdict_tf.engines.phrase_based.search import Lattice, search
from classdict_tf.engines.phrase_based.tracing import Outputs, trace
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.compiled import inline, kernel

# The best way on from a hypothesis, or the best path of a variant: its score, and its first arc.
_WAY = np.dtype([("score", "f8"), ("arc", "i8")])


class Paths(NamedTuple):
    onward: Array  # _WAY [hypotheses]: what the rest of the sentence adds at best.
    best: Array  # _WAY [variants]: the whole score, and the arc that takes the slot.


def new_paths(hypotheses: int, variants: int) -> Paths:
    return Paths(np.empty(hypotheses, _WAY), np.empty(variants, _WAY))


@kernel
def level_by_future_costs(scorer: Scorer, batch: Batch, variants: Variants, found: Options) -> None:
    """Sets the bonuses so that every variant has the same future cost."""
    for sentence in range(variants.first, variants.end):
        collect_options(scorer, batch, Variants(sentence, sentence + 1, 0, 0), found)
        batch.bonuses[sentence] = -found.future_to_end[0]


@inline
def _find_paths(found: Options, lattice: Lattice, size: int, paths: Paths) -> None:
    """The backward pass of Viterbi, which also notes each variant's best arc."""
    for covered in range(size + 1):
        first = covered * lattice.stack.size
        for way in paths.onward[first : first + lattice.counts[covered]]:
            way.score, way.arc = 0 if covered == size else -np.inf, -1
    for way in paths.best:
        way.score, way.arc = -np.inf, -1
    for index in range(lattice.arc_count[0] - 1, -1, -1):
        arc = lattice.arcs[index]
        score, variant = arc.gain + paths.onward[arc.next].score, found.options[arc.option].variant
        if variant == SHARED:
            way = paths.onward[arc.previous]
        else:
            way, score = paths.best[variant], score + lattice.hypotheses[arc.previous].score
        if score > way.score:
            way.score, way.arc = score, index


@inline
def _lay_out(found: Options, lattice: Lattice, size: int, paths: Paths, variant: int) -> int:
    """Writes a variant's path, from its slot on, after the last stack. Returns its last one."""
    index = paths.best[variant].arc
    last, free = lattice.arcs[index].previous + 0, (size + 1) * lattice.stack.size
    while index >= 0:
        arc, new = lattice.arcs[index], lattice.hypotheses[free]
        new.previous, new.option, new.score = last, arc.option, paths.best[variant].score
        new.start, new.end = found.options[arc.option].start, found.options[arc.option].end
        index, last, free = paths.onward[arc.next].arc, free, free + 1
    return last


@kernel
def search_variants(
    scorer: Scorer,
    batch: Batch,
    variants: Variants,
    found: Options,
    lattice: Lattice,
    paths: Paths,
    out: Outputs,
) -> None:
    """Writes each variant's best translation to `out`, or none if the search pruned them all."""
    size = batch.offsets[variants.first + 1] - batch.offsets[variants.first]
    collect_options(scorer, batch, variants, found)
    search(scorer, found, lattice, size)
    _find_paths(found, lattice, size, paths)
    number = 0
    for variant in range(variants.end - variants.first):
        out.counts[variant] = paths.best[variant].arc >= 0
        if out.counts[variant]:
            last = _lay_out(found, lattice, size, paths, variant)
            trace(scorer, found, lattice, last, out, number)
            out.scores[number] -= batch.bonuses[variants.first + variant]
            number += 1
