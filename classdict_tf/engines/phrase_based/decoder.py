"""Decoding batches of tokenised sentences."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from classdict_tf.arrays import Array, offsets_of
from classdict_tf.compiled import inline, kernel
from classdict_tf.engines.phrase_based import moses_ini as feature
from classdict_tf.engines.phrase_based.kneser_ney import UNKNOWN
from classdict_tf.engines.phrase_based.language_model import lm_step
from classdict_tf.engines.phrase_based.model import Model
from classdict_tf.engines.phrase_based.options import (
    COPIED,
    TOKEN,
    UNKNOWN_COST,
    Batch,
    Options,
    Scorer,
    collect_options,
    new_options,
)
from classdict_tf.engines.phrase_based.phrase_table import LINK_WIDTH
from classdict_tf.engines.phrase_based.search import Lattice, orientation, search
from classdict_tf.engines.phrase_based.stack import HYPOTHESIS, new_stack
from classdict_tf.engines.tokenized import Requirement
from classdict_tf.errors import ClassdictError
from classdict_tf.parallel import chunks, map_threads
from classdict_tf.settings import Search
from classdict_tf.text.english import ARTICLES
from classdict_tf.text.name_words import TITLES

MAX_TOKENS = 5000
_SENTENCES_PER_JOB = 64
_BUCKET_NATS = 30.0
_LEAD_INS = (*ARTICLES, *(title.lower() for title in TITLES if title.endswith(".")))


class Hypothesis(NamedTuple):
    words: list[str]
    score: float
    features: Array  # In the order of Model.weights.
    origins: Array  # int32 [words, 3]: its phrase's source span, and a bit for each linked word.

    def links(self) -> list[tuple[int, int]]:
        """The word alignment, as source and target positions."""
        return [
            (source, target)
            for target, (start, end, bits) in enumerate(self.origins.tolist())
            for source in range(start, end)
            if bits >> min(source - start, LINK_WIDTH) & 1
        ]


class _Output(NamedTuple):
    counts: Array  # [sentences]: hypotheses of each.
    scores: Array  # [hypotheses]
    features: Array  # [hypotheses, features]
    ends: Array  # [hypotheses + 1]: where each one's words start.
    words: Array
    origins: Array


class Decoder:
    """Safe to share between threads."""

    def __init__(self, model: Model, settings: Search = Search()) -> None:
        self._model = model
        self._settings = settings
        self._target_ids = {word: index for index, word in enumerate(model.target_vocabulary)}
        self._lead_ins = np.array([self._target_ids.get(word, -1) for word in _LEAD_INS], np.int32)
        # One nat of the language model, in score. Weights have no scale of their own.
        weights = np.abs(model.weights)
        self.nat = max(weights[feature.LANGUAGE_MODEL], weights[feature.WORDS :].sum() / 20, 1e-9)

    def decode_all(
        self, sentences: Iterable[Sequence[str]], threads: int = 0
    ) -> Iterator[Hypothesis]:
        """The best hypothesis for each sentence, in order, on all cores."""
        for part in map_threads(self.decode, chunks(sentences, _SENTENCES_PER_JOB), threads):
            yield from (hypotheses[0] for hypotheses in part)

    def decode(
        self,
        sentences: Sequence[Sequence[str]],
        required: Sequence[Sequence[Requirement]] = (),
        n_best: int = 1,
    ) -> list[list[Hypothesis]]:
        """Up to `n_best` distinct hypotheses for each sentence, on the calling thread."""
        model, settings = self._model, self._settings
        longest = max(map(len, sentences), default=0)
        if longest > MAX_TOKENS:
            raise ClassdictError(f"a sentence may have {MAX_TOKENS} tokens; one has {longest}")
        batch, extras = self._batch(sentences, required)
        widest = max(
            [model.limits.source_length, *(s.end - s.start for r in required for s, _, _ in r)]
        )
        limits = model.limits._replace(source_length=widest)
        size, beam = max(settings.stack_size, n_best), settings.beam * self.nat
        lattice = Lattice(
            np.empty((longest + 1) * size, HYPOTHESIS),
            np.zeros(longest + 1, np.int64),
            new_stack(size, beam, min(beam, 100 * self.nat) + _BUCKET_NATS * self.nat),
            settings.optimism * self.nat,
            n_best > 1,
        )
        most, words = len(sentences) * n_best, len(extras) * max(limits.target_length, 1) * n_best
        out = _Output(
            np.zeros(len(sentences), np.int64),
            np.empty(most),
            np.zeros((most, len(model.weights))),
            np.zeros(most + 1, np.int64),
            np.empty(words, np.int32),
            np.empty((words, 3), np.int32),
        )
        scorer = Scorer(model.table, model.language_model, model.weights, limits)
        _decode(scorer, batch, new_options(limits, longest, len(extras)), lattice, n_best, out)
        return self._hypotheses(out, extras)

    def _batch(
        self, sentences: Sequence[Sequence[str]], required: Sequence[Sequence[Requirement]]
    ) -> tuple[Batch, list[str]]:
        model = self._model
        extras = [token for sentence in sentences for token in sentence]
        offsets = offsets_of([len(sentence) for sentence in sentences])
        tokens = np.zeros(len(extras), TOKEN)
        tokens["word"] = [model.source_ids.get(token, -1) for token in extras]
        tokens["span_start"] = np.arange(len(extras)) - np.repeat(offsets[:-1], np.diff(offsets))
        for base, requirements in zip(offsets.tolist(), required, strict=False):
            for span, words, is_bare in requirements:
                tokens[base + span.start : base + span.end] = [
                    (model.source_ids.get(token, -1), *span, len(extras), len(words), is_bare)
                    for token in extras[base + span.start : base + span.end]
                ]
                extras += words
        unknown = model.lm_ids[UNKNOWN]
        lm_words = np.array([model.lm_ids.get(word, unknown) for word in extras], np.int32)
        targets = np.array([self._target_ids.get(word, -1) for word in extras], np.int32)
        return Batch(tokens, offsets, lm_words, targets, self._lead_ins), extras

    def _hypotheses(self, out: _Output, extras: list[str]) -> list[list[Hypothesis]]:
        vocabulary, firsts = self._model.target_vocabulary, offsets_of(out.counts).tolist()
        ends = out.ends[: firsts[-1] + 1].tolist()
        words = [vocabulary[w] if w >= 0 else extras[~w] for w in out.words[: ends[-1]].tolist()]
        origins = out.origins[: ends[-1]].copy()
        hypotheses = [
            Hypothesis(words[start:end], score, features, origins[start:end])
            for start, end, score, features in zip(
                ends, ends[1:], out.scores.tolist(), out.features, strict=False
            )
        ]
        return [hypotheses[start:end] for start, end in zip(firsts, firsts[1:], strict=False)]


@inline
def _count_phrase(
    scorer: Scorer, found: Options, lattice: Lattice, at: int, features: Array
) -> None:
    """Adds the features of a hypothesis's last phrase, all but the language model's."""
    new = lattice.hypotheses[at]
    old, option, table = lattice.hypotheses[new.previous], found.options[new.option], scorer.table
    features[feature.UNKNOWN_WORDS] += UNKNOWN_COST * (option.row == COPIED)
    features[feature.WORDS] -= option.count
    features[feature.PHRASES] += 1
    features[feature.DISTORTION] -= abs(new.start - old.end)
    way = orientation(old.start + 0, old.end + 0, new.start + 0, new.end + 0)
    if option.row >= 0:
        features[feature.REORDERING + way] += table.reordering[option.row, way]
        for column in range(table.scores.shape[1]):
            features[feature.TRANSLATION + column] += table.scores[option.row, column]
    row = found.options[old.option].row if old.previous >= 0 else COPIED
    if row >= 0:
        features[feature.REORDERING + 3 + way] += table.reordering[row, 3 + way]


@inline
def _trace(
    scorer: Scorer, found: Options, lattice: Lattice, last: int, out: _Output, number: int
) -> None:
    """Writes out hypothesis `last` of the lattice as output `number`."""
    features, at, end = out.features[number], last, out.ends[number]
    while lattice.hypotheses[at].previous >= 0:
        _count_phrase(scorer, found, lattice, at, features)
        end += found.options[lattice.hypotheses[at].option].count
        at = lattice.hypotheses[at].previous + 0
    out.ends[number + 1], at = end, last
    while lattice.hypotheses[at].previous >= 0:
        new = lattice.hypotheses[at]
        option = found.options[new.option]
        links = scorer.table.links[option.row] if option.row >= 0 else 0
        for index in range(option.count - 1, -1, -1):
            end -= 1
            out.words[end] = option.first + index
            bits = links >> index * LINK_WIDTH & (1 << LINK_WIDTH) - 1 if links else -1
            out.origins[end, 0], out.origins[end, 1], out.origins[end, 2] = new.start, new.end, bits
        at = new.previous + 0

    state = scorer.lm.edges[0]
    for position in range(end, out.ends[number + 1] + 1):
        lm_word = scorer.lm.edges[1]
        if position < out.ends[number + 1]:
            word = found.words[out.words[position]]
            out.words[position], lm_word = word.output, word.lm_word + 0
        gained, state = lm_step(scorer.lm, found.cache, state, lm_word)
        features[feature.LANGUAGE_MODEL] += gained
    out.scores[number] = lattice.hypotheses[last].score


@kernel
def _decode(
    scorer: Scorer, batch: Batch, found: Options, lattice: Lattice, n_best: int, out: _Output
) -> None:
    number = 0
    for sentence in range(len(batch.offsets) - 1):
        base = batch.offsets[sentence]
        size = batch.offsets[sentence + 1] - base
        collect_options(scorer, batch, base, size, found)
        search(scorer, found, lattice, size)
        out.counts[sentence] = min(n_best, lattice.counts[size])
        for rank in range(out.counts[sentence]):
            _trace(scorer, found, lattice, size * lattice.stack.size + rank, out, number)
            number += 1
