"""Method 2 as in section 3.2: four groups of features, and the best learner for each headword."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from classdict_tf.runtime.arrays import Array
from classdict_tf.settings.words import WordSettings
from classdict_tf.word_translation.background import Background
from classdict_tf.word_translation.example_sets import (
    Candidates,
    ExampleSets,
    SetBuilder,
    frequency_features,
    frequency_names,
)
from classdict_tf.word_translation.examples import Example, validation_indices
from classdict_tf.word_translation.features import Choices, Columns, Groups
from classdict_tf.word_translation.learners import LEARNERS, Learnt, learn
from classdict_tf.word_translation.morphemes import Occurrence, spell

_WINDOW = (-3, -2, -1, 1, 2, 3)  # The paper reads three morphemes on each side of the headword.
_ASPECTS = ("string", "base", "major", "minor", "inflection")
_GROUPS = [*(f"{aspect}{place:+}" for place in _WINDOW for aspect in _ASPECTS), "n-gram"]
_NGRAM_REACH = 4  # An n-gram has the headword and up to this many other characters.
_MATCH_REACH = 8  # The longest match is sought within this many characters on each side.
_ROWS_AT_ONCE = 512  # This bounds the size of the temporary arrays.


def local_features(occurrence: Occurrence) -> Groups:
    """Groups 1 and 2: six morphemes around the headword, and the n-grams that hold it."""
    words, start, end = occurrence
    groups: list[Sequence[str]] = []
    for place in _WINDOW:
        index = start + place if place < 0 else end + place - 1
        if 0 <= index < len(words):
            w = words[index]
            kinds = [w.conjugation, w.inflection] if w.conjugation else []
            groups += [w.surface], [w.base], [w.major], [w.minor], kinds
        else:
            groups += ["(edge)"], (), (), (), ()
    left, word, right = spell(words[:start]), spell(words[start:end]), spell(words[end:])
    ngrams = [
        f"{left[len(left) - before :]}[{word}]{right[:after]}"
        for before in range(min(_NGRAM_REACH, len(left)) + 1)
        for after in range(min(_NGRAM_REACH - before, len(right)) + 1)
    ]
    return [*groups, ngrams]


def surroundings(occurrences: Sequence[Occurrence]) -> Array:
    """uint32 [2, reach, sentences]: characters outwards from the headword, 0 past the edge."""
    sides = [(spell(words[:start])[::-1], spell(words[end:])) for words, start, end in occurrences]
    codes = np.array(sides, f"U{_MATCH_REACH}").view(np.uint32)
    return np.ascontiguousarray(codes.reshape(-1, 2, _MATCH_REACH).transpose(1, 2, 0))


def match_lengths(sentences: Array, examples: Array) -> Array:
    """int8 [sentences, examples]: how many characters around the headword match without a gap."""
    lengths = np.zeros((sentences.shape[2], examples.shape[2]), np.int8)
    for first in range(0, len(lengths), _ROWS_AT_ONCE):
        rows = lengths[first : first + _ROWS_AT_ONCE]
        for ours, theirs in zip(sentences[..., first : first + len(rows)], examples, strict=True):
            running = np.ones(rows.shape, bool)
            for mine, other in zip(ours, theirs, strict=True):
                running &= np.where(mine, mine, 1)[:, None] == other
                rows += running
    return lengths


def _all_features(local: csr_array, matches: Array, labels: Array, totals: Array) -> csr_array:
    """Adds group 3, the class and the length of the longest match, and group 4."""
    longest = matches.max(axis=1)[:, None]
    best = labels[matches.argmax(axis=1)][:, None]
    blocks = [
        (best == np.arange(totals.shape[2])) & (longest > 0),
        longest == np.arange(2 * _MATCH_REACH + 1),
        frequency_features(totals),
    ]
    return hstack([local, csr_array(np.hstack(blocks), dtype=np.float32)], format="csr")


@dataclass(frozen=True)
class PaperClassifier:
    classes: list[str]
    columns: Columns
    surroundings: Array  # Of the training examples.
    labels: Array
    sets: ExampleSets
    learnt: Learnt

    @property
    def learner(self) -> str:
        return self.learnt.learner

    @cached_property
    def _names(self) -> list[str]:
        return [
            *self.columns.names,
            *(f"longest match={english}" for english in self.classes),
            *(f"match length={length}" for length in range(2 * _MATCH_REACH + 1)),
            *frequency_names(self.classes),
        ]

    def choose(self, occurrences: Sequence[Occurrence], candidates: Candidates) -> Choices:
        local = self.columns.matrix(list(map(local_features, occurrences)))
        matches = match_lengths(surroundings(occurrences), self.surroundings)
        totals = self.sets.totals(self.sets.queries(occurrences, candidates))
        return self.learnt.choose(_all_features(local, matches, self.labels, totals), self._names)


class PaperTrainer:
    """One headword's training data, from which any fold's features can be made."""

    def __init__(
        self,
        headword: str,
        examples: Sequence[Example],
        classes: list[str],
        text: Background,
        candidates: Candidates,
    ) -> None:
        occurrences = [example.occurrence for example in examples]
        rows = list(map(local_features, occurrences))
        self._examples, self._classes = examples, classes
        self._labels = np.array([classes.index(example.english) for example in examples])
        self._columns = Columns.of(_GROUPS, rows)
        self._local = self._columns.matrix(rows)
        self._surroundings = surroundings(occurrences)
        self._matches = match_lengths(self._surroundings, self._surroundings)
        np.fill_diagonal(self._matches, 0)
        self._sets = SetBuilder(headword, examples, classes, text, candidates)

    def features(self, members: Array) -> csr_array:
        """The features of every example, computed from `members` but never from itself."""
        matches, labels = self._matches[:, members], self._labels[members]
        return _all_features(self._local, matches, labels, self._sets.totals(members))

    def train(self, settings: WordSettings) -> tuple[PaperClassifier, dict[str, float]]:
        """Also returns each learner's accuracy in cross-validation, if there was one."""
        accuracies = self._cross_validate(settings)
        learner = settings.learner.replace("best", "svm")
        learner = max(accuracies, key=accuracies.__getitem__, default=learner)
        everything = np.arange(len(self._labels))
        learnt = learn(learner, self.features(everything), self._labels, len(self._classes))
        sets = self._sets.sets(everything)
        classifier = PaperClassifier(
            self._classes, self._columns, self._surroundings, self._labels, sets, learnt
        )
        return classifier, accuracies

    def _cross_validate(self, settings: WordSettings) -> dict[str, float]:
        """If there are labelled sentences, the learners are judged on those alone."""
        labels = self._labels
        if len(labels) < 2:
            return {}
        learners = LEARNERS if settings.learner == "best" else [settings.learner]
        folds = np.random.default_rng(settings.seed).permutation(len(labels)) % settings.folds
        right = np.zeros((len(learners), len(labels)), bool)
        for fold in np.unique(folds):
            members, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            features = self.features(members)
            seen, unseen = features[members], features[held]
            for row, learner in zip(right, learners, strict=True):
                learnt = learn(learner, seen, labels[members], len(self._classes))
                row[held] = learnt.scores(unseen).argmax(axis=1) == labels[held]
        accuracies = right[:, validation_indices(self._examples)].mean(axis=1)
        return dict(zip(learners, accuracies.tolist(), strict=True))
