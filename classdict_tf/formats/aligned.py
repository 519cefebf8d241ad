"""Checking that two files of a parallel corpus match line by line."""

import math
from collections.abc import Sequence
from pathlib import Path
from statistics import pstdev

from classdict_tf.errors import InputError

_MIN_PAIRS = 20  # With fewer pairs, their lengths cannot show how they line up.
_SAMPLED_PAIRS = 500  # Only this many pairs after each blank line are compared, to save time.
# One pairing is clearly better than another if its spread of length ratios is less than this share
# of the other's.
_CLEAR_SPREAD_RATIO = 0.8
# A corpus with this many blank lines is assumed to have missing translations, not stray lines.
_MAX_STRAY_BLANKS = 10


def check_alignment(paths: Sequence[Path], ja: Sequence[str], en: Sequence[str]) -> None:
    """Raises if the line counts differ, or if a stray blank line seems to have shifted the pairs.

    A sentence and its translation have correlated lengths. After each line that is blank in only
    one file, the pairs as given are compared with the pairs shifted by a line. If the lengths do
    not decide, blank lines that cancel out between the two files are taken for a shift.
    """
    if any(map(str.strip, [*ja[len(en) :], *en[len(ja) :]])):  # Either file may end in blank lines.
        cause = f"has {len(ja)} lines, but {paths[1]} has {len(en)}; they must match line by line"
        raise InputError(paths[0], cause)
    # Each line that is blank in only one file, with 1 if that is the Japanese and -1 if not.
    gaps = [
        (index, 1 if e.strip() else -1)
        for index, (j, e) in enumerate(zip(ja, en, strict=False))
        if bool(j.strip()) != bool(e.strip())
    ]
    ends = [index for index, _ in gaps[1:]] + [min(len(ja), len(en))]
    is_balanced = len(gaps) < _MAX_STRAY_BLANKS and not sum(side for _, side in gaps)
    offset = 0
    for (start, side), end in zip(gaps, ends, strict=False):
        offset += side
        lines = range(start + 1, min(end, start + 1 + _SAMPLED_PAIRS))
        given = _length_ratio_spread(ja, en, lines, 0)
        shifted = min(
            _length_ratio_spread(ja, en, lines, shift) for shift in {side, offset or side}
        )
        if len(lines) >= _MIN_PAIRS and min(given, shifted) < _CLEAR_SPREAD_RATIO * max(
            given, shifted
        ):
            is_shifted = shifted < given
        else:
            is_shifted = is_balanced and bool(offset)
        if is_shifted:
            blank, other = paths if side > 0 else paths[::-1]
            cause = (
                f"is blank where {other} is not, and the pairs from here to line {end + 1} seem "
                "shifted; remove the stray blank lines, or blank both sides of a pair to skip it"
            )
            raise InputError(blank, cause, start + 1)


def _length_ratio_spread(ja: Sequence[str], en: Sequence[str], lines: range, shift: int) -> float:
    """The standard deviation of the log length ratio, if the English is `shift` lines ahead."""
    pairs = ((ja[i], en[i - shift]) for i in lines if 0 <= i - shift < len(en))
    return pstdev([math.log(len(j) / len(e)) for j, e in pairs if j and e] or [0])
