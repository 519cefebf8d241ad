"""Training and using a work directory's word model, together with its engine."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.formats.records import read_examples
from classdict_tf.runtime.arguments import PathLike, as_path, strings
from classdict_tf.runtime.files import file_fingerprint
from classdict_tf.runtime.permissions import quoting
from classdict_tf.settings.commands import GROUPS
from classdict_tf.settings.groups import plain_values, takes_settings
from classdict_tf.settings.keywords import WordKeywords
from classdict_tf.settings.words import WordInputs, WordSettings
from classdict_tf.translation.engine import Engine, SupportsTranslate
from classdict_tf.word_translation import measuring
from classdict_tf.word_translation.chooser import most_calls
from classdict_tf.word_translation.evaluation import WordReport, evaluate_items
from classdict_tf.word_translation.examples import Question, read_items
from classdict_tf.word_translation.gathering import Material
from classdict_tf.word_translation.memory import Memory, write_memory
from classdict_tf.word_translation.model_file import MODEL
from classdict_tf.word_translation.storage import MEMORY, open_word_translator, save_translator
from classdict_tf.word_translation.training import train_translator
from classdict_tf.word_translation.translator import Answer, WordTranslator
from classdict_tf.workflow import workdir
from classdict_tf.workflow.engines import engine_spec, open_engine, trains_engine, with_given
from classdict_tf.workflow.sample import require_real_engine
from classdict_tf.workflow.workdir import WorkDir

SAMPLE_MEMORY = Path(__file__).resolve().parents[1] / "sample" / "word_memory.xml"
_ENGINE_GROUPS = [group for group in GROUPS["Word"] if group not in (WordInputs, WordSettings)]
_log = logging.getLogger(__name__)


@takes_settings(*GROUPS["Word"])
def word_train(
    work_dir: PathLike,
    inputs: WordInputs = WordInputs(),
    settings: WordSettings = WordSettings(),
    threads: int = 0,
    engine: SupportsTranslate | None = None,
    **keywords: Unpack[WordKeywords],
) -> WordTranslator:
    """Trains a word model, measures the engine against it, and saves it with the completed memory.

    Inputs and settings may be keyword arguments, such as `memory="memory.xml"`, or fields of
    `inputs` and `settings`. With no inputs, the sample memory is used. The engine is the work
    directory's, unless `engine` or a keyword such as `ctranslate2_model` gives another. A command
    or a hosted engine that is only remembered is sent nothing, unless `held_out` is given.
    """
    inputs, settings = inputs.updated(keywords), settings.updated(keywords)
    is_sample = inputs == WordInputs()
    if is_sample:
        _log.info("no inputs were given, so this trains on the sample memory")
        inputs = WordInputs(memory=SAMPLE_MEMORY)
    material, work = Material.read(inputs), WorkDir(work_dir, engine)
    with work.locked():
        work.claim([MODEL, MEMORY])
        if is_sample and (work / MODEL).exists() and not _is_from_sample(work):
            cure = "give its inputs again, such as --memory, or use another --work_dir"
            raise InputError(work / MODEL, f"would be replaced by the sample's model; {cure}")
        given = {k: v for k, v in keywords.items() if k in _engine_settings(work)}
        work.settings = with_given(work, given)
        if settings.max_held_out and (given or engine):
            with _opened(work, threads) as opened:  # A wrong flag fails before the training.
                translator, memory = train_translator(material, settings, threads)
                translator = _measured(translator, work, opened, material, settings, threads)
        else:
            translator, memory = train_translator(material, settings, threads)
            if settings.max_held_out and not work.is_new:
                translator = _measured_if_possible(translator, work, material, settings, threads)
        if given and translator.measurement:
            measurement = replace(translator.measurement, settings=_engine_settings(work))
            translator = replace(translator, measurement=measurement)
        _save(work, inputs, translator, memory)
        work.record(MODEL, file_fingerprint(work / MODEL) if is_sample else "", {})
    return translator


def word_translate(
    work_dir: PathLike,
    headword: str,
    sentences: Iterable[str],
    abstain: bool = False,
    engine: SupportsTranslate | None = None,
    ask_engine: bool = True,
) -> list[Answer]:
    """Chooses the English of `headword` in each sentence, and raises if a sentence lacks the word.

    To load the model once, or to carry on past such a sentence, use `open_word_translator`.
    """
    questions = [Question(headword, sentence) for sentence in strings(sentences, "sentences")]
    translator, answers = open_word_translator(work_dir), []
    translator.known(headword)
    with measured_engine(work_dir, translator, engine, ask_engine) as opened:
        found = translator.translate_all(questions, abstain=abstain, engine=opened)
        for index, answer in enumerate(found):
            if isinstance(answer, ClassdictError):
                raise ClassdictError(f"sentences[{index}]: {answer}")
            answers.append(answer)
    return answers


def word_evaluate(
    work_dir: PathLike,
    test: PathLike,
    encoding: str = "",
    engine: SupportsTranslate | None = None,
    ask_engine: bool = True,
) -> WordReport:
    """Measures the work directory's word model on a table of test items."""
    translator = open_word_translator(work_dir)
    if not (items := list(read_items(as_path(test, "test"), encoding))):
        raise InputError(test, "has no test items")
    with measured_engine(work_dir, translator, engine, ask_engine) as opened:
        return evaluate_items(translator, items, opened)


@contextmanager
def measured_engine(
    work_dir: PathLike, model: WordTranslator, own: SupportsTranslate | None, is_wanted: bool
) -> Iterator[Engine | None]:
    """The engine that `word_train` measured, if it is wanted and is still there."""
    measurement = model.measurement
    if not (is_wanted and measurement and model.engine_weights):
        yield None
        return
    work = WorkDir(work_dir, own)
    # These come from a file, so unlike the user's own flags they give no consent to run a program.
    work.settings = work.settings.changed(measurement.settings)
    with ExitStack() as stack:
        try:
            engine = stack.enter_context(_opened(work, 0))
        except ClassdictError as error:
            _log.warning("The word model does without the engine: %s", error)
            engine = None
        if engine and engine.identity != measurement.engine:
            _log.warning("The engine has changed since `word_train`, so it is not asked.")
            engine = None
        elif engine and engine_spec(work).is_external:
            _log.info("Each sentence may be sent to %s; --noask_engine sends none.", _name(work))
        yield engine


@contextmanager
def _opened(work: WorkDir, threads: int) -> Iterator[Engine]:
    for stage in reversed(engine_spec(work).stages):
        work.require(stage, "run")
    require_real_engine(work)
    with open_engine(work, threads) as engine:
        yield engine


def _name(work: WorkDir) -> str:
    return work.settings.hosted.engine_url or "the engine"


def _engine_settings(work: WorkDir) -> dict[str, Any]:
    return plain_values(*(g for g in work.settings.groups() if type(g) in _ENGINE_GROUPS))


def _measured_if_possible(
    model: WordTranslator, work: WorkDir, material: Material, settings: WordSettings, threads: int
) -> WordTranslator:
    """The user has not named this engine, so it must neither cost money nor lose the model."""
    try:
        if engine_spec(work).is_external and not material.held_out:
            _log.info("The engine is sent nothing. To measure it, give its flags or --held_out.")
            return model
        with _opened(work, threads) as engine:
            return _measured(model, work, engine, material, settings, threads)
    except ClassdictError as error:
        _log.warning("The engine was not measured: %s", error)
        return model


def _measured(
    model: WordTranslator,
    work: WorkDir,
    engine: Engine,
    material: Material,
    settings: WordSettings,
    threads: int,
) -> WordTranslator:
    """The saved model learns from everything. A second one, which does not, is measured."""
    pairs = material.held_out or measuring.spare_sentences(material, _learnt(work), settings.seed)
    held = measuring.held_out_uses(pairs, list(model.headwords), settings.max_held_out)
    measurement = None
    if len(held) >= measuring.FEWEST_USES:
        sentences = {one.use.sentence for one in held}
        calls = most_calls(engine)
        _log.info(
            "Measuring %s on held-out sentences: it is sent at most %d (%d characters)",
            _name(work),
            calls * len(sentences),
            calls * sum(map(len, sentences)),
        )
        rest = measuring.without(material, held)
        try:
            trial = model if rest == material else train_translator(rest, settings, threads)[0]
        except ClassdictError as error:
            cause = "no example is left without the held-out sentences; give others as --held_out"
            raise ClassdictError(cause) from error
        measurement = measuring.measure(trial, engine, held)
    if not measurement:
        _log.warning("Too few sentences can be held out to measure the engine; give --held_out.")
    return replace(model, measurement=measurement)


def _learnt(work: WorkDir) -> set[str]:
    """The sentences that the engine is known to have been trained on."""
    from classdict_tf.corpus.parallel_corpus import ParallelCorpus

    if not trains_engine(work):
        return set()
    withheld = {example.ja for example in read_examples(work / workdir.EXAMPLES)}
    return {pair.ja for pair in ParallelCorpus.load(work / workdir.TOKENS).pairs} - withheld


def _save(work: WorkDir, inputs: WordInputs, translator: WordTranslator, memory: Memory) -> None:
    path = work / MEMORY
    is_edited = path.exists() and file_fingerprint(path) != work.key_of(MEMORY)
    with quoting(*(value for value in vars(inputs).values() if isinstance(value, Path))):
        save_translator(work / MODEL, translator)
        if is_edited:
            _log.info("%s has been edited, so it stays as it is; --memory reads it", path)
            return
        write_memory(path, memory)
    work.record(MEMORY, file_fingerprint(path), {})


def _is_from_sample(work: WorkDir) -> bool:
    return work.key_of(MODEL) == file_fingerprint(work / MODEL)
