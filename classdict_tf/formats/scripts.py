"""Telling what cells hold from their script: Japanese, English, codes or comments."""

import re
from collections.abc import Callable, Sequence

from classdict_tf.text.normalising import normalise

Record = tuple[int, list[str]]  # A row: the number of its first line, and its cells.

JAPANESE = re.compile("[\u3005-\u3007\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f]")
LATIN = re.compile("[A-Za-zＡ-Ｚａ-ｚ]")
_KANA = re.compile("[\u3041-\u30ff\uff66-\uff9f\\s]+")
_NOT_A_TERM = re.compile(
    r"(?i)https?://\S+|true|false|(?-i:[a-z]+(_[a-z]+)+)|[a-z_]*[-_:.]?\d[-\w.:/+]*"
)
_LANGUAGE_CODE = re.compile(r"(?i)[a-z]{2,3}([-_][a-z]{2,4})?|japanese|english")
_SIDES = dict.fromkeys(["ja", "jp", "jpn", "japanese"], "ja") | dict.fromkeys(
    ["en", "eng", "english"], "en"
)
_COMMENT = re.compile(r"#|//|```")
_PLAIN_COMMENT = re.compile(r"(#+|//+)(\s|$)|##")


def column_of(sample: Sequence[Record], index: int) -> list[str]:
    """The column's cells that are not empty."""
    return [cells[index] for _, cells in sample if index < len(cells) and cells[index]]


def cell_at(cells: Sequence[str], index: int) -> str:
    return cells[index] if index < len(cells) else ""


def filled_cells(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell]


def share_of(cells: Sequence[str], test: Callable[[str], object]) -> float:
    """The share of the cells that pass the test, or 0 if there are none."""
    return len(list(filter(test, cells))) / max(len(cells), 1)


def japanese_share(cells: Sequence[str]) -> float:
    return share_of(cells, JAPANESE.search)


def is_pair(ja: str, en: str) -> bool:
    """Whether two cells look like a text and its translation, and so not like a header."""
    if not ja or not en:
        return False
    is_english = LATIN.search(en) or not JAPANESE.search(en)
    is_japanese = JAPANESE.search(ja) or normalise(ja).lower() == normalise(en).lower()
    return bool(is_english and is_japanese)


def is_reading(cells: Sequence[str]) -> bool:
    """Whether the cells are all in kana, like a column of readings."""
    return all(map(_KANA.fullmatch, cells))


def is_latin_words(cells: Sequence[str]) -> bool:
    """Whether most cells are words in Latin letters, and not ids, numbers or addresses."""
    words = [cell for cell in cells if LATIN.search(cell) and not _NOT_A_TERM.fullmatch(cell)]
    return 2 * len(words) >= len(cells)


def side_of(code: str) -> str:
    """`ja` or `en` for a code such as EN-us or jpn; empty for any other language."""
    return _SIDES.get(re.split("[-_]", code.strip().lower())[0], "")


def holds_language_codes(cells: Sequence[str]) -> bool:
    if not cells or not all(map(_LANGUAGE_CODE.fullmatch, cells)):
        return False
    sides = list(map(side_of, cells))
    # A few short names, such as JAL, ANA and JA, have the shape of codes too.
    return all(sides) or any(sides) and (len(set(cells)) < len(cells) or "en" in sides)


def is_comment(cells: Sequence[str]) -> bool:
    """Whether a row is a comment. A hashtag with its translation (#推し, #oshi) is not."""
    if not cells or not _COMMENT.match(cells[0]):
        return False
    filled = [cell for cell in cells if cell.strip()]
    has_pair = any(is_pair(a, b) or is_pair(b, a) for a in filled[:1] for b in filled[1:])
    return bool(_PLAIN_COMMENT.match(cells[0])) or not has_pair
