"""What each part of the default model is worth, on names and on translation.

Each variant is trained once for each fold of an evaluation's extra examples, which hold no
evaluated name. RIBES is cross-validated on those. Classes are scored with the last fold's
classifier, on the development parts of name_sets.py. The seeds lose every name that is scored.
"""

import dataclasses

import numpy as np
from absl import app, flags
from name_sets import accuracy, name_types, travel_names

from classdict_tf.classifier.classifier import Classifier
from classdict_tf.classifier.co_training import DefaultTrainer
from classdict_tf.classifier.contexts import Case
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.material import TrainingSet
from classdict_tf.classifier.training import PaperTrainer, by_name
from classdict_tf.evaluation import protocol
from classdict_tf.evaluation.translations import Translations
from classdict_tf.metrics.bootstrap import mean_interval
from classdict_tf.workflow import workdir
from classdict_tf.workflow.engines import stored_classes
from classdict_tf.workflow.stages.evaluation_files import TRANSLATIONS
from classdict_tf.workflow.stages.prediction_stage import material_of

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict evaluate`.", required=True)
NAME_TYPES = flags.DEFINE_string("name_types", None, "Has names.tsv and text.ja.", required=True)
FOLDS = flags.DEFINE_integer("folds", 2, "Folds.")
VARIANTS = flags.DEFINE_list(
    "variants",
    "cnn,seed_sentences,seed_names,characters,english,tags,composed_vectors,frames,oracle,paper",
    "Parts to take out, one at a time.",
)


class WithoutComposing(Embeddings):
    def with_words(self, words):
        return self


def trainer_of(variant, work, material, text):
    classes, embeddings = stored_classes(work), Embeddings.load(work / workdir.EMBEDDINGS)
    settings, seeds = work.settings, material.seeds
    if variant == "paper":
        return PaperTrainer(classes, embeddings, settings.changed({"model": "paper"}), 1)
    if variant == "composed_vectors":
        embeddings = WithoutComposing(embeddings.words, embeddings.vectors)
    if variant == "oracle":  # The labelled sentences stay, but their scores say nothing.
        settings = settings.changed({"reward_per_odds": 1e9, "neighbour_weight": 0})
    changes = {
        "seed_sentences": {"seeds": seeds._replace(sentences=[])},
        "seed_names": {"seeds": seeds._replace(names=[n for n in seeds.names if not n.is_real])},
        "frames": {"frames": ()},
        "characters": {"ignored_features": ["characters"]},
        "english": {"ignored_features": ["english"]},
        "tags": {"ignored_features": ["tags"]},
    }.get(variant, {})
    return DefaultTrainer(
        classes, embeddings, settings, 1, dataclasses.replace(material, **changes)
    )


def without_cnn(c):
    calibration = c.model.calibration._replace(context=0.0)
    return Classifier(
        c.classes, c.embeddings, c.model.network, c.settings, calibration, c.parts, c.objective
    )


def choose(classifier, data, rows, chosen):
    groups, names = by_name(data.take(rows).contexts), [c.name for c in classifier.classes]
    cases = [Case.of([data.contexts[row] for row in rows[group]]) for group in groups]
    for group, answer in zip(groups, classifier.judge(cases), strict=True):
        chosen[rows[group]] = names.index(answer.word_class)


def main(_):
    work = workdir.WorkDir(workdir.WorkDir(WORK_DIR.value) / workdir.EVALUATION)
    rows = Translations.load(work / TRANSLATIONS).extras
    groups, data = protocol.groups_of([row.example for row in rows]), TrainingSet.of_labelled(rows)
    folds = protocol.assign_folds(groups, FOLDS.value, 1)
    types, text = name_types(NAME_TYPES.value, "development")
    travel = travel_names("development")
    material = material_of(work, 1, [row.example for row in rows])
    tested = (name.contexts[0].name for name in [*types, *travel])
    material = dataclasses.replace(material, seeds=material.seeds.without(tested))
    print(f"{len(rows)} examples; a random class has RIBES {data.scores.mean():.4f}")
    print("| Without | Name types | No cue | Travel | No cue | RIBES | Against the whole (95%) |")
    whole = None
    for variant in ["", *(v for v in VARIANTS.value if v != "cnn")]:
        trainer = trainer_of(variant, work, material, text)
        forms = {variant: lambda classifier: classifier}
        if not variant and "cnn" in VARIANTS.value:
            forms["cnn"] = without_cnn
        chosen = {name: np.zeros(len(rows), int) for name in forms}
        for fold in range(FOLDS.value):
            classifier = trainer.train(data.take(np.flatnonzero(folds != fold))).classifier
            made = {name: form(classifier) for name, form in forms.items()}
            for name in forms:
                choose(made[name], data, np.flatnonzero(folds == fold), chosen[name])
        for name in forms:
            ribes = data.scores[np.arange(len(rows)), chosen[name]]
            whole = ribes if whole is None else whole
            shares = [f"{x:.1%}" for own in (types, travel) for x in accuracy(made[name], own)]
            change = "{:+.4f} ({:+.4f} to {:+.4f})".format(*mean_interval(ribes - whole, groups))
            cells = name or "nothing", *shares, f"{ribes.mean():.4f}", change
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    app.run(main)
