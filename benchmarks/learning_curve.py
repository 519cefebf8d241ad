"""A classifier's cross-validated RIBES against the number of labels that it learns from.

It needs a work directory in which `evaluate` has translated the examples under every class. A class
is scored by that translation, so nothing is translated again, and a lost name scores 0.
"""

import functools

import numpy as np
from absl import app, flags

from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.trainers import trainer_for
from classdict_tf.evaluation import conditions, protocol
from classdict_tf.evaluation.cross_validation import cross_validate
from classdict_tf.evaluation.translations import Translations
from classdict_tf.metrics.bootstrap import mean_interval
from classdict_tf.workflow import workdir
from classdict_tf.workflow.engines import stored_classes
from classdict_tf.workflow.stages.evaluation_files import TRANSLATIONS
from classdict_tf.workflow.stages.prediction_stage import material_of

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict evaluate`.", required=True)
MODEL = flags.DEFINE_enum("model", "paper", ["paper", "classdict"], "The classifier.")
FOLDS = flags.DEFINE_integer("folds", 10, "The number of folds.")
REPEATS = flags.DEFINE_integer("repeats", 3, "The number of seeds.")
LABELS = flags.DEFINE_list("labels", "all", "The numbers of labels to learn from.")


def on_a_sample(train, count, seed, data):
    rows = np.random.default_rng(seed).permutation(len(data.contexts))[:count]
    return train(data.take(np.sort(rows)))


def predictions(work, made, folds, seed, labels):
    embeddings = Embeddings.load(work / workdir.EMBEDDINGS)
    settings = work.settings.changed({"model": MODEL.value})
    material = functools.partial(material_of, work, seed, made.examples)
    trainer = trainer_for(stored_classes(work), embeddings, settings, seed, material)
    if labels != "all":
        trainer.train = functools.partial(on_a_sample, trainer.train, int(labels), seed)
    extras = [] if MODEL.value == "paper" else made.extras
    return cross_validate(trainer, made.evaluated, folds, extras)


def main(_):
    work = workdir.WorkDir(workdir.WorkDir(WORK_DIR.value) / workdir.EVALUATION)
    made = Translations.load(work / TRANSLATIONS)
    groups, scores = protocol.groups_of(made.examples), np.array([r.scores for r in made.evaluated])
    seeds = range(1, REPEATS.value + 1)
    folds = {seed: protocol.assign_folds(groups, FOLDS.value, seed) for seed in seeds}
    classes = [word_class.name for word_class in stored_classes(work)]

    def ribes(runs):
        return np.array([scores[np.arange(len(scores)), run.per_name] for run in runs])

    chosen = conditions.choices(made, classes, list(folds.values()), {}, 1)
    rivals = {name: ribes(runs).mean(axis=0) for name, runs in chosen.items()}
    print(", ".join(f"{name} {values.mean():.4f}" for name, values in rivals.items()), flush=True)
    for labels in LABELS.value:
        own = ribes([predictions(work, made, folds[seed], seed, labels) for seed in seeds])
        print(f"{labels} labels: {own.mean():.4f}; by seed {own.mean(axis=1).round(4)}")
        for name, values in rivals.items():
            lead = mean_interval(own.mean(axis=0) - values, groups)
            print("  over {}: {:+.4f} ({:+.4f} to {:+.4f})".format(name, *lead), flush=True)


if __name__ == "__main__":
    app.run(main)
