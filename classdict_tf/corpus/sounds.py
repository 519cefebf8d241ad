"""How alike a Japanese name and an English one sound."""

import functools
import re
import unicodedata
from collections.abc import Sequence

import jaconv
from rapidfuzz.distance import Indel

from classdict_tf.text.japanese import KATAKANA, Morpheme
from classdict_tf.text.name_words import HEAD_WORDS, HEADS

_LOANWORD = re.compile(f"[{KATAKANA}・=]+")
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
    words = [word.lower() for word in english]
    forms = [(japanese, words)]
    if plain := [word for word in words if word not in HEAD_WORDS]:
        has_head = any(word in words for word in HEADS.get(japanese[-1].surface, ()))
        forms += [(japanese, plain)] + [(japanese[:-1], plain)] * has_head
    return max(_likeness(tuple(ja), tuple(en)) for ja, en in forms)


@functools.lru_cache(maxsize=1 << 17)
def _likeness(japanese: tuple[Morpheme, ...], english: tuple[str, ...]) -> float:
    spoken = _spelling("".join(_romaji(word.reading or word.surface) for word in japanese))
    origin = _spelling(
        "".join(w.lemma.partition("-")[2] or _romaji(w.reading or w.surface) for w in japanese)
    )
    if not spoken:
        return 0.0
    without_no = [word for word in english if word != "no"]
    written = {_spelling("".join(order)) for order in (english, without_no, english[::-1])}
    best = max(Indel.normalized_similarity(a, b) for a in {spoken, origin} for b in written)
    if best < 1 and _LOANWORD.fullmatch("".join(word.surface for word in japanese)):
        pair = _consonants(spoken), _consonants(_spelling("".join(english)))
        best = max(best, 0.3 * best + 0.7 * Indel.normalized_similarity(*pair))
    return float(best)


@functools.lru_cache(maxsize=1 << 17)
def _romaji(kana: str) -> str:
    return str(jaconv.kata2alphabet(kana))


@functools.lru_cache(maxsize=1 << 17)
def _spelling(text: str) -> str:
    return _rewrite(unicodedata.normalize("NFKD", text.lower()), _ROMAJI)


@functools.lru_cache(maxsize=1 << 17)
def _consonants(spelling: str) -> str:
    return _rewrite(spelling, _CONSONANTS)


def _rewrite(text: str, rules: list[tuple[str, str]]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text
