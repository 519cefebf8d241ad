"""Aligning a parallel corpus: several chains in each direction, a vote, then symmetrisation."""

import numpy as np

from classdict_tf.alignment.links import Alignment, grow_diag_final_and
from classdict_tf.alignment.sampler import MAX_LENGTH, sample_links
from classdict_tf.errors import ClassdictError
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.parallel import map_threads, progress
from classdict_tf.text.sentences import Sentences

_VOTES = 3  # Last sweeps of each chain that vote.


def alignable(source: Sentences, target: Sentences) -> Array:
    """bool [pairs]: which pairs `align` accepts."""
    shorter = np.minimum(source.lengths, target.lengths)
    return (shorter > 0) & (np.maximum(source.lengths, target.lengths) <= MAX_LENGTH)


def align(
    source: Sentences, target: Sentences, seed: int, threads: int = 0, chains: int = 2
) -> Alignment:
    """The result depends on the seed, not on the number of threads."""
    if not alignable(source, target).all():
        raise ClassdictError(f"only sentences of 1 to {MAX_LENGTH} words can be aligned")
    seeds = np.random.SeedSequence(seed).generate_state(2 * chains).tolist()
    sides = [(source, target)] * chains + [(target, source)] * chains
    jobs = map_threads(
        lambda i: sample_links(*sides[i], seeds[i], _VOTES), range(len(sides)), threads
    )
    ballots = list(progress(jobs, "aligning", len(sides)))
    sources, targets = _vote(np.vstack(ballots[:chains])), _vote(np.vstack(ballots[chains:]))
    return grow_diag_final_and(sources, targets, source.offsets, target.offsets)


def _vote(ballots: Array) -> Array:
    """The most frequent value in each column."""
    support = np.stack([(ballots == row).sum(axis=0, dtype=np.int8) for row in ballots])
    return np.take_along_axis(ballots, support.argmax(axis=0)[None], axis=0)[0]
