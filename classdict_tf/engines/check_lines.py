"""Matching a program's output to its input when only the text can show where an answer ends.

A short check line follows every line. An answer is trusted if it is the only line between the
answers of its two check lines. Wider spacing would not do: a program that skips one line and adds
another between two check lines would go unnoticed. The last check line of a batch is sent twice,
which marks the end: counting cannot find it, as repeated output would be counted too.
"""

import itertools
from collections.abc import Sequence

from rapidfuzz import fuzz, utils

# They are used in turn, so that a skipped one shows. They are short, as engines charge by length,
# and unlike anybody's traffic. Numbers would not do: small neural engines garble them.
CHECK_LINES = ("青い猫", "赤い雪", "緑の馬", "黒い月")
# A program's answers to the check lines are learnt from these lines. The repeat shows a shift.
OPENING = CHECK_LINES * 2
# An engine may word a check line differently each time. This is the least similarity, in percent.
_MIN_SIMILARITY = 70


def with_checks(lines: Sequence[str], batch_number: int = 0) -> list[str]:
    checks = itertools.cycle(_in_order(CHECK_LINES, len(lines), batch_number))
    checked = [text for pair in zip(lines, checks, strict=False) for text in pair]
    return [*checked, checked[-1]]


def _in_order(checks: Sequence[str], line_count: int, batch_number: int) -> list[str]:
    """Batches end with each check line in turn, so that their ends can be told apart."""
    first = (batch_number - line_count) % len(checks)
    return [*checks[first:], *checks[:first]]


def is_alike(answer: str, other: str) -> bool:
    return bool(answer) and (answer == other or _similarity(answer, other) >= _MIN_SIMILARITY)


def check_answers(output: Sequence[str]) -> Sequence[str]:
    """The answers to CHECK_LINES in the output for OPENING, or none if it is out of step."""
    first, second = output[: len(CHECK_LINES)], output[len(CHECK_LINES) :]
    return first if len(output) == len(OPENING) and all(map(is_alike, first, second)) else ()


class Matcher:
    """Reads the output for `with_checks(lines, batch_number)`, a line at a time."""

    def __init__(self, lines: Sequence[str], checks: Sequence[str], batch_number: int = 0) -> None:
        """`checks` are the program's answers to CHECK_LINES."""
        self._lines, self._checks = lines, _in_order(checks, len(lines), batch_number)
        self.output: list[str] = []
        self.is_in_step = True  # Whether each line so far is of the kind that was due.
        self._sent = 2 * len(lines) + 1
        self._passed = 0  # How many check lines the output has got past.
        self._since_check: list[str] = []
        self._answers: dict[str, str] = {}

    def add(self, line: str) -> None:
        check = self._check_of(line)
        self.is_in_step = self.is_in_step and self._is_due(check)
        self.output.append(line)
        if check is None:
            self._since_check.append(line)
            return
        step = (check + 1 - self._passed) % len(self._checks)  # It is 0 for a repeated one.
        if step == 1 and len(self._since_check) == 1 and self._passed < len(self._lines):
            self._answers[self._lines[self._passed]] = self._since_check[0]
        elif step == 0 and self._since_check and 0 < self._passed <= len(self._lines):
            self._answers.pop(self._lines[self._passed - 1], None)  # That line has two answers.
        self._passed += step
        self._since_check = []

    @property
    def has_reached_end(self) -> bool:
        """Output that is out of step never does: only the program's exit shows its end."""
        return self.is_in_step and len(self.output) == self._sent

    def answers(self) -> dict[str, str]:
        """The answers that can be trusted, by their line, once all the output has been added."""
        if self._is_flawless:
            # A check line's answer may be a repeat, unless the program words everything alike.
            repeats = self._checks if len(set(self._checks)) > 1 else ()
            pairs = zip(self._lines, self.output[:-1:2], strict=True)
            return {line: answer for line, answer in pairs if answer not in repeats}
        # Only the total shows that no whole round of check lines was skipped.
        return self._answers if self._passed == len(self._lines) else {}

    @property
    def _is_flawless(self) -> bool:
        if len(self.output) != self._sent or self.output[-1] != self.output[-2]:
            return False
        return all(map(str.__eq__, self.output[1::2], itertools.cycle(self._checks)))

    def _is_due(self, check: int | None) -> bool:
        """Whether the next line of output may be this check line's answer, or None for another."""
        position = len(self.output)
        line_number = min(position // 2, len(self._lines) - 1)
        is_next_check = check == line_number % len(self._checks)
        is_check_due = position % 2 == 1 or position == self._sent - 1
        return is_next_check == is_check_due

    def _check_of(self, line: str) -> int | None:
        """The index of the one check line that this is most like the answer to, if any."""
        if line in self._checks:
            return self._checks.index(line)
        scores = [_similarity(line, check) for check in self._checks]
        best = max(scores)
        return scores.index(best) if best >= _MIN_SIMILARITY and scores.count(best) == 1 else None


def _similarity(answer: str, other: str) -> float:
    return fuzz.QRatio(answer, other, processor=utils.default_process)
