"""Fitting the article, possessive and full stop around a name that replaces other words."""

import re

from classdict_tf.text.english import (
    ARTICLES,
    FUNCTION_WORDS,
    capitalise,
    indefinite_article,
    without_article,
)
from classdict_tf.text.spans import Span
from classdict_tf.translation.mending import _SENTENCE_START, _has_determiner, _word_before
from classdict_tf.translation.repair.lookups import is_ordinary

_ABBREVIATED = re.compile(r"(?:\.[A-Z]|\b(?:Co|Inc|Ltd|Corp|Jr))$")
_GOES_ON = re.compile(r"\.(?:[,;:)'’]| [a-z(\d])")
_POSSESSIVE = re.compile(r"['’]s\b")
_NOUN_AFTER = re.compile(r"[ -]([A-Za-z]+)|['’]s\b")


def replacement(
    text: str, place: Span, name: str, is_person: bool, earliest: int = 0
) -> tuple[Span, str]:
    """The edit that puts `name` in `place`. Its span may take in an article and an ending."""
    written = place.of(text)
    start, name = _with_article(text, place, name, is_person, earliest)
    if _SENTENCE_START.search(text, max(0, start - 3), start) and text[start].isupper():
        name = capitalise(name)
    end = place.end
    if text.startswith(".", end):
        was_own = _ABBREVIATED.search(written) and (
            _GOES_ON.match(text, end) or (written[-2:-1] == "." and text[end + 1 :].strip())
        )
        if name.endswith(".") or was_own:
            end += 1
    if _POSSESSIVE.match(text, end) and _POSSESSIVE.match(name[-2:]):
        end += 2
    elif written.endswith("s") and not name.endswith("s") and _is_bare_possessive(text, end):
        name, end = f"{name}{text[end]}s", end + 1
    return Span(start, end), name


def _with_article(
    text: str, place: Span, name: str, is_person: bool, earliest: int
) -> tuple[int, str]:
    """Where the edit starts, and the name with the article that it needs there."""
    bare, article = without_article(name), _word_before(text, earliest, place.start)
    if article not in ARTICLES:
        return place.start, bare if _has_determiner(text, earliest, place.start) else name
    start = place.start - len(article) - 1
    if article != "the":
        return start, f"{text[start]}{indefinite_article(bare)[1:]} {bare}"
    if name.startswith("The "):
        return start, name
    # "The" came with a description, as in the Tone River, and does not suit a plain name.
    was_described = is_ordinary(place.of(text).split()[-1].lower())
    is_plain = is_person or (name.istitle() and " " not in name and not name.endswith("s"))
    following = _NOUN_AFTER.match(text, place.end)
    modifies = following and following[1] and not _is_no_noun(following[1])
    if name == bare and was_described and is_plain and not modifies:
        return start, name
    return place.start, bare


def _is_no_noun(word: str) -> bool:
    return word in FUNCTION_WORDS or word.endswith("ed")


def _is_bare_possessive(text: str, position: int) -> bool:
    """As in "the Beatles' album", where the apostrophe closes no quotation."""
    is_quoted = re.search(r"(?:^|\s)['‘]", text[max(0, position - 200) : position])
    return text.startswith(("' ", "’ "), position) and not is_quoted
