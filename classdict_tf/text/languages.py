"""Telling Japanese from the languages that share its kanji."""

import re

from classdict_tf.text.japanese import JAPANESE, KANJI

KANA = re.compile("[ぁ-ゖァ-ヺｦ-ｯｱ-ﾝ]")
_KANJI = re.compile(f"[{KANJI}]")
_FULL_WIDTH = re.compile("[Ａ-Ｚａ-ｚー々]")
_HANGUL = re.compile("[가-힣]")
# Chinese pronouns, particles and copulas that a run of Japanese kanji does not hold.
_CHINESE_WORD = re.compile(
    "[你妳們這嗎呢麼很哪]|謝謝|沒有|我[的是在想要不有]|是[一不我]|[不也都就]是"
)
OTHER_CJK_CODE = re.compile(r"(?i)(?:zh|ko)(?![a-z])")


def language_of(text: str) -> str:
    """JA, unless the text is plainly in another language. UND is one that is not told apart."""
    if KANA.search(text):
        return "JA"
    if _HANGUL.search(text):
        return "KO"
    if JAPANESE.search(text):
        is_chinese = _CHINESE_WORD.search(text) or any(map(_is_simplified, _KANJI.findall(text)))
        return "ZH" if is_chinese else "JA"
    letters = "".join(filter(str.isalpha, text))
    if not letters or _FULL_WIDTH.search(letters):
        return "JA"
    return "EN" if letters.isascii() else "UND"


def _is_simplified(character: str) -> bool:
    """Whether China's basic character set has it, and Japan's does not."""
    return bool(character.encode("gb2312", "ignore")) and not character.encode("cp932", "ignore")
