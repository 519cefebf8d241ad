"""Atomic writes, fingerprints, and reading plain or compressed files."""

import codecs
import hashlib
import io
import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from lzma import LZMAError
from pathlib import Path
from typing import IO, Any

from backports.zstd import ZstdError
from isal import isal_zlib
from xopen import xopen

from classdict_tf.errors import InputError
from classdict_tf.runtime.permissions import restrict

SCRATCH_PREFIX = ".classdict-partial-"
# The limit for a file that is read whole. It keeps a wrong or hostile archive from filling memory.
MAX_BYTES = 1 << 30
# What reading a damaged file can raise, in each of the compression formats.
READ_ERRORS: Any = (OSError, EOFError, LZMAError, ZstdError, isal_zlib.error, zlib.error)
_CHUNK_BYTES = 1 << 20
_FINGERPRINT_DIGITS = 16  # 64 bits: too many for a collision, and short enough for a folder's name.


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path. The file or folder made there becomes `path` if the block succeeds."""
    if not path.is_dir():
        check_writable(path)
    path = path.resolve()  # If it is a symbolic link, replace its target and keep the link.
    with naming(path), tempfile.TemporaryDirectory("", SCRATCH_PREFIX, path.parent) as scratch:
        fresh = Path(scratch, path.name)
        yield fresh
        if fresh.is_dir() and path.is_dir():  # A rename cannot replace a folder that has content.
            shutil.move(path, Path(scratch, f"old-{path.name}"))
        move_over(fresh, path)


def check_writable(path: Path) -> None:
    """Raises unless a file can be put at `path`. Call it before long work, to fail early."""
    if path.exists() and not path.is_file():
        raise InputError(path, "is not an ordinary file, so it cannot be written safely")
    if not path.resolve().parent.is_dir():
        raise InputError(path, "the folder to write it in does not exist")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Puts `path` into the error of a failed write, which has no file's name or a scratch one."""
    try:
        yield
    except OSError as error:
        if error.errno and (not error.filename or SCRATCH_PREFIX in str(error.filename)):
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise


def move_over(fresh: Path, path: Path) -> None:
    """Renames `fresh` to `path`, with the owner and at most the permissions of what it replaces."""
    if path.is_file():
        old = path.stat()
        if hasattr(os, "chown"):
            for user in (-1, old.st_uid):  # Most users may set the group, but not the owner.
                with suppress(OSError):
                    os.chown(fresh, user, old.st_gid)
        shutil.copymode(path, fresh)
    restrict(fresh, path)
    fresh.replace(path)


def write_text(path: Path, text: str) -> None:
    """Writes UTF-8, compressed if the path's suffix says so."""
    with replacing(path) as fresh, xopen(fresh, "wb", threads=0) as stream:
        stream.write(text.encode())


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False) + "\n")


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
    except READ_ERRORS as error:
        raise InputError(path, getattr(error, "strerror", None) or str(error)) from error


def chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(_CHUNK_BYTES), b"")


def read_whole(path: Path) -> bytes:
    """A file's content, decompressed, if that is within MAX_BYTES."""
    whole = io.BytesIO()
    with open_bytes(path) as stream:
        check_size(path, path.stat().st_size)
        for chunk in chunks_of(stream):
            check_size(path, whole.tell() + len(chunk))
            whole.write(chunk)
    return whole.getvalue()


def is_utf8(path: Path) -> bool:
    """Whether the start of the file is valid UTF-8 and has a character outside ASCII."""
    try:
        with open_bytes(path) as stream:
            # An incremental decoder allows the chunk to end in the middle of a character.
            decoder = codecs.getincrementaldecoder("utf-8")()
            return not decoder.decode(stream.read(_CHUNK_BYTES)).isascii()
    except (InputError, UnicodeError):
        return False


def check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        limit = f"{MAX_BYTES >> 20:,} MiB"
        raise InputError(path, f"holds over {limit} once unpacked, the limit; use a part of it")


def file_fingerprint(path: Path) -> str:
    """Identifies a file's content."""
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()[:_FINGERPRINT_DIGITS]
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error


def fingerprint(*values: Any) -> str:
    """Identifies values that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[
        :_FINGERPRINT_DIGITS
    ]
