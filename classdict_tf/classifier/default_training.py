"""Training the default model.

1. The seed names and the user's reviews train a linear layer on a name's spelling.
2. That layer, with the oracle's rewards, gives soft labels to the names of the corpus. Their
   sentences, the seed sentences and the frames train the CNN.
3. The names that both parts together are sure of are added, and the linear layer is fitted again.
4. The rewards that the linear layer does not explain train the gains of the name's neighbours.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import log_softmax, softmax

from classdict_tf.classifier.calibration import HeldOut, calibrate
from classdict_tf.classifier.classifier import as_tensors
from classdict_tf.classifier.contexts import REACH, Context
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.encoding import ContextEncoder
from classdict_tf.classifier.fitting import Fitter, Rows, Schedule
from classdict_tf.classifier.gains import fit_gains
from classdict_tf.classifier.material import Material, TrainingSet
from classdict_tf.classifier.models import Calibration, Parts, combine
from classdict_tf.classifier.name_reader import NameReader
from classdict_tf.classifier.spelling import tag_table
from classdict_tf.classifier.tables import Linear
from classdict_tf.classifier.training import HELD_OUT_SHARE, Trained, Trainer, by_name, reporting
from classdict_tf.corpus.folds import hold_out
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.runtime.arrays import Array
from classdict_tf.settings import Settings

# A name of the corpus trains the linear layer above this probability. It memorises a wrong label.
_SURE = 0.9
# A class gains one logit in a name's target for this much more reward.
_REWARD_PER_LOGIT = 0.03
# These targets are far less noisy than oracle labels, so the CNN can learn faster and stop sooner.
# An epoch is 60 batches whatever the data's size. New sentences have words with no vector, and
# word dropout prepares the CNN for them.
_SCHEDULE = Schedule(rate_factor=3.0, epoch_size=3900, word_dropout=0.15)
# The most logits that rewards can take from a class. They are noisy, so they may settle a doubtful
# name but not overrule a sure one.
_MAX_EVIDENCE = 2.0
# Calibration starts here, and stays near here if few names are held out.
_START = Calibration(name=1.0, context=1.0, growth=0.4)


class _LabelledName(NamedTuple):
    """A name's sentences, with the known or estimated probability of each class."""

    contexts: Sequence[Context]
    target: Array  # [classes]
    is_held_out: bool


class DefaultTrainer(Trainer):
    """Step 1 needs no oracle labels, so it is done once, when the trainer is made."""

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
        self.fitter = Fitter(self.network, settings.training, seed, _SCHEDULE)
        self._encoder = ContextEncoder(self.embeddings.words, settings.network.max_length)
        self.reader = NameReader(material.seeds.names, material.reviews, len(classes), seed)

    def train(
        self, data: TrainingSet, callbacks: Sequence[Any] = (), checkpoint: Path | None = None
    ) -> Trained:
        is_held, groups = self.held_out(data), by_name(data.contexts)
        names = [[data.contexts[row] for row in rows] for rows in groups]
        owners = np.empty(len(data.contexts), int)
        for number, rows in enumerate(groups):
            owners[rows] = number
        name_logits = self.reader.logits([contexts[0] for contexts in names])
        evidence = _oracle_evidence(data.rewards(), groups)
        targets = softmax(name_logits + evidence, axis=1)
        labelled = list(map(_LabelledName, names, targets, [is_held[rows[0]] for rows in groups]))
        labelled += self._reviewed_names()

        def held_logits(weights: Calibration) -> Array:
            sentences = [[data.contexts[row]] for row in np.flatnonzero(is_held)]
            return self._joint(name_logits[owners[is_held]], sentences, weights)

        callbacks = [reporting(is_held, lambda: held_logits(_START)), *callbacks]
        epoch, calibration, all_rows = self._train_network(labelled, callbacks, checkpoint)
        held_out_classes = held_logits(calibration).argmax(axis=1)
        self.fitter.finish(all_rows)

        beliefs = softmax(self._joint(name_logits, names, calibration) + evidence, axis=1)
        sure = np.flatnonzero(beliefs.max(axis=1) >= _SURE)
        linear = self.reader.refit([names[number][0] for number in sure], beliefs[sure])
        gains = self._gains(data, log_softmax(name_logits, axis=1), owners)
        parts = Parts(tag_table(), linear, gains, self.reader.has_form)
        classifier = self._classifier(calibration, parts)
        return Trained(classifier, epoch, np.flatnonzero(is_held), held_out_classes)

    def _reviewed_names(self) -> list[_LabelledName]:
        draws = np.random.default_rng(self.seed).random(len(self.material.reviews))
        return [
            _LabelledName(review.contexts, self._one_hot[review.word_class], draw < HELD_OUT_SHARE)
            for review, draw in zip(self.material.reviews, draws, strict=True)
        ]

    def _train_network(
        self, labelled: Sequence[_LabelledName], callbacks: Sequence[Any], checkpoint: Path | None
    ) -> tuple[int, Calibration, Rows]:
        """Returns the epoch that was kept, the calibration, and all the rows, held out or not."""
        nameless = self._seed_sentences_and_frames()
        items = [
            *nameless,
            *(item for item in labelled if any(c.before or c.after for c in item.contexts)),
        ]
        owners = np.repeat(np.arange(len(items)), [len(item.contexts) for item in items])
        words = self._encode([context for item in items for context in item.contexts])
        targets = np.array([item.target for item in items], np.float32)[owners]
        rows = Rows(words, targets, np.eye(len(self.classes), dtype=bool)[targets.argmax(axis=1)])
        is_held = np.array([item.is_held_out for item in items])[owners]
        epoch = self.fitter.fit(rows.take(~is_held), rows.take(is_held), callbacks, checkpoint)

        logits, held_owners = self.fitter.logits(words[is_held]), owners[is_held]
        seed_logits: dict[int, list[Array]] = defaultdict(list)
        cases = []
        for index in np.unique(held_owners):
            own, target = logits[held_owners == index], items[index].target
            if index < len(self.material.seeds.sentences):
                seed_logits[int(target.argmax())].append(own)
            elif index >= len(nameless):
                # The target was made from the name's logits, so they must not help to predict it.
                cases.append(HeldOut(np.zeros_like(target), own, target))
        cases += self._seed_cases(seed_logits)
        return epoch, calibrate(cases, _START), rows

    def _seed_sentences_and_frames(self) -> list[_LabelledName]:
        """Each is one sentence whose class is known, with no real name in it."""
        examples = [*self.material.seeds.sentences, *self.material.frames]
        groups = np.unique([example.group for example in examples], return_inverse=True)[1]
        is_held = hold_out(groups, HELD_OUT_SHARE, self.seed) if examples else np.zeros(0, bool)
        contexts = _lengthened([e.context for e in examples], self.embeddings.words, self.seed)
        return [
            _LabelledName([context], self._one_hot[example.word_class], is_held_out)
            for context, example, is_held_out in zip(contexts, examples, is_held, strict=True)
        ]

    def _seed_cases(self, sentences: dict[int, list[Array]]) -> list[HeldOut]:
        """Pairs each held-out seed name with the logits of a held-out sentence of its class."""
        random, cases = np.random.default_rng(self.seed), []
        for logits, target in zip(
            self.reader.held_out_logits, self.reader.held_out_targets, strict=True
        ):
            own = sentences.get(target.argmax()) or [np.zeros((1, len(target)))]
            cases.append(HeldOut(logits, own[random.integers(len(own))], target))
        return cases

    def _joint(
        self, name_logits: Array, cases: Sequence[Sequence[Context]], weights: Calibration
    ) -> Array:
        """Log-probabilities [names, classes], from each name's logits and its sentences."""
        owners = np.repeat(np.arange(len(cases)), [len(case) for case in cases])
        logits = self.fitter.logits(self._encode([c for case in cases for c in case]))
        counted = np.ones((len(owners), 1), np.float32)
        return combine(name_logits, logits, owners, counted, weights).numpy()

    def _encode(self, contexts: Sequence[Context]) -> Array:
        before, _, after, _ = as_tensors(contexts)
        return self._encoder(before, after)[0].numpy()

    def _gains(self, data: TrainingSet, log_probabilities: Array, owners: Array) -> Linear:
        before, _, after, _ = as_tensors(data.contexts)
        _, neighbours = self._encoder(before, after)
        gains = fit_gains(neighbours.numpy(), data.rewards(), log_probabilities, owners)
        weight = self.settings.training.neighbour_weight
        return Linear(gains.keys, weight * gains.weights, weight * gains.bias)


def _oracle_evidence(rewards: Array, groups: Sequence[Sequence[int]]) -> Array:
    """Logits [names, classes]: higher where a class's stand-in translates the name better."""
    logits = np.array([rewards[rows].mean(axis=0) for rows in groups]) / _REWARD_PER_LOGIT
    return np.maximum(logits - logits.max(axis=1, keepdims=True), -_MAX_EVIDENCE)


def _lengthened(contexts: Sequence[Context], words: Sequence[str], seed: int) -> list[Context]:
    """Puts random words around every other sentence.

    Real sentences are longer than the seeds, and max-pooling would take their other words for
    evidence.
    """
    draws = np.random.default_rng(seed).random((len(contexts), 2, REACH))
    ranks = (len(words) ** draws).astype(int) - 1  # By Zipf's law, their logarithms are uniform.
    lengthened = list(contexts)
    for row in range(0, len(contexts), 2):
        before, after = (" ".join(words[rank] for rank in side) for side in ranks[row])
        if row % 3 == 0:  # Real names often start their sentence.
            before = ""
        lengthened[row] = contexts[row]._replace(
            before=f"{before} {contexts[row].before}",
            after=f"{contexts[row].after.removesuffix('。')} {after}",
        )
    return lengthened


def _words_of(material: Material) -> list[str]:
    """The words of the seed sentences, commonest first."""
    contexts = {example.context for example in material.seeds.sentences}
    counts = Counter(word for c in contexts for word in f"{c.before} {c.after}".split())
    return sorted(counts, key=lambda word: (-counts[word], word))
