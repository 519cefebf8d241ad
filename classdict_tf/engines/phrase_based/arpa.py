"""Language models in the ARPA text format."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from classdict_tf.engines.phrase_based import columns
from classdict_tf.engines.phrase_based.kneser_ney import END, START, UNKNOWN, NgramModel, NgramTable
from classdict_tf.errors import InputError
from classdict_tf.runtime.arrays import offsets_of

_ROWS_PER_BLOCK = 200_000
_SIZE = r"=\s*([0-9]{1,18})\b"
_MISSING_UNKNOWN = -100.0  # KenLM's score for <unk> in a model that lacks it.
_EXTREME = 100.0  # A logarithm is raised to minus this, and refused above it.


def write_arpa(model: NgramModel, path: Path) -> None:
    """Writes a gzip file."""
    vocabulary = pa.array(model.vocabulary)
    sizes = "".join(f"ngram {n}={len(table.words)}\n" for n, table in enumerate(model.tables, 1))
    with path.open("wb") as stream:
        stream.write(columns.compressed(f"\\data\\\n{sizes}".encode()))
        for n, table in enumerate(model.tables, 1):
            stream.write(columns.compressed(f"\n\\{n}-grams:\n".encode()))
            for start in range(0, len(table.words), _ROWS_PER_BLOCK):
                words, scores, backoffs = (part[start : start + _ROWS_PER_BLOCK] for part in table)
                starts, lengths = np.arange(len(words)) * n, np.full(len(words), n)
                fields = [
                    columns.number_column(scores),
                    columns.phrase_column(vocabulary, words.ravel(), starts, lengths),
                ]
                if n < len(model.tables):
                    fields.append(columns.number_column(backoffs))
                stream.write(columns.compressed_lines(fields, "\t"))
        stream.write(columns.compressed(b"\n\\end\\\n"))


def read_arpa(path: Path) -> NgramModel:
    ids: dict[str, int] = {}
    sizes: list[int] = []
    sections: list[list[NgramTable]] = []
    heading = ""
    for block in columns.read_blocks(path):
        headings = pc.starts_with(block.lines, "\\").to_numpy(zero_copy_only=False)
        part_of = np.cumsum(headings)
        for index in range(part_of[-1] + 1):
            if index:
                heading = block.lines[int(np.searchsorted(part_of, index))].as_py()
                if heading == f"\\{len(sections) + 1}-grams:":
                    sections.append([])
            part = block.where((part_of == index) & ~headings)
            if heading == "\\data\\":
                sizes += map(int, re.findall(_SIZE, "\n".join(part.lines.to_pylist())))
            elif heading == f"\\{len(sections)}-grams:" and sections and len(part.lines):
                sections[-1].append(_read_ngrams(part, len(sections), ids))

    found = [sum(len(part.words) for part in parts) for parts in sections]
    if not sizes or found != sizes:
        raise InputError(
            path, f"is no whole ARPA file: it declares {sizes} n-grams and has {found}"
        )
    if not {START, END} <= ids.keys():
        raise InputError(path, f"must list {START} and {END} as 1-grams")
    if 0 in sizes and any(sizes[sizes.index(0) :]):
        raise InputError(path, f"has no {sizes.index(0) + 1}-grams, but longer ones")
    if UNKNOWN not in ids:
        score = np.array([_MISSING_UNKNOWN], np.float32)
        sections[0].append(NgramTable(np.array([[len(ids)]], np.int32), score, 0 * score))
        ids[UNKNOWN] = len(ids)
    tables = [NgramTable(*map(np.concatenate, zip(*p, strict=True))) for p in sections if p]
    return NgramModel(list(ids), tables)


def _read_ngrams(block: columns.Block, n: int, ids: dict[str, int]) -> NgramTable:
    fields, lengths = columns.split_words(block.lines)
    has_backoff = lengths == n + 2
    block.require(
        has_backoff | (lengths == n + 1), f"needs a score, {n} words and maybe a back-off"
    )
    starts = offsets_of(lengths)[:-1]
    known = len(ids)
    texts = fields.take((starts[:, None] + np.arange(1, n + 1)).ravel())
    words = columns.word_ids(texts, ids).reshape(-1, n)
    if n == 1:
        block.require(words[:, 0] == known + np.arange(len(words)), "lists its word a second time")
    else:
        block.require((words < known).all(axis=1), "has a word that is no 1-gram")
    scores = block.floats(fields.take(starts))[:, 0]
    backoffs = block.floats(fields.take(starts + has_backoff * (n + 1)))[:, 0]
    block.require(np.maximum(scores, backoffs) <= _EXTREME, f"has a logarithm over {_EXTREME:g}")
    return NgramTable(
        words,
        np.maximum(scores, -_EXTREME).astype(np.float32),
        np.where(has_backoff, np.maximum(backoffs, -_EXTREME), 0).astype(np.float32),
    )
