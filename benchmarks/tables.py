"""Phrase and reordering tables from an alignment, beside Moses' training steps 4 to 9.

Each side reads tokenised text and an alignment, and writes both tables as gzip files.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import peers
from absl import app, flags

from classdict_tf.alignment.links import Alignment
from classdict_tf.engines.phrase_based.phrase_scoring import build_phrase_table
from classdict_tf.engines.phrase_based.table_files import write_tables
from classdict_tf.formats.encodings import read_lines
from classdict_tf.text.sentences import Sentences

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict extract`.")
MOSES = flags.DEFINE_string("moses_root", None, "A Moses checkout, with its programs in bin/.")
BUILD_IN = flags.DEFINE_string("build_in", None, "Internal: do the built-in side in this folder.")


def build(folder):
    ja, en = (Sentences.of(map(str.split, read_lines(folder / f"c.{s}"))) for s in ("ja", "en"))
    table = build_phrase_table(ja, en, Alignment.parse(read_lines(folder / "a.gdfa")), 7)
    write_tables(table, folder / "phrases.gz", folder / "reordering.gz")


def write_inputs(tokens, folder):
    from classdict_tf.alignment.aligner import align, alignable
    from classdict_tf.engines.escaping import escape

    ja = Sentences.load(tokens / "ja").rewritten(escape)
    en = Sentences.load(tokens / "en").rewritten(lambda word: escape(word.lower()))
    usable = np.flatnonzero(alignable(ja, en))
    ja, en = ja.take(usable), en.take(usable)
    alignment = align(ja, en, seed=1, chains=1)
    links = ([f"{s}-{t}" for s, t in alignment.of(index)] for index in range(len(ja)))
    for name, lines in (("c.ja", ja), ("c.en", en), ("a.gdfa", links)):
        (folder / name).write_text("".join(" ".join(words) + "\n" for words in lines))
    return len(ja)


def main(_):
    if BUILD_IN.value:
        build(Path(BUILD_IN.value))
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pairs = write_inputs(Path(WORK_DIR.value, "tokens"), folder)
        command = [sys.executable, __file__, f"--build_in={folder}"]
        ours = [peers.measure(command) for _ in range(2)][-1]  # The first may compile.
        options = f"""-root-dir . -corpus c -f ja -e en -alignment-file a -alignment gdfa -cores 1
            -reordering msd-bidirectional-fe -lm 0:4:{folder}/c.en -first-step 4 -last-step 9"""
        (folder / "model").mkdir()
        script = Path(MOSES.value, "scripts/training/train-model.perl").absolute()
        theirs = peers.measure([script, *options.split()], folder=folder)
        for path in (folder / "phrases.gz", folder / "model" / "phrase-table.gz"):
            print(f"{path.name}: {sum(1 for _ in read_lines(path))} rows from {pairs} pairs")
    for who, run in (("Moses", theirs), ("built-in", ours)):
        print(f"{who}: {run.cpu_seconds:.1f} CPU-s, {run.peak_mb:.0f} MB")
    print(f"ratio: {theirs.cpu_seconds / ours.cpu_seconds:.1f}×")


if __name__ == "__main__":
    app.run(main)
