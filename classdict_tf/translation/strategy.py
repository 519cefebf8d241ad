"""How names and protected spans are found, and got through an engine."""

import re
from dataclasses import dataclass

from classdict_tf.settings import Naming, Translating
from classdict_tf.settings.translating import STAND_INS
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.engine import Engine
from classdict_tf.translation.results import Method
from classdict_tf.translation.wrappers import complete


@dataclass(frozen=True)
class Strategy:
    budget: Budget = Budget()
    plan: str = STAND_INS  # Or AS_WRITTEN.
    leaves_class: bool = True  # Whether a lost name may be carried by another class, or inline.
    first_method: Method = Method.STAND_IN  # An evaluation's baselines use PASTED or INLINE.
    honorifics: str = "drop"
    protect: tuple[re.Pattern[str], ...] = ()  # The user's own codes.
    naming: Naming = Naming(unlisted_names=False)  # So an evaluation or a label guesses nothing.


def strategy_for(
    engine: Engine, settings: Translating = Translating(), naming: Naming = Strategy.naming
) -> Strategy:
    budget = Budget.of(complete(engine).capabilities, settings.calls_per_line)
    return Strategy(
        budget, honorifics=settings.honorifics, protect=settings.patterns(), naming=naming
    )
