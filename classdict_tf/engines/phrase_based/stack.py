"""The stack that the search is filling, with recombination, and histogram and threshold pruning.

Hypotheses are counted in buckets of score, so the threshold for the best `size` of them is always
known without sorting. That lets the search discard a hypothesis before it is fully scored.
"""

from typing import NamedTuple

import numpy as np

from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.compiled import inline

HYPOTHESIS = np.dtype(
    [
        # `score` plus the future cost, with unavoidable distortion. Pruning uses it.
        ("total", "f8"),
        ("score", "f8"),
        ("future", "f8"),  # The future cost of the words that are not yet covered.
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
# The share of the buckets' range that lies above the expected best total, which is only a guess.
_HEADROOM = 1 / 4
# A pruned candidate keeps its place until the stack is closed, so many more must fit than survive.
_ROOM_PER_SURVIVOR, _EXTRA_ROOM = 16, 64
_KEY = np.dtype([("key", "i8"), ("slot", "i8")])
_COUNTERS = np.dtype(
    [
        ("threshold", "f8"),  # A hypothesis with a lower total is pruned.
        ("top", "f8"),  # The total at which bucket 0 starts.
        ("count", "i8"),
        ("last_bucket", "i8"),
        ("staying", "i8"),  # Hypotheses in the buckets up to `last_bucket`.
    ]
)


class Stack(NamedTuple):
    candidates: Array  # HYPOTHESIS
    keys: Array  # _KEY [candidates]: each one's recombination key, and its slot.
    # uint32: a hash table from a key to a candidate. A slot counts as free unless that candidate
    # points back to it, so the table is never cleared, and is small enough for the CPU's cache.
    slots: Array
    buckets: Array  # int32: candidates in each bucket, the best first.
    order: Array  # int32: scratch for sorting.
    ranks: Array  # int32 [candidates]: once the stack is closed, each one's rank; -1 if pruned.
    counters: Array  # One _COUNTERS.
    size: int  # Histogram pruning keeps this many hypotheses.
    beam: float  # Threshold pruning keeps those within this much of the best total.
    depth: float  # The range of totals that the buckets span.


def new_stack(size: int, beam: float, depth: float) -> Stack:
    room = _ROOM_PER_SURVIVOR * size + _EXTRA_ROOM
    return Stack(
        np.empty(room, HYPOTHESIS),
        np.empty(room, _KEY),
        np.full(1 << room.bit_length(), room, np.uint32),
        np.zeros(_BUCKETS, np.int32),
        np.empty(room, np.int32),
        np.empty(room, np.int32),
        np.zeros(1, _COUNTERS),
        size,
        beam,
        depth,
    )


@inline
def open_stack(stack: Stack, expected: float) -> None:
    """Empties the stack. No total is likely to be far above `expected`."""
    counters = stack.counters[0]
    counters.threshold, counters.top = -np.inf, expected + stack.depth * _HEADROOM
    counters.count, counters.last_bucket, counters.staying = 0, _BUCKETS - 1, 0
    for bucket in range(_BUCKETS):
        stack.buckets[bucket] = 0


@inline
def _is_taken(stack: Stack, slot: int) -> bool:
    index = stack.slots[slot]
    return index < stack.counters[0].count and stack.keys[index].slot == slot


@inline
def _find_slot(stack: Stack, key: int) -> int:
    last = len(stack.slots) - 1
    slot = key & last
    while _is_taken(stack, slot) and stack.keys[stack.slots[slot]].key != key:
        slot = (slot + 1) & last
    return slot


@inline
def admit(stack: Stack, key: int, total: float) -> tuple[int, bool]:
    """Adds a hypothesis whose total clears the threshold. Those with the same `key` recombine.

    Returns the index of its candidate, or -1 if there is no room, and whether it is the best so far
    with that key. If it is, the caller fills the candidate in.
    """
    counters, slot = stack.counters[0], _find_slot(stack, key)
    index = stack.slots[slot] + 0
    if _is_taken(stack, slot):
        old = stack.candidates[index]
        if old.total >= total:
            return index, False
        stack.buckets[old.bucket] -= 1
        counters.staying -= old.bucket <= counters.last_bucket
    elif counters.count == len(stack.candidates):
        return -1, False
    else:
        index = stack.slots[slot] = counters.count
        stack.keys[index].key, stack.keys[index].slot = key, slot
        counters.count += 1

    width = stack.depth / _BUCKETS
    bucket = int(min(max((counters.top - total) / width, 0.0), float(counters.last_bucket)))
    stack.candidates[index].total, stack.candidates[index].bucket = total, bucket
    stack.buckets[bucket] += 1
    counters.staying += 1
    while counters.staying - stack.buckets[counters.last_bucket] >= stack.size:
        counters.staying -= stack.buckets[counters.last_bucket]
        counters.threshold = max(counters.threshold, counters.top - counters.last_bucket * width)
        counters.last_bucket -= 1
    counters.threshold = max(counters.threshold, total - stack.beam)
    return index, True


@inline
def close_stack(stack: Stack, kept: Array) -> int:
    """Copies the survivors to `kept`, the best first, and returns their number."""
    counters, candidates, order = stack.counters[0], stack.candidates, stack.order
    # A counting sort by bucket, and then an insertion sort within each bucket.
    filled = 0
    for bucket in range(counters.last_bucket + 1):
        stack.buckets[bucket], filled = filled, filled + stack.buckets[bucket]
    for index in range(counters.count):
        bucket, stack.ranks[index] = candidates[index].bucket + 0, -1
        if bucket <= counters.last_bucket:
            order[stack.buckets[bucket]] = index
            stack.buckets[bucket] += 1
    for place in range(1, filled):
        index = order[place]
        while place > 0 and candidates[order[place - 1]].total < candidates[index].total:
            order[place] = order[place - 1]
            place -= 1
        order[place] = index
    count = 0
    while count < min(filled, stack.size) and candidates[order[count]].total >= counters.threshold:
        kept[count], stack.ranks[order[count]] = candidates[order[count]], count
        count += 1
    return count
