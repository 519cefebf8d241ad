"""Training and running the paper's CNN, beside stock Keras. Wall time, all cores.

Stock Keras runs padded to 150 words, as the paper has it, and in its best form: with batches of
sentences of about one length, each padded only to its longest.
"""

import timeit

import numpy as np
from absl import app, flags
from stock_cnn import stock_copy

from classdict_tf import workdir
from classdict_tf.classifier.classifier import Classifier
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.material import TrainingSet
from classdict_tf.classifier.training import PaperTrainer
from classdict_tf.labelling.builder import read_labels
from classdict_tf.pipeline.engines import stored_classes
from classdict_tf.quiet_tensorflow import tf

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict train`.", required=True)
PADDED = flags.DEFINE_bool("padded", True, "Also time stock Keras padded to 150, which is slow.")
SENTENCES = 3900  # Sixty batches.


def per_second(work):
    work()  # Traces the graph.
    return SENTENCES / np.median(timeit.repeat(work, number=1, repeat=3))


def batches(words, labels, size, width):
    """Sorted by length. A batch is as wide as `width`, or else as its longest sentence."""
    lengths = np.count_nonzero(words, axis=1)
    order, words = np.argsort(lengths), np.pad(words, [(0, 0), (0, 150)])
    parts = (order[start : start + size] for start in range(0, len(order), size))
    made = [(words[rows, : width or max(lengths[rows].max(), 5)], labels[rows]) for rows in parts]
    ragged = tf.ragged.stack([tf.reshape(x, [-1]) for x, _ in made])
    targets = tf.ragged.stack([y for _, y in made])
    dataset = tf.data.Dataset.from_tensor_slices((ragged, targets))
    return dataset.map(lambda x, y: (tf.reshape(x, [tf.size(y), -1]), y)).cache()


def stock_speeds(classifier, words, labels, batch_size, width):
    model = stock_copy(classifier)
    model.compile("adam", "sparse_categorical_crossentropy", jit_compile=False)
    training, bulk = (batches(words, labels, size, width) for size in (batch_size, 256))
    return (
        per_second(lambda: model.fit(training, shuffle=False, verbose=0)),
        per_second(lambda: model.predict(bulk, verbose=0)),
    )


def main(_):
    work = workdir.WorkDir(WORK_DIR.value)
    settings = work.settings.changed({"model": "paper"})
    classes, embeddings = stored_classes(work), Embeddings.load(work / workdir.EMBEDDINGS)
    data = TrainingSet.of(read_labels(work / workdir.LABELS))
    data = data.take(np.arange(SENTENCES) % len(data.labels))
    trainer = PaperTrainer(classes, embeddings, settings, 1)
    rows = trainer.rows(data)
    classifier = Classifier(classes, embeddings, trainer.network, settings.network)
    speeds = {
        "classdict": (
            per_second(lambda: trainer.fitter.finish(rows)),
            per_second(lambda: classifier.predict(data.contexts)),
        )
    }
    for name, width in {"Sorted by length": 0, **({"Padded": 150} if PADDED.value else {})}.items():
        size = settings.training.batch_size
        speeds[name] = stock_speeds(classifier, rows.words, data.labels, size, width)
    theirs = stock_copy(classifier, masked=True)(np.pad(rows.words[:500], [(0, 0), (0, 5)]))
    gap = np.abs(classifier.predict(data.contexts[:500])["probabilities"] - theirs).max()
    print(f"largest difference in a probability: {gap:.1e}")
    print("| | Training, /s | Bulk, /s | classdict's lead |\n|---|---|---|---|")
    for name, own in speeds.items():
        leads = "; ".join(f"{ratio:.1f}×" for ratio in np.divide(speeds["classdict"], own))
        print(f"| {name} | {own[0]:.0f} | {own[1]:.0f} | {leads} |")


if __name__ == "__main__":
    app.run(main)
