"""Reading and writing model files a column at a time with Arrow, as they have millions of lines."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from isal import igzip

from classdict_tf.errors import InputError
from classdict_tf.formats.encodings import MAX_LINE
from classdict_tf.runtime.arrays import Array, gather_rows
from classdict_tf.runtime.files import open_bytes

Column = Any  # A pyarrow array; the library has no type information.
_BLOCK_BYTES = 16 << 20  # A file is parsed in blocks of this size, to bound the memory.
_SNIFFED_BYTES = 256  # A NUL among a file's first bytes shows that it is binary.
_NUMBER = r"^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf)$"


def phrase_column(vocabulary: Column, words: Array, starts: Array, lengths: Array) -> Column:
    """Each phrase as text, with spaces between its words."""
    ids, offsets = gather_rows(words, starts, lengths)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, vocabulary.take(ids)), " ")


def number_column(rows: Array, text_of: Callable[[Array], Column] | None = None) -> Column:
    """Each row of numbers as text. A value that repeats is formatted once."""
    distinct = pc.dictionary_encode(pa.array(np.ascontiguousarray(rows).ravel()))
    values = distinct.dictionary
    texts = text_of(values.to_numpy()) if text_of else pc.cast(values, pa.string())
    offsets = np.arange(len(rows) + 1) * (rows.shape[1] if rows.ndim > 1 else 1)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, texts.take(distinct.indices)), " ")


def compressed_lines(columns: Iterable[Column], separator: str) -> bytes:
    """One gzip member, with a line for each row. Members written end to end make a gzip file."""
    lines = pc.binary_join_element_wise(*columns, separator)
    whole = pa.ListArray.from_arrays([0, len(lines) + 1], pa.concat_arrays([lines, pa.array([""])]))
    return compressed(pc.binary_join(whole, "\n")[0].as_buffer())


def compressed(text: bytes) -> bytes:
    return bytes(igzip.compress(memoryview(text), compresslevel=1, mtime=0))


@dataclass(frozen=True)
class Block:
    """Some lines of a file. Its methods parse their columns, and give a bad line's number."""

    path: Path
    lines: Column
    numbers: Array  # Each line's number in the file.

    def where(self, wanted: Array) -> "Block":
        return Block(self.path, self.lines.filter(wanted), self.numbers[wanted])

    def require(self, holds: Any, cause: str) -> None:
        """Raises an InputError at the first line for which `holds` is false."""
        if not holds.all():
            raise InputError(self.path, cause, int(self.numbers[np.argmin(holds)]))

    def floats(self, texts: Column) -> Array:
        """float64 [lines, n], from n texts for each line."""
        try:
            values = pc.cast(texts, pa.float64()).to_numpy()
        except pa.ArrowInvalid:  # It doesn't say which text it failed on.
            is_number = pc.match_substring_regex(texts, _NUMBER, ignore_case=True)
            values = pc.cast(pc.if_else(is_number, texts, "nan"), pa.float64()).to_numpy()
        rows: Array = values.reshape(len(self.lines), -1)
        self.require(~np.isnan(rows).any(axis=1), "has a score that is not a number")
        return rows


def read_blocks(path: Path) -> Iterator[Block]:
    """The lines of a file that are not blank, without spaces at their ends."""
    done = 0
    with open_bytes(path) as stream:
        while data := stream.read(_BLOCK_BYTES) + stream.readline(MAX_LINE + 1):
            if not done and (data.startswith(b"mmap lm ") or b"\0" in data[:_SNIFFED_BYTES]):
                raise InputError(path, "is binary; the built-in engine needs the text form")
            if len(data) > _BLOCK_BYTES + MAX_LINE:
                line = done + data.count(b"\n", 0, -1) + 1
                raise InputError(path, f"has a line of over {MAX_LINE:,} bytes", line)
            try:
                text = data.decode("utf-8-sig").removesuffix("\n")
            except UnicodeDecodeError as error:
                line = done + data.count(b"\n", 0, error.start) + 1
                raise InputError(path, "is not UTF-8", line) from error
            lines = pc.ascii_trim_whitespace(pc.split_pattern(pa.array([text]), "\n").flatten())
            block = Block(path, lines, done + 1 + np.arange(len(lines)))
            done += len(lines)
            if (filled := pc.binary_length(lines).to_numpy() > 0).any():
                yield block.where(filled)


def split_words(texts: Column) -> tuple[Column, Array]:
    """All the words of some texts, and how many each text has."""
    lists = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(texts))
    words = lists.flatten()
    empty = pc.binary_length(words).to_numpy() == 0
    lengths = pc.list_value_length(lists).to_numpy().copy()
    lengths[pc.list_parent_indices(lists).to_numpy()[empty]] = 0
    return words.filter(~empty), lengths


def word_ids(words: Column, ids: dict[str, int]) -> Array:
    """Looks words up in `ids`, adding those that are new."""
    distinct = pc.dictionary_encode(words)
    known = [ids.setdefault(word, len(ids)) for word in distinct.dictionary.to_pylist()]
    return np.array(known, np.int32)[distinct.indices.to_numpy()]
