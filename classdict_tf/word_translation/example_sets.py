"""The paper's feature group 4: how often a sentence's content words occur in six example sets.

Each English headword has Japanese examples (set 1), their English (2), similar sentences from
Japanese text (3) and from English text (4), and the unions of 1 and 3 (5) and of 2 and 4 (6).
"""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import ahocorasick
import numpy as np
from scipy.sparse import csr_array

from classdict_tf.runtime.arrays import Array
from classdict_tf.word_translation.background import Background
from classdict_tf.word_translation.base_forms import base_form, base_words
from classdict_tf.word_translation.english_headwords import is_open_class
from classdict_tf.word_translation.examples import Example
from classdict_tf.word_translation.features import Columns
from classdict_tf.word_translation.lexicon import Lexicon
from classdict_tf.word_translation.morphemes import Occurrence, stem

# The thresholds of the binary features: a total of n turns on every step up to n. The paper has a
# step for each whole number; doubling keeps the features few.
STEPS = np.array([1, 2, 3, 4, 8, 16, 32, 64, 128, 256, 512, 1024])
# At most this many similar sentences are used for a Japanese example or an English headword.
_MOST_SIMILAR = 1000

Candidates = Mapping[str, Sequence[str]]  # A Japanese word's translation candidates.


def translation_candidates(lexicon: Lexicon) -> dict[str, list[str]]:
    """The base forms of each word's one-word glosses."""
    rows = ((word, lexicon.translations(word, 1)) for word in lexicon.entries)
    found = ((word, [base_form(e) for e in english if is_open_class(e)]) for word, english in rows)
    return {word: list(dict.fromkeys(english)) for word, english in found if english}


def _content_words(occurrence: Occurrence) -> list[str]:
    headword = occurrence.words[occurrence.end - 1].bare_lemma
    return [w.bare_lemma for w in occurrence.context if w.is_content and w.bare_lemma != headword]


@dataclass(frozen=True)
class ExampleSets:
    ja: Columns
    en: Columns
    counts: list[csr_array]  # For sets 1 to 4: [classes, Japanese or English words].

    def queries(
        self, occurrences: Sequence[Occurrence], candidates: Candidates
    ) -> tuple[csr_array, csr_array]:
        """Each sentence's content words, and their translation candidates."""
        words = [dict.fromkeys(_content_words(occurrence)) for occurrence in occurrences]
        english = [{e: 1 for word in row for e in candidates.get(word, ())} for row in words]
        return self.ja.matrix([[[*w]] for w in words]), self.en.matrix([[[*e]] for e in english])

    def totals(self, queries: Sequence[csr_array]) -> Array:
        """[sentences, sets 1 to 4, classes]: how often a sentence's words occur in each set."""
        sides = zip(itertools.cycle(queries), self.counts)
        return np.stack([(query @ counts.T).toarray() for query, counts in sides], axis=1)


def frequency_features(totals: Array) -> Array:
    """bool [sentences, six sets × classes × steps], from `ExampleSets.totals`."""
    six = np.concatenate([totals, totals[:, :2] + totals[:, 2:]], axis=1)
    return (six[..., None] >= STEPS).reshape(len(totals), -1)


def frequency_names(classes: Sequence[str]) -> list[str]:
    return [f"set {s}:{c}:{n}" for s, c, n in itertools.product(range(1, 7), classes, STEPS)]


class SetBuilder:
    """Keeps each example's contribution to the sets, so that cross-validation can omit it."""

    def __init__(
        self,
        headword: str,
        examples: Sequence[Example],
        classes: Sequence[str],
        text: Background,
        candidates: Candidates,
    ) -> None:
        self._occurrences = [example.occurrence for example in examples]
        self._candidates = candidates
        self._labels = np.array([classes.index(example.english) for example in examples])
        bags = [
            list(map(_content_words, self._occurrences)),
            [_other_content_words(base_words(example.en), example.english) for example in examples],
            _similar_japanese(headword, self._occurrences, text),
            _similar_english(classes, {example.en for example in examples}, text),
        ]
        rows = [[[bag] for bag in side] for side in bags]
        self._ja, self._en = (Columns.of(["word"], rows[i] + rows[i + 2]) for i in (0, 1))
        sides = zip(itertools.cycle([self._ja, self._en]), rows)
        *self._contributions, self._set_4 = (columns.matrix(side) for columns, side in sides)

    def sets(self, members: Array) -> ExampleSets:
        """The sets that are made from the examples whose indices are in `members`."""
        shape = self._set_4.shape[0], len(self._labels)
        choice = csr_array((np.ones(len(members)), (self._labels[members], members)), shape)
        counts = [(choice @ contributed).astype(np.float32) for contributed in self._contributions]
        return ExampleSets(self._ja, self._en, [*counts, self._set_4])

    @cached_property
    def _queries(self) -> tuple[csr_array, csr_array]:
        return ExampleSets(self._ja, self._en, []).queries(self._occurrences, self._candidates)

    def totals(self, members: Array) -> Array:
        """Every example's totals in the sets of `members`, without its own contribution."""
        totals = self.sets(members).totals(self._queries)
        for index, contributed in enumerate(self._contributions):
            own = self._queries[index % 2].multiply(contributed).sum(axis=1)
            totals[members, index, self._labels[members]] -= own[members]
        return totals


def _other_content_words(words: Iterable[str], english: str) -> list[str]:
    own = base_words(english)
    return [word for word in words if word not in own and is_open_class(word)]


def _similar_japanese(
    headword: str, examples: Sequence[Occurrence], text: Background
) -> list[list[str]]:
    """For each example, the content words of the other sentences that hold its stem."""
    stems = [stem(example.words, example.end) for example in examples]
    similar: dict[str, list[Occurrence]] = {string: [] for string in stems}
    automaton = ahocorasick.Automaton()
    for string in similar:
        automaton.add_word(string, string)
    automaton.make_automaton()
    own = {example.text for example in examples}
    for found in dict(text.ja.found[headword]).values():
        if (sentence := found.text) not in own:
            for string in {string for _, string in automaton.iter(sentence)}:
                similar[string].append(found)
    return [[w for o in similar[s][:_MOST_SIMILAR] for w in _content_words(o)] for s in stems]


def _similar_english(classes: Sequence[str], own: set[str], text: Background) -> list[list[str]]:
    """For each class, the words of the sentences that hold it, other than the examples'."""
    bags = []
    for english in classes:
        numbers = text.en.holding(english)
        numbers = np.random.default_rng(0).permutation(numbers).tolist()
        others = (n for n in numbers if text.en.lines[n] not in own and not text.is_example(n))
        words = (w for n in itertools.islice(others, _MOST_SIMILAR) for w in text.en.words[n])
        bags.append(_other_content_words(words, english))
    return bags
