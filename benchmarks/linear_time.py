"""Whether the time for a line is linear in its length, on runs of each mark and of pairs of marks.

    linear_time.py [--length=2000]

Each line is translated by an engine that echoes it, and then checked and repaired. The run is
made four times as long, and the lines whose CPU time grows most are printed. Linear is 4.
"""

import string
import time
from pathlib import Path

from absl import app, flags

from classdict_tf.api.repairing import repair
from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.formats.records import read_classes
from classdict_tf.translation.engine import Translation
from classdict_tf.translation.translator import Translator

LENGTH = flags.DEFINE_integer("length", 2000, "Of the shorter run, in characters.")
RUNS = [*string.punctuation, *" \t1aAあア一十、。・〜ー（「《【　…"]
RUNS += ["<a ", "<a>", "<b>あ</b>", "{a", "{}", "[a]", "1,", "1.", "1 ", "1円", "1、", "a ", "a/"]
RUNS += [
    "%s",
    "&quot;",
    "<!--",
    "<code>",
    "鷹宮",
    "鷹宮と",
    "鷹宮が",
    "あ|",
    "「あ」",
    "aあ",
    "1時",
    "あ<x/>",
]


class Echo:
    def translate(self, sources):
        return [Translation(source.text) for source in sources]


def main(_):
    names = Path(__file__).with_name("travel_names.tsv")
    dictionary = Dictionary([Entry("鷹宮", "Takamiya", "japanese_last_name")])
    translator = Translator(Echo(), read_classes(), dictionary)
    jobs = {
        "translate": lambda line: list(translator.translate([line])),
        "repair": lambda line: repair([line], [line.replace("鷹宮", "Takamiya")], names),
    }

    def seconds(job, run, length):
        start = time.process_time()
        job(f"鷹宮は{run * (length // len(run))}です")
        return time.process_time() - start

    for name, job in jobs.items():
        seconds(job, "1", 1)
        rows = []
        for run in RUNS:
            short, long = (seconds(job, run, LENGTH.value * times) for times in (1, 4))
            rows.append((long / max(short, 0.005), long, run))
        for growth, long, run in sorted(rows, reverse=True)[:8]:
            print(f"{name} {run!r}: {growth:.1f} times, {long:.2f} s")


if __name__ == "__main__":
    app.run(main)
