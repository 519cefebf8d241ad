"""Two files that match line by line."""

import math
from collections.abc import Sequence
from pathlib import Path
from statistics import pstdev

from classdict_tf.errors import InputError

_TELLING_PAIRS = 20  # The lengths of fewer pairs cannot show how they line up.
_SAMPLED_PAIRS = 500
_CLEARLY = 0.8  # One pairing is better if its length ratios vary by this share of the other's.
_NOISY = 10  # With this many empty lines, a corpus is taken to have gaps and not slips.


def check_alignment(paths: Sequence[Path], ja: Sequence[str], en: Sequence[str]) -> None:
    """Raises if the counts differ, or if a stray blank line may have shifted the pairs."""
    if any(map(str.strip, [*ja[len(en) :], *en[len(ja) :]])):  # Blank lines may end either.
        cause = f"has {len(ja)} lines, but {paths[1]} has {len(en)}; they must match line by line"
        raise InputError(paths[0], cause)
    # Each line that is blank in one file alone, with 1 for the Japanese and -1 for the English.
    gaps = [
        (index, 1 if e.strip() else -1)
        for index, (j, e) in enumerate(zip(ja, en, strict=False))
        if bool(j.strip()) != bool(e.strip())
    ]
    ends = [index for index, _ in gaps[1:]] + [min(len(ja), len(en))]
    is_balanced = len(gaps) < _NOISY and not sum(side for _, side in gaps)
    total = 0
    for (start, side), end in zip(gaps, ends, strict=False):
        total += side
        lines = range(start + 1, min(end, start + 1 + _SAMPLED_PAIRS))
        given = _spread(ja, en, lines, 0)
        shifted = min(_spread(ja, en, lines, shift) for shift in {side, total or side})
        if len(lines) >= _TELLING_PAIRS and min(given, shifted) < _CLEARLY * max(given, shifted):
            is_shifted = shifted < given
        else:
            is_shifted = is_balanced and bool(total)
        if is_shifted:
            blank, other = paths if side > 0 else paths[::-1]
            cause = (
                f"is blank where {other} is not, and the pairs from here to line {end + 1} seem "
                "shifted; remove the stray blank lines, or blank both sides of a pair to skip it"
            )
            raise InputError(blank, cause, start + 1)


def _spread(ja: Sequence[str], en: Sequence[str], lines: range, shift: int) -> float:
    """How much the ratio of lengths varies if the English is `shift` lines ahead."""
    pairs = ((ja[i], en[i - shift]) for i in lines if 0 <= i - shift < len(en))
    return pstdev([math.log(len(j) / len(e)) for j, e in pairs if j and e] or [0])
