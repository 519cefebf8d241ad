"""How many engine calls a sentence may cost. Only this module reads --calls_per_line."""

from dataclasses import dataclass

from classdict_tf.translation.engine import Capabilities

# The translation that agrees most with the others is chosen, and between two that is always a tie.
_FEWEST_TO_COMPARE = 3
# The calls that a sentence may spend on fallbacks, beyond the translations that are compared. A
# protected span has fewer carriers that are worth trying.
_NAME_FALLBACKS, _SPAN_FALLBACKS = 7, 4
# Each slot after the first adds calls, as it too may be lost. The cap bounds a sentence's cost.
_FALLBACKS_PER_SLOT, MOST_SLOTS_COUNTED = 3, 4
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

    def calls_for(self, slots: int, has_name: bool, compared: int) -> int:
        """The calls for a sentence with this many slots, of which `compared` go to comparing."""
        if self.limit is not None:
            return self.limit
        fallbacks = _NAME_FALLBACKS if has_name else _SPAN_FALLBACKS
        return compared + fallbacks + _FALLBACKS_PER_SLOT * (min(slots, MOST_SLOTS_COUNTED) - 1)
