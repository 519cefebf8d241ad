"""A program's strings, with their printf arguments and ICU choices."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from classdict_tf.documents.parsed import PROSE, Parsed, line_pieces, text_of
from classdict_tf.documents.passages import (
    NUMBERED_ARGUMENT,
    Code,
    Escape,
    Part,
    Piece,
    Role,
    Translations,
    as_parts,
    rendered,
)

_PRINTF = re.compile(r"%%|%(?=[-+0#]?\d{0,2}(?:\.\d\d?)?[hljz]{0,2}[cdfgisuxX@](?![a-z]{3}))")
_PERCENT = re.compile(r"%(?:%|(?:\d{1,3}\$|\(\w++\))?[-+#\d.]{0,6}[hljz]{0,2}[A-Za-z@])?")
# The syntax of a choice in ICU's MessageFormat: {n, plural, one {…} other {…}}.
_CHOICE = re.compile(r"\{\s*+\w++\s*+,\s*+(?:plural|select|selectordinal)\s*+,[^{}]*+\{")
_NEXT_CASE = re.compile(r"\}\s*+[=\w]++\s*+\{")
_CHOICE_SYNTAX = re.compile(rf"({_CHOICE.pattern}|\{{[^{{}}]*+\}}|#|{_NEXT_CASE.pattern}|\}})")
_LAST_CASE_END = re.compile(r"\}\s*+\}")
_NO_CHOICE_SYNTAX = str.maketrans("{}#", "｛｝＃")
_LONGEST_REPEATED = 200  # Characters around a choice that are copied into each of its cases.
_ACCESS_KEY = re.compile(r"(\([&_][A-Za-z0-9]\)(?:\.\.\.|[…:])?\Z)")  # As in a menu's 開く(&O).
# Such as yyyy年M月d日 or %H時%M分. A program would read its English as more fields.
_DATE_PATTERN = re.compile(r"(?=.*?(?:[yY]年|[Mmn]月|[Hh]時))[ -~年月日時分秒曜（）]++")


class _Message(NamedTuple):
    parts: list[Part]
    source: str
    rewritten: str  # The source, as it was put for translation.
    is_numbered: bool

    def render(self, translations: Translations) -> str:
        """Arguments keep their numbers only if English needs them in another order."""
        message = rendered(self.parts, translations)
        if message == self.rewritten:
            return self.source
        order = list(map(int, NUMBERED_ARGUMENT.findall(message)))
        if self.is_numbered and order == sorted(order):
            return NUMBERED_ARGUMENT.sub("%", message)
        return message


def add_message(
    parsed: Parsed,
    label: str,
    message: str | Sequence[Piece],
    escape: Escape = str,
    *,
    can_number: bool = True,
) -> list[Part]:
    """Like `Parsed.add_prose`. `can_number` is whether the program understands `%2$s`."""
    given = [message] if isinstance(message, str) else message
    source, text = rendered(as_parts(given, escape), {}), text_of(given)
    if _DATE_PATTERN.fullmatch(text):
        return [source]
    is_numbered = _PRINTF.findall(text).count("%") > 1 and not NUMBERED_ARGUMENT.search(source)
    if is_numbered:
        given = _numbered(given)
    elif isinstance(message, str):
        given = [_with_whole_cases(message)]
    first = len(parsed.passages)
    parts = parsed.add_prose(label, _pieces(given, escape), _escape_for(text_of(given), escape))
    for passage in parsed.passages[first:]:
        passage.has_ordered_arguments, passage.can_number = is_numbered, can_number
    return [_Message(parts, source, rendered(parts, {}), is_numbered)]


def _escape_for(message: str, escape: Escape) -> Escape:
    """Keeps English such as "50% off" from being read as the syntax that the message uses."""
    if _CHOICE.search(message):
        return lambda text: escape(re.sub(r"'\Z", "’", text).translate(_NO_CHOICE_SYNTAX))
    directives = set(_PERCENT.findall(message))
    if not directives or "%" in directives:
        return escape

    def spelt_out(found: re.Match[str]) -> str:
        return found[0] if found[0] in directives else f" percent {found[0][1:]}".rstrip()

    return lambda text: escape(_PERCENT.sub(spelt_out, text))


def _numbered(pieces: Sequence[Piece]) -> list[Piece]:
    numbers = itertools.count(1)

    def number(sign: re.Match[str]) -> str:
        return "%%" if sign[0] == "%%" else f"%{next(numbers)}$"

    return [_PRINTF.sub(number, piece) if isinstance(piece, str) else piece for piece in pieces]


def _with_whole_cases(message: str) -> str:
    """Moves the words around a lone choice into its cases, so that each case is a sentence."""
    choices = list(_CHOICE.finditer(message))
    if len(choices) != 1:
        return message
    opening = choices[0]
    tokens = _CHOICE_SYNTAX.split(message[opening.end() :])
    if "}" not in tokens:
        return message
    cases = tokens[: tokens.index("}")]
    if not (closing := _LAST_CASE_END.match(message, opening.end() + sum(map(len, cases)))):
        return message
    before, after = message[: opening.start()], message[closing.end() :]
    around = before + after
    if not PROSE.search(around) or "#" in around or len(around) > _LONGEST_REPEATED:
        return message
    inside = (after + token + before if _NEXT_CASE.fullmatch(token) else token for token in cases)
    return opening[0] + before + "".join(inside) + after + closing[0]


def _pieces(message: Sequence[Piece], escape: Escape) -> Iterator[Piece]:
    """Each case of a choice, such as a plural's, is translated apart."""
    syntax = _CHOICE_SYNTAX if _CHOICE.search(text_of(message)) else _ACCESS_KEY
    for piece in message:
        if not isinstance(piece, str):
            yield piece
            continue
        for at, token in enumerate(syntax.split(piece)):
            if not at % 2:
                yield from line_pieces(token)
            else:
                is_argument = token == "#" or (token[0], token[-1]) == ("{", "}")
                yield Code(Role.WORD if is_argument else Role.BOUNDARY, [escape(token)])
