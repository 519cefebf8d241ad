"""Tokenised text as flat arrays of word ids."""

import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from classdict_tf.runtime.arrays import Array, gather_rows, load_arrays, offsets_of, save_arrays
from classdict_tf.runtime.files import read_json, write_json


@dataclass(frozen=True)
class Sentences:
    vocabulary: list[str]
    words: Array  # int32 [tokens]: indices into the vocabulary.
    offsets: Array  # int64 [sentences + 1]: where each sentence starts in `words`.

    @classmethod
    def of(cls, sentences: Iterable[Iterable[str]]) -> "Sentences":
        ids: defaultdict[str, int] = defaultdict(count().__next__)
        words, offsets = array.array("i"), [0]
        for sentence in sentences:
            words.extend(map(ids.__getitem__, sentence))
            offsets.append(len(words))
        return cls(list(ids), np.array(words, np.int32), np.array(offsets, np.int64))

    @classmethod
    def load(cls, folder: Path) -> "Sentences":
        arrays = load_arrays(folder, ["words", "offsets"])
        return cls(read_json(folder / "vocabulary.json"), *arrays)

    def save(self, folder: Path) -> None:
        save_arrays(folder, {"words": self.words, "offsets": self.offsets})
        write_json(folder / "vocabulary.json", self.vocabulary)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> list[str]:
        ids = self.words[self.offsets[index] : self.offsets[index + 1]]
        return [self.vocabulary[word] for word in ids.tolist()]

    def __iter__(self) -> Iterator[list[str]]:
        return map(self.__getitem__, range(len(self)))

    @property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    def take(self, indices: Array) -> "Sentences":
        """Some of the sentences, with only the words that they use."""
        words, offsets = gather_rows(self.words, self.offsets[indices], self.lengths[indices])
        used = np.bincount(words, minlength=len(self.vocabulary)) > 0
        vocabulary = [self.vocabulary[word] for word in np.flatnonzero(used)]
        return Sentences(vocabulary, (np.cumsum(used, dtype=np.int32) - 1)[words], offsets)

    def rewritten(self, rewrite: Callable[[str], str]) -> "Sentences":
        """The sentences with every word rewritten. Words that become equal share an id."""
        merged = Sentences.of([map(rewrite, self.vocabulary)])
        return Sentences(merged.vocabulary, merged.words[self.words], self.offsets)

    def wrapped(self, first: str, last: str) -> "Sentences":
        """The sentences between two new words, which take the last two ids."""
        offsets = offsets_of(self.lengths + 2)
        words = np.full(offsets[-1], -1, np.int32)
        words[offsets[:-1]], words[offsets[1:] - 1] = len(self.vocabulary), len(self.vocabulary) + 1
        words[words < 0] = self.words
        return Sentences([*self.vocabulary, first, last], words, offsets)


class Ngrams(NamedTuple):
    """The distinct n-grams of one length, numbered in the order of their word ids."""

    ids: Array  # int32 [tokens]: the n-gram that starts at each position, or -1.
    starts: Array  # int32 [n-grams]: a position at which each one starts.


def ngrams(sentences: Sentences, longest: int) -> Iterator[Ngrams]:
    """The n-grams within sentences, for each length from 1 to `longest`."""
    words = sentences.words
    positions = np.arange(len(words), dtype=np.int32)
    room = np.repeat(sentences.offsets[1:], sentences.lengths) - positions
    ids = np.zeros(len(words), np.int32)
    for length in range(1, longest + 1):
        positions = positions[room[positions] >= length]
        keys = ids[positions].astype(np.int64) * len(sentences.vocabulary)
        keys += words[positions + (length - 1)]
        order = np.argsort(keys)
        fresh = np.diff(keys[order], prepend=-1) != 0
        ranked = positions[order]
        ids = np.full(len(words), -1, np.int32)
        ids[ranked] = np.cumsum(fresh, dtype=np.int32) - 1
        yield Ngrams(ids, ranked[fresh])
