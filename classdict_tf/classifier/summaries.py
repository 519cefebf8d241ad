"""What TensorBoard shows of training."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.material import TrainingSet
from classdict_tf.classifier.training import Trained
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.files import read_json, write_json
from classdict_tf.runtime.quiet_tensorflow import keras, tf
from classdict_tf.settings import Settings, plain_values

# isort: split
# These come last, or they would import TensorFlow noisily.
from tensorboard.plugins import projector
from tensorboard.plugins.hparams import api as hparams

RUN_FILE = "run.json"
_VECTORS, _WORDS = "vectors.tsv", "words.tsv"
PROJECTOR_FILES = (_VECTORS, _WORDS, "projector_config.pbtxt")
_MAX_NAME = 180  # A file's name may have 255 bytes, and `,run=…,new=…` needs the rest.
_PROJECTED_WORDS = 3000  # The commonest words. More make the projector slow.


def run_folder(logs: Path, settings: Settings, inputs: Mapping[str, str | None]) -> Path:
    """Names a run by its model and the settings that are not the defaults: classdict,filters=64.

    `inputs` fingerprints what it learns from. A later run with the same settings gets a number, and
    the names of the inputs that are new since the last one: classdict,run=2,new=reviews.
    """
    defaults = hyperparameters(Settings())
    changes = (f"{k}={v}" for k, v in hyperparameters(settings).items() if v != defaults[k])
    name = ",".join([settings.network.model, *(c for c in changes if not c.startswith("model="))])
    runs = [(read_json(path), path.parent) for path in logs.glob(f"*/{RUN_FILE}")]
    earlier = sorted((run["number"], run["inputs"], f) for run, f in runs if run["name"] == name)
    folder = logs / name[:_MAX_NAME]
    if earlier:
        _, before, last = earlier[-1]
        if before == inputs:
            return last
        new = "+".join(key for key, value in inputs.items() if before.get(key) != value)
        folder = logs / f"{folder.name},run={earlier[-1][0] + 1},new={new}"
    folder.mkdir(parents=True, exist_ok=True)
    number = earlier[-1][0] + 1 if earlier else 1
    write_json(folder / RUN_FILE, {"name": name, "number": number, "inputs": dict(inputs)})
    return folder


def hyperparameters(s: Settings) -> dict[str, Any]:
    values = plain_values(s.embedding, s.network, s.training, s.run)
    return {k: "-".join(map(str, v)) if isinstance(v, tuple) else v for k, v in values.items()}


class Summaries(keras.callbacks.Callback):  # type: ignore[misc]
    """Writes each epoch's figures. The held-out classes come from the trainer, in the logs."""

    def __init__(self, folder: Path, data: TrainingSet) -> None:
        super().__init__()
        self._folder, self._data = folder, data
        self._writer = tf.summary.create_file_writer(str(folder))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._writer.close()

    def on_epoch_end(self, epoch: int, logs: dict[str, Any]) -> None:
        scores = self._data.scores[logs["val_rows"]]
        with self._writer.as_default(epoch + 1):
            tf.summary.scalar("loss/training", logs["loss"])
            tf.summary.scalar("loss/held_out", logs["val_loss"])
            tf.summary.scalar("ribes/held_out", _ribes(scores, logs["val_classes"]))
            tf.summary.scalar("ribes/random_class", scores.mean())

    def finish(self, trained: Trained, settings: Settings) -> float:
        """Describes the kept epoch, and returns its RIBES on the held-out sentences."""
        rows, classifier = trained.held_out, trained.classifier
        ribes = _ribes(self._data.scores[rows], trained.held_out_classes)
        with self._writer.as_default(trained.epoch):
            hparams.hparams(hyperparameters(settings))
            tf.summary.scalar("ribes/kept", ribes)
            table = _confusion(
                classifier.classes, self._data.labels[rows], trained.held_out_classes
            )
            tf.summary.text("confusion_matrix", table)
        _project(self._folder, classifier.embeddings)
        return ribes


def _ribes(scores: Array, predicted: Array) -> float:
    return float(scores[np.arange(len(predicted)), predicted].mean())


def _confusion(classes: Sequence[WordClass], labels: Array, predicted: Array) -> str:
    """A Markdown table. Unlike a picture, it needs no font for Japanese class names."""
    names = [re.sub(r"[^\w ]", lambda m: f"&#{ord(m[0])};", c.name) for c in classes]
    counts = np.zeros((len(names), len(names)), int)
    np.add.at(counts, (labels, predicted), 1)
    rows = [["label ↓ predicted →", *names], ["---"] * (len(names) + 1)]
    rows += [[f"**{name}**", *map(str, row)] for name, row in zip(names, counts, strict=True)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _project(folder: Path, embeddings: Embeddings) -> None:
    """Writes the files of TensorBoard's embedding projector."""
    np.savetxt(folder / _VECTORS, embeddings.vectors[:_PROJECTED_WORDS], "%.4f", "\t")
    words = "".join(f"{word}\n" for word in embeddings.words[:_PROJECTED_WORDS])
    (folder / _WORDS).write_text(words, encoding="utf-8")
    config = projector.ProjectorConfig()
    config.embeddings.add(tensor_name="word2vec", tensor_path=_VECTORS, metadata_path=_WORDS)
    projector.visualize_embeddings(str(folder), config)
