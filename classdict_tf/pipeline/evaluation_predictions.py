"""The stage of an evaluation that cross-validates the classifiers."""

import dataclasses
from typing import TYPE_CHECKING

import numpy as np

from classdict_tf import workdir
from classdict_tf.arrays import Array
from classdict_tf.evaluation import conditions, protocol
from classdict_tf.evaluation.translations import Translations
from classdict_tf.files import write_json
from classdict_tf.pipeline.engines import stored_classes
from classdict_tf.pipeline.evaluation_files import PREDICTIONS, TRANSLATIONS, WITHHELD
from classdict_tf.pipeline.stage import Stage, Step
from classdict_tf.settings import plain_values
from classdict_tf.text.sentences import Sentences
from classdict_tf.workdir import WorkDir

if TYPE_CHECKING:
    from classdict_tf.classifier.objectives import Frame


def prediction_stage(work: WorkDir) -> Stage:
    s = work.settings
    folding = {"folds": s.evaluation.folds, "repeats": s.evaluation.repeats}
    network = dataclasses.replace(s.network, model="classdict")  # Both models are run.
    values = {**folding, **plain_values(network, s.objective, s.training)}
    return Stage(predict, [PREDICTIONS], ["translate", "embed"], values=values)


def frames_of(work: WorkDir, seed: int) -> "list[Frame]":
    """From sentences that hold no evaluated name."""
    from classdict_tf.classifier.objectives import find_frames

    text = Sentences.load(work / workdir.TOKENS / "ja").take(
        np.flatnonzero(~np.load(work / WITHHELD))
    )
    return find_frames(text, stored_classes(work), work.settings.objective.frames_per_class, seed)


def predict(step: Step) -> None:
    from classdict_tf.classifier.classifier import Classifier
    from classdict_tf.classifier.embeddings import Embeddings
    from classdict_tf.classifier.objectives import TrainingSet
    from classdict_tf.evaluation.cross_validation import cross_validate

    made, s = Translations.load(step.work / TRANSLATIONS), step.settings
    classes, embeddings = stored_classes(step.work), Embeddings.load(step.work / workdir.EMBEDDINGS)
    learned: dict[str, list[conditions.Predictions]] = {"paper": [], "classdict": []}
    for seed, folds in folds_by_seed(step, made).items():
        # The paper's model learns, as published, from the other folds alone.
        for model, extras, frames in (
            ("paper", [], []),
            ("classdict", made.extras, frames_of(step.work, seed)),
        ):
            network = dataclasses.replace(s.network, model=model)
            classifier = Classifier(classes, embeddings, network, seed, s.objective)
            learned[model].append(
                cross_validate(classifier, made.evaluated, folds, extras, frames, s.training, seed)
            )
    contexts = TrainingSet.of_labelled(made.extras).contexts
    extra_classes = classifier.predict(contexts, standalone=False).argmax(axis=1).tolist()
    write_json(step.out / PREDICTIONS, {"learned": learned, "extras": extra_classes})


def folds_by_seed(step: Step, made: Translations) -> dict[int, Array]:
    groups, settings = protocol.groups_of(made.examples), step.settings.evaluation
    seeds = range(step.seed, step.seed + settings.repeats)
    return {seed: protocol.assign_folds(groups, settings.folds, seed) for seed in seeds}
