"""Finding a sentence's names and protected spans, under one rule for overlaps."""

from collections.abc import Sequence

from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.text.protected import Protected
from classdict_tf.text.spans import Span
from classdict_tf.translation.document import Sentence
from classdict_tf.translation.strategy import Strategy


class Finders:
    """Annotates the sentences of one document, in their order."""

    def __init__(
        self,
        dictionary: Dictionary,
        strategy: Strategy = Strategy(),
        engine_saw_corpus: bool = False,
    ) -> None:
        self.strategy = strategy
        self._dictionary, self._engine_saw_corpus = dictionary, engine_saw_corpus

    def spellings(self, text: str) -> list[Span]:
        """Where a listed name may be. A line is never cut into sentences there."""
        return self._dictionary.spellings(text)

    def annotate(self, text: str, protected: Sequence[Protected] = ()) -> Sentence:
        """The sentence with its names, and with those of its protected spans that remain.

        The rule for overlaps: a listed name takes in any protected span that it covers, as AKB48
        does its number. A name that would cut into a protected span does not apply.
        """
        spans = [item.span for item in protected]
        mentions, passed_over = self._dictionary.look_up(text, spans, self._engine_saw_corpus)
        if mentions:
            names = [mention.span for mention in mentions]
            protected = [item for item in protected if not any(map(item.span.overlaps, names))]
        return Sentence(text, mentions, protected, passed_over)
