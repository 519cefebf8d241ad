"""Where the files that a moses.ini names are."""

import re
from pathlib import Path

from classdict_tf.formats.encodings import read_lines


def _named_paths(ini: Path) -> list[str]:
    lines = (line.partition("#")[0] for line in read_lines(ini))
    return [name for line in lines for name in re.findall(r"\bpath=(\S+)", line)]


def _files(path: Path) -> list[Path]:
    """Moses completes a name with .gz, .minphr and the like; a binary table is a folder."""
    if path.is_dir():
        return sorted(path.iterdir())
    if path.exists() or not path.parent.is_dir():
        return [path] * path.exists()
    return sorted(p for p in path.parent.iterdir() if p.name.startswith(f"{path.name}."))


def model_folder(ini: Path) -> Path:
    """Where relative paths start: the file's own folder, or else the current one, as in Moses."""
    names = _named_paths(ini)
    folders = [ini.absolute().parent, Path.cwd()]
    return max(folders, key=lambda folder: sum(bool(_files(folder / name)) for name in names))


def model_files(ini: Path) -> list[Path]:
    folder = model_folder(ini)
    return [file for name in _named_paths(ini) for file in _files(folder / name) if file.is_file()]
