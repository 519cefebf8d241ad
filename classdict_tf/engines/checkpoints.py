"""Telling whether a program's answers are in step with its input, by check lines among them."""

from collections.abc import Sequence

from rapidfuzz.distance import Indel

from classdict_tf.parallel import chunks

CHECK_LINE = "青い猫は雪を見る。"  # Short, easy to translate, and unlike anybody's traffic.
_STRETCH = 200  # Lines between two check lines. A fault costs at most so many answers.
_ALIKE = 0.6  # An engine may vary, so its answers to the check line need only be this similar.


def stretches(lines: Sequence[str]) -> list[list[str]]:
    return list(chunks(lines, _STRETCH))


def is_alike(answer: str, check_answer: str) -> bool:
    return bool(answer) and Indel.normalized_similarity(answer, check_answer) >= _ALIKE


def with_checks(lines: Sequence[str]) -> list[str]:
    """Puts a check line before each stretch. A single stretch needs none, as it is counted."""
    if len(lines) <= _STRETCH:
        return list(lines)
    return [line for stretch in stretches(lines) for line in (CHECK_LINE, *stretch)]


def answers_in_step(lines: Sequence[str], output: Sequence[str], is_whole: bool) -> dict[str, str]:
    """Pairs lines with the `output` for `with_checks(lines)`, wherever that is certain.

    `is_whole` says that the program ended well, and wrote as many lines as it was given.
    """
    if len(lines) <= _STRETCH:
        return dict(zip(lines, output, strict=True)) if is_whole else {}
    answers: dict[str, str] = {}
    parts, start, shift = stretches(lines), 1, 0
    for number, part in enumerate(parts, 1):
        end = start + len(part)
        check = _nearest_check(output, end) if number < len(parts) else None
        if check == end or (check is None and is_whole and not shift):
            answers |= dict(zip(part, output[start:end], strict=True))
        elif check is None:
            break
        else:
            shift += check - end
        start = (end if check is None else check) + 1
    return answers


def _nearest_check(output: Sequence[str], expected: int) -> int | None:
    """The first line of the output is the answer to a check line."""
    nearby = (expected + way * step for step in range(_STRETCH // 2) for way in (1, -1))
    return next((at for at in nearby if at < len(output) and is_alike(output[at], output[0])), None)
