"""Glossaries for cloud translation services."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from classdict_tf.text.normalising import normalise

MAX_FILE_BYTES = 10 << 20  # The largest glossary that DeepL and Amazon Translate accept.
DEEPL_TERM_BYTES, AMAZON_TERM_BYTES = 1024, 200  # The longest term that each service accepts.
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


class Glossary(NamedTuple):
    pairs: list[tuple[str, str]]
    left_out: dict[str, list[str]]  # The pairs that were left out, by the reason.


def glossary_of(pairs: Iterable[tuple[str, str]], term_bytes: int) -> Glossary:
    """The pairs that the services accept. If several have the same Japanese, the first is kept."""
    glossary, seen = Glossary([], {}), set()
    for pair in pairs:
        ja, en = (term.strip() for term in pair)
        if _CONTROL.search(ja + en):
            cause = "hold a tab, a line break or another control character"
        elif max(len(ja.encode()), len(en.encode())) > term_bytes:
            cause = f"are longer than {term_bytes:,} bytes"
        elif normalise(ja) in seen:
            cause = "have the Japanese of another entry, which a glossary may hold only once"
        else:
            seen.add(normalise(ja))
            glossary.pairs.append((ja, en))
            continue
        glossary.left_out.setdefault(cause, []).append(f"{ja[:40]} ({en[:40]})")
    return glossary


def glossary_text(pairs: Sequence[tuple[str, str]], is_csv: bool) -> str:
    """Two columns, with no header.

    There is no byte order mark and no apostrophe before a formula, because a service would take
    them for part of a term.
    """
    if not is_csv:
        return "".join(f"{ja}\t{en}\n" for ja, en in pairs)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(pairs)
    return text.getvalue()
