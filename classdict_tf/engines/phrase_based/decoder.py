"""Decoding batches of tokenised sentences."""

import math
import threading
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from classdict_tf.engines.phrase_based import moses_ini as feature
from classdict_tf.engines.phrase_based.kneser_ney import UNKNOWN
from classdict_tf.engines.phrase_based.language_model import new_cache
from classdict_tf.engines.phrase_based.model import Model
from classdict_tf.engines.phrase_based.options import (
    TOKEN,
    Batch,
    Options,
    Scorer,
    Variants,
    collect_options,
    new_options,
)
from classdict_tf.engines.phrase_based.phrase_table import LINK_WIDTH
from classdict_tf.engines.phrase_based.search import ARC, Lattice, search
from classdict_tf.engines.phrase_based.stack import HYPOTHESIS, new_stack
from classdict_tf.engines.phrase_based.tracing import Outputs, new_outputs, trace
from classdict_tf.engines.phrase_based.variants import (
    level_by_future_costs,
    new_paths,
    search_variants,
)
from classdict_tf.engines.tokenized import Requirement
from classdict_tf.errors import ClassdictError
from classdict_tf.runtime.arrays import Array, offsets_of
from classdict_tf.runtime.compiled import kernel
from classdict_tf.runtime.parallel import chunks, map_threads
from classdict_tf.settings import Search
from classdict_tf.text.english import ARTICLES
from classdict_tf.text.name_words import TITLES
from classdict_tf.text.spans import Span

MAX_TOKENS = 5000
_SENTENCES_PER_JOB = 64
_LEAD_INS = (*ARTICLES, *(title.lower() for title in TITLES if title.endswith(".")))
# A stack's buckets span the beam, if it is no wider than this, and a margin for a wrong guess at
# the stack's best score. Both are in nats.
_WIDEST_BUCKETED_BEAM, _BUCKET_MARGIN = 100.0, 30.0
# The size of a search's cache of scored options. A larger one overflows the CPU's own cache.
_SCORES_PER_HYPOTHESIS, _MOST_SCORES = 64, 60_000
# If the language model's weight is tiny, this share of all the weights sets the scale instead.
_LEAST_NAT_SHARE = 1 / 20

# The search that variants share. With these values it makes about as many search errors as a lone
# sentence's search under the same settings, on both Tatoeba and Kyoto.
_ARCS_PER_HYPOTHESIS = 64  # Room for arcs. Once it is full, variants are decoded alone.
_WIDTH_PER_VARIANT = 0.5  # Each further variant widens the stacks by this share.
_EXTRA_BEAM = 5.0  # Nats. The best of many variants sets a higher threshold than one would.
_OPTIMISM_SHARE = 2 / 3  # Wider stacks make up for less of it, and at a lower cost.
_PILOTS = 2  # Narrow searches that adjust the bonuses before the real one.
_PILOT_WIDTH = 0.03  # Their share of its width.
_LARGEST_RAISE = 4.0  # Nats, for one pilot. A low score may be the pilot's own search error.
_LARGEST_SHORTFALL = 6.0  # Nats. A variant that ends further behind is searched again.

Sentence = Sequence[str]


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


class _Pruning(NamedTuple):
    """As in Search, but with no upper limits."""

    stack_size: int
    beam: float
    optimism: float


class _Job(NamedTuple):
    """Sentences in the form that the kernels read."""

    scorer: Scorer
    batch: Batch
    options: Options
    extras: list[str]  # The text of the batch's extra words.
    longest: int  # Tokens of a sentence.


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.cache = new_cache()  # The language model's. It serves one sentence after another.


class Decoder:
    """Safe to share between threads."""

    def __init__(self, model: Model, settings: Search = Search()) -> None:
        self._model = model
        self._settings = settings
        self._per_thread = _PerThread()
        self._lead_ins = np.array([model.target_ids.get(word, -1) for word in _LEAD_INS], np.int32)
        # One nat of the language model, in score. Weights have no scale of their own.
        weights = np.abs(model.weights)
        least = _LEAST_NAT_SHARE * weights[feature.WORDS :].sum()
        self.nat = max(weights[feature.LANGUAGE_MODEL], least, 1e-9)

    def decode_all(self, sentences: Iterable[Sentence], threads: int = 0) -> Iterator[Hypothesis]:
        """The best hypothesis for each sentence, in order, on all cores."""
        for part in map_threads(self.decode, chunks(sentences, _SENTENCES_PER_JOB), threads):
            yield from (hypotheses[0] for hypotheses in part)

    def decode(
        self,
        sentences: Sequence[Sentence],
        required: Sequence[Sequence[Requirement]] = (),
        n_best: int = 1,
    ) -> list[list[Hypothesis]]:
        """Up to `n_best` distinct hypotheses for each sentence, on the calling thread."""
        job = self._job(sentences, required)
        stack_size = max(self._settings.stack_size, n_best)
        lattice = self._lattice(
            job, _Pruning(stack_size, self._settings.beam, self._settings.optimism)
        )
        lattice, out = (
            lattice._replace(distinct=n_best > 1),
            self._outputs(job, len(sentences), n_best),
        )
        _decode(job.scorer, job.batch, job.options, lattice, n_best, out)
        return self._hypotheses(out, job.extras)

    def decode_variants(
        self,
        sentences: Sequence[Sentence],
        slots: Sequence[Span],
        required: Sequence[Sequence[Requirement]] = (),
    ) -> list[Hypothesis]:
        """The best hypothesis for each sentence. Those that differ only in a slot share a search.

        That is faster than `decode`, but a sentence's search errors then depend on its variants.
        """
        required = required or [()] * len(sentences)
        frames: defaultdict[Hashable, list[int]] = defaultdict(list)
        for index, sentence in enumerate(sentences):
            frames[_frame(sentence, slots[index], required[index]) or index].append(index)
        best: dict[int, Hypothesis] = {}
        for group in frames.values():
            while len(group) > 1:
                job = self._job(
                    [sentences[i] for i in group], [required[i] for i in group], len(group)
                )
                settled = self._search_together(job, Variants(0, len(group), *slots[group[0]]))
                best |= {group[variant]: hypothesis for variant, hypothesis in settled.items()}
                group = [index for index in group if index not in best] if settled else []
        alone = [index for index in range(len(sentences)) if index not in best]
        decoded = self.decode([sentences[i] for i in alone], [required[i] for i in alone])
        best |= {index: hypothesis for index, (hypothesis,) in zip(alone, decoded, strict=True)}
        return [best[index] for index in range(len(sentences))]

    def _search_together(self, job: _Job, variants: Variants) -> dict[int, Hypothesis]:
        """The best hypotheses of those variants that had their share of the stacks."""
        settings, count, bonuses = self._settings, variants.end, job.batch.bonuses
        width = settings.stack_size * (1 + _WIDTH_PER_VARIANT * (count - 1))
        beam, optimism = settings.beam + _EXTRA_BEAM, settings.optimism * _OPTIMISM_SHARE

        def search_with(stack_size: float) -> tuple[Outputs, Array]:
            """Also gives how far each variant's score, with its bonus, is behind the best."""
            pruning = _Pruning(math.ceil(stack_size), beam, optimism)
            lattice = self._lattice(job, pruning, _ARCS_PER_HYPOTHESIS)
            paths, out = new_paths(len(lattice.hypotheses), count), self._outputs(job, count, 1)
            search_variants(job.scorer, job.batch, variants, job.options, lattice, paths, out)
            scores = np.maximum(paths.best["score"], -1e9)
            return out, (scores.max() - scores) / self.nat

        level_by_future_costs(job.scorer, job.batch, variants, job.options)
        for _ in range(_PILOTS):
            bonuses += self.nat * np.minimum(search_with(_PILOT_WIDTH * width)[1], _LARGEST_RAISE)
        out, shortfalls = search_with(width)
        return {
            variant: found[0]
            for variant, found in enumerate(self._hypotheses(out, job.extras))
            if found and shortfalls[variant] <= _LARGEST_SHORTFALL
        }

    def _job(
        self,
        sentences: Sequence[Sentence],
        required: Sequence[Sequence[Requirement]],
        most_variants: int = 1,
    ) -> _Job:
        model, longest = self._model, max(map(len, sentences), default=0)
        if longest > MAX_TOKENS:
            raise ClassdictError(f"a sentence may have {MAX_TOKENS} tokens; one has {longest}")
        batch, extras = self._batch(sentences, required)
        widths = (span.end - span.start for its in required for span, _, _ in its)
        limits = model.limits._replace(source_length=max([model.limits.source_length, *widths]))
        scorer = Scorer(model.table, model.language_model, model.weights, limits)
        options = new_options(limits, longest, len(extras), most_variants, self._per_thread.cache)
        return _Job(scorer, batch, options, extras, longest)

    def _batch(
        self, sentences: Sequence[Sentence], required: Sequence[Sequence[Requirement]]
    ) -> tuple[Batch, list[str]]:
        model = self._model
        extras = [token for sentence in sentences for token in sentence]
        offsets = offsets_of([len(sentence) for sentence in sentences])
        source = np.array([model.source_ids.get(token, -1) for token in extras], np.int32)
        tokens = np.zeros(len(extras), TOKEN)
        tokens["span_start"] = np.arange(len(extras)) - np.repeat(offsets[:-1], np.diff(offsets))
        for base, requirements in zip(offsets.tolist(), required, strict=False):
            for (start, end), words, is_bare in requirements:
                tokens[base + start : base + end] = start, end, len(extras), len(words), is_bare
                extras += words
        unknown = model.lm_ids[UNKNOWN]
        lm_words = np.array([model.lm_ids.get(word, unknown) for word in extras], np.int32)
        targets = np.array([model.target_ids.get(word, -1) for word in extras], np.int32)
        bonuses = np.zeros(len(sentences))
        return Batch(source, tokens, offsets, bonuses, lm_words, targets, self._lead_ins), extras

    def _lattice(self, job: _Job, pruning: _Pruning, arcs_per_hypothesis: int = 0) -> Lattice:
        stack_size, beam, optimism = pruning
        room = (job.longest + 1) * stack_size
        depth = min(beam, _WIDEST_BUCKETED_BEAM) + _BUCKET_MARGIN
        return Lattice(
            np.empty(room + job.longest, HYPOTHESIS),  # One more path can be laid out at the end.
            np.zeros(job.longest + 1, np.int64),
            np.empty(room * arcs_per_hypothesis, ARC),
            np.zeros(1, np.int64),
            new_stack(stack_size, beam * self.nat, depth * self.nat),
            new_cache(min(stack_size * _SCORES_PER_HYPOTHESIS, _MOST_SCORES).bit_length()),
            optimism * self.nat,
            distinct=False,
        )

    def _outputs(self, job: _Job, sentences: int, n_best: int) -> Outputs:
        words = len(job.extras) * max(job.scorer.limits.target_length, 1) * n_best
        return new_outputs(sentences, sentences * n_best, words, len(self._model.weights))

    def _hypotheses(self, out: Outputs, extras: list[str]) -> list[list[Hypothesis]]:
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


def _frame(sentence: Sentence, slot: Span, required: Sequence[Requirement]) -> Hashable | None:
    """What a sentence's variants have in common. None if several phrases could share the slot."""
    others = tuple((span, tuple(words), bare) for span, words, bare in required if span != slot)
    is_whole = slot.end - slot.start == 1 or any(r.span == slot and r.words for r in required)
    if not is_whole or slot.end == slot.start or any(slot.overlaps(span) for span, _, _ in others):
        return None
    return tuple(sentence[: slot.start]), slot, tuple(sentence[slot.end :]), others


@kernel
def _decode(
    scorer: Scorer, batch: Batch, found: Options, lattice: Lattice, n_best: int, out: Outputs
) -> None:
    number = 0
    for sentence in range(len(batch.offsets) - 1):
        size = batch.offsets[sentence + 1] - batch.offsets[sentence]
        collect_options(scorer, batch, Variants(sentence, sentence + 1, 0, 0), found)
        search(scorer, found, lattice, size)
        out.counts[sentence] = min(n_best, lattice.counts[size])
        for rank in range(out.counts[sentence]):
            trace(scorer, found, lattice, size * lattice.stack.size + rank, out, number)
            number += 1
