"""Training and running the paper's CNN, beside stock Keras, in sentences a second on all cores.

Stock Keras runs in its best form: on batches of sentences of about one length, each padded only to
its longest, and 20 steps to a call. It is given word ids, while our time for bulk classifying also
covers tracing the graph, looking the words up, and multiplying the vocabulary by the filters.
"""

import functools
import math
import time

import numpy as np
from absl import app, flags
from stock_cnn import stock_copy

from classdict_tf.classifier.classifier import Classifier, as_tensors
from classdict_tf.classifier.contexts import Context
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.material import TrainingSet
from classdict_tf.classifier.training import PaperTrainer
from classdict_tf.labelling.builder import read_labels
from classdict_tf.runtime.quiet_tensorflow import tf
from classdict_tf.text.sentences import Sentences
from classdict_tf.workflow import workdir
from classdict_tf.workflow.engines import stored_classes

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict train`.", required=True)
PADDED = flags.DEFINE_bool("padded", False, "Also time stock Keras padded to 150, which is slow.")
BULK = flags.DEFINE_integer("bulk", 50_000, "The number of corpus sentences to classify.")
ROUNDS = flags.DEFINE_integer("rounds", 3, "The number of timings to take the median of.")
TRAINING_BATCHES = 120  # An epoch on the labels of `run`.
BULK_BATCH_SIZE = 256


def seconds(work):
    """Wall time and CPU time."""
    started = np.array([time.perf_counter(), time.process_time()])
    work()
    return [time.perf_counter(), time.process_time()] - started


def sorted_batches(words, labels, size, width):
    """A batch is as wide as `width`, or else as its longest sentence."""
    lengths = np.count_nonzero(words, axis=1)
    order, words = np.argsort(lengths), np.pad(words, [(0, 0), (0, 150)])
    parts = (order[start : start + size] for start in range(0, len(order), size))
    made = [(words[rows, : width or max(lengths[rows].max(), 5)], labels[rows]) for rows in parts]
    ragged = tf.ragged.stack([tf.reshape(x, [-1]) for x, _ in made])
    targets = tf.ragged.stack([y for _, y in made])
    dataset = tf.data.Dataset.from_tensor_slices((ragged, targets))
    return dataset.map(lambda x, y: (tf.reshape(x, [tf.size(y), -1]), y)).cache()


def stock_jobs(classifier, rows, bulk_words, batch_size, width):
    """Stock Keras' training and bulk classifying, with their graphs traced."""
    model = stock_copy(classifier)
    loss = "sparse_categorical_crossentropy"
    model.compile("adam", loss, jit_compile=False, steps_per_execution=20)
    training = sorted_batches(rows.words, rows.targets.argmax(axis=1), batch_size, width)
    bulk = sorted_batches(bulk_words, np.zeros(len(bulk_words), int), BULK_BATCH_SIZE, width)
    fit = functools.partial(model.fit, training, shuffle=False, verbose=0)
    fit()
    classify = tf.function(model, input_signature=[tf.TensorSpec([None, None], tf.int32)])
    batches = [words for words, _ in bulk]
    classify(batches[0])
    return fit, lambda: [classify(words).numpy() for words in batches]


def corpus_contexts(work):
    """Sentences from all over the corpus. The paper's model reads a name as any other word."""
    corpus = Sentences.load(work / workdir.TOKENS / "ja")
    rows = range(0, len(corpus), math.ceil(len(corpus) / BULK.value))
    return [Context("", "", " ".join(corpus[row]), "") for row in rows]


def main(_):
    work = workdir.WorkDir(WORK_DIR.value)
    settings = work.settings.changed({"model": "paper"})
    classes, embeddings = stored_classes(work), Embeddings.load(work / workdir.EMBEDDINGS)
    data, size = TrainingSet.of(read_labels(work / workdir.LABELS)), settings.training.batch_size
    trainer = PaperTrainer(classes, embeddings, settings, 1)
    rows = trainer.rows(data.take(np.arange(TRAINING_BATCHES * size) % len(data.labels)))
    trainer.fitter.finish(rows)  # Traces the graph.

    def new_classifier():
        return Classifier(classes, embeddings, trainer.network, settings.network)

    classifier, contexts = new_classifier(), corpus_contexts(work)
    words = classifier.model.encoder(*as_tensors(contexts)[:3]).numpy()
    theirs = stock_copy(classifier, masked=True)(np.pad(words[:500], [(0, 0), (0, 5)]))
    gap = np.abs(classifier.predict(contexts[:500])["probabilities"] - theirs).max()
    print(f"largest difference in a probability: {gap:.1e}")

    jobs = {
        "classdict": (
            lambda: trainer.fitter.finish(rows),
            lambda: new_classifier().predict(contexts),
        ),
        "Stock Keras, sorted by length": stock_jobs(classifier, rows, words, size, 0),
    }
    if PADDED.value:
        jobs["Stock Keras, padded to 150"] = stock_jobs(classifier, rows, words, size, 150)
    rounds = [[list(map(seconds, pair)) for pair in jobs.values()] for _ in range(ROUNDS.value)]
    speeds = [[len(rows.words)], [len(contexts)]] / np.median(rounds, axis=0)
    print("| | Training, wall | Training, CPU | Bulk, wall | Bulk, CPU |\n|---|---|---|---|---|")
    for name, own in zip(jobs, speeds, strict=True):
        pairs = zip(own.flat, speeds[0].flat, strict=True)
        print(f"| {name} | {' | '.join(f'{x:.0f} ({ours / x:.1f}×)' for x, ours in pairs)} |")


if __name__ == "__main__":
    app.run(main)
