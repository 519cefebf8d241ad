"""A translator that follows changes to its dictionary, and knows whether its engine works."""

import contextlib
import logging
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from classdict_tf.errors import ClassdictError, EngineError
from classdict_tf.translation.engine import PROBES
from classdict_tf.translation.results import Result
from classdict_tf.translation.translator import Translator

# A changed file is loaded once two polls find it the same, so that it is not read half-written.
_POLL_SECONDS = 0.3
# A failed engine is probed every few seconds. A load balancer sends no traffic to a service that is
# not ready, so nothing else would show that the engine has recovered.
_POLLS_PER_PROBE = 10
_log = logging.getLogger(__name__)


class LiveTranslator:
    def __init__(self, load: Callable[[], Translator], files: Sequence[Path]) -> None:
        """`load` reads the `files`, and gives a translator on an engine that stays open."""
        self._load, self._files = load, files
        self._loaded = self._state()
        self.translator = load()
        self.is_ready, self.is_stale = True, False
        self._stop = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def close(self) -> None:
        self._stop.set()
        self._watcher.join()

    def translate(self, lines: list[str]) -> list[Result]:
        """All the lines get the same version of the dictionary."""
        try:
            results = list(self.translator.translate(lines))
        except EngineError as error:
            _log.error("The engine failed: %s", error)
            self.is_ready = False
            raise
        self.is_ready |= any(result.calls and not result.error for result in results)
        return results

    def _watch(self) -> None:
        seen, polls = self._loaded, 0
        while not self._stop.wait(_POLL_SECONDS):
            earlier, seen, polls = seen, self._state(), polls + 1
            if seen == earlier != self._loaded:
                self._reload(seen)
            if not self.is_ready and not polls % _POLLS_PER_PROBE:
                with contextlib.suppress(EngineError):  # It has been logged.
                    self.translate([PROBES[0]])

    def _reload(self, state: list[object]) -> None:
        try:
            translator = self._load()
        except (ClassdictError, OSError) as error:
            _log.error("The dictionary in use stays, as the new one cannot be read: %s", error)
            self._loaded, self.is_stale = state, True
            return
        if self._state() == state:  # Otherwise a file changed while it was being read.
            self.translator, self._loaded, self.is_stale = translator, state, False
            _log.info("Loaded a dictionary of %d entries", len(translator.dictionary.entries))

    def _state(self) -> list[object]:
        return list(map(_state_of, self._files))


def _state_of(path: Path) -> object:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino
