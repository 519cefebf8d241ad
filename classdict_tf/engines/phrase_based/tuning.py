"""Tuning the weights for expected BLEU and RIBES over n-best lists (Smith and Eisner 2006).

RIBES alone barely minds a dropped word, and BLEU alone barely minds the order of clauses.
"""

import functools
import logging
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from classdict_tf.engines.phrase_based import moses_ini as feature
from classdict_tf.engines.phrase_based.decoder import Decoder
from classdict_tf.engines.phrase_based.model import Model
from classdict_tf.metrics.overlap import ngram_counts, ngram_matches
from classdict_tf.metrics.ribes import ribes
from classdict_tf.runtime.arrays import Array, offsets_of
from classdict_tf.runtime.parallel import chunks, map_threads, progress
from classdict_tf.settings import Search

_N_BEST = 50
_SEARCH = Search(stack_size=100, beam=16.0, optimism=4.0)
_RIBES_WEIGHT = 2.0  # Of log RIBES beside log BLEU, which moves about twice as far.
_SHARPNESS = 3.0  # Turns scores into a distribution over each list.
# A hypothesis's statistics: matched n-grams, all n-grams, reference length, RIBES, and a 1.
_MATCHES, _TOTALS, _REFERENCE, _RIBES, _COUNT = slice(0, 4), slice(4, 8), 8, 9, 10
_log = logging.getLogger(__name__)


class _Pool:
    """Every hypothesis seen so far for one sentence."""

    def __init__(self, source: list[str], reference: list[str]) -> None:
        self.source, self._reference = source, reference
        self._ngrams = ngram_counts(reference, 4)
        self._known: dict[str, list[float]] = {}
        self.rows: dict[bytes, tuple[Array, list[float]]] = {}

    def add(self, words: list[str], features: Array) -> list[float]:
        text = " ".join(words)
        if text not in self._known:
            totals = [max(len(words) - order, 0) for order in range(4)]
            matches = ngram_matches(self._ngrams, words, 4)
            self._known[text] = [
                *matches,
                *totals,
                len(self._reference),
                ribes(self._reference, words),
                1,
            ]
        self.rows[features.astype(np.float32).tobytes()] = features, self._known[text]
        return self._known[text]


def tune(
    model: Model,
    sources: Sequence[list[str]],
    references: Sequence[list[str]],
    rounds: int,
    threads: int = 0,
) -> Array:
    """The weights, of all that were tried, whose translations of `sources` scored best."""
    if not sources or not rounds:
        return model.weights
    pools = list(map(_Pool, sources, references))
    phrases = model.phrases_in(list(sources))
    weights, tried = model.weights, []
    for round_ in progress(range(rounds + 1), "tuning", rounds + 1):
        decoder = Decoder(model.weighted(weights, phrases, threads), _SEARCH)
        decode = functools.partial(_decode, decoder, _N_BEST if round_ < rounds else 1)
        statistics = np.concatenate(list(map_threads(decode, chunks(pools, 16), threads))).sum(
            axis=0
        )
        tried.append((_objective(statistics)[0], statistics[_RIBES] / len(pools), weights))
        if round_ < rounds:
            weights = _optimise(pools, weights)
    _, score, best = max(tried, key=lambda trial: trial[0])
    _log.info(
        "  RIBES on %d tuning pairs: %.4f untuned, %.4f tuned", len(pools), tried[0][1], score
    )
    return best


def _decode(decoder: Decoder, n_best: int, pools: list[_Pool]) -> Array:
    """Adds n-best lists to the pools. Returns the statistics of what the usual search finds."""
    sources = [pool.source for pool in pools]
    for pool, hypotheses in zip(pools, decoder.decode(sources, n_best=n_best), strict=True):
        for hypothesis in hypotheses:
            pool.add(hypothesis.words, hypothesis.features)
    found = zip(pools, decoder.decode(sources), strict=True)
    return np.array([pool.add(best.words, best.features) for pool, (best,) in found])


def _objective(statistics: Array) -> tuple[float, Array]:
    """log BLEU plus weighted log RIBES, and its gradient, from a whole set's statistics."""
    matches, totals = statistics[_MATCHES] + 0.1, statistics[_TOTALS] + 0.1
    gain = statistics[_RIBES] + 0.1
    # A smooth brevity penalty: log of min(1, exp(1 - reference / length)).
    shortfall = 100 * (statistics[_REFERENCE] / totals[0] - 1)
    value = np.log(matches / totals).mean() - np.logaddexp(0, shortfall) / 100
    gradient = np.zeros(len(statistics))
    gradient[_MATCHES], gradient[_TOTALS], gradient[_RIBES] = (
        0.25 / matches,
        -0.25 / totals,
        _RIBES_WEIGHT / gain,
    )
    gradient[_TOTALS.start] += (
        (1 + np.tanh(shortfall / 2)) / 2 * statistics[_REFERENCE] / totals[0] ** 2
    )
    return value + _RIBES_WEIGHT * np.log(gain / statistics[_COUNT]), gradient


def _optimise(pools: list[_Pool], start: Array) -> Array:
    """Stays near `start`, beyond which the lists say little; nearer with fewer sentences."""
    features = np.array([row[0] for pool in pools for row in pool.rows.values()])
    statistics = np.array([row[1] for pool in pools for row in pool.rows.values()])
    sizes = [len(pool.rows) for pool in pools]
    firsts = offsets_of(sizes)[:-1]
    stiffness = 0.01 + 10 / len(pools)

    def per_list(operation: np.ufunc, values: Array) -> Array:
        return np.repeat(operation.reduceat(values, firsts), sizes)

    def loss(weights: Array) -> tuple[float, Array]:
        # einsum, unlike BLAS, sums in the same order on any number of cores.
        scores = _SHARPNESS * np.einsum("hf,f->h", features, weights)
        chances = np.exp(scores - per_list(np.maximum, scores))
        chances /= per_list(np.add, chances)
        value, slope = _objective(np.einsum("h,hs->s", chances, statistics))
        gains = np.einsum("hs,s->h", statistics, slope)
        pull = chances * (gains - per_list(np.add, chances * gains))
        gradient = _SHARPNESS * np.einsum("h,hf->f", pull, features)
        away = weights - start
        return stiffness * (away**2).sum() - value, 2 * stiffness * away - gradient

    bounds = np.tile([-np.inf, np.inf], (len(start), 1))
    bounds[feature.UNKNOWN_WORDS] = start[feature.UNKNOWN_WORDS]
    bounds[feature.LANGUAGE_MODEL, 0] = 0.05
    weights: Array = minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": 60}).x
    free = slice(feature.WORDS, None)
    weights[free] *= np.abs(start[free]).sum() / np.abs(weights[free]).sum()
    return weights.round(5)
