"""Translating with a work directory's engine and a dictionary."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.formats.encodings import read_lines
from classdict_tf.runtime.arguments import PathLike, as_path, strings
from classdict_tf.runtime.garbage import rare_garbage_collection
from classdict_tf.settings.commands import GROUPS
from classdict_tf.settings.groups import takes_settings
from classdict_tf.settings.keywords import TranslationKeywords
from classdict_tf.translation.engine import SupportsTranslate
from classdict_tf.translation.results import Result
from classdict_tf.translation.strategy import strategy_for
from classdict_tf.translation.translator import Change, Translator
from classdict_tf.word_translation.stored_chooser import open_word_chooser
from classdict_tf.workflow import workdir
from classdict_tf.workflow.engines import engine_spec, open_engine, stored_classes, with_given
from classdict_tf.workflow.sample import DEMONSTRATION, require_real_engine
from classdict_tf.workflow.stages.plan_stage import plan_for
from classdict_tf.workflow.stages.stand_in_stage import fitted_classes
from classdict_tf.workflow.workdir import WorkDir

# A path, True for the work directory's own dictionary, or False for none.
DictionaryChoice = PathLike | bool


@takes_settings(*GROUPS["Translation"])
def translate(
    work_dir: PathLike,
    lines: Iterable[str],
    dictionary: DictionaryChoice = True,
    threads: int = 0,
    engine: SupportsTranslate | None = None,
    **settings: Unpack[TranslationKeywords],
) -> list[Result]:
    """Translates Japanese lines. A line that fails has an `error` and an empty `text`.

    Each call loads the engine and the dictionary. To load them once, use `open_translator`, which
    takes the same arguments.
    """
    lines = strings(lines, "lines")
    with (
        rare_garbage_collection(),
        open_translator(work_dir, dictionary, threads, engine, **settings) as translator,
    ):
        return list(translator.translate(lines))


@takes_settings(*GROUPS["Translation"])
def compare(
    work_dir: PathLike,
    lines: Iterable[str],
    old: DictionaryChoice = False,
    dictionary: DictionaryChoice = True,
    threads: int = 0,
    engine: SupportsTranslate | None = None,
    **settings: Unpack[TranslationKeywords],
) -> list[Change]:
    """The lines that `dictionary` translates differently from `old`, which by default is none."""
    lines, work = strings(lines, "lines"), configured(work_dir, engine, settings)
    with translator_for(work, dictionary, threads) as translator:
        return list(translator.changes(lines, read_dictionary(work, old)))


@takes_settings(*GROUPS["Translation"])
def open_translator(
    work_dir: PathLike,
    dictionary: DictionaryChoice = True,
    threads: int = 0,
    engine: SupportsTranslate | None = None,
    **settings: Unpack[TranslationKeywords],
) -> AbstractContextManager[Translator]:
    """Loads the work directory's engine and a dictionary, for the length of a `with` block.

    `dictionary` is a path, True for the work directory's own, or False for none. `engine` and
    `settings` apply to this translator only: the work directory does not remember them.
    """
    return translator_for(configured(work_dir, engine, settings), dictionary, threads)


def configured(
    work_dir: PathLike, engine: SupportsTranslate | None, settings: Mapping[str, Any]
) -> WorkDir:
    """The work directory with the caller's engine and settings, which are not saved."""
    work = WorkDir(work_dir, engine)
    work.settings = with_given(work, settings)
    return work


@contextmanager
def translator_for(
    work: WorkDir, dictionary: DictionaryChoice, threads: int
) -> Iterator[Translator]:
    for stage in reversed(engine_spec(work).stages):
        work.require(stage, "train_mt" if stage == "train_mt" else "run")
    require_real_engine(work)
    entries, translating = read_dictionary(work, dictionary), work.settings.translating
    classes = fitted_classes(work) if work.key_of("classes") else []
    words = open_word_chooser(work.root) if translating.word_model else None
    with open_engine(work, threads, cache=translating.cache_translations) as opened:
        strategy = strategy_for(opened, translating, work.settings.naming)
        strategy = replace(strategy, plan=plan_for(work, opened))
        yield Translator(opened, classes, entries, strategy, words)


def dictionary_path(work: WorkDir, dictionary: DictionaryChoice) -> Path:
    work.require("classes", "run")
    if not isinstance(dictionary, bool):
        return as_path(dictionary, "dictionary")
    if not (work / workdir.DICTIONARY).exists():
        work.require("dictionary", "run")
    return work / workdir.DICTIONARY


def read_dictionary(work: WorkDir, dictionary: DictionaryChoice) -> Dictionary:
    if dictionary is False or dictionary == "":
        return Dictionary()
    path, text = dictionary_path(work, dictionary), work / workdir.TOKENS / "ja"
    return Dictionary.read(path, stored_classes(work), text if text.exists() else None)


def demonstrate(work_dir: PathLike) -> list[tuple[str, str, str]]:
    """The sample's sentences with new names, each translated without and with the dictionary."""
    lines = list(read_lines(DEMONSTRATION))
    with open_translator(work_dir) as translator:
        sides = translator.without_names(), translator
        columns = [[result.text for result in side.translate(lines)] for side in sides]
    return list(zip(lines, *columns, strict=True))
