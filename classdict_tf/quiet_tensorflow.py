"""TensorFlow, without the lines that it prints as it starts.

Some are written to the stderr descriptor before any log level is read, so that descriptor is
closed off for the import. To see them, set TF_CPP_MIN_LOG_LEVEL=0.
"""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def _no_stderr() -> Iterator[None]:
    if os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3") != "3":
        yield
        return
    sys.stderr.flush()
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
        logging.getLogger("tensorflow").setLevel(logging.ERROR)  # Its notices are not for users.
    finally:
        os.dup2(saved, 2)
        os.close(saved)


os.environ.setdefault("KERAS_BACKEND", "tensorflow")
with _no_stderr():
    import keras
    import tensorflow as tf

    tf.config.list_physical_devices()

__all__ = ["keras", "tf"]
