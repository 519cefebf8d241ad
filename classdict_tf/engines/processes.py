"""Programs that read a line and write a line. No command goes through a shell."""

import contextlib
import queue
import shlex
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from classdict_tf.errors import EngineError

STDERR_FOLLOWS = "; its stderr ends with:\n"
# An error quotes the end of the program's stderr: enough for the end of a traceback.
_STDERR_LINES, _STDERR_CHARACTERS = 8, 2000
_STDERR_WAIT_SECONDS = 1  # A child of the killed program may hold the pipe open for ever.
_POLL_SECONDS = 0.001  # Far less than a translation takes.


class StallError(EngineError):
    """A program stayed silent for too long."""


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
        try:
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder
            )
        except OSError as error:
            raise EngineError(f"cannot start `{shlex.join(command)}`: {error.strerror}") from error
        self._input: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._output: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._errors: deque[bytes] = deque(maxlen=_STDERR_LINES)
        _start(self._feed)
        _start(self._drain_output)
        self._error_reader = _start(self._drain_errors)

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def send(self, lines: Iterable[str]) -> None:
        self._input.put("".join(f"{line}\n" for line in lines).encode())

    def end_input(self) -> None:
        self._input.put(None)

    def receive(self) -> str | None:
        """The next line, or None if the program has finished without an error."""
        try:
            line = self._output.get(timeout=self._timeout)
            if line is None or not line.endswith(b"\n"):  # A crash may cut the last line short.
                self._output.put(None)
                if status := self._process.wait(self._timeout):
                    raise self.failure(f"ended with status {status}")
            return None if line is None else line.decode().rstrip("\r\n")
        except (queue.Empty, subprocess.TimeoutExpired):
            raise self.failure(f"gave no answer for {self._timeout:g} s", StallError) from None
        except UnicodeDecodeError:
            raise self.failure("wrote text that is not UTF-8") from None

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
            raise self.failure(f"wrote {count} the {len(lines)} that it was given")

    def failure(self, what: str, kind: type[EngineError] = EngineError) -> EngineError:
        """Stops the program, and returns an error that says `what` it did and quotes its stderr."""
        self.close()
        self._error_reader.join(_STDERR_WAIT_SECONDS)
        errors = b"".join(list(self._errors)).decode(errors="replace").strip()[-_STDERR_CHARACTERS:]
        ending = f"{STDERR_FOLLOWS}{errors}" if errors else ""
        return kind(f"`{shlex.join(self._command)}` {what}{ending}")

    def close(self) -> None:
        self.end_input()
        self._process.kill()
        self._process.wait()

    def _feed(self) -> None:
        assert self._process.stdin
        # If the program dies, `receive` reports it.
        with contextlib.suppress(OSError), self._process.stdin as stream:
            for data in iter(self._input.get, None):
                stream.write(data)
                stream.flush()

    def _drain_output(self) -> None:
        assert self._process.stdout
        with self._process.stdout as stream:
            for line in stream:
                self._output.put(line)
        self._output.put(None)

    def _drain_errors(self) -> None:
        assert self._process.stderr
        with self._process.stderr as stream:
            for line in stream:
                self._errors.append(line)


def filter_lines(command: str, lines: Sequence[str], timeout: float) -> list[str]:
    """Runs a command over all the lines at once, so it need not flush after each."""
    with contextlib.closing(LineProcess(split_command(command), timeout)) as process:
        return list(process.exchange(lines))


def _start(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
