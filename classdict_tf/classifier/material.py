"""What a classifier learns from: oracle labels, the shipped seeds, and the user's reviews."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from classdict_tf.classifier.contexts import REACH, Context
from classdict_tf.classifier.seeds import Seeds, SentenceExample
from classdict_tf.corpus.cues import class_positions
from classdict_tf.labelling.scoring import Labelled
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.runtime.arrays import Array
from classdict_tf.text.japanese import KANJI, KATAKANA
from classdict_tf.text.name_words import PERSONAL_SUFFIX
from classdict_tf.text.sentences import Sentences
from classdict_tf.text.spans import Span

_NOUN = re.compile(f"[{KANJI}{KATAKANA}・]+")
_FRAMES_PER_CLASS = 300
_TRIES_PER_FRAME = 4  # Many places give no frame, because a noun follows the cue.


@dataclass(frozen=True)
class TrainingSet:
    """The sentences with oracle labels. Arrays have a row for each."""

    contexts: list[Context]
    labels: Array
    best: Array  # bool [sentences, classes]: the classes that tie for the best score.
    scores: Array  # [sentences, classes]: RIBES.
    overlaps: Array  # [sentences, classes]: word overlap with the reference.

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
        return cls(
            contexts, records["label"], records["best"], records["scores"], records["overlaps"]
        )

    @classmethod
    def of_labelled(cls, rows: Sequence[Labelled]) -> "TrainingSet":
        contexts = [Context.of(r.example.ja, r.example.span, r.example.name_en) for r in rows]
        scores, overlaps = np.array([r.scores for r in rows]), np.array([r.overlaps for r in rows])
        labels, best = np.array([r.label for r in rows]), np.array([r.best for r in rows])
        return cls(contexts, labels, best, scores, overlaps)

    def take(self, rows: Array) -> "TrainingSet":
        contexts = [self.contexts[row] for row in rows]
        arrays = {name: array[rows] for name, array in vars(self).items() if name != "contexts"}
        return TrainingSet(contexts, **arrays)

    def rewards(self) -> Array:
        """[sentences, classes]: the mean of RIBES and word overlap.

        RIBES alone can prefer "has never been to" for the reference "has been to".
        """
        return (self.scores + self.overlaps) / 2


class Review(NamedTuple):
    """A name whose class a person has set."""

    contexts: list[Context]
    word_class: int


@dataclass(frozen=True)
class Material:
    """What the default model has besides the oracle labels."""

    seeds: Seeds
    frames: Sequence[SentenceExample] = ()  # See `find_frames`.
    reviews: Sequence[Review] = ()


def find_frames(text: Sentences, classes: Sequence[WordClass], seed: int) -> list[SentenceExample]:
    """For each class, some sentences with its stand-in or cue taken out.

    The frame "…に泊まる" is an example of a hotel. Frames cost no translation, and cover the
    classes that the corpus has no names of.
    """
    random, frames = np.random.default_rng(seed), []
    for index, word_class in enumerate(classes):
        found: list[SentenceExample] = []
        positions = random.permutation(class_positions(text, word_class))
        for position in positions[: _TRIES_PER_FRAME * _FRAMES_PER_CLASS]:
            row = int(np.searchsorted(text.offsets, position, "right")) - 1
            words, start = text[row], position - text.offsets[row]
            after = words[start + 1 : start + 1 + REACH]
            while start and _NOUN.fullmatch(words[start - 1]):
                start -= 1
            if after and (not _NOUN.fullmatch(after[0]) or PERSONAL_SUFFIX.match(after[0])):
                before = words[max(start - REACH, 0) : start]
                context = Context(" ".join(before), "", " ".join(after), "")
                found.append(SentenceExample(context, index, f"frame {row}"))
        frames += found[:_FRAMES_PER_CLASS]
    return frames
