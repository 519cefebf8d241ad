"""From a word alignment to the phrase and reordering tables: Moses' training steps 4 to 7."""

from typing import NamedTuple

import numpy as np

from classdict_tf.alignment.links import Alignment
from classdict_tf.engines.phrase_based.phrase_extraction import (
    ORIENTATION_BIT,
    Occurrences,
    extract,
    number_phrases,
)
from classdict_tf.engines.phrase_based.phrase_table import LINK_WIDTH, Phrases, PhraseTable
from classdict_tf.engines.phrase_based.punctuation import loose_ends
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.compiled import hash_table, inline, kernel, probe, view
from classdict_tf.runtime.parallel import map_threads
from classdict_tf.text.sentences import Sentences

_NULL = 2**31 - 1  # The word that unlinked words are paired with.
_LINKS = (1 << ORIENTATION_BIT) - 1
_SMOOTHING = 0.5  # Moses adds this to the count of each orientation.
_DISCOUNTED = 9  # The highest count that Good-Turing changes.
_SENTENCES_PER_JOB = 20_000
_ROWS_PER_JOB = 500_000


class _Pairs(NamedTuple):
    """The distinct pairs of phrases. The first four arrays are as in PhraseTable."""

    sources: Phrases
    first_rows: Array
    targets: Phrases
    counts: Array
    shapes: Array  # Those of every occurrence, as in Occurrences.
    bounds: Array  # int64 [rows + 1]: where each row's occurrences start in `shapes`.


class _Rows(NamedTuple):
    """The columns of PhraseTable that `_score` fills."""

    scores: Array
    reordering: Array
    links: Array


def build_phrase_table(
    source: Sentences,
    target: Sentences,
    alignment: Alignment,
    longest: int,
    threads: int = 0,
    is_refined: bool = False,
) -> PhraseTable:
    """The table of Moses' defaults, unless `is_refined`.

    That drops the pairs whose English has half a bracket that the Japanese lacks, and discounts
    rare pairs by Good-Turing (Foster et al. 2006).
    """
    pairs = _distinct_pairs(source, target, alignment, longest, threads, is_refined)
    counts, size = pairs.counts, len(pairs.counts)
    lexicon = _lexicon(source, target, alignment)
    shares = _good_turing(counts[:, 2]) if is_refined else np.ones(1)
    rows = _Rows(
        np.empty((size, 4), np.float32), np.zeros((size, 6), np.float32), np.empty(size, np.int64)
    )

    def score(start: int) -> None:
        part = slice(start, start + _ROWS_PER_JOB)
        out = _Rows(*(column[part] for column in rows))
        _score(pairs, start, lexicon, out)
        together = counts[part, 2:]
        out.scores[:, ::2] = shares.take(together, mode="clip") * together / counts[part, :2]
        out.reordering[:] = (out.reordering + _SMOOTHING) / (counts[part, 2:] + 3 * _SMOOTHING)
        np.log(np.maximum(out.scores, np.finfo(np.float32).tiny), out=out.scores)
        np.log(out.reordering, out=out.reordering)

    list(map_threads(score, range(0, size, _ROWS_PER_JOB), threads))
    vocabularies = source.vocabulary, target.vocabulary
    return PhraseTable(*vocabularies, pairs.sources, pairs.first_rows, pairs.targets, *rows, counts)


def _distinct_pairs(
    source: Sentences,
    target: Sentences,
    alignment: Alignment,
    longest: int,
    threads: int,
    pairs_brackets: bool,
) -> _Pairs:
    sources, targets, found = _sorted_occurrences(
        source, target, alignment, longest, threads, pairs_brackets
    )
    bounds = _run_starts(found.pairs)
    source_ids = (found.pairs[bounds[:-1]] >> 32).astype(np.int32)
    target_ids = found.pairs[bounds[:-1]].astype(np.int32)
    counts = np.empty((len(source_ids), 3), np.int32)
    counts[:, 2] = np.diff(bounds)
    counts[:, 0] = np.bincount(target_ids, counts[:, 2]).astype(np.int32)[target_ids]
    counts[:, 1] = np.bincount(source_ids, counts[:, 2]).astype(np.int32)[source_ids]
    first_rows = _run_starts(source_ids)
    distinct = source_ids[first_rows[:-1]]
    return _Pairs(
        Phrases(sources.words, sources.starts[distinct], sources.lengths[distinct]),
        first_rows,
        Phrases(targets.words, targets.starts[target_ids], targets.lengths[target_ids]),
        counts,
        found.shapes,
        bounds,
    )


def _run_starts(values: Array) -> Array:
    """Where each run of equal values starts, and then where the last one ends."""
    is_edge = np.ones(len(values) + 1, bool)
    is_edge[1:-1] = values[1:] != values[:-1]
    return np.flatnonzero(is_edge)


def _good_turing(counts: Array) -> Array:
    """For each count, the share of it to keep. The last item, 1, is for all higher counts."""
    seen = np.bincount(np.minimum(counts, _DISCOUNTED + 2), minlength=_DISCOUNTED + 3) + 0.1
    low = np.arange(1, _DISCOUNTED + 1)
    shares = np.minimum((low + 1) / low * seen[low + 1] / seen[low], 1)
    return np.maximum.accumulate(np.concatenate([[0], shares, [1]]))


def _sorted_occurrences(
    source: Sentences,
    target: Sentences,
    alignment: Alignment,
    longest: int,
    threads: int,
    pairs_brackets: bool,
) -> tuple[Phrases, Phrases, Occurrences]:
    left, right = map_threads(lambda side: number_phrases(side, longest), [source, target], threads)
    everything = range(len(source))
    jobs = [everything[at : at + _SENTENCES_PER_JOB] for at in everything[::_SENTENCES_PER_JOB]]
    parts = map_threads(lambda job: extract(left, right, alignment, job), jobs, threads)
    if pairs_brackets:
        given = loose_ends(left.phrases, source.vocabulary)
        written = loose_ends(right.phrases, target.vocabulary)
        parts = (_without_invented_brackets(part, given, written) for part in parts)
    pairs, shapes = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(pairs)
    pairs = pairs[order]
    return left.phrases, right.phrases, Occurrences(pairs, shapes[order])


def _without_invented_brackets(found: Occurrences, given: Array, written: Array) -> Occurrences:
    """`given` and `written` are the loose ends of the source and target phrases."""
    kept = (written[found.pairs & _NULL] & ~given[found.pairs >> 32]) == 0
    return Occurrences(found.pairs[kept], found.shapes[kept])


def _lexicon(source: Sentences, target: Sentences, alignment: Alignment) -> Array:
    """A hash table from source << 32 | target to w(f|e) and w(e|f)."""
    sentence = np.repeat(np.arange(len(source)), np.diff(alignment.offsets))
    at_source = source.offsets[sentence] + alignment.links[:, 0]
    at_target = target.offsets[sentence] + alignment.links[:, 1]
    f, e = source.words.astype(np.int64), target.words.astype(np.int64)
    pairs = [
        f[at_source] << 32 | e[at_target],
        np.delete(f, at_source) << 32 | _NULL,
        _NULL << 32 | np.delete(e, at_target),
    ]
    keys, counts = np.unique(np.concatenate(pairs), return_counts=True)
    weights = np.empty((len(keys), 2), np.float32)
    for column, given in enumerate([keys & _NULL, keys >> 32]):
        _, group = np.unique(given, return_inverse=True)
        # Moses keeps seven decimals.
        weights[:, column] = np.maximum((counts / np.bincount(group, counts)[group]).round(7), 1e-7)
    table = hash_table(len(keys), [("of_source", "f4"), ("of_target", "f4")])
    _fill_lexicon(table, keys, weights)
    return table


@kernel
def _fill_lexicon(table: Array, keys: Array, weights: Array) -> None:
    for index in range(len(keys)):
        cell = table[probe(table, keys[index])]
        cell.key, cell.of_source, cell.of_target = keys[index], weights[index, 0], weights[index, 1]


@inline
def _bit(outer: int, inner: int, by_target: bool) -> int:
    return 1 << (outer * LINK_WIDTH + inner if by_target else inner * LINK_WIDTH + outer)


@inline
def _sorts_later(a: int, b: int, by_target: bool) -> bool:
    """Compares two sets of links as Moses does: as lists of each word's sorted links."""
    for outer in range(LINK_WIDTH - 1):
        for inner in range(LINK_WIDTH - 1):
            bit = _bit(outer, inner, by_target)
            if (a ^ b) & bit:
                other = b if a & bit else a
                goes_on = False
                for later in range(inner + 1, LINK_WIDTH - 1):
                    goes_on |= other & _bit(outer, later, by_target) != 0
                return goes_on != (a & bit != 0)
    return False


@inline
def _usual_links(shapes: Array, by_target: bool) -> int:
    """The most frequent links among a pair's occurrences. Groups equal ones in place."""
    best, best_count, done = 0, 0, 0
    while len(shapes) - done >= max(best_count, 1):
        links, start = shapes[done] & _LINKS, done
        for index in range(start, len(shapes)):
            if shapes[index] & _LINKS == links:
                shapes[index], shapes[done] = shapes[done], shapes[index]
                done += 1
        count = done - start
        if count > best_count or (count == best_count and _sorts_later(links, best, by_target)):
            best, best_count = links, count
    return best


@inline
def _lexical_weight(lexicon: Array, f: Array, e: Array, links: int, by_target: bool) -> float:
    """lex(e|f) if `by_target`, else lex(f|e): each word's mean weight over its links."""
    words, others = (e, f) if by_target else (f, e)
    weight = 1.0
    for outer in range(len(words)):
        total, count = 0.0, 0
        for inner in range(len(others) + 1):
            null = inner == len(others)
            if count == 0 if null else links & _bit(outer, inner, by_target) != 0:
                word, other = words[outer] + 0, _NULL if null else others[inner] + 0
                cell = lexicon[
                    probe(lexicon, other << 32 | word if by_target else word << 32 | other)
                ]
                total += cell.of_target if by_target else cell.of_source
                count += 1
        weight *= total / count
    return weight


@view
def _phrase(phrases: Phrases, index: int) -> Array:
    return phrases.words[phrases.starts[index] : phrases.starts[index] + phrases.lengths[index]]


@kernel
def _score(pairs: _Pairs, first: int, lexicon: Array, out: _Rows) -> None:
    """Gives the rows from `first` on their links, lexical weights and counts of orientations."""
    source = 0
    for index in range(len(out.links)):
        row = first + index
        while pairs.first_rows[source + 1] <= row:
            source += 1
        shapes = pairs.shapes[pairs.bounds[row] : pairs.bounds[row + 1]]
        for shape in shapes:
            out.reordering[index, shape >> ORIENTATION_BIT & 3] += 1
            out.reordering[index, 3 + (shape >> ORIENTATION_BIT + 2)] += 1
        f, e = _phrase(pairs.sources, source), _phrase(pairs.targets, row)
        for column in (1, 3):
            links = out.links[index] = _usual_links(shapes, column == 3)
            out.scores[index, column] = _lexical_weight(lexicon, f, e, links, column == 3)
