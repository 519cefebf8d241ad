"""What is translated: a document of segments, and the annotated sentences that they hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from classdict_tf.dictionary.entries import Mention
from classdict_tf.dictionary.lookup import PassedOver
from classdict_tf.text.protected import Protected
from classdict_tf.text.spans import Span


class Segment(NamedTuple):
    """A line, a subtitle or a paragraph. Any markup in its text is kept as it is."""

    id: str
    text: str


class Document(NamedTuple):
    segments: Iterable[Segment]  # In reading order. They are read once, as they are needed.
    context: Sequence[str] = ()  # Japanese that comes before them, and is not translated.

    @classmethod
    def of_lines(cls, lines: Iterable[str], context: Sequence[str] = ()) -> "Document":
        """Each line's id is its number. A line break at its end is dropped."""
        numbered = enumerate(lines, 1)
        return cls((Segment(str(n), line.rstrip("\r\n")) for n, line in numbered), context)


@dataclass(frozen=True, eq=False, slots=True)
class Sentence:
    """A sentence without its markup. Its annotations are in order, and none overlaps another.

    Sentences are compared by identity, so each one is the key of its own result.
    """

    text: str
    mentions: Sequence[Mention] = ()
    protected: Sequence[Protected] = ()
    passed_over: Sequence[PassedOver] = ()

    @property
    def spans(self) -> list[Span]:
        """Where its mentions are, and then where its protected spans are."""
        return [*(m.span for m in self.mentions), *(item.span for item in self.protected)]

    def part(self, spans: Sequence[Span]) -> "Sentence":
        """These stretches of the sentence, joined."""
        text, mentions, protected = "", [], []
        for span in spans:
            shift = len(text) - span.start
            mentions += [
                mention._replace(span=mention.span.shifted(shift))
                for mention in self.mentions
                if span.covers(mention.span)
            ]
            protected += [
                item._replace(span=item.span.shifted(shift))
                for item in self.protected
                if span.covers(item.span)
            ]
            text += span.of(self.text)
        return Sentence(text, mentions, protected)
