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
from classdict_tf.translation.engine import PROBES, Capabilities, Engine
from classdict_tf.translation.wrappers import CallersEngine
from classdict_tf.workflow import workdir
from classdict_tf.workflow.workdir import WorkDir

# The settings that can make classdict start a program, or send text and a key somewhere.
_NEED_CONSENT = (
    "engine_url",
    "translate_command",
    "moses_bin",
    "moses_args",
    "moses_tokenizer",
    "beam_pipeline_options",
)
# Each example is translated under every class, and a hosted engine's labels serve only a fallback.
_HOSTED_EXAMPLES = 1000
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


@dataclass(frozen=True)
class _Kind:
    """A row of `_KINDS`, at the end of this module."""

    named_by: Sequence[str]  # The settings that choose it.
    spec: Callable[[WorkDir], EngineSpec]
    defaults: Mapping[str, Any] = field(default_factory=dict)  # Where it has its own.


def stored_classes(work: WorkDir) -> list[WordClass]:
    """The word classes, with their stand-ins as they were given."""
    return from_plain(read_json(work / workdir.CLASSES))


def with_given(work: WorkDir, changes: Mapping[str, Any]) -> Settings:
    """The work directory's settings, changed by those that the user has just given.

    An engine that is named now replaces a remembered one, and its program is allowed to run.
    """
    changes = {"own_engine": type(work.engine).__name__, **changes} if work.engine else changes
    implied: dict[str, Any] = {}
    if named := _named_kinds(changes):
        implied = {name: "" for kind in _KINDS if kind not in named for name in kind.named_by}
        implied |= _new_defaults(work.settings, named[0])
    settings = work.settings.changed({**implied, **changes})
    consent.allow({k: value for k, value in _needing_consent(settings).items() if k in changes})
    return settings


def engine_spec(work: WorkDir) -> EngineSpec:
    if work.engine:
        return _own_spec(work)
    values = plain_values(*work.settings.groups())
    kinds = _named_kinds(values) or [_PHRASE_BASED]
    if len(kinds) > 1:
        flags = (next(name for name in kind.named_by if values[name]) for kind in kinds)
        raise ClassdictError(f"--{' and --'.join(flags)} each name an engine; give only one")
    return kinds[0].spec(work)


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
    """Raises if the settings name a program or an address that this user has not agreed to."""
    consent.require_allowed(_needing_consent(work.settings), work.root)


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

            # What a hosted engine is sent is announced for the whole stage, in costs.py.
            logs_cost = spec.is_external and not engine.capabilities.is_hosted
            engine = stack.enter_context(closing(CachedEngine(engine, work.cache, logs_cost)))
        yield engine


def engine_identity(work: WorkDir) -> str:
    """The engine's identity. An external one's cannot show a new model, so this warns of one."""
    from classdict_tf.engines.cache import CachedEngine

    with open_engine(work) as engine:
        if url := work.settings.hosted.engine_url:
            sizes = len(PROBES), sum(map(len, PROBES))
            _log.info("Checking %s: sending %d fixed sentences, %d characters", url, *sizes)
        if isinstance(engine, CachedEngine) and engine.looks_changed():
            _log.warning(
                "The engine answers differently than it did. It is taken for the same engine, and "
                "its stored answers are reused. If it has changed, give a new --engine_version."
            )
        return engine.identity


def _named_kinds(values: Mapping[str, Any]) -> list[_Kind]:
    return [kind for kind in _KINDS if any(values.get(name) for name in kind.named_by)]


def _new_defaults(settings: Settings, kind: _Kind) -> dict[str, Any]:
    """When the kind changes, the settings that were at the old kind's defaults take the new's."""
    values, usual = plain_values(*settings.groups()), plain_values(*Settings().groups())
    present = next(iter(_named_kinds(values)), _PHRASE_BASED)
    old, new = {**usual, **present.defaults}, {**usual, **kind.defaults}
    return {name: new[name] for name in usual if new[name] != old[name] == values[name]}


def _needing_consent(settings: Settings) -> dict[str, Any]:
    values = plain_values(*settings.groups())
    return {name: values[name] for name in _NEED_CONSENT if values[name]}


def _hosted_spec(work: WorkDir) -> EngineSpec:
    from classdict_tf.engines.hosted.engine import BATCH_SIZE, HostedEngine

    settings = work.settings
    return EngineSpec(
        lambda threads: HostedEngine(settings.hosted, settings.engine.engine_version),
        batch_size=BATCH_SIZE,
        is_external=True,
        has_own_identity=True,
    )


def _command_spec(work: WorkDir) -> EngineSpec:
    from classdict_tf.engines.command import CommandEngine

    settings = work.settings
    return EngineSpec(
        lambda threads: CommandEngine(settings.command, settings.engine.engine_version),
        batch_size=CommandEngine.capabilities.batch_size,
        is_external=True,
        has_own_identity=True,
    )


def _ctranslate2_spec(work: WorkDir) -> EngineSpec:
    from classdict_tf.engines.ctranslate2 import CTranslate2Engine

    neural = work.settings.neural
    assert neural.ctranslate2_model
    return EngineSpec(
        partial(CTranslate2Engine, neural.ctranslate2_model, neural.ctranslate2_beam_size),
        batch_size=CTranslate2Engine.capabilities.batch_size,
        has_own_identity=True,
    )


def _own_spec(work: WorkDir) -> EngineSpec:
    return EngineSpec(partial(_start_own_engine, work), has_own_identity=True)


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


# With no setting that names an engine, this one is trained on the corpus.
_PHRASE_BASED = _Kind(["moses_bin", "moses_ini"], _phrase_based_spec)
_KINDS = (
    _Kind(["own_engine"], _own_spec),
    _Kind(["engine_url"], _hosted_spec, {"max_examples": _HOSTED_EXAMPLES}),
    _Kind(["translate_command"], _command_spec),
    _Kind(["ctranslate2_model"], _ctranslate2_spec),
    _PHRASE_BASED,
)
