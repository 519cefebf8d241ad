"""RIBES (Isozaki et al. 2010), with the values of NTT's script 1.03.1.

RIBES = NKT × precision^alpha × brevity^beta. Equation 2 of Takai et al. is this with beta = 0.
"""

import math
from collections.abc import Sequence
from pathlib import Path

from classdict_tf.errors import InputError
from classdict_tf.formats.encodings import read_lines
from classdict_tf.settings import Ribes

Words = Sequence[str]


def ribes(reference: Words, hypothesis: Words, settings: Ribes = Ribes()) -> float:
    """The score of one tokenised hypothesis, from 0 to 1. Words are compared as they are given."""
    order = _reference_positions(reference, hypothesis)
    if len(order) >= 2:
        ascending = sum(a < b for index, a in enumerate(order, 1) for b in order[index:])
        kendall = ascending / math.comb(len(order), 2)
    elif len(order) == len(reference) == 1:
        kendall = 1.0
    else:
        return 0.0
    precision = len(order) / len(hypothesis)
    brevity = min(1.0, math.exp(1 - len(reference) / len(hypothesis)))
    return float(kendall * precision**settings.ribes_alpha * brevity**settings.ribes_beta)


def line_ribes(references: Sequence[str], hypothesis: str, settings: Ribes = Ribes()) -> float:
    """As the script scores a line: lower-cased, split at spaces, against its best reference."""
    words = hypothesis.lower().split()
    return max(ribes(line.lower().split(), words, settings) for line in references)


def file_ribes(
    references: Sequence[Path], hypothesis: Path, settings: Ribes = Ribes()
) -> list[float]:
    """The score of each line. A corpus's RIBES is their mean."""
    lines = list(read_lines(hypothesis))
    if not lines:
        raise InputError(hypothesis, "is empty")
    columns = [list(read_lines(path)) for path in references]
    for path, column in zip(references, columns, strict=True):
        if len(column) != len(lines):
            raise InputError(path, f"has {len(column)} lines, but {hypothesis} has {len(lines)}")
        if blank := [number for number, line in enumerate(column, 1) if not line.strip()]:
            raise InputError(path, "a reference cannot be empty", blank[0])
    return [line_ribes(row, line, settings) for line, *row in zip(lines, *columns, strict=True)]


def _reference_positions(reference: Words, hypothesis: Words) -> list[int]:
    """Where in the reference each word of the hypothesis belongs, if that can be told."""
    in_reference, in_hypothesis = _places(reference), _places(hypothesis)
    order = []
    for index, word in enumerate(hypothesis):
        there, here = in_reference.get(word), in_hypothesis[word]
        if there is None:
            continue
        if len(there) == len(here) == 1:
            order.append(there[0])
            continue
        # The narrowest context that is unique on both sides decides; the left one on a tie.
        contexts = [_context(reference, hypothesis, index, there, here, step) for step in (-1, 1)]
        if found := [context for context in contexts if context]:
            order.append(min(found, key=lambda context: context[0])[1])
    return order


def _places(words: Words) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for index, word in enumerate(words):
        places.setdefault(word, []).append(index)
    return places


def _context(
    reference: Words, hypothesis: Words, index: int, there: list[int], here: list[int], step: int
) -> tuple[int, int] | None:
    """Grows a word's context in the direction `step` until it is unique in both sentences.

    `there` and `here` are the word's positions in the reference and in the hypothesis. Returns the
    context's width and the word's position in the reference, or None if no context is unique.
    """
    shift = step
    while there and 0 <= index + shift < len(hypothesis):
        word = hypothesis[index + shift]
        there = [
            p for p in there if 0 <= p + shift < len(reference) and reference[p + shift] == word
        ]
        here = [
            p for p in here if 0 <= p + shift < len(hypothesis) and hypothesis[p + shift] == word
        ]
        if len(there) == len(here) == 1:
            return abs(shift), there[0]
        shift += step
    return None
