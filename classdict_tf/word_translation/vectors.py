"""Word vectors, and associations between Japanese words and English headwords, from plain text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from classdict_tf.runtime.arrays import Array
from classdict_tf.word_translation.background import Background, word_counts
from classdict_tf.word_translation.features import row_numbers

_SIZE = 128  # The number of dimensions of a vector.
_MOST_WORDS = 60_000  # Only the most frequent words get a vector, which bounds the model's size.
# Each class's word counts are smoothed with this many words of ordinary text.
_ASSOCIATION_PRIOR = 3000
_UNSEEN_COUNT = 0.1  # Added to each count, because a word may occur only in monolingual text.
_CONTEXT_EXPONENT = 0.75  # As in word2vec, this keeps rare contexts from dominating the PMI.
# Power iterations of the randomised SVD. Each costs two passes over the matrix.
_SVD_ITERATIONS = 3
# A frequent word says little, so its vector is short and counts for less in a sum. The word of this
# rank counts half. This is smooth inverse frequency, with the frequency estimated from the rank by
# Zipf's law, so that a saved model does not reveal how often its text has each word.
_HALF_WEIGHT_RANK = 100


@dataclass(frozen=True)
class WordVectors:
    words: list[str]  # Lemmas, the most frequent first.
    vectors: Array  # float32 [words, size], of length at most 1.

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


class WordStatistics:
    """Counts of the Japanese words that occur more than once."""

    def __init__(self, text: Background) -> None:
        self._text = text
        counts = word_counts(text.ja.lemmas)
        totals = counts.sum(axis=0)
        self._kept = np.argsort(-totals, kind="stable")[: min((totals > 1).sum(), _MOST_WORDS)]
        self._pairs = counts[: text.pairs][:, self._kept].sign()

    def vectors(self, seed: int) -> WordVectors:
        """The SVD of a word's positive PMI with its neighbours and with its translations' words.

        In cross-validation this beats word2vec, which cannot see the English, in a tenth the time.
        """
        from sklearn.utils.extmath import randomized_svd

        lemmas = self._text.ja.lemmas
        words = [lemmas.vocabulary[word] for word in self._kept]
        english = self._pairs.T @ self._text.en.counts[: self._text.pairs].sign()
        association = _positive_pmi(hstack([english, *self._neighbours()], format="csr"))
        if not association.nnz:
            return WordVectors(words, np.zeros((len(words), 0), np.float32))
        left, values, _ = randomized_svd(
            association, _SIZE, n_iter=_SVD_ITERATIONS, random_state=seed
        )
        ranks = np.arange(1, len(words) + 1)
        lengths = ranks / (ranks + _HALF_WEIGHT_RANK)
        vectors = unit(left * np.sqrt(values)) * lengths[:, None]
        return WordVectors(words, vectors.astype(np.float32))

    def _neighbours(self) -> list[csr_array]:
        """How often each word stands just before and just after each other."""
        lemmas = self._text.ja.lemmas
        sentence = np.repeat(np.arange(len(lemmas), dtype=np.int32), lemmas.lengths)
        first = np.flatnonzero(sentence[1:] == sentence[:-1])
        places = lemmas.words[first], lemmas.words[first + 1]
        counts = csr_array((np.ones(len(first), np.float32), places), (len(lemmas.vocabulary),) * 2)
        counts = counts[self._kept][:, self._kept]
        return [counts, counts.T]

    def associations(self, headword: str, classes: Sequence[str]) -> tuple[csr_array, Array]:
        """How much likelier each Japanese word is in a pair whose English has each class.

        The log ratio is the sparse [words, classes] plus the [classes]. Pairs that hold the
        headword are left out, so 去る and 発つ teach what goes with "leave", and no example leaks.
        """
        own = [number for number, _ in self._text.ja.found[headword]]
        rows = (np.setdiff1d(self._text.en.holding(english), own) for english in classes)
        counts = np.stack([self._pairs[r[r < self._text.pairs]].sum(axis=0) for r in rows], axis=1)
        ratios = np.log1p(counts / (_ASSOCIATION_PRIOR * self._shares[:, None]))
        offsets = -np.log1p(counts.sum(axis=0) / _ASSOCIATION_PRIOR)
        return csr_array(ratios, dtype=np.float32), offsets.astype(np.float32)

    @cached_property
    def _shares(self) -> Array:
        totals = self._pairs.sum(axis=0) + _UNSEEN_COUNT
        return totals / totals.sum()


def _positive_pmi(counts: csr_array) -> csr_array:
    """Positive pointwise mutual information, with each row divided by the root of its norm."""
    contexts = counts.sum(axis=0) ** _CONTEXT_EXPONENT
    expected = counts.sum(axis=1)[row_numbers(counts)] * contexts[counts.indices] / contexts.sum()
    counts.data = np.maximum(np.log(counts.data / expected), 0)
    counts.eliminate_zeros()
    return diags_array(np.maximum(counts.power(2).sum(axis=1), 1e-9) ** -0.25) @ counts
