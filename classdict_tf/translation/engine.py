"""What classdict needs of a translation system."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from classdict_tf.runtime.files import fingerprint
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


class Term(NamedTuple):
    """A name of the source with its English, for an engine that can be told of it."""

    ja: str
    en: str
    form: str = ""  # male, female or plural, if known.


class Source(NamedTuple):
    text: str  # Raw Japanese: the engine does its own normalising and tokenising.
    marks: Sequence[Mark] = ()  # In order, without overlaps.
    # The hints. They are set only for an engine that `reads_hints`.
    terms: Sequence[Term] = ()
    context: Sequence[str] = ()  # The Japanese that comes before the text, not to be translated.


class Translation(NamedTuple):
    text: str  # Cased and detokenised.
    places: Sequence[Sequence[Span]] | None = None  # The words that each mark became, if known.
    score: float | None = None  # The mean log-probability of its tokens, if known.
    alternatives: Sequence["Translation"] = ()  # The rest of an n-best list, best first.
    error: str = ""  # Why this one source has no translation.


@dataclass(frozen=True)
class Capabilities:
    """What an engine can do, and how it likes to be called."""

    threads: int = 1  # How many calls of `translate` may run at once.
    batch_size: int = 128  # The most sources that one call should be given.
    smallest_batch: int = 1  # A small job is spread over the threads in calls of no fewer sources.
    # How many translations of a sentence with a name are worth comparing. See docs/evaluation.md.
    translations_compared: int = 5
    saw_corpus: bool = False  # Whether it was trained on the work directory's corpus.
    reads_marks: bool = False  # Whether the marks of a source affect its translation.
    enforces_marks: bool = False  # Whether a mark's span always gives the mark's English.
    reads_hints: bool = False  # Whether the terms and the context of a source affect it.
    is_hosted: bool = False  # Whether it is a large service: slow to reach, and probably paid.


class Engine(Protocol):
    """A translation system. Only `translate` is required; the other members have defaults.

    An engine may also have the methods that `optional_methods.py` and `rewording.py` describe.
    """

    capabilities: Capabilities = Capabilities()

    @property
    def identity(self) -> str:
        """Changes when the engine does. Labels and cached answers belong to one identity."""
        return fingerprint([answer.text for answer in self.translate(list(map(Source, PROBES)))])

    def translate(self, sources: Sequence[Source]) -> list[Translation]:
        """One translation for each source."""
        ...

    def close(self) -> None:
        """Frees whatever the engine holds outside this process."""
        return

    if not TYPE_CHECKING:  # It would hide a misspelt attribute from a type checker.

        def __getattr__(self, name):
            """Each capability can be read as an attribute too."""
            if name in Capabilities.__dataclass_fields__:
                return getattr(self.capabilities, name)
            return object.__getattribute__(self, name)


class SupportsTranslate(Protocol):
    """The least that your own engine needs. `Engine` lists the optional members."""

    def translate(self, sources: list[Source], /) -> Iterable[Translation]:
        """One translation for each source, in order."""
