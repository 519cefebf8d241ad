"""Copies of a dictionary that go out for review, and merging their edits when they come back.

The rows that a copy went out with are kept, under a token that the copy carries. A cell that
differs from them is the reviewer's, so a copy may come back late, often, and from several people.
"""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from classdict_tf.dictionary import rows
from classdict_tf.dictionary.edits import (
    KEY,
    by,
    cells_of,
    changes_in,
    match,
    report_restored,
    some,
)
from classdict_tf.dictionary.ledger import DELETED, DROPPED, Record
from classdict_tf.dictionary.merging import Outcome, merge
from classdict_tf.dictionary.rows import COMPUTED, Cells
from classdict_tf.dictionary.store import Store
from classdict_tf.errors import InputError
from classdict_tf.files import fingerprint
from classdict_tf.formats.cell_words import NO, PENDING, YES, complaint, meaning_of
from classdict_tf.formats.records import Name
from classdict_tf.formats.review_columns import HEADERS, READ_ONLY, as_shown

_NOTE = "note"
_log = logging.getLogger(__name__)


class Review(NamedTuple):
    """A copy as it went out."""

    token: str
    is_sheet: bool  # Or else a table with every column, from which rows may be deleted too.
    rows: list[dict[str, str]]


def hand_out(store: Store, records: Sequence[Record], is_sheet: bool) -> list[dict[str, str]]:
    """The rows of a new copy, which the store now remembers."""
    names = store.ledger.names(records)
    table = [_on_sheet(name) if is_sheet else cells_of(name) for name in names]
    token = "r" + fingerprint(table, [record.id for record in records], store.ledger.taken)[:10]
    for cells, record in zip(table, records, strict=True):
        cells[KEY] = f"{token}-{record.id}"
    store.keep_review(token, Review(token, is_sheet, table))
    return table


def review_of(store: Store, names: Sequence[Name]) -> Review | None:
    """The copy that these rows are, if this dictionary handed it out."""
    return next(iter(_reviews(store, names)), None)


def _reviews(store: Store, names: Sequence[Name]) -> list[Review]:
    tokens = Counter(_token(name.columns) for name in names)
    return [Review(*found) for t, _ in tokens.most_common(10) if t and (found := store.review(t))]


def _token(cells: Cells) -> str:
    return cells.get(KEY, "").partition("-")[0]


def take_back(store: Store, path: Path, names: Sequence[Name], outcome: Outcome) -> None:
    """Rows that were pasted in from another copy are compared with that one."""
    first, *others = _reviews(store, names)
    pasted = {review.token for review in others}
    new = _take_back(
        store,
        first,
        path,
        [n for n in names if _token(n.columns) not in pasted],
        outcome,
        not others,
    )
    for review in others:
        part = [name for name in names if _token(name.columns) == review.token]
        new += _take_back(store, review, path, part, outcome, False)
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
    """Returns the rows that the reviewer added."""
    found = [_from_sheet(path, name) if review.is_sheet else cells_of(name) for name in names]
    # The key comes last, as a sort may have left the hidden column behind.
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
        _leave_out(missing, review, path, taken, outcome)
    added = (cells for index, cells in enumerate(found) if index not in pairs)
    return [_new_name(cells, review) for cells in added]


def _is_same_reviewer(taken: dict[str, dict[str, str]], edits: dict[str, dict[str, str]]) -> bool:
    """Two reviewers may return files of one name. One's lack of the other's edits undoes none."""
    before = {(key, column) for key, cells in taken.items() for column in cells if column}
    now = {(key, column) for key, cells in edits.items() for column in cells}
    return now <= before or len(before & now) > len(before - now)


class _RowMerger(NamedTuple):
    record: Record
    handed: Cells
    reviewer: str
    is_sheet: bool
    outcome: Outcome

    def take(
        self, edits: Cells, taken: dict[str, str], others: Sequence[Cells], may_undo: bool
    ) -> int:
        """Returns how many cells changed. `taken` is what this file gave before, and is updated."""
        record, handed = self.record, self.handed
        fresh = {c: v for c, v in edits.items() if all(cells.get(c) != v for cells in others)}
        for column in taken.keys() - edits.keys() - {""}:
            if may_undo:
                fresh[column] = handed.get(column, "")
            elif self._now(column) == taken[column]:
                self._report(column, handed.get(column, ""), "again")
        is_confirmed = meaning_of("locked", fresh.get("locked", "")) == YES
        if is_confirmed:  # The class that was on show, whatever has been predicted since.
            fresh.setdefault("class", edits.get("class", handed["class"]))
        if record.absence == DELETED:
            self.outcome.conflicts += [f"{self.reviewer} edits {record}, which was deleted"] * bool(
                fresh
            )
            return 0

        before, changes, lost = record.name, {}, {}
        for column, value in fresh.items():
            now, base = self._now(column), taken.get(column, handed.get(column, ""))
            if now in (value, base) or column not in record.edited:
                changes[column] = value
            elif column == _NOTE:
                changes[column] = "; ".join(
                    filter(None, [record[column], value * (value not in now)])
                )
            else:
                lost[column] = value
        if "class" in lost:
            changes.pop("locked", None)
        for column in changes:
            if column in edits:
                taken[column] = edits[column]
            elif column in taken:
                del taken[column]
        changes = self._in_dictionary(changes, is_confirmed)
        if changes:
            record.absence = record.absence.replace(DROPPED, "")
            record.edit(changes)
        for column, value in lost.items():
            self._report(column, value)
            if (remark := f"{self.reviewer}: {column} = {value}") not in record.remark:
                record.remark = f"{record.remark}; {remark}".removeprefix("; ")
        if (record["en"], record["class"]) != (before.en, before.columns.get("class")):
            self.outcome.changed.setdefault(record, before)
        return len(changes)

    def _now(self, column: str) -> str:
        cells = _on_sheet(self.record.name) if self.is_sheet else {}
        return cells.get(column, self.record[column])

    def _in_dictionary(self, changes: Cells, is_confirmed: bool) -> dict[str, str]:
        cells = {c: " ".join(value.split()) for c, value in changes.items()}
        if self.is_sheet and cells.get("enabled") == YES:  # In the dictionary, yes would force it.
            cells["enabled"] = self.record["enabled"] * rows.says_yes(self.record.cells, "enabled")
        if is_confirmed and rows.is_pending(self.record.cells):
            cells.setdefault("enabled", "")
        return {c: value for c, value in cells.items() if value != self.record[c] or c == "class"}

    def _report(self, column: str, value: str, word: str = "") -> None:
        self.outcome.conflicts.append(
            f"{self.reviewer} gives {self.record} the {column} {value!r}{f' {word}' * bool(word)}; "
            f"the dictionary's {self.record[column]!r} is kept"
        )


def _leave_out(
    missing: Sequence[tuple[Record, Cells]],
    review: Review,
    path: Path,
    taken: dict[str, dict[str, str]],
    outcome: Outcome,
) -> None:
    """Reviewers split a sheet and clear rows as they go, so only a full table deletes rows."""
    missing = [
        (r, cells) for r, cells in missing if not r.absence and "" not in taken.get(str(r.id), {})
    ]
    if review.is_sheet:
        if missing:
            cure = "to stop using a name, put no under Enabled"
            shown = some([record for record, _ in missing])
            _log.warning("  %s lacks %d rows, which stay: %s; %s", path, len(missing), shown, cure)
        return
    deleted = []
    for record, handed in missing:
        taken.setdefault(str(record.id), {})[""] = DELETED
        if any(record[column] != handed.get(column, "") for column in record.edited):
            outcome.conflicts.append(
                f"{path.name} deletes {record}, which was edited since; it stays"
            )
        else:
            record.absence = DELETED
            deleted.append(record)
    outcome.deleted += deleted
    if deleted:
        _log.warning("  %d rows were deleted from %s: %s", len(deleted), path, some(deleted))


def _on_sheet(name: Name) -> dict[str, str]:
    state = YES if rows.is_enabled(name) else PENDING if rows.is_pending(name.columns) else NO
    cells = {column: name.columns.get(column, "") for column in ("class", _NOTE)}
    cells |= {"ja": name.ja, "en": name.en, "enabled": state}
    cells["locked"] = YES if rows.persons_class(name.columns) else ""
    return {column: as_shown(value) for column, value in cells.items()}


def _from_sheet(path: Path, name: Name) -> dict[str, str]:
    columns = {header: column for column, header in HEADERS.items()}
    cells = {columns.get(header, header): value for header, value in cells_of(name).items()}
    for column in cells.keys() & {"locked", "enabled"}:
        if (meaning := meaning_of(column, cells[column])) is None:
            cause = complaint(column, cells[column]).replace(column, HEADERS[column], 1)
            raise InputError(path, f"{cause} ({name.ja})", name.line)
        cells[column] = meaning or YES if column == "enabled" else meaning.replace(NO, "")
    if not name.en:  # An entry cannot do without it.
        del cells["en"]
    return {column: value for column, value in cells.items() if column not in READ_ONLY}


def _new_name(cells: dict[str, str], review: Review) -> Name:
    own = {c: value for c, value in cells.items() if c not in COMPUTED and c != KEY and value}
    if review.is_sheet and own.get("enabled") == YES:
        del own["enabled"]
    return Name(own.pop("ja"), own.pop("en", ""), own)


def as_names(path: Path, names: Sequence[Name]) -> list[Name]:
    """A copy that this dictionary does not know, as a plain list of names."""
    if not names or HEADERS["locked"] not in names[0].columns or KEY not in names[0].columns:
        return list(names)
    _log.warning("%s is another dictionary's review sheet, so it is read as a list of names", path)
    return [_new_name(_from_sheet(path, name), Review("", True, [])) for name in names]
