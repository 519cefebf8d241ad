"""Settings for the names that the dictionary lacks."""

from dataclasses import dataclass
from pathlib import Path

from classdict_tf.settings.groups import Group, setting


@dataclass(frozen=True)
class Naming(Group):
    unlisted_names: bool = setting(
        True,
        "Guesses the English of names that the dictionary lacks, and uses a guess where the engine "
        "gives no plausible form of the name. The guesses rest on JMnedict and JMdict, by the "
        "Electronic Dictionary Research and Development Group (CC BY-SA).",
    )
    name_order: str = setting(
        "given_first",
        "The order of a Japanese full name that is guessed, or whose two parts are listed apart.",
        choices=("given_first", "family_first"),
    )
    gazetteer: Path | None = setting(
        None, "A newer copy of JMnedict, in the text format of ENAMDICT. It may be compressed."
    )
