"""Hiding the lines that TensorFlow prints as it starts, and as it loads a model.

Some are written to the stderr descriptor whatever the log level is, so that descriptor is closed
off for the time. To see them, set TF_CPP_MIN_LOG_LEVEL=0.
"""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def tensorflow_logs_hidden() -> Iterator[None]:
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
