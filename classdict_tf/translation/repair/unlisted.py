"""Whether our guess at an unlisted name is likely to be better than what the engine wrote."""

import re

from classdict_tf.dictionary.entries import Entry
from classdict_tf.names.katakana import frequency
from classdict_tf.text.english import without_article
from classdict_tf.text.japanese import KANJI
from classdict_tf.text.sounds import spelling
from classdict_tf.translation.repair.lookups import is_ordinary
from classdict_tf.translation.repair.words import split_words

# A guess is used only if both it and the span that it replaces are right with this probability.
_SURE = 0.6
# Frequencies in English, in Zipf's scale, where 3 is once in a million words.
_WELL_KNOWN, _FAMILIAR = 2.5, 3.0
_KANJI = re.compile(f"[{KANJI}]")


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
    return bool(_KANJI.search(entry.ja) or frequency(guess))


def is_better(entry: Entry, written: str, chance: float) -> bool:
    """`chance` is the probability that `written` is what the engine made of the name."""
    guess = without_article(entry.en)
    ours, theirs = spelling(guess), spelling(written)
    if chance * entry.certainty < _SURE:
        return False
    if ours in theirs or theirs in ours:  # The engine saw a longer name than we did, or cut it.
        return False
    new = {word.key for word in split_words(written)} - {word.key for word in split_words(guess)}
    # An engine that writes a well-known name, such as Xinhua, knows something that we do not.
    return not any(frequency(key) >= _WELL_KNOWN and not is_ordinary(key) for key in new)


def _is_familiar(word: str) -> bool:
    return is_ordinary(word) or frequency(word) >= _FAMILIAR
