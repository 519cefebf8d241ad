"""Asking Linux whether a program is waiting for its next line. Other systems give no answer."""

import contextlib
import functools
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO

_PROC = Path("/proc")


@functools.cache
def _read_call() -> bytes:
    """The number of the system call `read`. A thread that reads its own state is in that call."""
    return (_state(_PROC / "thread-self") or [b""])[0]


def can_watch(pid: int) -> bool:
    return bool(_read_call() and _state(_PROC / str(pid)))


def own_thread(native_id: int | None) -> Path:
    return _PROC / "self" / "task" / str(native_id)


def threads_of(pid: int) -> Iterator[Path]:
    """The folders of the threads of a process and of its descendants."""
    with contextlib.suppress(OSError):  # A process may end meanwhile.
        for thread in list((_PROC / str(pid) / "task").iterdir()):
            yield thread
            for child in (thread / "children").read_text().split():
                yield from threads_of(int(child))


def descendants(pid: int) -> set[int]:
    return {int(thread.name) for thread in threads_of(pid) if is_main(thread)} - {pid}


def is_main(thread: Path) -> bool:
    return thread.name == thread.parents[1].name


def is_waiting(thread: Path, pipe: IO[bytes]) -> bool:
    """Whether the thread has read all that is in the pipe, and is blocked as it asks for more."""
    if _unread_bytes(pipe):  # This comes first: a thread counts as blocked until it wakes.
        return False
    state = _state(thread)
    return state[:1] == [_read_call()] and holds(thread, int(state[1], 16), pipe)


def holds(thread: Path, descriptor: int, pipe: IO[bytes]) -> bool:
    """Whether this file descriptor of the thread is an end of the pipe."""
    try:
        return os.path.samestat(Path(thread, f"fd/{descriptor}").stat(), os.fstat(pipe.fileno()))
    except (OSError, ValueError):
        return False


def polls_input(thread: Path) -> bool:
    """Whether its standard input is non-blocking, as under an event loop."""
    try:
        flags = (thread / "fdinfo" / "0").read_text().partition("flags:")[2].split()[0]
    except OSError:
        return False
    return bool(int(flags, 8) & os.O_NONBLOCK)


def _state(thread: Path) -> list[bytes]:
    """The system call that the thread is blocked in, and its arguments; or else `running`."""
    try:
        descriptor = os.open(f"{thread}/syscall", os.O_RDONLY)
        try:
            return os.read(descriptor, 64).split()
        finally:
            os.close(descriptor)
    except OSError:
        return []


def _unread_bytes(pipe: IO[bytes]) -> int:
    import fcntl
    import termios

    try:
        return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder)
    except (OSError, ValueError):  # It has been closed, so nobody waits for it.
        return 1
