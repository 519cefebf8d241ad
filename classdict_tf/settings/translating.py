"""Settings of translation, whatever the engine."""

import re
from dataclasses import dataclass

from classdict_tf.errors import ClassdictError
from classdict_tf.settings.groups import Group, setting

AUTO, AS_WRITTEN, STAND_INS = "auto", "as_written", "stand_ins"


@dataclass(frozen=True)
class Translating(Group):
    plan: str = setting(
        AUTO,
        "What is tried first. as_written sends a line unchanged, and repairs the names in its "
        "English. stand_ins swaps each name for a word that the engine knows. auto is as_written "
        "for a hosted engine, and for a local one whichever `run` found better.",
        choices=(AUTO, AS_WRITTEN, STAND_INS),
    )
    calls_per_line: int = setting(
        0,
        "The engine is called at most this many times for each sentence. Use 1 for an engine "
        "that charges for each call; 0 chooses by the kind of engine.",
        low=0,
        high=64,
    )
    honorifics: str = setting(
        "drop",
        "What happens to さん and 様 after a name. drop leaves them out, keep writes -san and "
        "-sama, and title writes Mr. or Ms. if the dictionary gives the person's gender.",
        choices=("drop", "keep", "title"),
    )
    protect: tuple[str, ...] = setting(
        (),
        "A regular expression for codes of your own, which must reach the English unchanged. "
        "Repeat the flag to give several.",
    )
    word_model: bool = setting(
        True, "Uses the work directory's word translation model, if `word_train` has made one."
    )
    cache_translations: bool = setting(
        False,
        "Stores the sentences and their translations in the work directory, so that none is "
        "sent to the engine twice.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.patterns()

    def patterns(self) -> tuple[re.Pattern[str], ...]:
        """`protect`, compiled."""
        try:
            return tuple(map(re.compile, self.protect))
        except re.error as error:
            cause = f"protect must be a regular expression, and {error.pattern!r} is not: {error}"
            raise ClassdictError(cause) from None
