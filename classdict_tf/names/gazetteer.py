"""The gazetteer: JMnedict's names, JMdict's words and KANJIDIC's readings.

They come as one indexed SQLite file in the jamdict-data package, which is read in place. Nothing
is loaded in advance, so the gazetteer opens at once and takes little memory.
"""

import bisect
import functools
import re
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import jamdict_data

from classdict_tf.names.enamdict import SEPARATOR, open_index

CREDIT = (
    "Names are looked up in JMnedict, JMdict and KANJIDIC, which are the property of the "
    "Electronic Dictionary Research and Development Group, and are used under its licence, "
    "CC BY-SA: https://www.edrdg.org/edrdg/licence.html"
)
_CACHED = 1 << 14
_BEARERS_OF_A_USUAL_SURNAME = 3

_LAST_CHARACTER = "\U0010ffff"
_NOTE = re.compile(r"^\([^()]*\) | \(.*")
_NAMES = f"""
    SELECT (SELECT text FROM NEKana WHERE idseq = t.idseq),
        (SELECT group_concat(text, '{SEPARATOR}') FROM NETransType WHERE tid = t.ID),
        (SELECT group_concat(text, '{SEPARATOR}') FROM NETransGloss WHERE tid = t.ID)
    FROM NETranslation t WHERE idseq IN (
        SELECT idseq FROM NEKanji WHERE text = :text
        UNION SELECT idseq FROM NEKana WHERE text = :text LIMIT 200)"""
_WORDS = f"""
    SELECT (SELECT text FROM Kana WHERE idseq = s.idseq),
        (SELECT group_concat(text, '{SEPARATOR}') FROM SenseGloss WHERE sid = s.ID),
        (SELECT group_concat(text, '{SEPARATOR}') FROM pos WHERE sid = s.ID),
        found.is_common
    FROM Sense s JOIN (
        SELECT idseq, EXISTS (SELECT 1 FROM KJP WHERE kid = k.ID) AS is_common
        FROM Kanji k WHERE text = :text
        UNION SELECT idseq, EXISTS (SELECT 1 FROM KNP WHERE kid = k.ID)
        FROM Kana k WHERE text = :text) found USING (idseq)
    ORDER BY found.is_common DESC, s.ID"""
_HAS = " UNION ALL ".join(
    f"SELECT 1 FROM {table} WHERE text = :text" for table in ("NEKanji", "Kanji", "NEKana", "Kana")
)
_LONGER_READINGS = """
    SELECT r.text FROM NEKanji k JOIN NEKana r USING (idseq) JOIN NETranslation t USING (idseq)
    WHERE k.text > :text AND k.text < :end
        AND EXISTS (SELECT 1 FROM NETransType WHERE tid = t.ID AND +text = :type) LIMIT 200"""
_ENGLISH_WORD = "SELECT 1 FROM SenseGloss WHERE text IN (:text, :stem, 'to ' || :stem) LIMIT 1"
_GROUP = "SELECT g.ID FROM character c JOIN rm_group g ON g.cid = c.ID WHERE literal = :text"
_KANJI_READINGS = """
    SELECT value FROM reading WHERE rowid BETWEEN :row AND :row + 60
        AND gid = :group AND +r_type = :kind"""


class Listing(NamedTuple):
    """One name that a spelling may be."""

    reading: str  # In kana.
    # JMnedict's: surname, given, fem, masc, person (a full name), place, station, company,
    # organization, product, work or unclass, and a few rare ones.
    types: frozenset[str]
    glosses: tuple[str, ...]  # With their notes: "Tamano (city)".
    is_newer: bool = False  # It comes from the user's copy.


class Sense(NamedTuple):
    """One meaning of a word. Well-known names are among the words: 日本, Japan."""

    reading: str
    glosses: tuple[str, ...]
    parts_of_speech: tuple[str, ...]
    is_common: bool  # JMdict marks this spelling of the word as frequent.


def without_note(gloss: str) -> str:
    """Tamano for "Tamano (city)", and market for "(town) market"."""
    return _NOTE.sub("", gloss)


class Gazetteer:
    """Spellings are looked up exactly, so normalise them first. Threads may share one."""

    def __init__(self, newer: Path | None = None) -> None:
        """`newer` is a copy of ENAMDICT. For a spelling that it has, its names are the ones."""
        address = Path(jamdict_data.JAMDICT_DB_PATH).as_uri() + "?immutable=1"
        self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._newer = open_index(newer) if newer else None
        self._lock = threading.Lock()
        self.kanji_readings = functools.lru_cache(_CACHED)(self._kanji_readings)
        self.is_usual_surname = functools.lru_cache(_CACHED)(self._is_usual_surname)
        self.has = functools.lru_cache(_CACHED)(self._has)
        self.is_english_word = functools.lru_cache(_CACHED)(self._is_english_word)
        self.names = functools.lru_cache(_CACHED)(self._names)
        self.words = functools.lru_cache(_CACHED)(self._words)

    def _names(self, spelling: str) -> tuple[Listing, ...]:
        """The names that are written or read so. Their order says nothing of how common each is."""
        rows = []
        if self._newer:
            query = "SELECT reading, types, glosses FROM names WHERE spelling = :text"
            rows = self._rows(query, self._newer, text=spelling)
        return tuple(
            Listing(reading, frozenset(_parts(types)), _parts(glosses), bool(rows))
            for reading, types, glosses in rows or self._rows(_NAMES, text=spelling)
            if glosses
        )

    def _words(self, spelling: str) -> tuple[Sense, ...]:
        """The senses of the words that are written or read so, those of common words first."""
        return tuple(
            Sense(reading, _parts(glosses), _parts(parts_of_speech), bool(is_common))
            for reading, glosses, parts_of_speech, is_common in self._rows(_WORDS, text=spelling)
            if glosses
        )

    def _has(self, spelling: str) -> bool:
        """Whether a name or a word is written or read so. It is quicker than looking it up."""
        return bool(self._rows(f"{_HAS} LIMIT 1", text=spelling))

    def longer_readings(self, spelling: str, of_type: str) -> list[str]:
        """The readings of longer names that start so. They show how it is usually read."""
        end = spelling + _LAST_CHARACTER
        rows = self._rows(_LONGER_READINGS, text=spelling, end=end, type=of_type)
        return [reading for (reading,) in rows]

    def _is_usual_surname(self, spelling: str) -> bool:
        """Whether several people's full names start so: 小川, but not 北風."""
        return len(self.longer_readings(spelling, "person")) >= _BEARERS_OF_A_USUAL_SURNAME

    def _kanji_readings(self, kanji: str, kind: str) -> list[str]:
        """`kind` is one of KANJIDIC's: ja_on, ja_kun, pinyin or korean_r."""
        if not (groups := self._rows(_GROUP, text=kanji)):
            return []
        # The readings have no index by kanji, but their rows are in its order.
        [(last,)] = self._rows("SELECT max(rowid) FROM reading")
        query = "SELECT gid FROM reading WHERE rowid = :row"
        row = bisect.bisect_left(
            range(last), groups[0], lo=1, key=lambda row: self._rows(query, row=row)[0]
        )
        found = self._rows(_KANJI_READINGS, row=row, group=groups[0][0], kind=kind)
        return [reading for (reading,) in found]

    def _is_english_word(self, word: str) -> bool:
        """Whether JMdict glosses some word with this one, in lower case: call, but not cole."""
        return bool(self._rows(_ENGLISH_WORD, text=word, stem=word.removesuffix("s")))

    def katakana_pairs(self) -> Iterator[tuple[str, str]]:
        """Every name that has no kanji, with each of its glosses."""
        yield from self._rows(
            """SELECT r.text, g.text FROM NEKana r JOIN NETranslation t USING (idseq)
            JOIN NETransGloss g ON g.tid = t.ID WHERE idseq NOT IN (SELECT idseq FROM NEKanji)"""
        )

    def of_type(self, name_type: str) -> Iterator[tuple[str, str, str]]:
        """The spelling, the reading and the gloss of every such name that has kanji."""
        yield from self._rows(
            """SELECT k.text, r.text, g.text FROM NETransType y JOIN NETranslation t ON t.ID = y.tid
            JOIN NEKanji k USING (idseq) JOIN NEKana r USING (idseq)
            JOIN NETransGloss g ON g.tid = t.ID WHERE y.text = :type""",
            type=name_type,
        )

    def types_of_katakana_and_bodies(self) -> Iterator[tuple[str, str]]:
        """Each type of every katakana name, and of every company, organisation, product or work."""
        typed = "JOIN NETranslation t USING (idseq) JOIN NETransType y ON y.tid = t.ID"
        yield from self._rows(
            f"""SELECT r.text, y.text FROM NEKana r {typed} WHERE r.text >= 'ァ' AND r.text < 'ヷ'
            UNION ALL SELECT k.text, y.text FROM NEKanji k {typed}
            WHERE y.text IN ('company', 'organization', 'product', 'work')"""
        )

    def loanword_pairs(self) -> Iterator[tuple[str, str]]:
        """Every word that is written in katakana, with each of its glosses."""
        yield from self._rows(
            """SELECT r.text, g.text FROM Kana r JOIN Sense s USING (idseq)
            JOIN SenseGloss g ON g.sid = s.ID WHERE r.text BETWEEN 'ァ' AND 'ヺ'"""
        )

    def _rows(
        self, query: str, database: sqlite3.Connection | None = None, **values: str | int
    ) -> list[Any]:
        # SQLite takes no lone surrogate, which a user's text may hold.
        for key, value in values.items():
            if isinstance(value, str):
                values[key] = value.encode(errors="replace").decode()
        with self._lock:
            return (database or self._database).execute(query, values).fetchall()


@functools.lru_cache(maxsize=4)
def open_gazetteer(newer: Path | None = None) -> Gazetteer:
    """The gazetteer that the whole process shares."""
    return Gazetteer(newer)


def _parts(joined: str | None) -> tuple[str, ...]:
    return tuple(joined.split(SEPARATOR)) if joined else ()
