"""The words of finished English, apart from its markup and codes."""

import bisect
import functools
import re
import unicodedata
from collections.abc import Container, Sequence
from typing import NamedTuple

from classdict_tf.text.spans import Span, splice

OPAQUE = "\0"  # It stands for each character of markup or of a code.
_LATIN = "0-9A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ０-９Ａ-Ｚａ-ｚ\u0300-\u036f"
_WORD = re.compile(
    rf"[A-Z](?:\.[A-Z]\b){{1,5}}|[A-Za-z]{{1,6}}n['’]t\b|[{_LATIN}]+|[^\W_{_LATIN}]+|[&+]"
)
# Every alternative is bounded, or starts only where a run of its characters does.
_NOT_PROSE = re.compile(
    r"""</?[A-Za-z\d][\w:-]{0,40}(?:\s[^<>=]{0,200}=[^<>]{0,2000}|\s*/)?>  # A tag.
      | <!--[^<>]{0,2000}> | &\#?\w{1,30}; | `[^`]{1,200}` | \]\([^()\s]{1,2000}\)
      | \{[^{}\s]{0,200}\} | \{\{[^{}]{0,200}\}\} | \[/?[a-z]{1,20}(?:=[^\[\]]{0,200})?\]
      | %(?:\(\w{1,80}\)|\d\$)?[sd] | [%\#]\w{1,80}[%\#] | \\[A-Za-z](?:\[\w{1,40}\])?
      | (?<!\w)[@$][A-Za-z_]\w* | (?:https?://|www\.)[^\s<>"]+
      | (?<![\w.@/-])(?=[\w.@/-]*(?:@|[^\W_]_[^\W_]|\.[a-z]{2}))[\w.@/-]+  # An address or a file.
    """,
    re.VERBOSE | re.ASCII,
)
_UNDECOMPOSED = str.maketrans(
    {"’": "'", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
)


class Word(NamedTuple):
    span: Span
    text: str
    key: str  # Without case and accents.
    gap: str  # What stands between the previous word and this one, with OPAQUE for markup.

    @property
    def has_capital(self) -> bool:
        return self.text != self.text.lower()


@functools.lru_cache(maxsize=256)
def words_of(text: str) -> tuple[Word, ...]:
    """Hyphens and apostrophes divide words: Todai-ji's is three. U.S and don't are one each."""
    return split_words(_NOT_PROSE.sub(lambda code: OPAQUE * len(code[0]), text))


def split_words(text: str) -> tuple[Word, ...]:
    """Like `words_of`, for text that is all prose."""
    words, end = [], 0
    for match in _WORD.finditer(text):
        words.append(Word(Span(*match.span()), match[0], _key(match[0]), text[end : match.start()]))
        end = match.end()
    return tuple(words)


def words_within(place: Span, words: Sequence[Word]) -> range:
    """The indices of the words that a span of characters touches."""
    first = bisect.bisect_right(words, place.start, key=lambda word: word.span.end)
    return range(first, bisect.bisect_left(words, place.end, key=lambda word: word.span.start))


def has_markup(place: Span, text: str) -> bool:
    """Whether markup or a code stands between the words of a span."""
    words = words_of(text)
    return any(OPAQUE in words[index].gap for index in words_within(place, words)[1:])


def hiding(keys: Container[str], text: str) -> str:
    """The text with OPAQUE for each character of the words that have one of the keys."""
    hidden = [(word.span, OPAQUE * len(word.text)) for word in words_of(text) if word.key in keys]
    return splice(text, hidden)[0]


def _key(word: str) -> str:
    if word.isascii():
        return "and" if word == "&" else word.lower().replace(".", "")
    letters = unicodedata.normalize("NFKD", word).casefold().translate(_UNDECOMPOSED)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
