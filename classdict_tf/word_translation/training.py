"""Training a word translator."""

import warnings
from collections import Counter
from functools import partial
from statistics import fmean
from typing import NamedTuple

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


class _Methods(NamedTuple):
    agreement: Agreement
    classifier: PaperClassifier | RidgeClassifier
    accuracies: dict[str, float]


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

        def train_headword(headword: str) -> HeadwordModel:
            found = gathered[headword]
            methods = train(headword, found)
            return HeadwordModel(
                methods.agreement,
                methods.classifier,
                senses={sense.id: sense.english for sense in found.senses},
                most_frequent=found.classes[0],
                sources=dict(Counter(example.source.value for example in found.examples)),
                accuracies=methods.accuracies,
                usage=train_usage(
                    pairs[headword], found.examples, found.classes, vectors, settings.seed
                ),
            )

        jobs = map_threads(train_headword, gathered, threads)
        models = dict(zip(gathered, progress(jobs, "headwords", len(gathered)), strict=True))
    memory = {headword: found.senses for headword, found in gathered.items()}
    return WordTranslator(settings.model, models, vectors, candidates), memory


def _train_paper(
    text: Background, candidates: Candidates, settings: WordSettings, headword: str, found: Gathered
) -> _Methods:
    trainer = PaperTrainer(headword, found.examples, found.classes, text, candidates)
    patterns = [Pattern.of(headword, sense) for sense in found.senses]
    classifier, accuracies = trainer.train(settings)
    return _Methods(Agreement(headword, patterns, settings.threshold), classifier, accuracies)


def _train_default(
    statistics: WordStatistics,
    vectors: WordVectors,
    encoder: Encoder | None,
    headword: str,
    found: Gathered,
) -> _Methods:
    examples, classes = found.examples, found.classes
    associations = statistics.associations(headword, classes)
    classifier, left_out = train_ridge(examples, classes, vectors, associations, encoder)
    guesses = [classes[index] for index in left_out.argmax(axis=1)]
    patterns = [Pattern.of(headword, sense) for sense in found.senses]
    patterns = trusted_patterns(headword, patterns, examples, guesses)
    accuracy = fmean(
        1 if guesses[i] == examples[i].english else 0 for i in validation_indices(examples)
    )
    accuracies = {classifier.learner: accuracy} if len(examples) > 1 else {}
    return _Methods(Agreement(headword, patterns, allows_gaps=False), classifier, accuracies)
