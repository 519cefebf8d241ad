"""What classdict needs of a translation system."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from classdict_tf.text.spans import Span

# An engine that answers these differently has changed.
PROBES = (
    "明日の朝、駅の近くのホテルで会いましょう。",
    "この小包をカナダに送るには、いくらかかりますか。",
    "田中さんは雨が降っていたにもかかわらず、傘を持たずに出かけたらしい。",
    "現在の本堂は、火災で焼失したのち江戸時代に再建されたものである。",
)


class Mark(NamedTuple):
    """A stretch of the source whose translation will be looked for."""

    span: Span
    english: str = ""  # What it should become, if known. An engine may enforce this or ignore it.
    is_stand_in: bool = False  # It should then bring no other words along.


class Source(NamedTuple):
    text: str  # Raw Japanese: the engine does its own normalising and tokenising.
    marks: Sequence[Mark] = ()  # In order, without overlaps.


class Translation(NamedTuple):
    text: str  # Cased and detokenised.
    places: Sequence[Sequence[Span]] | None = None  # The words that each mark became, if known.


class Engine(Protocol):
    """It may also have a `batch_size`: the number of sources that it likes in one call."""

    threads: int  # How many calls of `translate` may run at once.

    def translate(self, sources: Sequence[Source]) -> list[Translation]:
        """One translation for each source, whatever else is in the batch."""
        ...


def batch_size(engine: Engine, default: int) -> int:
    return getattr(engine, "batch_size", default)
