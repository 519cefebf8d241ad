"""A classifier with all that it needs: word classes, word vectors, encoder and network."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from classdict_tf.arrays import Array
from classdict_tf.classifier.contexts import Context
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.encoding import Encoder, Tensor
from classdict_tf.classifier.meaning import Meaning
from classdict_tf.classifier.network import build_network, with_meaning_guess
from classdict_tf.files import read_json, write_json
from classdict_tf.parallel import chunks, map_threads
from classdict_tf.quiet_tensorflow import tf
from classdict_tf.settings import Network, Objective, Settings, plain_values
from classdict_tf.word_classes import WordClass, from_plain, to_plain

INPUTS = [tf.TensorSpec([None], tf.string, name=field) for field in Context._fields]
_BATCH_CHARACTERS = 40_000  # Memory grows with the words in a batch.


class Classifier:
    def __init__(
        self,
        classes: Sequence[WordClass],
        embeddings: Embeddings,
        settings: Network = Network(),
        seed: int = 1,
        objective: Objective = Objective(),
    ) -> None:
        self.objective = objective
        self.temperature = 1.0  # Calibrates a name's confidence.
        self.classes, self.embeddings, self.settings = classes, embeddings, settings
        self.encoder = Encoder(embeddings.words, settings)
        self.network = build_network(embeddings.vectors, len(classes), settings, seed)
        self.standalone = (
            self.network if settings.model == "paper" else with_meaning_guess(self.network)
        )
        self._compiled = tf.function(self.probabilities, autograph=False)

    def probabilities(self, *fields: Tensor, standalone: bool = True) -> Tensor:
        """The whole graph, from the fields of Context to float32 [batch, classes].

        Unless `standalone`, it makes no guess at the name's meaning: `meaning_odds` is to be added.
        """
        network = self.standalone if standalone else self.network
        return tf.nn.softmax(network(self.encoder(*fields), training=False))

    def predict(self, contexts: Sequence[Context], standalone: bool = True) -> Array:
        """float32 [contexts, classes]. A row does not depend on the other contexts."""
        run = self._compiled.get_concrete_function(*INPUTS, standalone=standalone)
        sample = contexts[:: len(contexts) // 100 + 1]
        characters = sum(len(context.before) + len(context.after) + 5 for context in sample)
        size = _BATCH_CHARACTERS * len(sample) // max(characters, 1) + 1
        parts = map_threads(lambda batch: run(*as_tensors(batch)).numpy(), chunks(contexts, size))
        return np.concatenate([np.empty((0, len(self.classes)), np.float32), *parts])

    @cached_property
    def meaning(self) -> Meaning:
        return Meaning(self.classes, self.embeddings)

    def meaning_odds(self, names: Sequence[tuple[str, str]]) -> Array:
        """[names, classes]: what each name's Japanese and English add to the network's log-odds."""
        if self.settings.model == "paper":
            return np.zeros((len(names), len(self.classes)))
        odds = {name: self.meaning.log_odds(*name) for name in set(names)}
        return self.objective.meaning_weight * np.array([odds[name] for name in names])

    def save(self, folder: Path) -> None:
        self.embeddings.save(folder)
        about = {
            "classes": to_plain(self.classes),
            "settings": plain_values(self.settings, self.objective),
            "temperature": self.temperature,
        }
        write_json(folder / "classifier.json", about)
        np.savez(folder / "weights.npz", **{w.path: w.numpy() for w in self._learnt_weights()})

    def _learnt_weights(self) -> list[Any]:
        vectors = self.network.get_layer("convolution").embedding.embeddings
        return [weight for weight in self.standalone.weights if weight is not vectors]

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        about = read_json(folder / "classifier.json")
        settings = Settings().changed(about["settings"])
        classifier = cls(
            from_plain(about["classes"]),
            Embeddings.load(folder),
            settings.network,
            objective=settings.objective,
        )
        classifier.temperature = about["temperature"]
        with np.load(folder / "weights.npz") as stored:
            for weight in classifier._learnt_weights():
                # A stored model may have no neighbour votes.
                if weight.trainable or weight.path in stored:
                    weight.assign(stored[weight.path])
        return classifier


def as_tensors(contexts: Sequence[Context]) -> list[Tensor]:
    return [tf.constant(field, tf.string) for field in zip(*contexts, strict=True)]
