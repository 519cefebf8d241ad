"""Checks on the arguments that callers give to the Python API."""

import os
import reprlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from classdict_tf.errors import ArgumentError

PathLike = str | os.PathLike[str]


def as_path(value: PathLike, name: str) -> Path:
    """The path that the argument `name` gives, with `~` expanded."""
    if not isinstance(value, str | os.PathLike):
        raise ArgumentError(f"{name} must be the path of a file, not {reprlib.repr(value)}")
    return Path(value).expanduser()


def require_list(value: object, name: str, items: str) -> None:
    """Raises unless `value` is a collection or an iterator.

    Python would iterate over a string too, and each character would be taken for one of `items`.
    """
    if isinstance(value, str):
        cure = f"write [{reprlib.repr(value)}]"
        raise ArgumentError(f"{name} must be a list of {items}, not one string; {cure}")
    if isinstance(value, bytes) or not isinstance(value, Iterable):
        raise ArgumentError(f"{name} must be a list of {items}, not {reprlib.repr(value)}")


def strings(values: Iterable[str], name: str) -> Iterator[str]:
    """Iterates over `values`. The collection is checked at once, and each item as it is read."""

    def checked(index: int, value: object) -> str:
        if not isinstance(value, str):
            raise ArgumentError(f"{name}[{index}] must be a string, not {reprlib.repr(value)}")
        return value

    require_list(values, name, "strings")
    return (checked(index, value) for index, value in enumerate(values))


def unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    """The message for a misspelt setting, stage or command. It suggests the nearest known one."""
    import difflib

    nearest = difflib.get_close_matches(name, list(known), n=1)
    return f"there is no {kind} {name!r}" + (f"; did you mean {nearest[0]!r}?" if nearest else "")
