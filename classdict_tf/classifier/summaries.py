"""What TensorBoard shows of training."""

import re
from pathlib import Path
from typing import Self

import numpy as np
from tensorboard.plugins import projector
from tensorboard.plugins.hparams import api as hparams

from classdict_tf.arrays import Array
from classdict_tf.classifier.classifier import Classifier
from classdict_tf.classifier.objectives import TrainingSet
from classdict_tf.quiet_tensorflow import tf
from classdict_tf.settings import Training, plain_values

_PROJECTED_WORDS = 3000


class Summaries:
    def __init__(
        self, folder: Path, classifier: Classifier, data: TrainingSet, held_out: Array
    ) -> None:
        self._folder, self._classifier = folder, classifier
        self._labels, self._scores = data.labels[held_out], data.scores[held_out]
        self._writer = tf.summary.create_file_writer(str(folder))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._writer.close()

    def epoch(
        self, number: int, training_loss: float, held_out_loss: float, predicted: Array
    ) -> None:
        with self._writer.as_default(number):
            tf.summary.scalar("loss/training", training_loss)
            tf.summary.scalar("loss/held_out", held_out_loss)
            tf.summary.scalar("ribes/held_out", self._ribes(predicted))
            tf.summary.scalar("ribes/random_class", self._scores.mean())

    def finish(self, epochs: int, settings: Training, seed: int, predicted: Array) -> float:
        """Describes the model that is kept, and returns its held-out RIBES."""
        values = {**plain_values(self._classifier.settings, settings), "seed": seed}
        with self._writer.as_default(epochs):
            hparams.hparams({k: str(v) if isinstance(v, tuple) else v for k, v in values.items()})
            tf.summary.scalar("ribes/kept", self._ribes(predicted))
            tf.summary.text("confusion_matrix", self._confusion(predicted))
        self._project()
        return self._ribes(predicted)

    def _ribes(self, predicted: Array) -> float:
        return float(self._scores[np.arange(len(predicted)), predicted].mean())

    def _confusion(self, predicted: Array) -> str:
        """A Markdown table. Unlike a picture, it needs no font for Japanese class names."""
        names = [
            re.sub(r"[^\w ]", lambda m: f"&#{ord(m[0])};", c.name) for c in self._classifier.classes
        ]
        counts = np.zeros((len(names), len(names)), int)
        np.add.at(counts, (self._labels, predicted), 1)
        rows = [["label ↓ predicted →", *names], ["---"] * (len(names) + 1)]
        rows += [[f"**{name}**", *map(str, row)] for name, row in zip(names, counts, strict=True)]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _project(self) -> None:
        embeddings = self._classifier.embeddings
        np.savetxt(
            self._folder / "vectors.tsv", embeddings.vectors[:_PROJECTED_WORDS], "%.4f", "\t"
        )
        words = "".join(f"{word}\n" for word in embeddings.words[:_PROJECTED_WORDS])
        (self._folder / "words.tsv").write_text(words, encoding="utf-8")
        config = projector.ProjectorConfig()
        config.embeddings.add(
            tensor_name="word2vec", tensor_path="vectors.tsv", metadata_path="words.tsv"
        )
        projector.visualize_embeddings(str(self._folder), config)
