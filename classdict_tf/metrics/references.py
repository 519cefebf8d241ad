"""Scoring whole sets of translations against one set of references."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from classdict_tf.metrics.bootstrap import Interval, resampled
from classdict_tf.metrics.ribes import ribes
from classdict_tf.runtime.arrays import Array
from classdict_tf.settings import Ribes
from classdict_tf.text.english import scoring_tokens


class References:
    """Every score ignores case."""

    def __init__(self, texts: Sequence[str], settings: Ribes = Ribes()) -> None:
        self._tokens, self._settings = list(map(scoring_tokens, texts)), settings
        self._metrics = {
            "bleu": BLEU(lowercase=True, force=True, references=[texts]),
            "chrf": CHRF(lowercase=True, references=[texts]),
        }
        self._ribes = functools.cache(self._sentence_ribes)

    def ribes(self, hypotheses: Sequence[str]) -> Array:
        """float [sentences]: the RIBES of each hypothesis."""
        return np.array([self._ribes(row, text) for row, text in enumerate(hypotheses)])

    def corpus_scores(self, hypotheses: Sequence[str]) -> dict[str, float]:
        """sacreBLEU's BLEU and chrF, from 0 to 100."""
        return {name: m.corpus_score(hypotheses, None).score for name, m in self._metrics.items()}

    def corpus_gains(self, before: Sequence[str], after: Sequence[str]) -> dict[str, Interval]:
        """What `after` gains in BLEU and chrF, by a paired bootstrap over sentences."""
        return {name: _gain(metric, before, after) for name, metric in self._metrics.items()}

    @property
    def signatures(self) -> dict[str, str]:
        own = f"alpha:{self._settings.ribes_alpha}|beta:{self._settings.ribes_beta}|case:lc"
        return {"ribes": own, **{name: str(m.get_signature()) for name, m in self._metrics.items()}}

    def _sentence_ribes(self, row: int, hypothesis: str) -> float:
        return ribes(self._tokens[row], scoring_tokens(hypothesis), self._settings)


def _gain(metric: Any, before: Sequence[str], after: Sequence[str]) -> Interval:
    # sacreBLEU's own significance tests use these two methods, but give no interval of a gain.
    sides = [np.array(metric._extract_corpus_statistics(texts, None)) for texts in (before, after)]

    def gain(rows: Array) -> float:
        counts = np.bincount(rows, minlength=len(before))
        old, new = (metric._compute_score_from_stats((counts @ s).tolist()).score for s in sides)
        return float(new - old)

    return Interval(gain(np.arange(len(before))), *resampled(gain, len(before)))
