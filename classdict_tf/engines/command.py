"""Translating with any program that reads and writes a line for each sentence.

Such a program may stall, crash, skip a line or add one of its own. So it gets bounded batches,
an answer counts only once it is matched to its line (see command_run.py), and the other lines are
sent again in smaller batches.
"""

import dataclasses
import logging
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from classdict_tf.engines.check_lines import CHECK_LINES
from classdict_tf.engines.command_run import CommandRun
from classdict_tf.engines.markers import plain_english
from classdict_tf.engines.processes import CountError, StallError, split_command
from classdict_tf.errors import EngineError
from classdict_tf.runtime.files import fingerprint
from classdict_tf.settings import Command
from classdict_tf.translation.engine import PROBES, Capabilities, Engine, Source, Translation

# A batch starts small, because the program's speed is unknown, and grows with its measured speed.
_FIRST_BATCH_LINES = 200
_MAX_BATCH_LINES = 25_000  # Bounds the work that a crash can waste.
# A batch is sized to take this share of the timeout, which leaves room for a slow spell.
_TIMEOUT_SHARE = 1 / 3
# After this many consecutive lines with no answer, a check line tests whether the engine is up.
_FAILURES_BEFORE_CHECK = 5
# After this many, the engine counts as down even if it answers the check line, as from a cache.
_FAILURES_BEFORE_OUTAGE = 50
_FLUSH_SECONDS = 1.0  # The leeway for a program to show that it flushes each line.
_log = logging.getLogger(__name__)


def command_identity(command: str, version: str = "") -> str:
    """Leaves out the answers: a program that words them differently is still the same engine."""
    return fingerprint(command, version)


class CommandEngine(Engine):
    # Callers should send much at once, as the program may load a model each time that it starts.
    capabilities = Capabilities(batch_size=2 * _MAX_BATCH_LINES)
    # A call may be made while others hang, and gets a process of its own. If that would be one too
    # many, the one that has been busy for longest is stopped.
    max_processes = 4

    def __init__(self, settings: Command, version: str = "") -> None:
        split_command(settings.translate_command)
        self._settings, self._version = settings, version
        self.sentences_sent = self.characters_sent = 0
        self.start_seconds = 0.0  # How long the program takes to load, once `stay_loaded` knows.
        self._batch_lines = _FIRST_BATCH_LINES
        self._checks: Sequence[str] = ()  # The program's answers to CHECK_LINES, if it needs them.
        self._takes_turns = False  # Whether any run of the program has.
        self._lock = threading.Lock()
        self._idle: CommandRun | None = None
        self._busy: list[CommandRun] = []  # The oldest is first.

    @property
    def identity(self) -> str:
        return command_identity(self._settings.translate_command, self._version)

    def close(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, None
            while self._busy:
                self._evict()
        if idle:
            idle.process.finish()

    def stay_loaded(self) -> None:
        """Finds out whether the program answers each line at once, and if so keeps it running."""
        started = time.monotonic()
        with self._run() as run:
            if run.open():
                self.start_seconds = time.monotonic() - started
                # Batches gain nothing, and a line that hangs should hold up no other.
                self.capabilities = dataclasses.replace(self.capabilities, batch_size=1)
                return
            started = time.monotonic()
            self._require_up()
            self.start_seconds = time.monotonic() - started
            # A program that flushes each line should answer about as fast as that whole run.
            if run.process.has_output_within(self.start_seconds + _FLUSH_SECONDS):
                self._settings = dataclasses.replace(self._settings, keep_command_running=True)
        if self._settings.keep_command_running:
            self.translate([Source(PROBES[0])])
        else:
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
        unanswered = 0  # How many consecutive lines got no translation.
        for part in self._answers(list(indices)):
            yield {index: answer for line, answer in part.items() for index in indices[line]}
            for answer in part.values():
                unanswered = unanswered + 1 if answer.error else 0
                if self._seems_down(unanswered):
                    cause = f"{unanswered} lines in a row got no translation"
                    raise EngineError(f"{cause}, so the engine seems down: {answer.error}")

    def _answers(self, lines: list[str]) -> Iterator[dict[str, Translation]]:
        """Yields answers as they arrive. A line fails once it has been to blame twice."""
        waiting = deque([lines] if lines else [])
        blamed: set[str] = set()
        while waiting:
            batch = waiting.popleft()
            if len(batch) > self._batch_lines:
                waiting.appendleft(batch[self._batch_lines :])
                batch = batch[: self._batch_lines]
            outcomes, fault = self._attempt(batch, is_retry=batch[0] in blamed)
            settled = {
                line: self._translation(line, outcome)
                for line, outcome in outcomes.items()
                if isinstance(outcome, str) or line in blamed
            }
            yield settled
            if not (rest := [line for line in batch if line not in settled]):
                continue
            cause = fault or outcomes[rest[0]]
            if not (settled or isinstance(cause, CountError)):
                self._require_up()
            _log.warning("Sending %d line(s) again, as %s", len(rest), cause)
            blamed.update(line for line in rest if line in outcomes)
            # If no line is to blame, the batch is halved until the bad one is alone.
            middle = len(rest) // 2 if fault and not settled else 0
            waiting.extendleft(part for part in (rest[middle:], rest[:middle]) if part)

    def _attempt(
        self, batch: list[str], is_retry: bool = False
    ) -> tuple[dict[str, str | EngineError], EngineError | None]:
        """Sends one batch, and sizes the next. Gives its outcomes, and a fault of no known line."""
        outcomes: dict[str, str | EngineError] = {}
        fault, started = None, time.monotonic()
        # A line on its own needs no check, if the program is started for it.
        is_last_use = is_retry or not self._settings.keep_command_running
        is_alone = len(batch) == 1 and is_last_use and not self._takes_turns
        with self._run(is_new=is_alone) as run:
            try:
                outcomes.update(run.alone(batch[0]) if is_alone else run.outcomes(batch))
            except EngineError as error:
                fault = error
        if run.is_evicted:
            raise EngineError(f"`{self._settings.translate_command}` was stopped, as it hung")
        # The answers to the check lines are learnt again if they were of no use.
        self._checks = run.checks if outcomes and not self._takes_turns else ()
        if fault and len(batch) == 1:
            return {batch[0]: fault}, None
        if isinstance(fault, StallError):
            self._batch_lines = max(len(batch) // 2, 1)
        elif not fault:
            seconds = _TIMEOUT_SHARE * self._settings.command_timeout
            fitting = int(len(batch) * seconds / (time.monotonic() - started))
            self._batch_lines = min(max(self._batch_lines, fitting), _MAX_BATCH_LINES)
        return outcomes, fault

    def _translation(self, line: str, outcome: str | EngineError) -> Translation:
        if isinstance(outcome, EngineError):
            return Translation("", error=str(outcome))
        text = plain_english(outcome, line)
        error = "" if text else f"`{self._settings.translate_command}` gave an empty line"
        return Translation(text, error=error)

    def _require_up(self) -> None:
        """Raises if the program crashes or stalls on a harmless line too."""
        outcome = self._probe()
        if isinstance(outcome, EngineError) and not isinstance(outcome, CountError):
            raise outcome

    def _seems_down(self, unanswered: int) -> bool:
        """A few bad lines alone do not mean that it is."""
        if not unanswered or unanswered % _FAILURES_BEFORE_CHECK:
            return False
        if unanswered >= _FAILURES_BEFORE_OUTAGE:
            return True
        return bool(self._translation("", self._probe()).error)

    def _probe(self) -> str | EngineError:
        outcomes, _ = self._attempt([CHECK_LINES[0]], is_retry=True)
        return outcomes[CHECK_LINES[0]]

    @contextmanager
    def _run(self, is_new: bool = False) -> Iterator[CommandRun]:
        """The running program if it is free, or else a new one. It is kept if it can go on."""
        with self._lock:
            run = None
            if not is_new:
                run, self._idle = self._idle, None
            if run and run.is_spoilt:
                run.process.close()
                run = None
            if not run:
                run = CommandRun(self._settings, self._checks, self._count)
            if len(self._busy) == self.max_processes:
                self._evict()
            self._busy.append(run)
        try:
            yield run
        finally:
            with self._lock:
                self._takes_turns |= run.takes_turns
                if not run.is_evicted:
                    self._busy.remove(run)
                if run.is_reusable and not (run.is_evicted or self._idle):
                    self._idle = run
                else:
                    run.process.close()

    def _evict(self) -> None:
        run = self._busy.pop(0)
        run.is_evicted = True
        run.process.close()

    def _count(self, lines: Sequence[str]) -> None:
        with self._lock:
            self.sentences_sent += len(lines)
            self.characters_sent += sum(map(len, lines))
