"""Telling Japanese from the languages that share its kanji."""

import re
from collections.abc import Iterable

from classdict_tf.text.japanese import JAPANESE, KANJI

KANA = re.compile("[ぁ-ゖァ-ヺｦ-ｯｱ-ﾝ]")
_KANJI = re.compile(f"[{KANJI}]")
_FULL_WIDTH = re.compile("[Ａ-Ｚａ-ｚー々]")
_HANGUL = re.compile("[가-힣]")
# Chinese pronouns, particles and copulas, but not 怪我有無, 社是一覧, 是非 or the 這 of 這田.
_CHINESE_WORD = re.compile(
    "[你妳嗎呢]|[我他她]們|這[個是裡些樣次]|[什怎那這]麼|哪[裡個些兒]|很[^戻]|謝謝|沒有"
    "|(?<![怪自忘無曽曾蘇久])我[的是在想要不有]|是[不我]|是一[個種位]|[不也都就]是(?![非正認子])"
)
_SIGNS_IN_A_NAME = 3
_JAPANS_SETS, _CHINAS_SETS = ("cp932", "shift_jis_2004"), ("gb2312", "big5")
OTHER_CJK_CODE = re.compile(r"(?i)(?:zh|ko)(?![a-z])")


def language_of(text: str) -> str:
    """JA, unless the text is plainly in another language. UND is one that is not told apart."""
    if KANA.search(text):
        return "JA"
    kanji = _KANJI.findall(text)
    # A Japanese line may hold a foreign name in its own script, as in 김민수様 or 张伟様.
    own = sum(map(_is_japans_own, kanji))
    if len(_HANGUL.findall(text)) > len(kanji) and not own:
        return "KO"
    if JAPANESE.search(text):
        chinese = len(_CHINESE_WORD.findall(text)) + sum(map(_is_simplified, kanji))
        return "ZH" if chinese > _SIGNS_IN_A_NAME * own else "JA"
    letters = "".join(filter(str.isalpha, text))
    if not letters or _FULL_WIDTH.search(letters):
        return "JA"
    return "EN" if letters.isascii() else "UND"


def _is_simplified(character: str) -> bool:
    return _is_in(character, ["gb2312"]) and not _is_in(character, _JAPANS_SETS)


def _is_japans_own(character: str) -> bool:
    return _is_in(character, _JAPANS_SETS) and not _is_in(character, _CHINAS_SETS)


def _is_in(character: str, character_sets: Iterable[str]) -> bool:
    return any(character.encode(name, "ignore") for name in character_sets)
