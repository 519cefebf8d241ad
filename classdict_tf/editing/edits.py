"""Finding what a person has changed in a dictionary file since classdict wrote it."""

import itertools
import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from pathlib import Path

from classdict_tf.dictionary import rows
from classdict_tf.dictionary.rows import COLUMNS, COMPUTED, Cells
from classdict_tf.editing.importing import import_row
from classdict_tf.editing.ledger import DELETED, Ledger, Record
from classdict_tf.formats.conversions import is_converted
from classdict_tf.formats.records import Name
from classdict_tf.text.masking import masked

KEY = "classdict_key"  # The column that links the rows of a review copy to those of the dictionary.
Key = Callable[[Cells], Hashable]
_MAX_ITEMS_SHOWN = 50  # A message names this many rows, and counts the rest.
# If more rows share a key, they are paired in order, because comparing them all takes quadratic
# time.
_MAX_COMPARED_ROWS = 20
# If computed cells changed in more rows than this, and in over half of all rows, the file is taken
# for another build's, not for a person's edits.
_FEW_ROWS = 5
_log = logging.getLogger(__name__)


def cells_of(name: Name) -> dict[str, str]:
    return {"ja": name.ja, "en": name.en, **name.columns}


def by(*columns: str) -> Key:
    """A function that gives a row's key: its cells in `columns`, or None if one is empty."""
    return lambda cells: key if all(key := tuple(map(cells.get, columns))) else None


def match(found: Sequence[Cells], bases: Sequence[Cells], keys: Iterable[Key]) -> dict[int, int]:
    """Maps the indices of `found` rows to those of the `bases` that they were edited from.

    The keys are tried in turn. Among rows that share a key, those with the most equal cells pair
    up.
    """
    pairs: dict[int, int] = {}
    for key in keys:
        if len(pairs) == min(len(found), len(bases)):
            break
        groups: defaultdict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, (table, done) in enumerate(((found, pairs), (bases, set(pairs.values())))):
            for index, cells in enumerate(table):
                if index not in done and (value := key(cells)):
                    groups[value][side].append(index)
        for new, old in groups.values():
            if len(new) * len(old) == 1 or max(len(new), len(old)) > _MAX_COMPARED_ROWS:
                pairs.update(zip(new, old, strict=False))
                continue
            shared_cells = {
                (n, o): len(found[n].items() & bases[o].items()) for n in new for o in old
            }
            for n, o in sorted(shared_cells, key=lambda pair: -shared_cells[pair]):
                if n not in pairs and o in old:
                    pairs[n] = o
                    old.remove(o)
    return pairs


def changes_in(found: Cells, base: Cells, restored: list[str]) -> dict[str, str]:
    """The cells that a person changed. A spreadsheet's conversions are listed in `restored`."""
    changes = {}
    for column, value in found.items():
        if value == (old := base.get(column, "")) or column == KEY:
            continue
        if not value and column in rows.PROVENANCE:
            continue
        if column == "example":  # An older copy has the same example, but not masked.
            if (value := masked(value, base["ja"])) != masked(old, base["ja"]):
                changes[column] = value
        elif is_converted(old, value):
            if column not in COLUMNS:
                restored.append(f"{old} (not {value})")
        else:  # As in a spreadsheet, a leading apostrophe means that the cell is literal.
            is_literal = value[:1] == "'" and is_converted(old, value[1:])
            changes[column] = value[1:] if is_literal else value
    return changes


def report_restored(path: Path, restored: Sequence[str]) -> None:
    if restored:
        cause = "a spreadsheet seems to have converted some cells, so they stay as they were"
        _log.warning("%s: %s: %s. To change one, start it with '", path, cause, some(restored))


def some(items: Collection[object]) -> str:
    """The first items as text for a message, with a count of the rest."""
    shown = list(map(str, itertools.islice(items, _MAX_ITEMS_SHOWN)))
    hidden = len(items) - len(shown)
    return ", ".join(shown) + (f" and {hidden} more" if hidden else "")


def reconcile(ledger: Ledger, names: Sequence[Name], path: Path) -> list[Record]:
    """Updates the ledger to match the file's rows, and returns the records that were deleted."""
    found, present = list(map(cells_of, names)), list(ledger.present())
    bases = _records_of(found, ledger)
    header = [column for column in found[0] if column != KEY] if found else ledger.header()
    # If a column was deleted, classdict's own are restored, and a person's own stays deleted.
    removed = {column: "" for column in ledger.columns if column not in (*header, *COLUMNS)}
    restored: list[str] = []
    changes = {i: changes_in(found[i] | removed, r.cells, restored) for i, r in bases.items()}
    recomputed = [cells for cells in changes.values() if cells and any(map(cells.get, COMPUTED))]
    is_other_build = len(recomputed) > max(_FEW_ROWS, len(bases) / 2)

    originals: defaultdict[Hashable, list[Cells]] = defaultdict(list)
    for record in present:
        originals[record["source"], record["source_en"]].append(record.cells)
    for index, cells in enumerate(found):
        if index not in bases:
            bases[index] = _add_record(
                ledger, cells, originals[cells.get("source"), cells.get("source_en")]
            )
    for index, cells in changes.items():
        record = bases[index]
        if record.absence:  # A person put the row back, so no later build may drop it.
            record.absence, record.edited = "", sorted({*record.edited, "ja"})
        if cells:
            _apply_changes(record, cells, is_other_build)

    kept = set(bases.values())
    deleted = [record for record in present if record not in kept]
    for record in deleted:
        record.absence = DELETED
    order = [bases[index] for index in range(len(found))]
    ledger.records = order + [record for record in ledger.records if record not in kept]
    ledger.columns = header
    report_restored(path, restored)
    return deleted


def _records_of(found: Sequence[Cells], ledger: Ledger) -> dict[int, Record]:
    """The record behind each row of the file. Rows that are new have none."""
    present, absent = list(ledger.present()), [r for r in ledger.records if r.absence]
    bases: dict[int, Record] = {}
    for records, keys in (
        (present, [by("ja", "en")]),
        (absent, [by("ja", "en")]),
        (present, [by("ja"), by("en"), by("source", "source_en")]),
    ):
        left, used = [i for i in range(len(found)) if i not in bases], set(bases.values())
        free = [record for record in records if record not in used]
        pairs = match([found[index] for index in left], [record.cells for record in free], keys)
        bases |= {left[new]: free[old] for new, old in pairs.items()}
    return bases


def _add_record(ledger: Ledger, cells: Cells, originals: Sequence[Cells]) -> Record:
    """Records a new row, which was typed, copied from one of `originals`, or built elsewhere."""
    if cells.get("predicted_class") and not originals:
        return import_row(ledger, {column: v for column, v in cells.items() if column != KEY})
    copied = {c: {original.get(c) for original in originals} for c in COMPUTED}
    own = {
        column: value
        for column, value in cells.items()
        if value and column not in (KEY, *rows.PROVENANCE) and value not in copied.get(column, ())
    }
    record = ledger.add({"ja": own.pop("ja"), "en": own.pop("en", ""), "source": rows.BY_HAND})
    record.edit(own)
    record.edited += ["ja", "en"]
    return record


def _apply_changes(record: Record, changes: dict[str, str], is_other_build: bool) -> None:
    """Records a row's changes as edits, except those that another build's classifier wrote.

    Those appear when a person restores an earlier version of the file, or of one row.
    """
    if is_other_build or changes.get("source_en"):
        record.cells |= {c: changes.pop(c) for c in COMPUTED if c in changes}
    cells = record.cells | changes
    may_be_prediction = "locked" in changes or is_other_build
    if may_be_prediction and changes.get("class") and not rows.persons_class(cells):
        record.cells |= {c: changes.pop(c) for c in ("class", "locked") if c in changes}
        record.edited = [column for column in record.edited if column not in ("class", "locked")]
    if changes:
        record.edit(changes)
