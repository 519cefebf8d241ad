"""The Kim-CNN on frozen word vectors: equations 3 to 7 of Takai et al.

The default model adds the name's last word and its spelling to what the output layer sees.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from classdict_tf.arrays import Array
from classdict_tf.classifier import encoding
from classdict_tf.classifier.encoding import Tensor
from classdict_tf.quiet_tensorflow import keras, tf
from classdict_tf.settings import Network


class PooledConvolution(keras.layers.Layer):  # type: ignore[misc]
    """Equations 4 to 6, for every filter width: word ids [batch, time] to [batch, features].

    It gives what Conv1D and max-pooling give on an unpadded sentence, for less work. The vectors
    are frozen, so each distinct word of a batch is multiplied by the filters once, and a window
    only adds up rows. tanh keeps order, so it can follow the maximum.
    """

    def __init__(
        self, embedding: Any, windows: Sequence[int], filters: int, seed: int, **options: Any
    ) -> None:
        super().__init__(**options)
        self.embedding, self.windows, self.filters = embedding, tuple(windows), filters
        self.kernels = []
        for index, width in enumerate(self.windows):
            limit = (6 / (width * (embedding.output_dim + filters))) ** 0.5  # Glorot's, for Conv1D.
            start = keras.initializers.RandomUniform(-limit, limit, seed + index)
            shape = (embedding.output_dim, width * filters)  # The window's positions side by side.
            self.kernels.append(
                self.add_weight(shape=shape, initializer=start, name=f"convolution_kernel_{index}")
            )
        self.bias = self.add_weight(
            shape=(len(self.windows) * filters,), initializer="zeros", name="convolution_bias"
        )

    def compute_output_shape(self, shape: tuple[int | None, ...]) -> tuple[int | None, int]:
        return shape[0], len(self.windows) * self.filters

    def call(self, words: Tensor) -> Tensor:
        widest = max(self.windows)
        # PADDING comes first, so that an empty batch still multiplies a matrix with a row.
        flat = tf.pad(tf.reshape(tf.pad(words, [[0, 0], [0, widest]]), [-1]), [[1, 0]])
        distinct, rows = tf.unique(flat)
        vectors = self.embedding(distinct)
        rows = tf.reshape(rows[1:], tf.shape(words) + [0, widest])
        # A window may start at any word, and at the start of a sentence that has none.
        places = tf.where(tf.logical_or(words > 0, tf.equal(tf.range(tf.shape(words)[1]), 0)))
        sentences, steps = places[:, 0], np.arange(widest)[:, None] * [0, 1]
        spans = tf.gather_nd(rows, places[:, None] + steps)  # [windows, widest]
        is_first = tf.equal(places[:, 1], 0)
        pooled = []
        for width, kernel in zip(self.windows, self.kernels, strict=True):
            products = tf.reshape(tf.matmul(vectors, kernel), [-1, self.filters])
            # A window must end on a word, except in a sentence shorter than the filter.
            kept = tf.reshape(tf.where(tf.logical_or(spans[:, width - 1] > 0, is_first)), [-1])
            summands = tf.reshape(
                tf.gather(spans, kept)[:, :width] * width + list(range(width)), [-1]
            )
            sums = tf.sparse.segment_sum(products, summands, tf.range(tf.size(summands)) // width)
            pooled.append(tf.math.segment_max(sums, tf.gather(sentences, kept)))
        return tf.tanh(tf.concat(pooled, 1) + self.bias)


def build_network(
    vectors: Array, classes: int, settings: Network = Network(), seed: int = 1
) -> Any:
    """A Keras model from Encoder's output to logits [batch, classes]."""
    layers, size = keras.layers, vectors.shape[1]
    special = np.zeros((encoding.FIRST_WORD, size), np.float32)
    special[encoding.NAME] = np.random.default_rng(0).choice([-1, 1], size) * 2 / size**0.5
    table = np.vstack([special, vectors])
    embedding = layers.Embedding(len(table), size, "zeros", trainable=False, name="word2vec")
    embedding.build()
    embedding.set_weights([table])

    inputs = {"words": keras.Input((None,), dtype="int32", name="words")}
    convolution = PooledConvolution(
        embedding, settings.windows, settings.filters, seed, name="convolution"
    )
    features = convolution(inputs["words"])
    if settings.model != "paper":
        inputs["head"] = keras.Input((), dtype="int32", name="head")
        inputs["spelling"] = keras.Input(
            (encoding.SPELLING_FEATURES,), dtype="int64", name="spelling"
        )
        head = layers.Rescaling(size**0.5 / 4, name="head_vector")(embedding(inputs["head"]))
        features = layers.Concatenate(name="sentence_and_name")([features, head])
    features = layers.Dropout(settings.dropout, seed=seed, name="dropout")(features)
    start = keras.initializers.GlorotUniform(seed)
    logits = layers.Dense(classes, kernel_initializer=start, name="output")(features)
    if "spelling" in inputs:
        votes = layers.Embedding(encoding.SPELLING_BUCKETS, classes, "zeros", name="spelling_votes")
        logits += keras.ops.sum(votes(inputs["spelling"]), axis=1)
    return keras.Model(inputs, logits, name=settings.model)
