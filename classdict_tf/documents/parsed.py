"""A parsed file: its segments, and how to write it again with their translations."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from classdict_tf.documents.line_breaks import goes_on
from classdict_tf.documents.passages import (
    WORDLIKE,
    Code,
    Escape,
    Part,
    Passage,
    Piece,
    Role,
    Translations,
    as_parts,
    has_text,
    partners,
    rendered,
)
from classdict_tf.text.languages import language_of
from classdict_tf.translation.document import Document, Segment

GoesOn = Callable[[str, str], bool]  # Whether a sentence goes on from one line to the next.

MAX_DEPTH = 200  # Of elements, or of JSON's arrays and objects. Real files nest a few dozen deep.
# Kana and kanji. The marks ・ and ー alone do not make text Japanese.
PROSE = re.compile("[ぁ-ゖァ-ヺ\u3400-\u9fff\uf900-\ufaffｦ-ｯｱ-ﾝ\U00020000-\U000323af]")
_NO_WORDS = re.compile(r"\s*+(?:[\[(（※*†]++注?\d*+[\])）]?)?\s*+")  # At most a footnote's mark.
_MOST_FOLDED = 8  # Pieces.
_NEWLINE = re.compile(r"([\n\r\x0b\x0c\x85\u2028\u2029]\s*|\t\s*)")


class Edit(NamedTuple):
    """What replaces a stretch of the source."""

    start: int
    end: int
    parts: Sequence[Part]


def spliced(source: str, edits: Iterable[Edit], start: int = 0, end: int = -1) -> list[Part]:
    """The source, or a stretch of it, with edits that do not overlap."""
    parts: list[Part] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        parts += [source[start : edit.start], *edit.parts]
        start = edit.end
    return [*parts, source[start:end] if end >= 0 else source[start:]]


class Parsed:
    """An adapter adds prose to it, and then sets `parts` to the whole file."""

    def __init__(self) -> None:
        self.parts: Sequence[Part] = ()
        self.passages: list[Passage] = []
        self._uses: Counter[str] = Counter()

    @property
    def document(self) -> Document:
        return Document([Segment(passage.id, passage.text) for passage in self.passages])

    def render(self, translations: Translations) -> str:
        """The file with these translations, by segment id. A segment that has none stays as it is.

        Whatever a translation holds, the file still parses and has every inline code.
        """
        return rendered(self.parts, translations)

    def add_passage(self, label: str, pieces: Sequence[Piece], escape: Escape) -> Passage:
        """Adds one segment. Its id is the label, with a number if that has been used before."""
        id = label
        while id in self._uses:
            self._uses[label] += 1
            id = f"{label} ({self._uses[label]})"
        self._uses[id] = 1
        self.passages.append(Passage(id, pieces, escape))
        return self.passages[-1]

    def add_prose(
        self, label: str, pieces: Iterable[Piece], escape: Escape = str, joins: GoesOn = goes_on
    ) -> list[Part]:
        """Adds a segment for each stretch of Japanese, and returns the parts for all the pieces.

        Spaces and codes at a stretch's edges stay outside its segment, so they cannot be lost.
        """
        pieces = _folded(list(_with_spaces_apart(pieces)), escape)
        partner = partners(pieces)
        parts: list[Part] = []
        done, waiting = 0, [range(len(pieces))]
        while waiting:
            stretch = _trimmed(pieces, partner, waiting.pop())
            if len(lines := _cut(pieces, partner, stretch, joins)) > 1:
                waiting += reversed(lines)
            elif has_prose(inside := pieces[stretch.start : stretch.stop]):
                parts += as_parts(pieces[done : stretch.start], escape)
                parts.append(self.add_passage(label, _with_firm_breaks(inside, joins), escape))
                done = stretch.stop
        return parts + as_parts(pieces[done:], escape)


class IfTranslated(NamedTuple):
    """What a bilingual file gets only if all of a unit is translated, such as its target."""

    passages: Sequence[Passage]
    parts: Sequence[Part]
    otherwise: str = ""

    def applies(self, translations: Translations) -> bool:
        return all(has_text(translations.get(passage.id, "")) for passage in self.passages)

    def render(self, translations: Translations) -> str:
        return rendered(self.parts, translations) if self.applies(translations) else self.otherwise


def has_prose(pieces: Iterable[Piece]) -> bool:
    text = text_of(pieces)
    return bool(PROSE.search(text)) and language_of(text) == "JA"


def text_of(pieces: Iterable[Piece]) -> str:
    return "".join(piece for piece in pieces if isinstance(piece, str))


def line_pieces(text: str) -> list[Piece]:
    """Text in which line breaks and tabs count. A tab or an empty line always ends a sentence."""
    pieces: list[Piece] = []
    for at, token in enumerate(_NEWLINE.split(text)):
        if at % 2:
            is_break = token.count("\n") == 1 and not token.startswith("\t")
            pieces.append(Code(Role.BREAK if is_break else Role.BOUNDARY, [token]))
        elif token:
            pieces.append(token)
    return pieces


def _with_spaces_apart(pieces: Iterable[Piece]) -> Iterator[Piece]:
    for piece in pieces:
        if isinstance(piece, str) and (words := piece.strip()) and words != piece:
            yield from filter(None, piece.partition(words))
        elif piece:
            yield piece


def _folded(pieces: list[Piece], escape: Escape) -> list[Piece]:
    """A pair around no words, such as a link to a footnote, becomes one code."""
    partner = partners(pieces)
    done: list[Piece] = []
    starts: dict[int, int] = {}
    for at, piece in enumerate(pieces):
        starts[at] = len(done)
        done.append(piece)
        start = starts[partner[at]] if partner.get(at, at) < at else None
        if start is not None and len(done) - start <= _MOST_FOLDED:
            roles = [item.role for item in done[start + 1 : -1] if isinstance(item, Code)]
            if _NO_WORDS.fullmatch(text_of(done[start:])):
                role = next((role for role in WORDLIKE if role in roles), Role.MARK)
                done[start:] = [Code(role, as_parts(done[start:], escape))]
    return done


def _trimmed(pieces: Sequence[Piece], partner: dict[int, int], stretch: range) -> range:
    """The stretch without the spaces and codes at its edges that belong to no word."""

    def is_outside(at: int) -> bool:
        piece = pieces[at]
        if isinstance(piece, str):
            return piece.isspace()
        return piece.role not in (*WORDLIKE, Role.RUBY) and at not in partner

    first, last = stretch.start, stretch.stop - 1
    while first <= last:
        if is_outside(first):
            first += 1
        elif is_outside(last):
            last -= 1
        elif partner.get(first) == last:
            first, last = first + 1, last - 1
        else:
            break
    return range(first, last + 1)


def _ends_sentence(pieces: Sequence[Piece], at: int, joins: GoesOn) -> bool:
    piece = pieces[at]
    if isinstance(piece, str) or piece.role not in (Role.BREAK, Role.BOUNDARY):
        return False
    before = _nearest_text(pieces, range(at - 1, -1, -1))
    after = _nearest_text(pieces, range(at + 1, len(pieces)))
    return piece.role is Role.BOUNDARY or not joins("".join(before[::-1]), "".join(after))


def _nearest_text(pieces: Sequence[Piece], indices: range) -> list[str]:
    """The text of one line, from a break outwards."""
    texts = []
    for at in indices:
        if isinstance(piece := pieces[at], str):
            texts.append(piece)
        elif piece.role in WORDLIKE:
            texts.append("X")  # A noun, to the analyser.
        elif piece.role in (Role.BREAK, Role.BOUNDARY):
            break
    return texts


def _cut(
    pieces: Sequence[Piece], partner: dict[int, int], stretch: range, joins: GoesOn
) -> list[range]:
    """Cuts at the breaks that end a sentence, unless they are inside a pair."""
    lines, start, at = [], stretch.start, stretch.start
    while at < stretch.stop:
        if _ends_sentence(pieces, at, joins):
            lines.append(range(start, at))
            start = at + 1
        at = partner.get(at, at) + 1
    return [*lines, range(start, stretch.stop)]


def _with_firm_breaks(pieces: Sequence[Piece], joins: GoesOn) -> list[Piece]:
    """A break between sentences that is inside a pair keeps its place, as any other code does."""
    return [
        piece._replace(role=Role.MARK)
        if isinstance(piece, Code) and _ends_sentence(pieces, at, joins)
        else piece
        for at, piece in enumerate(pieces)
    ]
