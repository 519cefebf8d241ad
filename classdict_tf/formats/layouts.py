"""Which column of a table is which: from its header, or else from the script of its cells."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from classdict_tf.errors import InputError
from classdict_tf.text.normalising import normalise

Record = tuple[int, list[str]]  # The number of its first line, and its cells.

_SAMPLE_ROWS = 200
_HEADER_WITHIN = 20  # Rows that are not blank; a title may stand above the header.
_KNOWN = {*"ja en class name_ja name_en form cues locked enabled predicted_class".split()}
_ALIASES = {
    **dict.fromkeys("japanese jp jpn ja_jp japanese_name 日本語 日本語名 和文 和名".split(), "ja"),
    **dict.fromkeys("english eng en_us en_gb english_name 英語 英語名 英文 英訳".split(), "en"),
    **dict.fromkeys(["word_class", "クラス"], "class"),
}
_IN_JAPANESE = ("ja", "name_ja")
_JAPANESE = re.compile("[\u3005-\u3007\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f]")
_LATIN = re.compile("[A-Za-z]")


class Wanted(NamedTuple):
    """Column names. A table with no header is taken to have them in this order."""

    required: Sequence[str]
    optional: Sequence[str] = ()


class Layout(NamedTuple):
    header: list[str]  # Empty for a column with no name.
    start: int  # The line of the header, or of the first row if there is no header.
    is_guessed: bool = False
    above: Sequence[int] = ()  # In a table with no header, the lines before `start` with text.
    support: int = 0  # How many rows of the sample agree with a guess.


class Table(NamedTuple):
    layout: Layout
    records: Iterator[Record]  # Those below the header.


def sample_of(records: Iterable[Record]) -> list[Record]:
    """The first records that are not blank."""
    stripped = ((line, [cell.strip() for cell in cells]) for line, cells in records)
    return list(itertools.islice((r for r in stripped if any(r[1])), _SAMPLE_ROWS))


def best_layouts(
    path: Path, samples: Mapping[str, list[Record]], wanted: Wanted
) -> dict[str, Layout]:
    """Of some readings of one file, those that have a header, or else those that need none."""
    named = {key: _named(path, sample, wanted.required) for key, sample in samples.items()}
    if found := {key: layout for key, layout in named.items() if layout}:
        return found
    guessed = {key: _guessed(sample, wanted) for key, sample in samples.items()}
    if found := {key: layout for key, layout in guessed.items() if layout}:
        return found
    firsts = [sample[0] for sample in samples.values() if sample]
    line, cells = max(firsts, key=lambda record: len(record[1]), default=(1, []))
    seen = f"its first row is {' | '.join(cells)[:80]!r}" if cells else "it is empty"
    cause = f"needs a header with the columns {', '.join(wanted.required)}; {seen}"
    raise InputError(path, cause, line)


def is_swapped(sample: Sequence[Record], header: Sequence[str]) -> bool:
    """Whether the column called `en` holds the Japanese, and the one called `ja` doesn't."""
    if not {"ja", "en"} <= set(header):
        return False
    ja, en = (_japanese_share(_column(sample, header.index(name))) for name in ("ja", "en"))
    return ja < 0.2 and en > 0.8


def _column_names(cells: Sequence[str]) -> list[str]:
    keys = [re.sub("[ -]", "_", normalise(cell[:100]).lower()) for cell in cells]
    aliases = {alias: name for alias, name in _ALIASES.items() if name not in keys}
    return [k if k in _KNOWN else aliases.get(k, c) for k, c in zip(keys, cells, strict=True)]


def _named(path: Path, sample: list[Record], required: Sequence[str]) -> Layout | None:
    for line, cells in sample[:_HEADER_WITHIN]:
        header = _column_names(cells)
        if set(required) <= set(header):
            names = sorted(filter(None, header))
            if twice := [a for a, b in itertools.pairwise(names) if a == b]:
                raise InputError(path, f"has two columns named {twice[0]}", line)
            return Layout(header, line)
    return None


def _guessed(sample: list[Record], wanted: Wanted) -> Layout | None:
    """Gives the Japanese columns and the others their names in order, if the counts are right."""
    # A title or an unknown header must not vote, so the second half of the sample decides.
    voters = sample[len(sample) // 2 :]
    width = max((len(cells) for _, cells in voters), default=0)
    columns = {index: _column(voters, index) for index in range(width)}
    filled = [index for index, cells in columns.items() if 2 * len(cells) > len(voters)]
    japanese = [index for index in filled if _japanese_share(columns[index]) >= 0.5]
    others = [index for index in filled if index not in japanese]
    japanese_names = [name for name in wanted.required if name in _IN_JAPANESE]
    other_names = [name for name in wanted.required if name not in _IN_JAPANESE]
    if len(others) > len(other_names):  # Row numbers and ids are of no use.
        others = [index for index in others if not all(map(str.isdecimal, columns[index]))]
    if not japanese or len(japanese) != len(japanese_names) or len(others) < len(other_names):
        return None
    names = dict(zip(japanese, japanese_names, strict=True))
    names |= zip(others, other_names, strict=False)
    optional = dict(enumerate(wanted.optional, max(names) + 1))
    if not set(others) <= {*names, *optional} or "en" not in other_names:
        return None

    ja, en = japanese[0], others[other_names.index("en")]
    rows = [
        line for line, cells in sample if len(cells) > max(names) and _is_pair(cells[ja], cells[en])
    ]
    top = [(line, cells) for line, cells in sample if rows and line <= rows[0]]
    # A header that lacks a column is a mistake, and no reason to guess.
    if not rows or any(set(wanted.required) & set(_column_names(cells)) for _, cells in top):
        return None
    used = {index: name for index, name in optional.items() if _column(sample, index)}
    header = [(used | names).get(index, "") for index in range(max([*filled, *used]) + 1)]
    return Layout(header, rows[0], True, [line for line, _ in top[:-1]], len(rows))


def _column(sample: Sequence[Record], index: int) -> list[str]:
    """Its cells that are not empty."""
    return [cells[index] for _, cells in sample if index < len(cells) and cells[index]]


def _japanese_share(cells: Sequence[str]) -> float:
    return sum(bool(_JAPANESE.search(cell)) for cell in cells) / max(len(cells), 1)


def _is_pair(ja: str, en: str) -> bool:
    """Whether two cells look like a text and its translation, and so not like a header."""
    if not ja or not en:
        return False
    is_english = _LATIN.search(en) or not _JAPANESE.search(en)
    is_japanese = _JAPANESE.search(ja) or normalise(ja).lower() == normalise(en).lower()
    return bool(is_english and is_japanese)
