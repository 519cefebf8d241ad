"""The Kim-CNN on frozen word vectors: equations 3 to 7 of Takai et al."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from classdict_tf.arrays import Array
from classdict_tf.classifier import encoding
from classdict_tf.classifier.tables import Tensor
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
        # If set, it gives `products` of the whole vocabulary, and the weights are not read.
        self.all_products: Callable[[], Tensor] | None = None
        # A tap is one position of one filter width. The kernel has the taps side by side.
        self._tap_width = np.repeat(np.arange(len(windows), dtype=np.int32), windows)
        self._tap_offset = np.concatenate([np.arange(width) for width in windows])
        size = embedding.output_dim
        limits = (6 / (np.repeat(windows, windows) * (size + filters))) ** 0.5  # Glorot's.
        start = np.random.default_rng(seed).uniform(-1, 1, (size, sum(windows) * filters))
        self.kernel = self.add_weight(shape=start.shape, initializer="zeros", name="kernel")
        self.kernel.assign(start * np.repeat(limits, filters))
        self.bias = self.add_weight(
            shape=(len(windows) * filters,), initializer="zeros", name="bias"
        )

    def compute_output_shape(self, shape: tuple[int | None, ...]) -> tuple[int | None, int]:
        return shape[0], len(self.windows) * self.filters

    def products(self, vectors: Tensor) -> Tensor:
        """[words * taps, filters]: what each word adds to a window at each tap."""
        return tf.reshape(tf.matmul(vectors, self.kernel), [-1, self.filters])

    def call(self, words: Tensor) -> Tensor:
        widths, taps = len(self.windows), len(self._tap_offset)
        padded = tf.pad(words, [[0, 0], [0, max(self.windows)]])
        # A window must end on a word, except the first, for a sentence shorter than the filter.
        is_first = tf.equal(tf.range(tf.shape(words)[1]), 0)
        narrowest = min(self.windows)
        ends = padded[:, narrowest - 1 : narrowest - 1 - max(self.windows)]
        places = tf.where(tf.logical_or(ends > 0, is_first))  # [windows, 2]: sentence and start.
        tapped = tf.gather_nd(padded, places[:, None] + self._tap_offset[:, None] * [0, 1])
        fits = tf.logical_or(
            tf.gather(tapped, np.cumsum(self.windows) - 1, axis=1) > 0, places[:, 1:] < 1
        )

        if self.all_products:
            products, rows = self.all_products(), tapped
        else:
            distinct, rows = tf.unique(tf.reshape(tapped, [-1]))
            products = self.products(tf.gather(self.embedding.embeddings, distinct))
        summands = tf.reshape(rows, [-1, taps]) * taps + list(range(taps))
        windows = tf.range(0, tf.size(fits), widths)[:, None] + self._tap_width
        sums = tf.sparse.segment_sum(
            products, tf.reshape(summands, [-1]), tf.reshape(windows, [-1])
        )
        sums = tf.reshape(sums, [-1, widths, self.filters]) + tf.where(fits, 0.0, -1e9)[:, :, None]
        pooled = tf.math.segment_max(sums, places[:, 0])
        return tf.tanh(tf.reshape(pooled, [-1, widths * self.filters]) + self.bias)


def build_network(
    vectors: Array, classes: int, settings: Network = Network(), seed: int = 1
) -> Any:
    """The published network, from word ids [batch, time] to logits [batch, classes]."""
    layers, size = keras.layers, vectors.shape[1]
    special = np.zeros((encoding.FIRST_WORD, size), np.float32)
    special[encoding.NAME] = np.random.default_rng(0).choice([-1, 1], size) * 2 / size**0.5

    def table(*_: Any, **__: Any) -> Array:  # As an initialiser, it is copied the fewest times.
        return np.vstack([special, vectors])

    rows = len(special) + len(vectors)
    embedding = layers.Embedding(rows, size, table, trainable=False, name="word2vec")
    embedding.build()

    words = keras.Input((None,), dtype="int32", name="words")
    features = PooledConvolution(
        embedding, settings.windows, settings.filters, seed, name="convolution"
    )(words)
    features = layers.Dropout(settings.dropout, seed=seed, name="dropout")(features)
    start = keras.initializers.GlorotUniform(seed)
    logits = layers.Dense(classes, kernel_initializer=start, name="output")(features)
    return keras.Model(words, logits, name="kim_cnn")
