"""Masking the examples that a ledger or its history holds from a person or an earlier release."""

import json
import logging
from dataclasses import replace
from pathlib import Path

from classdict_tf.editing.ledger import Ledger
from classdict_tf.errors import InputError
from classdict_tf.formats.records import read_names, write_names
from classdict_tf.formats.skipping import quietly
from classdict_tf.runtime.files import read_whole, write_text
from classdict_tf.text.masking import masked

_log = logging.getLogger(__name__)


def mask_example(cells: dict[str, str], name: str) -> dict[str, str]:
    """Masks the example among a row's cells, in place, and returns them."""
    if cells.get("example"):
        cells["example"] = masked(cells["example"], name)
    return cells


def mask_ledger(ledger: Ledger) -> None:
    for record in ledger.records:
        for cells in (record.cells, *record.listed.values()):
            mask_example(cells, record["ja"])
        start, label, example = record.remark.partition(": example = ")
        record.remark = start + label + masked(example, record["ja"])
    names = {str(record.id): record["ja"] for record in ledger.records}
    for by_file in ledger.taken.values():
        for by_record in by_file.values():
            for key, cells in by_record.items():
                mask_example(cells, names[key])


def mask_version(path: Path) -> None:
    """Rewrites a version in the history folder, if it has an example that needs it."""
    try:
        with quietly():
            names = read_names(path, skip_faulty=False)
    except InputError as error:
        _log.warning("The examples of an earlier version could not be masked: %s", error)
        return
    safe = [replace(name, columns=mask_example(dict(name.columns), name.ja)) for name in names]
    if safe != names:
        write_names(path, safe)


def mask_stored_review(path: Path) -> None:
    token, is_sheet, table = json.loads(read_whole(path))
    table = [mask_example(cells, cells["ja"]) for cells in table]
    write_text(path, json.dumps([token, is_sheet, table], ensure_ascii=False))
