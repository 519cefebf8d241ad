"""Translating with any program that reads and writes a line for each sentence.

Such a program may stall, crash, skip a line or add one of its own. So it gets bounded batches,
an answer counts only once it is matched to its line (see check_lines.py), and the other lines are
sent again in smaller batches.
"""

import dataclasses
import logging
import time
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from classdict_tf.engines import check_lines
from classdict_tf.engines.check_lines import CHECK_LINE
from classdict_tf.engines.processes import LineProcess, StallError, split_command
from classdict_tf.errors import EngineError
from classdict_tf.runtime.files import fingerprint
from classdict_tf.settings import Command
from classdict_tf.translation.engine import Capabilities, Engine, Source, Translation

# A batch starts small, because the program's speed is unknown, and grows with its measured speed.
_FIRST_BATCH_LINES = 200
_MAX_BATCH_LINES = 25_000  # Bounds the work that a crash can waste.
# A batch is sized to take this share of the timeout, which leaves room for a slow spell.
_TIMEOUT_SHARE = 1 / 3
# After this many consecutive lines with no answer, the check line tests whether the engine is up.
_FAILURES_BEFORE_CHECK = 5
# After this many, the engine counts as down even if it answers the check line, as from a cache.
_FAILURES_BEFORE_OUTAGE = 50
# How long to wait for another line when the check line's answer seems to have come too early.
_GRACE_SECONDS = 2.0
_log = logging.getLogger(__name__)


def command_identity(command: str, version: str = "") -> str:
    """Leaves out the answers: a program that words them differently is still the same engine."""
    return fingerprint(command, version)


class _Outcome(NamedTuple):
    answers: dict[str, str]  # Only the answers that can be trusted, by their input line.
    fault: EngineError | None


class CommandEngine(Engine):
    # Callers should send much at once, as the program may load a model each time that it starts.
    capabilities = Capabilities(batch_size=2 * _MAX_BATCH_LINES)

    def __init__(self, settings: Command, version: str = "") -> None:
        self._settings, self._version = settings, version
        self._command = split_command(settings.translate_command)
        self._process: LineProcess | None = None
        self._check_answer = ""  # The running program's translation of CHECK_LINE.
        self._batch_lines = _FIRST_BATCH_LINES
        self._unanswered = 0  # How many consecutive lines got no translation.

    @property
    def identity(self) -> str:
        return command_identity(self._settings.translate_command, self._version)

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process, self._check_answer = None, ""

    def stay_loaded(self) -> None:
        """Finds out whether the program answers each line at once, and if so keeps it running."""
        started = time.monotonic()
        if fault := self._attempt([CHECK_LINE]).fault:
            raise fault
        if self._settings.keep_command_running:
            return
        # A program that flushes each line should answer about as fast as the whole run above.
        patience = 2 * (time.monotonic() - started) + _GRACE_SECONDS
        self._process = LineProcess(self._command, self._settings.command_timeout)
        self._process.send([CHECK_LINE])
        if self._process.has_output_within(patience):
            self._check_answer = _next_line(self._process)
            self._settings = dataclasses.replace(self._settings, keep_command_running=True)
        else:
            self.close()
            _log.warning(
                "The command answers only once its input ends, so it is started for every batch. "
                "It would be much faster if it flushed each line."
            )

    def translate(self, sources: Sequence[Source]) -> list[Translation]:
        found = {i: t for part in self.translate_in_parts(sources) for i, t in part.items()}
        return [found[index] for index in range(len(sources))]

    def translate_in_parts(self, sources: Sequence[Source]) -> Iterator[dict[int, Translation]]:
        indices: dict[str, list[int]] = {}
        for index, source in enumerate(sources):
            indices.setdefault(" ".join(source.text.replace("\0", " ").split()), []).append(index)
        yield dict.fromkeys(indices.pop("", ()), Translation(""))
        for part in self._answers(list(indices)):
            yield {index: answer for line, answer in part.items() for index in indices[line]}
            self._watch_for_outage(list(part.values()))

    def _answers(self, lines: list[str]) -> Iterator[dict[str, Translation]]:
        """Yields answers as they arrive. A failed batch is halved until the bad line is alone."""
        waiting = deque([lines] if lines else [])
        retried: set[str] = set()
        while waiting:
            batch = waiting.popleft()
            if len(batch) > self._batch_lines:
                waiting.appendleft(batch[self._batch_lines :])
                batch = batch[: self._batch_lines]
            answers, fault = self._attempt(batch)
            yield {line: self._translation(text) for line, text in answers.items()}
            if not (rest := [line for line in batch if line not in answers]):
                continue
            if outage := self._attempt([CHECK_LINE]).fault:
                raise fault or outage
            if len(batch) == 1 and batch[0] in retried:
                yield {batch[0]: Translation("", error=str(fault))}
                continue
            _log.warning("Sending %d line(s) again, as %s", len(rest), fault)
            retried.update(rest)
            middle = len(rest) // 2
            waiting.extendleft(part for part in (rest[middle:], rest[:middle]) if part)

    def _translation(self, answer: str) -> Translation:
        error = "" if answer else f"`{self._settings.translate_command}` gave an empty line"
        return Translation(answer, error=error)

    def _watch_for_outage(self, translations: Sequence[Translation]) -> None:
        """Raises if the engine seems down. A few bad lines alone do not mean that it is."""
        for translation in translations:
            self._unanswered = self._unanswered + 1 if translation.error else 0
            if not self._unanswered or self._unanswered % _FAILURES_BEFORE_CHECK:
                continue
            if self._unanswered >= _FAILURES_BEFORE_OUTAGE or not self._answers_check_line():
                count, self._unanswered = self._unanswered, 0
                cause = f"{count} lines in a row got no translation, so the engine seems down"
                raise EngineError(f"{cause}: {translation.error}")

    def _answers_check_line(self) -> bool:
        return bool(self._attempt([CHECK_LINE]).answers.get(CHECK_LINE))

    def _attempt(self, batch: list[str]) -> _Outcome:
        """Sends one batch, and sizes the next by how long it took."""
        timeout, started = self._settings.command_timeout, time.monotonic()
        self._process = self._process or LineProcess(self._command, timeout)
        exchange = self._stream if self._settings.keep_command_running else self._run_once
        outcome = exchange(self._process, batch)
        if outcome.fault or not self._settings.keep_command_running:
            self.close()
        if isinstance(outcome.fault, StallError):
            self._batch_lines = max(len(batch) // 2, 1)
        elif not outcome.fault:
            growth = _TIMEOUT_SHARE * timeout / (time.monotonic() - started)
            self._batch_lines = min(
                max(self._batch_lines, int(len(batch) * growth)), _MAX_BATCH_LINES
            )
        return outcome

    def _run_once(self, process: LineProcess, batch: list[str]) -> _Outcome:
        """The program's input is closed, so it need not flush, and its lines can be counted."""
        sent = check_lines.with_checks(batch)
        output: list[str] = []
        fault = None
        try:
            for line in process.exchange(sent):
                output.append(" ".join(line.split()))
        except EngineError as error:
            fault = error
        answers = check_lines.matched_answers(batch, output, is_complete=not fault)
        if len(answers) < len(batch):
            fault = fault or process.failure("skipped one line and added another")
        return _Outcome(answers, fault)

    def _stream(self, process: LineProcess, batch: list[str]) -> _Outcome:
        """The program stays running, so only a check line shows where an answer ends."""
        blocks = check_lines.blocks(batch)
        answers: dict[str, str] = {}
        opening = [] if self._check_answer else [CHECK_LINE]
        process.send([*opening, *(line for block in blocks for line in (*block, CHECK_LINE))])
        try:
            self._check_answer = self._check_answer or _next_line(process)
            for block in blocks:
                answers |= dict(zip(block, self._read_block(process, len(block)), strict=True))
        except EngineError as error:
            return _Outcome(answers, error)
        return _Outcome(answers, None)

    def _read_block(self, process: LineProcess, count: int) -> list[str]:
        """Reads `count` answers, and then the check line's answer, which must follow them."""
        lines: list[str] = []
        is_check = False
        while len(lines) <= count:
            if is_check and not process.has_output_within(_GRACE_SECONDS):
                raise process.failure(f"wrote {len(lines) - 1} lines for {count}")
            lines.append(_next_line(process))
            is_check = check_lines.is_check_answer(lines[-1], self._check_answer)
        # In an outage the check line's answer is empty too, and so is every other.
        if not is_check and (lines[-1] or lines[-2]):
            raise process.failure(f"wrote more lines than the {count} that it was given")
        return lines[:-1]


def _next_line(process: LineProcess) -> str:
    if (line := process.receive()) is None:
        raise process.failure("ended before it had answered every line")
    return " ".join(line.split())
