"""JMnedict's types for the names that UniDic knows least, as a table that a graph can hold.

These are the names in katakana, and those of companies, organisations, products and works. The
other 650,000 would triple the table, and did no better on development names.
"""

import functools

from classdict_tf.names.gazetteer import open_gazetteer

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


@functools.cache
def type_codes() -> dict[str, int]:
    bits = {name: 1 << bit for bit, group in enumerate(TYPES) for name in group}
    codes: dict[str, int] = {}
    for spelling, name in open_gazetteer().types_of_katakana_and_bodies():
        codes[spelling] = codes.get(spelling, 0) | bits.get(name, 0)
    return codes
