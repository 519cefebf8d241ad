"""The Kim-CNN on frozen word vectors: equations 3 to 7 of Takai et al."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from classdict_tf.classifier import encoding
from classdict_tf.classifier.tables import Tensor
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.quiet_tensorflow import keras, tf
from classdict_tf.settings import Network

_NO_WINDOW = -1e9  # Added to a window that runs past its sentence, so that it is never the maximum.
# The vector that stands for the name is random and this long. Words have length 1.
_NAME_VECTOR_LENGTH = 2


class PooledConvolution(keras.layers.Layer):  # type: ignore[misc]
    """Equations 4 to 6, for every filter width: word ids [batch, time] to [batch, features].

    It gives what Conv1D and max-pooling give on an unpadded sentence, for less work:

    - The vectors are frozen, so each distinct word of a batch is multiplied by the filters once,
      and a window only adds up those products.
    - tanh is increasing, so it is applied after the maximum.
    - Only the window with the maximum has a gradient, so the backward pass is a sparse product.

    A tap is one word position of one filter width: widths 3, 4 and 5 have 12 taps. Each tap has a
    kernel [filters, vector size], which is the shape that the sparse product gives its gradient.
    There are widths * filters features.
    """

    def __init__(
        self, embedding: Any, windows: Sequence[int], filters: int, seed: int, **options: Any
    ) -> None:
        super().__init__(**options)
        self.embedding, self.windows, self.filters = embedding, tuple(windows), filters
        # If set, it gives `products` of the whole vocabulary, and the weights are not read.
        self.all_products: Callable[[], Tensor] | None = None
        # For each tap: the index of its width in `windows`, and its place in the window.
        self._tap_width = np.repeat(np.arange(len(windows), dtype=np.int32), windows)
        self._tap_offset = np.concatenate([np.arange(width) for width in windows])
        size, random = embedding.output_dim, np.random.default_rng(seed)
        self.kernels = []
        for tap, width in enumerate(np.repeat(windows, windows)):
            glorot_limit = (6 / (width * (size + filters))) ** 0.5
            kernel = self.add_weight((filters, size), initializer="zeros", name=f"kernel_{tap}")
            kernel.assign(random.uniform(-glorot_limit, glorot_limit, kernel.shape))
            self.kernels.append(kernel)
        self.bias = self.add_weight(
            shape=(len(windows) * filters,), initializer="zeros", name="bias"
        )

    def compute_output_shape(self, shape: tuple[int | None, ...]) -> tuple[int | None, int]:
        return shape[0], len(self.windows) * self.filters

    def products(self, vectors: Tensor, kernels: Sequence[Tensor] = ()) -> Tensor:
        """[words * taps, filters]: what each word adds to a window at each tap."""
        parts = [tf.matmul(vectors, kernel, transpose_b=True) for kernel in kernels or self.kernels]
        return tf.reshape(tf.concat(parts, 1), [-1, self.filters])

    def call(self, words: Tensor, training: bool = False) -> Tensor:
        padded = tf.pad(words, [[0, 0], [0, max(self.windows)]])
        # A window must end on a word, except the first, for a sentence shorter than the filter.
        is_first = tf.equal(tf.range(tf.shape(words)[1]), 0)
        narrowest = min(self.windows)
        last_words = padded[:, narrowest - 1 : narrowest - 1 - max(self.windows)]
        places = tf.where(tf.logical_or(last_words > 0, is_first))  # [places, 2]: sentence, start.

        table, kernels = self.embedding.embeddings, self.kernels
        if training:  # A custom gradient takes tensors, not variables.
            table, kernels = tf.convert_to_tensor(table), list(map(tf.convert_to_tensor, kernels))

        def maxima(*kernels: Tensor) -> tuple[Tensor, Callable[[Tensor], list[Tensor]]]:
            sums = self._window_sums(table, padded, places, kernels)
            pooled = tf.math.segment_max(sums, places[:, 0])
            known = table, padded, places, sums, pooled
            return pooled, lambda upstream: self._kernel_gradient(*known, upstream)

        pooled = tf.custom_gradient(maxima)(*kernels) if training else maxima(*kernels)[0]
        return tf.tanh(pooled + self.bias)

    def _window_sums(
        self, table: Tensor, padded: Tensor, places: Tensor, kernels: Sequence[Tensor]
    ) -> Tensor:
        """[places, features]: the convolution of the windows that start at `places`."""
        widths, taps = len(self.windows), len(self._tap_offset)
        tap_words = tf.gather_nd(padded, places[:, None] + self._tap_offset[:, None] * [0, 1])
        last_words = tf.gather(tap_words, np.cumsum(self.windows) - 1, axis=1)
        fits = tf.logical_or(last_words > 0, places[:, 1:] < 1)  # [places, widths]
        if self.all_products:
            products, rows = self.all_products(), tap_words
        else:
            distinct, rows = tf.unique(tf.reshape(tap_words, [-1]))
            products = self.products(tf.gather(table, distinct), kernels)
        summands = tf.reshape(rows, [-1, taps]) * taps + list(range(taps))
        windows = tf.range(0, tf.size(fits), widths)[:, None] + self._tap_width
        sums = tf.sparse.segment_sum(
            products, tf.reshape(summands, [-1]), tf.reshape(windows, [-1])
        )
        masks = tf.where(fits, 0.0, _NO_WINDOW)[:, :, None]
        sums = tf.reshape(sums, [-1, widths, self.filters]) + masks
        return tf.reshape(sums, [-1, widths * self.filters])

    def _kernel_gradient(
        self,
        table: Tensor,
        padded: Tensor,
        places: Tensor,
        sums: Tensor,
        pooled: Tensor,
        upstream: Tensor,
    ) -> list[Tensor]:
        """From `upstream` [batch, features], the gradient of `pooled`.

        Each row of a kernel met one word of each sentence in the window that won. Its
        gradient is the weighted sum of those words' vectors.
        """
        sentences = places[:, 0]
        # A position is an index into `vectors`, which has no padding beyond a first window.
        is_read = tf.logical_or(padded > 0, tf.range(tf.shape(padded)[1]) < max(self.windows))
        vectors = tf.gather(table, tf.gather_nd(padded, tf.where(is_read)))
        read_before = tf.cumsum(tf.reshape(tf.cast(is_read, tf.int32), [-1]), exclusive=True)
        starts = tf.gather_nd(tf.reshape(read_before, tf.shape(padded)), places)
        has_won = tf.equal(sums, tf.gather(pooled, sentences))
        winners = tf.math.segment_max(tf.where(has_won, starts[:, None], 0), sentences)

        parts, count = [], len(self.windows)
        by_width = (tf.split(tf.transpose(x), count) for x in (winners, upstream))
        for width, its_winners, weights in zip(self.windows, *by_width, strict=True):
            kept = tf.where(tf.not_equal(weights, 0))  # Dropout has set half of them to 0.
            first_words = tf.cast(tf.gather_nd(its_winners, kept), tf.int64)
            rows = tf.shape(vectors, tf.int64)[0] - (width - 1)
            matrix = tf.raw_ops.SparseTensorToCSRSparseMatrix(
                indices=tf.stack([kept[:, 0], first_words], 1),
                values=tf.gather_nd(weights, kept),
                dense_shape=[self.filters, rows],
            )
            # The taps of one width share the matrix, and read the vectors one place further on.
            shifted = (vectors[offset : rows + offset] for offset in range(width))
            parts += [tf.raw_ops.SparseMatrixMatMul(a=matrix, b=b) for b in shifted]
        return parts


def build_network(
    vectors: Array, classes: int, settings: Network = Network(), seed: int = 1
) -> Any:
    """The published network, from word ids [batch, time] to logits [batch, classes]."""
    layers, size = keras.layers, vectors.shape[1]
    special = np.zeros((encoding.FIRST_WORD, size), np.float32)
    signs = np.random.default_rng(0).choice([-1, 1], size)
    special[encoding.NAME] = signs * _NAME_VECTOR_LENGTH / size**0.5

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


def named_weights(network: Any) -> dict[str, Any]:
    """The weights that training changes, under the names that they are stored by."""
    return {
        f"{layer.name}.{weight.name}": weight
        for layer in network.layers
        for weight in layer.trainable_weights
    }
