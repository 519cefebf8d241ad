import random

import numpy as np

from classdict_tf.alignment.aligner import align
from classdict_tf.alignment.links import grow_diag_final_and
from classdict_tf.text.sentences import Sentences


def test_symmetrisation_of_a_worked_example():
    # Both directions give 0-0. Growing adds 1-1 and then 2-1. Of the far links, 4-3 joins two free
    # words and is added last; 3-3 then finds its target taken.
    sources, targets = np.array([0, 1, -1, 4], np.int8), np.array([0, -1, 1, 3, -1], np.int8)
    alignment = grow_diag_final_and(sources, targets, np.array([0, 5]), np.array([0, 4]))
    assert alignment.of(0) == [[0, 0], [1, 1], [2, 1], [4, 3]]


def test_a_cipher_with_the_verb_moved_is_aligned():
    chance = random.Random(1)
    sources = [chance.sample(range(60), chance.randint(3, 8)) for _ in range(400)]
    targets = [[words[0], words[-1], *words[1:-1]] for words in sources]
    sides = [Sentences.of(map(str, words) for words in side) for side in (sources, targets)]
    alignment = align(*sides, seed=1, threads=1)
    right = [sources[i][s] == targets[i][t] for i in range(400) for s, t in alignment.of(i)]
    assert sum(right) >= 0.98 * max(len(right), sum(map(len, sources)))
    assert np.array_equal(align(*sides, seed=1, threads=3).links, alignment.links)
