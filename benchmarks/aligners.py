"""The built-in aligner beside eflomal: RIBES of the tuned system that each leads to."""

import resource
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from absl import app, flags

from classdict_tf.alignment.aligner import align
from classdict_tf.alignment.links import Alignment, grow_diag_final_and
from classdict_tf.corpus.aligning import align_corpus
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.engines.escaping import escape
from classdict_tf.engines.phrase_based.decoder import Decoder
from classdict_tf.engines.phrase_based.loading import load_model
from classdict_tf.engines.phrase_based.training import train_model, training_data
from classdict_tf.formats.encodings import read_lines
from classdict_tf.formats.records import read_pairs
from classdict_tf.metrics.ribes import ribes
from classdict_tf.text.sentences import Sentences

CORPUS = flags.DEFINE_string("corpus", None, "Parallel corpus.", required=True)
EFLOMAL = flags.DEFINE_string("eflomal", None, "The eflomal-align program.", required=True)
PAIRS = flags.DEFINE_integer("pairs", 5000, "Test pairs, withheld from both systems.")
SEED = flags.DEFINE_integer("seed", 1, "Seed of the test pairs and of training.")


def eflomal(source: Sentences, target: Sentences, seed: int, threads: int) -> Alignment:
    with tempfile.TemporaryDirectory() as folder:
        for name, side in (("s", source), ("t", target)):
            Path(folder, name).write_text("".join(" ".join(words) + "\n" for words in side))
        subprocess.run([EFLOMAL.value, *"-s s -t t -f f -r r".split()], cwd=folder, check=True)
        forward, reverse = (Alignment.parse(read_lines(Path(folder, name))) for name in "fr")
    ends = []
    for links, side, own in ((forward, target, 1), (reverse, source, 0)):
        positions = np.repeat(side.offsets[:-1], np.diff(links.offsets)) + links.links[:, own]
        ends.append(np.full(len(side.words), -1, np.int8))
        ends[-1][positions] = links.links[:, 1 - own]
    return grow_diag_final_and(*ends, source.offsets, target.offsets)


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def main(_: list[str]) -> None:
    corpus = ParallelCorpus.of(read_pairs(Path(CORPUS.value)))
    test = np.random.default_rng(SEED.value).choice(len(corpus.pairs), PAIRS.value, replace=False)
    withheld = corpus.sharing_a_side_with(corpus.pairs[index] for index in test)
    sources = corpus.ja.take(test).rewritten(escape)
    references = corpus.en.take(test).rewritten(lambda word: escape(word.lower()))
    scores = []
    for aligner in (align, eflomal):
        started = cpu_seconds()
        alignment = align_corpus(corpus, SEED.value, withheld=withheld, aligner=aligner)
        print(f"{aligner.__name__}: {cpu_seconds() - started:.0f} CPU-s")
        with tempfile.TemporaryDirectory() as folder:
            data = training_data(corpus, alignment, withheld, seed=SEED.value)
            train_model(data, Path(folder, "mt"))
            outputs = Decoder(load_model(Path(folder, "mt", "moses.ini"))).decode_all(sources)
            scores.append([ribes(r, h.words) for r, h in zip(references, outputs, strict=True)])
        print(f"{aligner.__name__}: RIBES {np.mean(scores[-1]):.4f}", flush=True)
    gaps = np.subtract(*scores)
    print(f"difference: {gaps.mean():+.4f} ± {1.96 * gaps.std() / len(gaps) ** 0.5:.4f} (95%)")


if __name__ == "__main__":
    app.run(main)
