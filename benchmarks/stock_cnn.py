"""The paper's CNN from stock Keras layers: the peer for our own."""

import numpy as np

from classdict_tf.runtime.quiet_tensorflow import keras


def stock_copy(classifier, masked=False):
    """A network with the classifier's weights, from word ids [batch, time] to probabilities.

    `masked` keeps padding out of the maximum, as ours does. Timings use the faster, unmasked form.
    """
    layers, settings = keras.layers, classifier.settings
    ours = classifier.model.network.get_layer("convolution")
    words = keras.Input((None,), dtype="int32")
    table = ours.embedding.get_weights()
    vectors = layers.Embedding(*table[0].shape, weights=table, trainable=False)(words)
    lengths = keras.ops.sum(keras.ops.cast(words > 0, "int32"), axis=1, keepdims=True)
    pooled = []
    kernels = np.split(np.stack(ours.kernels), np.cumsum(settings.windows)[:-1])
    biases = np.split(ours.bias.numpy(), len(settings.windows))
    for width, kernel, bias in zip(settings.windows, kernels, biases, strict=True):
        convolution = layers.Conv1D(settings.filters, width)
        features = convolution(vectors)
        convolution.set_weights([kernel.transpose(0, 2, 1), bias])
        if masked:
            starts = keras.ops.cumsum(keras.ops.ones_like(features[:, :, 0], "int32"), axis=1) - 1
            beyond = keras.ops.less_equal(keras.ops.maximum(lengths - width + 1, 1), starts)
            features -= 1e9 * keras.ops.cast(beyond, "float32")[:, :, None]
        pooled.append(layers.GlobalMaxPooling1D()(features))
    output = layers.Dense(len(classifier.classes), activation="softmax")
    features = keras.ops.tanh(keras.ops.hstack(pooled))  # After the maximum, where it costs least.
    model = keras.Model(words, output(layers.Dropout(settings.dropout)(features)))
    output.set_weights(classifier.model.network.get_layer("output").get_weights())
    return model
