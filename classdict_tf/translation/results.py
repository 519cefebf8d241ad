"""What a translation gives back."""

import enum
from collections.abc import Sequence
from typing import NamedTuple

from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import PassedOver
from classdict_tf.text.faults import Fault


class Method(enum.StrEnum):
    """How a name or a protected span got into a translation."""

    ITSELF = "itself"
    REPAIRED = "repaired"
    STAND_IN = "stand_in"
    OTHER_STAND_IN = "other_stand_in"
    OTHER_CLASS = "other_class"
    PASTED = "pasted"
    INLINE = "inline"
    APPENDED = "appended"


METHOD_DESCRIPTIONS = {
    Method.ITSELF: "It was sent as it is, and came out right",
    Method.REPAIRED: "It was sent as it is, and what the engine made of it was replaced",
    Method.STAND_IN: "By its class's first usable stand-in",
    Method.OTHER_STAND_IN: "By another stand-in of its class",
    Method.OTHER_CLASS: "By a stand-in of another class",
    Method.PASTED: "Over a placeholder that the engine copied through",
    Method.INLINE: "Its English was written into the Japanese",
    Method.APPENDED: "In no certain place, usually in brackets at the end. This is a failure",
}


class Placed(NamedTuple):
    entry: Entry
    method: Method
    sent_as: str  # What the engine was given in the name's place.


class Kept(NamedTuple):
    """A protected span in a translation."""

    text: str
    kind: str
    method: Method


class Problem(NamedTuple):
    """Something of the source that the English does not keep, or that it adds."""

    kind: str  # "name" or the kind of a protected span if it was lost, and otherwise a Flaw.
    text: str
    cause: str = "was lost by the engine"

    @classmethod
    def of(cls, fault: Fault) -> "Problem":
        return cls(fault.flaw, fault.text, str(fault).removeprefix(f"{fault.text} "))

    def __str__(self) -> str:
        return f"{self.text} {self.cause}"


class WordOutcome(enum.StrEnum):
    """What became of the word model's choice for a headword."""

    PRESENT = "present"  # The translation had it anyway.
    REWORDED = "reworded"  # The engine was asked for it.
    SELECTED = "selected"  # Another translation that had been made anyway has it.
    ABSTAINED = "abstained"  # None of the headword's translations is likely enough here.
    DECLINED = "declined"  # No translation with it was expected to be better.


class ChosenWord(NamedTuple):
    headword: str
    english: str  # Its likeliest translation.
    confidence: float  # Its probability, where "none of the translations" is an outcome too.
    outcome: WordOutcome


class Result(NamedTuple):
    text: str
    names: Sequence[Placed] = ()
    protected: Sequence[Kept] = ()
    passed_over: Sequence[PassedOver] = ()
    calls: int = 0  # How many sentences the engine was sent.
    error: str = ""  # Why there is no translation.
    words: Sequence[ChosenWord] = ()
    faults: Sequence[Problem] = ()  # Those of `problems` that no method above shows.

    @classmethod
    def joined(cls, text: str, parts: Sequence["Result"]) -> "Result":
        """One result with this text for all the parts. It fails if any of them did."""
        error = next((part.error for part in parts if part.error), "")
        return cls(
            "" if error else text,
            [name for part in parts for name in part.names],
            [span for part in parts for span in part.protected],
            [entry for part in parts for entry in part.passed_over],
            sum(part.calls for part in parts),
            error,
            [word for part in parts for word in part.words],
            [fault for part in parts for fault in part.faults],
        )

    @property
    def lost_a_name(self) -> bool:
        return any(name.method is Method.APPENDED for name in self.names)

    @property
    def lost(self) -> list[str]:
        """The English of the names and protected spans that are in no certain place."""
        names = [name.entry.en for name in self.names if name.method is Method.APPENDED]
        return names + [span.text for span in self.protected if span.method is Method.APPENDED]

    @property
    def problems(self) -> list[Problem]:
        """All that a reader should be warned of. A line with none can be trusted."""
        names = [Problem("name", n.entry.en) for n in self.names if n.method is Method.APPENDED]
        spans = [Problem(s.kind, s.text) for s in self.protected if s.method is Method.APPENDED]
        return list(dict.fromkeys([*names, *spans, *self.faults]))

    def explained(self, source: str) -> dict[str, object]:
        """As `translate --explain` writes it."""

        def about(entry: Entry) -> dict[str, str]:
            return {"ja": entry.ja, "en": entry.en, "class": entry.word_class}

        def origin(entry: Entry) -> dict[str, object]:
            if entry.is_listed:
                return {"listed": True}
            return {"listed": False, "confidence": round(entry.certainty, 2)}

        return {
            "source": source,
            "translation": self.text,
            "entries": [
                {**about(entry), **origin(entry), "method": method, "sent_as": sent}
                for entry, method, sent in self.names
            ],
            "passed_over": [{**about(entry), "reason": why} for entry, why in self.passed_over],
            "protected": [span._asdict() for span in self.protected],
            "words": [word._asdict() for word in self.words],
            "engine_calls": self.calls,
            **({"problems": [p._asdict() for p in self.problems]} if self.problems else {}),
            **({"error": self.error} if self.error else {}),
        }
