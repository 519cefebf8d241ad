"""A user's copy of ENAMDICT, which is JMnedict as text: `WORD [READING] /(types) gloss/gloss/`.

It is indexed once, in the user's cache folder. Where that cannot be written, each process makes
an index in a temporary file of its own.
"""

import contextlib
import logging
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from classdict_tf.errors import InputError
from classdict_tf.formats.encodings import read_lines
from classdict_tf.runtime.files import file_fingerprint, replacing
from classdict_tf.text.normalising import normalise

SEPARATOR = "\x1f"  # Between the items of a cell.
_LINE = re.compile(r"([^\[/]+)(?:\[([^\]]*)\] *)?/(.+)/")
_TAGS = re.compile(r"\(([a-z,]+)\) ")
_TYPES = {
    "s": "surname",
    "g": "given",
    "f": "fem",
    "m": "masc",
    "h": "person",
    "p": "place",
    "st": "station",
    "c": "company",
    "o": "organization",
    "pr": "product",
    "wk": "work",
}
_log = logging.getLogger(__name__)


def open_index(path: Path) -> sqlite3.Connection:
    """A database with the table `names`: spelling, reading, types and glosses."""
    index = platformdirs.user_cache_path("classdict_tf") / f"names-{file_fingerprint(path)}.db"
    try:
        if not index.exists():
            index.parent.mkdir(parents=True, exist_ok=True)
            with replacing(index) as fresh, contextlib.closing(sqlite3.connect(fresh)) as database:
                _fill(database, path)
                fresh.chmod(0o600)  # The file may hold a user's own names.
        return sqlite3.connect(f"{index.as_uri()}?immutable=1", uri=True, check_same_thread=False)
    except (OSError, sqlite3.OperationalError):
        database = sqlite3.connect("", check_same_thread=False)
        _fill(database, path)
        return database


def _fill(database: sqlite3.Connection, path: Path) -> None:
    _log.info("Indexing %s", path)
    with database:
        database.execute("CREATE TABLE names (spelling, reading, types, glosses)")
        added = database.executemany("INSERT INTO names VALUES (?, ?, ?, ?)", _rows(path))
        if added.rowcount < 1:
            raise InputError(path, "has no names")
        database.execute("CREATE INDEX spellings ON names (spelling)")


def _rows(path: Path) -> Iterator[tuple[str, str, str, str]]:
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        if not line:
            continue
        if not (match := _LINE.fullmatch(line)):
            cause = "is not a line of ENAMDICT, such as 嵐山 [あらしやま] /(p) Arashiyama/"
            raise InputError(path, cause, number)
        spelling = normalise(match[1])
        for types, glosses in _senses(match[3]):
            yield spelling, match[2] or spelling, SEPARATOR.join(types), SEPARATOR.join(glosses)


def _senses(text: str) -> list[tuple[list[str], list[str]]]:
    """The types and the glosses of each sense. A gloss that starts with types starts a sense."""
    senses: list[tuple[list[str], list[str]]] = []
    for gloss in text.split("/"):
        if tags := _TAGS.match(gloss):
            senses.append(([_TYPES.get(tag, "unclass") for tag in tags[1].split(",")], []))
        elif not senses:
            senses.append((["unclass"], []))
        senses[-1][1].append(gloss[tags.end() :] if tags else gloss)
    return senses
