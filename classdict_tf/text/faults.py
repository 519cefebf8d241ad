"""What a finished English line has wrong, of the numbers and codes of its Japanese."""

import enum
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from classdict_tf.text.english import find_phrase
from classdict_tf.text.normalising import fold
from classdict_tf.text.opaque.finding import find_pieces
from classdict_tf.text.opaque.pieces import EMOJI, Piece, Shape
from classdict_tf.text.opaque.stretches import FORMAT_ARGUMENT, blanked
from classdict_tf.text.quantities.checking import (
    added_dates,
    crossed_arrows,
    read_english,
    reversed_roles,
    role_of,
)
from classdict_tf.text.quantities.numerals import numerals
from classdict_tf.text.quantities.qualifiers import opposite_trends
from classdict_tf.text.spans import Span, covered

_CODE_PART = re.compile("[0-9]+|[a-z]+")
_IDENTIFIER = re.compile("[-a-z0-9_.:]+")
_DIGITS_OF_AN_IDENTIFIER = 3  # With fewer, it is a word that may be reworded: 1F, 50%OFF.
_SYNTAX = re.compile(rf"[<\[{{\\§&{EMOJI}]")  # Other marks, such as 【】, may be rewritten.
_ELEMENT_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]{0,40}+)(?:\s[^<>]*+|/)?>")
_SQUARE_TAG = re.compile(r"\[(/?)([A-Za-z]\w{0,20}+)(?:=[^\[\]]*+)?\]")
_PLACEHOLDER = re.compile(rf"\{{\w{{1,40}}\}}|(?<![0-9]){FORMAT_ARGUMENT.pattern}")
# The letters of these are part of their value, however few their digits: AB-12, 10GB.
_EXACT_LETTERS = re.compile("[a-z]{2,4}-[0-9]+|[0-9]+[kmgt]b(?:ps)?")
_ONE_LETTER = re.compile("[0-9]+[a-z]|[a-z][0-9]+")
_UNIT_IN_FULL = re.compile(r"([kmgt])(?:ilo|ega|iga|era)byte")
_ANGLE_BRACKET = re.compile("[＜〈《≪]|<[^ -~]")
_EXACT = re.compile(
    r"[<`$]|://|\w@\w|\\[A-Za-z]|^[~.]*/\w"
)  # A code with one of these is read by a program.


class Flaw(enum.StrEnum):
    MISSING = "missing"  # The English lacks a quantity or a code, or has it wrong.
    ADDED = "added"  # It has a number or a tag that the source lacks.
    REVERSED = "reversed"  # The ends of a range, tags or format arguments have changed places.


class Fault(NamedTuple):
    flaw: Flaw
    text: str  # The right English, or the number that was added.

    def __str__(self) -> str:
        return {
            Flaw.MISSING: f"{self.text} is missing or wrong",
            Flaw.ADDED: f"{self.text} is not in the source",
            Flaw.REVERSED: f"{self.text} has changed places",
        }[self.flaw]


def find_faults(
    japanese: str,
    english: str,
    names: Sequence[tuple[Span, str]] = (),
    protect: Sequence[re.Pattern[str]] = (),
) -> list[Fault]:
    """Compares quantities by value and codes by their text. An empty list means that all is well.

    `names` gives each name's span in the Japanese and its English, so that the numerals in 九十九里
    or Seven-Eleven are passed over. `protect` are the user's own patterns.
    """
    in_names = covered(span for span, _ in names)
    pieces = [p for p in find_pieces(japanese, protect) if in_names.isdisjoint(range(*p.span))]
    pieces = [piece._replace(text=_as_checked(piece, japanese)) for piece in pieces]
    quantities = [piece.quantity for piece in pieces if piece.quantity]
    taken = [at for name in {name for _, name in names} for at in find_phrase(name, english)]
    codes = [piece for piece in pieces if piece.shape in (Shape.CODE, Shape.VARIABLE, Shape.TAG)]
    for text in {piece.text for piece in codes if not piece.text.isdigit()}:
        taken += _occurrences(text, english)
    taken += [Span(*argument.span()) for argument in FORMAT_ARGUMENT.finditer(english)]
    rest = blanked(japanese, [quantity.span for quantity in quantities])
    places, added = read_english(english, quantities, rest, taken)
    added += added_dates(english, quantities, rest, taken)
    added += opposite_trends(japanese, english) if quantities else []
    faults = [Fault(Flaw.ADDED, span.of(english)) for span in added]
    roles = {}
    for quantity, its_places in zip(quantities, places, strict=True):
        if not its_places:
            faults.append(Fault(Flaw.MISSING, quantity.english))
        elif len(quantity.values) == 1:
            roles[quantity] = role_of(japanese, quantity.span), its_places
    items = {item: (item.span, at) for item, at in zip(quantities, places, strict=True)}
    crossed = reversed_roles(english, roles) + crossed_arrows(japanese, english, items)
    faults += [Fault(Flaw.REVERSED, item.english) for item in crossed]
    faults += _added_placeholders(japanese, english)
    return [*faults, *_code_faults(codes, english), *_tag_faults(japanese, english)]


def _as_checked(piece: Piece, japanese: str) -> str:
    """English may give the parts of a street number in any order."""
    is_street = piece.shape is Shape.CODE and re.search("丁目|番", piece.span.of(japanese))
    return piece.text.replace("-", " ") if is_street and piece.text[0].isdigit() else piece.text


def _code_faults(codes: Sequence[Piece], english: str) -> Iterator[Fault]:
    counts = Counter(piece.text for piece in codes)
    for text, shape in {piece.text: piece.shape for piece in codes}.items():
        if shape is Shape.TAG and not _SYNTAX.match(text):
            continue
        if shape is Shape.CODE and not _EXACT.search(text):
            is_kept = bool(_occurrences(text, english)) or _has_code(text, english)
        else:
            count = _copies(text, english) or _copies(text, fold(english))
            is_kept = count >= counts[text] or _is_numbered(text, english)
        if not is_kept:
            yield Fault(Flaw.MISSING, text)
    wanted, given = (_positional(text) for text in (" ".join(p.text for p in codes), english))
    if wanted != given and sorted(wanted) == sorted(given):
        yield Fault(Flaw.REVERSED, " ".join(wanted))


def _copies(code: str, english: str) -> int:
    """How often the English has the code. An address must not go on, as a@b.jp does in aa@b.jp."""
    if "://" in code or re.match(r"[\w.+-]+@", code):
        pattern = rf"(?<![A-Za-z0-9]){re.escape(code)}(?![A-Za-z0-9/]|\.[a-z])"
        return len(re.findall(pattern, english))
    return english.count(code)


def _added_placeholders(japanese: str, english: str) -> list[Fault]:
    """A program fails on a variable that it has no value for."""
    wanted, given = (
        {re.sub(r"[0-9]+\$", "", found) for found in _PLACEHOLDER.findall(fold(text))}
        for text in (japanese, english)
    )
    return [Fault(Flaw.ADDED, text) for text in sorted(given - wanted) if wanted]


def _tag_faults(japanese: str, english: str) -> Iterator[Fault]:
    """Tags that the source lacks, and pairs that no longer nest."""
    wanted, given = _ELEMENT_TAG.findall(japanese), _ELEMENT_TAG.findall(english)
    has_brackets = bool(_ANGLE_BRACKET.search(japanese))  # English may write them as <Title>.
    for slash, name in Counter(given) - Counter(wanted):
        if slash or not has_brackets or (slash, name) in wanted:
            yield Fault(Flaw.ADDED, f"<{slash}{name}>")
    for pattern in (_ELEMENT_TAG, _SQUARE_TAG):
        wanted, given = pattern.findall(japanese), pattern.findall(english)
        if sorted(wanted) == sorted(given) and _unpaired(given) > _unpaired(wanted):
            tags = [tag[0] for tag in pattern.finditer(japanese)]
            yield Fault(Flaw.REVERSED, " ".join(tags[:4]))


def _unpaired(tags: Sequence[tuple[str, str]]) -> int:
    """How many closing tags do not close the innermost element that is open."""
    closed = {name for slash, name in tags if slash}
    opened, count = [], 0
    for slash, name in (tag for tag in tags if tag[1] in closed):
        if not slash:
            opened.append(name)
        elif opened[-1:] == [name]:
            opened.pop()
        else:
            count += 1
    return count


def _has_code(code: str, english: str) -> bool:
    """A code that people read keeps its numbers, and a long one its letters too, in any case."""
    folded = _UNIT_IN_FULL.sub(r"\1b", fold(english).lower())
    values = {numeral.value for numeral in numerals(folded)}
    for token in _IDENTIFIER.findall(code.lower()):
        parts = _CODE_PART.findall(token)
        numbers = [part for part in parts if part.isdigit()]
        is_short = len("".join(numbers)) < _DIGITS_OF_AN_IDENTIFIER
        if is_short and not _EXACT_LETTERS.fullmatch(token):
            is_kept = all(number in folded or int(number) in values for number in numbers)
            is_kept = is_kept and not _has_other_letter(token, fold(english))
        else:
            pattern = r"\W{0,3}".join(parts)
            is_kept = bool(re.search(rf"(?<![0-9]){pattern}(?![0-9])", folded))
        if not is_kept:
            return False
    return True


def _has_other_letter(token: str, english: str) -> bool:
    """Whether 12a has become 12B, or 5w has become 5 V. English may drop the letter of 1F."""
    if not _ONE_LETTER.fullmatch(token):
        return False
    pattern = re.sub("[a-z]", "(?:[A-Za-z]|(?<=[0-9])[ -][A-HJ-Z])", token)
    found = re.findall(rf"\b{pattern}\b", english)
    return bool(found) and token not in {re.sub("[ -]", "", code).lower() for code in found}


def _is_numbered(argument: str, english: str) -> bool:
    """Whether the English has %2$d for %d."""
    pattern = re.escape(argument).replace("%", r"%(?:[0-9]{1,2}\$)?")
    return bool(FORMAT_ARGUMENT.search(argument) and re.search(pattern, english))


def _positional(text: str) -> list[str]:
    return [found for found in FORMAT_ARGUMENT.findall(text) if not re.search("[$(]", found)]


def _occurrences(code: str, english: str) -> list[Span]:
    pattern = rf"(?<![0-9]){re.escape(code)}(?![0-9])"
    return [Span(*match.span()) for match in re.finditer(pattern, english)]
