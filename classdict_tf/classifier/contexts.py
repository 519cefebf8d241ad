"""A name in a sentence, as the classifier reads it."""

import re
from typing import NamedTuple

from classdict_tf.text.english import without_article
from classdict_tf.text.japanese import tokenize_around
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span

_NEUTRAL = [("それ は", "です 。"), ("", "は どう です か 。"), ("私 は", "が 好き です 。")]
_SPACE_IN_JAPANESE = re.compile("(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")


class Context(NamedTuple):
    """The Japanese parts are tokens with spaces between them."""

    before: str
    name: str
    after: str
    english: str  # The name's. It may be empty.

    @classmethod
    def of(cls, sentence: str, span: Span, english: str) -> "Context":
        tokens, ((start, end),) = tokenize_around(sentence, [span])
        parts = tokens[:start], tokens[start:end], tokens[end:]
        before, name, after = map(" ".join, parts)
        return cls(before, name, after, plain_english(english))

    @classmethod
    def neutral(cls, name: str, english: str) -> list["Context"]:
        """For a name with no sentence. The network has never seen a name stand quite alone."""
        alone = cls.of(name, Span(0, len(name)), english)
        return [alone._replace(before=before, after=after) for before, after in _NEUTRAL]

    @property
    def names(self) -> tuple[str, str]:
        """The name's Japanese and English."""
        return self.name.replace(" ", ""), self.english

    @property
    def sentence(self) -> str:
        return _SPACE_IN_JAPANESE.sub("", f"{self.before} {self.name} {self.after}").strip()


def plain_english(english: str) -> str:
    return without_article(normalise(english))
