"""A quantity's English over its carrier, with the words that the engine put beside that."""

import pytest

from classdict_tf.text.opaque.finding import find_pieces
from classdict_tf.text.spans import Span
from classdict_tf.translation.rewriting import put_quantity


@pytest.mark.parametrize(
    ("japanese", "carried", "right"),
    [
        ("時速60キロで走った", "It ran in 50.", "It ran at 60 km per hour."),
        ("3分の1に下がった", "It went down by 50%.", "It went down to 1/3."),
        ("3割下がった", "It went down to 50%.", "It went down by 30%."),
        ("家賃は8.5万です", "The rent is 50 years old.", "The rent is 85,000."),
        ("15連休です", "I have 50 days off.", "I have 15 days off."),
        ("4月末に", "I move on 50.", "I move at the end of April."),
    ],
)
def test_the_words_beside_a_carrier_do_not_change_the_value(japanese, carried, right):
    (piece,) = find_pieces(japanese)
    start = carried.index("50")
    place, english = put_quantity(piece.quantity, Span(start, start + 2), carried, True)
    assert carried[: place.start] + english + carried[place.end :] == right
