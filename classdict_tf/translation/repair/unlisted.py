"""Whether our guess at an unlisted name is likely to be better than what the engine wrote."""

import re

from rapidfuzz.distance import Hamming

from classdict_tf.dictionary.entries import Entry
from classdict_tf.names.gazetteer import open_gazetteer
from classdict_tf.names.katakana import frequency
from classdict_tf.text.english import without_article
from classdict_tf.text.japanese import KATAKANA
from classdict_tf.text.sounds import spelling
from classdict_tf.translation.repair.lookups import FAMILIAR, WELL_KNOWN, is_ordinary
from classdict_tf.translation.repair.words import split_words, words_of

# A guess is used only if both it and the span that it replaces are right with this probability.
_SURE = 0.7
_KANA = re.compile(f"[ぁ-ゖ{KATAKANA}]{{2}}")


def has_a_name(english: str) -> bool:
    """Whether it has a word that a guess might replace: a name, or Japanese that was left."""
    return any(
        not is_ordinary(word.key) or (index > 0 and word.gap == " " and word.key != "i")
        for index, word in enumerate(words_of(english))
        if word.has_capital or not word.text.isascii()
    )


def may_step_in(entry: Entry, english: str) -> bool:
    """Whether to look for what the engine made of an unlisted name."""
    if entry.certainty < _SURE or entry.find_plausible(english):
        return False
    guess = without_article(entry.en)
    keys = [word.key for word in split_words(guess)]
    # A guess of ordinary words is only one more translation, and the engine's is as good.
    if all(map(is_ordinary, keys)) or (len(keys) > 1 and all(map(_is_familiar, keys))):
        return False
    # Any engine can sound out kana, so only a spelling that English has is worth more.
    return not _KANA.search(entry.ja) or frequency(guess) > 0


def is_better(entry: Entry, written: str, chance: float) -> bool:
    """`chance` is the probability that `written` is what the engine made of the name."""
    guess = without_article(entry.en)
    ours, theirs = spelling(guess), spelling(written)
    if chance * entry.certainty < _SURE:
        return False
    if Hamming.distance(ours, theirs) <= 1 or theirs == _in_chinese(entry.ja):
        return False  # Another reading that is as likely as ours: Onose and Onoze.
    if written.islower():  # The engine saw ordinary words: 白馬 is a town, or a white horse.
        return False
    if _KANA.search(entry.ja) and frequency(written):  # Kana allows both spellings.
        return False
    if ours in theirs or theirs in ours:  # The engine saw a longer name than we did, or cut it.
        return False
    new = {word.key for word in split_words(written)} - {word.key for word in split_words(guess)}
    if sum(not is_ordinary(key) for key in new) > len(guess.split()):  # A part would be lost.
        return False
    # An engine that writes a well-known name, such as Xinhua, knows something that we do not.
    return not any(frequency(key) >= WELL_KNOWN and not is_ordinary(key) for key in new)


def _in_chinese(name: str) -> str:
    """The `spelling` of its usual pinyin."""
    readings = (open_gazetteer().kanji_readings(kanji, "pinyin") for kanji in name)
    return spelling("".join(found[0].rstrip("12345") for found in readings if found))


def _is_familiar(word: str) -> bool:
    return is_ordinary(word) or frequency(word) >= FAMILIAR
