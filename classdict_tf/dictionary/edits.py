"""Finding what a person has done to a dictionary's file since the program wrote it."""

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from pathlib import Path

from classdict_tf.dictionary import rows
from classdict_tf.dictionary.ledger import DELETED, Ledger, Record
from classdict_tf.dictionary.rows import COLUMNS, COMPUTED, Cells
from classdict_tf.formats.cell_words import YES
from classdict_tf.formats.conversions import is_converted
from classdict_tf.formats.records import Name

KEY = "classdict_key"  # The column that ties a review copy's rows to the dictionary's.
Key = Callable[[Cells], Hashable]
_SHOWN = 50  # Rows that a message names.
_RIVALS = 20  # Rows that are compared, of those that share a key.
_FEW_ROWS = 5  # A person may write over the computed cells of this many rows, or of half of them.
_GIVEN_NAMES = "japanese_first_name"  # In this class, builds mark women's names themselves.
_log = logging.getLogger(__name__)


def cells_of(name: Name) -> dict[str, str]:
    return {"ja": name.ja, "en": name.en, **name.columns}


def by(*columns: str) -> Key:
    """A key of some cells. A row with an empty one has none."""
    return lambda cells: key if all(key := tuple(map(cells.get, columns))) else None


def match(found: Sequence[Cells], bases: Sequence[Cells], keys: Iterable[Key]) -> dict[int, int]:
    """Pairs rows with the rows that they were, by each key in turn and then by likeness."""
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
            if len(new) * len(old) == 1 or max(len(new), len(old)) > _RIVALS:
                pairs.update(zip(new, old, strict=False))
                continue
            likeness = {(n, o): len(found[n].items() & bases[o].items()) for n in new for o in old}
            for n, o in sorted(likeness, key=lambda pair: -likeness[pair]):
                if n not in pairs and o in old:
                    pairs[n] = o
                    old.remove(o)
    return pairs


def changes_in(found: Cells, base: Cells, restored: list[str]) -> dict[str, str]:
    """The cells that a person changed. What a spreadsheet changed is added to `restored`."""
    changes = {}
    for column, value in found.items():
        if value == (old := base.get(column, "")) or column == KEY:
            continue
        if not value and column in rows.PROVENANCE:
            continue
        if is_converted(old, value):
            restored += [f"{old} (not {value})"] * (column not in COLUMNS)
        else:  # As in a spreadsheet, an apostrophe says that the cell is meant as it is typed.
            is_meant = value[:1] == "'" and is_converted(old, value[1:])
            changes[column] = value[is_meant:]
    return changes


def report_restored(path: Path, restored: Sequence[str]) -> None:
    if restored:
        cause = "a spreadsheet seems to have converted some cells, so they stay as they were"
        _log.warning("%s: %s: %s. To mean one, start it with '", path, cause, some(restored))


def some(items: Collection[object]) -> str:
    shown = [str(item) for item, _ in zip(items, range(_SHOWN), strict=False)]
    return ", ".join(shown) + f" and {len(items) - _SHOWN} more" * (len(items) > _SHOWN)


def reconcile(ledger: Ledger, names: Sequence[Name], path: Path) -> list[Record]:
    """Makes the ledger say what the file says, and returns the rows that were deleted."""
    found, present = list(map(cells_of, names)), list(ledger.present())
    bases = _records_of(found, ledger)
    header = [column for column in found[0] if column != KEY] if found else ledger.header()
    # The program's own columns come back as they were. A person's own column stays deleted.
    removed = {column: "" for column in ledger.columns if column not in (*header, *COLUMNS)}
    restored: list[str] = []
    changes = {i: changes_in(found[i] | removed, r.cells, restored) for i, r in bases.items()}
    recomputed = sum(any(map(cells.get, COMPUTED)) for cells in changes.values() if cells)
    is_other_build = recomputed > max(_FEW_ROWS, len(bases) / 2)

    originals: defaultdict[Hashable, list[Cells]] = defaultdict(list)
    for record in present:
        originals[record["source"], record["source_en"]].append(record.cells)
    for index, cells in enumerate(found):
        if index not in bases:
            bases[index] = _add(
                ledger, cells, originals[cells.get("source"), cells.get("source_en")]
            )
    for index, cells in changes.items():
        record = bases[index]
        if record.absence:  # Whoever put it back wants it to stay.
            record.absence, record.edited = "", sorted({*record.edited, "ja"})
        if cells:
            _take(record, cells, is_other_build)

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


def _add(ledger: Ledger, cells: Cells, originals: Sequence[Cells]) -> Record:
    """For a new row: typed, copied from one of `originals`, or written by another build."""
    if cells.get("predicted_class") and not originals:
        return _adopt(ledger, cells)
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


def _take(record: Record, changes: dict[str, str], is_other_build: bool) -> None:
    """A row from an earlier version has that build's verdict, which no person wrote."""
    if is_other_build or changes.get("source_en"):
        record.cells |= {c: changes.pop(c) for c in COMPUTED if c in changes}
    cells = record.cells | changes
    is_returned = "locked" in changes or is_other_build
    if is_returned and changes.get("class") and not rows.persons_class(cells):
        record.cells |= {c: changes.pop(c) for c in ("class", "locked") if c in changes}
        record.edited = [column for column in record.edited if column not in ("class", "locked")]
    if changes:
        record.edit(changes)


def _adopt(ledger: Ledger, cells: Cells) -> Record:
    """For a row that a build wrote with no ledger, or with another one: it tells its own story."""
    record = ledger.add({column: value for column, value in cells.items() if column != KEY})
    record.edited = [c for c, v in record.cells.items() if v and c not in (*COLUMNS, "ja", "en")]
    is_guessed = record["form"] == "female" and record["predicted_class"] == _GIVEN_NAMES
    record.edited += ["form"] * bool(record["form"] and not is_guessed)
    record.edited += ["enabled"] * bool(record["enabled"] and not rows.is_pending(cells))
    if record["en"] != record["source_en"]:
        record.edited.append("en")
        record.earlier.append([record["ja"], record["source_en"]])
    if (chosen := rows.persons_class(cells)) and not rows.says_yes(cells, "locked"):
        record.cells["locked"] = YES
    if chosen not in ("", record["source_class"]):
        record.edited.append("class")
    if record["source"] not in (rows.CORPUS_EDITED, rows.BY_HAND):
        said = {"ja": record["ja"], "en": record["source_en"], "class": record["source_class"]}
        record.listed[unconfirmed(record["source"])] = said
    return record


def unconfirmed(source: str) -> str:
    """A source as a row names it, until a list of that name is seen to have the row."""
    return f"?{source}"
