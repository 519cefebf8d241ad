"""What the words in a column's header say about its content."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.normalising import normalise

_MAX_HEADER_CHARACTERS = 100  # Only this much of a cell is read as a header.
_INPUT_COLUMNS = {*"ja en class name_ja name_en form cues locked enabled predicted_class".split()}
_DICTIONARY_COLUMNS = {
    *"confidence runner_up sentences example corpus_sentences corpus_share".split(),
    *"corpus_word_share source source_en source_class suggested_en".split(),
}
_ALIASES = {
    **dict.fromkeys("japanese jp jpn ja_jp japanese_name 日本語 日本語名 和文 和名".split(), "ja"),
    **dict.fromkeys("english eng en_us en_gb english_name 英語 英語名 英文 英訳".split(), "en"),
    **dict.fromkeys(["word_class", "クラス"], "class"),
    "有効": "enabled",
}


class Rank(IntEnum):
    """How likely a column is to hold the terms, judging by its header. The lowest rank wins.

    The comments give examples of headers.
    """

    CODE = 0  # ja
    LANGUAGE = 1  # Japanese
    TERM_IN_LANGUAGE = 2  # name_ja
    IN_LANGUAGE = 3  # hotel_ja
    TERM = 4  # source
    UNKNOWN = 5
    ROMAJI = 6
    ASIDE = 7  # note, kana, name_fr


class Label(NamedTuple):
    """The analysis of one header."""

    language: str  # `ja`, `en` or empty.
    rank: Rank
    stem: frozenset[str]  # The header's words, apart from the language.
    is_known: bool  # Whether every word is in lexicon/header_words.tsv.


@cache
def _vocabulary() -> tuple[dict[str, str], re.Pattern[str]]:
    """The role of each header word, and a pattern that splits a header into words."""
    rows = read_lexicon("header_words.tsv")
    roles = {word: row["role"] for row in rows for word in row["words"].split()}
    japanese = sorted((word for word in roles if not word.isascii()), key=len, reverse=True)
    known = "|".join(word if len(word) > 1 else rf"{word}(?![^\W\d_a-z])" for word in japanese)
    return roles, re.compile(rf"[a-z]+|{known}|(?:(?!{known})[^\W\d_a-z])+")


@lru_cache(maxsize=4096)
def label_of(header: str) -> Label:
    roles, word = _vocabulary()
    text = re.sub("(?<=[a-z])(?=[A-Z])", " ", normalise(header[:_MAX_HEADER_CHARACTERS])).lower()
    words = word.findall(text)
    found = {roles.get(w, "") for w in words} - {"filler"}
    languages = found & {"ja", "en"}
    language = min(languages) if len(languages) == 1 else ""
    if "aside" in found or len(languages) > 1:
        rank, language = Rank.ASIDE, ""
    elif "romaji" in found and language != "en":
        rank, language = Rank.ROMAJI, ""
    elif not language:
        rank = Rank.TERM if "name" in found else Rank.UNKNOWN
    elif found == languages:
        rank = Rank.CODE if text == language else Rank.LANGUAGE
    else:
        rank = Rank.TERM_IN_LANGUAGE if "name" in found else Rank.IN_LANGUAGE
    stem = frozenset(w for w in words if roles.get(w) not in ("ja", "en", "filler"))
    return Label(language, rank, stem, bool(found) and "" not in found)


def column_names(cells: Sequence[str]) -> list[str]:
    """Gives classdict's own spelling to each header that it knows, and leaves the others alone."""
    keys = [re.sub("[ -]", "_", normalise(cell[:_MAX_HEADER_CHARACTERS]).lower()) for cell in cells]
    aliases = {alias: name for alias, name in _ALIASES.items() if name not in keys}
    known = _INPUT_COLUMNS | _DICTIONARY_COLUMNS
    return [k if k in known else aliases.get(k, c) for k, c in zip(keys, cells, strict=True)]


def repeated_column(header: Sequence[str]) -> str:
    """The name of an input column that occurs twice, or an empty string."""
    return next((name for name in header if name in _INPUT_COLUMNS and header.count(name) > 1), "")


def number_repeats(header: Sequence[str]) -> list[str]:
    """Makes repeated headers distinct by numbering them: note, note 2."""
    names: list[str] = []
    taken = set(header)
    for name in header:
        if name and name in names:
            name = next(
                f"{name} {n}" for n in range(2, len(taken) + 3) if f"{name} {n}" not in taken
            )
            taken.add(name)
        names.append(name)
    return names
