"""Checking a finished translation for what its stand-ins and placeholders left behind."""

from collections.abc import Sequence

from classdict_tf.lexicon.word_classes import StandIn, WordClass
from classdict_tf.text.english import find_phrase
from classdict_tf.text.name_words import HEADS
from classdict_tf.translation.locating import find_carrier
from classdict_tf.translation.results import Method, Result
from classdict_tf.translation.slots import Carrier


class JunkFinder:
    def __init__(self, classes: Sequence[WordClass]) -> None:
        self._stand_ins = {s.ja: s for word_class in classes for s in word_class.stand_ins}

    def find(self, result: Result, expected: str) -> list[str]:
        """The words of the translation that are carriers, or garbled copies of them.

        Words that are in `expected`, which may be a reference translation, do not count.
        """
        expected = " ".join([expected, *(name.entry.en for name in result.names)])
        words = []
        # A head word after the name is no junk, even if it was the carrier: Heathrow Airport.
        heads = {
            at.end + 1 for name in result.names for at in find_phrase(name.entry.en, result.text)
        }
        for _, method, sent in result.names:
            stand_in = self._stand_ins.get(sent, StandIn(sent, sent) if sent.isascii() else None)
            if stand_in and method not in (Method.ITSELF, Method.REPAIRED, Method.INLINE):
                exact, garbled = find_carrier(Carrier(stand_in, method), result.text, expected)
                words += [
                    at.of(result.text)
                    for at in (*exact, *garbled)
                    if not (sent in HEADS and at.start in heads)
                ]
        return [word for word in words if not find_phrase(word, expected)]
