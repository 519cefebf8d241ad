"""Matching a program's output lines to its input lines, even if it skips or adds one.

The input is cut into blocks, with a fixed check line between them. If the check line's translation
appears where it should, the block before it has the right number of lines, and can be trusted.
"""

from collections.abc import Sequence

from rapidfuzz.distance import Indel

from classdict_tf.runtime.parallel import chunks

CHECK_LINE = "青い猫は雪を見る。"  # Short, easy to translate, and unlike anybody's traffic.
# Check lines then add 0.5% to the engine's work, and one fault wastes at most this many answers.
_BLOCK_LINES = 200
# An engine may word the check line differently each time. An answer is recognised if its character
# similarity to the first one reaches this threshold.
_MIN_SIMILARITY = 0.6


def blocks(lines: Sequence[str]) -> list[list[str]]:
    return list(chunks(lines, _BLOCK_LINES))


def is_check_answer(answer: str, first_check_answer: str) -> bool:
    similarity = Indel.normalized_similarity(answer, first_check_answer)
    return bool(answer) and similarity >= _MIN_SIMILARITY


def with_checks(lines: Sequence[str]) -> list[str]:
    """Puts a check line before each block. For a single block, counting the output is enough."""
    if len(lines) <= _BLOCK_LINES:
        return list(lines)
    return [line for block in blocks(lines) for line in (CHECK_LINE, *block)]


def matched_answers(
    lines: Sequence[str], output: Sequence[str], is_complete: bool
) -> dict[str, str]:
    """Maps each line to its answer, leaving out the blocks that cannot be trusted.

    `output` is what the program wrote for `with_checks(lines)`. `is_complete` says that it ended
    without an error and wrote as many lines as it was given.
    """
    if len(lines) <= _BLOCK_LINES:
        return dict(zip(lines, output, strict=True)) if is_complete else {}
    answers: dict[str, str] = {}
    all_blocks = blocks(lines)
    start = 1  # Where the block's answers begin in the output.
    extra_lines = 0  # Lines added so far, less lines skipped.
    for number, block in enumerate(all_blocks, 1):
        end = start + len(block)
        check = _nearest_check(output, end) if number < len(all_blocks) else None
        if check == end or (check is None and is_complete and not extra_lines):
            answers |= dict(zip(block, output[start:end], strict=True))
        elif check is None:
            break
        else:
            extra_lines += check - end
        start = (end if check is None else check) + 1
    return answers


def _nearest_check(output: Sequence[str], expected: int) -> int | None:
    """The index of the check line's answer that is nearest to `expected`, within half a block."""
    first_check_answer = output[0] if output else ""
    for distance in range(_BLOCK_LINES // 2):
        for index in (expected + distance, expected - distance):
            if index < len(output) and is_check_answer(output[index], first_check_answer):
                return index
    return None
