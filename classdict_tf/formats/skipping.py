"""Telling the user which rows of a file were left out."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

_MAX_LINES_SHOWN = 5  # A message names this many lines, and counts the rest.
_MORE = "; … (--list_skipped lists them all)"
_log = logging.getLogger(__name__)


@contextmanager
def quietly() -> Iterator[None]:
    """Silences the readers' warnings, for a file that is read again or that classdict wrote."""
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
    """The first of some line numbers, as in "lines 2, 5 and 3 more"."""
    hidden = len(lines) - _MAX_LINES_SHOWN
    shown = ", ".join(map(str, lines[:_MAX_LINES_SHOWN]))
    more = f" and {hidden} more" if hidden > 0 else ""
    return f"{'lines' if len(lines) > 1 else 'line'} {shown}{more}"


def report_unread(path: Path, kind: str, parts: Sequence[str]) -> None:
    """Warns of the parts of a file, such as sheets or other translations, that were not read."""
    for part in parts:
        _log.debug("%s: not read: %s", path, part)
    if parts:
        shown = "; ".join(part[:60] for part in parts[:_MAX_LINES_SHOWN])
        more = _MORE if len(parts) > _MAX_LINES_SHOWN else ""
        _log.warning("%s: left out %d of its %s: %s%s", path, len(parts), kind, shown, more)


class Skipped:
    """Logs each skipped row at DEBUG level, and one summary warning when the `with` block ends."""

    def __init__(self, path: Path) -> None:
        self.first: list[tuple[int, str]] = []  # The lines and causes that the warning shows.
        self._path = path
        self._count = 0

    def add(self, line: int, cause: str) -> None:
        _log.debug("%s:%d: skipped: %s", self._path, line, cause)
        self._count += 1
        if self._count <= _MAX_LINES_SHOWN:
            self.first.append((line, cause))

    def __enter__(self) -> "Skipped":
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if self._count and not error:
            shown = "; ".join(f"line {line} {cause}" for line, cause in self.first)
            more = _MORE if self._count > _MAX_LINES_SHOWN else ""
            _log.warning("%s: skipped %d of its rows: %s%s", self._path, self._count, shown, more)
