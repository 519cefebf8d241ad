"""A dictionary file, with its ledger and its earlier versions in a folder beside it.

The file and the ledger must change together, even if the process is killed. Both are written under
temporary names, the file is moved into place, and the ledger follows. A temporary ledger without a
temporary file therefore belongs to the file that is in place.
"""

import codecs
import json
import logging
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from classdict_tf.editing.edits import reconcile, some
from classdict_tf.editing.history import history_of, keep_version, make_history, versions_of
from classdict_tf.editing.ledger import Ledger, Record
from classdict_tf.editing.old_examples import mask_ledger, mask_stored_review, mask_version
from classdict_tf.errors import InputError
from classdict_tf.formats.records import read_names, write_names
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.runtime.files import (
    SCRATCH_PREFIX,
    check_writable,
    file_fingerprint,
    move_over,
    naming,
    open_bytes,
    read_whole,
    write_text,
)
from classdict_tf.runtime.permissions import quoting, restrict

FORMAT = 2
_LEDGER, _NEXT_LEDGER = "ledger.json.gz", "next-ledger.json.gz"
_EXPORTS, _REMOVALS = "exports.txt", "removed_rows.txt"
_KEPT_REVIEWS = 100  # An older review copy can no longer be merged, and is read as a plain list.
_log = logging.getLogger(__name__)


class Store:
    """Opens the file and records what a person changed in it. Nothing is written before `save`."""

    def __init__(self, path: Path, classes: Sequence[WordClass] | None) -> None:
        self.path, self.folder = path, history_of(path)
        self._next = self.folder / f"next{''.join(path.suffixes)}"
        self._state = self._states()
        self.ledger, self._stored, self.deleted = Ledger(), "", []
        self.exists = path.exists() and bool(path.stat().st_size)
        self.has_ledger = self._ledger_path().exists() and path.exists()
        self._is_history_masked = False
        content = self._load() if self.has_ledger else None
        self._is_edited = self.exists and file_fingerprint(path) != content
        if self._is_edited:
            names = read_names(path, classes, skip_faulty=False)
            self.deleted = reconcile(self.ledger, names, path)
        elif self.has_ledger and not self.exists:
            _log.warning("%s is empty, so it gets back the rows that were last written", path)
        if self._is_edited or not self._is_history_masked:
            mask_ledger(self.ledger)

    def _states(self) -> list[Any]:
        """Values that change whenever the file or the ledger is saved."""
        found = (path.stat() for path in (self.path, self.folder / _LEDGER) if path.exists())
        return [(state.st_size, state.st_mtime_ns, state.st_ino) for state in found]

    def _ledger_path(self) -> Path:
        """The ledger that belongs to the file, which is the temporary one after a killed save."""
        is_in_place = (self.folder / _NEXT_LEDGER).exists() and not self._next.exists()
        return self.folder / (_NEXT_LEDGER if is_in_place else _LEDGER)

    def _load(self) -> str:
        """Reads the ledger, and returns the fingerprint of the file that it was written with."""
        path = self._ledger_path()
        try:
            self._stored = read_whole(path).decode()
            stored = json.loads(self._stored)
            if (found := stored["format"]) != FORMAT:
                raise InputError(path, f"has format {found}; this release reads {FORMAT}")
            self.ledger = Ledger.from_plain(stored, Path(stored["root"]), self.folder.parent)
            self._is_history_masked = stored.get("is_masked", False)
            return stored["content"]
        except (KeyError, TypeError, ValueError) as error:
            cure = "remove it, and it will be rebuilt from the dictionary's own columns"
            raise InputError(path, f"is damaged; {cure}") from error

    def save(self, delimiter: str = "") -> None:
        """With a `delimiter`, the file is written for Excel.

        A TSV file for Excel stays that way.
        """
        check_writable(self.path)
        if not delimiter and self.exists and self.path.suffix == ".tsv":
            with open_bytes(self.path) as stream:
                delimiter = "\t" if stream.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8 else ""
        if not self.path.exists() and (versions := versions_of(self.path)):
            _log.warning("%s is gone, so it starts afresh; it was %s", self.path, versions[-1])
        make_history(self.path)
        with self._locked(), quoting(self.path):
            self._write(delimiter)
        if deleted := self.deleted:
            _log.warning("  %d rows were deleted from the file: %s", len(deleted), some(deleted))
            self.note_removal(deleted, "deleted")
            _log.warning("  They stay deleted. Earlier versions are in %s", self.folder)
        self._state, self.deleted = self._states(), []

    @contextmanager
    def _locked(self) -> Iterator[None]:
        import filelock

        with filelock.FileLock(self.folder / ".lock"):
            self._check_unchanged()
            for scratch in self.folder.glob(f"{SCRATCH_PREFIX}*"):
                shutil.rmtree(scratch)
            if self._ledger_path().name == _NEXT_LEDGER:
                self._ledger_path().replace(self.folder / _LEDGER)
                self._state = self._states()
            (self.folder / _NEXT_LEDGER).unlink(missing_ok=True)
            yield

    def _check_unchanged(self) -> None:
        if self._states() != self._state:
            raise InputError(
                self.path, "was saved by someone else during the build; build it again"
            )

    def _write(self, delimiter: str) -> None:
        ledger = self.ledger
        ledger.columns = ledger.header()
        self._next.unlink(missing_ok=True)
        write_names(self._next, ledger.names(), ledger.columns, delimiter)
        content = file_fingerprint(self._next)
        about = {"format": FORMAT, "root": str(self.folder.parent), "content": content}
        text = json.dumps(about | {"is_masked": True} | ledger.to_plain(), ensure_ascii=False)
        self._update_history()
        if self.exists and content == file_fingerprint(self.path):
            self._next.unlink()
            restrict(self.path)
            if text != self._stored:
                write_text(self.folder / _LEDGER, text)
        else:
            write_text(self.folder / _NEXT_LEDGER, text)
            self._check_unchanged()
            move_over(self._next, self.path.resolve())
            (self.folder / _NEXT_LEDGER).replace(self.folder / _LEDGER)
            keep_version(self.path)
        self._stored, self.exists = text, True

    def _update_history(self) -> None:
        """Keeps the file as it is now, and masks any examples that the history has in full."""
        version = keep_version(self.path) if self.exists else None
        if not self._is_history_masked:
            for path in versions_of(self.path):
                mask_version(path)
            for path in self._stored_reviews():
                mask_stored_review(path)
        elif version and self._is_edited:
            mask_version(version)
        self._is_history_masked, self._is_edited = True, False

    def _stored_reviews(self) -> list[Path]:
        """The oldest first."""
        paths = self.folder.glob("reviews/*.json.gz")
        return sorted(paths, key=lambda path: path.stat().st_mtime_ns)

    def note_removal(self, records: Sequence[Record], how: str) -> Path:
        """Appends the rows to a log file and returns its path.

        Messages name only the first rows.
        """
        now = time.strftime("%Y-%m-%d %H:%M:%S")
        path = self.folder / _REMOVALS
        with naming(path), path.open("a", encoding="utf-8") as stream:
            stream.writelines(f"{now} {how}: {record}\n" for record in records)
        return path

    def keep_review(self, token: str, review: Any) -> None:
        """Saves a review copy's rows as they were handed out, and removes the oldest copies."""
        self.ledger.taken[token] = {}
        folder = make_history(self.path) / "reviews"
        folder.mkdir(exist_ok=True)
        write_text(folder / f"{token}.json.gz", json.dumps(review, ensure_ascii=False))
        for old in self._stored_reviews()[:-_KEPT_REVIEWS]:
            old.unlink()
            self.ledger.taken.pop(old.name.partition(".")[0], None)

    def review(self, token: str) -> Any:
        """A saved copy, or None unless this ledger handed it out. Record ids differ in others."""
        path = self.folder / "reviews" / f"{token}.json.gz"
        return (
            json.loads(read_whole(path)) if token in self.ledger.taken and path.exists() else None
        )


def note_export(dictionary: Path, path: Path) -> None:
    """Remembers an exported file's content, so that a later export may overwrite it."""
    # A read-only work directory can still export, though not twice to the same file.
    with suppress(OSError), (make_history(dictionary) / _EXPORTS).open("a") as stream:
        stream.write(f"{file_fingerprint(path)}\n")


def is_export(dictionary: Path, path: Path) -> bool:
    """Whether the file is unchanged since it was exported, even if it has been moved."""
    record = history_of(dictionary) / _EXPORTS
    return record.exists() and file_fingerprint(path) in record.read_text().split()
