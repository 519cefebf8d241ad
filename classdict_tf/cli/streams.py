"""Reading standard input in batches of lines, whatever the locale."""

import codecs
import select
import sys
from collections.abc import Iterator

from classdict_tf.documents.file_types import require_lines
from classdict_tf.formats.encodings import decode, incremental_decoder, line_batches

_READ_BYTES = 1 << 20
_BATCH_BYTES = 1 << 22  # Bounds the memory that a large file on standard input takes.
_PAUSE_SECONDS = 0.005  # A writer that is silent for this long is assumed to wait for its answers.
_UNDECODABLE = "\udcff"  # A lone surrogate, which no valid text contains.
codecs.register_error("classdict_mark", lambda error: (_UNDECODABLE, getattr(error, "end", 0)))


def input_batches(encoding: str = "") -> Iterator[list[str]]:
    """Yields the lines of standard input as they arrive, so that a pipe is answered at once.

    One line is too little to detect an encoding from, so any encoding but UTF-8 has to be named.
    """
    return line_batches(decode(_arrivals(), "stdin", encoding or "utf-8"), "stdin")


def lenient_batches(encoding: str = "", *, only_lines: bool = False) -> Iterator[list[str]]:
    """Like `input_batches`, but passes a bad line on, so that the caller can report it and go on.

    Undecodable bytes become lone surrogates, and an overlong line is truncated. With
    `only_lines`, a structured file such as JSON is refused.
    """

    def texts() -> Iterator[str]:
        decoder = incremental_decoder(encoding or "utf-8", "classdict_mark")
        arrivals = _arrivals()
        head = next(arrivals, b"")
        if only_lines:
            require_lines(head, "stdin", encoding)
        yield decoder.decode(head)
        yield from map(decoder.decode, arrivals)
        yield decoder.decode(b"", final=True)

    return line_batches(texts(), "stdin", truncate=True)


def _arrivals() -> Iterator[bytes]:
    """Yields all the input that is waiting, because engines are faster on large batches."""
    read = sys.stdin.buffer.read1  # type: ignore[union-attr]
    while data := read(_READ_BYTES):
        pieces, size = [data], len(data)
        while data and size < _BATCH_BYTES and _has_more():
            pieces.append(data := read(_READ_BYTES))
            size += len(data)
        yield b"".join(pieces)
        if not data:
            return


def _has_more() -> bool:
    return sys.platform != "win32" and bool(select.select([sys.stdin], [], [], _PAUSE_SECONDS)[0])
