"""Training the built-in engine, from tokenised pairs to a folder that Moses can load too."""

import dataclasses
import logging
from pathlib import Path
from typing import NamedTuple

import numpy as np

from classdict_tf.alignment.aligner import alignable
from classdict_tf.alignment.links import Alignment
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.engines.escaping import escape
from classdict_tf.engines.phrase_based.arpa import write_arpa
from classdict_tf.engines.phrase_based.kneser_ney import NgramModel, estimate
from classdict_tf.engines.phrase_based.loading import save_compiled
from classdict_tf.engines.phrase_based.model import Model
from classdict_tf.engines.phrase_based.moses_ini import MosesIni, write_ini
from classdict_tf.engines.phrase_based.phrase_scoring import build_phrase_table
from classdict_tf.engines.phrase_based.phrase_table import PhraseTable
from classdict_tf.engines.phrase_based.table_files import write_tables
from classdict_tf.engines.phrase_based.tuning import tune
from classdict_tf.errors import ClassdictError
from classdict_tf.runtime.arrays import Array
from classdict_tf.settings import MtTraining
from classdict_tf.text.sentences import Sentences

_MAX_TUNING_LENGTH = 40  # Tokens. Longer sentences would take most of tuning's time.
_TUNING_SHARE = 0.05  # A small corpus can spare no more of its pairs.
_log = logging.getLogger(__name__)


class TrainingData(NamedTuple):
    """Tokens as the model spells them. It holds no raw text, so the corpus's memory can go."""

    source: Sentences
    target: Sentences
    alignment: Alignment
    tuning_sources: list[list[str]]
    tuning_references: list[list[str]]


def training_data(
    corpus: ParallelCorpus,
    alignment: Alignment,
    withheld: Array,
    settings: MtTraining = MtTraining(),
    seed: int = 1,
) -> TrainingData:
    """Splits the pairs that `withheld` does not mark into those to train on and to tune on."""
    ja = corpus.ja.rewritten(escape)
    en = corpus.en.rewritten(lambda word: escape(word.lower()))
    usable = ~withheld & alignable(ja, en)
    short = np.flatnonzero(usable & (ja.lengths <= _MAX_TUNING_LENGTH))
    count = min(settings.tuning_pairs, int(_TUNING_SHARE * len(short)))
    tuning = np.random.default_rng(seed).choice(short, count, replace=False)
    training = np.flatnonzero(usable & ~corpus.sharing_a_side_with(corpus.pairs[i] for i in tuning))
    if not len(training):
        raise ClassdictError("no sentence pair is left to train the engine on; use a larger corpus")
    _log.info(
        "  %d pairs to train on, %d to tune on, %d withheld", len(training), count, withheld.sum()
    )
    held_out = list(ja.take(tuning)), list(en.take(tuning))
    return TrainingData(ja.take(training), en.take(training), alignment.take(training), *held_out)


def train_model(
    data: TrainingData, folder: Path, settings: MtTraining = MtTraining(), threads: int = 0
) -> None:
    """Writes `folder/moses.ini` and its files."""
    folder.mkdir()
    files = folder / "phrase-table.gz", folder / "reordering-table.gz", folder / "lm.arpa.gz"
    ini = MosesIni(*files, distortion_limit=settings.distortion_limit)
    model = Model.build(
        _write_phrases(data, *files[:2], settings, threads),
        _write_ngrams(data.target, ini.language_model, settings),
        ini,
    )
    sentences = data.tuning_sources, data.tuning_references
    weights = tune(model, *sentences, settings.tuning_rounds, threads)
    write_ini(dataclasses.replace(ini, weights=tuple(weights.tolist())), folder / "moses.ini")
    save_compiled(model.weighted(weights, threads=threads), folder / "moses.ini")


def _write_phrases(
    data: TrainingData, path: Path, reordering: Path, settings: MtTraining, threads: int
) -> PhraseTable:
    longest = settings.max_phrase_length
    phrases = build_phrase_table(
        data.source, data.target, data.alignment, longest, threads, is_refined=True
    )
    if not len(phrases.links):
        raise ClassdictError("the corpus gave no phrase pairs; use a larger corpus")
    write_tables(phrases, path, reordering, threads)
    return dataclasses.replace(phrases, counts=None)  # They are large, and only the file has them.


def _write_ngrams(text: Sentences, path: Path, settings: MtTraining) -> NgramModel:
    ngrams = estimate(text, settings.lm_order)
    write_arpa(ngrams, path)
    return ngrams
