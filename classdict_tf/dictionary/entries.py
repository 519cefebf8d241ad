"""One entry of a dictionary, and what a row of its file means."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from classdict_tf.corpus.records import Name
from classdict_tf.dictionary.merging import has_edited_class, is_forced
from classdict_tf.text.spans import Span

_FAMILIAR_SENTENCES = 12  # That translate a name as its entry does.
_DISPUTING_SENTENCES = 3
_DISPUTED_SHARE = 0.5
_GLOSS = re.compile(r"(?<=\S) \([a-z].* .*\)$")


@dataclass(frozen=True)
class Entry:
    ja: str
    en: str  # With its article, if it takes one: "the Louvre".
    word_class: str
    form: str = ""  # Selects a stand-in: male, female or plural.
    share: float = 0.0  # Of the corpus's sentences with this Japanese, those with this English.
    is_familiar: bool = False  # The engine has seen it often enough to need no stand-in.
    is_disputed: bool = False  # The corpus mostly translates this Japanese in other ways.

    @classmethod
    def of(cls, row: Name) -> "Entry":
        cells = row.columns
        sentences, share = (
            _number(cells.get("corpus_sentences")),
            _number(cells.get("corpus_share")),
        )
        is_disputed = sentences >= _DISPUTING_SENTENCES and share < _DISPUTED_SHARE
        return cls(
            row.ja,
            running_english(row),
            cells["class"],
            cells.get("form", ""),
            share,
            is_familiar=sentences * share >= _FAMILIAR_SENTENCES and not has_edited_class(row),
            is_disputed=is_disputed and not is_forced(row),
        )


class Mention(NamedTuple):
    span: Span
    entry: Entry


def running_english(name: Name) -> str:
    """The English for a sentence, without a closing gloss: "Sasumata (a forked weapon)"."""
    return name.en if name.ja.endswith((")", "）")) else _GLOSS.sub("", name.en)


def _number(cell: str | None) -> float:
    try:
        return float((cell or "0").replace(",", "."))  # Excel writes the locale's decimal mark.
    except ValueError:
        return 0.0
