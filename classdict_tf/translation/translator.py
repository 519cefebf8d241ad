"""Translating lines of raw text with a dictionary."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.runtime.arguments import strings
from classdict_tf.settings import Translating
from classdict_tf.text.japanese import MAX_CHARACTERS
from classdict_tf.text.span_patterns import NESTED
from classdict_tf.translation.engine import Engine
from classdict_tf.translation.lines import Line
from classdict_tf.translation.results import Result
from classdict_tf.translation.slots import Strategy
from classdict_tf.translation.substitution import ClassTranslator
from classdict_tf.translation.wording import WordChooser
from classdict_tf.translation.wrappers import complete

# The translation that agrees most with the others is chosen, and between two that is always a tie.
_FEWEST_TO_COMPARE = 3
# Lone surrogates, which undecodable bytes become, and the character that marks nested spans.
_INVALID = re.compile(f"[\ud800-\udfff{NESTED}]")


class Change(NamedTuple):
    """A line that two dictionaries translate differently."""

    row: int  # The line's index in the input.
    before: Result
    after: Result


def strategy_for(engine: Engine, settings: Translating = Translating()) -> Strategy:
    calls = settings.calls_per_line
    compared = calls if calls >= _FEWEST_TO_COMPARE else 1
    return Strategy(
        compared if calls else complete(engine).capabilities.translations_compared,
        calls,
        honorifics=settings.honorifics,
    )


def fault_of(line: str) -> str:
    """The reason why a line cannot be translated, or an empty string if it can."""
    if len(line) > MAX_CHARACTERS:
        return f"a line may have {MAX_CHARACTERS:,} characters, and this has more"
    return "it is not valid text; check its encoding" if _INVALID.search(line) else ""


class Translator:
    """An engine together with a dictionary. `open_translator` makes one from a work directory."""

    def __init__(
        self,
        engine: Engine,
        classes: Sequence[WordClass],
        dictionary: Dictionary | None = None,
        strategy: Strategy | None = None,
        words: WordChooser | None = None,
    ) -> None:
        """`classes` must have the stand-ins that were fitted to the engine."""
        self.engine, self.dictionary = complete(engine), dictionary or Dictionary()
        self._classes, self._strategy = classes, strategy or strategy_for(engine)
        self._words = words
        self._translator = ClassTranslator(self.engine, classes, self._strategy, words)

    def using(
        self, dictionary: Dictionary, classes: Sequence[WordClass] | None = None
    ) -> "Translator":
        """A translator with the same engine and another dictionary, or other classes too."""
        classes = classes or self._classes
        return Translator(self.engine, classes, dictionary, self._strategy, self._words)

    def under(self, strategy: Strategy) -> "Translator":
        """The same translator with another strategy for getting names through the engine."""
        return Translator(self.engine, self._classes, self.dictionary, strategy, self._words)

    def translate(self, lines: Iterable[str]) -> Iterator[Result]:
        """One result for each line, in order. A line that fails has an `error` and no text.

        A line break at the end is dropped, so an open file can be given. One inside is kept, and
        the text on each side of it is translated separately.
        """
        ahead, texts = itertools.tee(t.rstrip("\r\n").split("\n") for t in strings(lines, "lines"))
        results = self.translate_each(
            (part.rstrip("\r"), self.dictionary) for parts in ahead for part in parts
        )
        return (_joined([next(results) for _ in parts]) for parts in texts)

    def translate_each(self, jobs: Iterable[tuple[str, Dictionary]]) -> Iterator[Result]:
        """As `translate`, with a dictionary for each line."""
        ahead, lines = itertools.tee(itertools.starmap(self._line, jobs))
        results = self._translator.translate_all(
            request for line in ahead if isinstance(line, Line) for request in line.requests
        )
        return (line.assemble(results) if isinstance(line, Line) else line for line in lines)

    def changes(self, lines: Iterable[str], old: Dictionary) -> Iterator[Change]:
        """The lines that this translator's dictionary translates differently from `old`.

        Only a line to which different entries apply is sent to the engine.
        """
        lines = list(strings(lines, "lines"))
        rows = [
            row
            for row, line in enumerate(lines)
            if self._requests(line, old) != self._requests(line, self.dictionary)
        ]
        touched = [lines[row] for row in rows]
        earlier = list(self.using(old).translate(touched))
        for row, before, after in zip(rows, earlier, self.translate(touched), strict=True):
            if before.text != after.text:
                yield Change(row, before, after)

    def _requests(self, text: str, dictionary: Dictionary) -> object:
        line = self._line(text, dictionary)
        return line.requests if isinstance(line, Line) else None

    def _line(self, text: str, dictionary: Dictionary) -> Line | Result:
        """The line split into requests, or a failed Result if it cannot be translated."""
        if fault := fault_of(text):
            return Result("", error=fault)
        return Line(
            text, dictionary, self.engine.capabilities.saw_corpus, self._strategy.most_calls
        )


def _joined(parts: Sequence[Result]) -> Result:
    return parts[0] if len(parts) == 1 else Result.joined("\n".join(p.text for p in parts), parts)
