"""The one-time import of rows that a build wrote, but that no ledger here knows.

They come from a dictionary of format 1, which had no ledger, or from a copy that has left its
history folder behind. Such a row names its list only by the file's name, in its `source` cell.
Until a list of that name is seen to hold one of them, their key in `Record.listed` is that name
after a question mark. `adopt` then gives them the list's path, before the merge.
"""

from collections.abc import Sequence
from pathlib import Path

from classdict_tf.dictionary import rows
from classdict_tf.dictionary.rows import COLUMNS, CORPUS, Cells
from classdict_tf.editing.ledger import Ledger, Record
from classdict_tf.formats.cell_words import YES
from classdict_tf.formats.records import Name
from classdict_tf.text.normalising import normalise

IMPORTED_FROM_CORPUS = f"?{CORPUS}"
# In this class a build sets the form `female` itself, so that is no sign of an edit.
_GIVEN_NAMES = "japanese_first_name"


def import_row(ledger: Ledger, cells: Cells) -> Record:
    """Records the row. What a person edited is inferred from its own columns."""
    record = ledger.add(cells)
    record.edited = [c for c, v in record.cells.items() if v and c not in (*COLUMNS, "ja", "en")]
    is_guessed = record["form"] == "female" and record["predicted_class"] == _GIVEN_NAMES
    if record["form"] and not is_guessed:
        record.edited.append("form")
    if record["enabled"] and not rows.is_pending(cells):
        record.edited.append("enabled")
    if record["en"] != record["source_en"]:
        record.edited.append("en")
        record.earlier.append([record["ja"], record["source_en"]])
    if (chosen := rows.persons_class(cells)) and not rows.says_yes(cells, "locked"):
        record.cells["locked"] = YES
    if chosen not in ("", record["source_class"]):
        record.edited.append("class")
    if record["source"] not in (rows.CORPUS_EDITED, rows.BY_HAND):
        given = {"ja": record["ja"], "en": record["source_en"], "class": record["source_class"]}
        record.listed[f"?{record['source']}"] = given
    return record


def adopt(ledger: Ledger, names: Sequence[Name], source: str) -> None:
    """Gives the imported rows of a list their source: the list's path, or CORPUS."""
    key = f"?{Path(source).name}"
    waiting = [record for record in ledger.records if key in record.listed]
    if not waiting:
        return
    listed = {(normalise(name.ja), name.en) for name in names}
    spellings = {ja for ja, _ in listed}
    shared = {
        record
        for record in waiting
        if (normalise(record.listed[key]["ja"]), record.listed[key]["en"]) in listed
        or (normalise(record["ja"]), record["en"]) in listed
    }
    if not shared and source != CORPUS:
        return  # It is another list with the same file name.
    known = {normalise(record["ja"]) for record in ledger.records}
    unknown = {name.en: name.ja for name in names if normalise(name.ja) not in known}
    for record in waiting:
        given = record.listed[key]
        if normalise(given["ja"]) not in spellings and given["en"] in unknown:
            given["ja"] = unknown.pop(given["en"])  # A person has corrected the Japanese.
            record.edit({"ja": record["ja"]})
        elif source == CORPUS and record not in shared:
            continue  # It may have been edited, so no run may drop it as the corpus's own.
        record.listed.setdefault(source, given)
        del record.listed[key]
