"""Training the default model, by co-training.

The seeds and the reviews teach a linear layer to read names. That
layer and the oracle labels say what the names of the corpus and of the user's text are, and so
teach the CNN to read sentences. What both then agree on teaches the linear layer again.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import log_softmax, softmax

from classdict_tf.arrays import Array
from classdict_tf.classifier.calibration import HeldOut, calibrate
from classdict_tf.classifier.classifier import as_tensors
from classdict_tf.classifier.contexts import REACH, Context
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.encoding import ContextEncoder
from classdict_tf.classifier.fitting import Fitter, Regime, Rows
from classdict_tf.classifier.gains import fit_gains
from classdict_tf.classifier.material import Material, TrainingSet
from classdict_tf.classifier.models import Calibration, Gains, Parts, combine
from classdict_tf.classifier.name_reader import NameReader
from classdict_tf.classifier.tables import Linear
from classdict_tf.classifier.training import Trained, Trainer, by_name, name_numbers, reporting
from classdict_tf.corpus.folds import hold_out
from classdict_tf.settings import Settings
from classdict_tf.text.families import family_of
from classdict_tf.word_classes import WordClass

_SURE = 0.7  # A name of the user's text teaches its sentences if its class is so likely.
_SURE_OF_NAME = 0.9  # It is learnt as a name if its sentences bring it so far.
# Its targets are far less noisy than oracle labels, so it can learn faster and stop sooner. New
# sentences have words with no vector, which word dropout prepares it for.
_REGIME = Regime(speed=3.0, epoch_size=3900, min_gain=0.1, word_dropout=0.15)
# Rewards are noisy, so they settle a doubtful name but cannot overrule a sure one. In logits.
_MAX_EVIDENCE = 2.0
_MIN_COUNT = 2  # A word of the user's text with no vector gets one if it occurs so often.
_START = Calibration(name=1.0, context=1.0, growth=0.4)


class _Taught(NamedTuple):
    """A name whose class is known or believed, with its sentences."""

    contexts: Sequence[Context]
    target: Array
    is_held_out: bool


class DefaultTrainer(Trainer):
    def __init__(
        self,
        classes: Sequence[WordClass],
        embeddings: Embeddings,
        settings: Settings,
        seed: int,
        material: Material,
    ) -> None:
        super().__init__(classes, embeddings.with_words(_words_of(material)), settings, seed)
        self.material, self._one_hot = material, np.eye(len(classes), dtype=np.float32)
        self.fitter = Fitter(self.network, settings.training, seed, _REGIME)
        self._encoder = ContextEncoder(self.embeddings.words, settings.network.max_length)
        share = settings.training.held_out_share
        self.reader = NameReader(
            material.seeds.names, material.reviews, len(classes), share, seed, material.unread
        )

    def train(
        self, data: TrainingSet, callbacks: Sequence[Any] = (), checkpoint: Path | None = None
    ) -> Trained:
        is_held, groups = self.held_out(data), by_name(data.contexts)
        rewards, unlabelled = data.rewards(self.settings.objective), self.material.unlabelled
        cases = [*([data.contexts[row] for row in own] for own in groups), *unlabelled]
        name_logits = self.reader.logits([case[0] for case in cases])
        # The oracle's evidence: a class whose stand-in translates a name's sentences better.
        evidence = np.zeros_like(name_logits)
        evidence[: len(groups)] = [rewards[own].mean(axis=0) for own in groups]
        evidence /= self.settings.objective.reward_per_odds
        evidence = np.maximum(evidence - evidence.max(axis=1, keepdims=True), -_MAX_EVIDENCE)
        beliefs = softmax(name_logits + evidence, axis=1)

        draws = np.random.default_rng(self.seed).random(len(cases) + len(self.material.reviews))
        held = draws < self.settings.training.held_out_share
        held[: len(groups)] = [is_held[own[0]] for own in groups]
        taught = [
            _Taught(case, belief, held[index])
            for index, (case, belief) in enumerate(zip(cases, beliefs, strict=True))
            if index < len(groups) or belief.max() >= _SURE
        ]
        taught += [
            _Taught(review.contexts, self._one_hot[review.word_class], is_held_out)
            for review, is_held_out in zip(self.material.reviews, held[len(cases) :], strict=True)
        ]
        own_logits = name_logits[name_numbers(data.contexts)][is_held]
        alone = [[data.contexts[row]] for row in np.flatnonzero(is_held)]
        report = reporting(data, is_held, lambda: self._joint(own_logits, alone, _START))
        epoch, calibration, rows = self._teach_network(taught, [report, *callbacks], checkpoint)
        held_out_classes = self._joint(own_logits, alone, calibration).argmax(axis=1)
        self.fitter.finish(rows)

        joint = self._joint(name_logits, cases, calibration) + evidence
        sure = [
            (case[0], belief)
            for case, belief in zip(cases, softmax(joint, axis=1), strict=True)
            if belief.max() >= _SURE_OF_NAME
        ]
        gains = self._gains(data, log_softmax(name_logits[: len(groups)], axis=1))
        parts = Parts(
            self.reader.spelling.tags, self.reader.refit(sure), gains, self.reader.has_form
        )
        classifier = self._classifier(calibration, parts)
        return Trained(classifier, epoch, np.flatnonzero(is_held), held_out_classes)

    def _teach_network(
        self, taught: Sequence[_Taught], callbacks: Sequence[Any], checkpoint: Path | None
    ) -> tuple[int, Calibration, Rows]:
        seeds = self.material.seeds.sentences
        examples = [*seeds, *self.material.frames]
        groups = np.unique([example.group for example in examples], return_inverse=True)[1]
        share = self.settings.training.held_out_share
        is_held = hold_out(groups, share, self.seed) if examples else np.zeros(0, bool)
        contexts = _lengthened([e.context for e in examples], self.embeddings.words, self.seed)
        singles = [
            _Taught([context], self._one_hot[example.word_class], held)
            for context, example, held in zip(contexts, examples, is_held, strict=True)
        ]
        items = [
            *singles,
            *(item for item in taught if any(c.before or c.after for c in item.contexts)),
        ]
        owners = np.repeat(np.arange(len(items)), [len(item.contexts) for item in items])
        words = self._encode([context for item in items for context in item.contexts])[0]
        rows = Rows(words, np.array([item.target for item in items], np.float32)[owners])
        is_held = np.array([item.is_held_out for item in items])[owners]
        epoch = self.fitter.fit(rows.take(~is_held), rows.take(is_held), callbacks, checkpoint)

        logits, held_owners = self.fitter.logits(words[is_held]), owners[is_held]
        seed_logits = defaultdict(list)
        cases = []
        for index in np.unique(held_owners):
            own, target = logits[held_owners == index], items[index].target
            if index < len(seeds):
                seed_logits[target.argmax()].append(own)
            elif index >= len(singles):  # Its target came from its name, so that says nothing.
                cases.append(HeldOut(np.zeros_like(target), own, target))
        cases += self._seed_cases(seed_logits)
        return epoch, calibrate(cases, _START), rows

    def _seed_cases(self, sentences: dict[int, list[Array]]) -> list[HeldOut]:
        """Each held-out name, with a held-out seed sentence of its class."""
        random, cases = np.random.default_rng(self.seed), []
        for logits, target in zip(*self.reader.held_out, strict=True):
            own = sentences.get(target.argmax()) or [np.zeros((1, len(target)))]
            cases.append(HeldOut(logits, own[random.integers(len(own))], target))
        return cases

    def _joint(
        self, name_logits: Array, cases: Sequence[Sequence[Context]], weights: Calibration
    ) -> Array:
        owners = np.repeat(np.arange(len(cases)), [len(case) for case in cases])
        logits = self.fitter.logits(self._encode([c for case in cases for c in case])[0])
        counted = np.ones((len(owners), 1), np.float32)
        return combine(name_logits, logits, owners, counted, weights).numpy()

    def _gains(self, data: TrainingSet, odds: Array) -> Gains:
        objective, neighbours = self.settings.objective, self._encode(data.contexts)[1]
        rewards, owners = data.rewards(objective), name_numbers(data.contexts)
        families = list(map(family_of, self.classes))
        gains = fit_gains(neighbours, rewards, odds, owners, families, objective.meaning_weight)
        keys, *weights = gains.linear
        return gains._replace(
            linear=Linear(keys, *(objective.neighbour_weight * w for w in weights))
        )

    def _encode(self, contexts: Sequence[Context]) -> list[Array]:
        before, _, after, _ = as_tensors(contexts)
        return [tensor.numpy() for tensor in self._encoder(before, after)]


def _lengthened(contexts: Sequence[Context], words: Sequence[str], seed: int) -> list[Context]:
    """With random words around every other sentence.

    Real sentences are longer than the seeds, and max-pooling would take their other words for
    evidence.
    """
    draws = np.random.default_rng(seed).random((len(contexts), 2, REACH))
    ranks = (len(words) ** draws).astype(int) - 1  # By Zipf's law, their logarithms are uniform.
    lengthened = list(contexts)
    for row in range(0, len(contexts), 2):
        before, after = (" ".join(words[rank] for rank in side) for side in ranks[row])
        lengthened[row] = contexts[row]._replace(
            before=f"{before * bool(row % 3)} {contexts[row].before}",  # Some still open one.
            after=f"{contexts[row].after.removesuffix('。')} {after}",
        )
    return lengthened


def _words_of(material: Material) -> list[str]:
    """Those that the network should be able to tell apart."""
    seeded = {example.context for example in material.seeds.sentences}
    own = {
        c for case in (*material.unlabelled, *(r.contexts for r in material.reviews)) for c in case
    }
    counts: Counter[str] = Counter()
    for contexts, weight in ((seeded, _MIN_COUNT), (own, 1)):
        for context in contexts:
            for word in f"{context.before} {context.after}".split():
                counts[word] += weight
    return sorted((w for w, n in counts.items() if n >= _MIN_COUNT), key=lambda w: (-counts[w], w))
