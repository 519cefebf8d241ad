"""Keeping a file that quotes the user's files from everyone who may not read those.

A command names the files that it quotes, with `quoting`. Every result is made in a private scratch
folder, and passes through `restrict` before it is moved out, so it is never too readable.
"""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]  # Its sample and its tables are public.
_quoted: ContextVar[tuple[Path, ...]] = ContextVar("quoted", default=())


@contextmanager
def quoting(*sources: Path | None) -> Iterator[None]:
    """What the block writes is no more readable than `sources`, or those of an outer block."""
    token = _quoted.set((*_quoted.get(), *filter(None, sources)))
    try:
        yield
    finally:
        _quoted.reset(token)


def restrict(path: Path, destination: Path | None = None) -> None:
    """Closes a file, or a folder and all in it, to those who may not read what is being quoted.

    `destination` is where it is about to be moved.
    """
    result = destination or path
    groups = {group for source in _quoted.get() for group in _admitted_groups(source, result)}
    if not (groups and path.exists()):
        return
    for part in (path, *(inner for inner in path.rglob("*") if not inner.is_symlink())):
        status = part.stat()
        hidden = stat.S_IRWXO if groups == {status.st_gid} else stat.S_IRWXO | stat.S_IRWXG
        if status.st_mode & hidden:
            part.chmod(stat.S_IMODE(status.st_mode) & ~hidden)


def _admitted_groups(source: Path, result: Path) -> Iterator[int | None]:
    """For the source and each folder above it that keeps anyone out: the group that it admits.

    None means only the owner. A folder that holds the result too protects both, so it is left out.
    """
    real, shared = source.resolve(), result.resolve().parents
    if real.is_relative_to(_PACKAGE) or not source.exists():
        return
    gates = [(source, stat.S_IRGRP, stat.S_IROTH)]
    gates += [(up, stat.S_IXGRP, stat.S_IXOTH) for up in real.parents if up not in shared]
    for gate, by_group, by_others in gates:
        status = gate.stat()
        if not status.st_mode & by_group:
            yield None
        elif not status.st_mode & by_others:
            yield status.st_gid
