"""The stack that the search is filling: recombination, and the score a newcomer must reach.

Hypotheses are counted in buckets of score, so the bar for the best `size` of them is always known
without sorting. That bar is what lets the search discard a hypothesis before it is scored.
"""

from typing import NamedTuple

import numpy as np

from classdict_tf.arrays import Array
from classdict_tf.compiled import inline

HYPOTHESIS = np.dtype(
    [
        ("total", "f8"),  # `score`, plus estimates of all that is still to come.
        ("score", "f8"),
        ("future", "f8"),  # The estimate for the words that are not yet covered.
        ("covered", "i8"),  # Bit i is the word at `gap + i`.
        ("text", "i8"),  # A hash of the output, when distinct outputs are wanted.
        ("gap", "i4"),  # The first word that is not covered.
        ("start", "i4"),  # The last phrase's span.
        ("end", "i4"),
        ("state", "u4"),  # The language model's.
        ("previous", "i4"),
        ("option", "i4"),
        ("forward", "f4", 3),  # What the next phrase's orientation adds to `score`.
        ("bucket", "i4"),
    ],
    align=True,
)
_BUCKETS = 256
_SLOT = np.dtype([("key", "i8"), ("round", "i4"), ("index", "i4")])
_TALLY = np.dtype(
    [
        ("bar", "f8"),  # The lowest total that can still stay.
        ("top", "f8"),  # The total at which bucket 0 starts.
        ("round", "i8"),  # Slots of earlier rounds are free.
        ("count", "i8"),
        ("last_bucket", "i8"),
        ("staying", "i8"),  # Hypotheses in the buckets up to `last_bucket`.
    ]
)


class Stack(NamedTuple):
    candidates: Array  # HYPOTHESIS
    slots: Array  # A hash table from a recombination key to a candidate.
    buckets: Array  # int32: candidates in each bucket, the best first.
    order: Array  # int32: scratch for sorting.
    tally: Array  # One _TALLY.
    size: int
    beam: float
    depth: float  # The range of totals that the buckets span.


def new_stack(size: int, beam: float, depth: float) -> Stack:
    room = 16 * size + 64
    return Stack(
        np.empty(room, HYPOTHESIS),
        np.zeros(1 << (2 * room).bit_length(), _SLOT),
        np.zeros(_BUCKETS, np.int32),
        np.empty(room, np.int32),
        np.zeros(1, _TALLY),
        size,
        beam,
        depth,
    )


@inline
def open_stack(stack: Stack, expected: float) -> None:
    """Empties the stack. No total is likely to be far above `expected`."""
    tally = stack.tally[0]
    tally.bar, tally.top = -np.inf, expected + stack.depth / 4
    tally.round += 1
    tally.count, tally.last_bucket, tally.staying = 0, _BUCKETS - 1, 0
    for bucket in range(_BUCKETS):
        stack.buckets[bucket] = 0


@inline
def admit(stack: Stack, key: int, total: float) -> int:
    """The candidate to fill in for a total that clears the bar; -1 if its like is better."""
    tally, last = stack.tally[0], len(stack.slots) - 1
    place = key & last
    while stack.slots[place].round == tally.round and stack.slots[place].key != key:
        place = (place + 1) & last
    slot = stack.slots[place]
    if slot.round == tally.round:
        old = stack.candidates[slot.index]
        if old.total >= total:
            return -1
        stack.buckets[old.bucket] -= 1
        tally.staying -= old.bucket <= tally.last_bucket
    elif tally.count == len(stack.candidates):
        return -1
    else:
        slot.key, slot.round, slot.index = key, tally.round, tally.count
        tally.count += 1

    width = stack.depth / _BUCKETS
    bucket = int(min(max((tally.top - total) / width, 0.0), float(tally.last_bucket)))
    stack.candidates[slot.index].total, stack.candidates[slot.index].bucket = total, bucket
    stack.buckets[bucket] += 1
    tally.staying += 1
    while tally.staying - stack.buckets[tally.last_bucket] >= stack.size:
        tally.staying -= stack.buckets[tally.last_bucket]
        tally.bar = max(tally.bar, tally.top - tally.last_bucket * width)
        tally.last_bucket -= 1
    tally.bar = max(tally.bar, total - stack.beam)
    return slot.index + 0


@inline
def close_stack(stack: Stack, kept: Array) -> int:
    """Copies the survivors to `kept`, the best first, and returns their number."""
    tally, candidates, order = stack.tally[0], stack.candidates, stack.order
    filled = 0
    for bucket in range(tally.last_bucket + 1):
        stack.buckets[bucket], filled = filled, filled + stack.buckets[bucket]
    for index in range(tally.count):
        bucket = candidates[index].bucket + 0
        if bucket <= tally.last_bucket:
            order[stack.buckets[bucket]] = index
            stack.buckets[bucket] += 1
    for place in range(1, filled):  # Only neighbours in one bucket are out of order.
        index = order[place]
        while place > 0 and candidates[order[place - 1]].total < candidates[index].total:
            order[place] = order[place - 1]
            place -= 1
        order[place] = index
    count = 0
    while count < min(filled, stack.size) and candidates[order[count]].total >= tally.bar:
        kept[count] = candidates[order[count]]
        count += 1
    return count
