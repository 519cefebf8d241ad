"""Translating lines of raw text with a dictionary."""

import re
from collections.abc import Iterable, Iterator, Sequence

from classdict_tf.dictionary.entries import Dictionary, Mention
from classdict_tf.parallel import chunks, map_threads
from classdict_tf.text.spans import Span
from classdict_tf.translation.engine import Engine
from classdict_tf.translation.substitution import ClassTranslator, Request, Result
from classdict_tf.word_classes import WordClass

_LINES_PER_JOB = 64
_LONG_LINE = 120  # Characters. A longer line is translated a sentence at a time.
_LONGEST_PIECE = 1000
_SENTENCE = re.compile(
    rf".{{1,{_LONGEST_PIECE}}}?(?:[。！？!?]+(?![。！？!?」』）)])|\Z)|.{{1,{_LONGEST_PIECE}}}",
    re.DOTALL,
)


class Translator:
    def __init__(
        self, engine: Engine, classes: Sequence[WordClass], dictionary: Dictionary | None = None
    ) -> None:
        self._translator = ClassTranslator(engine, classes)
        self._dictionary = dictionary or Dictionary()

    def translate(self, lines: Iterable[str]) -> Iterator[Result]:
        """One result for each line, in order."""
        jobs = chunks(lines, _LINES_PER_JOB)
        for results in map_threads(self._translate, jobs, self._translator.engine.threads):
            yield from results

    def _translate(self, lines: list[str]) -> list[Result]:
        groups = [_sentences(line, self._dictionary.mentions(line)) for line in lines]
        results = iter(
            self._translator.translate([request for group in groups for request in group])
        )
        parts = ([next(results) for _ in group] for group in groups)
        return [
            Result(" ".join(p.text for p in part if p.text), [n for p in part for n in p.names])
            for part in parts
        ]


def _sentences(line: str, mentions: Sequence[Mention]) -> list[Request]:
    """Cuts a long line into sentences, but never through a name."""
    ends = (
        [piece.end() for piece in _SENTENCE.finditer(line)]
        if len(line) > _LONG_LINE
        else [len(line)]
    )
    ends = [end for end in ends if not any(m.span.start < end < m.span.end for m in mentions)]
    return [
        Request(
            line[start:end],
            [
                Mention(Span(span.start - start, span.end - start), entry)
                for span, entry in mentions
                if start <= span.start < end
            ],
        )
        for start, end in zip([0, *ends], ends, strict=False)
    ]
