"""Method 1: the memory's example whose characters agree best with the sentence (section 3.1)."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import LCSseq

from classdict_tf.text.japanese import analyse
from classdict_tf.word_translation.memory import Sense
from classdict_tf.word_translation.morphemes import Occurrence, find_loosely, spell, stem


@dataclass(frozen=True)
class Pattern:
    """An example from the memory, as it is matched against sentences."""

    sense: Sense
    stem: str  # The example's Japanese without its trailing function words and inflection.
    precision: float = 1.0  # The estimated probability that it is right when it matches in full.

    @classmethod
    def of(cls, headword: str, sense: Sense) -> "Pattern":
        found = find_loosely(headword, sense.ja)
        return cls(sense, stem(found.words, found.end) if found else stem(analyse(sense.ja), 0))

    def covers(self, occurrence: Occurrence) -> bool:
        """Whether the whole stem overlaps this occurrence, and not just another in the sentence."""
        start = len(spell(occurrence.words[: occurrence.start]))
        return (
            self.stem
            in occurrence.text[max(start - len(self.stem) + 1, 0) : start + len(self.stem)]
        )


@dataclass(frozen=True)
class Agreement:
    headword: str
    patterns: Sequence[Pattern]
    threshold: float = 1.0
    # Whether characters may match with gaps, as in `diff`. If not, an example matches in full or
    # not at all.
    allows_gaps: bool = True

    def best(self, occurrence: Occurrence) -> tuple[Pattern, float] | None:
        """The most similar example by equation 1, with its similarity. The longest wins a tie.

        An example is passed over if the part that agrees is shorter than the headword.
        """
        text, best, rank = occurrence.text, None, (self.threshold, 0)
        for pattern in self.patterns:
            if self.allows_gaps:
                agreeing = LCSseq.similarity(pattern.stem, text)
            elif pattern.stem in text and pattern.covers(occurrence):
                agreeing = len(pattern.stem)
            else:
                continue
            if agreeing >= len(self.headword):
                candidate = (agreeing / len(pattern.stem), len(pattern.sense.ja))
                if candidate > rank:
                    best, rank = pattern, candidate
        return (best, rank[0]) if best else None
