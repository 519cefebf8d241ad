"""Translating the evaluated examples under a condition, exactly as `translate` would."""

from collections.abc import Sequence
from typing import NamedTuple

from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.formats.records import Example
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.runtime.parallel import progress
from classdict_tf.translation.engine import Engine
from classdict_tf.translation.junk import JunkFinder
from classdict_tf.translation.repair.checking import holds_name
from classdict_tf.translation.strategy import Strategy
from classdict_tf.translation.translator import Translator


class Output(NamedTuple):
    text: str
    has_name: bool  # The name's English is in the sentence, and was not just appended.
    has_junk: bool  # A stand-in, a placeholder, or a garbled copy of one.
    calls: int


class Outputs:
    """Translates each example with a dictionary of its one name, and caches the results."""

    def __init__(
        self, engine: Engine, classes: Sequence[WordClass], examples: Sequence[Example]
    ) -> None:
        self._engine, self._classes, self._examples = engine, classes, examples
        self._junk = JunkFinder(classes)
        self._made: dict[tuple[Strategy, int, Entry | None], Output] = {}

    def under(
        self, strategy: Strategy, runs: Sequence[Sequence[Entry | None]]
    ) -> list[list[Output]]:
        """The outputs of each run.

        A run has an entry for each example, or None for no dictionary.
        """
        keys = [[(strategy, row, entry) for row, entry in enumerate(run)] for run in runs]
        # Keep an example's variants together, because they send many of the same sentences.
        due = [
            key
            for key in dict.fromkeys(k for ks in zip(*keys, strict=True) for k in ks)
            if key not in self._made
        ]
        jobs = (
            (self._examples[row].ja, Dictionary([entry] if entry else [], self._classes))
            for _, row, entry in due
        )
        results = Translator(self._engine, self._classes, None, strategy).translate_each(jobs)
        for key, result in zip(due, progress(results, "translating", len(due)), strict=True):
            example = self._examples[key[1]]
            self._made[key] = Output(
                result.text,
                has_name=holds_name(example.name_en, result.text) and not result.lost_a_name,
                has_junk=bool(self._junk.find(result, f"{example.ja} {example.en}")),
                calls=result.calls,
            )
        return [[self._made[key] for key in run] for run in keys]
