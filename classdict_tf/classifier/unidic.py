"""What UniDic says of each of its nouns, as a table that a graph can hold.

TF Serving cannot run MeCab, so the tags are read out of MeCab's dictionary file once, in training.
"""

import functools
import mmap
import re
import struct
from pathlib import Path

import numpy as np
import unidic_lite

from classdict_tf.runtime.arrays import Array

# A noun's code has a bit for each of these tags that it can have.
SURNAME, GIVEN_NAME, FOREIGN_NAME, PLACE, COUNTRY, OTHER_NAME, COMMON_NOUN, SUFFIX = (
    1 << bit for bit in range(8)
)
# The bit of its likeliest tag is also set this many places to the left.
LIKELIEST = 8
_TAGS = {
    "名詞,固有名詞,人名,姓": SURNAME,
    "名詞,固有名詞,人名,名": GIVEN_NAME,
    "名詞,固有名詞,人名,一般": FOREIGN_NAME,
    "名詞,固有名詞,地名,一般": PLACE,
    "名詞,固有名詞,地名,国": COUNTRY,
    "名詞,固有名詞,一般,": OTHER_NAME,
    "名詞,普通名詞,": COMMON_NOUN,
    "接尾辞,名詞的,": SUFFIX,
}
# MeCab's file has a header, a trie, a record for each word, and then the words' features as CSV.
_HEADER = struct.Struct("<24xII40x")  # The sizes of the trie and of the records.
_RECORD = np.dtype([("ids", "<u2", 3), ("cost", "<i2"), ("features", "<u4"), ("unused", "<u4")])
_NOUN = re.compile(f"\0(?=({'|'.join(_TAGS)}))(?:[^,]*,){{8}}([^,]+),".encode())


@functools.cache
def noun_codes() -> dict[str, int]:
    """Each noun's code. Its likeliest tag is that of its entry with the lowest cost."""
    with (
        Path(unidic_lite.DICDIR, "sys.dic").open("rb") as stream,
        mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        trie_size, records_size = _HEADER.unpack_from(content)
        first = _HEADER.size + trie_size + records_size
        records = np.frombuffer(content[first - records_size : first], _RECORD)
        found = [(m.start() + 1 - first, m[1], m[2]) for m in _NOUN.finditer(content, first)]
    records = records[np.argsort(records["features"])]
    offsets = [offset for offset, _, _ in found]
    costs: Array = records["cost"][np.searchsorted(records["features"], offsets)]
    bits = {tag.encode(): bit for tag, bit in _TAGS.items()}
    codes: dict[str, int] = {}
    for index in np.argsort(costs, kind="stable").tolist():
        _, tag, spelling = found[index]
        word = spelling.decode()
        codes[word] = codes.get(word, bits[tag] << LIKELIEST) | bits[tag]
    return codes


@functools.cache
def nouns_likeliest(tag: int) -> list[str]:
    """The nouns that are most often used with this tag."""
    return [word for word, code in noun_codes().items() if code >> LIKELIEST == tag]
