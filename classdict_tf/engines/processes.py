"""Programs that read a line and write a line. No command goes through a shell."""

import contextlib
import os
import queue
import shlex
import signal
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from classdict_tf.engines import pipes
from classdict_tf.errors import EngineError

STDERR_FOLLOWS = "; its stderr ends with:\n"
# An error quotes the end of the program's stderr: enough for the end of a traceback.
_STDERR_LINES, _STDERR_CHARACTERS = 8, 2000
_STDERR_WAIT_SECONDS = 1  # A child of the killed program may hold the pipe open for ever.
_POLL_SECONDS = 0.001  # Far less than a translation takes.
_SILENT_POLL_SECONDS = 0.02  # How often a program that has not answered yet is looked at.
_ANSWERED_POLL_SECONDS = 0.00005  # One that has answered is about to ask for its next line.
# How long after its answer a program may take to ask for the next line, and still count as taking
# turns; and how long it may take for the answer.
_TURN_END_SECONDS, _FIRST_TURN_SECONDS = 2, 60
_MAX_LINES_IN_TURN = 1000  # A program that prints without end is cut off.


class StallError(EngineError):
    """A program stayed silent for too long."""


class CountError(EngineError):
    """A program skipped or added a line."""


def split_command(command: str) -> list[str]:
    try:
        return shlex.split(command) or [""]
    except ValueError as error:
        raise EngineError(f"cannot read the command {command!r}: {error}") from error


class LineProcess:
    """A running program. Threads serve its three pipes, so that none can fill up and block it."""

    def __init__(self, command: Sequence[str], timeout: float, folder: Path | None = None) -> None:
        self._command, self._timeout = command, timeout
        pipe = subprocess.PIPE
        environment = {"PYTHONUNBUFFERED": "1", **os.environ}  # A Python script then flushes.
        try:
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, env=environment
            )
        except OSError as error:
            raise EngineError(f"cannot start `{shlex.join(command)}`: {error.strerror}") from error
        self._input: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._output: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._errors: deque[bytes] = deque(maxlen=_STDERR_LINES)
        self._sent = self._written = 0  # Counts of the calls of `send`.
        self._reader: Path | None = None  # The program's thread that takes turns.
        _start(self._feed)
        self._output_reader = pipes.own_thread(_start(self._drain_output).native_id)
        self._error_reader = _start(self._drain_errors)

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def send(self, lines: Iterable[str]) -> None:
        self._sent += 1
        self._input.put("".join(f"{line}\n" for line in lines).encode())

    def end_input(self) -> None:
        self._input.put(None)

    def receive(self) -> str | None:
        """The next line, or None if the program has finished without an error."""
        try:
            return self._decoded(self._output.get(timeout=self._timeout))
        except queue.Empty:
            raise self._stall() from None

    def takes_turns(self) -> bool:
        """Whether it answers the one line that was sent, and only then asks for the next.

        If so, `turn` can be used. This consumes no output.
        """
        stdin, stdout, pid = self._process.stdin, self._process.stdout, self._process.pid
        assert stdin and stdout
        deadline = time.monotonic() + min(self._timeout, _FIRST_TURN_SECONDS)
        while pipes.can_watch(pid) and not self.has_ended and time.monotonic() < deadline:
            for thread in pipes.threads_of(pid):
                if self._is_waiting(thread):
                    self._reader = thread
                    # If another thread or process writes the answers, they may come at any time.
                    is_writer = pipes.is_main(thread) and pipes.holds(thread, 1, stdout)
                    return is_writer and not self._output.empty()
                if pipes.polls_input(thread) and pipes.holds(thread, 0, stdin):
                    return False
            if not self._output.empty():
                deadline = min(deadline, time.monotonic() + _TURN_END_SECONDS)
            time.sleep(_SILENT_POLL_SECONDS if self._output.empty() else _POLL_SECONDS)
        return False

    def turn(self) -> list[str]:
        """All that the program writes before it asks for more input."""
        assert self._reader
        lines: list[str] = []
        deadline, wait = time.monotonic() + self._timeout, _SILENT_POLL_SECONDS
        while True:
            is_over = self._is_waiting(self._reader)
            try:
                line = self._decoded(self._output.get(not is_over, wait))
            except queue.Empty:
                if is_over:
                    return lines
                if time.monotonic() > deadline:
                    raise self._stall() from None
                wait = min(2 * wait, _SILENT_POLL_SECONDS)
                continue
            if line is None:
                raise self.failure("ended before it had answered every line")
            if len(lines) == _MAX_LINES_IN_TURN:
                raise self.failure("wrote more lines than it was given")
            lines.append(line)
            wait = _ANSWERED_POLL_SECONDS

    def has_output_within(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while self._output.empty() and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        return not self._output.empty()

    def exchange(self, lines: Sequence[str]) -> Iterator[str]:
        """Sends all of the program's input, and raises if its output has another length."""
        self.send(lines)
        self.end_input()
        done = 0
        # A program that prints without end is cut off at twice the expected number of lines.
        while done <= 2 * len(lines) and (line := self.receive()) is not None:
            done += 1
            yield line
        if done != len(lines):
            count = f"{done} lines for" if done < len(lines) else "more lines than"
            raise self.failure(f"wrote {count} the {len(lines)} that it was given", CountError)

    def failure(self, what: str, kind: type[EngineError] = EngineError) -> EngineError:
        """Stops the program, and returns an error that says `what` it did and quotes its stderr."""
        self.close()
        self._error_reader.join(_STDERR_WAIT_SECONDS)
        return self.error(what, kind)

    def error(self, what: str, kind: type[EngineError] = EngineError) -> EngineError:
        """As `failure`, but the program runs on."""
        errors = b"".join(list(self._errors)).decode(errors="replace").strip()[-_STDERR_CHARACTERS:]
        ending = f"{STDERR_FOLLOWS}{errors}" if errors else ""
        return kind(f"`{shlex.join(self._command)}` {what}{ending}")

    def close(self) -> None:
        """Kills the program, with the processes that it started, as a shell script does."""
        descendants = () if self.has_ended else pipes.descendants(self._process.pid)
        for pid in descendants:  # Otherwise the end of one would end the input of the next.
            with contextlib.suppress(OSError):
                os.kill(pid, signal.SIGSTOP)
        self._process.kill()
        for pid in descendants:
            with contextlib.suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        self._process.wait()
        self.end_input()  # Any earlier, and a program that reads all first would start its work.
        self._output.put(None)  # A reader must not wait for a child that still holds the pipe.

    def finish(self) -> None:
        """As `close`, but first gives the program a moment to end by itself."""
        self.end_input()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_TURN_END_SECONDS)
        self.close()

    def _is_waiting(self, reader: Path) -> bool:
        """Whether the program has dealt with all its input, and all its output is in the queue."""
        assert self._process.stdin and self._process.stdout
        return (
            self._written == self._sent
            and pipes.is_waiting(reader, self._process.stdin)
            and pipes.is_waiting(self._output_reader, self._process.stdout)
        )

    def _decoded(self, line: bytes | None) -> str | None:
        try:
            if line is None or not line.endswith(b"\n"):  # A crash may cut the last line short.
                self._output.put(None)
                if status := self._process.wait(self._timeout):
                    raise self.failure(f"ended with status {status}")
            return None if line is None else line.decode().rstrip("\r\n")
        except subprocess.TimeoutExpired:
            raise self._stall() from None
        except UnicodeDecodeError:
            raise self.failure("wrote text that is not UTF-8") from None

    def _stall(self) -> EngineError:
        return self.failure(f"gave no answer for {self._timeout:g} s", StallError)

    def _feed(self) -> None:
        assert self._process.stdin
        # If the program dies, `receive` reports it.
        with contextlib.suppress(OSError), self._process.stdin as stream:
            for data in iter(self._input.get, None):
                stream.write(data)
                stream.flush()
                self._written += 1

    def _drain_output(self) -> None:
        assert self._process.stdout
        with self._process.stdout as stream:
            for line in stream:
                self._output.put(line)
        self._output.put(None)

    def _drain_errors(self) -> None:
        assert self._process.stderr
        with self._process.stderr as stream:
            while line := stream.readline(_STDERR_CHARACTERS):  # A progress bar ends no line.
                self._errors.append(line)


def filter_lines(command: str, lines: Sequence[str], timeout: float) -> list[str]:
    """Runs a command over all the lines at once, so it need not flush after each."""
    with contextlib.closing(LineProcess(split_command(command), timeout)) as process:
        return list(process.exchange(lines))


def _start(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
