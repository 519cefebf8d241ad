"""A phrase table and its reordering table, as flat arrays."""

from dataclasses import dataclass
from typing import NamedTuple

from classdict_tf.runtime.arrays import Array

MONOTONE, SWAP, DISCONTINUOUS = range(3)
LINK_WIDTH = 8  # A phrase pair's word alignment is a bit matrix of 8 by 8, which fills an int64.


class Phrases(NamedTuple):
    """Phrases as slices of one array of words, which they may share."""

    words: Array  # int32
    starts: Array  # int32 [phrases]
    lengths: Array  # uint8 [phrases]


@dataclass(frozen=True)
class PhraseTable:
    """A row is a pair of phrases. The rows of one source phrase lie together."""

    source_vocabulary: list[str]
    target_vocabulary: list[str]
    sources: Phrases  # The distinct source phrases.
    first_rows: Array  # int64 [source phrases + 1]
    targets: Phrases  # One for each row.
    scores: Array  # float32 [rows, scores]: p(f|e), lex(f|e), p(e|f), lex(e|f), as logarithms.
    reordering: Array  # float32 [rows, 6]: towards the previous phrase, then the next; logarithms.
    links: Array  # int64 [rows]: bit `target * LINK_WIDTH + source`. 0 if unknown or too long.
    counts: Array | None = None  # int32 [rows, 3]: c(e), c(f), c(f, e).
