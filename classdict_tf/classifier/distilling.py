"""Fitting the standalone network's guess at a name's meaning, by ridge regression.

A SavedModel has no MeCab, so it cannot work out the evidence of meaning as a dictionary does.
"""

import random
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import Ridge

from classdict_tf.classifier.classifier import Classifier, as_tensors
from classdict_tf.classifier.contexts import Context
from classdict_tf.classifier.encoding import SPELLING_BUCKETS
from classdict_tf.classifier.votes import fit_votes
from classdict_tf.parallel import chunks
from classdict_tf.quiet_tensorflow import keras

_PENALTY = 5.0
_NAMES_PER_CUE = 6


def distil_meaning(classifier: Classifier, contexts: Sequence[Context]) -> None:
    contexts = [*contexts, *_with_cues(classifier, contexts)]
    odds = classifier.meaning_odds([context.names for context in contexts])
    network, parts, buckets = classifier.standalone, [], []
    reader = keras.Model(network.input, network.get_layer("sentence_and_name").output)
    for batch in chunks(contexts, 512):
        inputs = classifier.encoder(*as_tensors(batch))
        parts.append(reader(inputs).numpy())
        buckets.append(inputs["spelling"].numpy())
    features, spelling = np.vstack(parts), np.vstack(buckets)
    # A new name seldom has a word vector, so each sentence also counts without its name's.
    unknown = features.copy()
    unknown[:, -classifier.embeddings.vectors.shape[1] :] = 0
    both, targets = (
        np.vstack([features, unknown]),
        np.tile(odds - odds.mean(1, keepdims=True), (2, 1)),
    )
    dense = Ridge(_PENALTY * 2).fit(both, targets)
    rest = (targets - dense.predict(both)).reshape(2, len(odds), -1).mean(axis=0)
    votes = fit_votes(spelling, rest, SPELLING_BUCKETS, _PENALTY)

    network.get_layer("guess").set_weights([dense.coef_.T, dense.intercept_])
    network.get_layer("guess_votes").set_weights([votes])


def _with_cues(classifier: Classifier, contexts: Sequence[Context]) -> Iterator[Context]:
    """Names made to end in each cue, as a corpus may have no name of a hotel to learn from."""
    chance = random.Random(0)
    for cue in sorted(classifier.meaning.cues):
        for context in chance.choices(contexts, k=_NAMES_PER_CUE):
            if cue.isascii():
                yield context._replace(english=f"{context.english} {cue.title()}")
            else:
                yield context._replace(name=f"{context.name} {cue}")
