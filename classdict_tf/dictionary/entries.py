"""One entry of a dictionary, and what a row of its file means."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from classdict_tf.corpus.records import Name
from classdict_tf.dictionary.merging import has_edited_class, is_extracted, is_forced
from classdict_tf.text.spans import Span

_FAMILIAR_SENTENCES = 1.5  # That translate a name as its entry does; shares are rounded.
_TELLING_SENTENCES = 3  # Fewer say nothing of how the corpus usually translates a name.
_ESTABLISHED_SENTENCES = 20
_GLOSS = re.compile(r"(?<=\S) \([a-z].* .*\)$")


@dataclass(frozen=True)
class Entry:
    ja: str
    en: str  # With its article, if it takes one: "the Louvre".
    word_class: str
    form: str = ""  # Selects a stand-in: male, female or plural.
    share: float = 0.0  # Of the corpus's sentences with this Japanese, those with this English.
    is_familiar: bool = False  # The corpus has it, so the engine may need no stand-in.
    is_disputed: bool = False  # The corpus mostly translates this Japanese in other ways.
    is_learnt: bool = False  # Familiar, from the very corpus that the engine was trained on.
    gives_way: bool = False  # If disputed, it applies only before an honorific.

    @property
    def is_usual(self) -> bool:
        """Whether the engine will probably give this English unasked."""
        return self.share >= 0.5

    @classmethod
    def of(cls, row: Name, engine_saw_corpus: bool = True) -> "Entry":
        sentences, share = _number(row, "corpus_sentences"), _number(row, "corpus_share")
        is_familiar = sentences * share >= _FAMILIAR_SENTENCES and not _is_insisted_on(row)
        return cls(
            row.ja,
            running_english(row),
            row.columns["class"],
            row.columns.get("form", ""),
            share,
            is_familiar=is_familiar,
            is_learnt=is_familiar and engine_saw_corpus,
            is_disputed=sentences >= _TELLING_SENTENCES and share < 0.5 and not is_forced(row),
            gives_way=is_extracted(row) or _is_rewording(row),
        )


class Mention(NamedTuple):
    span: Span
    entry: Entry


def running_english(name: Name) -> str:
    """The English for a sentence, without a closing gloss: "Sasumata (a forked weapon)"."""
    return name.en if name.ja.endswith((")", "）")) else _GLOSS.sub("", name.en)


def _is_rewording(row: Name) -> bool:
    """Whether the row only rewords a name that the engine knows well: "Edo era", "Edo period"."""
    return (
        _number(row, "corpus_sentences") >= _ESTABLISHED_SENTENCES
        and _number(row, "corpus_share") < 0.5 <= _number(row, "corpus_word_share")
        and not _is_insisted_on(row)
    )


def _is_insisted_on(row: Name) -> bool:
    """A row that a person edited or switched on in the dictionary is meant as it stands."""
    return row.en != row.columns.get("source_en") or has_edited_class(row) or is_forced(row)


def _number(row: Name, column: str) -> float:
    try:  # Excel writes the locale's decimal mark.
        return float((row.columns.get(column) or "0").replace(",", "."))
    except ValueError:
        return 0.0
