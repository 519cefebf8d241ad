"""A parallel corpus, tokenised once for every stage that needs it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from classdict_tf.formats.records import Pair
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.files import read_json, write_json
from classdict_tf.runtime.parallel import progress
from classdict_tf.text import english, japanese
from classdict_tf.text.casing import Recaser
from classdict_tf.text.normalising import normalise
from classdict_tf.text.sentences import Sentences


@dataclass(frozen=True)
class ParallelCorpus:
    pairs: Sequence[Pair]  # As the user wrote them.
    ja: Sentences
    en: Sentences  # In their own case.

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> "ParallelCorpus":
        ja = Sentences.of(japanese.tokenize(p.ja) for p in progress(pairs, "Japanese", len(pairs)))
        en = Sentences.of(english.tokenize(p.en) for p in progress(pairs, "English", len(pairs)))
        return cls(pairs, ja, en)

    @cached_property
    def recaser(self) -> Recaser:
        return Recaser.train(self.en)

    def sharing_a_side_with(self, pairs: Iterable[Pair]) -> Array:
        """bool [pairs]: which have the Japanese or the English of one of `pairs`."""
        ja, en = set(), set()
        for pair in pairs:
            ja.add(normalise(pair.ja))
            en.add(normalise(pair.en).lower())
        return np.array([normalise(j) in ja or normalise(e).lower() in en for j, e in self.pairs])

    def save(self, folder: Path) -> None:
        self.ja.save(folder / "ja")
        self.en.save(folder / "en")
        write_json(folder / "pairs.json", self.pairs)
        write_json(folder / "casing.json", vars(self.recaser))

    @classmethod
    def load(cls, folder: Path) -> "ParallelCorpus":
        pairs = list(map(Pair._make, read_json(folder / "pairs.json")))
        return cls(pairs, Sentences.load(folder / "ja"), Sentences.load(folder / "en"))

    @staticmethod
    def load_recaser(folder: Path) -> Recaser:
        return Recaser(**read_json(folder / "casing.json"))
