"""Restoring capitals to lower-cased English."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from classdict_tf.runtime.arrays import Array
from classdict_tf.text.english import SENTENCE_ENDS, capitalise
from classdict_tf.text.sentences import Sentences

_OPENERS = SENTENCE_ENDS | {'"'}
# Every spelling gets this small count, and a lower-case one gets it twice, so that it wins a tie.
_TIE_BREAK = 1e-3
_MIN_PAIR_COUNT = 2  # The case of a pair that occurs once may be an accident.
# A word that occurs this often, yet only ever starts sentences, is no name: "Hello".
_FREQUENT_COUNT = 20


@dataclass(frozen=True)
class Recaser:
    """Gives a word its usual case, or the case that it takes after a particular word."""

    usual: dict[str, str] = field(default_factory=lambda: {"i": "I"})  # Where not lower case.
    pairs: dict[str, str] = field(default_factory=dict)  # "new york": "New York".

    @classmethod
    def train(cls, english: Sentences) -> "Recaser":
        cased, lower = english.words, english.rewritten(str.lower)
        inner = np.flatnonzero(~sentence_starts(english))
        # A capital at the start of a sentence says little, but is all there is for some names.
        tie_breaks = _TIE_BREAK * np.array([1 + word.islower() for word in english.vocabulary])
        votes = np.bincount(cased[inner], minlength=len(english.vocabulary)) + tie_breaks
        lower_of = np.zeros(len(english.vocabulary), np.int64)
        lower_of[cased] = lower.words
        usual = np.zeros(len(lower.vocabulary), np.int64)
        winners = _winners(lower_of, votes)
        usual[lower_of[winners]] = winners
        seen = np.bincount(lower.words, minlength=len(usual))
        inner_seen = np.bincount(lower.words[inner], minlength=len(usual))

        size = len(english.vocabulary)
        firsts = inner[:-1][np.diff(inner) == 1]
        keys, counts = np.unique(
            cased[firsts].astype(np.int64) * size + cased[firsts + 1], return_counts=True
        )
        best = _winners(lower_of[keys // size] * size + lower_of[keys % size], counts)
        left, right = np.divmod(keys[best[counts[best] >= _MIN_PAIR_COUNT]], size)
        unusual = (usual[lower_of[left]] != left) | (usual[lower_of[right]] != right)

        spell = english.vocabulary
        trusted = usual[(inner_seen > 0) | (seen < _FREQUENT_COUNT)]
        words = [spell[word] for word in trusted.tolist() if spell[word] != spell[word].lower()]
        pairs = [
            f"{spell[a]} {spell[b]}" for a, b in zip(left[unusual], right[unusual], strict=True)
        ]
        return cls({w.lower(): w for w in ["I", *words]}, {p.lower(): p for p in pairs})

    def recase(self, tokens: Sequence[str]) -> list[str]:
        """Tokens that already have a capital keep their case."""
        words = [self.usual.get(token, token) for token in tokens]
        for index in range(1, len(tokens)):
            if pair := self.pairs.get(f"{tokens[index - 1]} {tokens[index]}"):
                words[index - 1], words[index] = pair.split(" ")
        return words


def capitalise_sentences(tokens: Sequence[str]) -> list[str]:
    words, starting = list(tokens), True
    for index, word in enumerate(words):
        if starting and word[0].isalnum():
            words[index], starting = capitalise(word), False
        elif word in SENTENCE_ENDS:
            starting = True
    return words


def sentence_starts(english: Sentences) -> Array:
    """bool [tokens]: where any word would have a capital."""
    opens = np.array([word in _OPENERS for word in english.vocabulary], bool)
    starts = np.roll(opens[english.words], 1)
    starts[english.offsets[:-1][english.lengths > 0]] = True
    return starts


def _winners(groups: Array, votes: Array) -> Array:
    """The index of the item with the most votes in each group."""
    order = np.lexsort((-votes, groups))
    return order[np.diff(groups[order], prepend=-1) != 0]
