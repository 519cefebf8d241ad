"""Mending the lines of a document, given their Japanese and their finished English."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.text.faults import Fault
from classdict_tf.translation.finders import Finders
from classdict_tf.translation.repair.repairing import CheckedName, Outcome
from classdict_tf.translation.repair.unlisted import may_need_a_guess
from classdict_tf.translation.strategy import Strategy
from classdict_tf.translation.whole_segments import SegmentReader


class RepairedLine(NamedTuple):
    id: str  # Such as "line 12", or an XLIFF unit's id.
    source: str
    original: str  # The translation as it was given.
    text: str  # The translation with its names mended.
    names: Sequence[CheckedName] = ()
    faults: Sequence[Fault] = ()  # Quantities and codes that are wrong. They are never changed.

    @property
    def problems(self) -> list[str]:
        """What is still wrong in `text`, for a person to look at."""
        unsure = (name.mention.entry for name in self.names if name.outcome is Outcome.UNSURE)
        listed = (entry for entry in unsure if entry.is_listed)
        names = dict.fromkeys(f"{entry.en} ({entry.ja}) is missing or wrong" for entry in listed)
        return [*names, *map(str, self.faults)]

    def explained(self) -> dict[str, object]:
        """As `repair --explain` writes it."""
        entries = [
            {
                "ja": name.mention.entry.ja,
                "en": name.mention.entry.en,
                "listed": name.mention.entry.is_listed,
                "outcome": name.outcome,
                "replaced": name.replaced,
                "confidence": round(name.confidence, 3),
            }
            for name in self.names
        ]
        return {
            "id": self.id,
            "source": self.source,
            "original": self.original,
            "translation": self.text,
            "entries": entries,
            "problems": self.problems,
        }


def repair_lines(
    pairs: Iterable[tuple[str, str, str]], dictionary: Dictionary, strategy: Strategy
) -> Iterator[RepairedLine]:
    """Each pair is an id, the Japanese and the English, in the document's order."""
    reader = SegmentReader(Finders(dictionary, strategy))
    listed_only = Finders(dictionary, Strategy(protect=strategy.protect))
    listed = {word for entry in dictionary.entries for word in entry.en.replace(".", "").split()}
    for id, source, original in pairs:
        # Guessing takes half of the time, so it is done only where it can change something.
        guesses = strategy.naming.unlisted_names and may_need_a_guess(source, original, listed)
        segment = reader.read(source, None if guesses else listed_only)
        yield RepairedLine(id, source, original, *segment.check(original))
