"""Finding a remembered file after its project has been copied or moved."""

import os
from collections.abc import Callable
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def relocate(path: Path, old_root: Path, root: Path) -> Path:
    """Where `path` is now that the work directory has moved from `old_root` to `root`.

    If a file has the same position relative to `root`, it has moved along. Otherwise `path` stays.
    """
    if packaged := _in_package(path):
        return packaged
    if old_root == root:
        return path
    moved = Path(os.path.normpath(root / os.path.relpath(path, old_root)))
    return moved if moved.exists() else path


def relocate_from_unknown(path: Path, root: Path, is_original: Callable[[Path], bool]) -> Path:
    """Like `relocate`, for format 1, which did not record where the work directory was.

    Each folder above `path` is tried as the project's old location, and each folder above `root` as
    its new one. A file found that way is taken only if `path` is gone, or if `is_original` confirms
    that the old location holds the work directory that this one was copied from.
    """
    if packaged := _in_package(path):
        return packaged
    for old_project in path.parents:
        for project in (root, *root.parents):
            moved = project / path.relative_to(old_project)
            if moved == path:
                return path
            old_root = old_project / root.relative_to(project)
            if moved.is_file() and (not path.exists() or is_original(old_root)):
                return moved
    return path


def _in_package(path: Path) -> Path | None:
    """If `path` is a file of the sample in any installation, that file in the running one."""
    if path.parts[-3:-1] != (_PACKAGE.name, "sample"):
        return None
    here = _PACKAGE / "sample" / path.name
    return here if here.exists() else None
