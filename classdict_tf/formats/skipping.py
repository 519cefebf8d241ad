"""Telling the user which rows of a file were left out."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

_SHOWN = 5
_log = logging.getLogger(__name__)


@contextmanager
def quietly() -> Iterator[None]:
    """For a file that is read again, or that the program wrote: nothing about it is logged."""
    loggers = [logging.getLogger(f"classdict_tf.{name}") for name in ("formats", "dictionary")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


def some_lines(lines: Sequence[int]) -> str:
    more = f" and {len(lines) - _SHOWN} more" * (len(lines) > _SHOWN)
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:_SHOWN]))}{more}"


class Skipped:
    """Logs each row at DEBUG level, and their count in one warning when its block ends."""

    def __init__(self, path: Path) -> None:
        self.first: list[tuple[int, str]] = []  # The lines and causes that the warning shows.
        self._path = path
        self._count = 0

    def add(self, line: int, cause: str) -> None:
        _log.debug("%s:%d: skipped: %s", self._path, line, cause)
        self._count += 1
        if self._count <= _SHOWN:
            self.first.append((line, cause))

    def __enter__(self) -> "Skipped":
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if self._count and not error:
            shown = "; ".join(f"line {line} {cause}" for line, cause in self.first)
            more = "; … (--list_skipped lists them all)" * (self._count > _SHOWN)
            _log.warning("%s: skipped %d of its rows: %s%s", self._path, self._count, shown, more)
