"""Opening a word model's file, without the libraries that the model itself needs."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from classdict_tf.errors import InputError

FORMAT = 3  # Older formats lack fields that have defaults, and format 1 the array `cues`.
MODEL = "word_model.npz"


@contextmanager
def open_arrays(path: Path) -> Iterator[Any]:
    """The file's arrays by name. Each is read when it is asked for."""
    try:
        with path.open("rb") as stream, np.load(stream, allow_pickle=False) as arrays:
            if not 1 <= (found := int(arrays["format"])) <= FORMAT:
                cause = f"has format {found}; this release of classdict reads up to {FORMAT}"
                raise InputError(path, cause)
            yield arrays
    except (zipfile.BadZipFile, EOFError, LookupError, TypeError, ValueError) as error:
        raise InputError(path, "is damaged; run `classdict word_train` again") from error
