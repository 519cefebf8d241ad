"""What each model learns from the labels, and the class-balanced batches that it learns in."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import log_softmax

from classdict_tf.arrays import Array
from classdict_tf.classifier.contexts import Context
from classdict_tf.classifier.meaning import Meaning
from classdict_tf.text.spans import Span

# The gain in reward that outweighs one unit of log-odds from a name's meaning.
_REWARD_PER_ODDS = 0.03


@dataclass(frozen=True)
class TrainingSet:
    """The labelled sentences. Arrays have a row for each."""

    contexts: list[Context]
    labels: Array
    scores: Array  # [sentences, classes]: RIBES.
    overlaps: Array

    @classmethod
    def of(cls, records: Mapping[str, Any]) -> "TrainingSet":
        """From the dataset's features."""
        columns = (
            records[key].tolist() for key in ("sentence", "name_start", "name_end", "name_en")
        )
        contexts = [
            Context.of(sentence.decode(), Span(start, end), english.decode())
            for sentence, start, end, english in zip(*columns, strict=True)
        ]
        return cls(contexts, records["label"], records["scores"], records["overlaps"])


def paper_targets(data: TrainingSet) -> Array:
    """The label, one-hot, for cross-entropy."""
    return np.eye(data.scores.shape[1], dtype=np.float32)[data.labels]


def reward_targets(data: TrainingSet, meaning: Meaning) -> Array:
    """Log-probabilities from every class's reward and the name's meaning.

    Minimising KL(prediction ‖ target) maximises the expected reward, less a price for straying
    from the meaning. The reward is half RIBES and half overlap, since RIBES alone can prefer
    "has never been to" for the reference "has been to".
    """
    names = [(context.name.replace(" ", ""), context.english) for context in data.contexts]
    odds = {name: meaning.log_odds(*name) for name in set(names)}
    reward = (data.scores + data.overlaps) / 2
    targets: Array = log_softmax(reward / _REWARD_PER_ODDS + [odds[name] for name in names], axis=1)
    return targets.astype(np.float32)


def label_shares(labels: Array) -> Array:
    """How much rarer balancing makes each sentence: its label's count over the mean count."""
    counts = np.bincount(labels)
    shares: Array = (counts / counts[counts > 0].mean())[labels]
    return shares.astype(np.float32)


def balanced_batches(labels: Array, steps: int, size: int, random: np.random.Generator) -> Array:
    """int [steps, size]: indices into `labels`. A batch's class counts differ by 1 at most."""
    present, counts = np.unique(labels, return_counts=True)
    orders = random.permuted(np.tile(np.arange(len(present)), (steps, 1)), axis=1)
    classes = orders[:, np.arange(size) % len(present)]
    firsts = np.cumsum(counts) - counts
    return np.argsort(labels, kind="stable")[firsts[classes] + random.integers(counts[classes])]
