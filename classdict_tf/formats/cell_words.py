"""The words that people write in the columns that take one of a few values."""

from functools import cache, lru_cache

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.normalising import normalise

YES, NO = "yes", "no"
PENDING = "pending"  # Under `enabled`: the English is a suggestion that nobody has accepted.
CHOICE_COLUMNS = ("enabled", "locked", "form")


@cache
def _meanings(column: str) -> dict[str, str]:
    rows = (row for row in read_lexicon("cell_words.tsv") if column in row["columns"].split())
    return {word: row["meaning"] for row in rows for word in row["words"].split()}


@lru_cache(maxsize=1024)
def meaning_of(column: str, cell: str) -> str | None:
    """Empty for an empty cell, and None for a word that is not understood."""
    word = normalise(cell).lower().rstrip("\ufe0f")  # The mark that makes a sign an emoji.
    return _meanings(column).get(word) if word else ""


def complaint(column: str, cell: str) -> str:
    allowed = ", ".join(dict.fromkeys(_meanings(column).values()))
    return f"{column} must be {allowed} or empty, not {cell!r}"
