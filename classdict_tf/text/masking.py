"""Masking the numbers, codes and addresses of an example sentence.

An example may be a passage that was cut from a line, with spaces between its tokens. So a piece of
an address is masked as a whole one is: of all Latin text, only what looks like a plain name stays.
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

# Text with no particle or punctuation in it. If it has a house's number, all of it is an address.
_PHRASE = re.compile(f"(?:[{_PLACE}{_DIGITS}{_LETTERS}{_HYPHENS}{_NAME} ]|(?<={_FIGURE})の)++")
_HOUSE_NUMBER = re.compile(
    rf"{_FIGURE} ?(?:丁目|番地|番 ?{_FIGURE})"
    rf"|[市区町村郡][{_PLACE}{_NAME} ]{{0,12}}\d++(?![{_KANJI}])"
    rf"|[{_KANJI}{_NAME}] ?\d{{1,2}}[{_HYPHENS}]\d{{1,2}}[{_HYPHENS}]\d"
)
_KANJI_NUMBER = re.compile(
    f"[{_NUMERALS}](?:[{_HYPHENS}の・、 ]?[{_NUMERALS}])++|[{_NUMERALS}](?=[円歳才年月日時階号泊])"
)
_ALPHANUMERIC = f"[{_LETTERS}{_DIGITS}]"
_LATIN = re.compile(f"{_ALPHANUMERIC}(?:[ -~！-～{_HYPHENS}{_LETTERS}{_DIGITS}]*{_ALPHANUMERIC})?")
_PLAIN_NAME = re.compile("[A-Z]{1,4}|[A-Z][a-z]+(?:[ -][A-Z][a-z]+)?")
_MAY_NEED_MASK = re.compile(f"[{_LETTERS}{_DIGITS}{_NUMERALS}]")


def masked(sentence: str, name: str) -> str:
    """The sentence with MASK for each number, code and address. The name stays as it is."""
    if not _MAY_NEED_MASK.search(sentence):
        return sentence
    sentence = sentence.replace(_NAME, "")
    spelling = _spelling_in(sentence, name)
    if spelling:  # A name that is a number may also be a part of the numbers that must go.
        sentence = sentence.replace(spelling, _NAME, 1 if spelling.isnumeric() else -1)
    sentence = _PHRASE.sub(_mask_address, sentence)
    sentence = _KANJI_NUMBER.sub(MASK, sentence)
    return _LATIN.sub(_mask_latin, sentence).replace(_NAME, spelling)


def _spelling_in(sentence: str, name: str) -> str:
    """The name as the sentence has it, perhaps in another width or case, or with other spaces."""
    if name in sentence:
        return name
    characters = map(re.escape, normalise(name).replace(" ", ""))
    found = re.search(" ?".join(characters), sentence, re.IGNORECASE)
    return found[0] if found else ""


def _mask_address(phrase: re.Match[str]) -> str:
    if not _HOUSE_NUMBER.search(phrase[0]):
        return phrase[0]
    return _NAME.join(MASK if part else "" for part in phrase[0].split(_NAME))


def _mask_latin(run: re.Match[str]) -> str:
    return run[0] if _PLAIN_NAME.fullmatch(run[0]) else MASK
