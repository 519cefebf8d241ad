"""Words that stand at the edge of a name."""

import re

from classdict_tf.text.japanese import KANJI, KATAKANA, PERSON, Morpheme

# A Japanese head word, and the English words that say the same in a name.
HEADS = {
    "駅": ("station",),
    "山": ("mt.", "mt", "mount", "mountain", "mountains"),
    "川": ("river",),
    "湖": ("lake",),
    "島": ("island", "islands"),
    "湾": ("bay",),
    "寺": ("temple",),
    "院": ("temple",),
    "神社": ("shrine",),
    "城": ("castle",),
    "橋": ("bridge",),
    "公園": ("park",),
    "空港": ("airport",),
    "大学": ("university", "college"),
    "ホテル": ("hotel",),
    "通り": ("street", "avenue"),
    "線": ("line",),
    "県": ("prefecture",),
    "府": ("prefecture",),
    "国": ("province",),
    "州": ("state",),
    "市": ("city",),
    "区": ("ward",),
    "町": ("town",),
    "村": ("village",),
    "藩": ("domain", "clan"),
    "氏": ("clan",),
    "家": ("family",),
    "天皇": ("emperor", "empress"),
    "親王": ("prince", "imperial"),
    "時代": ("period", "era"),
}
HEAD_WORDS = frozenset(word for words in HEADS.values() for word in words)
# A name that ends in one of these takes "the", even if its entry has none.
DEFINITE_HEADS = frozenset(
    """clan domain dynasty era family festival incident islands line museum peninsula period
    rebellion river sea sect shogunate war""".split()
)
HEAD = re.compile(f"({'|'.join(HEADS)})(?![{KANJI}{KATAKANA}])")

# Honorifics that English leaves out. They say nothing of gender.
HONORIFIC = re.compile(f"さん|ちゃん|くん|さま(?!ざま)|[様君](?![{KANJI}])")
PERSONAL_SUFFIX = re.compile(f"{HONORIFIC.pattern}|氏|先生|夫[人妻]|博士|教授|[社部課]長|選手")
# After these, a name is part of a nationality or a language: タイ人, タイ語.
DERIVING_SUFFIXES = frozenset("人語")


def head_forms(word: Morpheme) -> set[str]:
    """A name's last word, and the head that UniDic may have left inside it: the 寺 of 東大寺."""
    has_head = re.match(f"[{KANJI}]{{{3 if word.is_proper else 2}}}", word.surface)  # Not 台湾.
    return (
        {word.surface, word.surface[-1]}
        if has_head and not word.tag.startswith(PERSON)
        else {word.surface}
    )
