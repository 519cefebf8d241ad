"""Translating lines of raw text with a dictionary."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.errors import ClassdictError
from classdict_tf.settings import Translating
from classdict_tf.text.japanese import MAX_CHARACTERS
from classdict_tf.text.span_patterns import NESTED
from classdict_tf.translation.engine import Engine, complete
from classdict_tf.translation.lines import Line
from classdict_tf.translation.results import Result
from classdict_tf.translation.slots import Strategy
from classdict_tf.translation.substitution import ClassTranslator
from classdict_tf.translation.wording import WordChooser
from classdict_tf.word_classes import WordClass

_FEWEST_TO_COMPARE = 3  # Of two translations, neither agrees more with the other.
_INVALID = re.compile(f"[\ud800-\udfff{NESTED}]")


def strategy_for(engine: Engine, settings: Translating = Translating()) -> Strategy:
    calls = settings.calls_per_line
    compared = calls if calls >= _FEWEST_TO_COMPARE else 1
    return Strategy(
        compared if calls else complete(engine).translations_compared,
        calls,
        honorifics=settings.honorifics,
    )


def fault_of(line: str) -> str:
    """Why a line cannot be translated, if it cannot."""
    if len(line) > MAX_CHARACTERS:
        return f"a line may have {MAX_CHARACTERS:,} characters, and this has more"
    return "it is not valid text; check its encoding" if _INVALID.search(line) else ""


class Translator:
    def __init__(
        self,
        engine: Engine,
        classes: Sequence[WordClass],
        dictionary: Dictionary | None = None,
        strategy: Strategy | None = None,
        words: WordChooser | None = None,
    ) -> None:
        """`classes` have the stand-ins that were fitted to the engine."""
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
        return Translator(self.engine, self._classes, self.dictionary, strategy, self._words)

    def translate(self, lines: Iterable[str]) -> Iterator[Result]:
        """One result for each line, in order. A line that fails has an `error` and no text."""
        if isinstance(lines, str):
            raise ClassdictError("translate takes a list of lines, not one string")
        return self.translate_each((line, self.dictionary) for line in lines)

    def translate_each(self, jobs: Iterable[tuple[str, Dictionary]]) -> Iterator[Result]:
        """As `translate`, with a dictionary for each line."""
        ahead, lines = itertools.tee(itertools.starmap(self._line, jobs))
        results = self._translator.translate_all(
            request for line in ahead if isinstance(line, Line) for request in line.requests
        )
        return (line.assemble(results) if isinstance(line, Line) else line for line in lines)

    def changes(
        self, lines: Sequence[str], old: Dictionary
    ) -> Iterator[tuple[int, Result, Result]]:
        """The index of each line that `old` translates otherwise, with the old and new result."""
        rows = [
            row
            for row, line in enumerate(lines)
            if self._applied(line, old) != self._applied(line, self.dictionary)
        ]
        touched = [lines[row] for row in rows]
        earlier = list(self.using(old).translate(touched))
        for row, before, after in zip(rows, earlier, self.translate(touched), strict=True):
            if before.text != after.text:
                yield row, before, after

    def _applied(self, text: str, dictionary: Dictionary) -> object:
        line = self._line(text, dictionary)
        return line.requests if isinstance(line, Line) else None

    def _line(self, text: str, dictionary: Dictionary) -> Line | Result:
        """A Result if the line cannot be translated."""
        if fault := fault_of(text):
            return Result("", error=fault)
        return Line(text, dictionary, self.engine.saw_corpus, self._strategy.most_calls)
