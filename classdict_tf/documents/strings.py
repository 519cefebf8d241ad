"""Plain text, and the string values of JSON."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from classdict_tf.documents.line_breaks import goes_on, may_go_on
from classdict_tf.documents.messages import add_message
from classdict_tf.documents.parsed import MAX_DEPTH, PROSE, Edit, Parsed, line_pieces, spliced
from classdict_tf.documents.passages import Part, Translations, rendered
from classdict_tf.errors import InputError

_WRAPPING_COLUMNS = range(60, 101)  # Mail and manuals are wrapped at such a width.
_SAMPLED_LINES = 2000
_RAGGED_COLUMNS = 4  # A wrapped line may end this far short of the width.
_LONGEST_KEY = 100  # Characters of it that go into a segment's id.
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
# Keys whose values are identifiers or notes for translators.
_NOT_PROSE = re.compile(r"id|key|_+comments?|//|\$.+")
# A path, a file's name or a mail address. Hiragana before any slash is more likely a sentence.
_FILE = r"(?:[A-Za-z0-9_.-]*+/\S+|(?:(?![ぁ-ゖ])[\w@./-])+)\.[A-Za-z][A-Za-z0-9]{1,4}"
_ADDRESS = re.compile(rf"{_FILE}|\.{{0,2}}/[^\s/]++/\S*+")
_ADDRESS_KEYS = ("url", "href", "src", "path")  # They may also name a label, such as "Enter a URL".


def parse_text(source: str, path: Path) -> Parsed:
    """Lines are translated apart, unless a sentence goes on from one to the next."""
    parsed, edits = Parsed(), []
    for number, start, end in _sentence_lines(source):
        if PROSE.search(source, start, end):
            parts = parsed.add_prose(
                f"line {number}", line_pieces(source[start:end]), str, may_go_on
            )
            edits.append(Edit(start, end, parts))
    parsed.parts = spliced(source, edits)
    return parsed


def _sentence_lines(source: str) -> Iterator[tuple[int, int, int]]:
    """The first line's number, the start and the end of each run of lines that belong together."""
    lines = source.split("\n")
    full = _full_widths(lines)
    first, start, end = 1, 0, -1
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        end += len(line) + 1
        is_wrapped = full and _columns(line) in full
        if not (may_go_on if is_wrapped else goes_on)(line, following):
            yield first, start, end
            first, start = number + 1, end + 1


def _full_widths(lines: list[str]) -> range:
    """The widths at which lines were wrapped, if a quarter of those with Japanese end there."""
    widths = Counter(_columns(line) for line in lines[:_SAMPLED_LINES] if PROSE.search(line))
    bands = [range(width - _RAGGED_COLUMNS, width + 1) for width in _WRAPPING_COLUMNS]
    counts = {band: sum(widths[width] for width in band) for band in bands}
    band = max(bands, key=counts.__getitem__)
    return band if counts[band] * 4 > widths.total() else range(0)


def _columns(line: str) -> int:
    line = line[: _WRAPPING_COLUMNS.stop]
    return len(line) + sum(unicodedata.east_asian_width(character) in "WF" for character in line)


def parse_json(source: str, path: Path) -> Parsed:
    """A segment's id is its JSON pointer. Keys, numbers and the layout stay as they are written."""
    too_deep = InputError(path, f"has values nested over {MAX_DEPTH} deep")
    try:
        root = json.loads(source, object_pairs_hook=tuple, parse_int=len, parse_float=len)
    except json.JSONDecodeError as error:
        raise InputError(path, f"is not valid JSON: {error.msg}", error.lineno) from error
    except RecursionError as error:
        raise too_deep from error
    parsed, edits, tokens = Parsed(), [], _JSON_STRING.finditer(source)

    def visit(value: object, keys: list[str], is_prose: bool) -> None:
        if len(keys) > MAX_DEPTH:
            raise too_deep
        if isinstance(value, str):
            token = next(tokens)
            if is_prose and _is_message(keys[-1] if keys else "", value):
                parts = add_message(parsed, _pointer(keys), value)
                edits.append(Edit(token.start(), token.end(), [_JsonString(parts)]))
        elif isinstance(value, list):
            for index, item in enumerate(value):
                visit(item, [*keys, str(index)], is_prose)
        elif isinstance(value, tuple):
            for key, item in value:
                next(tokens)
                visit(item, [*keys, key], is_prose and not key.startswith("@"))

    visit(root, [], True)
    parsed.parts = spliced(source, edits)
    return parsed


def _is_message(key: str, value: str) -> bool:
    if not PROSE.search(value) or _NOT_PROSE.fullmatch(key) or _ADDRESS.fullmatch(value):
        return False
    return not (key in _ADDRESS_KEYS and re.search(r"[/\\#.]", value))


def _pointer(keys: list[str]) -> str:
    shortened = (key[:_LONGEST_KEY] for key in keys)
    return "/" + "/".join(key.replace("~", "~0").replace("/", "~1") for key in shortened)


class _JsonString(NamedTuple):
    parts: list[Part]

    def render(self, translations: Translations) -> str:
        string = json.dumps(rendered(self.parts, translations), ensure_ascii=False)
        return string.encode(errors="backslashreplace").decode()  # For a lone surrogate.
