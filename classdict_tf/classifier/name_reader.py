"""Training the linear layer that predicts a name's class and form from the name itself."""

from collections.abc import Sequence

import numpy as np

from classdict_tf.classifier.classifier import as_tensors
from classdict_tf.classifier.contexts import Context
from classdict_tf.classifier.linear import fit_softmax
from classdict_tf.classifier.material import Review
from classdict_tf.classifier.models import PREDICTED_FORMS
from classdict_tf.classifier.seeds import NameExample
from classdict_tf.classifier.spelling import FEATURES, Spelling, is_present, tag_table
from classdict_tf.classifier.tables import Linear, SparseLinear
from classdict_tf.classifier.training import HELD_OUT_SHARE
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.parallel import chunks

_REAL_NAME_REPEATS = 2  # A real seed name counts for more than a made-up one.
_REVIEW_REPEATS = 8  # A person's review has to outweigh the seeds that resemble the name.
# The weight of a name that the model labelled itself. Its label is no new evidence, but its
# features are.
_SELF_TRAINING_WEIGHT = 0.3
# A class with n times as many names has n ** (1 - this) times the total weight. That is halfway
# between equal classes and the seeds' own proportions, neither of which real text has.
_BALANCING = 0.5
# The share of rows that are trained on without a group of features, as many real names lack them.
_GROUP_DROPOUT = {"english": 0.3, "tags": 0.15}
_NAMES_AT_ONCE = 4096  # A batch size, which bounds the memory.


class NameReader:
    """Fits the layer twice: at once with some names held out for calibration, and in `refit`."""

    def __init__(
        self,
        seeds: Sequence[NameExample],
        reviews: Sequence[Review],
        classes: int,
        seed: int,
    ) -> None:
        self._spelling, self._classes, self._seed = Spelling(tag_table()), classes, seed
        reviewed = [
            NameExample(*review.contexts[0].names, (review.word_class,), None, is_real=True)
            for review in reviews
        ]
        overruled = {example.ja for example in reviewed}
        examples = [*(e for e in seeds if e.ja.replace(" ", "") not in overruled), *reviewed]
        keys = self._keys_of([(example.ja, example.en) for example in examples])
        targets, forms = _targets_of(examples, classes)
        has_form = targets.T @ forms > 0
        has_form[:, PREDICTED_FORMS.index("")] = True
        # The form is chosen within a class, so only classes with several forms train it.
        has_choice = np.count_nonzero(has_form, axis=1) > 1
        forms[~targets[:, has_choice].any(axis=1)] = 0
        sizes = np.maximum(targets.sum(axis=0), 1)
        self._class_weights = ((sizes / sizes.mean()) ** -_BALANCING).astype(np.float32)

        is_real = np.array([example.is_real for example in examples])
        repeats = np.where(is_real, _REAL_NAME_REPEATS, 1)
        repeats[len(examples) - len(reviewed) :] = _REVIEW_REPEATS
        is_held = is_real & (np.random.default_rng(seed).random(len(examples)) < HELD_OUT_SHARE)
        rows = np.repeat(np.arange(len(examples)), repeats)
        self._keys, self._targets, self._forms = keys[rows], targets[rows], forms[rows]
        rows = rows[~is_held[rows]]
        self._first = SparseLinear(self._fit(keys[rows], targets[rows], forms[rows]), "first")
        self.held_out_logits, self.held_out_targets = self._logits(keys[is_held]), targets[is_held]
        self.has_form = has_form

    def logits(self, contexts: Sequence[Context]) -> Array:
        """The logits [contexts, classes] that the first fit gives the names."""
        return self._logits(self._keys_of([context.names for context in contexts]))

    def refit(self, names: Sequence[Context], beliefs: Array) -> Linear:
        """Fits on every seed and review, and on `names`, whose `beliefs` are the model's own."""
        return self._fit(
            np.vstack([self._keys, self._keys_of([context.names for context in names])]),
            np.vstack([self._targets, _SELF_TRAINING_WEIGHT * beliefs], dtype=np.float32),
            np.pad(self._forms, [(0, len(names)), (0, 0)]),
        )

    def _fit(self, keys: Array, targets: Array, forms: Array) -> Linear:
        random, shown = np.random.default_rng(self._seed), is_present(keys)
        groups = np.array([feature.group for feature in FEATURES])
        for group, share in _GROUP_DROPOUT.items():
            shown &= (random.random((len(keys), 1)) >= share) | (groups != group)
        return fit_softmax(keys, shown, [targets * self._class_weights, forms], self._seed)

    def _keys_of(self, names: Sequence[tuple[str, str]]) -> Array:
        parts = (self._spelling(*as_tensors(part)) for part in chunks(names, _NAMES_AT_ONCE))
        return np.vstack([np.empty((0, len(FEATURES)), np.int64), *parts])

    def _logits(self, keys: Array) -> Array:
        parts = np.array_split(keys, len(keys) // _NAMES_AT_ONCE + 1)
        return np.vstack([self._first(part) for part in parts])[:, : self._classes]


def _targets_of(examples: Sequence[NameExample], classes: int) -> tuple[Array, Array]:
    """The probabilities of each name's classes, and of its forms. An unknown form has only 0s."""
    targets = np.zeros((len(examples), classes), np.float32)
    forms = np.zeros((len(examples), len(PREDICTED_FORMS)), np.float32)
    for row, example in enumerate(examples):
        targets[row, list(example.classes)] = 1 / len(example.classes)
        if example.form in PREDICTED_FORMS:
            forms[row, PREDICTED_FORMS.index(example.form)] = 1
    return targets, forms
