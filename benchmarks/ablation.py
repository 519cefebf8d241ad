"""What each part of the default model is worth, by cross-validation on an evaluation's extra
examples. These hold no evaluated name, so settings can be chosen on them."""

import numpy as np
from absl import app, flags

from classdict_tf import workdir
from classdict_tf.classifier.classifier import Classifier
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.objectives import TrainingSet
from classdict_tf.evaluation import protocol
from classdict_tf.evaluation.cross_validation import cross_validate
from classdict_tf.evaluation.translations import Translations
from classdict_tf.metrics.bootstrap import mean_interval
from classdict_tf.pipeline.engines import stored_classes
from classdict_tf.pipeline.evaluation_files import TRANSLATIONS
from classdict_tf.pipeline.evaluation_predictions import frames_of

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict evaluate`.", required=True)
FOLDS = flags.DEFINE_integer("folds", 4, "Folds.")
VARIANTS = flags.DEFINE_list(
    "variants",
    "model=paper,neighbour_weight=0,neighbour_weight=2,meaning_weight=0,overlap_share=0,"
    "frames_per_class=0,extra_examples=12000",
    "Settings to change, one at a time; + joins several. extra_examples limits the labels.",
)


def main(_):
    work = workdir.WorkDir(workdir.WorkDir(WORK_DIR.value) / workdir.EVALUATION)
    rows, defaults = Translations.load(work / TRANSLATIONS).extras, work.settings
    classes, embeddings = stored_classes(work), Embeddings.load(work / workdir.EMBEDDINGS)
    groups, data = protocol.groups_of([row.example for row in rows]), TrainingSet.of_labelled(rows)
    folds, every = protocol.assign_folds(groups, FOLDS.value, 1), np.arange(len(rows))
    meant = Classifier(classes, embeddings).meaning_odds([c.names for c in data.contexts]).argmax(1)
    print(f"{len(rows)} examples; a random class has RIBES {data.scores.mean():.4f}")
    print(f"the best single class, in hindsight, has {data.scores.mean(axis=0).max():.4f}")
    print(f"the meaning alone has {data.scores[every, meant].mean():.4f}")
    print("| Change | RIBES | Against the default | Overlap | Follows the meaning |")
    baseline = None
    for variant in ["", *VARIANTS.value]:
        changes = (change.split("=") for change in variant.split("+") if change)
        values = {
            k: v if k == "model" else int(v) if v.isdecimal() else float(v) for k, v in changes
        }
        work.settings = s = defaults.changed(values)
        classifier = Classifier(classes, embeddings, s.network, 1, s.objective)
        unlabelled = np.random.default_rng(1).permutation(every)[s.evaluation.extra_examples :]
        given = list(rows)
        for row in unlabelled:  # A row that every class lost is tested, but not trained on.
            given[row] = rows[row]._replace(lost=[True] * len(classes))
        frames = frames_of(work, 1)
        chosen = cross_validate(classifier, given, folds, (), frames, s.training).per_name
        ribes = data.scores[every, chosen]
        baseline = ribes if baseline is None else baseline
        change = "{:+.4f} ({:+.4f} to {:+.4f})".format(*mean_interval(ribes - baseline, groups))
        overlap, follows = data.overlaps[every, chosen].mean(), np.mean(meant == chosen)
        print(
            f"| {variant} | {ribes.mean():.4f} | {change} | {overlap:.4f} | {follows:.0%} |",
            flush=True,
        )


if __name__ == "__main__":
    app.run(main)
