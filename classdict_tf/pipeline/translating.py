"""Translating with a work directory's engine and a dictionary."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from classdict_tf import workdir
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.formats.encodings import read_lines
from classdict_tf.pipeline.engines import engine_stages, open_engine, stored_classes, trains_engine
from classdict_tf.pipeline.sample import DEMONSTRATION
from classdict_tf.translation.engine import Engine
from classdict_tf.translation.translator import Translator
from classdict_tf.workdir import WorkDir

# A path, True for the work directory's own dictionary, or False for none.
DictionaryChoice = str | os.PathLike[str] | bool


@contextmanager
def open_translator(
    work_dir: str | os.PathLike[str],
    dictionary: DictionaryChoice = True,
    threads: int = 0,
    engine: Engine | None = None,
    **settings: Any,
) -> Iterator[Translator]:
    """`engine`, and `settings` for the search or an engine, hold for this translator only."""
    work = WorkDir(work_dir, engine)
    work.settings = work.settings.changed(settings)
    for stage in reversed(engine_stages(work)):
        work.require(stage, "train_mt" if stage == "train_mt" else "run")
    entries = read_dictionary(work, dictionary)
    with open_engine(work, threads) as opened:
        yield Translator(opened, stored_classes(work) if work.key_of("classes") else [], entries)


def dictionary_path(work: WorkDir, dictionary: DictionaryChoice) -> Path:
    work.require("classes", "run")
    if not isinstance(dictionary, bool):
        return Path(dictionary).expanduser()
    if not (work / workdir.DICTIONARY).exists():
        work.require("dictionary", "run")
    return work / workdir.DICTIONARY


def read_dictionary(work: WorkDir, dictionary: DictionaryChoice) -> Dictionary:
    if dictionary is False:
        return Dictionary()
    path, text = dictionary_path(work, dictionary), work / workdir.TOKENS / "ja"
    return Dictionary.read(
        path, stored_classes(work), text if text.exists() else None, trains_engine(work)
    )


def demonstrate(work_dir: str | os.PathLike[str]) -> list[tuple[str, str, str]]:
    """The sample's sentences with new names, each translated without and with the dictionary."""
    lines = list(read_lines(DEMONSTRATION))
    columns = []
    for dictionary in (False, True):
        with open_translator(work_dir, dictionary) as translator:
            columns.append([result.text for result in translator.translate(lines)])
    return list(zip(lines, *columns, strict=True))
