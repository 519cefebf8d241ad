"""How decoding and labelling grow with a second core and with ten times the input. Wall time."""

import random
import time

from absl import app, flags

from classdict_tf.engines.escaping import escape
from classdict_tf.engines.phrase_based.decoder import Decoder
from classdict_tf.engines.phrase_based.loading import load_model
from classdict_tf.formats.records import read_examples
from classdict_tf.text.japanese import tokenize
from classdict_tf.workflow import workdir
from classdict_tf.workflow.stages.corpus_stages import open_labeller

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict train_mt`.", required=True)
EXAMPLES = flags.DEFINE_integer("examples", 320, "Examples to label; ten times as many to decode.")


def seconds(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def main(_):
    work = workdir.WorkDir(WORK_DIR.value)
    examples = random.Random(1).choices(
        read_examples(work / workdir.EXAMPLES), k=10 * EXAMPLES.value
    )
    sentences = [list(map(escape, tokenize(example.ja))) for example in examples]
    decoder = Decoder(load_model(work / workdir.MT / "moses.ini"))
    with open_labeller(work, 1) as one, open_labeller(work, 2) as two:
        jobs = {
            "decoding": (
                sentences,
                lambda items, threads: list(decoder.decode_all(items, threads)),
            ),
            "labelling": (
                examples[: EXAMPLES.value],
                lambda items, threads: list((one, two)[threads - 1].label_all(items)),
            ),
        }
        for name, (items, job) in jobs.items():
            job(items[:32], 1), job(items, 2)  # Pages the model in.
            single, double = (seconds(job, items, threads) for threads in (1, 2))
            tenth = seconds(job, items[::10], 1)
            print(
                f"{name}: {len(items) / single:.1f}/s on one core, {single / double:.2f}× on two;"
                f" ten times the input takes {single / tenth:.1f}× as long"
            )


if __name__ == "__main__":
    app.run(main)
