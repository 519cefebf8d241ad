"""Choosing among the entries of one spelling: 清水 as Kiyomizu or as Shimizu."""

import functools
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from classdict_tf.corpus.cues import class_positions
from classdict_tf.dictionary.entries import Entry
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.runtime.arrays import Array
from classdict_tf.text.families import family_of
from classdict_tf.text.matching import Words
from classdict_tf.text.name_words import HEAD, HEADS, PERSONAL_SUFFIX
from classdict_tf.text.sentences import Sentences
from classdict_tf.text.sounds import likeness
from classdict_tf.text.spans import Span

# What a fitting suffix, such as さん for a person or 寺 for a place, adds to an entry's log-odds.
# It is large so that it outweighs all other evidence.
_SUFFIX_WEIGHT = 10.0
# What it adds if MeCab's reading of the name in this sentence sounds like the entry's English.
_READING_WEIGHT = 1.0
_SAME_READING = 0.85  # The likeness that counts. It allows for different romanisations.
_SHARE_SMOOTHING = 0.2  # It keeps an English that the corpus never has from being ruled out.
# The context words that are counted together, as offsets from the name: the word before, the word
# after, and the four after that.
_NEIGHBOURS = ((-1,), (1,), (2, 3, 4, 5))
# Pseudo-counts that pull a class's context words towards their frequencies in the whole corpus.
_SMOOTHING = 100
_RARE_WORD_COUNT = 0.5  # Added to each word, so that a rare word's absence is no evidence.


class Homographs:
    """Scores entries by the suffix, the reading, the corpus's usual English and the context.

    The context is scored by naive Bayes. A class's typical context is counted around its stand-ins
    and cues in `text`, the folder of a tokenised corpus, which is read only if it is needed.
    """

    def __init__(self, classes: Sequence[WordClass] = (), text: Path | None = None) -> None:
        self._classes, self._folder = {c.name: c for c in classes}, text
        self._people = {c.name for c in classes if family_of(c) == "person"}
        self._odds: dict[str, Array] = {}

    def choose(self, entries: Sequence[Entry], words: Words, span: Span) -> Entry:
        """The first entry wins a tie."""
        if len(entries) == 1:
            return entries[0]
        by_class = self._folder and len({entry.word_class for entry in entries}) > 1
        head = HEAD.match(words.text, span.end)

        def odds(entry: Entry) -> float:
            english, is_person = entry.en.lower().split(), entry.word_class in self._people
            total = math.log(max(entry.corpus.share, 0) + _SHARE_SMOOTHING)
            total += _READING_WEIGHT * (likeness(words.within(span), english) >= _SAME_READING)
            if PERSONAL_SUFFIX.match(words.text, span.end):
                total += _SUFFIX_WEIGHT * is_person
            elif head:
                total += _SUFFIX_WEIGHT * (
                    (not is_person) + bool(set(HEADS[head[1]]) & set(english))
                )
            return total + (
                self._context_log_odds(entry.word_class, words, span) if by_class else 0
            )

        return max(entries, key=odds)

    def _context_log_odds(self, word_class: str, words: Words, span: Span) -> float:
        """How much likelier the nearby words are next to this class than next to any word."""
        first, end = words.token_span(span)
        if word_class not in self._odds:
            self._odds[word_class] = self._neighbour_log_odds(self._classes[word_class])
        total = 0.0
        for odds, offsets in zip(self._odds[word_class], _NEIGHBOURS, strict=True):
            for place in (first + offset if offset < 0 else end - 1 + offset for offset in offsets):
                if 0 <= place < len(words.tokens) and words.tokens[place] in self._ids:
                    total += odds[self._ids[words.tokens[place]]]
        return total

    def _neighbour_log_odds(self, word_class: WordClass) -> Array:
        """float32 [groups of _NEIGHBOURS, vocabulary]: each word's log-odds for the class."""
        words, size = self._text.words, len(self._text.vocabulary)
        positions, rows = class_positions(self._text, word_class), []
        for offsets in _NEIGHBOURS:
            counts = np.bincount(
                words.take(np.add.outer(positions, offsets).ravel(), mode="clip"), minlength=size
            )
            expected = self._shares * counts.sum()
            prior = self._shares * _SMOOTHING + _RARE_WORD_COUNT
            rows.append(np.log((counts + prior) / (expected + prior)))
        return np.array(rows, np.float32)

    @functools.cached_property
    def _text(self) -> Sentences:
        assert self._folder
        return Sentences.load(self._folder)

    @functools.cached_property
    def _ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self._text.vocabulary)}

    @functools.cached_property
    def _shares(self) -> Array:
        return np.bincount(self._text.words, minlength=len(self._ids)) / len(self._text.words)
