"""JMnedict's types for the names that UniDic knows least, as a table that a graph can hold.

These are the names in katakana, and those of companies, organisations, products and works. The
other 650,000 would triple the table, and did no better on development names.
"""

import functools
import sqlite3
from contextlib import closing
from pathlib import Path

import jamdict_data

# A spelling's code has a bit for each of these groups of types that it has.
TYPES = [
    ("company",),
    ("organization",),
    ("product", "work"),
    ("place", "station"),
    ("surname",),
    ("given", "masc"),
    ("fem",),
    ("person",),
    ("unclass",),
]
_TYPED = "JOIN NETranslation t USING (idseq) JOIN NETransType y ON y.tid = t.ID"
_SPELLINGS = f"""
    SELECT r.text, y.text FROM NEKana r {_TYPED} WHERE r.text >= 'ァ' AND r.text < 'ヷ'
    UNION ALL SELECT k.text, y.text FROM NEKanji k {_TYPED}
    WHERE y.text IN ('company', 'organization', 'product', 'work')"""


@functools.cache
def type_codes() -> dict[str, int]:
    bits = {name: 1 << bit for bit, group in enumerate(TYPES) for name in group}
    address = Path(jamdict_data.JAMDICT_DB_PATH).as_uri() + "?immutable=1"
    codes: dict[str, int] = {}
    with closing(sqlite3.connect(address, uri=True)) as database:
        for spelling, name in database.execute(_SPELLINGS):
            codes[spelling] = codes.get(spelling, 0) | bits.get(name, 0)
    return codes
