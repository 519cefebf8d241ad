"""What classdict needs of a translation system."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from classdict_tf.errors import ArgumentError, EngineError
from classdict_tf.files import fingerprint
from classdict_tf.text.spans import Span

# Fixed sentences that identify an engine. If most of their translations change, so has the engine.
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
    is_stand_in: bool = False  # If so, the engine should add no other words to its English.


class Source(NamedTuple):
    text: str  # Raw Japanese: the engine does its own normalising and tokenising.
    marks: Sequence[Mark] = ()  # In order, without overlaps.


class Translation(NamedTuple):
    text: str  # Cased and detokenised.
    places: Sequence[Sequence[Span]] | None = None  # The words that each mark became, if known.
    score: float | None = None  # The mean log-probability of its tokens, if known.
    alternatives: Sequence["Translation"] = ()  # The rest of an n-best list, best first.
    error: str = ""  # Why this one source has no translation.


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
        return Source(self.source.text, tuple(sorted(marks)))

    def unmarked(self, translation: Translation) -> Translation:
        """A translation of `marked`, with places for the source's own marks only."""
        places = zip(self.marked("").marks, translation.places or (), strict=False)
        own = [place for mark, place in places if mark in self.source.marks]
        return Translation(translation.text, translation.places and own, error=translation.error)


class Reworded(NamedTuple):
    translation: Translation
    cost: float | None = None  # How much less likely the engine finds it, in nats, if known.


class Engine(Protocol):
    """A translation system. Only `translate` is required; the other members have defaults."""

    threads: int = 1  # How many calls of `translate` may run at once.
    batch_size: int = 128  # The most sources that one call should be given.
    # How many translations of a sentence with a name are worth comparing. See docs/evaluation.md.
    translations_compared: int = 5
    saw_corpus: bool = False  # Whether it was trained on the work directory's corpus.
    reads_marks: bool = False  # Whether the marks of a source affect its translation.
    enforces_marks: bool = False  # Whether a mark's span always gives the mark's English.

    @property
    def identity(self) -> str:
        """Changes when the engine does. Labels and cached answers belong to one identity."""
        return fingerprint([answer.text for answer in self.translate(list(map(Source, PROBES)))])

    def translate(self, sources: Sequence[Source]) -> list[Translation]:
        """One translation for each source."""
        ...

    def translate_in_parts(self, sources: Sequence[Source]) -> Iterator[dict[int, Translation]]:
        """Yields translations by index as they are ready, so that a failure loses few."""
        yield dict(enumerate(self.translate(sources)))

    def translate_variants(self, sources: Sequence[Source]) -> list[Translation]:
        """As `translate`, for labelling, where many sources differ only in their stand-in.

        An engine may share work among them, and trade a little quality for speed.
        """
        return self.translate(sources)

    def reword(self, requests: Sequence[Rewording]) -> list[list[Reworded]]:
        """For each request, candidate translations; none if the engine cannot be given a word."""
        if not self.enforces_marks:
            return [[] for _ in requests]
        answers = self.translate(
            [request.marked(next(iter(request.forms))) for request in requests]
        )
        return [[Reworded(r.unmarked(a))] for r, a in zip(requests, answers, strict=True)]

    def stay_loaded(self) -> None:
        """Loads now whatever a first call would, and keeps it. A service calls this first."""
        self.translate([Source(PROBES[0])])

    def close(self) -> None:
        """Frees whatever the engine holds outside this process."""
        return


class CallersEngine(Engine):
    """A caller's own object, with defaults for the members that it lacks. The caller closes it."""

    reads_marks = True  # It is given the marks, so assume that it reads them.

    def __init__(self, engine: Any) -> None:
        if isinstance(engine, str) or not callable(getattr(engine, "translate", None)):
            raise ArgumentError(
                "engine must be an object with a translate method; name a program with "
                "translate_command, or a model with ctranslate2_model"
            )
        self._engine = engine
        for member in Engine.__annotations__:
            setattr(self, member, getattr(engine, member, getattr(self, member)))

    @functools.cached_property
    def identity(self) -> str:
        return str(getattr(self._engine, "identity", "") or super().identity)

    def translate(self, sources: Sequence[Source]) -> list[Translation]:
        translations = list(self._engine.translate(sources))
        if any(isinstance(translation, str) for translation in translations):
            name = type(self._engine).__name__
            raise EngineError(f"{name} must return a list of Translation(text), not of strings")
        if len(translations) != len(sources):
            counts = f"{len(translations)} translations for {len(sources)} sources"
            raise EngineError(f"{type(self._engine).__name__} gave {counts}")
        return translations


def complete(engine: Any) -> Engine:
    """The engine, wrapped if need be so that it has every member of `Engine`."""
    return engine if Engine in type(engine).__mro__ else CallersEngine(engine)
