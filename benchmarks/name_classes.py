"""A work directory's classifier on names with known classes, and the name finder on name_types."""

import time

import numpy as np
from absl import app, flags
from name_sets import judged, name_types, name_types_rows, travel_names

from classdict_tf.api.discovering import count_new_names
from classdict_tf.lexicon.kinds import kinds as kinds_of_name
from classdict_tf.lexicon.kinds import seed_names
from classdict_tf.text.families import DEFAULT_FAMILIES
from classdict_tf.text.normalising import normalise
from classdict_tf.workflow.classifying import load_classifier
from classdict_tf.workflow.workdir import WorkDir

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict train`.", required=True)
NAME_TYPES = flags.DEFINE_string("name_types", "", "A folder with names.tsv and text.ja.")
PART = flags.DEFINE_enum("part", "development", ["development", "test", "all"], "Which to score.")
BANDS = [0.5, 0.7, 0.9]


def report(title, classifier, names):
    answers, fits = judged(classifier, names)
    seeds = {normalise(seed.ja).replace(" ", "") for seed in seed_names()}
    is_new, has_cue = np.array([(name.ja not in seeds, name.has_cue) for name in names]).T
    alone = judged(classifier, names, with_sentences=False)[1]
    print(f"{title}: {fits.mean():.1%} of {len(names)} fit; {alone.mean():.1%} with no sentence")
    for label, own in {"that are no seeds": is_new, "with no cue": ~has_cue}.items():
        print(f"  {own.sum()} {label}: {fits[own].mean():.1%}; {alone[own].mean():.1%} alone")
    kinds = np.array([name.kind for name in names])
    print("  " + ", ".join(f"{kind} {fits[kinds == kind].mean():.0%}" for kind in np.unique(kinds)))
    confidences = np.array([answer.confidence for answer in answers])
    bands = np.digitize(confidences, BANDS)
    for own in (bands == band for band in np.unique(bands)):
        print(
            f"  confidence {confidences[own].mean():.0%}: {fits[own].mean():.0%} of {own.sum()} fit"
        )
    least = np.argsort(confidences)[: len(names) // 4]
    print(f"  the least sure quarter has {(~fits[least]).sum() / (~fits).sum():.0%} of the errors")
    return answers


def report_travel(classifier):
    names = travel_names(PART.value)
    pairs = list(zip(report("Travel names", classifier, names), names, strict=True))
    family = np.mean([DEFAULT_FAMILIES[a.word_class] == DEFAULT_FAMILIES[n.kind] for a, n in pairs])
    said, are = np.array([(a.form == "female", n.form == "female") for a, n in pairs]).T
    broad = {kind.default_class: kind.family for kind in kinds_of_name().values()}
    of_four = np.mean([broad[a.word_class] == broad[n.kind] for a, n in pairs])
    print(f"  the right family: {family:.1%} of six, {of_four:.1%} of the seeds' four")
    print(f"  female: {(said & are).sum()} of {are.sum()} found, {(said & ~are).sum()} wrongly")


def report_finding():
    """Distinct names by exact spelling. Any listed name that the part's lines hold is wanted."""
    lines = name_types_rows(NAME_TYPES.value, PART.value)[1]
    text, rows = "\n".join(lines), name_types_rows(NAME_TYPES.value, "all")[0]
    wanted = {name for row in rows if (name := normalise(row["ja"])) in text}
    started = time.process_time()
    found = {name for name, _ in count_new_names(lines)}
    speed, right = len(lines) / (time.process_time() - started), len(found & wanted)
    print(
        f"Finding names: precision {right / len(found):.1%}, recall {right / len(wanted):.1%}, "
        f"F1 {2 * right / (len(found) + len(wanted)):.3f}; {speed:.0f} lines a CPU-second"
    )


def main(_):
    classifier = load_classifier(WorkDir(WORK_DIR.value))
    report_travel(classifier)
    if NAME_TYPES.value:
        report("Name types", classifier, name_types(NAME_TYPES.value, PART.value)[0])
        report_finding()


if __name__ == "__main__":
    app.run(main)
