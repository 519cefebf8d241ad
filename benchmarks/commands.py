"""Wall time and peak memory of the commands that use a finished work directory."""

import random
import sys
import tempfile
import time
from pathlib import Path

import peers
from absl import app, flags

from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.engines.escaping import escape
from classdict_tf.workflow import workdir

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict run`.", required=True)
LINES = flags.DEFINE_list("lines", ["1", "1000"], "Input sizes.")


def report(label, arguments, lines=()):
    started = time.perf_counter()
    done = peers.measure([sys.executable, "-m", "classdict_tf", *arguments], lines)
    print(
        f"| `{label}` | {time.perf_counter() - started:.2f} s | {done.peak_mb:.0f} MB |", flush=True
    )


def main(_):
    work = workdir.WorkDir(WORK_DIR.value)
    corpus, at = ParallelCorpus.load(work / workdir.TOKENS), f"--work_dir={work.root}"
    report("--help", ["--help"])
    report("run --help", ["run", "--help"])
    report("run, up to date", ["run", at])
    with tempfile.TemporaryDirectory() as folder:
        for count in map(int, LINES.value):
            chosen = random.Random(1).choices(range(len(corpus.pairs)), k=count)
            raw = [corpus.pairs[index].ja for index in chosen]
            report(f"translate, {count} lines", ["translate", at], raw)
            tokens = [escape(" ".join(corpus.ja[index])) for index in chosen]
            ini = f"--moses_ini={work / workdir.MT / 'moses.ini'}"
            report(f"decode, {count} lines", ["decode", ini], tokens)
            text = Path(folder, "text")
            text.write_text("".join(" ".join(corpus.en[index]) + "\n" for index in chosen))
            report(
                f"ribes, {count} lines", ["ribes", f"--reference={text}", f"--hypothesis={text}"]
            )
        names = Path(folder, "names.tsv")
        names.write_text("ja\ten\n星のや\tHoshinoya\n", encoding="utf-8")
        build = ["build_dictionary", at, f"--output={folder}/dictionary.tsv"]
        report("build_dictionary, a copy", build)
        report("build_dictionary, one new name", [*build, f"--names={names}"])
        report("preview", ["preview", at, f"--dictionary={folder}/dictionary.tsv", "--name=星のや"])


if __name__ == "__main__":
    app.run(main)
