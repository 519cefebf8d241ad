"""Any engine's answers, kept on disk so that no sentence is paid for twice."""

import json
import logging
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from classdict_tf.engines.command import command_identity
from classdict_tf.errors import InputError
from classdict_tf.text.spans import Span
from classdict_tf.translation.engine import PROBES, Engine, Source, Translation
from classdict_tf.translation.optional_methods import translate_in_parts
from classdict_tf.translation.wrappers import Wrapper

_FORMAT = 2
_MAX_UNLOGGED_SENTENCES = 20  # Probes and retries are this small, and would clutter the log.
_WAIT_SECONDS = 60  # How long to wait for another process that is writing to the cache.
_log = logging.getLogger(__name__)


class CachedEngine(Wrapper):
    """Wraps an engine, and stores each answer as soon as it arrives. A failure is never stored."""

    def __init__(self, engine: Engine, path: Path, logs_cost: bool = False) -> None:
        """With `logs_cost`, the size of a large batch is logged before the engine is called."""
        self._logs_cost = logs_cost
        super().__init__(engine, engine.capabilities)
        self._path, self._lock = path, threading.Lock()
        self._in_hand: set[str] = set()  # The keys that some thread is fetching.
        self._released = threading.Condition()
        path.touch(0o600)  # It holds the user's sentences. SQLite's side files take this mode too.
        self._database = sqlite3.connect(path, _WAIT_SECONDS, check_same_thread=False)
        with self._transaction() as database:
            self._prepare(database)

    def close(self) -> None:
        """Leaves the wrapped engine open."""
        self._database.close()

    def translate(self, sources: Sequence[Source]) -> list[Translation]:
        keys = list(map(self._key, sources))
        distinct = dict(zip(keys, sources, strict=True))
        known: dict[str, Translation] = {}
        while waiting := [key for key in distinct if key not in known]:
            with self._claiming(waiting) as claimed:
                known |= self._find(claimed)
                missing = {key: distinct[key] for key in claimed if key not in known}
                if self._logs_cost and len(missing) > _MAX_UNLOGGED_SENTENCES:
                    counts = len(missing), len(known)
                    _log.info("  %d sentences to send to the engine; %d cached", *counts)
                known |= self._ask(missing)
        return [known[key] for key in keys]

    # An answer from a shared search depends on the other variants, so each is translated alone.
    translate_variants = translate

    def looks_changed(self) -> bool:
        """Whether most of the probe sentences now get another answer than the stored one.

        An engine that only varies its wording from call to call still repeats most of them.
        """
        probes = list(map(Source, PROBES))
        if len(self._find(list(map(self._key, probes)))) < len(probes):
            self.translate(probes)
            return False
        pairs = zip(self.translate(probes), self._engine.translate(probes), strict=True)
        return 2 * sum(old.text != new.text for old, new in pairs) > len(probes)

    @contextmanager
    def _claiming(self, keys: Sequence[str]) -> Iterator[list[str]]:
        """Takes the keys that no other thread is fetching. If there is none, it waits for one."""
        with self._released:
            self._released.wait_for(lambda: not self._in_hand.issuperset(keys))
            claimed = [key for key in keys if key not in self._in_hand]
            self._in_hand.update(claimed)
        try:
            yield claimed
        finally:
            with self._released:
                self._in_hand.difference_update(claimed)
                self._released.notify_all()

    def _ask(self, sources: dict[str, Source]) -> dict[str, Translation]:
        keys = list(sources)
        found: dict[str, Translation] = {}
        for part in translate_in_parts(self._engine, list(sources.values())) if keys else ():
            answers = {keys[index]: translation for index, translation in part.items()}
            self._store(answers)
            found |= answers
        return {key: found[key] for key in keys}

    def _key(self, source: Source) -> str:
        """All of the source that can affect this engine's answer."""
        lines = [source.text]
        if self.capabilities.reads_marks and source.marks:
            lines.append(json.dumps(source.marks, ensure_ascii=False))
        if self.capabilities.reads_hints and (source.terms or source.context):
            hints = {"terms": source.terms, "context": source.context}
            lines.append(json.dumps(hints, ensure_ascii=False))
        return "\n".join(lines)

    def _find(self, keys: Sequence[str]) -> dict[str, Translation]:
        query = "SELECT text, details FROM answers WHERE engine = ? AND source = ?"
        with self._transaction() as database:
            rows = {key: database.execute(query, (self.identity, key)).fetchone() for key in keys}
        return {
            key: _translation(row[0], *json.loads(row[1] or "[]"))
            for key, row in rows.items()
            if row
        }

    def _store(self, answers: dict[str, Translation]) -> None:
        rows = (
            (self.identity, key, answer.text, _details(answer))
            for key, answer in answers.items()
            if answer.text and not answer.error
        )
        with self._transaction() as database:
            database.executemany("REPLACE INTO answers VALUES (?, ?, ?, ?)", rows)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._database:
                yield self._database
        except sqlite3.Error as error:
            raise InputError(self._path, str(error)) from error

    def _prepare(self, database: sqlite3.Connection) -> None:
        """Creates the table in a new file, or migrates an older format."""
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("BEGIN IMMEDIATE")
        ((found,),) = database.execute("PRAGMA user_version")
        if found == _FORMAT:
            return
        if found == 1:
            _migrate_format_1(database)
            self._path.chmod(0o600)
        elif found or database.execute("SELECT 1 FROM sqlite_master").fetchone():
            cause = f"has format {found}; this release of classdict reads up to {_FORMAT}"
            raise InputError(self._path, cause)
        else:
            columns = "engine, source, text, details, PRIMARY KEY (engine, source)"
            database.execute(f"CREATE TABLE answers ({columns}) WITHOUT ROWID")
        database.execute(f"PRAGMA user_version = {_FORMAT}")


def _migrate_format_1(database: sqlite3.Connection) -> None:
    """Format 1 identified an engine by its answers, so one command could have several identities.

    Format 2 identifies it by its command, which keeps the answers of its latest identity.
    """
    latest = dict(database.execute("SELECT command, engine FROM engines ORDER BY rowid"))
    for command, engine in latest.items():
        update = "UPDATE OR REPLACE answers SET engine = ? WHERE engine = ?"
        database.execute(update, (command_identity(command), engine))
    database.execute("DELETE FROM answers WHERE text = ''")
    database.execute("ALTER TABLE answers ADD COLUMN details")
    database.execute("DROP TABLE engines")


def _details(translation: Translation) -> str:
    """The fields other than the text, as JSON. It is empty if none of them is set."""
    fields = translation[1:]
    return json.dumps(fields, ensure_ascii=False) if any(fields) else ""


def _translation(
    text: str,
    places: Any = None,
    score: float | None = None,
    alternatives: Any = (),
    error: str = "",
) -> Translation:
    """Rebuilds a Translation from its text and the fields that `_details` stored."""
    spans = places and [[Span(*span) for span in place] for place in places]
    return Translation(text, spans, score, tuple(_translation(*a) for a in alternatives), error)
