"""How many of a list's name pairs `extract` found, and a random sample of what it found."""

import random
from collections import defaultdict
from pathlib import Path

from absl import app, flags

from classdict_tf.formats.records import read_examples, read_names
from classdict_tf.text.normalising import normalise
from classdict_tf.workflow import workdir

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict extract`.", required=True)
EXAMPLES = flags.DEFINE_string("examples", None, "Holds the pairs to find.", required=True)
SAMPLE = flags.DEFINE_integer("sample", 200, "Found pairs to print, for checking.")


def missed(listed, names):
    """Case is ignored, and a longer name that holds the listed one counts."""
    holding = defaultdict(list)
    for name in names:
        ja, en = normalise(name.ja), normalise(name.en).lower()
        for character in set(ja):
            holding[character].append((ja, en))
    return [
        (ja, en) for ja, en in listed if not any(ja in j and en in e for j, e in holding[ja[0]])
    ]


def main(_):
    examples = read_examples(Path(EXAMPLES.value))
    listed = {(normalise(e.name_ja), normalise(e.name_en).lower()) for e in examples}
    names = read_names(Path(WORK_DIR.value, workdir.NAMES))
    for name in random.Random(1).sample(names, min(SAMPLE.value, len(names))):
        print(f"{name.ja}\t{name.en}")
    share = 1 - len(missed(listed, names)) / len(listed)
    print(f"{len(names)} pairs found, with {share:.1%} of the {len(listed)} listed")


if __name__ == "__main__":
    app.run(main)
