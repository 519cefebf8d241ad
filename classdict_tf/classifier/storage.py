"""What can be known of a stored classifier without TensorFlow."""

from pathlib import Path

from classdict_tf.errors import InputError
from classdict_tf.files import read_json

FORMAT = 2
ABOUT = "classifier.json"


def is_outdated(folder: Path) -> bool:
    """Whether an earlier release stored it, so that it has to be trained again."""
    found = read_json(folder / ABOUT).get("format", 1)
    if found > FORMAT:
        raise InputError(folder, f"has format {found}; this release of classdict reads {FORMAT}")
    return found < FORMAT
