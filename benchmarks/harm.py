"""Whether a dictionary harms sentences taken at random: RIBES and chrF without it and with it.

First `--corpus` is split, and the rest is given to `classdict run`:

    harm.py --corpus=pairs.tsv --folder=split
    classdict run --corpus=split/rest.tsv --work_dir=work
    harm.py --folder=split --work_dir=work [--dictionary=other.tsv]
"""

import random
from pathlib import Path

from absl import app, flags

from classdict_tf.corpus.records import read_pairs
from classdict_tf.corpus.tables import write_table
from classdict_tf.text.normalising import normalise

CORPUS = flags.DEFINE_string("corpus", None, "The corpus to split.")
FOLDER = flags.DEFINE_string("folder", None, "Of the split.", required=True)
WORK_DIR = flags.DEFINE_string("work_dir", None, "After `run` on rest.tsv.")
DICTIONARY = flags.DEFINE_string("dictionary", None, "Default: the work directory's.")
PART = flags.DEFINE_enum("part", "test", ["development", "test"], "Settings come from the first.")
HELD_OUT = 2000


def split(corpus, folder):
    pairs = read_pairs(corpus)
    held = random.Random(1).sample(pairs, 2 * HELD_OUT)
    seen = {normalise(side).lower() for pair in held for side in pair}
    rest = [pair for pair in pairs if not any(normalise(side).lower() in seen for side in pair)]
    folder.mkdir(exist_ok=True)
    for name, part in {"development": held[::2], "test": held[1::2], "rest": rest}.items():
        write_table(folder / f"{name}.tsv", ["ja", "en"], (pair._asdict() for pair in part))


def main(_):
    if CORPUS.value:
        return split(Path(CORPUS.value), Path(FOLDER.value))


if __name__ == "__main__":
    app.run(main)
