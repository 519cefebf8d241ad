"""Handing out copies of a dictionary for review, and merging their edits when they come back.

The store keeps each copy's rows as they went out, under a token that the copy carries in its key
column. Any cell that differs from them is a reviewer's edit. A copy can therefore come back late,
more than once, and from several people.
"""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from classdict_tf.dictionary import rows
from classdict_tf.dictionary.rows import COMPUTED, Cells
from classdict_tf.editing.edits import (
    KEY,
    by,
    cells_of,
    changes_in,
    match,
    report_restored,
    some,
)
from classdict_tf.editing.ledger import DELETED, Record
from classdict_tf.editing.merging import Outcome, Suggester, merge, no_suggestions
from classdict_tf.editing.store import Store
from classdict_tf.errors import InputError
from classdict_tf.formats.cell_words import NO, PENDING, YES, complaint, meaning_of
from classdict_tf.formats.records import Name
from classdict_tf.formats.review_columns import HEADERS, READ_ONLY, as_shown
from classdict_tf.runtime.files import fingerprint

_NOTE = "note"
_MAX_PASTED_COPIES = 10  # One file is searched for rows from this many different copies.
_TOKEN_DIGITS = 10  # Enough hexadecimal digits to keep the stored copies apart.
_WHOLE_ROW = ""  # In `Ledger.taken`, this stands for a column's name if the row was deleted.
_log = logging.getLogger(__name__)


class Review(NamedTuple):
    """A copy as it went out."""

    token: str
    is_sheet: bool  # An xlsx review sheet. Otherwise it is a table with every column.
    rows: list[dict[str, str]]


def hand_out(store: Store, records: Sequence[Record], is_sheet: bool) -> list[dict[str, str]]:
    """Returns the rows of a new review copy, and saves them in the store."""
    names = store.ledger.names(records)
    table = [_on_sheet(name) if is_sheet else cells_of(name) for name in names]
    digest = fingerprint(table, [record.id for record in records], store.ledger.taken)
    token = f"r{digest[:_TOKEN_DIGITS]}"
    for cells, record in zip(table, records, strict=True):
        cells[KEY] = f"{token}-{record.id}"
    store.keep_review(token, Review(token, is_sheet, table))
    return table


def review_of(store: Store, names: Sequence[Name]) -> Review | None:
    """The review copy that these rows came from, if this dictionary handed it out."""
    return next(iter(_reviews(store, names)), None)


def _reviews(store: Store, names: Sequence[Name]) -> list[Review]:
    tokens = Counter(_token(name.columns) for name in names)
    return [
        Review(*found)
        for t, _ in tokens.most_common(_MAX_PASTED_COPIES)
        if t and (found := store.review(t))
    ]


def _token(cells: Cells) -> str:
    return cells.get(KEY, "").partition("-")[0]


def take_list(
    store: Store,
    path: Path,
    names: Sequence[Name],
    outcome: Outcome,
    suggest: Suggester = no_suggestions,
    source: str = "",
) -> bool:
    """Merges a list of names, or a review that is given back. Returns whether it was a review.

    `source` is what the ledger calls the list. By default, it is the file's path.
    """
    if review_of(store, names):
        _take_copies(store, path.resolve(), names, outcome)
        return True
    merge(store.ledger, _as_names(path, names), source or str(path.resolve()), outcome, suggest)
    return False


def _take_copies(store: Store, path: Path, names: Sequence[Name], outcome: Outcome) -> None:
    """Merges a returned copy. Rows pasted in from another copy are compared with that copy."""
    first, *others = _reviews(store, names)
    pasted = {review.token for review in others}
    own = [name for name in names if _token(name.columns) not in pasted]
    new = _take_back(store, first, path, own, outcome, is_whole=not others)
    for review in others:
        part = [name for name in names if _token(name.columns) == review.token]
        new += _take_back(store, review, path, part, outcome, is_whole=False)
    if new:
        merge(store.ledger, new, str(path), outcome)


def _take_back(
    store: Store,
    review: Review,
    path: Path,
    names: Sequence[Name],
    outcome: Outcome,
    is_whole: bool,
) -> list[Name]:
    """Merges the rows from one copy, and returns those that the reviewer added."""
    found = [_from_sheet(path, name) if review.is_sheet else cells_of(name) for name in names]
    # The key column is tried last, because sorting a sheet may have left that hidden column behind.
    keys = [by("ja", "en"), by(KEY, "ja"), by(KEY, "en"), by("ja"), by("en"), by(KEY)]
    pairs = match(found, review.rows, keys)
    records = {record.id: record for record in store.ledger.records}
    ids = [cells[KEY].partition("-")[2] for cells in review.rows]
    restored: list[str] = []
    edits = {}
    for new, old in pairs.items():
        changes = changes_in(found[new], review.rows[old], restored)
        if changes := {c: v for c, v in changes.items() if c == "example" or c not in COMPUTED}:
            edits[ids[old]] = changes
    report_restored(path, restored)

    by_file = store.ledger.taken.setdefault(review.token, {})
    taken = by_file.setdefault(path.name, {})
    may_undo = _is_same_reviewer(taken, edits)
    count = 0
    for old in pairs.values():
        if (key := ids[old]) in edits or key in taken:
            others = [cells.get(key, {}) for cells in by_file.values()]
            merger = _RowMerger(
                records[int(key)], review.rows[old], path.name, review.is_sheet, outcome
            )
            count += merger.take(edits.get(key, {}), taken.setdefault(key, {}), others, may_undo)
    _log.info("  %s: took %d edits", path, count)

    seen = set(pairs.values())
    missing = [(records[int(key)], review.rows[i]) for i, key in enumerate(ids) if i not in seen]
    if is_whole:
        _handle_missing_rows(missing, review, path, taken, outcome)
    added = (cells for index, cells in enumerate(found) if index not in pairs)
    return [_new_name(cells, review.is_sheet) for cells in added]


def _is_same_reviewer(taken: dict[str, dict[str, str]], edits: dict[str, dict[str, str]]) -> bool:
    """Guesses whether a file is a later version of the one that came back under the same name.

    If it is, an edit that it no longer has is undone. If two reviewers used the same file name,
    their edits hardly overlap, and neither undoes the other's.
    """
    before = {
        (key, column) for key, cells in taken.items() for column in cells if column != _WHOLE_ROW
    }
    now = {(key, column) for key, cells in edits.items() for column in cells}
    return now <= before or len(before & now) > len(before - now)


class _RowMerger(NamedTuple):
    """Merges one reviewer's edits into one record."""

    record: Record
    handed_out: Cells
    reviewer: str
    is_sheet: bool
    outcome: Outcome

    def take(
        self, edits: Cells, taken: dict[str, str], others: Sequence[Cells], may_undo: bool
    ) -> int:
        """Applies `edits`, and returns how many cells changed.

        `taken` holds the edits that came from this file before, and is updated. `others` holds
        those from every file of this review.
        """
        record = self.record
        new_edits = self._new_edits(edits, taken, others, may_undo)
        is_confirmed = meaning_of("locked", new_edits.get("locked", "")) == YES
        if is_confirmed:  # The reviewer confirms the class on the sheet, not any later prediction.
            new_edits.setdefault("class", edits.get("class", self.handed_out["class"]))
        if record.absence == DELETED:
            if new_edits:
                self.outcome.conflicts.append(f"{self.reviewer} edits {record}, which was deleted")
            return 0

        before = record.name
        changes, conflicting = self._sort_out(new_edits, taken)
        for column in changes:
            if column in edits:
                taken[column] = edits[column]
            else:
                taken.pop(column, None)
        changes = self._in_dictionary(changes, is_confirmed)
        if changes:
            record.absence = ""  # An edit brings back a row that a run had dropped.
            record.edit(changes)
        for column, value in conflicting.items():
            self._report(column, value)
            if (remark := f"{self.reviewer}: {column} = {value}") not in record.remark:
                record.remark = f"{record.remark}; {remark}".removeprefix("; ")
        if (record["en"], record["class"]) != (before.en, before.columns.get("class")):
            self.outcome.changed.setdefault(record, before)
        return len(changes)

    def _new_edits(
        self, edits: Cells, taken: Cells, others: Sequence[Cells], may_undo: bool
    ) -> dict[str, str]:
        """The edits that no file has brought yet, and the undoing of those that this one lost."""
        new_edits = {c: v for c, v in edits.items() if all(cells.get(c) != v for cells in others)}
        for column in taken.keys() - edits.keys() - {_WHOLE_ROW}:
            if may_undo:
                new_edits[column] = self.handed_out.get(column, "")
            elif self._current_value(column) == taken[column]:
                self._report(column, self.handed_out.get(column, ""), again=True)
        return new_edits

    def _sort_out(self, edits: Cells, taken: Cells) -> tuple[dict[str, str], dict[str, str]]:
        """The edits that can be applied, and those of cells that someone else has edited since."""
        changes, conflicting = {}, {}
        for column, value in edits.items():
            now = self._current_value(column)
            base = taken.get(column, self.handed_out.get(column, ""))
            if now in (value, base) or column not in self.record.edited:
                changes[column] = value
            elif column == _NOTE:
                notes = [self.record[column], "" if value in now else value]
                changes[column] = "; ".join(filter(None, notes))
            else:
                conflicting[column] = value
        if "class" in conflicting:
            changes.pop("locked", None)
        return changes, conflicting

    def _current_value(self, column: str) -> str:
        cells = _on_sheet(self.record.name) if self.is_sheet else {}
        return cells.get(column, self.record[column])

    def _in_dictionary(self, changes: Cells, is_confirmed: bool) -> dict[str, str]:
        """Converts changes to the values that the dictionary holds, without those that it has."""
        cells = {c: " ".join(value.split()) for c, value in changes.items()}
        if self.is_sheet and cells.get("enabled") == YES:
            # On a sheet, yes only means in use. In the dictionary it would force the entry.
            is_forced = rows.says_yes(self.record.cells, "enabled")
            cells["enabled"] = self.record["enabled"] if is_forced else ""
        if is_confirmed and rows.is_pending(self.record.cells):
            cells.setdefault("enabled", "")
        return {c: value for c, value in cells.items() if value != self.record[c] or c == "class"}

    def _report(self, column: str, value: str, again: bool = False) -> None:
        given = f"the {column} {value!r} again" if again else f"the {column} {value!r}"
        kept = f"the dictionary's {self.record[column]!r} is kept"
        self.outcome.conflicts.append(f"{self.reviewer} gives {self.record} {given}; {kept}")


def _handle_missing_rows(
    missing: Sequence[tuple[Record, Cells]],
    review: Review,
    path: Path,
    taken: dict[str, dict[str, str]],
    outcome: Outcome,
) -> None:
    """Deletes the rows that a table lacks. A sheet's missing rows are only reported.

    Reviewers split a sheet among themselves, and remove rows as they finish them.
    """
    missing = [
        (r, cells)
        for r, cells in missing
        if not r.absence and _WHOLE_ROW not in taken.get(str(r.id), {})
    ]
    if review.is_sheet:
        if missing:
            cure = "to stop using a name, put no under Enabled"
            shown = some([record for record, _ in missing])
            _log.warning("  %s lacks %d rows, which stay: %s; %s", path, len(missing), shown, cure)
        return
    deleted = []
    for record, handed_out in missing:
        taken.setdefault(str(record.id), {})[_WHOLE_ROW] = DELETED
        if any(record[column] != handed_out.get(column, "") for column in record.edited):
            outcome.conflicts.append(
                f"{path.name} deletes {record}, which was edited since; it stays"
            )
        else:
            record.absence = DELETED
            deleted.append(record)
    if deleted:
        _log.warning("  %d rows were deleted from %s: %s", len(deleted), path, some(deleted))


def _on_sheet(name: Name) -> dict[str, str]:
    """A dictionary's row as a review sheet shows it."""
    state = YES if rows.is_enabled(name) else PENDING if rows.is_pending(name.columns) else NO
    cells = {column: name.columns.get(column, "") for column in ("class", _NOTE)}
    cells |= {"ja": name.ja, "en": name.en, "enabled": state}
    cells["locked"] = YES if rows.persons_class(name.columns) else ""
    return {column: as_shown(value) for column, value in cells.items()}


def _from_sheet(path: Path, name: Name) -> dict[str, str]:
    """A review sheet's row, with the dictionary's column names and standard values."""
    columns = {header: column for column, header in HEADERS.items()}
    cells = {columns.get(header, header): value for header, value in cells_of(name).items()}
    for column in cells.keys() & {"locked", "enabled"}:
        if (meaning := meaning_of(column, cells[column])) is None:
            cause = complaint(column, cells[column]).replace(column, HEADERS[column], 1)
            raise InputError(path, f"{cause} ({name.ja})", name.line)
        cells[column] = meaning or YES if column == "enabled" else meaning.replace(NO, "")
    if not name.en:  # An entry needs English, so clearing the cell changes nothing.
        del cells["en"]
    return {column: value for column, value in cells.items() if column not in READ_ONLY}


def _new_name(cells: dict[str, str], is_sheet: bool) -> Name:
    own = {c: value for c, value in cells.items() if c not in COMPUTED and c != KEY and value}
    if is_sheet and own.get("enabled") == YES:
        del own["enabled"]
    return Name(own.pop("ja"), own.pop("en", ""), own)


def _as_names(path: Path, names: Sequence[Name]) -> list[Name]:
    """Turns another dictionary's review sheet into a plain list. Other lists are unchanged."""
    if not names or HEADERS["locked"] not in names[0].columns or KEY not in names[0].columns:
        return list(names)
    _log.warning("%s is another dictionary's review sheet, so it is read as a list of names", path)
    return [_new_name(_from_sheet(path, name), is_sheet=True) for name in names]
