"""Asking an engine for a translation that has a certain word."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, cast

from classdict_tf.text.spans import Span
from classdict_tf.translation.engine import Engine, Mark, Source, Translation


class Rewording(NamedTuple):
    """A request to translate a source again, so that one of its words gives a certain English."""

    source: Source
    translation: Translation  # What the engine gave, which lacks that English.
    span: Span  # The word. It overlaps no mark.
    # The acceptable English forms, each with its probability, the likeliest first.
    forms: Mapping[str, float]
    kept: Sequence[Mark] = ()  # The choices of earlier rewordings, which must stay.

    def marked(self, english: str) -> Source:
        """The source, with a mark for this word and for those that are kept."""
        marks = (*self.source.marks, *self.kept, Mark(self.span, english))
        return self.source._replace(marks=tuple(sorted(marks)))

    def unmarked(self, translation: Translation) -> Translation:
        """A translation of `marked`, with places for the source's own marks only."""
        places = zip(self.marked("").marks, translation.places or (), strict=False)
        own = [place for mark, place in places if mark in self.source.marks]
        return Translation(translation.text, translation.places and own, error=translation.error)


class Reworded(NamedTuple):
    translation: Translation
    cost: float | None = None  # How much less likely the engine finds it, in nats, if known.


class SupportsRewording(Protocol):
    def reword(self, requests: Sequence[Rewording]) -> list[list[Reworded]]:
        """For each request, candidate translations."""


def reword(engine: Engine, requests: Sequence[Rewording]) -> list[list[Reworded]]:
    """For each request, candidate translations; none if the engine cannot be given a word."""
    if hasattr(engine, "reword"):
        return cast(SupportsRewording, engine).reword(requests)
    if not engine.capabilities.enforces_marks:
        return [[] for _ in requests]
    answers = engine.translate([request.marked(next(iter(request.forms))) for request in requests])
    return [[Reworded(r.unmarked(a))] for r, a in zip(requests, answers, strict=True)]
