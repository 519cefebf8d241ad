"""A translation model in the form that the decoder reads, and its memory-mapped files."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from classdict_tf.engines.phrase_based import moses_ini as feature
from classdict_tf.engines.phrase_based.kneser_ney import UNKNOWN, NgramModel
from classdict_tf.engines.phrase_based.language_model import (
    LanguageModel,
    compile_language_model,
    lm_step,
    new_cache,
)
from classdict_tf.engines.phrase_based.phrase_table import Phrases, PhraseTable
from classdict_tf.runtime.arrays import Array, load_arrays, offsets_of, save_arrays
from classdict_tf.runtime.compiled import hash_table, inline, kernel, mix, probe, view
from classdict_tf.runtime.files import read_json, write_json
from classdict_tf.runtime.parallel import map_threads

_PHRASES_PER_JOB = 200_000  # The source phrases that one thread ranks at a time.


class Table(NamedTuple):
    """PhraseTable's arrays, with an index."""

    lookup: Array  # A hash table from a source phrase's hash to its number.
    first_rows: Array
    target_words: Array
    target_starts: Array
    target_lengths: Array
    scores: Array
    reordering: Array
    links: Array
    lm_words: Array  # int32 [target words]: each one's id in the language model.
    ranking: Array  # int32 [rows]: each source phrase's rows, the best first.


class Limits(NamedTuple):
    distortion: int  # The longest jump, in source words.
    options: int  # Moses' table limit: how many rows of one source phrase may be used.
    source_length: int  # The longest phrases, in words.
    target_length: int


@dataclass(frozen=True)
class Model:
    source_vocabulary: list[str]
    target_vocabulary: list[str]
    lm_vocabulary: list[str]
    table: Table
    language_model: LanguageModel
    weights: Array  # float64, in the order that moses_ini gives.
    limits: Limits

    @cached_property
    def source_ids(self) -> dict[str, int]:
        return _ids(self.source_vocabulary)

    @cached_property
    def target_ids(self) -> dict[str, int]:
        return _ids(self.target_vocabulary)

    @cached_property
    def lm_ids(self) -> dict[str, int]:
        return _ids(self.lm_vocabulary)

    @classmethod
    def build(cls, phrases: PhraseTable, ngrams: NgramModel, ini: feature.MosesIni) -> "Model":
        """The result needs `weighted` before it can decode."""
        lm_ids = _ids(ngrams.vocabulary)
        index = hash_table(len(phrases.sources.starts), [("phrase", "i8")])
        _index_phrases(phrases.sources, index)
        table = Table(
            index,
            phrases.first_rows,
            *phrases.targets,
            phrases.scores,
            phrases.reordering,
            phrases.links,
            np.array([lm_ids.get(w, lm_ids[UNKNOWN]) for w in phrases.target_vocabulary], np.int32),
            ranking=np.zeros(len(phrases.links), np.int32),
        )
        most = int(np.diff(phrases.first_rows).max())
        limits = Limits(
            ini.distortion_limit,
            min(ini.table_limit or most, most),
            int(phrases.sources.lengths.max()),
            int(phrases.targets.lengths.max()),
        )
        vocabularies = phrases.source_vocabulary, phrases.target_vocabulary, ngrams.vocabulary
        return cls(
            *vocabularies, table, compile_language_model(ngrams), np.array(ini.weights), limits
        )

    def weighted(self, weights: Array, phrases: Array | None = None, threads: int = 0) -> "Model":
        """The model with its phrase table ranked under new weights.

        If `phrases` is given, only those source phrases are ranked, and no others can be
        translated.
        """
        table = self.table._replace(ranking=np.zeros(len(self.table.links), np.int32))
        chosen = np.arange(len(table.first_rows) - 1) if phrases is None else phrases
        weights = np.array(weights, np.float64)

        def rank(start: int) -> None:
            estimates = np.empty(self.limits.options)
            job = chosen[start : start + _PHRASES_PER_JOB]
            _rank(table, self.language_model, new_cache(), weights, job, estimates)

        list(map_threads(rank, range(0, len(chosen), _PHRASES_PER_JOB), threads))
        return dataclasses.replace(self, table=table, weights=weights)

    def phrases_in(self, sentences: list[list[str]]) -> Array:
        """The numbers of the source phrases that occur in the sentences."""
        words = np.array([self.source_ids.get(w, -1) for s in sentences for w in s], np.int32)
        found = np.full((len(words), self.limits.source_length), -1)
        _look_up(self.table.lookup, words, offsets_of([len(s) for s in sentences]), found)
        return np.unique(found[found >= 0])

    def save(self, folder: Path) -> None:
        save_arrays(folder, self.table._asdict() | self.language_model._asdict())
        vocabularies = [self.source_vocabulary, self.target_vocabulary, self.lm_vocabulary]
        about = {"vocabularies": vocabularies, "weights": self.weights.tolist()}
        write_json(folder / "model.json", about | {"limits": self.limits._asdict()})

    @classmethod
    def load(cls, folder: Path) -> "Model":
        about = read_json(folder / "model.json")
        source, target, lm = about["vocabularies"]
        table = Table(*load_arrays(folder, Table._fields))
        language_model = LanguageModel(*load_arrays(folder, LanguageModel._fields))
        weights, limits = np.array(about["weights"], np.float64), Limits(**about["limits"])
        return cls(source, target, lm, table, language_model, weights, limits)


def _ids(vocabulary: list[str]) -> dict[str, int]:
    return dict(zip(vocabulary, range(len(vocabulary)), strict=True))


@inline
def _phrase_key(words: Array) -> int:
    key = len(words)
    for word in words:
        key = mix(mix(key, 1), word + 0)
    return key


@inline
def find_phrase(index: Array, words: Array) -> int:
    """A source phrase's number, or -1."""
    cell = index[probe(index, _phrase_key(words))]
    return -1 if cell.key == -1 else cell.phrase


@view
def row_words(table: Table, row: int) -> Array:
    start = table.target_starts[row]
    return table.target_words[start : start + table.target_lengths[row]]


@inline
def row_score(table: Table, weights: Array, row: int) -> float:
    """The part of a row's score that no context changes."""
    score = weights[feature.PHRASES] - weights[feature.WORDS] * table.target_lengths[row]
    for column in range(table.scores.shape[1]):
        score += weights[feature.TRANSLATION + column] * table.scores[row, column]
    return score


@kernel
def _index_phrases(phrases: Phrases, index: Array) -> None:
    for number in range(len(phrases.starts)):
        start = phrases.starts[number]
        key = _phrase_key(phrases.words[start : start + phrases.lengths[number]])
        cell = index[probe(index, key)]
        cell.key, cell.phrase = key, number


@kernel
def _look_up(index: Array, words: Array, offsets: Array, found: Array) -> None:
    """Sets `found[start, length - 1]` to the number of the source phrase at that span, or -1."""
    for sentence in range(len(offsets) - 1):
        for start in range(offsets[sentence], offsets[sentence + 1]):
            for length in range(1, min(found.shape[1], offsets[sentence + 1] - start) + 1):
                found[start, length - 1] = find_phrase(index, words[start : start + length])


@kernel
def _rank(
    table: Table, lm: LanguageModel, cache: Array, weights: Array, phrases: Array, best: Array
) -> None:
    """Ranks each phrase's best `len(best)` rows as Moses does: by their score out of context."""
    for phrase in phrases:
        first, end = table.first_rows[phrase], table.first_rows[phrase + 1]
        table.ranking[first] = first
        if end - first == 1:
            continue
        for row in range(first, end):
            estimate, state = row_score(table, weights, row), 0
            for word in row_words(table, row):
                score, state = lm_step(lm, cache, state, table.lm_words[word] + 0)
                estimate += weights[feature.LANGUAGE_MODEL] * score
            place = min(row - first, len(best))
            while place > 0 and best[place - 1] < estimate:
                if place < len(best):
                    best[place] = best[place - 1]
                    table.ranking[first + place] = table.ranking[first + place - 1]
                place -= 1
            if place < len(best):
                best[place], table.ranking[first + place] = estimate, row
