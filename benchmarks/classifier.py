"""Training and running the paper's CNN, beside stock Keras padded to 150. Wall time, all cores."""

import multiprocessing
import resource
import timeit
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from absl import app, flags

from classdict_tf import workdir
from classdict_tf.settings import Network, Training

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict train`.", required=True)


def per_second(count, work):
    work()  # Traces the graph.
    return count / np.median(timeit.repeat(work, number=1, repeat=3))


def side(root, is_stock):
    """Sentences a second in training and in bulk, and peak MB."""
    from stock_cnn import stock_copy

    from classdict_tf.classifier.classifier import Classifier, as_tensors
    from classdict_tf.classifier.embeddings import Embeddings
    from classdict_tf.classifier.learner import Learner
    from classdict_tf.classifier.objectives import TrainingSet, balanced_batches
    from classdict_tf.labelling.builder import read_labels
    from classdict_tf.pipeline.engines import stored_classes

    work = workdir.WorkDir(root)
    embeddings = Embeddings.load(work / workdir.EMBEDDINGS)
    classifier = Classifier(stored_classes(work), embeddings, Network("paper"))
    data = TrainingSet.of(read_labels(work / workdir.LABELS))
    batches = balanced_batches(data.labels, 60, Training().batch_size, np.random.default_rng(1))
    if is_stock:
        words = classifier.encoder(*as_tensors(data.contexts)).pop("words").numpy()
        words = np.pad(words, [(0, 0), (0, Network().max_length - words.shape[1])])
        model = stock_copy(classifier)
        model.compile("adam", "sparse_categorical_crossentropy", jit_compile=False)
        rows = batches.ravel()
        fit = {"batch_size": batches.shape[1], "shuffle": False, "verbose": 0}
        training = per_second(rows.size, lambda: model.fit(words[rows], data.labels[rows], **fit))
        bulk = per_second(len(words), lambda: model.predict(words, batch_size=256, verbose=0))
        theirs = stock_copy(classifier, masked=True).predict(words[:500], verbose=0)
        gap = np.abs(classifier.predict(data.contexts[:500]) - theirs).max()
        print(f"largest difference in a probability: {gap:.1e}")
    else:
        learner = Learner(classifier, data, Training())
        rows, random = np.arange(len(data.labels)), np.random.default_rng(1)
        training = per_second(batches.size, lambda: learner.train(rows, len(batches), random))
        bulk = per_second(len(data.contexts), lambda: classifier.predict(data.contexts))
    return training, bulk, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main(_):
    results = []
    for is_stock in (True, False):  # A process each, for its own peak memory.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            results.append(pool.submit(side, WORK_DIR.value, is_stock).result())
    print("| Work | Stock Keras | classdict | Ratio |\n|---|---|---|---|")
    for name, theirs, ours in zip(("Training, /s", "Bulk, /s", "Peak MB"), *results, strict=True):
        print(f"| {name} | {theirs:.0f} | {ours:.0f} | {ours / theirs:.1f}× |")


if __name__ == "__main__":
    app.run(main)
