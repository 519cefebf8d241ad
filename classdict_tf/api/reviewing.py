"""Handing out a dictionary for review: as a sheet, or as a table with every column."""

import logging
from collections.abc import Sequence
from pathlib import Path

from classdict_tf.api.translating import open_translator
from classdict_tf.dictionary import rows
from classdict_tf.editing import reviews
from classdict_tf.editing.edits import KEY
from classdict_tf.editing.exports import DELIMITERS, SHEET
from classdict_tf.editing.history import keep_version
from classdict_tf.editing.ledger import Record
from classdict_tf.errors import ClassdictError
from classdict_tf.formats.tables import write_table
from classdict_tf.runtime.files import file_fingerprint, naming
from classdict_tf.workflow.building import Build, Builder
from classdict_tf.workflow.engines import stored_classes
from classdict_tf.workflow.workdir import WorkDir

# Only this many examples on a sheet are translated, because the engine may be slow or charge for
# them. Reviewing so many takes a few days.
TRANSLATED_ROWS = 1000
_GENERIC_SENTENCE = "{}について教えてください。"  # The example for a name that is not in the text.
_log = logging.getLogger(__name__)


def write_copy(builder: Builder, path: Path, format: str) -> Build:
    """Writes a review copy. The dictionary is saved first, to keep the replaced copy's edits."""
    store, records = builder.store, list(builder.ledger.present())
    if format == SHEET:
        records.sort(key=_review_order)
    table = reviews.hand_out(store, records, is_sheet=format == SHEET)
    builder.save()
    if path.exists() and builder.has_taken_reviews and builder.outcome.conflicts:
        _log.info(
            "  %s is kept, with the edits that were not taken, as %s", path, keep_version(path)
        )
    if format == SHEET:
        from classdict_tf.formats.review_sheet import write_sheet  # openpyxl is slow to import.

        examples = [
            record["example"] or _GENERIC_SENTENCE.format(record["ja"]) for record in records
        ]
        translations = _translations(builder.work, examples[:TRANSLATED_ROWS])
        for cells, record, example in zip(table, records, examples, strict=True):
            cells |= {"example": example, "translation": translations.get(example, "")}
            cells["remark"] = record.remark
        with naming(path):  # openpyxl writes the rows to a temporary file first.
            write_sheet(path, table, stored_classes(builder.work), KEY)
    else:
        write_table(path, [*builder.ledger.header(), KEY], table, DELIMITERS.get(format, ""))
    builder.ledger.copies[str(path.resolve())] = file_fingerprint(path)
    store.save()
    return builder.result(path)


def _review_order(record: Record) -> tuple[int, float]:
    """Sorts conflicts first, then suggested English, then the lowest confidence.

    Rows whose class a person chose, and rows that are switched off, come last.
    """
    if record.remark:
        group = 0
    elif rows.is_pending(record.cells):
        group = 1
    elif not rows.is_enabled(record.name):
        group = 4
    else:
        group = 3 if rows.persons_class(record.cells) else 2
    return group, rows.number(record.cells, "confidence")


def _translations(work: WorkDir, sentences: Sequence[str]) -> dict[str, str]:
    distinct = list(dict.fromkeys(sentences))
    try:
        with open_translator(work.root) as translator:
            results = translator.translate(distinct)
            return {ja: result.text for ja, result in zip(distinct, results, strict=True)}
    except ClassdictError as error:
        _log.warning("  The sheet has no translations: %s", error)
        return {}
