"""A translator that follows changes to its dictionary."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.errors import ClassdictError
from classdict_tf.translation.translator import Translator

# A changed file is loaded once two polls find it the same.
_POLL_SECONDS = 0.3
# A file that has lost its end looks half-written, and must stay the same for this long.
_SETTLE_SECONDS = 30.0
_log = logging.getLogger(__name__)


class LiveTranslator:
    def __init__(self, load: Callable[[], Translator], files: Sequence[Path]) -> None:
        """`load` reads the `files`, and gives a translator on an engine that stays open."""
        self._load, self._files = load, files
        self._loaded = self._state()
        self.translator = load()
        self.is_stale = False
        self._stop = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def close(self) -> None:
        self._stop.set()
        self._watcher.join()

    def _watch(self) -> None:
        seen = self._loaded
        while not self._stop.wait(_POLL_SECONDS):
            earlier, seen = seen, self._state()
            if seen == earlier != self._loaded:
                self._reload(seen)

    def _reload(self, state: list[object]) -> None:
        self._loaded = state
        try:
            translator = self._load()
        except (ClassdictError, OSError) as error:
            _log.error("The dictionary in use stays, as the new one cannot be read: %s", error)
            self.is_stale = True
            return
        old, new = self.translator.dictionary, translator.dictionary
        counts = f"{len(new.entries)} entries, in place of {len(old.entries)}"
        settled = time.monotonic()
        if _has_lost_its_end(new, old):
            _log.warning(
                "The dictionary may be half-written: it has %s. It is loaded after %g s like this",
                counts,
                _SETTLE_SECONDS,
            )
            self.is_stale, settled = True, settled + _SETTLE_SECONDS
        while self._state() == state:
            if time.monotonic() >= settled:
                self.translator, self.is_stale = translator, False
                _log.info("Loaded a dictionary of %s", counts)
                return
            if self._stop.wait(_POLL_SECONDS):
                return

    def _state(self) -> list[object]:
        return list(map(_state_of, self._files))


def _has_lost_its_end(new: Dictionary, old: Dictionary) -> bool:
    """Whether it is shorter, and lacks the last two entries. To delete one is a usual edit."""
    spellings = {entry.ja for entry in new.entries}
    is_shorter = len(new.entries) < len(old.entries)
    return is_shorter and not any(entry.ja in spellings for entry in old.entries[-2:])


def _state_of(path: Path) -> object:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino
