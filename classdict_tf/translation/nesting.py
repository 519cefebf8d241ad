"""The parts of a line that are translated as lines of their own. Markers hold their places."""

import bisect
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from classdict_tf.text.labels import starts_with_particle
from classdict_tf.text.opaque.finding import find_pieces
from classdict_tf.text.opaque.pieces import HAS_JAPANESE, NESTED, Piece, Shape
from classdict_tf.text.opaque.syntax import is_choice, outermost_braces
from classdict_tf.text.ruby import KANA
from classdict_tf.text.spans import Span, covered
from classdict_tf.text.splitting import LONGEST_SENTENCE, bracketed, sentence_ends

_MAY_HOLD_ANY = re.compile("[{《]|&quot;")
_MOST_BRACES = 100  # In a choice of messages. It bounds how deep they nest.


class Nested(NamedTuple):
    span: Span  # What the marker replaces.
    inside: Span  # What is translated.
    template: str = "{}"  # For its English.


def parts_to_nest(
    line: str, names: Sequence[Span], protect: Sequence[re.Pattern[str]]
) -> list[Nested]:
    """In order: titles, the messages of a choice, and some quotations."""
    has_names_to_part = len(names) > 1 and bool(sentence_ends(line))
    if not (has_names_to_part or _MAY_HOLD_ANY.search(line)):
        return []
    pieces = find_pieces(line, protect)
    opaque = covered(piece.span for piece in pieces)
    name_starts, name_ends = sorted(name.start for name in names), {name.end for name in names}
    parts = [message for piece in pieces for message in _messages(piece)]
    tags = [piece for piece in pieces if piece.shape is Shape.TAG]
    parts += _in_quote_entities(tags)
    in_tags = {piece.span.start for piece in tags}
    for inside in bracketed(line):
        if opaque & {inside.start - 1, inside.end} or inside.end - inside.start > LONGEST_SENTENCE:
            continue
        if not in_tags.isdisjoint(range(*inside)):  # A pair of tags could be cut in two.
            continue
        whole, opener = Span(inside.start - 1, inside.end + 1), line[inside.start - 1]
        if opener == "《":
            is_reading = whole.start in name_ends and re.fullmatch(KANA, inside.of(line))
            if not is_reading and (whole.start or starts_with_particle(line, whole.end)):
                parts.append(Nested(whole, inside, "《{}》"))
        elif has_names_to_part and _has_names_in_several_sentences(line, inside, name_starts):
            # An engine may lose quotation marks, so they are cut out with the quotation.
            parts.append(
                Nested(whole, inside, '"{}"') if opener in "「『“" else Nested(inside, inside)
            )
    outermost: list[Nested] = []
    for part in sorted(parts):
        if not outermost or outermost[-1].span.end <= part.span.start:
            outermost.append(part)
    return outermost[: len(NESTED)]


def _messages(piece: Piece) -> Iterator[Nested]:
    if is_choice(piece.text) and piece.text.count("{") <= _MOST_BRACES:
        for start, end in outermost_braces(piece.text[1:-1]):
            inside = Span(start + 2, end)
            if HAS_JAPANESE.search(inside.of(piece.text)):
                yield Nested(inside.shifted(piece.span.start), inside.shifted(piece.span.start))


def _in_quote_entities(tags: Sequence[Piece]) -> Iterator[Nested]:
    """An engine would lose the quotation marks that &quot; stands for."""
    quotes = [index for index, tag in enumerate(tags) if tag.text == "&quot;"]
    for opening, closing in zip(quotes[::2], quotes[1::2], strict=False):
        first, last = tags[opening].span, tags[closing].span
        if closing == opening + 1 and first.end < last.start:
            yield Nested(Span(first.start, last.end), Span(first.end, last.start), "&quot;{}&quot;")


def _has_names_in_several_sentences(line: str, inside: Span, name_starts: Sequence[int]) -> bool:
    """If so, a name could end up in the wrong one."""
    ends = sentence_ends(inside.of(line))
    own = name_starts[bisect.bisect_left(name_starts, inside.start) :]
    own = own[: bisect.bisect_left(own, inside.end)]
    return len({bisect.bisect(ends, start - inside.start) for start in own}) > 1
