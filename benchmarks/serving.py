"""The export: its speed in TensorFlow's C++ loader, and how far its two signatures agree."""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from absl import app, flags
from stock_cnn import stock_copy

from classdict_tf.classifier.classifier import Classifier, as_tensors
from classdict_tf.classifier.contexts import Context
from classdict_tf.formats.records import read_examples
from classdict_tf.runtime.parallel import chunks
from classdict_tf.runtime.quiet_tensorflow import keras, tf
from classdict_tf.serving import protocol
from classdict_tf.serving.saved_model import export
from classdict_tf.serving.versions import signature_defs
from classdict_tf.settings import Network
from classdict_tf.workflow import workdir
from classdict_tf.workflow.classifying import load_classifier

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from cc_loader import Session  # noqa: E402

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict train`.", required=True)
EXAMPLES = flags.DEFINE_string("examples", None, "The sentences to classify.", required=True)


def export_stock(classifier, folder):
    """Stock layers behind the least that takes strings: split, look up, pad."""
    model, archive = stock_copy(classifier), keras.export.ExportArchive()
    archive.track(model)
    archive.track(classifier.model.encoder.table)

    def serve(text):
        words = tf.strings.split(text).to_tensor("", shape=[None, Network().max_length])
        return {"probabilities": model(classifier.model.encoder.table.lookup(words))}

    archive.add_endpoint("serving_default", serve, [tf.TensorSpec([None], tf.string, "text")])
    archive.write_out(str(folder), verbose=False)
    return folder


def timer(folder, signature):
    """Gives the median milliseconds of some batches, each a list of rows."""
    session = Session(folder)
    declared = signature_defs(folder)[signature]

    def milliseconds(names, batches):
        runs = [
            session.prepare(
                {
                    declared.inputs[n].name: [row[i].encode() for row in rows]
                    for i, n in enumerate(names)
                },
                [output.name for output in declared.outputs.values()],
            )
            for rows in batches
        ]
        times = []
        for run in runs * 3:
            started = time.perf_counter()
            run(read=False)
            times.append(time.perf_counter() - started)
        return 1000 * statistics.median(times[len(runs) :])

    return milliseconds


def main(_):
    examples = read_examples(Path(EXAMPLES.value))
    random.Random(1).shuffle(examples)
    rows = {
        protocol.TOKENS: [Context.of(e.ja, e.span, e.name_en) for e in examples],
        protocol.RAW: [(e.ja, e.name_ja, e.name_en) for e in examples],
    }
    texts = [[" ".join(context[:3])] for context in rows[protocol.TOKENS]]
    ours = load_classifier(workdir.WorkDir(WORK_DIR.value))
    with tempfile.TemporaryDirectory() as name:
        folder = export(ours, Path(name, "ours"))
        paper = Classifier(ours.classes, ours.embeddings, ours.model.network, Network("paper"))
        stock = timer(export_stock(paper, Path(name, "stock")), protocol.TOKENS)
        for size, count in ((1, 200), (256, 3)):
            theirs = stock(["text"], list(chunks(texts, size))[:count])
            for signature, given in rows.items():
                batches = list(chunks(given, size))[:count]
                own = timer(folder, signature)(protocol.INPUTS[signature], batches)
                times = f"{theirs:.2f} ms | {own:.2f} ms"
                print(f"| {size} | {signature} | {times} | {theirs / own:.1f}× |")

        model, classes = tf.saved_model.load(str(folder)), []
        for signature, given in rows.items():
            inputs = (
                dict(zip(protocol.INPUTS[signature], as_tensors(b), strict=True))
                for b in chunks(given, 256)
            )
            classes.append(
                np.concatenate([model.signatures[signature](**b)["class"] for b in inputs])
            )
    print(f"{ours.settings.model}: the signatures agree on {np.mean(classes[0] == classes[1]):.1%}")


if __name__ == "__main__":
    app.run(main)
