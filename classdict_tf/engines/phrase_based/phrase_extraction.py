"""Finding every pair of phrases that agrees with the word alignment (Koehn et al. 2003)."""

from typing import NamedTuple

import numpy as np

from classdict_tf.alignment.links import Alignment
from classdict_tf.engines.phrase_based.phrase_table import (
    DISCONTINUOUS,
    LINK_WIDTH,
    MONOTONE,
    SWAP,
    Phrases,
)
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.compiled import inline, kernel
from classdict_tf.text.sentences import Sentences, ngrams

ORIENTATION_BIT = 56  # In an occurrence's shape, the links lie below and two orientations above.


class Side(NamedTuple):
    """One language of the corpus, with a number for each distinct phrase."""

    offsets: Array
    phrase_ids: Array  # int32 [tokens, longest]: the phrase of each length that starts here.
    phrases: Phrases


class Occurrences(NamedTuple):
    pairs: Array  # int64: source phrase << 32 | target phrase.
    shapes: Array  # int64: links as in PhraseTable, then 2 bits for each orientation.


class _Pair(NamedTuple):
    """The links of the sentence pair in hand."""

    grid: Array  # bool [source + 2, target + 2], shifted by 1, with links in both outer corners.
    of_source: Array  # int64 [source, 2]: the first and last target linked; last is -1 if none.
    of_target: Array


def number_phrases(sentences: Sentences, longest: int) -> Side:
    ids = np.empty((len(sentences.words), longest), np.int32)
    starts, lengths, count = [], [], 0
    for length, level in enumerate(ngrams(sentences, longest), 1):
        ids[:, length - 1] = level.ids + count
        starts.append(level.starts)
        lengths.append(np.full(len(level.starts), length, np.uint8))
        count += len(level.starts)
    phrases = Phrases(sentences.words, np.concatenate(starts), np.concatenate(lengths))
    return Side(sentences.offsets, ids, phrases)


def extract(source: Side, target: Side, alignment: Alignment, sentences: range) -> Occurrences:
    """The phrase pairs in some of the sentences."""
    size = 2 + max(np.diff(side.offsets).max() for side in (source, target))
    extents = np.zeros((2, size, 2), np.int64)
    pair = _Pair(np.zeros((size, size), np.bool_), *extents)
    count = 8 * (source.offsets[sentences.stop] - source.offsets[sentences.start])
    while True:
        found = Occurrences(np.empty(count, np.int64), np.empty(count, np.int64))
        count = _extract(source, target, alignment, sentences.start, sentences.stop, pair, found)
        if count <= len(found.pairs):
            return Occurrences(found.pairs[:count], found.shapes[:count])


@inline
def _load(pair: _Pair, links: Array, sources: int, targets: int) -> None:
    for s in range(sources + 2):
        pair.of_source[s, 0], pair.of_source[s, 1] = targets, -1
        for t in range(targets + 2):
            pair.grid[s, t] = False
    for t in range(targets):
        pair.of_target[t, 0], pair.of_target[t, 1] = sources, -1
    pair.grid[0, 0] = pair.grid[sources + 1, targets + 1] = True
    for index in range(len(links)):
        s, t = links[index, 0] + 0, links[index, 1] + 0
        pair.grid[s + 1, t + 1] = True
        pair.of_source[s, 0] = min(pair.of_source[s, 0], t)
        pair.of_source[s, 1] = max(pair.of_source[s, 1], t)
        pair.of_target[t, 0] = min(pair.of_target[t, 0], s)
        pair.of_target[t, 1] = max(pair.of_target[t, 1], s)


@inline
def _closed(pair: _Pair, low: int, high: int, first: int, last: int) -> bool:
    """Whether source words `low` to `high` link only to target words `first` to `last`."""
    for s in range(low, high + 1):
        if pair.of_source[s, 0] < first or pair.of_source[s, 1] > last:
            return False
    return True


@inline
def _orientation(straight: bool, crossed: bool) -> int:
    if straight == crossed:
        return DISCONTINUOUS
    return MONOTONE if straight else SWAP


@inline
def _shape(pair: _Pair, start: int, end: int, first: int, last: int) -> int:
    """Of source words `start` to `end` with target words `first` to `last`, all inclusive."""
    grid = pair.grid
    previous = _orientation(grid[start, first], grid[end + 2, first])
    following = _orientation(grid[end + 2, last + 2], grid[start, last + 2])
    shape = (previous | following << 2) << ORIENTATION_BIT
    for t in range(first, last + 1):
        for s in range(pair.of_target[t, 0], pair.of_target[t, 1] + 1):
            if grid[s + 1, t + 1]:
                shape |= 1 << ((t - first) * LINK_WIDTH + s - start)
    return shape


@kernel
def _extract(
    source: Side,
    target: Side,
    alignment: Alignment,
    begin: int,
    stop: int,
    pair: _Pair,
    found: Occurrences,
) -> int:
    """Returns the number of occurrences, which may be more than `found` had room for."""
    longest, count = source.phrase_ids.shape[1], 0
    for sentence in range(begin, stop):
        source_ids = source.phrase_ids[source.offsets[sentence] : source.offsets[sentence + 1]]
        target_ids = target.phrase_ids[target.offsets[sentence] : target.offsets[sentence + 1]]
        links = alignment.links[alignment.offsets[sentence] : alignment.offsets[sentence + 1]]
        _load(pair, links, len(source_ids), len(target_ids))
        for first in range(len(target_ids)):
            low, high = len(source_ids), -1
            for last in range(first, min(first + longest, len(target_ids))):
                low, high = min(low, pair.of_target[last, 0]), max(high, pair.of_target[last, 1])
                if high < 0 or high - low >= longest or not _closed(pair, low, high, first, last):
                    continue
                # The source phrase may also take in unlinked words on either side.
                for start in range(low, max(high - longest, -1), -1):
                    if start < low and pair.of_source[start, 1] >= 0:
                        break
                    for end in range(high, min(start + longest, len(source_ids))):
                        if end > high and pair.of_source[end, 1] >= 0:
                            break
                        if count < len(found.pairs):
                            phrase = source_ids[start, end - start] + 0
                            found.pairs[count] = phrase << 32 | target_ids[first, last - first]
                            found.shapes[count] = _shape(pair, start, end, first, last)
                        count += 1
    return count
