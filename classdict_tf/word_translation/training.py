"""Training a word translator."""

import dataclasses
import warnings
from collections import Counter
from functools import partial

import numpy as np
import scipy.linalg  # noqa: F401 (its BLAS can be limited only once it is loaded)
from threadpoolctl import threadpool_limits

from classdict_tf.errors import ClassdictError
from classdict_tf.runtime.parallel import map_threads, progress
from classdict_tf.settings.words import WordSettings
from classdict_tf.word_translation.agreement import Agreement, Pattern
from classdict_tf.word_translation.background import Background
from classdict_tf.word_translation.encoder import Encoder
from classdict_tf.word_translation.example_sets import Candidates, translation_candidates
from classdict_tf.word_translation.examples import validation_indices
from classdict_tf.word_translation.gathering import Gathered, Material, gather
from classdict_tf.word_translation.memory import Memory
from classdict_tf.word_translation.paper import PaperClassifier, PaperTrainer
from classdict_tf.word_translation.ridge import RidgeClassifier, train_ridge
from classdict_tf.word_translation.translator import HeadwordModel, WordTranslator
from classdict_tf.word_translation.trust import trusted_patterns
from classdict_tf.word_translation.usage import train_usage
from classdict_tf.word_translation.vectors import WordStatistics, WordVectors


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
