"""Standard input and output, in UTF-8 whatever the locale."""

import sys
from collections.abc import Iterable, Iterator

from classdict_tf.formats.encodings import decode, line_batches

_READ_BYTES = 1 << 20


def input_batches(encoding: str = "") -> Iterator[list[str]]:
    """The lines that have arrived so far, again and again, so that a pipe is answered at once.

    A first line is too little to tell an encoding by, so any but UTF-8 has to be named.
    """
    chunks = iter(lambda: sys.stdin.buffer.read1(_READ_BYTES), b"")  # type: ignore[union-attr]
    return line_batches(decode(chunks, "stdin", encoding or "utf-8"), "stdin")


def write_lines(lines: Iterable[str]) -> None:
    sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)
    sys.stdout.buffer.flush()
