"""The word alignment of a parallel corpus, which finding names and training the engine share."""

from collections.abc import Callable

import numpy as np

from classdict_tf.alignment.aligner import align, alignable
from classdict_tf.alignment.links import Alignment
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.runtime.arrays import Array, offsets_of
from classdict_tf.text.sentences import Sentences


def align_corpus(
    corpus: ParallelCorpus,
    seed: int = 1,
    threads: int = 0,
    withheld: Array | None = None,
    aligner: Callable[[Sentences, Sentences, int, int], Alignment] = align,
) -> Alignment:
    """Links for every pair. One that is empty, too long or marked in `withheld` has none."""
    usable = alignable(corpus.ja, corpus.en)
    chosen = np.flatnonzero(usable if withheld is None else usable & ~withheld)
    ja, en = corpus.ja.take(chosen), corpus.en.take(chosen).rewritten(str.lower)
    links, offsets = aligner(ja, en, seed, threads)
    counts = np.zeros(len(usable), np.int64)
    counts[chosen] = np.diff(offsets)
    return Alignment(links, offsets_of(counts))
