"""Finding a remembered file after its project has been copied or moved."""

import os
from collections.abc import Callable
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def relocate(path: Path, old_root: Path, root: Path) -> Path:
    """The file that lies from `root` as `path` lay from `old_root`, if there is one."""
    if packaged := _in_package(path):
        return packaged
    if old_root == root:
        return path
    moved = Path(os.path.normpath(root / os.path.relpath(path, old_root)))
    return moved if moved.exists() else path


def relocate_from_unknown(path: Path, root: Path, is_original: Callable[[Path], bool]) -> Path:
    """As `relocate`, for format 1, which did not record its root.

    A file of the same name near `root` is taken only if `path` is gone, or if `is_original` finds
    the work directory that was copied at the matching place near `path`.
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
    """A file of the sample belongs to whichever installation is running."""
    if path.parts[-3:-1] != (_PACKAGE.name, "sample"):
        return None
    here = _PACKAGE / "sample" / path.name
    return here if here.exists() else None
