"""What each part of the default model is worth, on names and on translation.

Every combination of the parts in --parts is trained once for each seed, on a work directory's
labels. Half of its names are scored and not trained on, apart from those in --examples, which are
never scored. With --name_types, classes are scored too, on the development parts of name_sets.py;
that needs the default classes. The seeds lose every name that is scored.
"""

import dataclasses
import itertools
from pathlib import Path

import numpy as np
from absl import app, flags
from name_sets import judged, name_types, travel_names

from classdict_tf.classifier.contexts import Case
from classdict_tf.classifier.default_training import DefaultTrainer
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.material import TrainingSet
from classdict_tf.classifier.training import by_name
from classdict_tf.corpus.folds import hold_out, name_groups
from classdict_tf.formats.records import read_examples
from classdict_tf.labelling.builder import read_labels
from classdict_tf.metrics.bootstrap import mean_interval
from classdict_tf.workflow import workdir
from classdict_tf.workflow.engines import stored_classes
from classdict_tf.workflow.learning import gather_material

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict run`.", required=True)
EXAMPLES = flags.DEFINE_string("examples", "", "Examples whose names are kept for evaluation.")
NAME_TYPES = flags.DEFINE_string("name_types", "", "A folder with names.tsv and text.ja.")
PARTS = flags.DEFINE_list("parts", "composed_vectors,frames,gains", "The parts to take out.")
REPEATS = flags.DEFINE_integer("repeats", 3, "The number of seeds.")


class WithoutComposing(Embeddings):
    def with_words(self, words):
        return self


def trainer_without(parts, work, material, seed):
    embeddings, settings = Embeddings.load(work / workdir.EMBEDDINGS), work.settings
    if "composed_vectors" in parts:
        embeddings = WithoutComposing(embeddings.words, embeddings.vectors)
    if "frames" in parts:
        material = dataclasses.replace(material, frames=())
    if "gains" in parts:
        settings = settings.changed({"neighbour_weight": 0})
    return DefaultTrainer(stored_classes(work), embeddings, settings, seed, material)


def ribes(classifier, data):
    groups, names = by_name(data.contexts), [c.name for c in classifier.classes]
    answers = classifier.judge([Case.of(data.take(rows).contexts) for rows in groups])
    scores = np.zeros(len(data.contexts))
    for rows, answer in zip(groups, answers, strict=True):
        scores[rows] = data.scores[rows, names.index(answer.word_class)]
    return scores


def main(_):
    work = workdir.WorkDir(WORK_DIR.value)
    data = TrainingSet.of(read_labels(work / workdir.LABELS))
    kept = read_examples(Path(EXAMPLES.value)) if EXAMPLES.value else []
    names = [*(c.names for c in data.contexts), *((e.name_ja, e.name_en) for e in kept)]
    groups, kept_groups = np.split(name_groups(*zip(*names, strict=True)), [len(data.contexts)])
    is_scored = hold_out(groups, 0.5, 1) & ~np.isin(groups, kept_groups)
    training, scored = (data.take(np.flatnonzero(rows)) for rows in (~is_scored, is_scored))
    sets, units = {}, {"RIBES": np.unique(groups[is_scored], return_inverse=True)[1]}
    if NAME_TYPES.value:
        sets["Wikipedia"] = name_types(NAME_TYPES.value, "development")[0]
        sets["travel"] = travel_names("development")
    units |= {title: np.arange(len(own)) for title, own in sets.items()}
    hidden = [c.name for c in scored.contexts] + [n.ja for own in sets.values() for n in own]
    material = gather_material(work)
    material = dataclasses.replace(material, seeds=material.seeds.without(hidden))

    runs = []
    for seed, size in itertools.product(range(REPEATS.value), range(len(PARTS.value) + 1)):
        for parts in itertools.combinations(PARTS.value, size):
            classifier = trainer_without(parts, work, material, seed + 1).train(training).classifier
            figures = {title: judged(classifier, own)[1] for title, own in sets.items()}
            runs.append((parts, {"RIBES": ribes(classifier, scored), **figures}))
    for part, title in itertools.product(PARTS.value, units):
        present = np.mean([own[title] for out, own in runs if part not in out], axis=0)
        absent = np.mean([own[title] for out, own in runs if part in out], axis=0)
        gain = mean_interval(present - absent, units[title])
        print("{}, {}: {:+.4f} ({:+.4f} to {:+.4f})".format(part, title, *gain))


if __name__ == "__main__":
    app.run(main)
