"""Translating lines of raw text with a dictionary."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from classdict_tf.dictionary.entries import Mention
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.text.spans import Span
from classdict_tf.translation.engine import Engine
from classdict_tf.translation.substitution import ClassTranslator, Request, Result
from classdict_tf.word_classes import WordClass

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
        self._engine, self._classes = engine, classes
        self._translator = ClassTranslator(engine, classes)
        self._dictionary = dictionary or Dictionary()

    def using(self, dictionary: Dictionary) -> "Translator":
        """A translator with the same engine and another dictionary."""
        return Translator(self._engine, self._classes, dictionary)

    def changes(
        self, lines: Sequence[str], old: Dictionary
    ) -> Iterator[tuple[int, Result, Result]]:
        """The index of each line that `old` translates otherwise, with the old and new result."""
        rows = [
            i
            for i, line in enumerate(lines)
            if old.mentions(line) != self._dictionary.mentions(line)
        ]
        touched = [lines[row] for row in rows]
        earlier = list(self.using(old).translate(touched))
        for row, before, after in zip(rows, earlier, self.translate(touched), strict=True):
            if before.text != after.text:
                yield row, before, after

    def translate(self, lines: Iterable[str]) -> Iterator[Result]:
        """One result for each line, in order."""
        ahead, groups = itertools.tee(
            _sentences(line, self._dictionary.mentions(line)) for line in lines
        )
        results = self._translator.translate_all(itertools.chain.from_iterable(ahead))
        for group in groups:
            parts = list(itertools.islice(results, len(group)))
            text = " ".join(part.text for part in parts if part.text)
            yield Result(text, [name for part in parts for name in part.names])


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
