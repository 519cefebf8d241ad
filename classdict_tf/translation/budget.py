"""How many engine calls a sentence may cost. Only this module reads --calls_per_line."""

from dataclasses import dataclass

from classdict_tf.translation.engine import Capabilities

# The translation that agrees most with the others is chosen, and between two that is always a tie.
_FEWEST_TO_COMPARE = 3
# How often a sentence that loses a slot is sent again. Retries seldom help a long one.
_SHORT_SENTENCE_RETRIES, _LONG_SENTENCE_RETRIES, CLAUSE_RETRIES = 6, 4, 3
# With fewer calls than this, the last one is better spent on another carrier than on giving up.
_FEWEST_FOR_LAST_RESORT = 3


@dataclass(frozen=True)
class Budget:
    limit: int | None = None  # The most calls for a sentence; None for what its fallbacks need.
    compared: int = 1  # How many translations of a sentence with a name are compared.

    @classmethod
    def of(cls, engine: Capabilities, calls_per_line: int = 0) -> "Budget":
        if not calls_per_line:
            return cls(None, engine.translations_compared)
        return cls(calls_per_line, calls_per_line if calls_per_line >= _FEWEST_TO_COMPARE else 1)

    def allows(self, calls: int) -> bool:
        """Whether a sentence may cost this many calls."""
        return self.limit is None or calls <= self.limit

    @property
    def allows_retry(self) -> bool:
        return self.allows(2)

    @property
    def allows_last_resort(self) -> bool:
        return self.allows(_FEWEST_FOR_LAST_RESORT)

    @property
    def allows_parts(self) -> bool:
        """Whether parts of a sentence may be sent as well: its clauses, or its marked words."""
        return self.limit is None

    def retries_for(self, slots: int, is_short: bool) -> int:
        """How often a sentence may be sent again, if there is no limit. Each slot may be lost."""
        return _SHORT_SENTENCE_RETRIES + slots if is_short else _LONG_SENTENCE_RETRIES
