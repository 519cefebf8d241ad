"""Word classes and their stand-ins."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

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


def to_plain(classes: Sequence[WordClass]) -> list[dict[str, Any]]:
    """The classes as JSON can hold them."""
    return [asdict(word_class) for word_class in classes]


def from_plain(rows: Sequence[dict[str, Any]]) -> list[WordClass]:
    return [
        WordClass(row["name"], tuple(StandIn(**s) for s in row["stand_ins"]), tuple(row["cues"]))
        for row in rows
    ]
