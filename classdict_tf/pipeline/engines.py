"""The engine and the word classes that a work directory's settings name."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from classdict_tf import workdir
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.files import read_json
from classdict_tf.settings import Settings
from classdict_tf.text.casing import Recaser
from classdict_tf.translation.engine import Engine
from classdict_tf.translation.moses import MosesEngine
from classdict_tf.translation.phrase_based import PhraseBasedEngine
from classdict_tf.word_classes import WordClass, from_plain
from classdict_tf.workdir import WorkDir


def stored_classes(work: WorkDir) -> list[WordClass]:
    return from_plain(read_json(work / workdir.CLASSES))


def engine_stages(settings: Settings) -> list[str]:
    """The stages whose results the engine reads."""
    if not settings.moses.moses_ini:
        return ["tokenize", "train_mt"]
    return ["tokenize"] if settings.moses.moses_casing == "lower" else []


@contextmanager
def open_engine(work: WorkDir, threads: int = 0) -> Iterator[Engine]:
    moses = work.settings.moses
    ini = moses.moses_ini or work / workdir.MT / "moses.ini"
    has_corpus = "tokenize" in engine_stages(work.settings)
    recaser = ParallelCorpus.load_recaser(work / workdir.TOKENS) if has_corpus else Recaser()
    engine: PhraseBasedEngine
    if moses.moses_bin:
        engine = MosesEngine(moses.moses_bin, ini, recaser, moses, threads)
    else:
        from classdict_tf.translation.builtin.engine import BuiltinEngine
        from classdict_tf.translation.builtin.loading import load_model

        engine = BuiltinEngine(load_model(ini), recaser, work.settings.search, moses, threads)
    with closing(engine):
        yield engine
