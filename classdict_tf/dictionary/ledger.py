"""What the program last wrote to a dictionary, and where each cell came from.

It is the common ancestor of every three-way merge: with the file as a person has left it, with a
names file, and with a review.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from classdict_tf.dictionary import rows
from classdict_tf.formats.cell_words import YES
from classdict_tf.formats.records import Name
from classdict_tf.relocation import relocate

DELETED = "deleted"  # By a person, so that no names file brings it back.
DROPPED = "dropped"  # By a run whose corpus no longer has it.
_CHOICES = ("class", "locked")


@dataclass(eq=False)
class Record:
    """One row, for as long as the dictionary lasts."""

    id: int
    cells: dict[str, str]  # With `ja` and `en`.
    edited: list[str] = field(default_factory=list)  # The columns whose cells are a person's.
    listed: dict[str, dict[str, str]] = field(default_factory=dict)  # What each source last said.
    earlier: list[list[str]] = field(default_factory=list)  # Its former Japanese and English.
    absence: str = ""  # DELETED or DROPPED.
    remark: str = ""  # A reviewer's edit that could not be taken, to show on the next sheet.
    is_due: bool = False  # To be classified again.

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def __str__(self) -> str:
        return f"{self['ja']} ({self['en']})"

    @property
    def name(self) -> Name:
        columns = dict(self.cells)
        return Name(columns.pop("ja"), columns.pop("en"), columns)

    def fill(self, cells: Mapping[str, str]) -> None:
        """Writes what the program has to say, where no person has written."""
        self.cells.update((k, value) for k, value in cells.items() if k not in self.edited)

    def rename(self, column: str, value: str) -> None:
        """Changes `ja` or `en`. A list that still has the former pair still means this row."""
        if (pair := [self["ja"], self["en"]]) not in self.earlier:
            self.earlier.append(pair)
        self.cells[column] = value

    def edit(self, changes: Mapping[str, str]) -> None:
        """Takes a person's changes, which nothing but a person changes again."""
        self.is_due |= {"ja", "en"} <= changes.keys() and "class" not in changes  # Another name.
        if "ja" in changes:
            self.fill({"corpus_sentences": ""})  # To be counted again.
        for column, value in changes.items():
            if column in ("ja", "en"):
                self.rename(column, value)
            self.cells[column] = value
            is_given_back = not value and column in rows.COMPUTED  # For the program to fill again.
            self.is_due |= is_given_back
            self._mark(column, not is_given_back and column not in rows.PROVENANCE)
        if "en" in changes and "enabled" not in changes and rows.is_pending(self.cells):
            self.cells["enabled"] = ""
        if "class" in changes and not self["class"]:  # Back to the names file or the classifier.
            given = self["source_class"]
            self.cells |= {
                "class": given or self["predicted_class"],
                "locked": YES if given else "",
            }
            self.edited = [column for column in self.edited if column not in _CHOICES]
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
        self.edited = [other for other in self.edited if other != column] + [column] * is_edited


@dataclass
class Ledger:
    records: list[Record] = field(default_factory=list)  # In the file's order; absent ones too.
    columns: list[str] = field(default_factory=list)
    # The review copies that are out: by path, the fingerprint of what was last written or read.
    copies: dict[str, str] = field(default_factory=dict)
    # By review, then by file name and record: the edits that have been taken from it.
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
        """With a cell under every column."""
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
        """The roots are the dictionary's folder when this was stored, and now."""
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
