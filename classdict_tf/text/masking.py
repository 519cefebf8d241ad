"""Masking the numbers, codes and addresses of an example sentence.

An example may be a passage that was cut from a line, with spaces between its tokens. So a piece of
an address is masked as a whole one is. No Latin text stays, since any word of it may be a password.
"""

import re

from classdict_tf.text.normalising import normalise

MASK = "XX"  # Engines copy it, and it does not show how long the original was.
_NAME = "\ue000"  # It stands for the name while the rest is masked.
_NUMERALS = "〇零一二三四五六七八九十百千万億兆壱弐参拾"
_DIGITS = r"\d²³¹⁰-₉①-⓿❶-➓"
_LETTERS = "A-Za-zÀ-ɏＡ-Ｚａ-ｚ"
_HYPHENS = r"\-‐-―−－ーｰ"
_KANJI = "々〇\u3400-\u9fff\uf900-\ufaff"
_PLACE = f"{_KANJI}ァ-ヶー"
_FIGURE = f"[{_DIGITS}{_NUMERALS}]"

# Text with no particle or Japanese punctuation in it. If a part of it is an address, all of it is.
_PHRASE = re.compile(
    f"(?:[{_PLACE}{_DIGITS}{_LETTERS}{_HYPHENS}{_NAME} 〒./:?@=&%#_]|(?<={_FIGURE})の)++"
)
_ADDRESS = re.compile(
    rf"{_FIGURE} ?(?:丁目|番地|号室|番 ?{_FIGURE})"
    rf"|[市区町村郡][{_PLACE}{_NAME} ]{{0,12}}\d++(?![{_KANJI}])"
    rf"|[{_KANJI}{_NAME}] ?\d{{1,2}}[{_HYPHENS}の]\d{{1,2}}+(?![{_KANJI}])"
    rf"|[{_KANJI}{_NAME}] ?\d{{1,2}}[{_HYPHENS}]\d{{1,2}}[{_HYPHENS}]\d"
    r"|〒|://|\w@\w"
)
_KANJI_NUMBER = re.compile(
    f"[{_NUMERALS}](?:[{_HYPHENS}の・、 ]?[{_NUMERALS}])++|[{_NUMERALS}](?=[円歳才年月日時階号泊])"
)
# Digits as a transcript of speech has them.
_KANA_NUMBER = re.compile(
    "(?:(?:ゼロ|レイ|マル|イチ|ニ|サン|ヨン|ゴ|ロク|ナナ|ハチ|キュウ?"
    "|ぜろ|れい|まる|いち|に|さん|よん|ご|ろく|なな|はち|きゅう?)[ー・ ]?){4,}+"
)
_ALPHANUMERIC = f"[{_LETTERS}{_DIGITS}]"
_END = f"[{_LETTERS}{_DIGITS}!#$%&*+=@^_]"  # Of a password, which may begin or end with a sign.
_LATIN = re.compile(f"{_END}(?:[ -~！-～{_HYPHENS}{_LETTERS}{_DIGITS}]*{_END})?")
_MAY_NEED_MASK = re.compile(f"[{_LETTERS}{_DIGITS}{_NUMERALS}@]|{_KANA_NUMBER.pattern}")


def masked(sentence: str, name: str) -> str:
    """The sentence with MASK for each number, code and address. The name stays as it is."""
    if not _MAY_NEED_MASK.search(sentence):
        return sentence
    sentence = sentence.replace(_NAME, "")
    spelling = _spelling_in(sentence, name)
    if spelling:  # A name that is a number may also be a part of the numbers that must go.
        sentence = sentence.replace(spelling, _NAME, 1 if spelling.isnumeric() else -1)
    sentence = _PHRASE.sub(_mask_address, sentence)
    sentence = _KANA_NUMBER.sub(MASK, _KANJI_NUMBER.sub(MASK, sentence))
    return _LATIN.sub(_mask_latin, sentence).replace(_NAME, spelling)


def _spelling_in(sentence: str, name: str) -> str:
    """The name as the sentence has it, perhaps in another width or case, or with other spaces."""
    if name in sentence:
        return name
    characters = map(re.escape, normalise(name).replace(" ", ""))
    found = re.search(" ?".join(characters), sentence, re.IGNORECASE)
    return found[0] if found else ""


def _mask_address(phrase: re.Match[str]) -> str:
    if not _ADDRESS.search(phrase[0]):
        return phrase[0]
    return _NAME.join(MASK if part else "" for part in phrase[0].split(_NAME))


def _mask_latin(run: re.Match[str]) -> str:
    return MASK if re.search(_ALPHANUMERIC, run[0]) else run[0]
