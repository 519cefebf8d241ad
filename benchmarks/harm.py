"""Whether a dictionary harms sentences taken at random: RIBES and chrF without it and with it.

First `--corpus` is split, and the rest is given to `classdict run`:

    harm.py --corpus=pairs.tsv --folder=split
    classdict run --corpus=split/rest.tsv --work_dir=work
    harm.py --folder=split --work_dir=work [--dictionary=other.tsv]
"""

import random
import time
from collections import Counter
from pathlib import Path

import numpy as np
from absl import app, flags

from classdict_tf.api.translating import open_translator
from classdict_tf.formats.records import read_pairs
from classdict_tf.formats.tables import write_table
from classdict_tf.metrics.bootstrap import mean_interval
from classdict_tf.metrics.references import References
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


def compare(work_dir, dictionary, pairs):
    references, results, seconds = References([pair.en for pair in pairs]), [], []
    with open_translator(work_dir, False) as translator:
        next(translator.translate([pairs[0].ja]))  # Loads the kernels, which neither side pays for.
    for used in (False, dictionary):
        started = time.process_time()
        with open_translator(work_dir, used) as translator:
            results.append(list(translator.translate(pair.ja for pair in pairs)))
        seconds.append(time.process_time() - started)
    texts = [[result.text for result in side] for side in results]
    ribes = list(map(references.ribes, texts))
    for label, side, scores, spent in zip(("without", "with"), texts, ribes, seconds, strict=True):
        chrf = references.corpus_scores(side)["chrf"]
        print(
            f"{label}: RIBES {scores.mean():.4f}, chrF {chrf:.2f}, {spent:.1f} CPU-s with loading"
        )
    gain = mean_interval(ribes[1] - ribes[0], np.arange(len(pairs)))
    print("gain in RIBES {:+.4f} ({:+.4f} to {:+.4f})".format(*gain))
    print(f"{sum(a != b for a, b in zip(*texts, strict=True))} of {len(pairs)} lines change")
    print(dict(Counter(str(name.method) for result in results[1] for name in result.names)))


def main(_):
    folder = Path(FOLDER.value)
    if CORPUS.value:
        split(Path(CORPUS.value), folder)
    else:
        compare(WORK_DIR.value, DICTIONARY.value or True, read_pairs(folder / f"{PART.value}.tsv"))


if __name__ == "__main__":
    app.run(main)
