"""Understanding the words that people write in the columns `enabled`, `locked` and `form`."""

from functools import cache, lru_cache

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.normalising import normalise

YES, NO = "yes", "no"
# In `enabled`, this marks English that is a suggestion which nobody has accepted yet.
PENDING = "pending"
CHOICE_COLUMNS = ("enabled", "locked", "form")


@cache
def _meanings(column: str) -> dict[str, str]:
    rows = (row for row in read_lexicon("cell_words.tsv") if column in row["columns"].split())
    return {word: row["meaning"] for row in rows for word in row["words"].split()}


@lru_cache(maxsize=1024)
def meaning_of(column: str, cell: str) -> str | None:
    """The standard value that a cell stands for, such as "yes" for ○.

    It is empty for an empty cell, and None for a word that is not understood.
    """
    # U+FE0F is the variation selector that turns a sign such as ✔ into an emoji.
    word = normalise(cell).lower().rstrip("\ufe0f")
    return _meanings(column).get(word) if word else ""


def complaint(column: str, cell: str) -> str:
    """The message for a cell that `meaning_of` does not understand."""
    allowed = ", ".join(dict.fromkeys(_meanings(column).values()))
    return f"{column} must be {allowed} or empty, not {cell!r}"
