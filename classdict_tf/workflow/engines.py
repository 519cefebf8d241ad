"""The engine that a work directory's settings name. Only this module tells the kinds apart."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from classdict_tf.engines import consent
from classdict_tf.errors import ClassdictError
from classdict_tf.lexicon.word_classes import WordClass, from_plain
from classdict_tf.runtime.files import read_json
from classdict_tf.settings import Settings, plain_values
from classdict_tf.translation.engine import Capabilities, Engine
from classdict_tf.translation.wrappers import CallersEngine
from classdict_tf.workflow import workdir
from classdict_tf.workflow.workdir import WorkDir

# The settings that choose each kind of engine. With none of them, it is the built-in one.
_KINDS = (
    ("own_engine",),
    ("translate_command",),
    ("ctranslate2_model",),
    ("moses_bin", "moses_ini"),
)
# The settings that can make classdict start a program.
_PROGRAMS = (
    "translate_command",
    "moses_bin",
    "moses_args",
    "moses_tokenizer",
    "beam_pipeline_options",
)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class EngineSpec:
    """How to start an engine, and what its answers depend on."""

    start: Callable[[int], Engine]  # Takes the number of threads.
    stages: Sequence[str] = ()  # The stages whose results the engine reads.
    files: Sequence[Path | None] = ()  # The files that it reads.
    values: Mapping[str, Any] = field(default_factory=dict)  # The settings that affect it.
    batch_size: int = Capabilities.batch_size
    # An external engine may charge for each call, vary its answers, or change without notice.
    is_external: bool = False
    # Whether to ask the running engine for its identity. Otherwise the fields above identify it.
    has_own_identity: bool = False


def stored_classes(work: WorkDir) -> list[WordClass]:
    """The word classes, with their stand-ins as they were given."""
    return from_plain(read_json(work / workdir.CLASSES))


def with_given(work: WorkDir, changes: Mapping[str, Any]) -> Settings:
    """The work directory's settings, changed by those that the user has just given.

    An engine that is named now replaces a remembered one, and its program is allowed to run.
    """
    changes = {"own_engine": type(work.engine).__name__, **changes} if work.engine else changes
    named = [kind for kind in _KINDS if any(changes.get(name) for name in kind)]
    cleared = {name: "" for kind in _KINDS if named and kind not in named for name in kind}
    settings = work.settings.changed({**cleared, **changes})
    consent.allow({k: value for k, value in _programs(settings).items() if k in changes})
    return settings


def engine_spec(work: WorkDir) -> EngineSpec:
    settings, values = work.settings, plain_values(*work.settings.groups())
    given_by_kind = ([name for name in kind if values[name]] for kind in _KINDS)
    named = [given[0] for given in given_by_kind if given]
    if work.engine or named == ["own_engine"]:
        return EngineSpec(partial(_start_own_engine, work), has_own_identity=True)
    if len(named) > 1:
        raise ClassdictError(f"--{' and --'.join(named)} each name an engine; give only one")
    if settings.command.translate_command:
        from classdict_tf.engines.command import CommandEngine

        return EngineSpec(
            lambda threads: CommandEngine(settings.command, settings.engine.engine_version),
            batch_size=CommandEngine.capabilities.batch_size,
            is_external=True,
            has_own_identity=True,
        )
    if settings.neural.ctranslate2_model:
        from classdict_tf.engines.ctranslate2 import CTranslate2Engine

        start = partial(
            CTranslate2Engine,
            settings.neural.ctranslate2_model,
            settings.neural.ctranslate2_beam_size,
        )
        return EngineSpec(
            start, batch_size=CTranslate2Engine.capabilities.batch_size, has_own_identity=True
        )
    return _phrase_based_spec(work)


def trains_engine(work: WorkDir) -> bool:
    """Whether the engine is trained here, on the work directory's corpus."""
    return "train_mt" in engine_spec(work).stages


@contextmanager
def open_engine(work: WorkDir, threads: int = 0, cache: bool | None = None) -> Iterator[Engine]:
    """Starts the engine. Unless `cache` says otherwise, only an external engine is cached."""
    require_consent(work)
    with start_engine(work, threads, cache) as engine:
        yield engine


def require_consent(work: WorkDir) -> None:
    """Raises if the settings name a program that this user has not agreed to run."""
    consent.require_allowed(_programs(work.settings), work.root)


@contextmanager
def start_engine(work: WorkDir, threads: int = 0, cache: bool | None = None) -> Iterator[Engine]:
    """Like `open_engine`, but the caller must have checked the user's consent.

    A worker process gets no cache. It may be on another machine, and SQLite's locks cannot be
    trusted on a network file system.
    """
    spec = engine_spec(work)
    wants_cache = spec.is_external if cache is None else cache
    with ExitStack() as stack:
        engine = stack.enter_context(closing(spec.start(threads)))
        if wants_cache and not work.is_in_worker:
            from classdict_tf.engines.cache import CachedEngine

            engine = stack.enter_context(
                closing(CachedEngine(engine, work.cache, spec.is_external))
            )
        yield engine


def engine_identity(work: WorkDir) -> str:
    """The engine's identity. That of a command cannot show a new model, so this warns of one."""
    from classdict_tf.engines.cache import CachedEngine

    with open_engine(work) as engine:
        if isinstance(engine, CachedEngine) and engine.looks_changed():
            _log.warning(
                "The engine answers differently than it did. It is taken for the same engine, and "
                "its stored answers are reused. If it has changed, give a new --engine_version."
            )
        return engine.identity


def _programs(settings: Settings) -> dict[str, Any]:
    values = plain_values(*settings.groups())
    return {name: values[name] for name in _PROGRAMS if values[name]}


def _start_own_engine(work: WorkDir, threads: int) -> Engine:
    """The engine object that the caller passed in from Python."""
    if not work.engine:
        name = work.settings.engine.own_engine
        raise ClassdictError(
            f"{work.root} was made with your own engine, {name}; pass it as `engine`, name "
            "another engine, or give --own_engine= to use the built-in one"
        )
    return CallersEngine(work.engine)


def _phrase_based_spec(work: WorkDir) -> EngineSpec:
    from classdict_tf.engines.moses_paths import model_files

    moses = work.settings.moses
    ini = moses.moses_ini or work / workdir.MT / "moses.ini"
    stages = [] if moses.moses_ini and moses.moses_casing == "cased" else ["tokenize"]
    search = {"arguments": moses.moses_args} if moses.moses_bin else vars(work.settings.search)
    return EngineSpec(
        partial(_start_phrase_based, work, ini),
        stages if moses.moses_ini else [*stages, "train_mt"],
        [ini, moses.moses_bin, *(model_files(ini) if moses.moses_ini and ini.is_file() else ())],
        {**search, "tokenizer": moses.moses_tokenizer, "casing": moses.moses_casing},
    )


def _start_phrase_based(work: WorkDir, ini: Path, threads: int) -> Engine:
    from classdict_tf.corpus.parallel_corpus import ParallelCorpus
    from classdict_tf.engines.tokenized import PhraseBasedEngine
    from classdict_tf.text.casing import Recaser

    spec, moses = engine_spec(work), work.settings.moses
    has_corpus = "tokenize" in spec.stages
    recaser = ParallelCorpus.load_recaser(work / workdir.TOKENS) if has_corpus else Recaser()
    engine: PhraseBasedEngine
    if moses.moses_bin:
        from classdict_tf.engines.moses import MosesEngine

        engine = MosesEngine(moses.moses_bin, ini, recaser, moses, threads)
    else:
        from classdict_tf.engines.phrase_based.engine import BuiltinEngine
        from classdict_tf.engines.phrase_based.loading import load_model

        engine = BuiltinEngine(load_model(ini), recaser, work.settings.search, moses, threads)
    engine.capabilities = replace(engine.capabilities, saw_corpus="train_mt" in spec.stages)
    engine.made_from = (
        [path and work.locate(path) for path in spec.files],
        [spec.values, *map(work.key_of, spec.stages)],
    )
    return engine
