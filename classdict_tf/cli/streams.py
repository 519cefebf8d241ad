"""Standard input and output, in UTF-8 whatever the locale."""

import codecs
import select
import sys
from collections.abc import Iterable, Iterator

from classdict_tf.formats.encodings import MAX_LINE, decode, incremental_decoder, line_batches

_READ_BYTES = 1 << 20
_BATCH_BYTES = 1 << 22
_PAUSE_SECONDS = 0.005  # A writer that is silent for so long is taken to wait for its answers.
_UNDECODABLE = "\udcff"  # A lone surrogate, which no valid text holds.
codecs.register_error("classdict_mark", lambda error: (_UNDECODABLE, getattr(error, "end", 0)))


def input_batches(encoding: str = "") -> Iterator[list[str]]:
    """The lines that have arrived so far, again and again, so that a pipe is answered at once.

    A first line is too little to tell an encoding by, so any but UTF-8 has to be named.
    """
    return line_batches(decode(_arrivals(), "stdin", encoding or "utf-8"), "stdin")


def lenient_batches(encoding: str = "") -> Iterator[list[str]]:
    """As `input_batches`, but a bad line is left for the caller to report.

    Undecodable bytes become lone surrogates, and a line is cut short just past MAX_LINE.
    """
    decoder, pending = incremental_decoder(encoding or "utf-8", "classdict_mark"), ""
    for data in _arrivals():
        *lines, pending = (pending + decoder.decode(data)).split("\n")
        pending = pending[: MAX_LINE + 1]
        if lines:
            yield [line.removeprefix("\ufeff").rstrip("\r") for line in lines]
    if last := (pending + decoder.decode(b"", final=True)).removeprefix("\ufeff"):
        yield [last.rstrip("\r")]


def write_lines(lines: Iterable[str]) -> None:
    sys.stdout.buffer.writelines(f"{line}\n".encode(errors="replace") for line in lines)
    sys.stdout.buffer.flush()


def _arrivals() -> Iterator[bytes]:
    """All the input that is waiting. A pipe gives it in small pieces, and engines like batches."""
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
