"""Term lists and corpora in JSON or JSON Lines."""

import json
import json.scanner
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from classdict_tf.errors import InputError
from classdict_tf.formats.headers import label_of
from classdict_tf.formats.layout_finding import best_layouts
from classdict_tf.formats.layouts import Table, Wanted, layout_of_keys, sample_of
from classdict_tf.formats.scripts import JAPANESE, Record
from classdict_tf.formats.sides import MAX_COLUMNS
from classdict_tf.formats.skipping import report_unread

# It is matched only as a whole line, so it is never inside a string.
_COMMENT = r"(?:#|//|```)[^\n]*+"
JSON_START = re.compile(rf'(?:[\s\ufeff]|{_COMMENT})*+(\{{\s*["}}/#]|\[\s*[\[{{"\]/#])')
_SPACE = re.compile(r"[\s\ufeff]*")
_KEY, _VALUE = "", " "  # Column names for an object that maps terms to their translations.
_SAMPLED_ITEMS = 5  # The first items of an array are enough to tell whether it holds rows.


class _Object(list[tuple[str, Any]]):
    """A JSON object as a list of members, because a dict would drop a repeated key."""


class _LocatedString(str):
    """A string that knows its line in the file, for error messages."""

    line = 0


def parse(path: Path, text: str, wanted: Wanted) -> Table:
    unread: list[str] = []
    try:
        values = _values(re.sub(rf"(?m)^[ \t\ufeff]*{_COMMENT}", "", text))
        top = values[0] if len(values) == 1 else values
        if (rows := _rows_of_cells(top)) is not None:
            records = [(_line(row, n), list(map(_cell, row))) for n, row in enumerate(rows, 1)]
            (layout,) = best_layouts(path, {"": lambda: records}, wanted).values()
            return Table(layout, (record for record in records if record[0] >= layout.start))
        objects = list(_objects(top, unread))
    except json.JSONDecodeError as error:
        raise InputError(path, f"is not valid JSON: {error.msg}", error.lineno) from error
    except RecursionError as error:
        raise InputError(path, "is JSON that is nested too deeply") from error
    except UnicodeError as error:
        raise InputError(path, "has a \\u escape that is half of a character") from error
    keys = list(dict.fromkeys(key for row in objects for key in row))
    if not keys or len(keys) > MAX_COLUMNS:
        cause = "must be an object of terms and their translations, or a list of objects"
        raise InputError(path, cause)
    found = _records(objects, keys)
    layout = layout_of_keys([key.strip() for key in keys], sample_of(found), wanted)
    key_of = dict(zip(layout.header, keys, strict=False))
    if wanted.is_terms and {"ja", "en"} <= key_of.keys():
        single = list(_single_terms(objects, key_of["ja"], key_of["en"], unread))
        found = found if single == objects else _records(single, keys)
    report_unread(path, "members", unread)
    return Table(layout, iter(found))


def _records(objects: list[dict[str, Any]], keys: list[str]) -> list[Record]:
    return [
        (_line(list(row.values()), number), [_cell(row.get(key)) for key in keys])
        for number, row in enumerate(objects, 1)
    ]


def _single_terms(
    objects: list[dict[str, Any]], ja: str, en: str, unread: list[str]
) -> Iterator[dict[str, Any]]:
    """Of lists of terms, each Japanese one gets the first English, as in TBX."""
    for row in objects:
        if _is_array(english := row.get(en)) and english:
            unread += (f"a second {en} ({_cell(other)})" for other in english[1:])
            row = row | {en: english[0]}
        if _is_array(spellings := row.get(ja)) and spellings:
            yield from (row | {ja: spelling} for spelling in spellings)
        else:
            yield row


def _values(text: str) -> list[Any]:
    """The file's top-level values, in order. Numbers stay text, so that 1.10 keeps its digits."""
    counted, line = 0, 1

    def string(source: str, start: int, strict: bool) -> tuple[str, int]:
        nonlocal counted, line
        value, end = json.decoder.scanstring(source, start, strict)  # type: ignore[attr-defined]
        value.encode()  # Raises on half of a surrogate pair.
        found = _LocatedString(value)
        found.line = line = line + source.count("\n", counted, start)
        counted = start
        return found, end

    decoder: Any = json.JSONDecoder(object_pairs_hook=_Object, parse_int=str, parse_float=str)
    decoder.parse_string = string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    values, at = [], 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        value, at = decoder.raw_decode(text, space.end())
        values.append(value)
    return values


def _is_array(value: Any) -> bool:
    return isinstance(value, list) and not isinstance(value, _Object)


def _rows_of_cells(value: Any) -> list[Any] | None:
    """The rows, if the value is an array of arrays.

    Their strings lose their lines, because several rows may share a line and each needs a number of
    its own.
    """
    if _is_array(value) and value and all(map(_is_array, value)):
        return [[str(cell) if isinstance(cell, str) else cell for cell in row] for row in value]
    return None


def _objects(value: Any, unread: list[str]) -> Iterator[dict[str, Any]]:
    """Yields each row as a dict, whichever way the file arranges the rows.

    The members that no row holds are added to `unread`.
    """
    if _is_array(value):
        for item in value:
            if _is_array(item):
                yield {" " * index: cell for index, cell in enumerate(item)}
            elif not isinstance(item, _Object):
                yield {_KEY: item}
            elif len(item) == 1 and not label_of(item[0][0]).is_known:  # [{"鷹宮": "Takamiya"}]
                yield from _objects(item, unread)
            else:
                yield _row(_flattened(item), unread)
    elif isinstance(value, _Object):
        yield from _rows_of_object(value, unread)


def _rows_of_object(value: _Object, unread: list[str]) -> Iterator[dict[str, Any]]:
    nested = [member for _, member in value if isinstance(member, list)]
    languages = {label.language for key, _ in value if (label := label_of(key)).is_known}
    has_terms = any(JAPANESE.search(key) and not label_of(key).is_known for key, _ in value)
    has_terms |= not nested and not any(JAPANESE.search(_cell(member)) for _, member in value)
    if {"ja", "en"} <= languages and not has_terms:
        is_columns = len(nested) == len(value)
        yield from _transposed(value, unread) if is_columns else [_row(_flattened(value), unread)]
        return
    groups = {id(member) for member in nested if _holds_rows(member, has_terms)}
    if groups:  # {"version": 2, "terms": [...]}, or a group for each kind of name, or numbered.
        groups |= {id(m) for key, m in value if key.isdecimal() and isinstance(m, _Object)}
    for member in nested:
        if id(member) in groups:
            yield from _objects(member, unread)
    rest = _Object((key, member) for key, member in value if id(member) not in groups)
    if has_terms or not groups:
        yield from _mapping(rest, unread)
    else:
        unread += (f"{key} ({_cell(member)})" for key, member in rest)


def _row(members: Iterable[tuple[Any, Any]], unread: list[str]) -> dict[Any, Any]:
    """The members as a dict. Of a repeated key, the first value is kept."""
    row: dict[Any, Any] = {}
    for key, member in members:
        if row.setdefault(key, member) != member:
            unread.append(f"a second {key} ({_cell(member)})")
    return row


def _holds_rows(value: list[Any], is_under_term: bool) -> bool:
    """Whether a nested value is a collection of rows, not the translation of one term."""
    if isinstance(value, _Object):
        if not is_under_term and any(
            isinstance(m, list) and _holds_rows(m, False) for _, m in value
        ):
            return True
        keys = [key for key, _ in value if not label_of(key).is_known]
        return 2 * len(list(filter(JAPANESE.search, keys))) >= len(value) > 0
    if not value or not all(isinstance(item, list) for item in value):
        return False
    return not is_under_term or any(JAPANESE.search(_cell(item)) for item in value[:_SAMPLED_ITEMS])


def _mapping(value: _Object, unread: list[str]) -> Iterator[dict[str, Any]]:
    """The rows of an object that maps each term to a translation, a list of them, or an object."""
    for key, member in value:
        key.encode()
        if key.isascii() and key.startswith(("_", "$", "//")):  # _comment or $schema.
            unread.append(f"{key} ({_cell(member)})")
            continue
        for item in member or [None] if _is_array(member) else [member]:
            cells = _row(_flattened(item), unread) if isinstance(item, _Object) else {_VALUE: item}
            yield {_KEY: key, **cells}


def _transposed(value: _Object, unread: list[str]) -> Iterator[dict[str, Any]]:
    """The rows of an object that holds whole columns.

    That is {"ja": [...], "en": [...]}, or pandas' {"ja": {"0": ...}, "en": {"0": ...}}.
    """
    columns = {
        key: _row(cells if isinstance(cells, _Object) else enumerate(cells), unread)
        for key, cells in _row(value, unread).items()
    }
    for index in dict.fromkeys(index for cells in columns.values() for index in cells):
        yield {key: cells.get(index) for key, cells in columns.items()}


def _flattened(value: _Object, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The members of one row. Nested keys are joined: {"name": {"ja": ...}} gives name_ja."""
    for key, member in value:
        key.encode()
        if isinstance(member, _Object):
            yield from _flattened(member, f"{prefix}{key}_")
        elif _is_array(member) and member and all(isinstance(item, _Object) for item in member):
            for item in member:  # [{"lang": "ja", "text": ...}, ...]
                codes = [m for m in item if m[0].lower().startswith(("lang", "locale"))]
                rest = _Object(m for m in item if m not in codes)
                yield from _flattened(rest, f"{_cell(codes[0][1]) if codes else prefix + key}_")
        else:
            yield prefix + key, member


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "; ".join(map(_cell, value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _line(values: list[Any], default: int) -> int:
    return next((value.line for value in values if isinstance(value, _LocatedString)), default)
