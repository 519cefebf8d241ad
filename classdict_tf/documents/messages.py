"""A program's strings, with their printf arguments and ICU choices."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from classdict_tf.documents.parsed import Parsed, line_pieces
from classdict_tf.documents.passages import (
    NUMBERED_ARGUMENT,
    Code,
    Part,
    Piece,
    Role,
    Translations,
    rendered,
)

_PRINTF = re.compile(r"%%|%(?=[-+0#]?\d{0,2}(?:\.\d)?l{0,2}[sdifuxX@](?![A-Za-z]))")
# The syntax of a choice in ICU's MessageFormat: {n, plural, one {…} other {…}}.
_CHOICE = r"\{\s*+\w++\s*+,\s*+(?:plural|select|selectordinal)\s*+,[^{}]*+\{"
_CHOICE_START = re.compile(_CHOICE)
_CHOICE_SYNTAX = re.compile(rf"({_CHOICE}|\{{[^{{}}]*+\}}|#|\}}\s*+[=\w]++\s*+\{{|\}})")


class _Unnumbered(NamedTuple):
    """A message whose arguments were numbered, as English may need them in another order."""

    parts: list[Part]

    def render(self, translations: Translations) -> str:
        message = rendered(self.parts, translations)
        order = list(map(int, NUMBERED_ARGUMENT.findall(message)))
        return NUMBERED_ARGUMENT.sub("%", message) if order == sorted(order) else message


def add_message(parsed: Parsed, label: str, message: str) -> list[Part]:
    if _PRINTF.findall(message).count("%") < 2 or NUMBERED_ARGUMENT.search(message):
        return parsed.add_prose(label, _pieces(message))
    numbers, first = itertools.count(1), len(parsed.passages)
    numbered = _PRINTF.sub(lambda at: "%%" if at[0] == "%%" else f"%{next(numbers)}$", message)
    parts = parsed.add_prose(label, _pieces(numbered))
    for passage in parsed.passages[first:]:
        passage.has_ordered_arguments = True
    return [_Unnumbered(parts)]


def _pieces(message: str) -> Iterator[Piece]:
    """Each case of a choice, such as a plural's, is translated apart."""
    has_choice = _CHOICE_START.search(message)
    for at, token in enumerate(_CHOICE_SYNTAX.split(message) if has_choice else [message]):
        if not at % 2:
            yield from line_pieces(token)
        else:
            is_argument = token == "#" or (token[0], token[-1]) == ("{", "}")
            yield Code(Role.WORD if is_argument else Role.BOUNDARY, [token])
