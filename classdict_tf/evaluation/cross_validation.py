"""Classifying each example with a model that has seen nothing of its name."""

from collections.abc import Sequence

import numpy as np

from classdict_tf.classifier.classifier import as_tensors
from classdict_tf.classifier.contexts import Case, judgements
from classdict_tf.classifier.material import TrainingSet
from classdict_tf.classifier.training import Trainer, by_name
from classdict_tf.evaluation.conditions import Predictions
from classdict_tf.labelling.scoring import Labelled
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.parallel import progress


def cross_validate(
    trainer: Trainer, evaluated: Sequence[Labelled], folds: Array, extras: Sequence[Labelled] = ()
) -> Predictions:
    """Predicts each example's class from the other folds. Every fold also trains on `extras`."""
    labelled = [*evaluated, *extras]
    data, names = TrainingSet.of_labelled(labelled), [c.name for c in trainer.classes]
    has_label = np.flatnonzero([not all(row.lost) for row in labelled])
    per_name, per_sentence, runner_ups = np.zeros((3, len(evaluated)), int)
    confidences = np.zeros(len(evaluated))
    for fold in progress(np.unique(folds), trainer.settings.network.model, folds.max() + 1):
        tested = np.flatnonzero(folds == fold)
        classifier = trainer.train(data.take(np.setdiff1d(has_label, tested))).classifier
        contexts = data.take(tested).contexts
        groups = by_name(contexts)
        cases = [[contexts[row] for row in rows] for rows in groups]
        columns = as_tensors([Case.of(c) for c in [*cases, *([c] for c in contexts)]])
        outputs = classifier.answer_pooled(*columns)  # For one call, `judge` would trace in vain.
        answers = judgements({key: tensor.numpy() for key, tensor in outputs.items()})
        for rows, answer in zip(groups, answers, strict=False):
            per_name[tested[rows]] = names.index(answer.word_class)
            runner_ups[tested[rows]] = names.index(answer.runner_up)
            confidences[tested[rows]] = answer.confidence
        per_sentence[tested] = [names.index(a.word_class) for a in answers[len(groups) :]]
    return Predictions(
        per_name.tolist(), per_sentence.tolist(), confidences.tolist(), runner_ups.tolist()
    )
