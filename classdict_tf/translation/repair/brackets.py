"""A name that is given twice, the second time in brackets: Jiuzhaigou (九寨溝)."""

import re
from collections.abc import Mapping

from classdict_tf.text.japanese import JAPANESE
from classdict_tf.text.spans import Span

_BRACKETS_AFTER_A_WORD = re.compile(r"""[A-Za-z]["”]? ?[(（]([^()（）]{1,40})[)）]""")
_OPENS = re.compile("""["”]? ?[(（]["“]?""")
_CLOSES = re.compile("""["”]? ?[)）]""")


def without_glosses(japanese: str, english: str) -> str:
    """The English with spaces for the Japanese that the engine added in brackets."""

    def blanked(match: re.Match[str]) -> str:
        gloss = match[1]
        is_bracketed = any(start + gloss in japanese for start in "(（")
        is_added = JAPANESE.search(gloss) and gloss in japanese and not is_bracketed
        return match[0].replace(gloss, " " * len(gloss)) if is_added else match[0]

    return english if english.isascii() else _BRACKETS_AFTER_A_WORD.sub(blanked, english)


def would_echo(name: str, place: Span, english: str, names: Mapping[Span, str]) -> bool:
    """Whether `name` would be its own gloss at this place, given the `names` at other places."""
    pairs = (sorted([place, other]) for other in names if names[other] == name)
    return any(
        _OPENS.fullmatch(english, first.end, second.start) and _CLOSES.match(english, second.end)
        for first, second in pairs
    )
