"""An external engine's answers, on disk. Each is stored as it arrives."""

import sqlite3
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from classdict_tf.errors import InputError

_FORMAT = 1
_SCHEMA = (
    "PRAGMA journal_mode = WAL",
    "BEGIN IMMEDIATE",
    "CREATE TABLE IF NOT EXISTS engines (probed TEXT PRIMARY KEY, command TEXT, engine TEXT)",
    "CREATE TABLE IF NOT EXISTS answers (engine, source, text, UNIQUE (engine, source))",
    f"PRAGMA user_version = {_FORMAT}",
    "COMMIT",
)
_SAMPLES = 2  # From each end of an engine's answers.


class TranslationCache:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        try:
            self._database = sqlite3.connect(
                path, 60, isolation_level=None, check_same_thread=False
            )
        except sqlite3.Error as error:
            raise InputError(path, str(error)) from error
        ((found,),) = self._run("PRAGMA user_version")
        if found != _FORMAT and (found or self._run("SELECT 1 FROM sqlite_master")):
            raise InputError(path, f"has format {found}; this release of classdict reads {_FORMAT}")
        if not found:
            for statement in _SCHEMA:
                self._run(statement)
        self._run("PRAGMA synchronous = NORMAL")

    def close(self) -> None:
        self._database.close()

    def identity(self, probed: str) -> str | None:
        """The latest engine whose answers to the probes had this fingerprint."""
        rows = self._run("SELECT engine FROM engines WHERE probed = ?", probed)
        return rows[0][0] if rows else None

    def set_identity(self, command: str, probed: str, engine: str) -> None:
        self._run("REPLACE INTO engines VALUES (?, ?, ?)", probed, command, engine)

    def samples(self, command: str) -> list[tuple[str, str, str]]:
        """A few rows of engine, source and answer, from the command's latest engine."""
        latest = "SELECT engine FROM engines WHERE command = ? ORDER BY rowid DESC LIMIT 1"
        query = (
            f"SELECT * FROM answers WHERE engine = ({latest}) ORDER BY source {{}} LIMIT {_SAMPLES}"
        )
        return [row for way in ("ASC", "DESC") for row in self._run(query.format(way), command)]

    def find(self, engine: str, sources: Iterable[str]) -> dict[str, str]:
        query = "SELECT source, text FROM answers WHERE engine = ? AND source = ?"
        return dict(row for source in sources for row in self._run(query, engine, source))

    def add(self, engine: str, source: str, text: str) -> None:
        self._run("REPLACE INTO answers VALUES (?, ?, ?)", engine, source, text)

    def remove(self, engine: str, sources: Sequence[str]) -> None:
        for source in sources:
            self._run("DELETE FROM answers WHERE engine = ? AND source = ?", engine, source)

    def _run(self, statement: str, *values: str) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise InputError(self._path, str(error)) from error
