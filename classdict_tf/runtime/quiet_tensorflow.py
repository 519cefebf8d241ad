"""TensorFlow and Keras, without the lines that they print as they start."""

import os

from classdict_tf.runtime.tensorflow_logs import tensorflow_logs_hidden

os.environ.setdefault("KERAS_BACKEND", "tensorflow")
with tensorflow_logs_hidden():
    import keras
    import tensorflow as tf

    tf.config.list_physical_devices()

__all__ = ["keras", "tf"]
