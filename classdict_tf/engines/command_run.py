"""One run of a user's program, and which of its answers belong to which lines.

A program that takes turns is given one line at a time. Whatever it writes before it asks for the
next belongs to that line. Any other program needs check lines: see check_lines.py.
"""

from collections.abc import Callable, Iterator, Sequence

from classdict_tf.engines import check_lines
from classdict_tf.engines.check_lines import CHECK_LINES, OPENING, Matcher
from classdict_tf.engines.processes import CountError, LineProcess, split_command
from classdict_tf.errors import EngineError
from classdict_tf.settings import Command

# A line with its answer, or with a fault that is known to be that line's.
Outcome = tuple[str, str | EngineError]


class CommandRun:
    def __init__(
        self, settings: Command, checks: Sequence[str], count: Callable[[Sequence[str]], None]
    ) -> None:
        """`checks` are the answers to CHECK_LINES, if known. `count` is told what is sent."""
        self.process = LineProcess(
            split_command(settings.translate_command), settings.command_timeout
        )
        self.checks, self._count = checks, count
        self._keeps_running = settings.keep_command_running
        self._is_new, self.takes_turns = True, False
        self.is_reusable = False  # Whether it is running, and in step with its input.
        self.is_evicted = False
        self._check_answer = ""  # The answer to the first check line, if it takes turns.
        self._batches = 0  # How many have been sent with check lines.

    @property
    def is_spoilt(self) -> bool:
        """Whether the program has ended, or written anything, since its last batch."""
        return self.process.has_ended or self.process.has_output_within(0)

    def open(self) -> bool:
        """Sends a first check line, to find out whether the program takes turns."""
        self._send(OPENING[:1])
        if self.process.takes_turns():
            self._check_answer = _tidy(self.process.turn()[-1])  # A banner may come before it.
            self.takes_turns = self.is_reusable = True
        return self.takes_turns

    def alone(self, line: str) -> Iterator[Outcome]:
        """Gives the program one line and no more, which needs no check."""
        self._count([line])
        (answer,) = list(self.process.exchange([line]))
        yield line, _tidy(answer)

    def outcomes(self, lines: Sequence[str]) -> Iterator[Outcome]:
        """Leaves out the lines that are in doubt, and raises if it knows no line to blame."""
        if self._is_new and not self.checks:
            self.open()
        self.is_reusable = False
        yield from self._in_turns(lines) if self.takes_turns else self._with_checks(lines)

    def _in_turns(self, lines: Sequence[str]) -> Iterator[Outcome]:
        for line in lines:
            try:
                output = self._turn(line)
                # Silence might also mean that the program has begun to read ahead.
                if not output and not self._is_in_step():
                    raise self.process.failure("skipped a line", CountError)
            except EngineError as error:
                yield line, error
                return
            if len(output) == 1:
                yield line, output[0]
            else:
                yield line, self.process.error(f"wrote {len(output)} lines for one", CountError)
        self.is_reusable = True

    def _turn(self, line: str) -> list[str]:
        self._send([line])
        return list(map(_tidy, self.process.turn()))

    def _is_in_step(self) -> bool:
        output = self._turn(CHECK_LINES[0])
        return len(output) == 1 and check_lines.is_alike(output[0], self._check_answer)

    def _with_checks(self, lines: Sequence[str]) -> Iterator[Outcome]:
        process = self.process
        self._batches += 1
        batch = check_lines.with_checks(lines, self._batches)
        self._send([*(() if self.checks else OPENING[1:]), *batch])
        if not self._keeps_running:
            process.end_input()
        output = map(_tidy, iter(process.receive, None))
        if not self.checks:
            opening = [line for _, line in zip(OPENING, output, strict=False)]
            self.checks = check_lines.check_answers(opening)
        if not self.checks:
            raise process.failure("did not answer its check lines in order", CountError)
        matcher = Matcher(lines, self.checks, self._batches)
        for line in output:
            matcher.add(line)
            if len(matcher.output) > 2 * len(batch):  # It may print without end.
                raise process.failure("wrote more lines than it was given", CountError)
            if self._keeps_running and matcher.has_reached_end:
                break
            if self._keeps_running and not matcher.is_in_step:
                self._keeps_running = False
                process.end_input()
        answers = matcher.answers()
        yield from answers.items()
        if len(answers) < len(lines):
            raise process.error("skipped or added a line", CountError)
        self.is_reusable = self._keeps_running and matcher.has_reached_end

    def _send(self, lines: Sequence[str]) -> None:
        self._is_new = False
        self._count(lines)
        self.process.send(lines)


def _tidy(line: str) -> str:
    return " ".join(line.split())
