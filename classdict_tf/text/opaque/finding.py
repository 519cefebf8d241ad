"""Running the finders over a line, with one rule for overlaps: the earlier finder wins."""

import re
from collections.abc import Sequence

from classdict_tf.text.opaque.pieces import PROSE, Piece, Shape
from classdict_tf.text.opaque.stretches import blanked, find_stretches
from classdict_tf.text.opaque.syntax import FINDERS
from classdict_tf.text.quantities.finding import MAY_HOLD_ANY
from classdict_tf.text.spans import Span, splice

_NOT_PROSE = re.compile(f"[^{PROSE}]")
_CLOSING_NAME = re.compile(r"[<\[{]/([A-Za-z][\w:-]*)")
_OPENING_NAME = re.compile(r"[\[{]([A-Za-z][\w:-]*)")
_JOINING = re.compile(r"[-.,:/~ ]{0,3}")


def find_pieces(line: str, protect: Sequence[re.Pattern[str]] = ()) -> list[Piece]:
    """All that is not prose, in order. `protect` are the user's own patterns, which come first."""
    pieces: list[Piece] = []
    rest = line

    def take(found: list[tuple[Span, Shape]]) -> str:
        free = [(at, shape) for at, shape in found if at.of(rest) and "\0" not in at.of(rest)]
        pieces.extend(Piece(span, shape, span.of(line)) for span, shape in free)
        return blanked(rest, [span for span, _ in free]) if free else rest

    for pattern in protect:
        rest = take([(Span(*match.span()), Shape.VARIABLE) for match in pattern.finditer(line)])
    if _NOT_PROSE.search(rest):
        for finder in FINDERS:
            rest = take(list(finder(rest)))
    elif not MAY_HOLD_ANY.search(rest):
        return pieces
    pieces += find_stretches(rest)
    pieces.sort(key=lambda piece: piece.span)
    return _joined(line, _with_wrapped_signs(line, _with_opening_tags(pieces)))


def closed_names(pieces: Sequence[Piece]) -> set[str]:
    """The names of the tags that the line closes."""
    tags = (_CLOSING_NAME.match(piece.text) for piece in pieces if piece.shape is Shape.TAG)
    return {tag[1].lower() for tag in tags if tag}


def _with_opening_tags(pieces: list[Piece]) -> list[Piece]:
    """[quote] and {color} look like variables, but are tags if the line closes them."""
    names = closed_names(pieces)
    for index, piece in enumerate(pieces if names else ()):
        if (name := _OPENING_NAME.match(piece.text)) and name[1].lower() in names:
            pieces[index] = piece._replace(shape=Shape.TAG)
    return pieces


def _with_wrapped_signs(line: str, pieces: list[Piece]) -> list[Piece]:
    """Makes one tag of an element that holds only a sign, as <b>★</b> does."""
    merged: list[Piece] = []
    for piece in pieces:
        merged.append(piece)
        if len(merged) < 3 or not piece.text.startswith("</"):
            continue
        opening, sign, _ = merged[-3:]
        span = Span(opening.span.start, piece.span.end)
        is_pair = opening.text.split()[:1] in ([f"<{piece.text[2:]}"], [f"<{piece.text[2:-1]}"])
        is_sign = sign.shape in (Shape.TAG, Shape.SIGN) and sign.text[0] != "<"
        touch = opening.span.end == sign.span.start and sign.span.end == piece.span.start
        if is_pair and is_sign and touch:
            merged[-3:] = [Piece(span, Shape.TAG, span.of(line))]
    return merged


def _joined(line: str, pieces: list[Piece]) -> list[Piece]:
    """Makes one piece of a variable and what touches it: {0}:{1}, {n}%, {first} {last}."""
    groups: list[list[Piece]] = []
    for piece in pieces:
        if groups and _belong_together(line, groups[-1][-1], piece):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    joined = []
    for group in groups:
        span = Span(group[0].span.start, group[-1].span.end)
        edits = [(piece.span.shifted(-span.start), piece.text) for piece in group]
        text = splice(span.of(line), edits)[0]
        joined.append(Piece(span, Shape.VARIABLE, text) if group[1:] else group[0])
    return joined


def _belong_together(line: str, first: Piece, second: Piece) -> bool:
    shapes, gap = {first.shape, second.shape}, line[first.span.end : second.span.start]
    if Shape.VARIABLE not in shapes or shapes & {Shape.TAG, Shape.QUANTITY}:
        return False
    if " " in gap and shapes != {Shape.VARIABLE} or "|" in (first.text, second.text):
        return False
    return bool(_JOINING.fullmatch(gap))
