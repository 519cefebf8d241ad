"""The stretches of a line that are not Japanese, and the quantities among them."""

import re
from collections.abc import Iterator

from classdict_tf.text.japanese import KANJI, KATAKANA
from classdict_tf.text.opaque.pieces import HAS_JAPANESE, PROSE, Piece, Shape
from classdict_tf.text.quantities.finding import find_quantities
from classdict_tf.text.spans import Span, splice

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "！？（）"}
_NARROW[ord("￥")] = ord("¥")
# Japanese marks that stand inside a code: 090ー1234, A〜Z, （06）0000.
_IN_A_CODE = re.compile(
    "(?<=[0-9])[ー−‐–](?=[0-9])|(?<=[!-~])〜(?=[!-~])|（(?=[0-9]{1,5}）[0-9])|(?<=[0-9])）(?=[0-9])"
)
_AS_ASCII = str.maketrans("ー−‐–〜（）", "----~()")
_STRETCH = re.compile(rf"[^{PROSE}\s\0]++(?: ++[^{PROSE}\s\0]++)*+")
_PUNCTUATION = ".,!?:;'\"()/~- "  # At the edge of a stretch, these belong to the sentence.
# As in .ini, -v, /help and ~/.bashrc.
_OWN_START = re.compile(r"(?:[.-]|--|(?<![^\sぁ-ゖ\0])(?:[~.]{0,2}/\.?|:))(?=[A-Za-z0-9$¥])")
_OWN_END = re.compile(r"(?:/[^ ]*/|&#?\w{1,10};|\(\))$")  # As in a URL, an entity and a call.
_BRACKET = re.compile("[()]")
_GLUED_BEFORE = re.compile(r"(?:[A-Za-z0-9_#@\\][-.+=_]?|[0-9][:/,])$")
_GLUED_AFTER = re.compile(r"[A-Za-z0-9_]|[-./:][0-9]")
_MULTIPLIED = re.compile("[百千万億兆]")
_WORDS = re.compile(r"[^\W\d_]+(?:[ '&][^\W\d_]+)*+")
# The T of Tシャツ, laughter, and the = of a foreign name are Japanese.
_PROSE = re.compile(rf"[A-Za-z](?=[{KANJI}{KATAKANA}])|w++|(?<=[{KATAKANA}])=(?=[{KATAKANA}])")
FORMAT_ARGUMENT = re.compile(
    r"%(?:[0-9]{1,2}\$|\(\w{1,40}\))?[-+0#]?[0-9]{0,2}(?:\.[0-9])?l{0,2}[sdifuxX@](?<![0-9]%.)"
)
_VARIABLE = re.compile(rf"{FORMAT_ARGUMENT.pattern}|%\w+%?$|\$[A-Za-z_]|:[a-z]|#$")


def narrowed(line: str) -> str:
    """The line with narrow letters, digits and signs. Its length stays the same."""
    return _IN_A_CODE.sub(lambda mark: mark[0].translate(_AS_ASCII), line.translate(_NARROW))


def blanked(text: str, spans: list[Span]) -> str:
    """The text with NUL in place of each character of the spans."""
    return splice(text, [(span, "\0" * (span.end - span.start)) for span in spans])[0]


def find_stretches(text: str) -> Iterator[Piece]:
    """The quantities, words, codes and signs of narrow text, in no particular order.

    A number that is only a part of a stretch, as in AB-1234, is no quantity.
    """
    in_digits, in_japanese = {}, []
    for quantity in find_quantities(text):
        piece = Piece(quantity.span, Shape.QUANTITY, quantity.english, quantity)
        if not re.search(f"[{PROSE}]", quantity.span.of(text)):
            in_digits[quantity.span] = piece
        elif not _is_glued(text, quantity.span):
            in_japanese.append(piece)
    yield from in_japanese
    rest = blanked(text, [piece.span for piece in in_japanese])
    for stretch in _STRETCH.finditer(rest):
        for part in _between_open_brackets(stretch):
            span = _trimmed(rest, part)
            prose = _PROSE.match(rest, span.start)
            if span.start < span.end and not (prose and prose.end() == span.end):
                yield in_digits.get(span) or Piece(span, _shape(span.of(rest)), span.of(rest))


def _is_glued(text: str, span: Span) -> bool:
    """Whether a quantity such as 5678番 is the end of a code. Its 万 must never be left behind."""
    written = span.of(text)
    if _MULTIPLIED.search(written):
        return False
    before = _GLUED_BEFORE.search(text, max(span.start - 2, 0), span.start)
    after = _GLUED_AFTER.match(text, span.end)
    return bool(before and written[0].isascii() or after and written[-1].isdigit())


def _between_open_brackets(stretch: re.Match[str]) -> Iterator[Span]:
    """Cuts a stretch at each bracket whose partner is outside it."""
    opened, cuts = [], []
    for bracket in _BRACKET.finditer(stretch.string, *stretch.span()):
        if bracket[0] == "(":
            opened.append(bracket.start())
        elif opened:
            opened.pop()
        else:
            cuts.append(bracket.start())
    edges = [stretch.start() - 1, *cuts, *opened, stretch.end()]
    return (Span(start + 1, end) for start, end in zip(edges, edges[1:], strict=False))


def _trimmed(text: str, span: Span) -> Span:
    """The span without the punctuation at its edges, apart from what is its own."""
    whole = span.of(text)
    core = whole.strip(_PUNCTUATION)
    start = span.end - len(whole.lstrip(_PUNCTUATION))
    end = start + len(core)
    if not core:
        return Span(start, start)
    for at in range(max(span.start, start - 4), start):
        if (own := _OWN_START.match(text, at)) and own.end() == start:
            start = at
            break
    for extra in (2, 1):
        if end + extra <= span.end and _OWN_END.search(text[start : end + extra][-200:]):
            end += extra
            break
    # A bracket or a quotation mark whose partner is inside stays: (06)0000, f(x), say "hi".
    for opener, closer in ("()", '""'):
        core = text[start:end]
        excess = core.count('"') % 2 if opener == '"' else core.count(opener) - core.count(closer)
        if excess > 0 and (at := text.find(closer, end, span.end)) >= 0:
            end = at + 1
        elif excess and (at := text.rfind(opener, span.start, start)) >= 0:
            start = at
    return Span(start, end)


def _shape(text: str) -> Shape:
    if text == "&amp;" or not any(map(str.isalnum, text)) and not _VARIABLE.match(text):
        return Shape.SIGN
    if _WORDS.fullmatch(text) and not HAS_JAPANESE.search(text):
        return Shape.WORD
    return Shape.VARIABLE if _VARIABLE.match(text) else Shape.CODE
