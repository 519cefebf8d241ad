"""A back-off language model as an automaton.

A state is the longest suffix of the text so far that can still change a later word's score. State 0
is the empty context, and states are numbered in order of their length in words.
"""

import math
from typing import NamedTuple

import numpy as np

from classdict_tf.engines.phrase_based.kneser_ney import END, START, NgramModel
from classdict_tf.errors import ClassdictError
from classdict_tf.runtime.arrays import Array, offsets_of
from classdict_tf.runtime.compiled import hash_table, inline, kernel, mix, probe, unsigned

_ARC = [("score", "f4"), ("next", "u4")]
_PARTS = 16  # The arcs are renumbered in parts, to bound the memory that numpy uses.
_STATE = np.dtype([("backoff", "f4"), ("shorter", "u4"), ("words", "i8")])


class LanguageModel(NamedTuple):
    """Scores are natural logarithms."""

    unigrams: Array  # [words]: `score` and `next` state, from state 0.
    arcs: Array  # The same from other states, in a hash table keyed by state << 32 | word.
    # [states]: the `backoff` weight, the `shorter` state that it leads to, and `words`, a 64-bit
    # Bloom filter of the words that have an arc from this state.
    states: Array
    longer_than: Array  # [order]: the first state that has more than this many words.
    edges: Array  # [2]: the state after <s>, and the word </s>.


def compile_language_model(model: NgramModel) -> LanguageModel:
    tables = model.tables
    first = offsets_of([1, *(len(table.words) for table in tables)])[1:]
    count = first[max(len(tables) - 1, 1)]
    result = LanguageModel(
        np.zeros(len(tables[0].words), np.dtype(_ARC)),
        hash_table(first[-1] - first[1], _ARC),
        np.zeros(count, _STATE),
        first[:-1].copy(),
        np.array([0, model.vocabulary.index(END)]),
    )
    result.unigrams["score"] = tables[0].probabilities * math.log(10)
    result.unigrams["next"] = np.arange(1, first[1])
    backoffs = np.concatenate([[0], *(table.backoffs for table in tables[:-1])])
    result.states["backoff"][: len(backoffs)] = backoffs * math.log(10)
    result.states["words"][0] = -1
    for table, base in zip(tables[1:], first[1:], strict=False):
        scores = table.probabilities * np.float32(math.log(10))
        if (row := _add_arcs(result, table.words, scores, base)) >= 0:
            ngram = " ".join(model.vocabulary[word] for word in table.words[row])
            raise ClassdictError(f"the language model has {ngram!r} but not its context")

    # A state with no arcs and no back-off cost acts as its shorter state does, so skip it.
    needed = (result.states["backoff"] != 0) | (result.states["words"] != 0)
    same = np.arange(count, dtype=np.int32)
    for start, end in zip(first, first[1 : max(len(tables), 2)], strict=False):
        shorter = same[result.states["shorter"][start:end]]
        result.states["shorter"][start:end] = shorter
        same[start:end] = np.where(needed[start:end], same[start:end], shorter)
    result.unigrams["next"] = same[result.unigrams["next"]]
    for part in np.array_split(result.arcs["next"], _PARTS):
        part[:] = same[part]
    result.edges[0] = result.unigrams["next"][model.vocabulary.index(START)]
    return result


def new_cache(bits: int = 16) -> Array:
    """A direct-mapped cache of 2**bits scores and states, as `lm_step` needs, for one thread."""
    return hash_table(1 << (bits - 1), _ARC)


@inline
def word_bit(word: int) -> int:
    """The word's bit in a state's Bloom filter."""
    return 1 << (word & 63)


@inline
def _walk(model: LanguageModel, state: int, word: int) -> tuple[float, int]:
    """As `lm_step`, without the cache."""
    backoff = 0.0
    while state != 0:
        if model.states[state].words & word_bit(word):
            arc = model.arcs[probe(model.arcs, state << 32 | word)]
            if arc.key != -1:
                return backoff + arc.score, arc.next + 0
        backoff += model.states[state].backoff
        state = model.states[state].shorter + 0
    return backoff + model.unigrams[word].score, model.unigrams[word].next + 0


@inline
def back_off(model: LanguageModel, state: int, bit: int) -> tuple[float, int]:
    """Skips the states that have no arc for a word with this bit. Gives the cost and the state."""
    backoff = 0.0
    while not model.states[unsigned(state)].words & bit:
        backoff += model.states[unsigned(state)].backoff
        state = model.states[unsigned(state)].shorter + 0
    return backoff, state


@inline
def lm_step(model: LanguageModel, cache: Array, state: int, word: int) -> tuple[float, int]:
    """The word's score in a state, and the state after it.

    Most long states have only an arc or two, so their Bloom filter rules the word out with no
    look-up. The short states that remain are frequent, so the cache usually has the answer.
    """
    backoff, state = back_off(model, state, word_bit(word))
    key = state << 32 | word
    arc = cache[mix(0, key) & (len(cache) - 1)]
    if arc.key != key:
        arc.key = key
        arc.score, arc.next = _walk(model, state, word)
    return backoff + arc.score, arc.next + 0


@kernel
def _add_arcs(model: LanguageModel, words: Array, scores: Array, base: int) -> int:
    """Adds the n-grams of one order. Returns the row of one whose context is missing, or -1."""
    length = words.shape[1]
    for row in range(len(words)):
        context = words[row, 0] + 1
        for index in range(1, length - 1):
            arc = model.arcs[probe(model.arcs, context << 32 | words[row, index])]
            if arc.key == -1:
                return row
            context = arc.next + 0
        word = words[row, length - 1] + 0
        model.states[context].words |= word_bit(word)
        _, shorter = _walk(model, model.states[context].shorter + 0, word)
        arc = model.arcs[probe(model.arcs, context << 32 | word)]
        arc.key, arc.score, arc.next = context << 32 | word, scores[row], shorter
        if base < len(model.states):  # N-grams of the highest order are never a context.
            arc.next = base + row
            model.states[base + row].shorter = shorter
    return -1
