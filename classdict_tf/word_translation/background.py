"""The unlabelled text that training uses, analysed once for all headwords."""

import functools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from classdict_tf.formats.records import Pair
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.parallel import progress
from classdict_tf.text.english import scoring_tokens
from classdict_tf.text.japanese import Morpheme, analyse
from classdict_tf.text.normalising import fold
from classdict_tf.text.sentences import Sentences
from classdict_tf.word_translation.base_forms import base_form, base_words
from classdict_tf.word_translation.examples import Example
from classdict_tf.word_translation.morphemes import MAX_CHARACTERS, Finder, Occurrence


def word_counts(sentences: Sentences) -> csr_array:
    """float32 [sentences, vocabulary]: how often each word occurs in each sentence."""
    parts = np.ones(len(sentences.words), np.float32), sentences.words, sentences.offsets
    matrix = csr_array(parts, shape=(len(sentences), len(sentences.vocabulary)), copy=True)
    matrix.sum_duplicates()
    return matrix


@dataclass(frozen=True)
class JapaneseText:
    sentences: Sequence[Sequence[Morpheme]]
    # Each headword's occurrences, with the index of their sentence.
    found: dict[str, list[tuple[int, Occurrence]]]

    @classmethod
    def of(cls, lines: Sequence[str], headwords: Collection[str]) -> "JapaneseText":
        finder = Finder(headwords)
        sentences = list(map(analyse, progress(lines, "Japanese", len(lines))))
        found: dict[str, list[tuple[int, Occurrence]]] = {headword: [] for headword in headwords}
        for number, words in enumerate(sentences):
            for headword, occurrence in finder.find(words):
                found[headword].append((number, occurrence))
        return cls(sentences, found)

    @functools.cached_property
    def lemmas(self) -> Sentences:
        return Sentences.of([word.bare_lemma for word in words] for words in self.sentences)


@dataclass(frozen=True)
class EnglishText:
    lines: Sequence[str]
    words: Sentences  # In their base forms.

    @classmethod
    def of(cls, lines: Sequence[str]) -> "EnglishText":
        tokens = Sentences.of(map(scoring_tokens, progress(lines, "English", len(lines))))
        return cls(lines, tokens.rewritten(base_form))

    @functools.cached_property
    def counts(self) -> csr_array:
        return word_counts(self.words)

    @functools.cached_property
    def _index(self) -> tuple[dict[str, int], csr_array]:
        return {word: i for i, word in enumerate(self.words.vocabulary)}, self.counts.T.tocsr()

    def holding(self, phrase: str) -> Array:
        """The indices of the sentences that contain all the words of the phrase."""
        ids, places = self._index
        words = base_words(phrase)
        if not words or not all(word in ids for word in words):
            return np.zeros(0, np.int64)
        rows: Iterable[Array] = (places[[ids[word]]].indices for word in words)
        return functools.reduce(np.intersect1d, rows)


@dataclass(frozen=True)
class Background:
    """Japanese and English text. Each side starts with sentence pairs; monolingual lines follow."""

    ja: JapaneseText
    en: EnglishText
    pairs: int  # How many lines at the start of each side are pairs.
    collectable: int  # How many of those come from the corpus. The rest are labelled examples.
    withheld: Sequence[Pair] = ()  # The corpus's pairs that share a side with an example.

    def is_example(self, number: int) -> bool:
        return self.collectable <= number < self.pairs

    @functools.cached_property
    def in_corpus(self) -> dict[str, list[tuple[Occurrence, str]]]:
        """Each headword's occurrences in the corpus, even in withheld pairs, with their English."""
        more = JapaneseText.of([pair.ja for pair in self.withheld], self.ja.found).found
        return {
            headword: [(o, self.en.lines[n]) for n, o in found if n < self.collectable]
            + [(o, self.withheld[n].en) for n, o in more[headword]]
            for headword, found in self.ja.found.items()
        }

    @classmethod
    def of(
        cls,
        headwords: Collection[str],
        corpus: Sequence[Pair],
        examples: Sequence[Example],
        ja_lines: Iterable[str] = (),
        en_lines: Iterable[str] = (),
    ) -> "Background":
        """Builds the text so that it leaks no example's label.

        A pair that shares a side with an example is withheld. The example takes its place, with its
        English headword removed.
        """
        without_labels: dict[str, tuple[str, set[str]]] = {}
        for example in examples:
            labels = without_labels.setdefault(example.occurrence.text, (example.en, set()))[1]
            labels.update(base_words(example.english))
        taken = {comparison_key(example.en) for example in examples} | set(
            map(comparison_key, without_labels)
        )
        pairs: list[Pair] = []
        withheld: list[Pair] = []
        for pair in dict.fromkeys(corpus):
            if all(len(side) <= MAX_CHARACTERS for side in pair):
                (pairs if taken.isdisjoint(map(comparison_key, pair)) else withheld).append(pair)
        collectable = len(pairs)
        for ja, (en, labels) in without_labels.items():
            pairs.append(Pair(ja, " ".join(w for w in base_words(en) if w not in labels)))

        def side(index: int, lines: Iterable[str]) -> list[str]:
            more = (
                s for s in lines if 0 < len(s) <= MAX_CHARACTERS and comparison_key(s) not in taken
            )
            return [*(pair[index] for pair in pairs), *more]

        japanese = JapaneseText.of(side(0, ja_lines), headwords)
        return cls(japanese, EnglishText.of(side(1, en_lines)), len(pairs), collectable, withheld)


def comparison_key(text: str) -> str:
    return "".join(fold(text).lower().split())
