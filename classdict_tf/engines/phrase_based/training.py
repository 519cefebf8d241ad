"""Training the built-in engine, from tokenised pairs to a folder that Moses can load too."""

import dataclasses
import logging
from pathlib import Path

import numpy as np

from classdict_tf.alignment.aligner import alignable
from classdict_tf.alignment.links import Alignment
from classdict_tf.arrays import Array
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.engines.escaping import escape
from classdict_tf.engines.phrase_based.arpa import write_arpa
from classdict_tf.engines.phrase_based.kneser_ney import estimate
from classdict_tf.engines.phrase_based.loading import save_compiled
from classdict_tf.engines.phrase_based.model import Model
from classdict_tf.engines.phrase_based.moses_ini import MosesIni, write_ini
from classdict_tf.engines.phrase_based.phrase_scoring import build_phrase_table
from classdict_tf.engines.phrase_based.table_files import write_tables
from classdict_tf.engines.phrase_based.tuning import tune
from classdict_tf.errors import ClassdictError
from classdict_tf.settings import MtTraining

_MAX_TUNING_LENGTH = 40  # Tokens. Longer sentences would take most of tuning's time.
_TUNING_SHARE = 0.05  # A small corpus can spare no more of its pairs.
_log = logging.getLogger(__name__)


def train_model(
    corpus: ParallelCorpus,
    alignment: Alignment,
    withheld: Array,
    folder: Path,
    settings: MtTraining = MtTraining(),
    seed: int = 1,
    threads: int = 0,
) -> None:
    """Writes `folder/moses.ini` and its files. The pairs in `withheld` are left out of them."""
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

    source, target = ja.take(training), en.take(training)
    phrases = build_phrase_table(
        source,
        target,
        alignment.take(training),
        settings.max_phrase_length,
        threads,
        is_refined=True,
    )
    if not len(phrases.links):
        raise ClassdictError("the corpus gave no phrase pairs; use a larger corpus")
    ngrams = estimate(target, settings.lm_order)

    folder.mkdir()
    reordering = folder / "reordering-table.gz"
    ini = MosesIni(
        folder / "phrase-table.gz",
        reordering,
        folder / "lm.arpa.gz",
        distortion_limit=settings.distortion_limit,
    )
    write_tables(phrases, ini.phrase_table, reordering, threads)
    write_arpa(ngrams, ini.language_model)
    model = Model.build(phrases, ngrams, ini)
    del phrases, ngrams
    weights = tune(
        model, list(ja.take(tuning)), list(en.take(tuning)), settings.tuning_rounds, threads
    )
    write_ini(dataclasses.replace(ini, weights=tuple(weights.tolist())), folder / "moses.ini")
    save_compiled(model.weighted(weights, threads=threads), folder / "moses.ini")
