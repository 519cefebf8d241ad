"""Prose with inline codes: writing the codes as numbered tags, and putting them back."""

import enum
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from classdict_tf.formats.scripts import JAPANESE

Translations = Mapping[str, str]  # By segment id.
Escape = Callable[[str], str]

TAG = re.compile(r"(</?g\d{1,9}>|<x\d{1,9}/>|\{x\d{1,9}\})")
NUMBERED_ARGUMENT = re.compile(r"%(\d{1,3})\$")
_LINE_BREAK = re.compile("[\n\r\x0b\x0c\x85\u2028\u2029]+")
_WORD = re.compile("[^ ]+ *| +")
_LETTER = re.compile("[A-Za-z0-9]")


class Renderable(Protocol):
    def render(self, translations: Translations) -> str: ...


Part = str | Renderable  # A string is written to the file as it is.


def rendered(parts: Iterable[Part], translations: Translations) -> str:
    return "".join(part if isinstance(part, str) else part.render(translations) for part in parts)


class Role(enum.Enum):
    OPEN = enum.auto()
    CLOSE = enum.auto()
    WORD = enum.auto()  # A word of the sentence that is not translated, such as a command's name.
    OBJECT = enum.auto()  # It may or may not stand for a word, as an image or XLIFF's <ph> may.
    MARK = enum.auto()  # It has a place and no meaning, as a comment does.
    BEAT = enum.auto()  # The timing of a word or syllable. English has other ones.
    RUBY = enum.auto()  # A reading, or its markup. It has no place in English.
    BREAK = enum.auto()  # A line break, which may fall inside a sentence.
    BOUNDARY = enum.auto()  # No sentence goes on past it.


WORDLIKE = (Role.WORD, Role.OBJECT)


class Code(NamedTuple):
    """Markup inside prose."""

    role: Role
    parts: Sequence[Part]
    name: str = ""  # The halves of a pair share it.


Piece = str | Code  # A string is text, with no escapes.


def partners(pieces: Sequence[Piece]) -> dict[int, int]:
    """For each half of a pair, the index of the other. Pairs that would cross are not made."""
    found: dict[int, int] = {}
    opened: dict[str, list[int]] = {}
    stack: list[tuple[int, str]] = []
    for index, piece in enumerate(pieces):
        if isinstance(piece, str):
            continue
        if piece.role is Role.OPEN:
            opened.setdefault(piece.name, []).append(index)
            stack.append((index, piece.name))
        elif piece.role is Role.CLOSE and opened.get(piece.name):
            start = opened[piece.name][-1]
            while stack and stack[-1][0] >= start:
                opened[stack.pop()[1]].pop()
            found[start], found[index] = index, start
    return found


def as_parts(pieces: Iterable[Piece], escape: Escape) -> list[Part]:
    """The pieces as the file holds them."""
    return [
        part
        for piece in pieces
        for part in ([escape(piece)] if isinstance(piece, str) else piece.parts)
    ]


class Passage:
    """One segment, whose `text` has numbered tags for its codes.

    A pair is `<g1>…</g1>`, a word is the placeholder `{x2}`, and any other code is `<x3/>`.
    """

    def __init__(self, id: str, pieces: Sequence[Piece], escape: Escape) -> None:
        self.id, self._pieces, self._escape = id, pieces, escape
        self._codes: dict[str, Code] = {}
        self._extents: dict[str, range] = {}  # For an opening tag, the pieces that its pair spans.
        self._breaks: list[Code] = []
        self._beats: list[Code] = []
        self.text = self._numbered()
        self.has_ordered_arguments = False  # The file tells them apart by their order alone.
        self.can_number = True  # Its program understands %2$s.

    def _numbered(self) -> str:
        partner, tags = partners(self._pieces), {}
        texts: list[str] = []
        for index, piece in enumerate(self._pieces):
            if isinstance(piece, str):  # Text that looks like one of our tags is hidden in one.
                text = " " if piece.isspace() and "\n" in piece else TAG.sub(self._hide, piece)
            elif piece.role is Role.RUBY:
                text = ""
            elif piece.role is Role.BEAT:
                self._beats.append(piece)
                text = ""
            elif piece.role is Role.BREAK:
                self._breaks.append(piece)
                text = " " if texts and _LETTER.match(texts[-1][-1:]) else ""
            elif index not in partner:
                text = self._add("{{x{}}}" if piece.role is Role.WORD else "<x{}/>", piece)
            elif piece.role is Role.OPEN:
                text = tags[index] = self._add("<g{}>", piece)
                self._extents[text] = range(index, partner[index])
            else:
                text = _closing(tags[partner[index]])
                self._codes[text] = piece
            texts.append(text)
        return "".join(texts)

    def _add(self, form: str, code: Code) -> str:
        tag = form.format(len(self._codes) + 1)
        self._codes[tag] = code
        return tag

    def _hide(self, match: re.Match[str]) -> str:
        return self._add("{{x{}}}", Code(Role.WORD, [self._escape(match[0])]))

    def render(self, translations: Translations) -> str:
        """The translation as the file holds it. If there is none, the source stays."""
        english = translations.get(self.id, "")
        if _is_unchanged(self.text, english) or not has_text(english):
            return rendered(as_parts(self._pieces, self._escape), translations)
        tokens = self._well_formed(TAG.split(_LINE_BREAK.sub(" ", english).strip()))
        pieces = self._with_beats(self._with_breaks(self._spaced(tokens)))
        return rendered(as_parts(pieces, self._escape), translations)

    def faults(self, english: str) -> list[tuple[str, str]]:
        """What is amiss with the translation's codes, each with its cause."""
        tokens, faults = TAG.split(english), []
        if self._well_formed(tokens)[1::2] != tokens[1::2]:
            faults.append(("inline tags", "they were lost or crossed, so their place is unsure"))
        if self._reorders(english):
            faults.append(("printf arguments", "their order changed, so they are numbered"))
        return faults

    def error(self, english: str) -> str:
        """Why the file cannot take this translation, if it cannot."""
        if not has_text(english):
            return "its translation is empty"
        if self._reorders(english) and not self.can_number:
            return "English needs its arguments in another order; name them, as in %(name)s"
        return ""

    def _reorders(self, english: str) -> bool:
        order = NUMBERED_ARGUMENT.findall(english)
        return self.has_ordered_arguments and order != NUMBERED_ARGUMENT.findall(self.text)

    def _well_formed(self, tokens: list[str]) -> list[str]:
        """Text and tags in turn, with each tag once. No pair is inside one that did not hold it."""
        done, unused = [[tokens[0]]], dict.fromkeys(self._codes)
        stack: list[str] = []

        def write(tag: str) -> None:
            del unused[tag]
            done.extend([[tag], []])

        for tag, text in zip(tokens[1::2], tokens[2::2], strict=True):
            if tag in unused and tag.startswith("</"):
                while tag.replace("/", "") not in unused and tag in unused:
                    write(_closing(stack.pop()))
            elif tag in unused:
                if extent := self._extents.get(tag):
                    while stack and extent.start not in self._extents[stack[-1]]:
                        write(_closing(stack.pop()))
                    stack.append(tag)
                write(tag)
            done[-1].append(text)
        while stack:
            write(_closing(stack.pop()))
        # What was lost goes at the end. A lone pair goes around it all, so that a link still works.
        if len(self._extents) == 1 and (opening := next(iter(self._extents))) in unused:
            del unused[opening]
            done[:0] = [[], [opening]]
            write(_closing(opening))
        for tag in list(unused):
            write(tag)
        return ["".join(texts) for texts in done]

    def _spaced(self, tokens: list[str]) -> list[Piece]:
        """The pieces, with a space between a placeholder and a word that was Japanese."""
        source = TAG.split(self.text)
        neighbours = {source[at]: (source[at - 1], source[at + 1]) for at in _odd(source)}
        for at in _odd(tokens):
            if self._codes[tokens[at]].role in WORDLIKE:
                before, after = neighbours[tokens[at]]
                if _LETTER.match(tokens[at - 1][-1:]) and not _LETTER.match(before[-1:]):
                    tokens[at - 1] += " "
                if _LETTER.match(tokens[at + 1]) and not _LETTER.match(after):
                    tokens[at + 1] = " " + tokens[at + 1]
        return [self._codes[token] if at % 2 else token for at, token in enumerate(tokens)]

    def _with_breaks(self, pieces: list[Piece]) -> list[Piece]:
        """Breaks the English into as many lines as the source had, of about equal length."""
        if not self._breaks:
            return pieces
        length = sum(len(piece) for piece in pieces if isinstance(piece, str))
        width = length / (len(self._breaks) + 1)
        waiting = self._breaks[::-1]
        done: list[Piece] = []
        offset, goal, has_word = 0, width, False
        for piece in pieces:
            if not isinstance(piece, str):
                done.append(piece)
                continue
            for number, word in enumerate(piece.split(" ")):
                if number and waiting and has_word and offset + len(word) / 2 >= goal:
                    done.append(waiting.pop())
                    goal, has_word = goal + width, False
                elif number:
                    done.append(" ")
                done.append(word)
                offset += len(word) + 1
                has_word |= bool(word)
        # A break that is an element must stay, even if there is no space for it.
        return done + [code for code in reversed(waiting) if code.name]

    def _with_beats(self, pieces: list[Piece]) -> list[Piece]:
        """Spreads the timings evenly over the English words, in their order."""
        if not self._beats:
            return pieces
        words: list[Piece] = []
        for piece in pieces:
            words += _WORD.findall(piece) if isinstance(piece, str) else [piece]
        done: list[Piece] = []
        used = 0
        for at, word in enumerate(words):
            due = at * (len(self._beats) + 1) // len(words)
            done += [*self._beats[used:due], word]
            used = due
        return done + self._beats[used:]


def has_text(segment: str) -> bool:
    return bool(TAG.sub("", segment).strip())


def _is_unchanged(source: str, english: str) -> bool:
    """Japanese that comes back untranslated may differ in its spaces and its letters' width."""
    if not JAPANESE.search(english):
        return english == source
    one, other = (
        "".join(unicodedata.normalize("NFKC", text).split()) for text in (source, english)
    )
    return one == other


def _closing(opening: str) -> str:
    return f"</{opening[1:]}"


def _odd(tokens: Sequence[str]) -> range:
    return range(1, len(tokens), 2)
