"""Where the files that a moses.ini names are."""

import re
from pathlib import Path

from classdict_tf.formats.encodings import read_lines


def _named_paths(ini: Path) -> list[str]:
    lines = (line.partition("#")[0] for line in read_lines(ini))
    return [name for line in lines for name in re.findall(r"\bpath=(\S+)", line)]


def _files(path: Path) -> list[Path]:
    """The files that a path stands for. Moses may add a suffix such as .gz, or read a folder."""
    if path.is_dir():
        return sorted(path.iterdir())
    if path.exists():
        return [path]
    if not path.parent.is_dir():
        return []
    return sorted(p for p in path.parent.iterdir() if p.name.startswith(f"{path.name}."))


def model_folder(ini: Path) -> Path:
    """The folder that the file's relative paths start from.

    That is the file's own folder, unless more of them exist from the current one, which Moses uses.
    """
    names = _named_paths(ini)
    folders = [ini.absolute().parent, Path.cwd()]
    return max(folders, key=lambda folder: sum(bool(_files(folder / name)) for name in names))


def model_files(ini: Path) -> list[Path]:
    folder = model_folder(ini)
    return [file for name in _named_paths(ini) for file in _files(folder / name) if file.is_file()]
