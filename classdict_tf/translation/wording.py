"""Where a word model comes in: once for each sentence, after its translation has been chosen."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from classdict_tf.translation.engine import Engine, Source, Translation
from classdict_tf.translation.results import Result


class Version(NamedTuple):
    """One translation of a sentence, with its carriers still in it."""

    source: Source
    translation: Translation
    # Puts the names back into any translation of `source`. It gives None if one was lost.
    finish: Callable[[Translation], Result | None]


class Settled(NamedTuple):
    result: Result
    versions: Sequence[Version] = ()  # The result's own, then others that were made anyway.


class WordChooser(Protocol):
    def revise(self, engine: Engine, sentences: Sequence[Settled], most_calls: int) -> list[Result]:
        """One result for each sentence. None may take more than `most_calls` in all, unless 0."""
        ...
