"""How alike a Japanese name and an English one sound."""

import functools
import re
import unicodedata
from collections.abc import Sequence

import jaconv
from rapidfuzz.distance import Indel

from classdict_tf.text.japanese import KATAKANA, Morpheme, analyse
from classdict_tf.text.name_words import HEAD_WORDS, HEADS

_LOANWORD = re.compile(f"[{KATAKANA}・=]+")
_SAME_SOUND = 0.8
# Spellings of one Japanese sound.
_ROMAJI = [("[^a-z0-9]", ""), ("m(?=[bpm])", "n"), ("o[uh](?![aeiou])", "o"), (r"(.)\1", r"\1")]
# English spellings, as the consonants that Japanese borrows them with.
_CONSONANTS = [
    ("ph|f", "h"),
    ("c(?=[eiy])|t[hs]|z|[cs]h", "s"),
    ("x", "ks"),
    ("[cq]", "k"),
    ("g(?=[eiy])", "j"),
    ("v", "b"),
    ("r(?![aeiouy])|gh", ""),
    ("l", "r"),
    ("(?<=.)[aeiouyw]", ""),
    ("^[aeiouyw]", "a"),
    (r"(.)\1", r"\1"),
]


def likeness(japanese: Sequence[Morpheme], english: Sequence[str]) -> float:
    """From 0 to 1. Either order of the words counts, and so does a translated head: 駅, Station."""
    written, heads = _written(tuple(english))
    forms = [japanese]
    if len(japanese) > 1 and not heads.isdisjoint(HEADS.get(japanese[-1].surface, ())):
        forms.append(japanese[:-1])
    best = 0.0
    for words in forms:
        spoken, origin = map("".join, zip(*map(_sounds, words), strict=True))
        for sound in {spoken, origin} - {""}:
            best = max(best, *(Indel.normalized_similarity(sound, text) for text in written))
        if 0 < best < 1 and all(_LOANWORD.fullmatch(word.surface) for word in words):
            skeleton = consonants(spoken)
            alike = max(Indel.normalized_similarity(skeleton, consonants(w)) for w in written)
            best = max(best, 0.3 * best + 0.7 * alike)
    return best


def is_reading(hiragana: str, ja: str, en: str) -> bool:
    """Whether the hiragana only say how a name is read, to judge by its English or by MeCab."""
    spoken = jaconv.hira2kata(hiragana)
    by_english = likeness([Morpheme(hiragana, "", spoken, "")], en.split())
    return max(by_english, likeness(analyse(ja), [jaconv.kata2alphabet(spoken)])) >= _SAME_SOUND


@functools.lru_cache(maxsize=1 << 12)
def _written(english: tuple[str, ...]) -> tuple[set[str], frozenset[str]]:
    """The spellings that a Japanese name may match, and the head words."""
    words = [word.lower() for word in english]
    plain = [word for word in words if word not in HEAD_WORDS] or words
    orders = words, plain, plain[::-1], [word for word in plain if word != "no"] or plain
    return {"".join(map(spelling, order)) for order in orders}, HEAD_WORDS.intersection(words)


@functools.lru_cache(maxsize=1 << 17)
def _sounds(word: Morpheme) -> tuple[str, str]:
    """The word as it is read, and as its original is spelt if it is a loan."""
    spoken = spelling(jaconv.kata2alphabet(word.reading or word.surface))
    return spoken, spelling(word.lemma.partition("-")[2]) or spoken


@functools.lru_cache(maxsize=1 << 17)
def spelling(text: str) -> str:
    """The same for all romanisations of one sound: Ōno, Ohno and Oono."""
    return _rewrite(unicodedata.normalize("NFKD", text.lower()), _ROMAJI)


@functools.lru_cache(maxsize=1 << 17)
def consonants(spelt: str) -> str:
    """The consonants of a `spelling`, as Japanese would borrow them."""
    return _rewrite(spelt, _CONSONANTS)


def _rewrite(text: str, rules: list[tuple[str, str]]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text
