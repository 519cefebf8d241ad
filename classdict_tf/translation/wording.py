"""The hook for a word model, which runs once for each sentence after a translation is chosen."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from classdict_tf.translation.budget import Budget
from classdict_tf.translation.engine import Engine, Source, Translation
from classdict_tf.translation.results import Result


class Version(NamedTuple):
    """One translation of a sentence, with its carriers still in it."""

    source: Source
    translation: Translation
    # Puts the names back into any translation of `source`. It gives None if one was lost.
    finish: Callable[[Translation], Result | None]


class Settled(NamedTuple):
    """A sentence's chosen result, before a word model revises it."""

    result: Result
    # The chosen translation first, then the others that were made.
    versions: Sequence[Version] = ()


class WordChooser(Protocol):
    def revise(self, engine: Engine, sentences: Sequence[Settled], budget: Budget) -> list[Result]:
        """One result for each sentence, within the budget."""
        ...
