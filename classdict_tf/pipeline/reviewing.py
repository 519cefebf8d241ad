"""Handing out a dictionary for review: as a sheet, or as a table with every column."""

import logging
from collections.abc import Sequence
from pathlib import Path

from classdict_tf.dictionary import reviews, rows
from classdict_tf.dictionary.edits import KEY
from classdict_tf.dictionary.formats import DELIMITERS, SHEET
from classdict_tf.dictionary.ledger import Record
from classdict_tf.errors import ClassdictError
from classdict_tf.files import file_fingerprint
from classdict_tf.formats.tables import write_table
from classdict_tf.history import keep_version
from classdict_tf.pipeline.building import Build, Builder
from classdict_tf.pipeline.engines import stored_classes
from classdict_tf.pipeline.translating import open_translator
from classdict_tf.workdir import WorkDir

# The engine may be slow or charge by the character, and this is a few days of reviewing.
TRANSLATED_ROWS = 1000
_STOCK_SENTENCE = "{}について教えてください。"  # For a name that the text lacks.
_log = logging.getLogger(__name__)


def write_copy(builder: Builder, path: Path, format: str) -> Build:
    """The dictionary is saved first, so that the edits of the copy that is replaced are safe."""
    store, records = builder.store, list(builder.ledger.present())
    if format == SHEET:
        records.sort(key=_need_of_review)
    table = reviews.hand_out(store, records, is_sheet=format == SHEET)
    builder.save()
    if path.exists() and builder.has_taken_reviews and builder.outcome.conflicts:
        _log.info(
            "  %s is kept, with the edits that were not taken, as %s", path, keep_version(path)
        )
    if format == SHEET:
        from classdict_tf.formats.review_sheet import write_sheet  # openpyxl is slow to import.

        examples = [record["example"] or _STOCK_SENTENCE.format(record["ja"]) for record in records]
        translations = _translations(builder.work, examples[:TRANSLATED_ROWS])
        for cells, record, example in zip(table, records, examples, strict=True):
            cells |= {"example": example, "translation": translations.get(example, "")}
            cells["remark"] = record.remark
        write_sheet(path, table, stored_classes(builder.work), KEY)
    else:
        write_table(path, [*builder.ledger.header(), KEY], table, DELIMITERS.get(format, ""))
    builder.ledger.copies[str(path.resolve())] = file_fingerprint(path)
    store.save()
    return builder.result(path)


def _need_of_review(record: Record) -> tuple[int, float]:
    """Disagreements, then suggested English, then the least sure; settled rows come last."""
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
        _log.warning("  The sheet has no translations, as the engine failed: %s", error)
        return {}
