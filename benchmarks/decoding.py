"""The built-in decoder beside Moses2, on one core, at equal search quality.

Quality is the share of outputs that score as high as Moses' default search. Loading is left out.
The built-in decoder's settings are chosen on development sentences, and timed on others.
"""

import os
import random
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import peers
from absl import app, flags

from classdict_tf.engines.escaping import escape
from classdict_tf.engines.phrase_based.decoder import Decoder
from classdict_tf.engines.phrase_based.loading import load_model
from classdict_tf.formats.records import read_examples
from classdict_tf.runtime.parallel import chunks
from classdict_tf.settings import Search
from classdict_tf.text.japanese import tokenize_around
from classdict_tf.text.spans import Span, splice
from classdict_tf.workflow import workdir
from classdict_tf.workflow.engines import stored_classes

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict label`.", required=True)
TOOLS = flags.DEFINE_string(
    "moses_tools", None, "Folder with moses, moses2, CreateProbingPT, build_binary.", required=True
)
VARIED = flags.DEFINE_integer("varied", 240, "Sentences to decode once for each class.")
DISTINCT = flags.DEFINE_integer("distinct", 300, "Sentences to decode once.")
REFERENCE = flags.DEFINE_enum("reference", "moses", ["moses", "moses2"], "Whose default is 100%.")
SEED = flags.DEFINE_integer("seed", 1, "Chooses the sentences.")

NARROW = [Search(size, 10.0, 3.0) for size in (5, 10, 15, 20, 30, 40, 60, 80, 120, 160, 240)]
WIDE = [Search(size, 11.0, 4.5) for size in (160, 180, 200, 225, 250, 280, 320)]
WIDE += [Search(400, 13.0, 4.5), Search(600, 15.0, 4.5)]
ENOUGH = 0.98
TOLERANCE = 0.0015  # Moses2 prints three decimals.


class Input(NamedTuple):
    sentences: list[list[str]]
    slots: list[Span]  # The stand-ins' tokens.
    variants: int  # How many sentences in a row differ only there.


def ours(model, given, search):
    """Each sentence's model score, and the CPU time."""
    decoder, started = Decoder(model, search), time.process_time()
    if given.variants > 1:
        groups = zip(*(chunks(part, given.variants) for part in given[:2]), strict=True)
        best = [found for group in groups for found in decoder.decode_variants(*group)]
    else:
        best = decoder.decode_all(given.sentences, threads=1)
    return [hypothesis.score for hypothesis in best], time.process_time() - started


def quality(scores, best):
    return (np.array(scores) >= np.array(best) - TOLERANCE).mean()


def theirs(folder, given, pop_limits):
    """The scores that count as 100%, and Moses2's scores and cost under each of its searches."""
    tools, runs = Path(TOOLS.value).absolute(), {}
    runs["default"] = peers.decode(tools / "moses2", folder, given.sentences)
    for limit in pop_limits:
        options = f"-search-algorithm 1 -cube-pruning-pop-limit {limit}".split()
        runs[f"cube {limit}"] = peers.decode(tools / "moses2", folder, given.sentences, *options)
    if REFERENCE.value == "moses":
        return peers.decode(tools / "moses", folder, given.sentences)[0], runs
    return runs["default"][0], runs


def choose_search(model, given, best, wanted):
    """The narrowest search that is good enough, or else the widest."""
    ladder = WIDE if wanted >= ENOUGH else NARROW + WIDE
    good = (s for s in ladder if quality(ours(model, given, s)[0], best) >= min(wanted, ENOUGH))
    return next(good, ladder[-1])


def compare(title, development, timed, model, folder, pop_limits=()):
    best, runs = theirs(folder, development, pop_limits)
    chosen = {
        name: choose_search(model, development, best, quality(scores, best))
        for name, (scores, _) in runs.items()
    }
    best, runs = theirs(folder, timed, pop_limits)
    count = len(timed.sentences)
    for name, (scores, run) in runs.items():
        found, seconds = ours(model, timed, chosen[name])
        print(
            f"| {title} ({count}) | {name}: {count / run.cpu_seconds:.1f} | "
            f"{quality(scores, best):.1%} | {chosen[name]}: {count / seconds:.0f} | "
            f"{quality(found, best):.1%} | {run.cpu_seconds / seconds:.1f}× |",
            flush=True,
        )


def input_of(examples, stand_ins_of):
    sentences, slots = [], []
    for example in examples:
        for stand_in in (stand_ins := stand_ins_of(example)):
            words, (slot,) = tokenize_around(*splice(example.ja, [(example.span, stand_in)]))
            sentences.append(list(map(escape, words)))
            slots.append(slot)
    return Input(sentences, slots, len(stand_ins))


def main(_):
    work, chance = workdir.WorkDir(WORK_DIR.value), random.Random(SEED.value)
    stand_ins = [word_class.stand_ins[0].ja for word_class in stored_classes(work)]
    examples = read_examples(work / workdir.EXAMPLES)
    chance.shuffle(examples)
    halves = examples[::2], examples[1::2]  # For development, and for timing.
    varied = [input_of(half[: VARIED.value], lambda _: stand_ins) for half in halves]
    distinct = [
        input_of(half[-DISTINCT.value :], lambda _: [chance.choice(stand_ins)]) for half in halves
    ]
    ini = work / workdir.MT / "moses.ini"
    model = load_model(ini)
    for given in varied + distinct:
        ours(model, given, NARROW[0])  # Pages the model in.
    length = np.mean([len(sentence) for sentence in distinct[1].sentences])
    print(f"{length:.0f} tokens a sentence, {os.cpu_count()} cores")
    print("| Input | Moses2 | Quality | Built-in | Quality | Ratio |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        sentences = [sentence for given in varied + distinct for sentence in given.sentences]
        peers.prepare_models(ini, sentences, Path(TOOLS.value).absolute(), Path(name))
        compare("variants", *varied, model, Path(name))
        compare("distinct", *distinct, model, Path(name), (400, 100))


if __name__ == "__main__":
    app.run(main)
