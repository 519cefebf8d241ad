"""Unicode normalisation, so that text that looks the same is spelt the same."""

import re
import unicodedata
from collections.abc import Sequence

_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
# A character with the marks that NFKC may merge into it.
_CLUSTER = re.compile(".[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*", re.DOTALL)


def fold(text: str) -> str:
    """NFKC, without invisible characters. NUL, which would end MeCab's input, becomes a space."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).replace("\0", " ")


def normalise(text: str) -> str:
    """`fold`, with single spaces between words and none at the ends."""
    return " ".join(fold(text).split())


def fold_with_offsets(text: str) -> tuple[str, Sequence[int]]:
    """The folded text, and for each of its offsets (its end too) the offset in `text`."""
    if fold(text) == text:
        return text, range(len(text) + 1)
    pieces, offsets = [], []
    for cluster in _CLUSTER.finditer(text):
        pieces.append(fold(cluster[0]))
        offsets += [cluster.start()] * len(pieces[-1])
    return "".join(pieces), [*offsets, len(text)]
