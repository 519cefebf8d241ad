"""The ledger: what classdict last wrote to a dictionary, and where each cell came from.

It is the common ancestor in every three-way merge: with the file as a person has left it, with a
names file, and with a review. The fields of Record and Ledger are stored as JSON under their own
names, so renaming one changes the format.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from classdict_tf.dictionary import rows
from classdict_tf.formats.cell_words import YES
from classdict_tf.formats.records import Name
from classdict_tf.runtime.relocation import relocate

DELETED = "deleted"  # A person deleted the row, so no names file brings it back.
DROPPED = "dropped"  # A run removed the row, because its corpus no longer has the name.
_CLASS_COLUMNS = ("class", "locked")


@dataclass(eq=False)
class Record:
    """One row of the dictionary with its history. It is kept even after the row is removed."""

    id: int
    cells: dict[str, str]  # Including `ja` and `en`.
    edited: list[str] = field(default_factory=list)  # The columns that a person has edited.
    # For each source that lists the name, the cells that it last gave.
    listed: dict[str, dict[str, str]] = field(default_factory=dict)
    earlier: list[list[str]] = field(default_factory=list)  # Its former Japanese and English.
    absence: str = ""  # DELETED or DROPPED if the row is not in the file.
    remark: str = ""  # A reviewer's conflicting edit, to show on the next review sheet.
    is_due: bool = False  # Whether the name must be classified again.

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def __str__(self) -> str:
        return f"{self['ja']} ({self['en']})"

    @property
    def name(self) -> Name:
        columns = dict(self.cells)
        return Name(columns.pop("ja"), columns.pop("en"), columns)

    def fill(self, cells: Mapping[str, str]) -> None:
        """Writes computed values into the cells that no person has edited."""
        self.cells.update((k, value) for k, value in cells.items() if k not in self.edited)

    def rename(self, column: str, value: str) -> None:
        """Changes `ja` or `en`, and keeps the former pair so that an old list still matches."""
        if (pair := [self["ja"], self["en"]]) not in self.earlier:
            self.earlier.append(pair)
        self.cells[column] = value

    def edit(self, changes: Mapping[str, str]) -> None:
        """Applies a person's changes. Later builds leave these cells alone."""
        # If both languages change, it is a different name.
        self.is_due |= {"ja", "en"} <= changes.keys() and "class" not in changes
        if "ja" in changes:
            self.fill({"corpus_sentences": ""})  # The next build counts them again.
        for column, value in changes.items():
            if column in ("ja", "en"):
                self.rename(column, value)
            self.cells[column] = value
            is_cleared = not value and column in rows.COMPUTED  # The next build fills it again.
            self.is_due |= is_cleared
            self._mark(column, not is_cleared and column not in rows.PROVENANCE)
        if "en" in changes and "enabled" not in changes and rows.is_pending(self.cells):
            self.cells["enabled"] = ""
        # Clearing the class returns to that of the names file or the classifier.
        if "class" in changes and not self["class"]:
            given = self["source_class"]
            self.cells |= {
                "class": given or self["predicted_class"],
                "locked": YES if given else "",
            }
            self.edited = [column for column in self.edited if column not in _CLASS_COLUMNS]
        elif "class" in changes and "locked" not in changes:
            if not rows.says_yes(self.cells, "locked"):
                self.cells["locked"] = YES
                self._mark("locked", False)
        elif "locked" in changes:
            self._mark("class", bool(rows.persons_class(self.cells)))
        if self["source"] == rows.CORPUS and "source" not in changes:
            self.cells["source"] = rows.CORPUS_EDITED
        self.remark = ""

    def _mark(self, column: str, is_edited: bool) -> None:
        self.edited = [other for other in self.edited if other != column]
        if is_edited:
            self.edited.append(column)


@dataclass
class Ledger:
    # In the file's order, including removed rows.
    records: list[Record] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    # The path of each review copy that is out, with its fingerprint when it was last written or
    # read.
    copies: dict[str, str] = field(default_factory=dict)
    # The edits that were taken from reviews, by review token, file name, record id and column.
    taken: dict[str, dict[str, dict[str, dict[str, str]]]] = field(default_factory=dict)

    def present(self) -> Iterator[Record]:
        return (record for record in self.records if not record.absence)

    def add(self, cells: Mapping[str, str]) -> Record:
        self.records.append(record := Record(len(self.records), dict(cells)))
        return record

    def header(self) -> list[str]:
        header = dict.fromkeys([*(self.columns or ["ja", "en"]), *rows.COLUMNS])
        for cells in (record.cells for record in self.present()):
            if not cells.keys() <= header.keys():
                header |= {column: None for column, value in cells.items() if value}
        return list(header)

    def names(self, records: Iterable[Record] | None = None) -> list[Name]:
        """The records as rows that have a cell in every column of the header, and in no other."""
        blank = dict.fromkeys(self.header(), "")
        names = []
        for record in self.present() if records is None else records:
            cells = blank | record.cells
            for column in cells.keys() - blank.keys() if len(cells) > len(blank) else ():
                del cells[column]
            names.append(Name(cells.pop("ja"), cells.pop("en"), cells))
        return names

    def to_plain(self) -> dict[str, Any]:
        records = [{k: v for k, v in vars(r).items() if v or k == "id"} for r in self.records]
        return {**vars(self), "records": records}

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any], old_root: Path, root: Path) -> "Ledger":
        """`old_root` is the dictionary's folder when the ledger was stored, and `root` is now."""
        records = [Record(**record) for record in plain["records"]]
        ledger = cls(records, plain["columns"], plain["copies"], plain["taken"])
        if old_root == root:
            return ledger
        paths = {source for record in records for source in record.listed} | set(ledger.copies)
        moved = {p: str(relocate(Path(p), old_root, root)) for p in paths if Path(p).is_absolute()}
        for record in records:
            record.listed = {moved.get(source, source): v for source, v in record.listed.items()}
        # A review copy that was left behind belongs to the original, if that still exists.
        ledger.copies = {
            moved[path]: content
            for path, content in ledger.copies.items()
            if moved[path] != path or not old_root.exists()
        }
        return ledger
