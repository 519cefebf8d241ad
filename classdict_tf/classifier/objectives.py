"""What each model learns from, and the class-balanced batches that it learns in."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import log_softmax

from classdict_tf.arrays import Array
from classdict_tf.classifier.contexts import Context
from classdict_tf.classifier.meaning import JAPANESE_CUE
from classdict_tf.corpus.cues import class_positions
from classdict_tf.labelling.scoring import Labelled
from classdict_tf.settings import Objective
from classdict_tf.text.japanese import KANJI, KATAKANA
from classdict_tf.text.name_words import PERSONAL_SUFFIX
from classdict_tf.text.sentences import Sentences
from classdict_tf.text.spans import Span
from classdict_tf.word_classes import WordClass

_NOUN = re.compile(f"[{KANJI}{KATAKANA}・]+")
# The share of the meaning's weight in the targets. With more, little of the reward is learnt.
_TAUGHT = 0.5
_REACH = 10  # Words kept on each side of a frame's gap.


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

    def rewards(self, settings: Objective) -> Array:
        """RIBES alone can prefer "has never been to" for the reference "has been to"."""
        return self.scores + settings.overlap_share * (self.overlaps - self.scores)

    @classmethod
    def of_labelled(cls, rows: Sequence[Labelled]) -> "TrainingSet":
        contexts = [Context.of(r.example.ja, r.example.span, r.example.name_en) for r in rows]
        scores, overlaps = np.array([r.scores for r in rows]), np.array([r.overlaps for r in rows])
        return cls(contexts, np.array([r.label for r in rows]), scores, overlaps)


Frame = tuple[Context, int]  # A sentence with a gap, and the class of what stood there.


def find_frames(text: Sentences, classes: Sequence[WordClass], most: int, seed: int) -> list[Frame]:
    """Sentences with a class's stand-in or cue taken out: "…に泊まる" tells of a hotel.

    They cost no translation, and cover the classes that the corpus has no names of.
    """
    random, frames = np.random.default_rng(seed), []
    for index, word_class in enumerate(classes):
        found: list[Frame] = []
        for position in random.permutation(class_positions(text, word_class))[: 4 * most]:
            row = int(np.searchsorted(text.offsets, position, "right")) - 1
            words, start = text[row], position - text.offsets[row]
            after = words[start + 1 : start + 1 + _REACH]
            while start and _NOUN.fullmatch(words[start - 1]):
                start -= 1
            if after and (not _NOUN.fullmatch(after[0]) or PERSONAL_SUFFIX.match(after[0])):
                before = words[max(start - _REACH, 0) : start]
                found.append((Context(" ".join(before), "", " ".join(after), ""), index))
        frames += found[:most]
    return frames


def paper_targets(data: TrainingSet) -> Array:
    """The label, one-hot, for cross-entropy."""
    return np.eye(data.scores.shape[1], dtype=np.float32)[data.labels]


def reward_targets(
    data: TrainingSet, frames: Sequence[Frame], meaning: Array, settings: Objective
) -> Array:
    """Log-probabilities from every class's reward and the name's meaning; then the frames'.

    Minimising KL(prediction ‖ target) maximises the expected reward, less a price for straying
    from the meaning.
    """
    rows = data.rewards(settings) / settings.reward_per_odds + _TAUGHT * meaning
    cued = JAPANESE_CUE * np.eye(rows.shape[1])[[index for _, index in frames]]
    targets: Array = log_softmax(np.vstack([rows, cued]), axis=1)
    return targets.astype(np.float32)


def label_shares(labels: Array, classes: int) -> Array:
    """float32 [classes]: how much rarer balancing makes a class's sentences."""
    counts = np.bincount(labels, minlength=classes)
    shares: Array = np.maximum(counts, 1) / counts[counts > 0].mean()
    return shares.astype(np.float32)


def balanced_batches(labels: Array, steps: int, size: int, random: np.random.Generator) -> Array:
    """int [steps, size]: indices into `labels`. A batch's class counts differ by 1 at most."""
    present, counts = np.unique(labels, return_counts=True)
    orders = random.permuted(np.tile(np.arange(len(present)), (steps, 1)), axis=1)
    classes = orders[:, np.arange(size) % len(present)]
    firsts = np.cumsum(counts) - counts
    return np.argsort(labels, kind="stable")[firsts[classes] + random.integers(counts[classes])]
