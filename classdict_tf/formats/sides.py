"""Finding the Japanese and the English column among others, such as notes and ids."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from statistics import fmean
from typing import NamedTuple

from classdict_tf.formats.headers import Label, Rank, label_of
from classdict_tf.formats.scripts import (
    Record,
    column_of,
    holds_language_codes,
    is_latin_words,
    is_reading,
    japanese_share,
    share_of,
)
from classdict_tf.text.normalising import normalise

MAX_COLUMNS = 1000  # Further columns are ignored, which bounds the work on a malformed file.
# A column is Japanese if this share of its cells is. The share is low because many Japanese names
# are written in Latin letters.
_JAPANESE_SHARE = 0.3
# A column with this many times the words of the English is taken for notes.
_NOTE_LENGTH_RATIO = 2.0
# A later word in lower case, or a number, marks a note: "Female lead" and "Chapter 2", but not
# "Temple of the Moon".
_PROSE = re.compile(r" ([a-z]{4}|\d)")
_PROSE_SHARE = 0.25  # A column is notes if this share of its cells matches _PROSE.
_MIN_SIMILARITY = 0.5  # Two renderings of the same name share most of their letters.
_COMPARED_CHARACTERS = 60  # The comparison takes quadratic time.
_MIN_CAPITALISED_SHARE = 0.5  # If the English is capitalised, so is another column of terms.
# Notes and tags repeat or have gaps, so a column of terms has nearly as many distinct cells as the
# English.
_MIN_DISTINCT_SHARE = 0.8


class Sides(NamedTuple):
    """The columns that could hold each language. The layout is settled if there is one of each."""

    ja: list[int]
    en: list[int]
    codes: Sequence[int] = ()  # The columns that give each row's languages.


def find_sides(
    header: Sequence[str], rows: Sequence[Record], chosen: Mapping[str, str], classes: Sequence[str]
) -> Sides:
    """`header` is empty if there is none. `chosen` has the user's column for each language."""
    width = min(max([len(header), *(len(cells) for _, cells in rows)]), MAX_COLUMNS)
    columns = [column_of(rows, index) for index in range(width)]
    labels = [label_of(header[i] if i < len(header) else "") for i in range(width)]
    codes = [
        i
        for i, cells in enumerate(columns)
        if holds_language_codes(cells) and not labels[i].language
    ]
    codes = codes if len(codes) == 2 and width > 3 else []
    fixed = {side: _chosen_column(header, width, name) for side, name in chosen.items() if name}
    taken = {*codes, *(index for found in fixed.values() for index in found)}
    free = [i for i in range(width) if i not in taken and not holds_classes(columns[i], classes)]
    filled = [i for i in free if 2 * len(columns[i]) > len(rows) and not labels[i].language]
    japanese = [i for i in filled if japanese_share(columns[i]) >= _JAPANESE_SHARE]
    others = [i for i in filled if i not in japanese]
    by_script = {"ja": japanese, "en": [i for i in others if is_latin_words(columns[i])] or others}

    found = {}
    for side, other in (("ja", "en"), ("en", "ja")):
        candidates = by_script[side] + [i for i in free if labels[i].language == side]
        stems = {label.stem for label in labels if label.language == other}
        stems -= {label.stem for label in labels if label.language == side}
        ranks = {i: _rank(labels[i], side, stems) for i in candidates}
        best = min(ranks.values(), default=Rank.ASIDE)
        found[side] = sorted(i for i in ranks if ranks[i] == best != Rank.ASIDE)
        for is_poor in (lambda cells: not cells, is_reading, _is_constant):
            found[side] = [i for i in found[side] if not is_poor(columns[i])] or found[side]
    sides = Sides(fixed.get("ja", found["ja"]), fixed.get("en", found["en"]), codes)
    if codes and not header and codes[0] > 1 and not fixed:  # Rows may run in either direction.
        first, second = codes[0] - 2, codes[0] - 1
        is_japanese_first = japanese_share(columns[first]) >= japanese_share(columns[second])
        return Sides(*(([first], [second]) if is_japanese_first else ([second], [first])), codes)
    return sides if header else _without_notes(sides, columns)


def holds_classes(cells: Sequence[str], classes: Sequence[str]) -> bool:
    """Whether a column holds class names, which `classes` gives in lower case.

    Half of the cells are enough, so that a misspelt class is reported instead of ignored.
    """
    return share_of(cells, lambda cell: cell.casefold() in classes) >= 0.5


def _chosen_column(header: Sequence[str], width: int, name: str) -> list[int]:
    """The columns that match --ja_column or --en_column, by header or else by number."""
    key = normalise(name).casefold()
    found = [index for index, cell in enumerate(header) if normalise(cell).casefold() == key]
    return found or [index for index in range(width) if str(index + 1) == key]


def _rank(label: Label, side: str, other_stems: set[frozenset[str]]) -> Rank:
    if label.rank == Rank.ROMAJI and side == "ja":
        return Rank.ASIDE
    if label.rank in (Rank.TERM, Rank.UNKNOWN) and label.stem and label.stem in other_stems:
        return Rank.TERM_IN_LANGUAGE  # Such as 名称 next to 名称_英語.
    return label.rank


def _is_constant(cells: Sequence[str]) -> bool:
    return len(cells) > 2 and len(set(cells)) == 1


def _without_notes(sides: Sides, columns: Sequence[Sequence[str]]) -> Sides:
    """With no header, columns after the first pair are notes, unless they look like terms."""
    if not sides.ja or not sides.en:
        return sides
    end, english = max(sides.ja[0], sides.en[0]), columns[sides.en[0]]

    def may_be_terms(cells: Sequence[str]) -> bool:
        prose = share_of(cells, _PROSE.search)
        is_alike = (
            fmean([_similarity(*pair) for pair in zip(cells, english, strict=False)])
            > _MIN_SIMILARITY
        )
        return (is_alike or prose < _PROSE_SHARE or not _capitalised_share(english)) and (
            _capitalised_share(cells) >= min(_capitalised_share(english), _MIN_CAPITALISED_SHARE)
            and _mean_words(cells) < _NOTE_LENGTH_RATIO * _mean_words(english)
            and len(set(cells)) >= _MIN_DISTINCT_SHARE * len(set(english))
        )

    return sides._replace(
        ja=[i for i in sides.ja if i <= end],
        en=[i for i in sides.en if i <= end or may_be_terms(columns[i])],
    )


def _similarity(one: str, other: str) -> float:
    return SequenceMatcher(None, one[:_COMPARED_CHARACTERS], other[:_COMPARED_CHARACTERS]).ratio()


def _capitalised_share(cells: Sequence[str]) -> float:
    return share_of(cells, lambda cell: cell[0].isupper())


def _mean_words(cells: Sequence[str]) -> float:
    return fmean([len(cell.split()) for cell in cells] or [0])
