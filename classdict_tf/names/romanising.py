"""Hepburn romanisation, of kana and of MeCab's words."""

import functools
import re
from collections.abc import Sequence

import jaconv

from classdict_tf.text.japanese import JAPANESE, KATAKANA, PERSON, Morpheme, analyse

# From jaconv's keyboard spelling to Hepburn as on signs and passports, with no macrons.
_HEPBURN = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        ("(?<=[hj])i~|(?<=[tdfvs])[eou]~", ""),  # シェ, ティ
        ("u~", "w"),
        ("xtsu([b-df-hj-np-tv-z])", r"\1\1"),
        ("xtsu|[x~-]", ""),
        ("cch", "tch"),
        ("oo|ou(?!e)", "o"),
        ("uu", "u"),
    ]
]
_KANA = re.compile(f"[ぁ-ゖ{KATAKANA}]+")
_LOANWORD = re.compile(f"[{KATAKANA}]+")
_ORIGIN = re.compile("-([A-Za-z][A-Za-z' ]*)$")  # In a lemma: ボストン-Boston.
_SMALL_VOWEL = re.compile("(?<=[^フヴ])[ァィゥェォ]")
_SYLLABLE = re.compile(".[ァィゥェォャュョ]?")
_LINKS = frozenset("ヶケノ")  # Inside one word: 霧ヶ浜.
_SEPARATORS = frozenset("・=")
# In characters. MeCab may find a shorter loanword by chance inside a name that it lacks.
_SHORTEST_LOANWORD = 3


def romanise(words: Sequence[Morpheme]) -> str:
    """The words as they sound, capitalised. An affix or a fragment joins its neighbour."""
    parts: list[str] = []
    previous = None
    for word in words:
        if word.surface in _SEPARATORS:
            previous = None
            continue
        if (spelt := _spelling(word)) is None:
            return ""
        if previous and _are_one_word(previous, word):
            parts[-1] += spelt
        else:
            is_plain = word.tag.startswith("助詞") or not JAPANESE.search(word.surface)
            parts.append(spelt if is_plain else spelt[:1].upper() + spelt[1:])
        previous = word
    return " ".join(filter(None, parts))


def _origin(word: Morpheme) -> str:
    """A loanword's spelling in its own language, if UniDic gives it."""
    found = _LOANWORD.fullmatch(word.surface) and _ORIGIN.search(word.lemma)
    return found[1] if found else ""


@functools.lru_cache(maxsize=1 << 16)
def _spelling(word: Morpheme) -> str | None:
    """The word in Latin letters, or None if it has no known reading."""
    if not JAPANESE.search(word.surface):
        return word.surface
    if origin := _origin(word):
        return origin
    kana = word.surface if _KANA.fullmatch(word.surface) else word.reading
    if not kana and len(word.surface) > 1:  # UniDic lacks the word, but may have its characters.
        pieces = [_spelling(analyse(character)[0]) for character in word.surface]
        return None if None in pieces else "".join(filter(None, pieces))
    return hepburn(kana) or None


@functools.lru_cache(maxsize=1 << 16)
def hepburn(kana: str) -> str:
    """In lower case. It is empty if the text is not all kana."""
    letters = "".join(map(_syllable, _SYLLABLE.findall(jaconv.hira2kata(kana))))
    for pattern, replacement in _HEPBURN:
        letters = pattern.sub(replacement, letters)
    return letters if letters.isascii() else ""


@functools.cache
def _syllable(katakana: str) -> str:
    """One syllable in Latin letters. A ~ marks a small vowel, which replaces the one before it."""
    return jaconv.kata2alphabet(_SMALL_VOWEL.sub(r"~\g<0>", katakana.replace("ヶ", "ガ")))


def _are_one_word(first: Morpheme, second: Morpheme) -> bool:
    if any(not word.surface[0].isalnum() for word in (first, second)):
        return True  # Punctuation keeps its place: AT&T.
    if first.surface.isascii() or second.surface.isascii():
        return False
    if any(_origin(word) and len(word.surface) >= _SHORTEST_LOANWORD for word in (first, second)):
        return False
    if _LINKS & {first.surface, second.surface}:
        return True
    if first.tag.startswith("助詞") or second.tag.startswith(("助詞", f"{PERSON}-名")):
        return False
    is_katakana = _LOANWORD.fullmatch(first.surface + second.surface)
    is_affix = first.tag.startswith("接頭辞") or second.tag.startswith(("接尾辞", "助動詞"))
    return bool(is_katakana) or is_affix or min(len(first.surface), len(second.surface)) == 1
