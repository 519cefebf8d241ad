"""Choosing the trainer of the model that the settings name."""

from collections.abc import Callable, Sequence

from classdict_tf.classifier.default_training import DefaultTrainer
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.material import Material
from classdict_tf.classifier.training import PaperTrainer, Trainer
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.settings import Settings


def trainer_for(
    classes: Sequence[WordClass],
    embeddings: Embeddings,
    settings: Settings,
    seed: int,
    material: Callable[[], Material],
) -> Trainer:
    """`material` is called only for the default model, as the paper's does not use it."""
    if settings.network.model == "paper":
        return PaperTrainer(classes, embeddings, settings, seed)
    return DefaultTrainer(classes, embeddings, settings, seed, material())
