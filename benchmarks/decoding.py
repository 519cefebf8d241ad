"""The built-in decoder beside Moses2, on one core, at equal search quality.

Quality is the share of outputs that score as high as Moses' default search. Loading is left out.
"""

import os
import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import peers
from absl import app, flags

from classdict_tf import workdir
from classdict_tf.engines.escaping import escape
from classdict_tf.engines.phrase_based.decoder import Decoder
from classdict_tf.engines.phrase_based.loading import load_model
from classdict_tf.formats.records import read_examples
from classdict_tf.pipeline.engines import stored_classes
from classdict_tf.settings import Search
from classdict_tf.text.japanese import tokenize
from classdict_tf.text.spans import splice

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict label`.", required=True)
TOOLS = flags.DEFINE_string(
    "moses_tools", None, "Folder with moses, moses2, CreateProbingPT, build_binary.", required=True
)
VARIED = flags.DEFINE_integer("varied", 50, "Sentences to decode once for each class.")
DISTINCT = flags.DEFINE_integer("distinct", 500, "Sentences to decode once.")
REFERENCE = flags.DEFINE_enum("reference", "moses", ["moses", "moses2"], "Whose default is 100%.")
SEED = flags.DEFINE_integer("seed", 1, "Chooses the sentences.")

LADDER = [Search(size, 10.0, 3.0) for size in (5, 10, 15, 20, 30, 40, 60, 80, 120, 160, 240)]
WIDER = [Search(), Search(400, 13.0, 4.5), Search(600, 15.0, 4.5)]
ENOUGH = 0.98
TOLERANCE = 0.0015  # Moses2 prints three decimals.


def ours(model, sentences, search):
    decoder, started = Decoder(model, search), time.process_time()
    scores = [hypothesis.score for hypothesis in decoder.decode_all(sentences, threads=1)]
    return np.array(scores), time.process_time() - started


def compare(title, sentences, ini, model, folder, pop_limits=()):
    tools, count = Path(TOOLS.value).absolute(), len(sentences)
    best, default = peers.decode(tools / "moses2", folder, sentences)
    runs = [("default", best, default)]
    if REFERENCE.value == "moses":
        best, _ = peers.decode(tools / "moses", folder, sentences)
    for limit in pop_limits:
        options = f"-search-algorithm 1 -cube-pruning-pop-limit {limit}".split()
        runs.append((f"cube {limit}", *peers.decode(tools / "moses2", folder, sentences, *options)))

    def quality(scores):
        return (np.array(scores) >= np.array(best) - TOLERANCE).mean()

    for name, scores, run in runs:
        # Their default meets ours, widened until it is good enough; cube pruning meets the
        # narrowest search that is as good.
        for search in WIDER if name == "default" else [*LADDER, Search()]:
            found, seconds = ours(model, sentences, search)
            if quality(found) >= min(quality(scores), ENOUGH):
                break
            if name == "default":
                print(f"{search}: {quality(found):.1%}, {run.cpu_seconds / seconds:.1f}×")
        options = [f"--{key}={value}" for key, value in vars(search).items()]
        command = [
            sys.executable,
            "-m",
            "classdict_tf",
            "decode",
            f"--moses_ini={ini}",
            "--threads=1",
        ]
        peak = peers.measure(command + options, [" ".join(s) for s in sentences[:200]]).peak_mb
        print(
            f"| {title} ({count}) | {name}: {count / run.cpu_seconds:.1f}/s, {quality(scores):.1%},"
            f" {run.peak_mb:.0f} MB | {tuple(vars(search).values())}: {count / seconds:.0f}/s,"
            f" {quality(found):.1%}, {peak:.0f} MB | {run.cpu_seconds / seconds:.1f}× |",
            flush=True,
        )


def main(_):
    work, chance = workdir.WorkDir(WORK_DIR.value), random.Random(SEED.value)
    stand_ins = [word_class.stand_ins[0].ja for word_class in stored_classes(work)]
    examples = chance.sample(read_examples(work / workdir.EXAMPLES), VARIED.value + DISTINCT.value)

    def variant(example, stand_in):
        return list(map(escape, tokenize(splice(example.ja, [(example.span, f" {stand_in} ")])[0])))

    varied = [variant(e, stand_in) for e in examples[: VARIED.value] for stand_in in stand_ins]
    distinct = [variant(e, chance.choice(stand_ins)) for e in examples[VARIED.value :]]
    ini = work / workdir.MT / "moses.ini"
    model = load_model(ini)
    ours(model, varied + distinct, LADDER[0])  # Pages the model in.
    print(f"{np.mean([len(s) for s in distinct]):.0f} tokens a sentence, {os.cpu_count()} cores")
    print("| Input | Moses2 | Built-in | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        peers.prepare_models(ini, varied + distinct, Path(TOOLS.value).absolute(), Path(name))
        compare("variants", varied, ini, model, Path(name))
        compare("distinct", distinct, ini, model, Path(name), (400, 100))


if __name__ == "__main__":
    app.run(main)
