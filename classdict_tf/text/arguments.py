"""Format arguments that are known by their order, such as %s and {}.

They get numbers before translation, and lose them again if the English has kept their order.
"""

import itertools
import re
from collections.abc import Sequence

from classdict_tf.text.opaque.finding import find_pieces
from classdict_tf.text.opaque.pieces import Shape
from classdict_tf.text.opaque.stretches import FORMAT_ARGUMENT
from classdict_tf.text.spans import Span, splice

_POSITIONAL = re.compile(rf"%%|(?!%[0-9]+\$|%\(){FORMAT_ARGUMENT.pattern}|(?<!\{{)\{{(?=[}}:!])")
_NUMBERED = re.compile(r"(?<=%)([0-9]{1,2})\$|(?<=\{)([0-9]{1,2})(?=[}:!])")
_MOST = 99


def with_numbers(line: str, protect: Sequence[re.Pattern[str]] = ()) -> str:
    """The line with %1$s for %s, and {0} for {}, if it has several such arguments."""
    if line.count("%") + line.count("{") < 2 or _NUMBERED.search(line):
        return line
    arguments = [
        match
        for piece in find_pieces(line, protect)
        if piece.shape is Shape.VARIABLE or piece.shape is Shape.CODE and "://" not in piece.text
        for match in _POSITIONAL.finditer(line, *piece.span)
        if match[0] != "%%"
    ]
    if not 1 < len(arguments) <= _MOST or len({match[0][0] for match in arguments}) > 1:
        return line
    edits = [
        (Span(match.start() + 1, match.start() + 1), str(n) if match[0] == "{" else f"{n + 1}$")
        for n, match in enumerate(arguments)
    ]
    return splice(line, edits)[0]


def is_in_order(english: str) -> bool:
    numbers = [int(printf or brace) for printf, brace in _NUMBERED.findall(english)]
    return all(first < second for first, second in itertools.pairwise(numbers))


def without_numbers(text: str) -> str:
    return _NUMBERED.sub("", text)
