"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998), as KenLM's lmplz does it."""

from typing import NamedTuple

import numpy as np

from classdict_tf.runtime.arrays import Array
from classdict_tf.text.sentences import Sentences, ngrams

START, END, UNKNOWN = "<s>", "</s>", "<unk>"
# The discounts to fall back on if the text is too small for valid ones to be estimated.
_SMALL_TEXT_DISCOUNTS = np.array([0, 0.5, 1.0, 1.5])


class NgramTable(NamedTuple):
    """One section of an ARPA file."""

    words: Array  # int32 [n-grams, n]
    probabilities: Array  # float32 [n-grams], log10.
    backoffs: Array  # float32 [n-grams], log10.


class NgramModel(NamedTuple):
    vocabulary: list[str]  # In the order of the unigrams.
    tables: list[NgramTable]  # From unigrams up.


def estimate(text: Sentences, order: int) -> NgramModel:
    """Every word of `text`'s vocabulary must occur in it."""
    padded = text.wrapped(START, END)
    start = len(text.vocabulary)
    levels = list(ngrams(padded, order))
    probabilities: list[Array] = []
    backoffs = [np.ones(len(level.starts)) for level in levels]
    for index, (ids, starts) in enumerate(levels):
        counts = np.bincount(ids[ids >= 0], minlength=len(starts))
        # Lower orders use continuation counts: how many distinct words come before the n-gram.
        if index + 1 < order:
            continuations = np.bincount(ids[levels[index + 1].starts + 1], minlength=len(starts))
            counts = np.where(padded.words[starts] == start, counts, continuations)
        if index == 0:
            counts[start] = 0
            # Uniform over the words that can be predicted: without <s>, but with <unk>.
            contexts, lower = np.zeros(len(starts), np.int64), np.full(len(starts), 1 / len(starts))
        else:
            contexts = levels[index - 1].ids[starts]
            lower = probabilities[-1][levels[index - 1].ids[starts + 1]]
        discounts = _discounts(counts)[np.minimum(counts, 3)]
        totals = np.bincount(contexts, counts)[contexts]
        # The probability mass that discounting frees. It is also the context's back-off weight.
        left_over = np.bincount(contexts, discounts)[contexts] / totals
        probabilities.append((counts - discounts) / totals + left_over * lower)
        if index:
            backoffs[index - 1][contexts] = left_over

    words = [padded.words[lv.starts[:, None] + np.arange(n)] for n, lv in enumerate(levels, 1)]
    # <s> has a count of 0, so it got the share that belongs to <unk>.
    words[0] = np.arange(start + 3, dtype=np.int32)[:, None]
    probabilities[0] = np.append(probabilities[0], probabilities[0][start])
    probabilities[0][start] = 1
    backoffs[0] = np.append(backoffs[0], 1)
    tables = [
        NgramTable(rows, np.log10(p).astype(np.float32), np.log10(b).astype(np.float32))
        for rows, p, b in zip(words, probabilities, backoffs, strict=True)
    ]
    return NgramModel([*padded.vocabulary, UNKNOWN], tables)


def _discounts(counts: Array) -> Array:
    """The discounts for a count of 0, 1, 2, and 3 or more."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]  # Counts of counts, from 1 to 4.
    if not n[:3].all():
        return _SMALL_TEXT_DISCOUNTS
    count = np.arange(1, 4)
    discounts = count - (count + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:3]
    return np.append(0, discounts) if (discounts > 0).all() else _SMALL_TEXT_DISCOUNTS
