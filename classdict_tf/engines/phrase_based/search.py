"""Beam search over Moses' search space, with Moses' model score (Koehn et al. 2003).

Stack k holds the hypotheses that cover k source words. It is filled in one go from the stacks
before it, their best hypotheses first, so that its threshold rises early. The search departs from
Moses' in how it spends effort:

- The future cost includes the reordering model, and the distortion that can no longer be avoided.
- A hypothesis is given the best forward reordering score that it can still get, and the next phrase
  corrects that. Only the corrections must then be equal for two hypotheses to recombine.
- An option is dropped before the language model scores it, if its estimate plus `optimism` is
  below the stack's threshold.
"""

from typing import Any, NamedTuple

import numpy as np

from classdict_tf.engines.phrase_based import moses_ini as feature
from classdict_tf.engines.phrase_based.language_model import back_off, lm_step
from classdict_tf.engines.phrase_based.options import Options, Scorer
from classdict_tf.engines.phrase_based.phrase_table import DISCONTINUOUS, MONOTONE, SWAP
from classdict_tf.engines.phrase_based.stack import Stack, admit, close_stack, open_stack
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.compiled import inline, leading_zeros, mix, trailing_zeros, unsigned

Record = Any  # One element of a structured array.
# One extension of a hypothesis, whether or not it was the best way to reach the `next` one.
ARC = np.dtype([("previous", "i4"), ("next", "i4"), ("option", "i4"), ("gain", "f4")])
# Reordering scores are multiplied by this and truncated, to go into the recombination key.
_KEY_SCALE = 2**20


class Lattice(NamedTuple):
    """The hypotheses that the search has kept, and how it prunes."""

    hypotheses: Array  # HYPOTHESIS; stack k starts at k * stack.size.
    counts: Array  # [stacks]
    arcs: Array  # ARC, in the order of their stacks. It is empty if only the best path is wanted.
    arc_count: Array  # [1]
    stack: Stack
    scored: Array  # A direct-mapped cache of the language model's scores, by state and option.
    optimism: float  # How much better than its estimate an option may score in context.
    distinct: bool  # Keep hypotheses apart if their outputs differ, for n-best lists.


class _Step(NamedTuple):
    """The part of extending a hypothesis by one span that is the same for all its options.

    `gap`, `covered` and `future` are the new hypothesis's, as in HYPOTHESIS.
    """

    start: int
    end: int
    gap: int
    covered: int
    future: float
    orientation: int
    score: float
    ahead: float  # The future cost, with the distortion that can no longer be avoided.


@inline
def orientation(last_start: int, last_end: int, start: int, end: int) -> int:
    if start == last_end:
        return MONOTONE
    return SWAP if end == last_start else DISCONTINUOUS


@inline
def _popcount(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@inline
def _future_cost(found: Options, size: int, start: int, end: int) -> float:
    return found.future_to_end[start] if end == size else found.future[start, end - start]


@inline
def _step(scorer: Scorer, found: Options, size: int, old: Record, start: int, end: int) -> _Step:
    beyond = old.covered >> min(end - old.gap, 63)
    # The gap that the span lies in.
    left = old.gap + 64 - leading_zeros(old.covered & (1 << start - old.gap) - 1)
    right = end + trailing_zeros(beyond) if beyond else size
    future = old.future - _future_cost(found, size, left, right)
    future += _future_cost(found, size, left, start) + _future_cost(found, size, end, right)

    if start == old.gap:
        gap, covered = end + trailing_zeros(~beyond), beyond >> trailing_zeros(~beyond)
    else:
        gap, covered = old.gap + 0, old.covered | ((1 << end - start) - 1) << start - old.gap
    # The search must return to the gap, and then pass every covered word that is not at the end.
    jumps, last = 0, size - 1 - gap
    if gap < size:
        jumps = abs(end - gap) + _popcount(covered)
        while last < 63 and covered >> last & 1:
            jumps, last = jumps - 1, last - 1
    way = orientation(old.start + 0, old.end + 0, start, end)
    weight = scorer.weights[feature.DISTORTION]
    score = old.score + old.forward[way] - weight * abs(start - old.end)
    return _Step(start, end, gap, covered, future, way, score, future - weight * jumps)


@inline
def _is_uncovered(step: _Step, size: int, position: int) -> bool:
    return step.gap <= position < size and not step.covered >> min(position - step.gap, 63) & 1


@inline
def _in_context(scorer: Scorer, found: Options, option: Record, state: int) -> tuple[float, int]:
    """The language model's score of an option after `state`, and the state that follows."""
    lm, total = scorer.lm, 0.0
    for index in range(option.count):
        word = found.words[np.uint32(option.first + index)]
        gained, state = lm_step(lm, found.cache, state, word.lm_word + 0)
        total += gained
        if state < lm.longer_than[min(index + 1, len(lm.longer_than) - 1)]:
            return total + word.rest, option.last_state + 0  # The context no longer matters.
    return total, state


@inline
def _cached_in_context(
    scorer: Scorer, found: Options, cache: Array, index: int, state: int
) -> tuple[float, int]:
    """As `_in_context`, for option `index`. Most hypotheses back off to one of a few states."""
    option = found.options[np.uint32(index)]
    backoff, state = back_off(scorer.lm, state, option.first_bit)
    # A span's options take neighbouring places, which spares the CPU's cache.
    cell, key = cache[unsigned(mix(0, state) + index & len(cache) - 1)], state << 32 | index
    if cell.key != key:
        cell.key = key
        cell.score, cell.next = _in_context(scorer, found, option, state)
    return backoff + cell.score, cell.next + 0


@inline
def _extend(
    scorer: Scorer, found: Options, lattice: Lattice, size: int, previous: int, step: _Step
) -> None:
    """Extends a hypothesis by each option of the step's span, and adds the results to the stack."""
    stack, old, way = lattice.stack, lattice.hypotheses[previous], step.orientation
    counters, span = stack.counters[0], found.spans[step.start, step.end - step.start - 1]
    optimistic = step.score + step.ahead + lattice.optimism
    if optimistic + span.estimates[way] < counters.threshold:
        return
    done = step.gap == size
    can_follow = _is_uncovered(step, size, step.end)
    can_swap = _is_uncovered(step, size, step.start - 1)
    coverage_key = (
        step.gap << 40 | (step.end - step.gap & 0xFF) << 16 | (step.end - step.start) * can_swap
    )
    coverage_key = 0 if done else mix(mix(mix(0, coverage_key), step.covered), 1)
    for index in range(span.first, span.end):
        option = found.options[np.uint32(index)]
        if optimistic + option.estimates[way] < counters.threshold:
            if optimistic + option.later_estimates[way] < counters.threshold:
                return
            continue
        gained, state = _cached_in_context(scorer, found, lattice.scored, index, old.state + 0)
        jump = option.forward[DISCONTINUOUS]
        follow = option.forward[MONOTONE] if can_follow else jump
        swap = option.forward[SWAP] if can_swap else jump
        if done:
            gained += lm_step(scorer.lm, found.cache, state, scorer.lm.edges[1])[0]
            state, follow, swap, jump = 0, np.float32(0), np.float32(0), np.float32(0)
        prepaid = max(follow, swap, jump)
        score = step.score + option.score + option.backward[way] + prepaid
        score += scorer.weights[feature.LANGUAGE_MODEL] * gained
        if score + step.ahead < counters.threshold:
            continue

        key = mix(coverage_key, state)
        key = mix(key, int((follow - jump) * _KEY_SCALE) << 32 ^ int((swap - jump) * _KEY_SCALE))
        text = old.text
        if lattice.distinct:
            for word in found.words[option.first : option.first + option.count]:
                text = mix(mix(text, 1 << 40), word.output + 0)
            key = mix(key, text)
        candidate, is_best = admit(stack, key, score + step.ahead)
        if candidate >= 0 and lattice.arc_count[0] < len(lattice.arcs):
            arc = lattice.arcs[lattice.arc_count[0]]
            arc.previous, arc.option, arc.gain = previous, index, score - old.score
            arc.next = candidate  # `_keep_arcs` turns this into the index of a hypothesis.
            lattice.arc_count[0] += 1
        if is_best:
            new = stack.candidates[candidate]
            new.score, new.future, new.state, new.text = score, step.future, state, text
            new.gap, new.covered, new.start, new.end = step.gap, step.covered, step.start, step.end
            new.previous, new.option = previous, index
            new.forward[MONOTONE], new.forward[SWAP] = follow - prepaid, swap - prepaid
            new.forward[DISCONTINUOUS] = jump - prepaid


@inline
def _expand(
    scorer: Scorer, found: Options, lattice: Lattice, size: int, previous: int, length: int
) -> None:
    """Extends a hypothesis by every span of `length` words that the distortion limit allows."""
    old, limit = lattice.hypotheses[previous], scorer.limits.distortion
    starts = found.starts[old.gap, length - 1]
    for shift in range(min(length, 62)):
        starts &= ~(old.covered >> shift)
    while starts:
        start = old.gap + trailing_zeros(starts)
        starts &= starts - 1
        if abs(start - old.end) <= limit:
            step = _step(scorer, found, size, old, start, start + length)
            _extend(scorer, found, lattice, size, previous, step)


@inline
def _keep_arcs(lattice: Lattice, first: int, covered: int) -> None:
    """Of the arcs from `first` on, keeps those whose candidate is now in stack `covered`."""
    count = first
    for index in range(first, lattice.arc_count[0]):
        rank = lattice.stack.ranks[lattice.arcs[index].next]
        if rank >= 0:
            lattice.arcs[count] = lattice.arcs[index]
            lattice.arcs[count].next = covered * lattice.stack.size + rank
            count += 1
    lattice.arc_count[0] = count


@inline
def search(scorer: Scorer, found: Options, lattice: Lattice, size: int) -> None:
    """Fills the stacks for a sentence of `size` words whose options are in `found`."""
    stack, hypotheses, counts = lattice.stack, lattice.hypotheses, lattice.counts
    empty = hypotheses[0]
    empty.total = empty.future = found.future_to_end[0]
    empty.score, empty.covered, empty.text, empty.state = 0, 0, 0, scorer.lm.edges[0]
    empty.gap, empty.start, empty.end, empty.previous = 0, -1, 0, -1
    empty.forward[MONOTONE] = empty.forward[SWAP] = empty.forward[DISCONTINUOUS] = 0
    counts[0], lattice.arc_count[0] = 1, 0
    for cell in lattice.scored:
        cell.key = -1
    for covered in range(1, size + 1):
        longest, expected = min(covered, found.spans.shape[1]), -np.inf
        for source in range(covered - longest, covered):
            if counts[source]:
                expected = max(expected, hypotheses[source * stack.size].total)
        open_stack(stack, expected)
        rank, has_expanded, first_arc = 0, True, lattice.arc_count[0]
        while has_expanded:
            has_expanded = False
            for source in range(covered - longest, covered):
                previous = source * stack.size + rank
                if (
                    rank < counts[source]
                    and hypotheses[previous].total + lattice.optimism >= stack.counters[0].threshold
                ):
                    has_expanded = True
                    _expand(scorer, found, lattice, size, previous, covered - source)
            rank += 1
        counts[covered] = close_stack(stack, hypotheses[covered * stack.size :])
        _keep_arcs(lattice, first_arc, covered)
