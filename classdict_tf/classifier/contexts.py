"""A name in its sentences, as the classifier reads it."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from classdict_tf.runtime.arrays import Array
from classdict_tf.text.english import without_article
from classdict_tf.text.japanese import tokenize_around
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span

MAX_SENTENCES = 12  # The most sentences that are pooled for one name. More change few classes.
REACH = 6  # How many words the default model reads on each side of a name. Ten do no better.
_SPACE_IN_JAPANESE = re.compile("(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")


class Context(NamedTuple):
    """A name in one sentence. The Japanese parts are tokens with spaces between them."""

    before: str
    name: str
    after: str
    english: str  # The name's English. It may be empty.

    @classmethod
    def of(cls, sentence: str, span: Span, english: str) -> "Context":
        tokens, ((start, end),) = tokenize_around(sentence, [span])
        parts = tokens[:start], tokens[start:end], tokens[end:]
        before, name, after = map(" ".join, parts)
        return cls(before, name, after, plain_english(english))

    @classmethod
    def alone(cls, name: str, english: str) -> "Context":
        """The context of a name that has no sentence."""
        return cls.of(name, Span(0, len(name)), english)

    @property
    def names(self) -> tuple[str, str]:
        """The name's Japanese and English."""
        return self.name.replace(" ", ""), self.english

    @property
    def sentence(self) -> str:
        return _SPACE_IN_JAPANESE.sub("", f"{self.before} {self.name} {self.after}").strip()


class Case(NamedTuple):
    """A name in all its sentences: a row of the `pooled` signature."""

    contexts: str  # A line for each sentence: the tokens before the name, a tab, those after it.
    name: str
    english: str

    @classmethod
    def of(cls, contexts: Sequence[Context]) -> "Case":
        lines = (f"{context.before}\t{context.after}" for context in contexts[:MAX_SENTENCES])
        return cls("\n".join(lines), contexts[0].name, contexts[0].english)


class Judgement(NamedTuple):
    """The classifier's answer for a Case."""

    word_class: str
    confidence: float
    runner_up: str
    form: str
    example: int  # The index of the sentence that best supports the class.


def plain_english(english: str) -> str:
    return without_article(normalise(english))


def judgements(outputs: Mapping[str, Array]) -> list[Judgement]:
    """One for each row of the outputs of a pooled signature."""
    keys = ["class", *Judgement._fields[1:]]
    rows = zip(*(outputs[key].tolist() for key in keys), strict=True)
    return [
        Judgement(best.decode(), confidence, second.decode(), form.decode(), example)
        for best, confidence, second, form, example in rows
    ]
