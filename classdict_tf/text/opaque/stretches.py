"""The stretches of a line that are not Japanese, and the quantities among them."""

import re
from collections.abc import Iterator

from classdict_tf.text.japanese import KANJI, KATAKANA
from classdict_tf.text.opaque.pieces import PROSE, Piece, Shape
from classdict_tf.text.quantities.amounts import value_of
from classdict_tf.text.quantities.finding import find_quantities, without_lookalikes
from classdict_tf.text.spans import Span, splice

_NARROW = {
    code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "！？（）＜＞＆"
}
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
_BRAND = re.compile(f"(?<=[a-z])![{KATAKANA}]")  # The ! of Yahoo!ニュース ends no sentence.
_BRACKET = re.compile("[()]")
_GLUED_AFTER = re.compile(r"[A-Za-z0-9_]|[-./:][0-9]")
_BLOCK = "[0-9]{1,4}|[一二三四五六七八九十]{1,3}"
_STREET_NUMBER = re.compile(
    rf"""(?<![0-9])(?:{_BLOCK})
    (?: 丁目(?:\ ?(?:{_BLOCK})(?:番地?の?|[-の])(?:{_BLOCK})(?:-[0-9]{{1,4}})?(?![0-9]|号室|階)号?
              |\ ?(?:{_BLOCK})番地?)?
      | 番地?の?(?:{_BLOCK})号(?![室車]) | 番地の?(?:{_BLOCK}))""",
    re.VERBOSE,
)
_MULTIPLIED = re.compile("[百千万億兆]")
_WORDS = re.compile(r"[^\W\d_]+(?:[ '&＆][^\W\d_]+)*+")
# The T of Tシャツ, laughter, and the = of a foreign name are Japanese.
_PROSE = re.compile(rf"[A-Za-z](?=[{KANJI}{KATAKANA}])|w++|(?<=[{KATAKANA}])=(?=[{KATAKANA}])")
FORMAT_ARGUMENT = re.compile(
    r"%(?:[0-9]{1,2}\$|\(\w{1,40}\))?[-+0#]?[0-9]{0,2}(?:\.[0-9])?l{0,2}[sdifuxX@](?<![0-9]%.)"
)
_VARIABLE = re.compile(rf"{FORMAT_ARGUMENT.pattern}|%\w+%?$|\$[A-Za-z_]|:[a-z]|#$")


def _narrowed(line: str) -> str:
    """The line with narrow letters, digits and signs. Its length stays the same."""
    return _IN_A_CODE.sub(lambda mark: mark[0].translate(_AS_ASCII), line.translate(_NARROW))


def blanked(text: str, spans: list[Span]) -> str:
    """The text with NUL in place of each character of the spans."""
    return splice(text, [(span, "\0" * (span.end - span.start)) for span in spans])[0]


def find_stretches(line: str) -> Iterator[Piece]:
    """The quantities, words, codes and signs of the line, in no particular order.

    A number that is only a part of a stretch, as in AB-1234, is no quantity.
    """
    text, in_digits, in_japanese = without_lookalikes(_narrowed(line)), {}, []
    if streets := list(_street_numbers(text) if "丁目" in text or "番" in text else ()):
        yield from streets
        text = blanked(text, [street.span for street in streets])
    for quantity in find_quantities(text):
        piece = Piece(quantity.span, Shape.QUANTITY, quantity.english, quantity)
        if not re.search(f"[{PROSE}]", quantity.span.of(text)):
            in_digits[quantity.span] = piece
        elif not _starts_a_code(text, quantity.span):
            in_japanese.append(piece)
    yield from in_japanese
    rest = blanked(text, [piece.span for piece in in_japanese])
    for stretch in _STRETCH.finditer(rest):
        for part in _between_open_brackets(stretch):
            span = _trimmed(rest, part)
            prose = _PROSE.match(rest, span.start)
            if span.start < span.end and not (prose and prose.end() == span.end):
                yield in_digits.get(span) or _piece(span, span.of(rest), span.of(line))


def _starts_a_code(text: str, span: Span) -> bool:
    """Whether the last number of a quantity goes on as a code does: 5から10-2."""
    written = span.of(text)
    is_glued = written[-1].isdigit() and _GLUED_AFTER.match(text, span.end)
    return bool(is_glued) and not _MULTIPLIED.search(written)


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
        if end + extra <= span.end and _OWN_END.search(text, max(start, end - 200), end + extra):
            end += extra
            break
    if end < span.end and _BRAND.match(text, end):
        end += 1
    # A bracket or a quotation mark whose partner is inside stays: (06)0000, f(x), say "hi".
    for opener, closer in ("()", '""'):
        core = text[start:end]
        excess = core.count('"') % 2 if opener == '"' else core.count(opener) - core.count(closer)
        if excess > 0 and (at := text.find(closer, end, span.end)) >= 0:
            end = at + 1
        elif excess and (at := text.rfind(opener, span.start, start)) >= 0:
            start = at
    return Span(start, end)


def _piece(span: Span, narrow: str, written: str) -> Piece:
    if _VARIABLE.match(narrow):
        return Piece(span, Shape.VARIABLE, narrow)
    if not any(map(str.isalnum, narrow)):
        return Piece(span, Shape.SIGN, written)
    return Piece(span, Shape.WORD if _WORDS.fullmatch(narrow) else Shape.CODE, narrow)


def _street_numbers(text: str) -> Iterator[Piece]:
    """2丁目5番8号 is 2-5-8, and 2丁目 alone is 2-chome."""
    for match in _STREET_NUMBER.finditer(text):
        numbers = [str(value_of(number)) for number in re.findall(_BLOCK, match[0])]
        english = "-".join(numbers if len(numbers) > 1 else [*numbers, "chome"])
        yield Piece(Span(*match.span()), Shape.CODE, english)
