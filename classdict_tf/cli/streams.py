"""Standard input and output, in UTF-8 whatever the locale."""

import sys
from collections.abc import Iterable, Iterator

from classdict_tf.files import decode_lines

_READ_BYTES = 1 << 20


def input_batches(encoding: str = "") -> Iterator[list[str]]:
    """The lines that have arrived so far, again and again, so that a pipe is answered at once."""
    done, pending = 0, b""
    while data := sys.stdin.buffer.read1(_READ_BYTES):  # type: ignore[union-attr]
        *lines, pending = (pending + data).split(b"\n")
        yield list(decode_lines(lines, "stdin", done + 1, encoding))
        done += len(lines)
    if pending:
        yield list(decode_lines([pending], "stdin", done + 1, encoding))


def write_lines(lines: Iterable[str]) -> None:
    sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)
    sys.stdout.buffer.flush()
