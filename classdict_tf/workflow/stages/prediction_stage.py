"""The stage of an evaluation that cross-validates the classifiers."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from classdict_tf.evaluation import conditions, protocol
from classdict_tf.evaluation.translations import Translations
from classdict_tf.formats.records import Example
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.files import write_json
from classdict_tf.settings import plain_values
from classdict_tf.text.sentences import Sentences
from classdict_tf.workflow import workdir
from classdict_tf.workflow.engines import stored_classes
from classdict_tf.workflow.stage import Stage, Step
from classdict_tf.workflow.stages.classifier_stages import classifier_stages, embed
from classdict_tf.workflow.stages.evaluation_files import PREDICTIONS, TRANSLATIONS, WITHHELD
from classdict_tf.workflow.workdir import WorkDir

if TYPE_CHECKING:
    from classdict_tf.classifier.material import Material


def prediction_stage(work: WorkDir) -> Stage:
    s = work.settings
    folding = {"folds": s.evaluation.folds, "repeats": s.evaluation.repeats}
    network = dataclasses.replace(s.network, model="classdict")  # Both models are run.
    values = {**folding, **plain_values(network, s.training)}
    return Stage(predict, [PREDICTIONS], ["translate", "embed"], values=values, revision=5)


def embedding_stage(work: WorkDir) -> Stage:
    """`embed` without the withheld sentences, so that an evaluated name has no vector."""
    stage = classifier_stages(work)["embed"]
    if work.settings.inputs.vectors:
        return stage
    return dataclasses.replace(stage, step=_embed, sources=["tokenize", "split"])


def _embed(step: Step) -> None:
    corpus = Sentences.load(step.work / workdir.TOKENS / "ja")
    withheld = set(map("".join, corpus.take(np.flatnonzero(np.load(step.work / WITHHELD)))))

    def kept(text: Sentences) -> Sentences:
        rest = np.flatnonzero(["".join(words) not in withheld for words in text])
        return text.take(rest) if len(rest) else text  # Examples alone leave no other Japanese.

    embed(step, kept)


def material_of(work: WorkDir, seed: int, examples: Sequence[Example]) -> "Material":
    """The seeds and frames without any evaluated name. Reviews are left out."""
    from classdict_tf.classifier.material import Material, find_frames
    from classdict_tf.classifier.seeds import seeds_for

    text = Sentences.load(work / workdir.TOKENS / "ja").take(
        np.flatnonzero(~np.load(work / WITHHELD))
    )
    classes = stored_classes(work)
    seeds = seeds_for(classes, seed).without(example.name_ja for example in examples)
    return Material(seeds, find_frames(text, classes, seed))


def predict(step: Step) -> None:
    from classdict_tf.classifier.embeddings import Embeddings
    from classdict_tf.classifier.trainers import trainer_for
    from classdict_tf.evaluation.cross_validation import cross_validate

    made = Translations.load(step.work / TRANSLATIONS)
    classes, embeddings = stored_classes(step.work), Embeddings.load(step.work / workdir.EMBEDDINGS)
    learned: dict[str, list[conditions.Predictions]] = {"paper": [], "classdict": []}
    for seed, folds in folds_by_seed(step, made).items():
        material = functools.partial(material_of, step.work, seed, made.examples)
        # The paper's model learns, as published, from the other folds alone.
        for model, extras in (("paper", []), ("classdict", made.extras)):
            settings = step.settings.changed({"model": model})
            trainer = trainer_for(classes, embeddings, settings, seed, material)
            learned[model].append(cross_validate(trainer, made.evaluated, folds, extras))
    write_json(step.out / PREDICTIONS, {"learned": learned})


def folds_by_seed(step: Step, made: Translations) -> dict[int, Array]:
    groups, settings = protocol.groups_of(made.examples), step.settings.evaluation
    seeds = range(step.seed, step.seed + settings.repeats)
    return {seed: protocol.assign_folds(groups, settings.folds, seed) for seed in seeds}
