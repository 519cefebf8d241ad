"""What people do to a dictionary and to its review sheet."""

import csv
import dataclasses
import gzip
from contextlib import contextmanager

import openpyxl

from classdict_tf.workflow.runner import run_stages
from classdict_tf.workflow.sample import apply_settings
from classdict_tf.workflow.stages.dictionary_stage import dictionary_stage
from classdict_tf.workflow.workdir import WorkDir


def _dialect(path):
    if path.suffix == ".csv":
        return {}
    return {"delimiter": "\t", "quoting": csv.QUOTE_NONE, "quotechar": None}


def table(path):
    """The rows, read with none of the project's code."""
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, restval="", **_dialect(path)))


def row_of(rows, ja):
    (row,) = [row for row in rows if ja in (row.get("ja"), row.get("Japanese"))]
    return row


@contextmanager
def editing(path):
    yield (rows := table(path))
    with path.open("w", encoding="utf-8", newline="") as stream:
        header = list(dict.fromkeys(column for row in rows for column in row))
        writer = csv.DictWriter(stream, header, lineterminator="\n", **_dialect(path))
        writer.writeheader()
        writer.writerows(rows)


def sheet_rows(path):
    header, *rows = openpyxl.load_workbook(path).worksheets[0].values
    return [dict(zip(header, (cell or "" for cell in row), strict=True)) for row in rows]


@contextmanager
def reviewing(path, saved_as=None):
    yield (rows := sheet_rows(path))
    book = openpyxl.Workbook()
    header = list(dict.fromkeys(column for row in rows for column in row))
    for cells in (header, *([row.get(column) or None for column in header] for row in rows)):
        book.active.append(cells)
    book.save(saved_as or path)


def files_holding(paths, text):
    """The files among `paths`, or in the folders among them, whose content has the text."""

    def content(path):
        if path.suffix == ".xlsx":
            return str(sheet_rows(path)).encode()
        return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()

    files = [file for path in paths for file in (path, *path.rglob("*")) if file.is_file()]
    return [file for file in files if text.encode() in content(file)]


def run_dictionary_stage(root, **settings):
    """What `run` does once the classifier is trained."""
    work = WorkDir(root)
    with work.locked():
        apply_settings(work, settings)
        work.note_given(settings)
        values = {"after": work.key_of("dictionary")}
        stage = dataclasses.replace(dictionary_stage(work), sources=[], values=values)
        run_stages(work, {"dictionary": stage}, ["dictionary"], 1)
