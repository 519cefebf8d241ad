"""Training the linear layer that tells a name's class and form from the name itself."""

from collections.abc import Sequence

import numpy as np

from classdict_tf.arrays import Array
from classdict_tf.classifier.classifier import as_tensors
from classdict_tf.classifier.contexts import Context
from classdict_tf.classifier.linear import fit_softmax
from classdict_tf.classifier.material import Review
from classdict_tf.classifier.models import PREDICTED_FORMS
from classdict_tf.classifier.seeds import NameExample
from classdict_tf.classifier.spelling import FEATURES, Spelling, is_present, tag_table
from classdict_tf.classifier.tables import Linear, SparseLinear
from classdict_tf.parallel import chunks

_REVIEW_REPEATS = 8  # A person's word outweighs the seeds for the name and those like it.
_SELF_TAUGHT_WEIGHT = 0.3  # The model's own belief is no new evidence, but its features are.
_BALANCING = 0.5  # A class with n times the names weighs n ** (1 - this) times as much.
# The share of rows that are shown without a group of features, as many real names lack them.
_HIDDEN = {"english": 0.3, "tags": 0.15}
_NAMES_AT_ONCE = 4096


class NameReader:
    """First fits the layer with some names held out, which it can then be calibrated on."""

    def __init__(
        self,
        seeds: Sequence[NameExample],
        reviews: Sequence[Review],
        classes: int,
        held_out_share: float,
        seed: int,
        unread: Sequence[str] = (),
    ) -> None:
        self._hidden = _HIDDEN | dict.fromkeys(unread, 1.0)
        self.spelling, self._classes, self._seed = Spelling(tag_table()), classes, seed
        reviewed = [
            NameExample(*review.contexts[0].names, (review.word_class,), None, is_real=True)
            for review in reviews
        ]
        overruled = {example.ja for example in reviewed}
        examples = [*(e for e in seeds if e.ja.replace(" ", "") not in overruled), *reviewed]
        self._keys = self._keys_of([(example.ja, example.en) for example in examples])
        self._targets = np.zeros((len(examples), classes), np.float32)
        self._forms = np.zeros((len(examples), len(PREDICTED_FORMS)), np.float32)
        for row, example in enumerate(examples):
            self._targets[row, list(example.classes)] = 1 / len(example.classes)
            if example.form in PREDICTED_FORMS:
                self._forms[row, PREDICTED_FORMS.index(example.form)] = 1
        self.has_form = self._targets.T @ self._forms > 0
        self.has_form[:, PREDICTED_FORMS.index("")] = True
        # A form is predicted once the class is known, so only classes with a choice teach it.
        self._forms[self._targets @ (self.has_form.sum(axis=1) > 1) == 0] = 0
        sizes = np.maximum(self._targets.sum(axis=0), 1)
        self._class_weights = ((sizes / sizes.mean()) ** -_BALANCING).astype(np.float32)

        is_real = np.array([example.is_real for example in examples])
        self._repeats = 1 + is_real
        self._repeats[len(examples) - len(reviewed) :] = _REVIEW_REPEATS
        is_held = is_real & (np.random.default_rng(seed).random(len(examples)) < held_out_share)
        rows = np.repeat(np.arange(len(examples)), self._repeats * ~is_held)
        first = self._fit(self._keys[rows], self._targets[rows], self._forms[rows])
        self._first = SparseLinear(first, "first")
        # The logits and the targets of the held-out names.
        self.held_out = self._logits(self._keys[is_held]), self._targets[is_held]

    def logits(self, contexts: Sequence[Context]) -> Array:
        """[contexts, classes], by the first fit."""
        return self._logits(self._keys_of([context.names for context in contexts]))

    def refit(self, believed: Sequence[tuple[Context, Array]]) -> Linear:
        """On every name, and on those whose classes the whole model has come to believe."""
        rows = np.repeat(np.arange(len(self._keys)), self._repeats)
        beliefs = np.reshape([belief for _, belief in believed], (-1, self._classes))
        return self._fit(
            np.vstack([self._keys[rows], self._keys_of([c.names for c, _ in believed])]),
            np.vstack([self._targets[rows], _SELF_TAUGHT_WEIGHT * beliefs], dtype=np.float32),
            np.pad(self._forms[rows], [(0, len(believed)), (0, 0)]),
        )

    def _fit(self, keys: Array, targets: Array, forms: Array) -> Linear:
        random, shown = np.random.default_rng(self._seed), is_present(keys)
        groups = np.array([feature.group for feature in FEATURES])
        for group, share in self._hidden.items():
            shown &= (random.random((len(keys), 1)) >= share) | (groups != group)
        return fit_softmax(keys, shown, [targets * self._class_weights, forms], self._seed)

    def _keys_of(self, names: Sequence[tuple[str, str]]) -> Array:
        parts = (self.spelling(*as_tensors(part)) for part in chunks(names, _NAMES_AT_ONCE))
        return np.vstack([np.empty((0, len(FEATURES)), np.int64), *parts])

    def _logits(self, keys: Array) -> Array:
        parts = np.array_split(keys, len(keys) // _NAMES_AT_ONCE + 1)
        return np.vstack([self._first(part) for part in parts])[:, : self._classes]
