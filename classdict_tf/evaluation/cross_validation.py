"""Classifying each example with a model that has seen nothing of its name."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from classdict_tf.arrays import Array
from classdict_tf.classifier import pooling, training
from classdict_tf.classifier.classifier import Classifier
from classdict_tf.classifier.learner import Learner
from classdict_tf.classifier.objectives import Frame, TrainingSet
from classdict_tf.evaluation.conditions import Predictions, name_numbers
from classdict_tf.labelling.scoring import Labelled
from classdict_tf.parallel import progress
from classdict_tf.settings import Training


def cross_validate(
    classifier: Classifier,
    evaluated: Sequence[Labelled],
    folds: Array,
    extras: Sequence[Labelled] = (),
    frames: Sequence[Frame] = (),
    settings: Training = Training(),
    seed: int = 1,
) -> Predictions:
    """Each fold starts from the classifier's present weights; the last one's are left in it."""
    labelled = [*evaluated, *extras]
    learner = Learner(classifier, TrainingSet.of_labelled(labelled), settings, frames)
    has_label = np.array([not all(row.lost) for row in labelled])
    odds = np.zeros((len(evaluated), len(classifier.classes)))
    temperatures = np.ones(len(evaluated))
    for fold in progress(np.unique(folds), classifier.settings.model, folds.max() + 1):
        tested = np.flatnonzero(folds == fold)
        learner.reset()
        rows = np.setdiff1d(np.flatnonzero(has_label), tested)
        training.fit(learner, *training.split(learner, rows, seed), seed, training.History())
        odds[tested], temperatures[tested] = learner.evaluate(tested)[1], classifier.temperature

    odds += learner.meaning[: len(evaluated)]
    names = name_numbers([row.example for row in evaluated])
    pooled = pooling.pool(odds, names)[names]
    confidences = softmax(pooled / temperatures[:, None], axis=1).max(axis=1)
    return Predictions(
        pooled.argmax(axis=1).tolist(), odds.argmax(axis=1).tolist(), confidences.tolist()
    )
