"""Translating documents with an engine and a dictionary."""

import copy
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from classdict_tf.dictionary.entries import Mention
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.runtime.arguments import strings
from classdict_tf.settings import Naming
from classdict_tf.settings.translating import AS_WRITTEN
from classdict_tf.text.japanese import MAX_CHARACTERS
from classdict_tf.text.opaque.pieces import NESTED
from classdict_tf.translation.document import Document, Sentence
from classdict_tf.translation.engine import Engine
from classdict_tf.translation.finders import Finders
from classdict_tf.translation.lines import Line
from classdict_tf.translation.one_english import with_one_english
from classdict_tf.translation.plans import AsWrittenFirst, Pending, StandInsFirst
from classdict_tf.translation.results import Result
from classdict_tf.translation.scheduler import Job, Scheduler, together
from classdict_tf.translation.stand_ins import StandIns
from classdict_tf.translation.strategy import Strategy, strategy_for
from classdict_tf.translation.wording import WordChooser
from classdict_tf.translation.wrappers import complete

# Lone surrogates, which undecodable bytes become, and the character that marks nested spans.
_INVALID = re.compile(f"[\ud800-\udfff{NESTED}]")
_Plan = StandInsFirst | AsWrittenFirst


class Change(NamedTuple):
    """A line that two dictionaries translate differently."""

    row: int  # The line's index in the input.
    before: Result
    after: Result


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
        self._stand_ins, self._strategy = StandIns(classes), strategy or strategy_for(engine)
        self._words = words

    def using(
        self,
        dictionary: Dictionary,
        classes: Sequence[WordClass] | None = None,
        engine: Engine | None = None,
    ) -> "Translator":
        """A translator with another dictionary, and perhaps other classes or another engine."""
        other = copy.copy(self)
        other.dictionary = dictionary
        if classes:
            other._stand_ins = StandIns(classes)
        if engine:
            other.engine = complete(engine)
        return other

    def under(self, strategy: Strategy) -> "Translator":
        """The same translator with another strategy for getting names through the engine."""
        other = copy.copy(self)
        other._strategy = strategy
        return other

    def without_names(self) -> "Translator":
        """The same translator with no dictionary and no guesses, to compare with."""
        strategy = replace(self._strategy, naming=Naming(unlisted_names=False))
        return self.under(strategy).using(Dictionary())

    def translate(
        self,
        lines: Iterable[str],
        dictionary: Dictionary | None = None,
        context: Sequence[str] = (),
    ) -> Iterator[Result]:
        """One result for each line, in order. A line that fails has an `error` and no text.

        The lines are one document, and `context` is Japanese that comes before it. A line break at
        the end of a line is dropped, so an open file can be given.
        """
        document = Document.of_lines(strings(lines, "lines"), context)
        return (result for _, result in self.translate_document(document, dictionary))

    def translate_document(
        self, document: Document, dictionary: Dictionary | None = None
    ) -> Iterator[tuple[str, Result]]:
        """Each segment's id and result, in order. `dictionary` replaces the translator's own.

        A line break in a segment is kept, and the text on each side of it is translated separately.
        """
        plan = self._plan(dictionary or self.dictionary, list(strings(document.context, "context")))
        return self._run((key, _job(text, plan)) for key, text in document.segments)

    def translate_batches(
        self, batches: Iterable[Sequence[str]]
    ) -> Iterator[Iterator[tuple[str, Result]]]:
        """For one document that arrives in parts: each batch's lines with their results.

        Nothing is read ahead, so a batch can be answered before the next one is written.
        """
        plan = self._plan(self.dictionary)
        return (self._run((line, _job(line, plan)) for line in batch) for batch in batches)

    def translate_each(self, lines: Iterable[tuple[str, Dictionary]]) -> Iterator[Result]:
        """As `translate`, but each line is a document of its own, with its own dictionary."""
        jobs = (("", _job(text, self._plan(dictionary))) for text, dictionary in lines)
        return (result for _, result in self._run(jobs))

    def changes(self, lines: Iterable[str], old: Dictionary) -> Iterator[Change]:
        """The lines that this translator's dictionary translates differently from `old`.

        Only a line to which different entries apply is sent to the engine.
        """
        lines = list(strings(lines, "lines"))
        earlier, present = self._finders(old), self._finders(self.dictionary)
        rows = [
            row
            for row, line in enumerate(lines)
            if not fault_of(line) and self._mentions(line, earlier) != self._mentions(line, present)
        ]
        touched = [lines[row] for row in rows]
        pairs = zip(list(self.translate(touched, old)), self.translate(touched), strict=True)
        for row, (before, after) in zip(rows, pairs, strict=True):
            if before.text != after.text:
                yield Change(row, before, after)

    def _finders(self, dictionary: Dictionary) -> Finders:
        return Finders(dictionary, self._strategy, self.engine.capabilities.saw_corpus)

    def _plan(self, dictionary: Dictionary, context: Sequence[str] = ()) -> _Plan:
        new_finders, engine = partial(self._finders, dictionary), self.engine.capabilities
        if self._strategy.plan == AS_WRITTEN:
            return AsWrittenFirst(new_finders, engine, self._stand_ins, context)
        return StandInsFirst(new_finders(), engine, self._stand_ins, self._strategy.budget)

    def _mentions(self, text: str, finders: Finders) -> list[tuple[str, Sequence[Mention]]]:
        sentences = Line(text, finders, self._strategy.budget).sentences
        return [(sentence.text, list(sentence.mentions)) for sentence in sentences]

    def _run(self, jobs: Iterable[tuple[str, Job[Pending]]]) -> Iterator[tuple[str, Result]]:
        results = Scheduler(self.engine).run(jobs, self._finish)
        trusts_engine = self._strategy.plan == AS_WRITTEN
        return ((key, with_one_english(result, trusts_engine)) for key, result in results)

    def _finish(self, segments: Sequence[Pending]) -> list[Result]:
        """Lets the word model revise the sentences, and puts each segment together."""
        settled = {key: value for segment in segments for key, value in segment.sentences.items()}
        revised = [value.result for value in settled.values()]
        if self._words:
            revised = self._words.revise(self.engine, list(settled.values()), self._strategy.budget)
        results = {
            key: result._replace(passed_over=key.passed_over) if key.passed_over else result
            for key, result in zip(settled, revised, strict=True)
        }
        return [segment.assemble(results) for segment in segments]


def _job(text: str, plan: _Plan) -> Job[Pending]:
    if "\n" in text:
        return _joined([_job(line.rstrip("\r"), plan) for line in text.split("\n")])
    if fault := fault_of(text):
        return _refused(fault)
    return plan.job(text)


def _refused(cause: str) -> Job[Pending]:
    yield from ()
    return Pending.of(Result("", error=cause))


def _joined(jobs: Sequence[Job[Pending]]) -> Job[Pending]:
    """The job for a segment of several lines."""
    lines = yield from together(jobs)

    def assemble(results: Mapping[Sentence, Result]) -> Result:
        parts = [line.assemble(results) for line in lines]
        return Result.joined("\n".join(part.text for part in parts), parts)

    sentences = {key: value for line in lines for key, value in line.sentences.items()}
    return Pending(sentences, assemble)
