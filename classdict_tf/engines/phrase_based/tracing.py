"""From a hypothesis of the lattice to its words, their origins and its feature values."""

from typing import NamedTuple

import numpy as np

from classdict_tf.engines.phrase_based import moses_ini as feature
from classdict_tf.engines.phrase_based.language_model import lm_step
from classdict_tf.engines.phrase_based.options import COPIED, UNKNOWN_COST, Options, Scorer
from classdict_tf.engines.phrase_based.phrase_table import LINK_WIDTH
from classdict_tf.engines.phrase_based.search import Lattice, orientation
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.compiled import inline


class Outputs(NamedTuple):
    """The translations of a Batch, end to end."""

    counts: Array  # [sentences]: how many hypotheses each one has.
    scores: Array  # [hypotheses]
    features: Array  # [hypotheses, features]
    ends: Array  # [hypotheses + 1]: where each one's words start, and the last one's end.
    words: Array  # int32: ids in the phrase table, or ~i for the Batch's extra word i.
    origins: Array  # int32 [words, 3]: as in `Hypothesis`.


def new_outputs(sentences: int, hypotheses: int, words: int, features: int) -> Outputs:
    return Outputs(
        np.zeros(sentences, np.int64),
        np.empty(hypotheses),
        np.zeros((hypotheses, features)),
        np.zeros(hypotheses + 1, np.int64),
        np.empty(words, np.int32),
        np.empty((words, 3), np.int32),
    )


@inline
def _count_phrase(
    scorer: Scorer, found: Options, lattice: Lattice, at: int, features: Array
) -> None:
    """Adds the features of a hypothesis's last phrase, all but the language model's."""
    new = lattice.hypotheses[at]
    old, option, table = lattice.hypotheses[new.previous], found.options[new.option], scorer.table
    features[feature.UNKNOWN_WORDS] += UNKNOWN_COST * (option.row == COPIED)
    features[feature.WORDS] -= option.count
    features[feature.PHRASES] += 1
    features[feature.DISTORTION] -= abs(new.start - old.end)
    way = orientation(old.start + 0, old.end + 0, new.start + 0, new.end + 0)
    if option.row >= 0:
        features[feature.REORDERING + way] += table.reordering[option.row, way]
        for column in range(table.scores.shape[1]):
            features[feature.TRANSLATION + column] += table.scores[option.row, column]
    row = found.options[old.option].row if old.previous >= 0 else COPIED
    if row >= 0:
        features[feature.REORDERING + 3 + way] += table.reordering[row, 3 + way]


@inline
def trace(
    scorer: Scorer, found: Options, lattice: Lattice, last: int, out: Outputs, number: int
) -> None:
    """Writes out hypothesis `last` of the lattice as output `number`."""
    # The back-pointers are followed twice: to count words and features, then to write the words.
    features, at, end = out.features[number], last, out.ends[number]
    while lattice.hypotheses[at].previous >= 0:
        _count_phrase(scorer, found, lattice, at, features)
        end += found.options[lattice.hypotheses[at].option].count
        at = lattice.hypotheses[at].previous + 0
    out.ends[number + 1], at = end, last
    while lattice.hypotheses[at].previous >= 0:
        new = lattice.hypotheses[at]
        option = found.options[new.option]
        links = scorer.table.links[option.row] if option.row >= 0 else 0
        for index in range(option.count - 1, -1, -1):
            end -= 1
            out.words[end] = option.first + index
            bits = links >> index * LINK_WIDTH & (1 << LINK_WIDTH) - 1 if links else -1
            out.origins[end, 0], out.origins[end, 1], out.origins[end, 2] = new.start, new.end, bits
        at = new.previous + 0

    # So far `out.words` has indices into `found.words`. This scores them and makes them word ids.
    state = scorer.lm.edges[0]
    for position in range(end, out.ends[number + 1] + 1):
        lm_word = scorer.lm.edges[1]
        if position < out.ends[number + 1]:
            word = found.words[out.words[position]]
            out.words[position], lm_word = word.output, word.lm_word + 0
        gained, state = lm_step(scorer.lm, found.cache, state, lm_word)
        features[feature.LANGUAGE_MODEL] += gained
    out.scores[number] = lattice.hypotheses[last].score
