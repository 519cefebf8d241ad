"""English that a CSV file cuts at a comma, as nobody quoted it: `東京,Tokyo, Japan`."""

import logging
from pathlib import Path

from classdict_tf.formats.layouts import NOTE, Table
from classdict_tf.formats.scripts import cell_at
from classdict_tf.formats.skipping import some_lines

_log = logging.getLogger(__name__)


class SplitEnglish:
    """A delimiter with a space after it is taken for punctuation, if another has none."""

    def __init__(self, table: Table) -> None:
        self._lines, self._mark, self._layout = table.lines, table.delimiter, table.layout
        header = table.layout.header
        self._index = header.index("en") if table.lines and "en" in header else None
        self._joined: list[int] = []
        self._doubtful: list[int] = []
        # The lines with a cell after the English that no header names. It is in doubt, unless
        # every line has one.
        self._longer: list[int] = []
        self._has_shorter = False

    def mend(self, line: int, cells: list[str]) -> bool:
        """Joins the English again if there is no header. Returns whether the row is unusable."""
        index, layout = self._index, self._layout
        if index is None:
            return False
        if not cell_at(cells, index + 1):
            self._has_shorter = True
            return False
        is_named = cell_at(layout.header, index + 1) not in ("", NOTE) or index + 1 in layout.codes
        text, spaced = self._lines[line - 1], f"{self._mark} "
        is_spaced = cells[index] + spaced in text
        if is_spaced and layout.header_line and any(cells[len(layout.header) :]):
            return True
        if not is_spaced or text.count(self._mark) == text.count(spaced):
            if not (is_named or layout.header_line and cell_at(layout.header, index + 1)):
                self._longer.append(line)
        elif not (layout.header_line or is_named):
            self._join(text, cells, index)
            self._joined.append(line)
        else:
            self._doubtful.append(line)
        return False

    def report(self, path: Path) -> None:
        if self._joined:
            lines = some_lines(self._joined)
            _log.warning("%s: took the %r on %s for a part of the English", path, self._mark, lines)
        if doubtful := sorted(self._doubtful + (self._longer if self._has_shorter else [])):
            lines, cure = some_lines(doubtful), 'if it goes on, put it in "quotation marks"'
            _log.warning("%s: the English ends at the %r on %s; %s", path, self._mark, lines, cure)

    def _join(self, text: str, cells: list[str], index: int) -> None:
        spaced, end = f"{self._mark} ", index + 1
        at = text.index(cells[index] + spaced) + len(cells[index])
        while cell_at(cells, end) and text.startswith(spaced, at):
            at = text.find(cells[end], at) + len(cells[end])
            end += 1
        cells[index:end] = [spaced.join(cells[index:end])]
