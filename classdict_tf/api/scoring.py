"""`ribes`: scoring a file of translations."""

import os
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple, Unpack

from classdict_tf.errors import ArgumentError
from classdict_tf.metrics.ribes import file_ribes
from classdict_tf.runtime.arguments import PathLike, as_path
from classdict_tf.settings import Ribes
from classdict_tf.settings.groups import takes_settings
from classdict_tf.settings.keywords import RibesKeywords


class RibesScores(NamedTuple):
    mean: float  # The score of the whole file.
    per_sentence: list[float]


@takes_settings(Ribes)
def ribes(
    reference: PathLike | Sequence[PathLike],
    hypothesis: PathLike,
    **settings: Unpack[RibesKeywords],
) -> RibesScores:
    """Scores a file of tokenised translations against one or several files of references."""
    references = [reference] if isinstance(reference, str | os.PathLike) else reference
    if not references:
        raise ArgumentError("reference must name at least one file")
    scores = file_ribes(
        [as_path(path, "reference") for path in references],
        as_path(hypothesis, "hypothesis"),
        Ribes(**settings),
    )
    return RibesScores(fmean(scores), scores)
