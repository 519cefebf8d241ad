"""Training a word translator."""

import logging
import os
import warnings
from collections import Counter
from pathlib import Path

import numpy as np

from classdict_tf.files import file_fingerprint
from classdict_tf.parallel import map_threads, progress
from classdict_tf.word_translation.agreement import Agreement, Pattern
from classdict_tf.word_translation.background import Background
from classdict_tf.word_translation.example_sets import translation_candidates
from classdict_tf.word_translation.examples import judges
from classdict_tf.word_translation.gathering import Gathered, Material, gather
from classdict_tf.word_translation.lexicon import Lexicon
from classdict_tf.word_translation.memory import Memory, write_memory
from classdict_tf.word_translation.paper import PaperClassifier, PaperTrainer
from classdict_tf.word_translation.ridge import RidgeClassifier, train_ridge
from classdict_tf.word_translation.settings import WordInputs, WordSettings
from classdict_tf.word_translation.storage import MEMORY, MODEL, save_translator
from classdict_tf.word_translation.translator import HeadwordModel, WordTranslator
from classdict_tf.word_translation.trust import trusted_patterns
from classdict_tf.word_translation.vectors import WordStatistics, WordVectors
from classdict_tf.workdir import WorkDir

SAMPLE_MEMORY = Path(__file__).resolve().parents[1] / "sample" / "word_memory.xml"
_log = logging.getLogger(__name__)


def word_train(
    work_dir: str | os.PathLike[str],
    inputs: WordInputs = WordInputs(),
    settings: WordSettings = WordSettings(),
    threads: int = 0,
) -> WordTranslator:
    """Saves the model, and the memory with its English headwords. With no inputs: the sample."""
    if inputs == WordInputs():
        _log.info("no inputs were given, so this trains on the sample memory")
        inputs = WordInputs(memory=SAMPLE_MEMORY)
    material, work = Material.read(inputs), WorkDir(work_dir)
    with work.locked():
        work.claim([MODEL, MEMORY])
        translator, memory = train_translator(material, settings, threads)
        save_translator(work / MODEL, translator)
        path = work / MEMORY
        if path.exists() and file_fingerprint(path) != work.key_of(MEMORY):
            _log.info("%s has been edited, so it stays as it is; --memory reads it", path)
        else:
            write_memory(path, memory)
            work.record(MEMORY, file_fingerprint(path), {})
    return translator


def train_translator(
    material: Material, settings: WordSettings = WordSettings(), threads: int = 0
) -> tuple[WordTranslator, Memory]:
    """Also returns the memory as it was completed or built."""
    gathered, text = gather(material, settings, threads)
    memory = {headword: found.senses for headword, found in gathered.items()}
    if settings.model == "paper":
        return train_paper(gathered, text, material.lexicon, settings, threads), memory
    return train_default(gathered, text, settings), memory


def train_paper(
    gathered: dict[str, Gathered],
    text: Background,
    lexicon: Lexicon,
    settings: WordSettings,
    threads: int = 0,
) -> WordTranslator:
    from threadpoolctl import threadpool_limits

    candidates = translation_candidates(lexicon)

    def train(headword: str) -> HeadwordModel:
        found = gathered[headword]
        trainer = PaperTrainer(headword, found.examples, found.classes, text, candidates)
        patterns = [Pattern.of(headword, sense) for sense in found.senses]
        agreement = Agreement(headword, patterns, settings.threshold)
        return _headword_model(found, agreement, *trainer.train(settings))

    with warnings.catch_warnings(), threadpool_limits(1):
        # A memory may well have a class for each example, which scikit-learn finds suspicious.
        warnings.filterwarnings("ignore", "The number of unique classes")
        models = progress(map_threads(train, gathered, threads), "headwords", len(gathered))
        headwords = dict(zip(gathered, models, strict=True))
    return WordTranslator("paper", headwords, WordVectors([], np.zeros((0, 0))), candidates)


def train_default(
    gathered: dict[str, Gathered], text: Background, settings: WordSettings
) -> WordTranslator:
    statistics = WordStatistics(text)
    vectors = statistics.vectors(settings.seed)
    headwords = {}
    for headword, found in progress(gathered.items(), "headwords", len(gathered)):
        examples, classes = found.examples, found.classes
        associations = statistics.associations(headword, classes)
        classifier, left_out = train_ridge(examples, classes, vectors, associations)
        guesses = [classes[index] for index in left_out.argmax(axis=1)]
        patterns = [Pattern.of(headword, sense) for sense in found.senses]
        patterns = trusted_patterns(headword, patterns, examples, guesses)
        accuracy = float(np.mean([guesses[i] == examples[i].english for i in judges(examples)]))
        agreement = Agreement(headword, patterns, allows_gaps=False)
        accuracies = {classifier.learner: accuracy} if len(examples) > 1 else {}
        headwords[headword] = _headword_model(found, agreement, classifier, accuracies)
    return WordTranslator("classdict", headwords, vectors, {})


def _headword_model(
    found: Gathered,
    agreement: Agreement,
    classifier: PaperClassifier | RidgeClassifier,
    accuracies: dict[str, float],
) -> HeadwordModel:
    senses = {sense.id: sense.english for sense in found.senses}
    sources = dict(Counter(example.source.value for example in found.examples))
    return HeadwordModel(agreement, classifier, senses, found.classes[0], sources, accuracies)
