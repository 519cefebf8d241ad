"""The service's languages, in each of DeepL's forms, and telling Japanese from others."""

import re
from typing import Any

from classdict_tf.text.japanese import JAPANESE, KANJI

SOURCES = [{"language": "JA", "name": "Japanese"}]
TARGETS = [
    {"language": "EN-GB", "name": "English (British)", "supports_formality": False},
    {"language": "EN-US", "name": "English (American)", "supports_formality": False},
]
GLOSSARY_PAIR = {"source_lang": "ja", "target_lang": "en"}
_FEATURES = {"translate_text": ("glossary", "tag_handling"), "glossary": ()}
RESOURCES = [
    {
        "name": name,
        "features": [
            {"name": feature, "needs_source_support": True, "needs_target_support": True}
            for feature in features
        ],
    }
    for name, features in _FEATURES.items()
]

_KANA = re.compile("[ぁ-ゖァ-ヺｦ-ｯｱ-ﾝ]")
_KANJI = re.compile(f"[{KANJI}]")
_FULL_WIDTH = re.compile("[Ａ-Ｚａ-ｚー々]")
_HANGUL = re.compile("[가-힣]")
# Chinese pronouns, particles and copulas that a run of Japanese kanji does not hold.
_CHINESE_WORD = re.compile(
    "[你妳們這嗎呢麼很哪]|謝謝|沒有|我[的是在想要不有]|是[一不我]|[不也都就]是"
)


def of_resource(resource: str) -> list[dict[str, Any]]:
    """The answer of /v3/languages. A resource that the service lacks has no language."""
    if resource not in _FEATURES:
        return []
    names = {"ja": "Japanese", "en": "English"}
    if resource == "translate_text":  # DeepL's clients refuse a plain en as the target of a text.
        names = {"ja": "Japanese", "en-GB": "English (British)", "en-US": "English (American)"}
    return [
        {
            "lang": code,
            "name": name,
            "usable_as_source": code == "ja",
            "usable_as_target": code != "ja",
            "status": "stable",
            "features": {feature: {"status": "stable"} for feature in _FEATURES[resource]},
        }
        for code, name in names.items()
    ]


def language_of(text: str) -> str:
    """JA, unless the text is plainly in another language. UND is one that is not told apart."""
    if _KANA.search(text):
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
