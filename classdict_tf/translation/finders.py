"""Finding a sentence's names and protected spans, under one rule for overlaps."""

from collections.abc import Sequence

from classdict_tf.dictionary.guessing import UnlistedNames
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
        self._unlisted = UnlistedNames(strategy.naming) if strategy.naming.unlisted_names else None

    def spellings(self, text: str) -> list[Span]:
        """Where a listed name may be, or a guess that matters. No sentence ends there."""
        unlisted = self._unlisted.spellings(text) if self._unlisted else []
        return [*self._dictionary.spellings(text), *unlisted]

    def annotate(self, text: str, protected: Sequence[Protected] = ()) -> Sentence:
        """The sentence with its names, and with those of its protected spans that remain.

        The rule for overlaps: a listed name takes in any protected span that it covers, as AKB48
        does its number. A name that would cut into a protected span does not apply. An unlisted
        name takes what the dictionary leaves, and a protected span only where no value is lost.
        """
        spans = [item.span for item in protected]
        listed = self._dictionary.look_up(text, spans, self._engine_saw_corpus)
        mentions = listed.mentions
        if self._unlisted and (guessed := self._unlisted.find(text, listed, spans)):
            mentions = sorted([*mentions, *guessed], key=lambda mention: mention.span)
        if mentions:
            names = [mention.span for mention in mentions]
            protected = [item for item in protected if not any(map(item.span.overlaps, names))]
        return Sentence(text, mentions, protected, listed.passed_over)
