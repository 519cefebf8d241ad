"""The engine and the word classes that a work directory's settings name."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext

from classdict_tf import workdir
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.engines.command import CommandEngine
from classdict_tf.engines.moses import MosesEngine
from classdict_tf.engines.tokenized import PhraseBasedEngine
from classdict_tf.errors import ClassdictError
from classdict_tf.files import fingerprint, read_json
from classdict_tf.text.casing import Recaser
from classdict_tf.translation.engine import PROBES, Engine, Source
from classdict_tf.word_classes import WordClass, from_plain
from classdict_tf.workdir import WorkDir


def stored_classes(work: WorkDir) -> list[WordClass]:
    return from_plain(read_json(work / workdir.CLASSES))


def is_black_box(work: WorkDir) -> bool:
    """Whether the engine is known only by its answers."""
    return bool(work.engine or work.settings.command.translate_command)


def trains_engine(work: WorkDir) -> bool:
    return not (is_black_box(work) or work.settings.moses.moses_ini)


def engine_stages(work: WorkDir) -> list[str]:
    """The stages whose results the engine reads."""
    if trains_engine(work):
        return ["tokenize", "train_mt"]
    return [] if is_black_box(work) or work.settings.moses.moses_casing == "cased" else ["tokenize"]


def black_box_identity(work: WorkDir) -> str:
    """Changes when the engine's answers do."""
    with open_engine(work) as engine:
        if isinstance(engine, CommandEngine):
            return engine.identity
        return fingerprint([answer.text for answer in engine.translate(list(map(Source, PROBES)))])


def open_engine(work: WorkDir, threads: int = 0) -> AbstractContextManager[Engine]:
    command, moses = work.settings.command, work.settings.moses
    if work.engine:
        return nullcontext(work.engine)
    if not command.translate_command:
        return _open_phrase_based(work, threads)
    if moses.moses_bin or moses.moses_ini:
        cure = "clear one with an empty value, such as --moses_bin="
        raise ClassdictError(f"--translate_command and Moses are both set; {cure}")
    return closing(CommandEngine(command, work.cache))


@contextmanager
def _open_phrase_based(work: WorkDir, threads: int) -> Iterator[Engine]:
    moses = work.settings.moses
    ini = moses.moses_ini or work / workdir.MT / "moses.ini"
    has_corpus = "tokenize" in engine_stages(work)
    recaser = ParallelCorpus.load_recaser(work / workdir.TOKENS) if has_corpus else Recaser()
    engine: PhraseBasedEngine
    if moses.moses_bin:
        engine = MosesEngine(moses.moses_bin, ini, recaser, moses, threads)
    else:
        from classdict_tf.engines.phrase_based.engine import BuiltinEngine
        from classdict_tf.engines.phrase_based.loading import load_model

        engine = BuiltinEngine(load_model(ini), recaser, work.settings.search, moses, threads)
    with closing(engine):
        yield engine
