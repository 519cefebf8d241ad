"""Warning of a stand-in that the engine often loses."""

import logging
from collections.abc import Mapping
from typing import Any

import numpy as np

from classdict_tf import workdir
from classdict_tf.formats.records import Example, read_names
from classdict_tf.labelling.stand_ins import rivals, try_stand_ins
from classdict_tf.pipeline.engines import open_engine, stored_classes
from classdict_tf.text.spans import Span
from classdict_tf.workdir import WorkDir

_OFTEN = 0.1
_TRIALS = 30
_log = logging.getLogger(__name__)


def advise_on_stand_ins(work: WorkDir, labels: Mapping[str, Any], threads: int) -> None:
    """`labels` are the dataset's features."""
    shares = labels["retried"].mean(axis=0)
    if shares.max() < _OFTEN:
        return
    rows = np.unique(np.linspace(0, len(labels["name"]) - 1, _TRIALS, dtype=int))
    keys = "sentence", "reference", "name_start", "name_end", "name_en"
    examples = [
        Example(ja.decode(), en.decode(), Span(start, end), name.decode())
        for ja, en, start, end, name in zip(
            *(labels[key][rows].tolist() for key in keys), strict=True
        )
    ]
    names = read_names(work / workdir.NAMES)
    with open_engine(work, threads) as engine:
        for word_class, share in zip(stored_classes(work), shares, strict=True):
            if share < _OFTEN:
                continue
            others = rivals(word_class, names)
            trials = try_stand_ins(engine, others, examples) if others else []
            offer = "Try another word in --classes"
            if (best := min(trials, key=lambda t: t.lost, default=None)) and best.lost < share / 2:
                offer = (
                    f"It lost {best.stand_in.ja} ({best.stand_in.en}) in {best.lost:.0%} of "
                    f"{len(examples)}: make that the class's first row in --classes"
                )
            first = word_class.stand_ins[0]
            _log.warning(
                "  The engine lost %s (%s), the stand-in of %s, in %.0f%% of sentences. %s",
                *(first.ja, first.en, word_class.name, 100 * share, offer),
            )
