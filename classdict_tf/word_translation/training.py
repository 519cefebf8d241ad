"""Training a word translator."""

import dataclasses
import logging
import warnings
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Unpack

import numpy as np
import scipy.linalg  # noqa: F401 (its BLAS can be limited only once it is loaded)
from threadpoolctl import threadpool_limits

from classdict_tf.arguments import PathLike
from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.files import file_fingerprint
from classdict_tf.parallel import map_threads, progress
from classdict_tf.settings.groups import takes_settings
from classdict_tf.settings.keywords import WordKeywords
from classdict_tf.word_translation.agreement import Agreement, Pattern
from classdict_tf.word_translation.background import Background
from classdict_tf.word_translation.encoder import Encoder
from classdict_tf.word_translation.example_sets import Candidates, translation_candidates
from classdict_tf.word_translation.examples import validation_indices
from classdict_tf.word_translation.gathering import Gathered, Material, gather
from classdict_tf.word_translation.memory import Memory, write_memory
from classdict_tf.word_translation.model_file import MODEL
from classdict_tf.word_translation.paper import PaperClassifier, PaperTrainer
from classdict_tf.word_translation.ridge import RidgeClassifier, train_ridge
from classdict_tf.word_translation.settings import WordInputs, WordSettings
from classdict_tf.word_translation.storage import MEMORY, save_translator
from classdict_tf.word_translation.translator import HeadwordModel, WordTranslator
from classdict_tf.word_translation.trust import trusted_patterns
from classdict_tf.word_translation.usage import train_usage
from classdict_tf.word_translation.vectors import WordStatistics, WordVectors
from classdict_tf.workdir import WorkDir

SAMPLE_MEMORY = Path(__file__).resolve().parents[1] / "sample" / "word_memory.xml"
_log = logging.getLogger(__name__)


@takes_settings(WordInputs, WordSettings)
def word_train(
    work_dir: PathLike,
    inputs: WordInputs = WordInputs(),
    settings: WordSettings = WordSettings(),
    threads: int = 0,
    **keywords: Unpack[WordKeywords],
) -> WordTranslator:
    """Trains a word translation model, and saves it together with the completed memory.

    Inputs and settings may be keyword arguments, such as `memory="memory.xml"`, or fields of
    `inputs` and `settings`. With no inputs, the sample memory is used.
    """
    inputs, settings = inputs.updated(keywords), settings.updated(keywords)
    is_sample = inputs == WordInputs()
    if is_sample:
        _log.info("no inputs were given, so this trains on the sample memory")
        inputs = WordInputs(memory=SAMPLE_MEMORY)
    material, work = Material.read(inputs), WorkDir(work_dir)
    with work.locked():
        work.claim([MODEL, MEMORY])
        if is_sample and (work / MODEL).exists() and not _is_from_sample(work):
            cure = "give its inputs again, such as --memory, or use another --work_dir"
            raise InputError(work / MODEL, f"would be replaced by the sample's model; {cure}")
        translator, memory = train_translator(material, settings, threads)
        save_translator(work / MODEL, translator)
        work.record(MODEL, file_fingerprint(work / MODEL) if is_sample else "", {})
        path = work / MEMORY
        if path.exists() and file_fingerprint(path) != work.key_of(MEMORY):
            _log.info("%s has been edited, so it stays as it is; --memory reads it", path)
        else:
            write_memory(path, memory)
            work.record(MEMORY, file_fingerprint(path), {})
    return translator


def _is_from_sample(work: WorkDir) -> bool:
    return work.key_of(MODEL) == file_fingerprint(work / MODEL)


def train_translator(
    material: Material, settings: WordSettings = WordSettings(), threads: int = 0
) -> tuple[WordTranslator, Memory]:
    """Returns the translator, and the memory with its English headwords filled in."""
    if settings.encoder and settings.model == "paper":
        raise ClassdictError("the paper's model has no encoder; leave out --encoder or --model")
    encoder = Encoder.named(settings.encoder) if settings.encoder else None
    gathered, text = gather(material, settings, threads)
    # Headwords are trained in parallel, so more threads inside BLAS would only compete.
    with threadpool_limits(1), warnings.catch_warnings():
        # A memory may well have a class for each example, which scikit-learn warns about.
        warnings.filterwarnings("ignore", "The number of unique classes")
        vectors, candidates = WordVectors([], np.zeros((0, 0))), {}
        if settings.model == "paper":
            candidates = translation_candidates(material.lexicon)
            train = partial(_train_paper, text, candidates, settings)
        else:
            statistics = WordStatistics(text)
            vectors = statistics.vectors(settings.seed)
            train = partial(_train_default, statistics, vectors, encoder)
        pairs = text.in_corpus

        def train_both(headword: str) -> HeadwordModel:
            found = gathered[headword]
            usage = train_usage(
                pairs[headword], found.examples, found.classes, vectors, settings.seed
            )
            return dataclasses.replace(train(headword, found), usage=usage)

        jobs = map_threads(train_both, gathered, threads)
        models = dict(zip(gathered, progress(jobs, "headwords", len(gathered)), strict=True))
    memory = {headword: found.senses for headword, found in gathered.items()}
    return WordTranslator(settings.model, models, vectors, candidates), memory


def _train_paper(
    text: Background, candidates: Candidates, settings: WordSettings, headword: str, found: Gathered
) -> HeadwordModel:
    trainer = PaperTrainer(headword, found.examples, found.classes, text, candidates)
    patterns = [Pattern.of(headword, sense) for sense in found.senses]
    agreement = Agreement(headword, patterns, settings.threshold)
    return _headword_model(found, agreement, *trainer.train(settings))


def _train_default(
    statistics: WordStatistics,
    vectors: WordVectors,
    encoder: Encoder | None,
    headword: str,
    found: Gathered,
) -> HeadwordModel:
    examples, classes = found.examples, found.classes
    associations = statistics.associations(headword, classes)
    classifier, left_out = train_ridge(examples, classes, vectors, associations, encoder)
    guesses = [classes[index] for index in left_out.argmax(axis=1)]
    patterns = [Pattern.of(headword, sense) for sense in found.senses]
    patterns = trusted_patterns(headword, patterns, examples, guesses)
    accuracy = float(
        np.mean([guesses[i] == examples[i].english for i in validation_indices(examples)])
    )
    accuracies = {classifier.learner: accuracy} if len(examples) > 1 else {}
    agreement = Agreement(headword, patterns, allows_gaps=False)
    return _headword_model(found, agreement, classifier, accuracies)


def _headword_model(
    found: Gathered,
    agreement: Agreement,
    classifier: PaperClassifier | RidgeClassifier,
    accuracies: dict[str, float],
) -> HeadwordModel:
    senses = {sense.id: sense.english for sense in found.senses}
    sources = dict(Counter(example.source.value for example in found.examples))
    return HeadwordModel(agreement, classifier, senses, found.classes[0], sources, accuracies)
