"""Translating with a work directory's engine and a dictionary."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from classdict_tf import workdir
from classdict_tf.dictionary.entries import Dictionary
from classdict_tf.files import read_lines
from classdict_tf.pipeline.engines import engine_stages, open_engine, stored_classes
from classdict_tf.pipeline.sample import DEMONSTRATION
from classdict_tf.translation.translator import Translator
from classdict_tf.workdir import WorkDir


@contextmanager
def open_translator(
    work_dir: str | os.PathLike[str],
    dictionary: str | os.PathLike[str] | bool = True,
    threads: int = 0,
    **settings: Any,
) -> Iterator[Translator]:
    """`dictionary` is a path, True for the work directory's own, or False for none.

    `settings` for the search or for Moses hold for this translator only.
    """
    work = WorkDir(work_dir)
    work.settings = work.settings.changed(settings)
    for stage in reversed(engine_stages(work.settings)):
        work.require(stage, "train_mt" if stage == "train_mt" else "run")
    classes, entries = [], None
    if dictionary is not False:
        work.require("classes", "run")
        path = work / workdir.DICTIONARY if dictionary is True else Path(dictionary)
        if dictionary is True and not path.exists():
            work.require("dictionary", "run")
        classes = stored_classes(work)
        entries = Dictionary.read(path, classes)
    with open_engine(work, threads) as engine:
        yield Translator(engine, classes, entries)


def demonstrate(work_dir: str | os.PathLike[str]) -> list[tuple[str, str, str]]:
    """The sample's sentences with new names, each translated without and with the dictionary."""
    lines = list(read_lines(DEMONSTRATION))
    columns = []
    for dictionary in (False, True):
        with open_translator(work_dir, dictionary) as translator:
            columns.append([result.text for result in translator.translate(lines)])
    return list(zip(lines, *columns, strict=True))
