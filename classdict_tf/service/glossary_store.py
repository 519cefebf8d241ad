"""Customers' glossaries, in one SQLite file that only its owner can read.

A change is on disk before it is answered. Every query names the customer.
"""

import json
import logging
import sqlite3
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from classdict_tf.service.glossary_terms import Term
from classdict_tf.service.refusals import Refusal

MAX_GLOSSARIES = 1000  # For each customer. It is DeepL's limit, which clients count on.
_FORMAT = 1
_WAIT_SECONDS = 30  # How long to wait for another process that is writing.
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS glossaries (
    customer, id, name, created, version, entry_count, terms, PRIMARY KEY (customer, id)
);
PRAGMA user_version = {_FORMAT};
"""
_SELECT = "SELECT id, name, created, version, entry_count FROM glossaries WHERE customer = ?"
_log = logging.getLogger(__name__)


class Glossary(NamedTuple):
    id: str
    name: str
    created: str
    version: int  # It rises with each change.
    entry_count: int


class GlossaryStore:
    """The file is made by the first glossary, so a service that has none needs no write access."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def all(self, customer: str) -> list[Glossary]:
        with self._transaction() as database:
            rows = database.execute(f"{_SELECT} ORDER BY created", [customer])
            return [Glossary(*row) for row in rows]

    def find(self, customer: str, id: str) -> Glossary:
        with self._transaction() as database:
            return _find(database, customer, id)

    def read(self, customer: str, id: str) -> tuple[Glossary, list[Term]]:
        query = "SELECT terms FROM glossaries WHERE customer = ? AND id = ?"
        with self._transaction() as database:
            glossary = _find(database, customer, id)
            ((terms,),) = database.execute(query, [customer, id])
        return glossary, [Term(*row) for row in json.loads(terms)]

    def add(self, customer: str, name: str, terms: Sequence[Term]) -> Glossary:
        created = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        glossary = Glossary(str(uuid.uuid4()), name, created, 1, len(terms))
        with self._transaction(writes=True) as database:
            if len(database.execute(_SELECT, [customer]).fetchall()) >= MAX_GLOSSARIES:
                raise Refusal(456, f"Too many glossaries: a customer may have {MAX_GLOSSARIES:,}.")
            row = [customer, *glossary, _text(terms)]
            database.execute("INSERT INTO glossaries VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        return glossary

    def change(self, customer: str, old: Glossary, name: str, terms: Sequence[Term]) -> Glossary:
        """Refuses if the glossary is no longer as `old`, which takes a second service."""
        new = old._replace(name=name, version=old.version + 1, entry_count=len(terms))
        with self._transaction(writes=True) as database:
            if _find(database, customer, old.id) != old:
                raise Refusal(429, "The glossary was changed meanwhile; try again.")
            row = [customer, *new, _text(terms)]
            database.execute("REPLACE INTO glossaries VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        return new

    def delete(self, customer: str, id: str) -> None:
        self.find(customer, id)
        with self._transaction(writes=True) as database:
            database.execute("DELETE FROM glossaries WHERE customer = ? AND id = ?", [customer, id])

    @contextmanager
    def _transaction(self, writes: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            if writes:
                self._path.touch(0o600)  # SQLite's journal takes this mode too.
            source = self._path if self._path.exists() else ":memory:"
            with closing(sqlite3.connect(source, _WAIT_SECONDS)) as database, database:
                ((found,),) = database.execute("PRAGMA user_version")
                if found > _FORMAT:
                    raise sqlite3.DatabaseError(f"has format {found}, from a later release")
                if not found:
                    database.executescript(_SCHEMA)
                database.execute("PRAGMA secure_delete = ON")
                database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                yield database
        except (OSError, sqlite3.Error) as error:
            _log.error("%s cannot be used for glossaries: %s", self._path, error)
            raise Refusal(503, "The glossaries' file cannot be used; see the log.") from error


def _find(database: sqlite3.Connection, customer: str, id: str) -> Glossary:
    if row := database.execute(f"{_SELECT} AND id = ?", [customer, id]).fetchone():
        return Glossary(*row)
    raise Refusal(404, "Glossary not found.")


def _text(terms: Sequence[Term]) -> str:
    return json.dumps(terms, ensure_ascii=False)
