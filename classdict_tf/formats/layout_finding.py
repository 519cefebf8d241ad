"""Finding a table's header or, if it has none, telling its columns by their script."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from classdict_tf.errors import InputError
from classdict_tf.formats.headers import (
    Rank,
    column_names,
    label_of,
    number_repeats,
    repeated_column,
)
from classdict_tf.formats.layouts import SAMPLE_ROWS, Basis, Layout, Wanted, named_layout, sample_of
from classdict_tf.formats.scripts import (
    JAPANESE,
    LATIN,
    Record,
    cell_at,
    column_of,
    filled_cells,
    is_comment,
    is_pair,
    japanese_share,
    share_of,
    side_of,
)
from classdict_tf.formats.sides import MAX_COLUMNS, Sides, find_sides

_MAX_TITLE_ROWS = 20  # A title may come first, so the header is sought in this many non-blank rows.
# If a corpus has more rows above its header, they may be sentence pairs.
_MAX_CORPUS_TITLE_ROWS = 3
_MAX_TITLE_CELLS = 3  # A row with more filled cells looks like data, not like a title.
_MAX_HEADER_WORDS = 2  # Besides the language. A corpus's cell with more is a sentence.
_MAX_CODE_CHARACTERS = 7  # This fits a code such as en-US, but not a name such as JP-Tower.
_JAPANESE_COLUMNS = ("ja", "name_ja")
_TERM_RANKS = (Rank.CODE, Rank.LANGUAGE, Rank.TERM_IN_LANGUAGE, Rank.TERM)
_MENTIONS_ENGLISH = re.compile(r"(?i:(?<![a-z])en(g|glish)?(?![a-z]))|[a-z]E[Nn](?![a-z])|英")
# It matches JR and iPhone, but not a plain word that may be a header.
_BRAND = re.compile(r"\S*[A-Z]{2}.*|[a-z]+[A-Z]\S*")


def best_layouts(
    path: Path, readings: Mapping[str, Callable[[], Iterable[Record]]], wanted: Wanted
) -> dict[str, Layout]:
    """Finds a layout for each way of reading a file, and returns those with the surest basis.

    The keys of `readings` are delimiters or the sheets of a workbook. Raises if none has a layout.
    """
    samples = {key: sample_of(records()) for key, records in readings.items()}
    found = {key: _from_header(sample, wanted) for key, sample in samples.items()}
    if wanted.is_terms and not any(found.values()):
        found = {key: _from_late_header(samples[key], readings[key](), wanted) for key in samples}
    if not any(layout and layout.basis == Basis.HEADER for layout in found.values()):
        guess = _from_script if wanted.is_pairs else _from_column_order
        found = {key: found[key] or guess(sample, wanted) for key, sample in samples.items()}
    if layouts := {key: layout for key, layout in found.items() if layout}:
        surest = min(layout.basis for layout in layouts.values())
        return {key: layout for key, layout in layouts.items() if layout.basis == surest}
    firsts = [sample[0] for sample in samples.values() if sample]
    line, cells = max(firsts, key=lambda record: len(record[1]), default=(1, []))
    seen = f"its first row is {' | '.join(cells)[:80]!r}" if cells else "it is empty"
    cause = (
        f"needs a header with the columns {', '.join(wanted.required)}{_flag_hint(wanted)}; {seen}"
    )
    raise InputError(path, cause, line)


def _flag_hint(wanted: Wanted) -> str:
    return ", or --ja_column and --en_column" if wanted.is_terms else ""


def _without_comments(sample: Iterable[Record], wanted: Wanted) -> list[Record]:
    return [record for record in sample if not (wanted.is_terms and is_comment(record[1]))]


def _wide_rows(sample: Iterable[Record], wanted: Wanted) -> list[Record]:
    """The rows with two or more cells, which are neither comments nor likely to be titles."""
    return [r for r in _without_comments(sample, wanted) if len(filled_cells(r[1])) > 1]


def _is_header_word(cell: str) -> bool:
    label = label_of(cell)
    return label.is_known or label.rank <= Rank.TERM


def _from_header(sample: list[Record], wanted: Wanted) -> Layout | None:
    """Looks for a header that names both languages, then for one that has only some known words."""
    within = sample if wanted.is_terms else sample[:_MAX_TITLE_ROWS]
    for record in within:
        if _names_columns(record[1], wanted) and (layout := _with_header(record, sample, wanted)):
            return layout
    for record in _without_comments(within, wanted) if wanted.is_pairs else ():
        if _has_header_words(record[1], wanted) and (
            layout := _with_header(record, sample, wanted)
        ):
            return layout
    return None


def _from_late_header(
    sample: list[Record], records: Iterable[Record], wanted: Wanted
) -> Layout | None:
    """Searches the whole file, because sorting a long list can move its header anywhere."""
    if len(sample) < SAMPLE_ROWS:
        return None
    for line, raw in records:
        if _MENTIONS_ENGLISH.search("\t".join(raw)) and _names_columns(raw, wanted):
            record = (line, [cell.strip() for cell in raw])
            if layout := _with_header(record, [*sample, record], wanted):
                return layout
    return None


def _names_columns(cells: Sequence[str], wanted: Wanted) -> bool:
    if not wanted.is_pairs:
        return set(wanted.required) <= set(column_names(cells))
    return {"ja", "en"} <= {label_of(cell).language for cell in cells[:MAX_COLUMNS]}


def _has_header_words(cells: Sequence[str], wanted: Wanted) -> bool:
    filled = filled_cells(cells[:MAX_COLUMNS])
    is_chosen = any(
        name and not name.isdecimal() and name in cells for name in wanted.chosen.values()
    )
    return len(filled) > 1 and (is_chosen or any(map(_is_header_word, filled)))


def _with_header(record: Record, sample: list[Record], wanted: Wanted) -> Layout | None:
    """The layout with `record` as the header, or None if `record` looks more like data."""
    line, cells = record
    above = [r for r in sample if r[0] < line]
    if not wanted.is_pairs:
        header = column_names(cells)
        twice = repeated_column(header)
        problem = twice and f"has two columns named {twice}"
        return Layout(number_repeats(header), line, line, titles=above, problem=problem)

    others = [r for r in _wide_rows(sample, wanted) if r[0] != line]
    rows = [r for r in others if r[0] > line] or others
    sides = find_sides(cells, rows, wanted.chosen, wanted.classes)
    if _is_row_with_codes(cells, rows, sides):
        return None
    if not sides.ja or not sides.en:
        is_misnamed = any(wanted.chosen.values()) and _names_columns(cells, wanted)
        return named_layout(cells, rows, sides, wanted) if is_misnamed else None
    ja, en = cell_at(cells, sides.ja[0]), cell_at(cells, sides.en[0])
    labels = label_of(ja), label_of(en)
    is_chosen = ja in wanted.chosen.values() or en in wanted.chosen.values()
    is_named = all(label.language for label in labels) and (
        all(label.is_known for label in labels) or labels[0].stem == labels[1].stem
    )
    doubt = ""
    if not (is_named or is_chosen):
        is_first = not any(is_pair(*_pair(r[1], sides)) for r in above)
        if is_pair(ja, en):  # A header such as 名前, Name looks like an entry.
            reads_as_header = labels[1].rank <= Rank.LANGUAGE or all(
                x.rank in _TERM_RANKS for x in labels
            )
            reads_as_header &= wanted.is_terms or all(
                len(x.stem) <= _MAX_HEADER_WORDS for x in labels
            )
            if not (is_first and reads_as_header):
                return None
            doubt = (
                f"line {line} ({ja}, {en}) is taken for the header; if it is a row, add a header"
            )
        elif not (
            all(label.is_known for label in labels) or is_first and _is_mostly_header_words(cells)
        ):
            return None
    layout = named_layout(cells, rows, sides, wanted)
    many_above = len(above) > _MAX_CORPUS_TITLE_ROWS
    first = _first_row(above, sample, line, sides) if wanted.is_terms or many_above else line
    return layout._replace(
        start=first,
        header_line=line,
        basis=Basis.HEADER if is_named else Basis.HEADER_AND_SCRIPT,
        titles=[r for r in above if r[0] < first],
        doubt=doubt,
    )


def _is_mostly_header_words(cells: Sequence[str]) -> bool:
    """One header word is not enough: `PASMO, Pasmo card, note` is data."""
    return share_of(filled_cells(cells[:MAX_COLUMNS]), _is_header_word) >= 0.5


def _pair(cells: Sequence[str], sides: Sides) -> tuple[str, str]:
    return cell_at(cells, sides.ja[0]), cell_at(cells, sides.en[0])


def _is_row_with_codes(cells: Sequence[str], rows: Sequence[Record], sides: Sides) -> bool:
    """Whether the row is data with language codes, such as `鷹宮,Takamiya,JA,EN`."""
    if not any(JAPANESE.search(cell) and not label_of(cell).is_known for cell in cells):
        return False
    if not rows:
        return len(cells) > 2 and (is_pair(*cells[:2]) or is_pair(*cells[1::-1]))
    columns = (column_of(rows, index) for index in (*sides.ja, *sides.en))
    return any(share_of(column, _is_code) >= 0.5 for column in columns)


def _is_code(cell: str) -> bool:
    return len(cell) <= _MAX_CODE_CHARACTERS and bool(side_of(cell))


def _first_row(above: list[Record], sample: list[Record], header: int, sides: Sides) -> int:
    """The line on which the table starts.

    Data may come before the header if the file was sorted, or if someone added a line at the top.
    """
    texts = ["\t".join(cells) for _, cells in sample[: SAMPLE_ROWS - 1]]
    keys = texts, [text.casefold() for text in texts]
    is_sorted = any(sorted(k) in (k, k[::-1]) for k in keys)
    for line, cells in above:
        ja, en = _pair(cells, sides)
        if not ja or not en or is_comment(cells) or ja.endswith((":", "：")):
            continue
        is_beside_table = len([n for n, _ in sample if line < n <= header]) == header - line
        is_entry = is_pair(ja, en) and LATIN.search(en) or _BRAND.fullmatch(ja)
        is_full = len(filled_cells(cells)) > _MAX_TITLE_CELLS
        if len(above) >= _MAX_TITLE_ROWS or is_full and is_entry:
            return line
        if is_beside_table and (is_sorted or is_entry or is_full):
            return line
    return header


def _from_script(sample: list[Record], wanted: Wanted) -> Layout | None:
    """The layout of a Japanese and an English column with no header, or an unrecognised one."""
    rows = _wide_rows(sample, wanted)
    mixed = (i for i, (_, c) in enumerate(rows) if 0 < japanese_share(filled_cells(c)) < 1)
    # A title or a header would mislead, so start at the first row that has both scripts.
    evidence = rows[min(next(mixed, 0), len(rows) // 2) :]
    sides = find_sides([], evidence, wanted.chosen, wanted.classes)
    if not sides.ja or not sides.en:
        return None

    def is_row(cells: Sequence[str]) -> bool:
        ja, en = _pair(cells, sides)
        if is_pair(ja, en) or sides.codes and is_pair(en, ja):
            return True
        is_brand = _BRAND.fullmatch(ja) and not en.isupper() and not JAPANESE.search(en)
        return bool(wanted.is_terms and is_brand and en)

    lines = [line for line, cells in rows if is_row(cells)]
    if not lines:
        return None
    top = [record for record in sample if record[0] <= lines[0]]
    # A real header that lacks a column is the user's mistake. Report it instead of guessing.
    for line, cells in _without_comments(top, wanted):
        labels = [label_of(cell) for cell in _pair(cells, sides)]
        is_header = all(label.is_known for label in labels) or line < lines[0]
        named = [label.language == side for label, side in zip(labels, ("ja", "en"), strict=True)]
        is_aside = [label.rank == Rank.ASIDE and label.is_known for label in labels]
        if is_header and any(named) and any(is_aside) and not any(wanted.chosen.values()):
            return None
    ja, en = _pair(top[-1][1], sides)
    is_doubtful = wanted.is_terms and any(label_of(cell).rank in _TERM_RANKS for cell in (ja, en))
    doubt = (
        f"line {lines[0]} ({ja}, {en}) is taken for an entry; if it is a header, write ja and en"
    )
    return named_layout([], evidence, sides, wanted)._replace(
        doubt=doubt if is_doubtful else "",
        start=lines[0],
        basis=Basis.SCRIPT,
        titles=top[:-1],
        support=len(lines),
    )


def _from_column_order(sample: list[Record], wanted: Wanted) -> Layout | None:
    """The layout of a table with no header and columns other than `ja` and `en`.

    The Japanese columns take the wanted Japanese names in order, and the rest take the others.
    """
    # A title or an unknown header would mislead, so only the second half of the sample is used.
    evidence = sample[len(sample) // 2 :]
    width = max((len(cells) for _, cells in evidence), default=0)
    columns = {index: column_of(evidence, index) for index in range(width)}
    filled = [index for index, cells in columns.items() if 2 * len(cells) > len(evidence)]
    japanese = [index for index in filled if japanese_share(columns[index]) >= 0.5]
    others = [index for index in filled if index not in japanese]
    japanese_names = [name for name in wanted.required if name in _JAPANESE_COLUMNS]
    other_names = [name for name in wanted.required if name not in _JAPANESE_COLUMNS]
    if len(others) > len(other_names):  # Ignore row numbers and ids.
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
        line for line, cells in sample if len(cells) > max(names) and is_pair(cells[ja], cells[en])
    ]
    top = [(line, cells) for line, cells in sample if rows and line <= rows[0]]
    # As in `_from_script`, a real header that lacks a column is reported.
    if not rows or any(set(wanted.required) & set(column_names(cells)) for _, cells in top):
        return None
    used = {index: name for index, name in optional.items() if column_of(sample, index)}
    header = [(used | names).get(index, "") for index in range(max([*filled, *used]) + 1)]
    return Layout(header, rows[0], basis=Basis.SCRIPT, titles=top[:-1], support=len(rows))
