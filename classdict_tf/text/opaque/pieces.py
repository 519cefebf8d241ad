"""A piece of a line that is not prose, and the characters that are."""

import enum
import re
from typing import NamedTuple

from classdict_tf.text.japanese import KANJI, KATAKANA
from classdict_tf.text.quantities.values import Quantity
from classdict_tf.text.spans import Span

# Unicode noncharacters. Each can hold the place of a quotation that is translated separately.
NESTED = "".join(map(chr, range(0xFDD0, 0xFDF0)))
# With half-width kana, radicals that stand for kanji, and words in one square such as ㍿.
LETTERS = f"ぁ-ゟ{KATAKANA}ヽ-ヿ{KANJI}〇ｦ-ﾟ\u2e80-\u2fdf㈠-㉃㊀-㊰㌀-㍗㍻-㍿"
HAS_JAPANESE = re.compile(f"[{LETTERS}](?<![ーｰﾞﾟヽ゛゜])")
_PUNCTUATION = "、。「」『』（）！？・…‥〜―—“”‘’〈〉《》〔〕〝〟゠｡｢｣､･"
_INVISIBLE = "\u00ad\u200b\u2060\ufeff\U000e0100-\U000e01ef"
PROSE = LETTERS + _PUNCTUATION + _INVISIBLE
EMOJI = "\u231a-\u23ff\u2600-\u27bf\u2b50\u2b55\u203c\u2049\U0001f000-\U0001faff"
BULLETS = "①-⑳■□●○◆◇▼▶"
BLOCKS = frozenset(
    """br hr p div li ul ol dl dt dd tr td th table h1 h2 h3 h4 h5 h6 title option button html head
    body meta section article header footer nav blockquote caption label""".split()
)


class Shape(enum.Enum):
    """What a piece looks like. The Japanese around it decides whether it is a word."""

    TAG = "tag"  # It formats or decorates: <b>, \n, {w}, an emoji.
    VARIABLE = "variable"  # It stands for a word: {name}, %s.
    CODE = "code"
    WORD = "word"  # Letters of another script.
    SIGN = "sign"  # Neither letters nor digits: →, &, ★.
    QUANTITY = "quantity"


class Piece(NamedTuple):
    span: Span
    shape: Shape
    text: str  # What the English must have.
    quantity: Quantity | None = None
