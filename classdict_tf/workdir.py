"""A work directory: its artefacts, its remembered settings, and which stages are up to date."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.files import SCRATCH_PREFIX, read_json, write_json
from classdict_tf.settings import Settings, plain_values

FORMAT = 1
STATE = "classdict.json"
CLASSES = "word_classes.json"
TOKENS = "tokens"
EXAMPLES = "examples.tsv"
NAMES = "extracted_names.tsv"
MT = "mt"
LABELS = "tfds"
EMBEDDINGS = "embeddings"
CHECKPOINTS = "checkpoints"
CLASSIFIER = "classifier"
LOGS = "logs"
DICTIONARY = "dictionary.tsv"
SERVING = "serving"
CACHE = "translations.sqlite"
EVALUATION = "evaluation"


class WorkDir:
    def __init__(self, root: str | os.PathLike[str], engine: Any = None) -> None:
        """`engine` is the caller's own Engine, to use in place of the one that settings name."""
        self.root, self.engine = Path(root).expanduser().absolute(), engine
        self.cache = self / CACHE
        self._load()

    def __truediv__(self, artefact: str) -> Path:
        return self.root / artefact

    def _load(self) -> None:
        path = self / STATE
        state: Any = {"format": FORMAT, "settings": {}, "stages": {}, "owned": []}
        state = read_json(path) if path.exists() else state
        if not isinstance(state, dict) or state.get("format") != FORMAT:
            found = state.get("format") if isinstance(state, dict) else None
            raise InputError(path, f"has format {found}; this release of classdict reads {FORMAT}")
        self._stored_settings: dict[str, Any] = state["settings"]
        self.is_new = not self._stored_settings  # No stage has run here.
        self.settings = Settings().changed(self._stored_settings)
        self._stages: dict[str, dict[str, Any]] = state["stages"]
        self._owned: set[str] = set(state["owned"])

    def _save(self) -> None:
        state = {
            "settings": self._stored_settings,
            "stages": self._stages,
            "owned": sorted(self._owned),
        }
        write_json(self / STATE, {"format": FORMAT, **state})

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other runs out, and clears away what a killed one left half-written."""
        import filelock  # Slow to import, and `translate` has no need of it.

        self.root.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self / ".classdict.lock", timeout=0)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise ClassdictError(f"another classdict is working in {self.root}") from None
        try:
            self._load()
            for folder in (self.root, self / SERVING, self / CHECKPOINTS):
                for scratch in folder.glob(f"{SCRATCH_PREFIX}*"):
                    shutil.rmtree(scratch)
            yield
        finally:
            lock.release()

    def claim(self, artefacts: Iterable[str]) -> None:
        """Takes names for classdict's own use, unless someone else's file has one."""
        for artefact in set(artefacts) - self._owned:
            if os.path.lexists(self / artefact):
                cause = "is not classdict's, but has the name of one of its results"
                raise InputError(self / artefact, f"{cause}; move it, or use another --work_dir")
            self._owned.add(artefact)
        self._save()

    def remember_settings(self) -> None:
        self._stored_settings = plain_values(*self.settings.groups())
        self._save()

    def key_of(self, stage: str) -> str | None:
        """The fingerprint of all that the stage's present result was made from."""
        return self._stages.get(stage, {}).get("key")

    def forget(self, stage: str) -> None:
        self._stages.pop(stage, None)
        self._save()

    def record(self, stage: str, key: str, sources: Mapping[str, str | None]) -> None:
        self._stages[stage] = {"key": key, "sources": dict(sources)}
        self._save()

    def require(self, stage: str, command: str) -> None:
        """Raises unless the stage has a result that matches those of the stages before it."""
        if not self._is_current(stage):
            state = "an outdated" if stage in self._stages else "no"
            cure = f"classdict {command} --work_dir={self.root}{' --corpus=FILE' * self.is_new}"
            raise ClassdictError(f"{self.root} has {state} result of `{stage}`; run `{cure}`")

    def _is_current(self, stage: str) -> bool:
        return stage in self._stages and all(
            self.key_of(source) == key and self._is_current(source)
            for source, key in self._stages[stage]["sources"].items()
        )
