"""The article, possessive and full stop around a name that is put into English."""

import re

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.english import (
    ARTICLES,
    FUNCTION_WORDS,
    capitalise,
    indefinite_article,
    without_article,
)
from classdict_tf.text.name_words import DEFINITE_HEADS
from classdict_tf.text.spans import Span

LOOK_BACK = 40  # Characters searched for the word or title before a name. It bounds the work.
_WORD_BEFORE = re.compile(r"([\w.']+) $")
_WORD_AFTER = re.compile(r"[ -](\w+)")
_DETERMINERS = frozenset("this these those my your his her its our their".split())
_PREPOSITIONS = frozenset("about at by for from in into near of on through to with".split())
_DIVISIONS = frozenset("prefecture city ward town village".split())
_DEFINITE_NAMES = frozenset(row["en"] for row in read_lexicon("definite_names.tsv"))
_SENTENCE_START = re.compile(r"""(?:^|(?<!\b[A-Z][a-z])(?<!Mrs)[.!?] )["(]?$""")
_ABBREVIATED = re.compile(r"(?:\.[A-Z]|\b(?:Co|Inc|Ltd|Corp|Jr))$")
_AFTER_ABBREVIATION = re.compile(r"\.(?:[,;:)'’-]| [a-z(\d])")
_POSSESSIVE = re.compile(r"['’]s\b")
_IS_OR_HAS = re.compile(r" (?:an?|the|not|been|got|going|in|on|at|so|very)\b")  # After 's.
_PLURAL_ENDING = re.compile("[^sui]s$")
_OPEN_QUOTE = re.compile(r"(?:^|\s)['‘]")
_LONGEST_QUOTATION = 200


def replace_name(
    text: str, place: Span, name: str, drops_the: bool, earliest: int
) -> tuple[Span, str]:
    """The edit that puts `name` in the place of what an engine wrote for it.

    The engine chose the article and ending for its own words, so the edit may take them in, but
    starts no sooner than `earliest`. `drops_the` says that "the" would not suit the name itself.
    """
    written = place.of(text)
    start, name = _with_article(text, place, name, drops_the, earliest)
    if starts_sentence(text, start) and text[start].isupper():
        name = capitalise(name)
    end = place.end
    if _ABBREVIATED.search(written) and _ends_only_abbreviation(text, place):
        end += 1
    elif text.startswith(("!", "?"), end) and (
        name[-1] == text[end] or written + text[end] in name
    ):
        end += 1  # The mark is the name's own, as in Yahoo! News.
    elif written.endswith("s") and not name.endswith("s") and _is_bare_possessive(text, end):
        return Span(start, end + 1), f"{name}{text[end]}s"
    return with_ending(name, text, Span(start, end))


def _with_article(
    text: str, place: Span, name: str, drops_the: bool, earliest: int
) -> tuple[int, str]:
    """Where the edit starts, and the name with the article that it needs there."""
    bare, before = without_article(name), word_before(text, earliest, place.start)
    modifies = bool(noun_after(text, place.end))
    if before not in ARTICLES:
        if has_determiner(text, earliest, place.start):
            return place.start, bare
        gains_the = _takes_the(name) and not _takes_the(place.of(text))
        needs_the = gains_the and before in _PREPOSITIONS and not modifies
        return place.start, f"the {bare}" if needs_the else name
    start = place.start - len(before) - 1
    is_bare = drops_the and not (modifies or _takes_the(name))
    if before != "the" and not (is_bare and place.of(text).islower()):
        if bare.lower() == place.of(text).lower():
            return place.start, bare
        return start, f"{text[start]}{indefinite_article(bare)[1:]} {bare}"
    if name.startswith("The ") or is_bare:
        return start, name
    return place.start, bare


def _takes_the(name: str) -> bool:
    return name.replace(".", "") in _DEFINITE_NAMES or is_description(name)


def _ends_only_abbreviation(text: str, place: Span) -> bool:
    """Whether a full stop follows that does not end the sentence too, as in "U.S. Army"."""
    if _AFTER_ABBREVIATION.match(text, place.end):
        return True
    is_initials = text[place.end - 2] == "." and text.startswith(". ", place.end)
    return is_initials and bool(noun_after(text, place.end + 1))


def _is_bare_possessive(text: str, position: int) -> bool:
    """As in "the Beatles' album", where the apostrophe closes no quotation."""
    is_quoted = _OPEN_QUOTE.search(text, max(0, position - _LONGEST_QUOTATION), position)
    return text.startswith(("' ", "’ "), position) and not is_quoted


def with_ending(name: str, text: str, place: Span) -> tuple[Span, str]:
    """The edit that puts the name in this place, but not as "McDonald's's" or "Apple Inc.."."""
    start, end = place
    if _POSSESSIVE.match(text, end):
        if _POSSESSIVE.match(name[-2:]):
            return Span(start, end + 2), name
        if _is_plural(name) and not _IS_OR_HAS.match(text, end + 2):
            return Span(start, end + 2), name + text[end]  # The Netherlands' capital.
    is_stop = text.startswith(".", end) and not text.startswith("..", end)
    return Span(start, end + 1) if name.endswith(".") and is_stop else place, name


def _is_plural(name: str) -> bool:
    bare = without_article(name)
    return bool(_PLURAL_ENDING.search(name)) and (bare != name or _takes_the(bare))


def starts_sentence(text: str, position: int) -> bool:
    return bool(_SENTENCE_START.search(text, max(0, position - 3), position))


def noun_after(text: str, position: int) -> str:
    """The next word, if it may be a noun that the name modifies."""
    word = _WORD_AFTER.match(text, position)
    is_noun = word and word[1].lower() not in FUNCTION_WORDS and not word[1].endswith("ed")
    return word[1] if word and is_noun else ""


def word_before(text: str, earliest: int, position: int) -> str:
    word = _WORD_BEFORE.search(text, max(earliest, position - LOOK_BACK), position)
    return word[1].lower() if word else ""


def is_description(name: str) -> bool:
    """Whether it is a name and then a noun that takes "the": Mori clan, Genpei War."""
    start, _, head = name.rpartition(" ")
    return (
        " and " not in name
        and start != start.lower()
        and (head.lower() in DEFINITE_HEADS or _is_common_noun(head))
    )


def _is_common_noun(head: str) -> bool:
    """Not the end of an address, as in "Misato city" and "Ginza 4-chome"."""
    return head.islower() and head[0].isalpha() and head not in _DIVISIONS


def has_determiner(text: str, earliest: int, position: int) -> bool:
    """As in "this Louvre", "Paris's Louvre" and "the famous Louvre", but not "it's the Louvre"."""
    word = word_before(text, earliest, position)
    if word in _DETERMINERS:
        return True
    if not word or word.removesuffix("'s") in FUNCTION_WORDS:
        return False
    return word.endswith("'s") or word_before(text, earliest, position - len(word) - 1) in ARTICLES
