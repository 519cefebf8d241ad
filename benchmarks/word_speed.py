"""Time and peak memory of the word commands. Flags after `--` go to `word_train`."""

import random
import sys
import time
from pathlib import Path

import peers
from absl import app, flags

from classdict_tf.word_translation.examples import read_items

WORK_DIR = flags.DEFINE_string("work_dir", None, "Where the model goes.", required=True)
SENTENCES = flags.DEFINE_string("sentences", None, "Labelled sentences to time.", required=True)
LINES = flags.DEFINE_list("lines", ["1", "50000"], "Input sizes.")


def report(label, command, *arguments, lines=()):
    program = [sys.executable, "-m", "classdict_tf", command, f"--work_dir={WORK_DIR.value}"]
    started = time.perf_counter()
    done = peers.measure([*program, *arguments], lines)
    seconds = time.perf_counter() - started
    costs = f"{seconds:.1f} s | {done.cpu_seconds:.1f} CPU-s | {done.peak_mb:.0f} MB"
    print(f"| `{command}`{label} | {costs} |", flush=True)
    return done.output


def main(arguments):
    if arguments[1:]:
        print(report("", "word_train", *arguments[1:]), file=sys.stderr)
    questions = [item.question for item in read_items(Path(SENTENCES.value))]
    for count in map(int, LINES.value):
        chosen = random.Random(1).choices(questions, k=count)
        lines = [f"{question.headword}\t{question.sentence}" for question in chosen]
        report(f", {count} lines", "word_translate", lines=lines)
    report(f", {len(questions)} items", "word_evaluate", f"--test={SENTENCES.value}")


if __name__ == "__main__":
    app.run(main)
