"""Phrase tables and reordering tables in Moses' text formats."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from classdict_tf.engines.phrase_based import columns
from classdict_tf.engines.phrase_based.columns import Block, Column
from classdict_tf.engines.phrase_based.phrase_table import LINK_WIDTH, Phrases, PhraseTable
from classdict_tf.errors import InputError
from classdict_tf.runtime.arrays import Array, offsets_of
from classdict_tf.runtime.parallel import map_threads, progress

_ROWS_PER_BLOCK = 200_000
_LOWEST_SCORE = -100.0  # Moses' floor for a logarithm.
_MAX_PHRASE_LENGTH = 255


def write_tables(table: PhraseTable, phrases: Path, reordering: Path, threads: int = 0) -> None:
    """Writes two gzip files."""
    source_words, target_words = (
        pa.array(table.source_vocabulary),
        pa.array(table.target_vocabulary),
    )
    sources, targets = table.sources, table.targets

    def block(start: int) -> tuple[bytes, bytes]:
        rows = slice(start, min(start + _ROWS_PER_BLOCK, len(table.links)))
        owner = np.searchsorted(table.first_rows, np.arange(rows.start, rows.stop), "right") - 1
        own = slice(owner[0], owner[-1] + 1)
        source = columns.phrase_column(
            source_words, sources.words, sources.starts[own], sources.lengths[own]
        ).take(owner - owner[0])
        target = columns.phrase_column(
            target_words, targets.words, targets.starts[rows], targets.lengths[rows]
        )
        scores = columns.number_column(table.scores[rows], _probability_texts)
        fields = [source, target, scores, columns.number_column(table.links[rows], _link_texts)]
        if table.counts is not None:
            fields.append(columns.number_column(table.counts[rows]))
        orientations = columns.number_column(table.reordering[rows], _probability_texts)
        return (
            columns.compressed_lines(fields, " ||| "),
            columns.compressed_lines([source, target, orientations], " ||| "),
        )

    starts = range(0, len(table.links), _ROWS_PER_BLOCK)
    with phrases.open("wb") as phrase_stream, reordering.open("wb") as reordering_stream:
        for first, second in progress(map_threads(block, starts, threads), "writing", len(starts)):
            phrase_stream.write(first)
            reordering_stream.write(second)
    pa.default_memory_pool().release_unused()  # Arrow would keep it, though numpy needs it next.


def _probability_texts(logarithms: Array) -> Column:
    """Six significant digits."""
    values = np.exp(logarithms.astype(np.float64))
    scale = 10 ** (5 - np.floor(np.log10(values)))
    return pc.cast(pa.array((np.round(values * scale) / scale).astype(np.float32)), pa.string())


def _link_texts(links: Array) -> Column:
    texts = pa.array([f"{bit % LINK_WIDTH}-{bit // LINK_WIDTH}" for bit in range(64)])
    owners, bits = np.nonzero(links[:, None] >> np.arange(64) & 1)
    lengths = np.bincount(owners, minlength=len(links))
    return columns.phrase_column(texts, bits, offsets_of(lengths)[:-1], lengths)


class _Rows(NamedTuple):
    source_words: Array
    source_lengths: Array
    target_words: Array
    target_lengths: Array
    scores: Array
    links: Array


def read_tables(phrases: Path, reordering: Path | None, score_count: int) -> PhraseTable:
    """A pair that the reordering table lacks gets no reordering score, as in Moses."""
    source_ids: dict[str, int] = {}
    target_ids: dict[str, int] = {}
    parts, source_texts, pair_texts = [], [], []
    for block in progress(columns.read_blocks(phrases), "reading the phrase table"):
        source, target, scores, links = _fields(block)
        source_words, source_lengths = columns.split_words(source)
        target_words, target_lengths = columns.split_words(target)
        longer = np.maximum(source_lengths, target_lengths)
        block.require(source_lengths > 0, "has no source phrase")
        block.require(longer <= _MAX_PHRASE_LENGTH, f"has over {_MAX_PHRASE_LENGTH} words")
        parts.append(
            _Rows(
                columns.word_ids(source_words, source_ids),
                source_lengths,
                columns.word_ids(target_words, target_ids),
                target_lengths,
                _logarithms(block, scores, score_count),
                np.where(longer < LINK_WIDTH, _link_bits(links), 0),
            )
        )
        source_texts.append(source)
        pair_texts.append(_pair_texts(source, target))
    if not parts:
        raise InputError(phrases, "has no phrase pairs")

    rows = _Rows(*map(np.concatenate, zip(*parts, strict=True)))
    owners = pc.dictionary_encode(pa.chunked_array(source_texts).cast(pa.large_string()))
    owner = np.concatenate([chunk.indices.to_numpy() for chunk in owners.chunks])
    order = np.argsort(owner, kind="stable")
    first_rows = offsets_of(np.bincount(owner))
    return PhraseTable(
        list(source_ids),
        list(target_ids),
        _phrases(rows.source_words, rows.source_lengths, order[first_rows[:-1]]),
        first_rows,
        _phrases(rows.target_words, rows.target_lengths, order),
        rows.scores[order],
        _read_reordering(reordering, pa.chunked_array(pair_texts))[order],
        rows.links[order],
    )


def _read_reordering(path: Path | None, pairs: Column) -> Array:
    texts, scores = [], []
    for block in progress(columns.read_blocks(path), "reading reordering") if path else ():
        source, target, numbers, _ = _fields(block)
        texts.append(_pair_texts(source, target))
        scores.append(_logarithms(block, numbers, 6))
    listed = pa.chunked_array(texts, pa.large_string())
    if listed.equals(pairs):
        return np.concatenate(scores)
    rows = pc.index_in(pairs, value_set=listed).fill_null(-1).to_numpy()
    found: Array = np.concatenate([*scores, np.zeros((1, 6), np.float32)])[rows]
    return found


def _fields(block: Block) -> list[Column]:
    """The first four fields; the fourth may be missing."""
    fields = pc.split_pattern(pc.binary_join_element_wise(block.lines, "", "|||"), "|||")
    block.require(
        pc.list_value_length(fields).to_numpy() >= 4, "needs source ||| target ||| scores"
    )
    texts = [pc.ascii_trim_whitespace(pc.list_element(fields, index)) for index in range(4)]
    return [*map(_single_spaced, texts[:2]), *texts[2:]]


def _single_spaced(phrases: Column) -> Column:
    """Rows are matched by their text, so one phrase must have one spelling."""
    if any(pc.any(pc.match_substring(phrases, space)).as_py() for space in ("  ", "\t")):
        return pc.binary_join(pc.ascii_split_whitespace(phrases), " ")
    return phrases


def _pair_texts(source: Column, target: Column) -> Column:
    return pc.binary_join_element_wise(source, target, "|||").cast(pa.large_string())


def _logarithms(block: Block, texts: Column, count: int) -> Array:
    numbers, lengths = columns.split_words(texts)
    block.require(lengths == count, f"must have {count} scores, as moses.ini says")
    values = block.floats(numbers)
    block.require(
        ((values >= 0) & (values < np.inf)).all(axis=1), "has a negative or infinite score"
    )
    return np.log(np.maximum(values, np.exp(_LOWEST_SCORE))).astype(np.float32)


def _link_bits(texts: Column) -> Array:
    """Links that cannot be held are left out: they only refine where a word went."""
    links, lengths = columns.split_words(texts)
    places = [(s, t) for s in range(LINK_WIDTH - 1) for t in range(LINK_WIDTH - 1)]
    which = pc.index_in(links, pa.array([f"{s}-{t}" for s, t in places])).fill_null(-1).to_numpy()
    bits = np.array([1 << (t * LINK_WIDTH + s) for s, t in places] + [0])[which]
    result = np.zeros(len(lengths), np.int64)
    np.bitwise_or.at(result, np.repeat(np.arange(len(lengths)), lengths), bits)
    return result


def _phrases(words: Array, lengths: Array, rows: Array) -> Phrases:
    return Phrases(
        words, offsets_of(lengths)[rows].astype(np.int32), lengths[rows].astype(np.uint8)
    )
