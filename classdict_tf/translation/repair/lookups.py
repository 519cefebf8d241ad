"""What a Japanese word or kanji can mean and how it can be read, by JMdict and KANJIDIC2."""

import functools
import re
from typing import Any

import jaconv

from classdict_tf.names.gazetteer import open_gazetteer
from classdict_tf.text.english import FUNCTION_WORDS, without_article
from classdict_tf.text.japanese import KATAKANA
from classdict_tf.text.sounds import spelling

_GLOSSES = """SELECT g.text FROM Sense s JOIN SenseGloss g ON g.sid = s.ID WHERE s.idseq IN
    (SELECT idseq FROM Kanji WHERE text = :text
    UNION SELECT idseq FROM Kana WHERE text = :text)"""
_NAMES = """SELECT g.text FROM NETranslation t JOIN NETransGloss g ON g.tid = t.ID WHERE t.idseq IN
    (SELECT idseq FROM NEKanji WHERE text = :text
    UNION SELECT idseq FROM NEKana WHERE text = :text)"""
_OF_KANJI = """SELECT literal, value FROM (SELECT gid, group_concat(value, '/') AS value FROM {}
    GROUP BY gid) JOIN rm_group r ON r.ID = gid JOIN character c ON c.ID = r.cid"""
_NANORI = """SELECT literal, group_concat(value, '/') FROM nanori
    JOIN character c ON c.ID = cid GROUP BY cid"""
SYLLABLE = re.compile(f"[ッっ]?[ぁ-ゖ{KATAKANA}][ァィゥェォャュョゃゅょー]*")
_REMARK = re.compile(r" ?\([^()]*\)")
_OPTIONAL_START = re.compile(r"^\(([A-Z][^()]*)\)")
_ENDING = re.compile("(?<=...)(?:ies|ied|ing|es|ed|s|e|y)$")
_STEM_LETTERS = 6
# Frequencies in English, in Zipf's scale, where 3 is once in a million words.
WELL_KNOWN, EVERYDAY = 2.5, 4.0
_INFLECTIONS = [
    (re.compile(f"(?<=..){ending}$"), base)
    for ending, base in [
        ("(?:s|ed|ing)", ""),
        ("(?:ed|ing)", "e"),
        ("(?<=[hsx])es", ""),
        ("ie[sd]", "y"),
        (r"(.)\1(?:ed|ing)", r"\1"),
    ]
]
# A reading's first sound may be voiced inside a word: kawa, gawa.
_VOICED = {"k": "g", "s": "z", "sh": "j", "t": "d", "ch": "j", "ts": "z", "h": "bp", "f": "bp"}


def query(sql: str, text: str = "") -> list[Any]:
    return open_gazetteer()._rows(sql, text=text)


@functools.cache
def _kanji_table(sql: str) -> dict[str, str]:
    return dict(query(sql))


def glosses(word: str) -> list[str]:
    """The English of a word, or of a single kanji, without remarks in brackets."""
    found = [gloss for (gloss,) in query(_GLOSSES, word)]
    if len(word) == 1:
        table = _kanji_table(_OF_KANJI.format("meaning WHERE m_lang = ''"))
        found += table[word].split("/") if word in table else []
    # The brackets of "(United States of) America" hold no remark.
    return [_REMARK.sub("", _OPTIONAL_START.sub(r"\1", gloss)) for gloss in found]


def name_glosses(word: str) -> list[str]:
    return [_REMARK.sub("", gloss) for (gloss,) in query(_NAMES, word)]


@functools.lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """A rough stem of a lower-case English word, which its derived forms mostly share."""
    return _ENDING.sub("", word)[:_STEM_LETTERS]


@functools.lru_cache(maxsize=1 << 16)
def meanings(word: str, is_name: bool = False) -> frozenset[str]:
    """The stems of the words that may translate this one."""
    english = " ".join(glosses(word) + (name_glosses(word) if is_name else [])).lower()
    return frozenset(map(stem, set(re.findall(r"\w+", english)) - FUNCTION_WORDS))


@functools.lru_cache(maxsize=1 << 14)
def translations(word: str) -> frozenset[str]:
    """The `spelling` of each whole English that the gazetteer has for a word or a name."""
    return frozenset(spelling(without_article(g)) for g in glosses(word) + name_glosses(word))


@functools.lru_cache(maxsize=1 << 16)
def is_ordinary(word: str) -> bool:
    """Whether a lower-case English word is a common one, to judge by JMdict's glosses."""
    forms = {word, *(ending.sub(base, word) for ending, base in _INFLECTIONS)}
    sql = "SELECT 1 FROM SenseGloss WHERE text IN (:text, 'to ' || :text) LIMIT 1"
    return word in FUNCTION_WORDS or any(query(sql, form) for form in forms)


@functools.lru_cache(maxsize=1 << 14)
def kanji_readings(kanji: str) -> tuple[str, ...]:
    """Its Japanese, Chinese and Korean readings, as `spelling` writes them."""
    kinds = "reading WHERE r_type IN ('ja_on', 'ja_kun', 'pinyin', 'korean_r')"
    listed = (_kanji_table(sql).get(kanji, "") for sql in (_OF_KANJI.format(kinds), _NANORI))
    readings = set()
    for reading in filter(None, "/".join(listed).split("/")):
        root, _, ending = reading.strip("-0123456789").partition(".")
        # A last tsu, ku or chi may merge with the next sound: Nippon.
        for kana in {root, root + ending, root[0] + root[1:].rstrip("ツクチ")} if root else ():
            readings.add(form := romanised(kana))
            start = form[:2] if form[:2] in _VOICED else form[:1]
            readings.update(voiced + form[len(start) :] for voiced in _VOICED.get(start, ""))
    return tuple(sorted(readings - {""}))


@functools.lru_cache(maxsize=1 << 16)
def romanised(text: str) -> str:
    """Kana or Latin letters, as `spelling` writes them."""
    return spelling(SYLLABLE.sub(lambda syllable: _letters(syllable[0]), text))


@functools.lru_cache(maxsize=1 << 12)
def _letters(syllable: str) -> str:
    return jaconv.kata2alphabet(jaconv.hira2kata(syllable.lstrip("ッっ")))
