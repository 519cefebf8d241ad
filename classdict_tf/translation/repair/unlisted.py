"""Whether our guess at an unlisted name is likely to be better than what the engine wrote.

The words in which the two differ show how the engine came by its English. The less that way can
be trusted, the less confidence the guess needs.
"""

import enum
import math
import re
from collections.abc import Container

from rapidfuzz.distance import Hamming

from classdict_tf.dictionary.entries import Entry
from classdict_tf.names.gazetteer import open_gazetteer
from classdict_tf.names.katakana import frequency
from classdict_tf.names.known import FOREIGN
from classdict_tf.text.english import FUNCTION_WORDS, without_article
from classdict_tf.text.japanese import JAPANESE, KATAKANA
from classdict_tf.text.normalising import fold
from classdict_tf.text.sounds import spelling
from classdict_tf.text.spans import Span
from classdict_tf.translation.repair.checking import ALL_ADJECTIVES
from classdict_tf.translation.repair.lookups import WELL_KNOWN, is_ordinary
from classdict_tf.translation.repair.words import split_words, words_of

_KANA = re.compile(f"[ぁ-ゖ{KATAKANA}]{{2}}")
_SURE_OF_SPAN = 0.6


class Rendering(enum.Enum):
    """What an engine made of a name, where it differs from the guess."""

    UNTRANSLATED = enum.auto()  # It is still in Japanese.
    LITERAL = enum.auto()  # Japan Bridge for Nihonbashi.
    MISSPELT = enum.auto()  # English has our spelling, and hardly the engine's: Carby for Kirby.
    MISREAD = enum.auto()  # The gazetteer has no such reading: Daizai for Otakara.
    COMMON_WORDS = enum.auto()  # In lower case. 白馬 is a town, but also a white horse.
    AS_GOOD = enum.auto()  # A known name, a likely reading, or other words for the same thing.


_CONFIDENCE_NEEDED = {
    Rendering.UNTRANSLATED: 0.3,
    Rendering.LITERAL: 0.4,
    Rendering.MISSPELT: 0.5,
    Rendering.MISREAD: 0.7,
    Rendering.COMMON_WORDS: 0.8,
    Rendering.AS_GOOD: math.inf,
}


def may_need_a_guess(japanese: str, english: str, listed: Container[str]) -> bool:
    """Whether the English has a word that a guess might replace.

    That is Japanese, a rare name or a capital inside a sentence, unless the word was copied from
    the source or is among the `listed` words of the dictionary's English.
    """
    copied = fold(japanese).lower()
    for index, word in enumerate(words_of(english)):
        if not word.text.isascii() and JAPANESE.search(word.text):
            return True
        if not word.has_capital or word.key in FUNCTION_WORDS or word.key in copied:
            continue
        if word.text.replace(".", "") in listed:
            continue
        if is_ordinary(word.key):
            if index > 0 and word.gap == " ":
                return True
        elif frequency(word.key) < WELL_KNOWN:
            return True
    return False


def own_form(entry: Entry, english: str) -> Span | None:
    """Where the engine has a form of the name that is as good as our guess."""
    place = entry.find_plausible(english)
    if place and _KANA.search(entry.ja) and is_better(entry, place.of(english)):
        return None  # Kana allows Doson, but English has Dawson.
    return place


def may_step_in(entry: Entry, english: str) -> bool:
    """Whether to look for what the engine made of an unlisted name."""
    if entry.ja in english:
        return is_better(entry, entry.ja)
    if entry.certainty < _CONFIDENCE_NEEDED[Rendering.LITERAL] or own_form(entry, english):
        return False
    return bool(_names_among(_words_only_in(entry.en, english)))


def is_better(entry: Entry, written: str, chance: float = 1.0) -> bool:
    """`chance` is the probability that `written` is what the engine made of the name."""
    needed = _CONFIDENCE_NEEDED[_rendering(entry, written)]
    return chance >= _SURE_OF_SPAN and entry.certainty >= needed


def _rendering(entry: Entry, written: str) -> Rendering:
    if JAPANESE.search(written):
        return Rendering.UNTRANSLATED
    guess = without_article(entry.en)
    added, removed = _words_only_in(guess, written), _words_only_in(written, guess)
    ours, theirs = _names_among(added), _names_among(removed)
    # A guess of ordinary words is only one more translation. And an engine that wrote more
    # or less than the guess saw another extent of the name.
    if not ours or not removed or len(theirs) > len(guess.split()):
        return Rendering.AS_GOOD
    if not ALL_ADJECTIVES.isdisjoint(word.title() for word in added + removed):
        return Rendering.AS_GOOD
    our_frequency, their_frequency = (min(map(frequency, w)) for w in (ours, theirs or removed))
    if not theirs:
        if FOREIGN.fullmatch(entry.ja) and not WELL_KNOWN <= their_frequency < our_frequency:
            return Rendering.AS_GOOD  # A loanword: House, and not Haus.
        return Rendering.COMMON_WORDS if written.islower() else Rendering.LITERAL
    if their_frequency >= WELL_KNOWN or spelling(written) == _in_chinese(entry.ja):
        return Rendering.AS_GOOD  # An engine that writes Xinhua knows something that we do not.
    if _KANA.search(entry.ja):  # Any engine can sound out kana.
        is_known = our_frequency >= WELL_KNOWN and not their_frequency
        return Rendering.MISSPELT if is_known else Rendering.AS_GOOD
    is_close = Hamming.distance(*(spelling("".join(words)) for words in (ours, theirs))) <= 1
    # Onoze is as likely as Onose, and English has Toray.
    return Rendering.AS_GOOD if is_close or their_frequency else Rendering.MISREAD


def _words_only_in(text: str, other: str) -> list[str]:
    """The words that `other` lacks, however it divides or romanises its own."""
    letters = "".join(spelling(word.key) for word in split_words(other))
    return [word.key for word in split_words(text) if spelling(word.key) not in letters]


def _names_among(words: list[str]) -> list[str]:
    return [word for word in words if not is_ordinary(word)]


def _in_chinese(name: str) -> str:
    """The `spelling` of its usual pinyin."""
    readings = (open_gazetteer().kanji_readings(kanji, "pinyin") for kanji in name)
    return spelling("".join(found[0].rstrip("12345") for found in readings if found))
