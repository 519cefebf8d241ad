"""Decoding bytes to lines of text, a chunk at a time."""

import codecs
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

import chardet

from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.runtime.files import chunks_of, open_bytes

MAX_LINE = 1_000_000  # In characters. It bounds the memory that a file with no line breaks takes.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "euc-jp"]
_CURE = "save it as UTF-8, or name its encoding with --encoding"


def decode(chunks: Iterable[bytes], name: str | Path, encoding: str = "") -> Iterator[str]:
    """The text of each chunk. Without `encoding`, the first chunk decides it."""
    chunks = iter(chunks)
    head = next(chunks, b"")
    found = encoding or chardet.detect(
        head, include_encodings=_ENCODINGS, no_match_encoding="utf-8", compat_names=False
    ).get("encoding")
    if not found:
        raise InputError(name, f"is not text in UTF-8, UTF-16, Shift_JIS or EUC-JP; {_CURE}")
    decoder, line = incremental_decoder(found), 1
    for chunk in itertools.chain([head], chunks, [b""]):
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].decode(error.encoding, "ignore").count("\n")
            raise InputError(name, f"is not text in {found.upper()}; {_CURE}", line) from error
        line += text.count("\n")
        yield text


def incremental_decoder(encoding: str, errors: str = "strict") -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # Unlike a look-up, this refuses codecs such as base64.
    except (LookupError, ValueError) as error:
        cause = f"the encoding must be one such as utf-8, cp932 or euc-jp, not {encoding!r}"
        raise ClassdictError(cause) from error
    # Windows' Shift_JIS (cp932) has characters, such as ① and 髙, that the standard lacks.
    is_shift_jis = codecs.lookup(encoding).name == "shift_jis"
    return codecs.getincrementaldecoder("cp932" if is_shift_jis else encoding)(errors)


def line_batches(
    texts: Iterable[str], name: str | Path, end: str = "\n", *, truncate: bool = False
) -> Iterator[list[str]]:
    """The lines that each piece of text completes. A stray CR or U+2028 does not end a line.

    A line longer than MAX_LINE is an error. With `truncate` it is cut to MAX_LINE + 1 characters
    instead, so that the caller can report it and go on to the next.
    """
    done, pending = 0, ""
    for text in texts:
        lines = (pending + text).split(end)
        if max(map(len, lines)) > MAX_LINE:
            if not truncate:
                number = done + next(n for n, line in enumerate(lines, 1) if len(line) > MAX_LINE)
                raise InputError(name, f"has a line of over {MAX_LINE:,} characters", number)
            lines = [line[: MAX_LINE + 1] for line in lines]
        pending = lines.pop()
        done += len(lines)
        if lines:
            yield _trimmed(lines)
    if pending.lstrip("\ufeff"):
        yield _trimmed([pending])


def _trimmed(lines: list[str]) -> list[str]:
    """Also removes byte order marks, which concatenated files have at the start of any line."""
    return [line.removeprefix("\ufeff").rstrip("\r") for line in lines]


def split_lines(texts: Iterable[str], name: str | Path) -> Iterator[str]:
    """The lines of a file. They end in LF or CRLF, or in CR if the first chunk has no LF."""
    texts = iter(texts)
    head = next(texts, "")
    end = "\r" if "\r" in head.rstrip("\r") and "\n" not in head else "\n"
    return itertools.chain.from_iterable(line_batches(itertools.chain([head], texts), name, end))


def read_lines(path: Path, encoding: str = "") -> Iterator[str]:
    """The lines of a text file of any size, as a stream."""
    with open_bytes(path) as stream:
        yield from split_lines(decode(chunks_of(stream), path, encoding), path)
