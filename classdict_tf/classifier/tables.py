"""Tables in the graph: from a feature's key to its weights."""

from typing import Any, NamedTuple

import numpy as np

from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.quiet_tensorflow import keras, tf

Tensor = Any  # TensorFlow has no type information.


def hash_table(keys: Any, values: Any, default: int = 0) -> Any:
    return tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(keys, values), default)


class Linear(NamedTuple):
    """A linear model over sparse features."""

    keys: Array  # int64 [features]
    weights: Array  # float32 [features, outputs]
    bias: Array  # float32 [outputs]

    @classmethod
    def empty(cls, outputs: int) -> "Linear":
        return cls(np.zeros(1, np.int64), np.zeros((1, outputs), np.float32), np.zeros(outputs))


class SparseLinear(keras.layers.Layer):  # type: ignore[misc]
    """From keys [batch, features] to [batch, outputs]. A key that it lacks adds nothing."""

    def __init__(self, linear: Linear, name: str) -> None:
        super().__init__(name=name, trainable=False)
        self.table = hash_table(linear.keys, np.arange(1, len(linear.keys) + 1, dtype=np.int32))
        rows = np.pad(linear.weights, [(1, 0), (0, 0)])
        self.kernel = self.add_weight(shape=rows.shape, initializer="zeros", name="kernel")
        self.kernel.assign(rows)
        self._bias = linear.bias.astype(np.float32)

    def call(self, keys: Tensor) -> Tensor:
        return tf.reduce_sum(tf.gather(self.kernel.value, self.table.lookup(keys)), 1) + self._bias
