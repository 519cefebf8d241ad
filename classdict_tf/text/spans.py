"""Ranges of characters or tokens."""

from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int  # Exclusive.

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def covers(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)


def covered(spans: Iterable[Span]) -> set[int]:
    """Every position that lies in one of the spans."""
    return {at for span in spans for at in range(*span)}


def splice(text: str, edits: list[tuple[Span, str]]) -> tuple[str, list[Span]]:
    """Replaces spans that don't overlap. Returns the new text, and each replacement's place."""
    pieces = []
    places = [Span(0, 0)] * len(edits)
    done = length = 0
    for index in sorted(range(len(edits)), key=edits.__getitem__):
        span, replacement = edits[index]
        length += span.start - done
        places[index] = Span(length, length + len(replacement))
        length += len(replacement)
        pieces += [text[done : span.start], replacement]
        done = span.end
    return "".join(pieces) + text[done:], places
