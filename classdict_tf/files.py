"""Atomic writes, fingerprints, and reading lines of text."""

import hashlib
import json
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from lzma import LZMAError
from pathlib import Path
from typing import IO, Any

from isal import isal_zlib
from xopen import xopen

from classdict_tf.errors import InputError

SCRATCH_PREFIX = ".classdict-partial-"
_READ_ERRORS: Any = (OSError, EOFError, LZMAError, isal_zlib.error, zlib.error)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path. The file or folder made there becomes `path` if the block succeeds."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise InputError(path, "is not an ordinary file, so it cannot be written safely")
    path = path.resolve()  # A link keeps pointing at the result.
    if not path.parent.is_dir():
        raise InputError(path, "the folder to write it in does not exist")
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=path.parent) as scratch:
        fresh = Path(scratch, path.name)
        yield fresh
        if fresh.is_dir() and path.is_dir():  # A rename cannot replace a folder that has content.
            shutil.move(path, Path(scratch, f"old-{path.name}"))
        fresh.replace(path)


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as fresh:
        fresh.write_text(json.dumps(value, ensure_ascii=False) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(path, f"is damaged: {error}") from error


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Opens a plain or compressed file. A failure to read it becomes an InputError."""
    try:
        with xopen(path, "rb", threads=0) as stream:
            yield stream
    except _READ_ERRORS as error:
        raise InputError(path, getattr(error, "strerror", None) or str(error)) from error


def decode_lines(
    stream: Iterable[bytes], name: str | Path, first: int = 1, encoding: str = ""
) -> Iterator[str]:
    """Lines of UTF-8. Only LF ends a line, so a stray CR or U+2028 never shifts the count."""
    for number, line in enumerate(stream, first):
        try:
            yield line.decode(encoding or "utf-8-sig").rstrip("\r\n")
        except UnicodeDecodeError as error:
            raise InputError(name, "is not UTF-8; save the text as UTF-8", number) from error


def read_lines(path: Path, encoding: str = "") -> Iterator[str]:
    with open_bytes(path) as stream:
        yield from decode_lines(stream, path, 1, encoding)


def file_fingerprint(path: Path) -> str:
    """Identifies a file's content."""
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()[:16]
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error


def fingerprint(*values: Any) -> str:
    """Identifies values that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]
