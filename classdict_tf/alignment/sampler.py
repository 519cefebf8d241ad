"""Bayesian word alignment in one direction, by collapsed Gibbs sampling.

Each word of the *generated* side links to one word of the *given* side, or to none. The model is
that of Östling and Tiedemann (2016): word translation under a sparse prior, then also the jumps
between neighbouring links, then also each given word's fertility.
"""

from typing import NamedTuple

import numpy as np

from classdict_tf.runtime.arrays import Array, offsets_of
from classdict_tf.runtime.compiled import inline, kernel, mix, unsigned, view
from classdict_tf.text.sentences import Sentences

MAX_LENGTH = 120  # A position must fit an int8.
_WORD_PRIOR = 0.001  # Dirichlet. So small a value favours few translations for each word.
_NULL_SHARE = 0.2  # The prior odds that a word has no link.
_JUMP_PRIOR = 0.5  # Dirichlet, for each jump and each fertility.
_FERTILITIES = 8  # A word with more links than this counts as having the most.
# The last model runs _SWEEP_SCALE / sqrt(sentences) sweeps, since a large corpus mixes in few.
_SWEEP_SCALE, _MOST_SWEEPS = 5000, 60
_WORDS_ONLY, _WITH_JUMPS, _WITH_FERTILITY = 1, 2, 3  # The three models.
_NO_JUMP = MAX_LENGTH + 1  # The index of a jump of 0 in `_Chain.jumps`.
_CELL = np.dtype([("word", "i4"), ("count", "i4")])


class _Chain(NamedTuple):
    given: Array  # Word ids and sentence offsets of the two sides.
    given_offsets: Array
    generated: Array
    generated_offsets: Array
    links: Array  # int8 [generated tokens]: a position in the given sentence, or -1.
    likeliest: Array  # The same, but the mode of each link's last distribution.
    cells: Array  # A small hash table for each generated word: given word -> count of links.
    cell_offsets: Array  # [generated words + 1]. Each table's size is a power of two.
    totals: Array  # float32 [given words + 1]: links of each word, plus the prior. NULL is last.
    jumps: Array  # float32 [2 * MAX_LENGTH + 3]: counts, centred on a jump of 0.
    jump_total: Array  # float64 [1].
    fertility_counts: Array  # float32 [given words, _FERTILITIES], gathered during a sweep.
    fertility_odds: Array  # The same shape: p(one more link) / p(this many), from the last sweep.
    # The rest have an item for each position of the present given sentence.
    fertility: Array  # int32: how many links it has.
    homes: Array  # int64: its word's hash.
    scales: Array  # float32: the factors of its weight that are the same for every generated word.
    weights: Array  # float32: the odds of linking the present token to it. NULL's come last.


def sample_links(given: Sentences, generated: Sentences, seed: int, votes: int) -> Array:
    """Runs one chain. Returns int8 [votes, generated tokens]: the links of its last sweeps."""
    chain = _new_chain(given, generated)
    random = np.random.default_rng(seed)
    lengths = np.repeat(given.lengths, generated.lengths)
    chain.links[:] = random.integers(0, np.maximum(lengths, 1), dtype=np.int8)
    chain.links[lengths == 0] = -1
    _count_links(chain)

    sweeps = int(np.clip(_SWEEP_SCALE / np.sqrt(len(given) + 1), votes, _MOST_SWEEPS))
    warm_up = max(2, sweeps // 4)
    schedule = [_WORDS_ONLY] * warm_up + [_WITH_JUMPS] * warm_up + [_WITH_FERTILITY] * sweeps
    ballots: list[Array] = []
    for number, model in enumerate(schedule):
        is_voting = number >= len(schedule) - votes
        _sweep(chain, model, random.random(len(chain.links), np.float32), is_voting)
        counts = chain.fertility_counts
        chain.fertility_odds[:, :-1] = (counts[:, 1:] + _JUMP_PRIOR) / (
            counts[:, :-1] + _JUMP_PRIOR
        )
        counts[:] = 0
        if is_voting:
            ballots.append(chain.likeliest.copy())
    return np.stack(ballots)


def _new_chain(given: Sentences, generated: Sentences) -> _Chain:
    given_words, generated_words = len(given.vocabulary), len(generated.vocabulary)
    frequency = np.bincount(generated.words, minlength=generated_words)
    sizes = 2 ** np.ceil(np.log2(2 * np.minimum(frequency, given_words + 1) + 2)).astype(np.int64)
    cells = np.zeros(sizes.sum(), _CELL)
    cells["word"] = -1
    jumps = np.full(2 * MAX_LENGTH + 3, _JUMP_PRIOR, np.float32)
    return _Chain(
        given.words,
        given.offsets,
        generated.words,
        generated.offsets,
        links=np.zeros(len(generated.words), np.int8),
        likeliest=np.zeros(len(generated.words), np.int8),
        cells=cells,
        cell_offsets=offsets_of(sizes),
        totals=np.full(given_words + 1, _WORD_PRIOR * generated_words, np.float32),
        jumps=jumps,
        jump_total=np.array([jumps.sum()], np.float64),
        fertility_counts=np.zeros((given_words, _FERTILITIES), np.float32),
        fertility_odds=np.full((given_words, _FERTILITIES), 1e-3, np.float32),
        fertility=np.zeros(MAX_LENGTH, np.int32),
        homes=np.zeros(MAX_LENGTH, np.int64),
        scales=np.zeros(MAX_LENGTH, np.float32),
        weights=np.zeros(MAX_LENGTH + 1, np.float32),
    )


@inline
def _home(word: int) -> int:
    """Words with near ids, like the frequent ones, share a cache line."""
    return mix(0, word >> 3) + word


@inline
def _find(cells: Array, word: int, home: int) -> int:
    """The slot that holds the word, or the free one where it belongs."""
    last = len(cells) - 1
    slot = home & last
    # One test, not two: whether a word is found or missing cannot be predicted.
    while (cells[unsigned(slot)].word ^ word) * (cells[unsigned(slot)].word + 1) != 0:
        slot = (slot + 1) & last
    return slot


@inline
def _count_word(cells: Array, word: int, change: int) -> None:
    """Changes a count. A cell that falls to 0 is freed, and later cells close the gap."""
    last = len(cells) - 1
    free = _find(cells, word, _home(word))
    cells[free].word = word
    cells[free].count += change
    if cells[free].count > 0:
        return
    slot = (free + 1) & last
    while cells[slot].word != -1:
        if (slot - _home(cells[slot].word)) & last >= (slot - free) & last:
            cells[free].word, cells[free].count = cells[slot].word, cells[slot].count
            free = slot
        slot = (slot + 1) & last
    cells[free].word, cells[free].count = -1, 0


@inline
def _count_link(
    chain: _Chain, cells: Array, given: Array, link: int, before: int, after: int, change: int
) -> None:
    """Adds or removes a link whose nearest neighbouring links are `before` and `after`."""
    word = given[link] if link >= 0 else len(chain.totals) - 1
    _count_word(cells, word, change)
    chain.totals[word] += change
    if link >= 0:
        chain.fertility[link] += change
        chain.jumps[_NO_JUMP + link - before] += change
        chain.jumps[_NO_JUMP + after - link] += change
        chain.jumps[_NO_JUMP + after - before] -= change
        chain.jump_total[0] += change


@view
def _cells_of(chain: _Chain, token: int) -> Array:
    word = chain.generated[token]
    return chain.cells[chain.cell_offsets[word] : chain.cell_offsets[word + 1]]


@kernel
def _count_links(chain: _Chain) -> None:
    for sentence in range(len(chain.given_offsets) - 1):
        given = chain.given[chain.given_offsets[sentence] : chain.given_offsets[sentence + 1]]
        chain.jumps[_NO_JUMP + len(given) + 1] += 1  # From the start straight to the end.
        chain.jump_total[0] += 1
        before = -1
        for token in range(
            chain.generated_offsets[sentence], chain.generated_offsets[sentence + 1]
        ):
            link = chain.links[token] + 0
            _count_link(chain, _cells_of(chain, token), given, link, before, len(given), 1)
            if link >= 0:
                before = link


@inline
def _rescale(chain: _Chain, given: Array, position: int, model: int) -> None:
    """Brings a position's item of `chain.scales` up to date. NULL, at -1, has none.

    If the word is in the sentence twice, the other's total is left a link or two out of date.
    """
    if position >= 0:
        word, fertility = given[position], min(chain.fertility[position], _FERTILITIES - 1)
        odds = chain.fertility_odds[word, fertility] if model >= _WITH_FERTILITY else np.float32(1)
        chain.scales[position] = odds / chain.totals[word]


@inline
def _weigh(chain: _Chain, cells: Array, given: Array, before: int, after: int, model: int) -> None:
    """Fills `chain.weights`, for a token whose neighbours link to `before` and `after`."""
    jumps, weights = chain.jumps, chain.weights
    for position in range(len(given)):
        count = cells[unsigned(_find(cells, given[position], chain.homes[position]))].count
        weights[position] = (np.float32(count) + np.float32(_WORD_PRIOR)) * chain.scales[position]
    null = len(chain.totals) - 1
    count = cells[_find(cells, null, _home(null))].count
    weights[len(given)] = _NULL_SHARE * (count + _WORD_PRIOR) / chain.totals[null]
    if model >= _WITH_JUMPS:
        for position in range(len(given)):
            arriving = jumps[unsigned(_NO_JUMP + position - before)]
            weights[position] *= arriving * jumps[unsigned(_NO_JUMP + after - position)]
        weights[len(given)] *= chain.jump_total[0] * jumps[_NO_JUMP + after - before]


@inline
def _mode(weights: Array) -> int:
    """The index of the greatest weight, with -1 for the last."""
    mode, most = 0, weights[0]
    for index in range(len(weights)):
        mode, most = index if weights[index] > most else mode, max(most, weights[index])
    return mode if mode < len(weights) - 1 else -1


@inline
def _draw(weights: Array, chance: float) -> int:
    """Samples an index, with -1 for the last. The weights are overwritten by their running sum."""
    total, last = np.float32(0), len(weights) - 1
    for index in range(len(weights)):
        total += weights[index]
        weights[index] = total
    drawn, limit = 0, chance * total
    for index in range(last):  # Counting is faster than a search that ends at a random place.
        drawn += weights[index] < limit
    return drawn if drawn < last else -1


@kernel
def _sweep(chain: _Chain, model: int, chances: Array, finds_modes: bool) -> None:
    """Samples every link once. `chances` has a uniform random number for each."""
    links = chain.links
    for sentence in range(len(chain.given_offsets) - 1):
        given = chain.given[chain.given_offsets[sentence] : chain.given_offsets[sentence + 1]]
        first, end = chain.generated_offsets[sentence], chain.generated_offsets[sentence + 1]
        for position in range(len(given)):
            chain.fertility[position] = 0
        for token in range(first, end):
            if links[token] >= 0:
                chain.fertility[links[token]] += 1
        for position in range(len(given)):
            chain.homes[position] = _home(given[position] + 0)
            _rescale(chain, given, position, model)
        before, weights = -1, chain.weights[: len(given) + 1]
        for token in range(first, end):
            following = token + 1
            while following < end and links[following] < 0:
                following += 1
            after = links[following] + 0 if following < end else len(given)
            cells = _cells_of(chain, token)
            _count_link(chain, cells, given, links[token] + 0, before, after, -1)
            _rescale(chain, given, links[token] + 0, model)
            _weigh(chain, cells, given, before, after, model)
            if finds_modes:
                chain.likeliest[token] = _mode(weights)
            link = _draw(weights, chances[token])
            _count_link(chain, cells, given, link, before, after, 1)
            _rescale(chain, given, link, model)
            links[token] = link
            if link >= 0:
                before = link
        for position in range(len(given)):
            fertility = min(chain.fertility[position], _FERTILITIES - 1)
            chain.fertility_counts[given[position], fertility] += 1
