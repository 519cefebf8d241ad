"""The default method 2: ridge regression on a sentence's words, characters and word vectors.

The fit also gives exact leave-one-out predictions, which decide where method 1 is trusted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import add

import numpy as np
from scipy.sparse import csr_array

from classdict_tf.runtime.arrays import Array, offsets_of
from classdict_tf.text.japanese import Morpheme
from classdict_tf.word_translation.encoder import Encoder
from classdict_tf.word_translation.examples import Example, Source
from classdict_tf.word_translation.features import (
    Choices,
    Columns,
    Groups,
    margin_contributions,
    strongest,
)
from classdict_tf.word_translation.morphemes import Occurrence, spell
from classdict_tf.word_translation.vectors import WordVectors, unit

# The constants of this module were chosen by cross-validation.

# The weight of each group of sparse features, as its squared norm. The class affinities have 1.
_GROUPS = {
    "next to": 2,
    "phrase": 2,
    "part of speech": 1,
    "characters": 1,
    "near": 1,
    "near character": 1,
    "case": 1,
    "word": 1,
    "character": 1,
    "bigram": 1,
}
# The squared norms of the five pooled word vectors, and then of the encoder's two vectors.
_VECTOR_NORMS = (*[1.5] * 5, 8.0, 3.0)
_PENALTY = 13.0  # The ridge penalty.
# The squared value of the constant feature, so the bias is only lightly penalised.
_SHARED_BIAS = 18.0
# Labelled sentences may differ from other examples in their class frequencies and in what a feature
# means. They get a bias and weights of their own, on top of the shared ones.
_LABELLED_BIAS = 2.0
_LABELLED_GAIN = 1.5
# The mean vector is shrunk towards zero by this many pseudo-examples. Otherwise centring would make
# two examples exact opposites.
_CENTRE_PRIOR = 5
# Scores are clipped to this, so that no class gets a probability of zero.
_LEAST_PROBABILITY = 0.01
_DISTANCE_DECAY = 0.7  # In the first pool, a word's weight is its distance to the minus this power.
# Weak affinities are not scaled up beyond this, which would amplify noise.
_LEAST_AFFINITY_NORM = 0.5
# Padding for a headword near the start or the end of its sentence.
_EDGE = [Morpheme("|", "|", "", "|", bare_lemma="|", major="|")] * 3


def context_features(occurrence: Occurrence) -> Groups:
    """The values of each of `_GROUPS`. An underscore stands for the headword."""
    words, start, end = occurrence
    before, after = words[:start], words[end:]
    l3, l2, l1 = [*_EDGE, *before[-3:]][-3:]
    r1, r2, r3 = [*after[:3], *_EDGE][:3]
    left, word, right = spell(before), spell(words[start:end]), spell(after)
    text = left + word + right
    on_left, on_right = f"{l2.bare_lemma}{l1.bare_lemma}_", f"_{r1.bare_lemma}{r2.bare_lemma}"
    distinct = dict.fromkeys
    return (
        (f"{l1.bare_lemma}_", f"_{r1.bare_lemma}", word, words[end - 1].inflection),
        (
            on_left,
            on_right,
            f"{l1.bare_lemma}_{r1.bare_lemma}",
            l3.bare_lemma + on_left,
            on_right + r3.bare_lemma,
        ),
        (
            f"{l2.major}{l2.minor} * _",
            f"{l1.major}{l1.minor} _",
            f"_ {r1.major}{r1.minor}",
            f"_ * {r2.major}{r2.minor}",
            f"{l2.major}{l2.minor} {l1.bare_lemma} _",
            f"_ {r1.bare_lemma} {r2.major}{r2.minor}",
        ),
        [f"{left[-n:]:|>{n}}_" for n in (1, 2, 3, 4)]
        + [f"_{right[:n]:|<{n}}" for n in (1, 2, 3, 4)],
        [
            *distinct(
                [f"{w.bare_lemma}…_" for w in before[-4:]]
                + [f"_…{w.bare_lemma}" for w in after[:4]]
            )
        ],
        [*distinct([c + "…_" for c in left[-4:]] + ["_…" + c for c in right[:4]])],
        _cases(before),
        [*distinct([w.bare_lemma for w in (*before, *after) if w.is_content])],
        [*distinct(left + right)],
        [*distinct(map(add, text, text[1:]))],
    )


def _cases(before: Sequence[Morpheme]) -> list[str]:
    """The particles of the headword's own clause, alone and with their nouns."""
    cases = []
    for index in range(len(before) - 1, 0, -1):
        word = before[index]
        if word.major == "動詞" and index < len(before) - 2:
            break
        if word.major == "助詞":
            cases += [word.bare_lemma, before[index - 1].bare_lemma + word.bare_lemma]
    return list(dict.fromkeys(cases))


def _pools(occurrences: Sequence[Occurrence], rows: dict[str, int]) -> list[csr_array]:
    """Five ways to weigh a sentence's other words, each [sentences, vocabulary].

    They are: content words by nearness, content words, all words, and the nearest content word on
    the left and on the right.
    """
    words = [word for occurrence in occurrences for word in occurrence.words]
    columns = np.array([rows.get(word.bare_lemma, -1) for word in words], np.int32)
    is_content = np.array([word.is_content or word.major == "代名詞" for word in words])
    lengths, starts, ends = np.array([(len(o.words), o.start, o.end) for o in occurrences]).T
    sentence = np.repeat(np.arange(len(occurrences)), lengths)
    place = np.arange(len(words)) - offsets_of(lengths)[sentence]
    distance = np.maximum(starts[sentence] - place, place - ends[sentence] + 1)
    others = np.flatnonzero((distance > 0) & (columns >= 0))
    content = others[is_content[others]]
    is_left = place[content] < starts[sentence[content]]
    left, right = content[is_left], content[~is_left]
    left = left[np.diff(sentence[left], append=-1) != 0]
    right = right[np.diff(sentence[right], prepend=-1) != 0]
    shape = len(occurrences), len(rows)

    def pool(chosen: Array, decay: float = 0.0) -> csr_array:
        offsets = offsets_of(np.bincount(sentence[chosen], minlength=shape[0]))
        return csr_array((distance[chosen] ** -decay, columns[chosen], offsets), shape, np.float32)

    return [pool(content, _DISTANCE_DECAY), pool(content), pool(others), pool(left), pool(right)]


def _dense_parts(
    occurrences: Sequence[Occurrence],
    vectors: WordVectors,
    encoder: Encoder | None,
    ratios: csr_array,
    offsets: Array,
) -> tuple[Array, list[Array]]:
    """The context's affinity to each class [sentences, classes], and its pooled vectors."""
    pools = _pools(occurrences, vectors.rows)
    affinities = (pools[0] @ ratios).toarray() + np.outer(pools[0].sum(axis=1), offsets)
    affinities -= affinities.mean(axis=1, keepdims=True)
    blocks = [pool @ vectors.vectors for pool in pools]
    return affinities, list(map(unit, blocks + (encoder.vectors(occurrences) if encoder else [])))


def _dense_features(affinities: Array, blocks: Sequence[Array], centres: Sequence[Array]) -> Array:
    """Centres each vector, because what all of a headword's sentences share is no evidence."""
    if centres:
        blocks = [unit(block - centre) for block, centre in zip(blocks, centres, strict=True)]
    return np.hstack([affinities, *blocks])


@dataclass(frozen=True)
class RidgeClassifier:
    classes: list[str]
    columns: Columns
    ratios: csr_array  # With `offsets`, from `WordStatistics.associations`.
    offsets: Array
    weights: Array  # float32 [columns, classes]
    dense_weights: Array  # float32 [dense features, classes]
    bias: Array
    learner: str = "ridge"
    centres: Sequence[Array] = ()  # The mean of each pooled vector. Format 1 has none.
    encoder: Encoder | None = None

    def choose(self, occurrences: Sequence[Occurrence], vectors: WordVectors) -> Choices:
        sparse, scores = self._scores(occurrences, vectors)
        evidence = strongest(
            sparse, margin_contributions(sparse, self.weights, scores), self.columns.names
        )
        return Choices(scores.argmax(axis=1), _normalised(scores).max(axis=1), evidence)

    def probabilities(self, occurrences: Sequence[Occurrence], vectors: WordVectors) -> Array:
        """[sentences, classes]."""
        return _normalised(self._scores(occurrences, vectors)[1])

    def _scores(
        self, occurrences: Sequence[Occurrence], vectors: WordVectors
    ) -> tuple[csr_array, Array]:
        rows = list(map(context_features, occurrences))
        sparse = self.columns.matrix(rows, list(_GROUPS.values()))
        affinities, blocks = _dense_parts(
            occurrences, vectors, self.encoder, self.ratios, self.offsets
        )
        dense = _dense_features(affinities, blocks, self.centres)
        return sparse, sparse @ self.weights + dense @ self.dense_weights + self.bias


def _normalised(scores: Array) -> Array:
    """Regression on zeros and ones estimates probabilities, but may overshoot at either end."""
    clipped = scores.clip(_LEAST_PROBABILITY, 1)
    return clipped / clipped.sum(axis=1, keepdims=True)


def train_ridge(
    examples: Sequence[Example],
    classes: list[str],
    vectors: WordVectors,
    associations: tuple[csr_array, Array],
    encoder: Encoder | None = None,
) -> tuple[RidgeClassifier, Array]:
    """Returns the classifier, and each example's leave-one-out scores [examples, classes]."""
    occurrences = [example.occurrence for example in examples]
    rows = list(map(context_features, occurrences))
    columns = Columns.of(list(_GROUPS), rows)
    sparse = columns.matrix(rows, list(_GROUPS.values()))
    ratios, offsets = associations
    affinities, blocks = _dense_parts(occurrences, vectors, encoder, ratios, offsets)
    centres = [block.sum(axis=0) / (len(rows) + _CENTRE_PRIOR) for block in blocks]
    squared_norms = zip(_VECTOR_NORMS, blocks, strict=False)
    affinity_norm = max(np.linalg.norm(affinities) / len(rows) ** 0.5, _LEAST_AFFINITY_NORM)
    scales = np.concatenate(
        [
            np.full(len(classes), 1 / affinity_norm),
            *(np.full(block.shape[1], norm**0.5) for norm, block in squared_norms),
        ],
        dtype=np.float32,
    )
    dense = _dense_features(affinities, blocks, centres) * scales

    is_labelled = np.array([example.source is Source.LABELLED for example in examples])
    among_labelled = np.ix_(is_labelled, is_labelled)
    kernel = (sparse @ sparse.T).toarray() + dense @ dense.T
    kernel[among_labelled] = kernel[among_labelled] * _LABELLED_GAIN + _LABELLED_BIAS
    targets = np.eye(len(classes))[[classes.index(example.english) for example in examples]]
    duals, left_out = solve(kernel + _SHARED_BIAS, targets - 1 / len(classes), _PENALTY)

    # New sentences are assumed to resemble the labelled ones, so they get those weights too.
    bias = _SHARED_BIAS * duals.sum(axis=0) + _LABELLED_BIAS * duals[is_labelled].sum(axis=0)
    duals[is_labelled] *= _LABELLED_GAIN
    classifier = RidgeClassifier(
        classes,
        columns,
        ratios,
        offsets,
        weights=(sparse.T @ duals).astype(np.float32),
        dense_weights=(scales[:, None] * (dense.T @ duals)).astype(np.float32),
        bias=(bias + 1 / len(classes)).astype(np.float32),
        centres=centres,
        encoder=encoder,
    )
    return classifier, left_out + 1 / len(classes)


def solve(kernel: Array, targets: Array, penalty: float) -> tuple[Array, Array]:
    """Kernel ridge regression: the dual weights, and the exact leave-one-out predictions."""
    from scipy.linalg import cholesky, lapack

    kernel = kernel.astype(np.float64)
    kernel[np.diag_indices_from(kernel)] += penalty
    inverse_factor = lapack.dtrtri(cholesky(kernel.T, overwrite_a=True), overwrite_c=True)[0]
    duals = inverse_factor @ (inverse_factor.T @ targets)
    diagonal = np.einsum("ij,ij->i", inverse_factor, inverse_factor)
    return duals, targets - duals / diagonal[:, None]
