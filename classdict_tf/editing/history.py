"""Earlier versions of a file that people edit, in a folder beside it."""

import shutil
import time
from pathlib import Path

from classdict_tf.runtime.files import file_fingerprint, replacing
from classdict_tf.runtime.permissions import quoting, restrict

KEPT_VERSIONS = 20  # A build adds up to two, so this reaches back over a week of daily builds.


def history_of(path: Path) -> Path:
    path = path.resolve()
    return path.with_name(f"{path.name}.history")


def make_history(path: Path) -> Path:
    """Makes the folder. Those who may not read the file may not enter it."""
    folder = history_of(path)
    folder.mkdir(exist_ok=True)
    with quoting(path):
        restrict(folder)
    return folder


def versions_of(path: Path) -> list[Path]:
    """The oldest first."""
    return sorted(history_of(path).glob("[0-9]*_*"))


def keep_version(path: Path) -> Path:
    """Returns a copy of the file as it is now, and removes the oldest copies."""
    folder, versions = make_history(path), versions_of(path)
    if versions and file_fingerprint(versions[-1]) == file_fingerprint(path):
        return versions[-1]
    number = int(versions[-1].name.partition("_")[0]) + 1 if versions else 1
    copy = folder / f"{number:06}_{time.strftime('%Y-%m-%d_%H%M%S')}{''.join(path.suffixes)}"
    with replacing(copy) as fresh:
        shutil.copy(path, fresh)
    for old in versions[: 1 - KEPT_VERSIONS]:
        old.unlink()
    return copy
