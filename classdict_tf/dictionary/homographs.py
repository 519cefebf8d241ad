"""Choosing among the entries of one spelling: 清水 as Kiyomizu or as Shimizu."""

import functools
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from classdict_tf.arrays import Array
from classdict_tf.corpus.cues import class_positions
from classdict_tf.dictionary.entries import Entry
from classdict_tf.text.families import family_of
from classdict_tf.text.matching import Words
from classdict_tf.text.name_words import HEAD, HEADS, PERSONAL_SUFFIX
from classdict_tf.text.sentences import Sentences
from classdict_tf.text.sounds import likeness
from classdict_tf.text.spans import Span
from classdict_tf.word_classes import WordClass

# What each kind of evidence adds to an entry's log-odds.
_SUFFIX = 10.0  # さん after a person; 寺 after something else.
_READING = 1.0  # MeCab reads the name, in this sentence, as the English sounds.
_NEIGHBOURS = ((-1,), (1,), (2, 3, 4, 5))  # Groups of offsets from the name, in words.
_SMOOTHING = 100  # Pseudo-counts that pull a class's neighbours towards those of any word.


class Homographs:
    """Weighs a suffix, the reading, the corpus's usual English and, by naive Bayes, nearby words.

    A class's nearby words are those of its stand-ins and cues in `text`, a saved Sentences that is
    read only if needed.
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
            total = math.log(max(entry.corpus.share, 0) + 0.2)
            total += _READING * (likeness(words.within(span), english) >= 0.85)
            if PERSONAL_SUFFIX.match(words.text, span.end):
                total += _SUFFIX * is_person
            elif head:
                total += _SUFFIX * ((not is_person) + bool(set(HEADS[head[1]]) & set(english)))
            return total + (self._company(entry.word_class, words, span) if by_class else 0)

        return max(entries, key=odds)

    def _company(self, word_class: str, words: Words, span: Span) -> float:
        """How much likelier the nearby words are beside this class than beside any word."""
        first, end = words.token_span(span)
        if word_class not in self._odds:
            self._odds[word_class] = self._count(self._classes[word_class])
        total = 0.0
        for odds, offsets in zip(self._odds[word_class], _NEIGHBOURS, strict=True):
            for place in (first + offset if offset < 0 else end - 1 + offset for offset in offsets):
                if 0 <= place < len(words.tokens) and words.tokens[place] in self._ids:
                    total += odds[self._ids[words.tokens[place]]]
        return total

    def _count(self, word_class: WordClass) -> Array:
        """[groups, vocabulary]: log-odds."""
        words, size = self._text.words, len(self._text.vocabulary)
        positions, rows = class_positions(self._text, word_class), []
        for offsets in _NEIGHBOURS:
            counts = np.bincount(
                words.take(np.add.outer(positions, offsets).ravel(), mode="clip"), minlength=size
            )
            # One more than was seen and expected, so that a rare word's absence says nothing.
            expected = self._shares * counts.sum()
            prior = self._shares * _SMOOTHING + 0.5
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
