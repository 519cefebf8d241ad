"""Translating with a work directory's engine and a dictionary."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from classdict_tf import workdir
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.formats.encodings import read_lines
from classdict_tf.pipeline.engines import engine_spec, open_engine, stored_classes, with_given
from classdict_tf.pipeline.fitting import fitted_classes
from classdict_tf.pipeline.sample import DEMONSTRATION
from classdict_tf.translation.engine import Engine
from classdict_tf.translation.translator import Translator, strategy_for
from classdict_tf.word_translation.stored_chooser import open_word_chooser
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
    """`engine` and `settings` hold for this translator only."""
    work = WorkDir(work_dir, engine)
    work.settings = with_given(work, settings)
    for stage in reversed(engine_spec(work).stages):
        work.require(stage, "train_mt" if stage == "train_mt" else "run")
    entries, translating = read_dictionary(work, dictionary), work.settings.translating
    classes = fitted_classes(work) if work.key_of("classes") else []
    words = open_word_chooser(work.root) if translating.word_model else None
    with open_engine(work, threads, cache=translating.cache_translations) as opened:
        yield Translator(opened, classes, entries, strategy_for(opened, translating), words)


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
    return Dictionary.read(path, stored_classes(work), text if text.exists() else None)


def demonstrate(work_dir: str | os.PathLike[str]) -> list[tuple[str, str, str]]:
    """The sample's sentences with new names, each translated without and with the dictionary."""
    lines = list(read_lines(DEMONSTRATION))
    with open_translator(work_dir) as translator:
        sides = translator.using(Dictionary()), translator
        columns = [[result.text for result in side.translate(lines)] for side in sides]
    return list(zip(lines, *columns, strict=True))
