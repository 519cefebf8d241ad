"""Word classes and their stand-ins."""

from dataclasses import dataclass

FORMS = ("", "male", "female", "plural")


@dataclass(frozen=True)
class StandIn:
    """A word that the engine translates well, sent to it in a name's place."""

    ja: str
    en: str
    form: str = ""  # One of FORMS.


@dataclass(frozen=True)
class WordClass:
    name: str
    stand_ins: tuple[StandIn, ...]  # In order of preference.
    cues: tuple[str, ...] = ()  # Words that mark a name as one of this class: Inn, 旅館.
