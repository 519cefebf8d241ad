"""A work directory: its artefacts, its remembered settings, and which stages are up to date.

An artefact is a file or folder that a stage writes. A stage's key is a fingerprint of its inputs.

Other commands may be reading the directory while a run replaces its results, and the run may fail.
So new results go into use together, in three steps:

1. `hold` moves a stage's artefacts into a pending folder. Only this run sees them there, through
   `work / artefact`. If the run is cut short, the next one can `resume` from them.
2. `commit` records the held results and the run's settings, by one atomic write of classdict.json.
3. `_publish` moves the artefacts into their places. Until then, readers find them where they are.
"""

import dataclasses
import logging
import os
import shutil
import uuid
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from classdict_tf.editing.history import keep_version
from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.runtime.files import SCRATCH_PREFIX, file_fingerprint, is_utf8, move_over
from classdict_tf.runtime.permissions import quoting, restrict
from classdict_tf.settings import Reading, Settings
from classdict_tf.workflow.state import STATE as STATE
from classdict_tf.workflow.state import State

CLASSES = "word_classes.json"
TOKENS = "tokens"
ALIGNMENT = "alignment"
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
_PENDING = ".classdict-pending"
_THIS_PROCESS = uuid.uuid4()  # Unlike a host name and a process id, it differs between containers.
_log = logging.getLogger(__name__)


class WorkDir:
    def __init__(self, root: str | os.PathLike[str], engine: Any = None) -> None:
        """`engine` is the caller's own Engine, to use in place of the one that settings name."""
        self.root, self.engine = Path(root).expanduser().absolute(), engine
        self.cache = self.root / CACHE
        self._opened_in = _THIS_PROCESS
        self._load()

    def __fspath__(self) -> str:
        """Lets the result of `run` be given wherever a path is expected."""
        return str(self.root)

    @property
    def is_in_worker(self) -> bool:
        """Whether this object was pickled and sent to another process, such as a Beam worker."""
        return self._opened_in != _THIS_PROCESS

    @property
    def remembered(self) -> Settings:
        """The settings of the last run, without those that were given to this command."""
        return self._state.settings or Settings()

    def _load(self) -> None:
        self._state = state = State.read(self.root)
        self.is_new = state.settings is None  # No stage has run here.
        self.settings = state.settings or Settings()
        self.notes = dict(state.notes)  # Facts that are remembered together with the settings.
        self._readings = dict(state.readings)
        self._given_files: set[Path] = set()
        self._held: dict[str, dict[str, Any]] = {}  # The pending results that this run uses.

    def __truediv__(self, artefact: str) -> Path:
        """The artefact's path. It is in the pending folder if a newer version is held there."""
        name = artefact.partition("/")[0]
        is_held = name in self._state.publishing or any(
            name in result["artefacts"] for result in self._held.values()
        )
        if is_held and (self.root / _PENDING / name).exists():
            return self.root / _PENDING / artefact
        return self.root / artefact

    def locate(self, path: Path) -> Path:
        """Where this run finds a file, which may be an artefact that it has made again."""
        if path.is_relative_to(self.root):
            return self / path.relative_to(self.root).as_posix()
        return path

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
            self._publish()
            for folder in (self.root, self / SERVING, self / CHECKPOINTS):
                for scratch in folder.glob(f"{SCRATCH_PREFIX}*"):
                    shutil.rmtree(scratch)
            # Give up names that a killed run claimed but never wrote. The user may want them.
            self._state.owned = {a for a in self._state.owned if os.path.lexists(self / a)}
            try:
                yield
            finally:
                self._held = {}
                self._release_unused_names()
        finally:
            lock.release()

    def _release_unused_names(self) -> None:
        if unused := {a for a in self._state.owned if not os.path.lexists(self / a)}:
            self._state.owned -= unused
            self._state.write()

    def claim(self, artefacts: Collection[str]) -> None:
        """Reserves these file names, and raises if a file of the user's already has one."""
        for artefact in set(artefacts) - self._state.owned:
            if os.path.lexists(self.root / artefact):
                cause = "is not classdict's, but has the name of one of its results"
                raise InputError(self / artefact, f"{cause}; move it, or use another --work_dir")
            self._state.owned.add(artefact)
        self._state.write()
        # Training writes into these as it goes, so they are closed before it starts.
        for name in {CHECKPOINTS, LOGS}.intersection(artefacts):
            (self.root / name).mkdir(exist_ok=True)
            restrict(self.root / name)

    # The user's files.

    def note_given(self, changes: Mapping[str, Any]) -> None:
        """Records which files this command named. --encoding and the like apply to those alone."""
        inputs = vars(self.settings.inputs)
        self._given_files = {inputs[name] for name in changes if inputs.get(name)}
        if not self._given_files:  # An empty value, such as --encoding=, forgets the earlier one.
            cleared = {name: "" for name in vars(Reading()) if changes.get(name) == ""}
            self._readings = {
                path: dataclasses.replace(reading, **cleared)
                for path, reading in self._readings.items()
            }

    def inherit_readings(self, other: "WorkDir") -> None:
        """Reads files as `other` does, unless this directory has its own way for them."""
        self._readings = other._readings | self._readings

    def reading_of(self, path: Path | None) -> Reading:
        """How to read one of the user's files: its encoding, and for a names table its columns.

        These options are remembered for the files that were named together with them. Options that
        are given with no file apply to every file.
        """
        if path is None:
            return Reading()
        given, is_given = self.settings.reading, path in self._given_files
        values = dict(vars(self._readings.get(path, Reading())))
        if is_given or not self._given_files:
            values |= {name: value for name, value in vars(given).items() if value}
        if path != self.settings.inputs.names:
            values = {"encoding": values["encoding"]}
        is_named_now = is_given and given.encoding
        is_other_encoding = values["encoding"].lower().replace("-", "") not in ("", "utf8")
        if is_other_encoding and not is_named_now and path.is_file() and is_utf8(path):
            values["encoding"] = ""  # The remembered encoding cannot be right for this file.
        return Reading(**values)

    def encoding_of(self, path: Path | None) -> str:
        return self.reading_of(path).encoding

    def is_gone(self, path: Path | None) -> bool:
        """Whether the file is one that an earlier run read, and that no longer exists."""
        stored = self._state.settings
        is_remembered = path and stored and path in vars(stored.inputs).values()
        return bool(path and is_remembered and path not in self._given_files and not path.exists())

    def changed_settings(self) -> set[str]:
        """The names of the settings that differ from the remembered ones."""
        return {
            name
            for old, new in zip(self.remembered.groups(), self.settings.groups(), strict=True)
            for name, value in vars(new).items()
            if value != getattr(old, name) and not isinstance(new, Reading)
        }

    # Results.

    def key_of(self, stage: str) -> str | None:
        """The fingerprint of all that the stage's present result was made from."""
        return self._result(stage).get("key")

    def _result(self, stage: str) -> dict[str, Any]:
        return self._held.get(stage) or self._state.stages.get(stage, {})

    def record(self, stage: str, key: str, sources: Mapping[str, str | None]) -> None:
        """Records a result whose artefacts are already in place, with no `hold` or `commit`."""
        self._state.stages[stage] = {"key": key, "sources": dict(sources)}
        self._state.write()

    @property
    def is_holding(self) -> bool:
        return bool(self._held)

    @property
    def has_unfinished_run(self) -> bool:
        return bool(self._state.pending)

    def hold(self, stage: str, key: str, sources: Mapping[str, str | None], made: Path) -> None:
        """Takes the artefacts in the folder `made` as the stage's result for this run."""
        if self._state.pending.pop(stage, None):
            self._state.write()
        (self.root / _PENDING).mkdir(exist_ok=True)
        names = sorted(path.name for path in made.iterdir())
        for name in names:
            _remove(self.root / _PENDING / name)
            (made / name).rename(self.root / _PENDING / name)
        replaced = {name: _fingerprint_of(self.root / name) for name in names}
        self._held[stage] = {"key": key, "sources": dict(sources), "artefacts": replaced}
        if names:
            self._state.pending[stage] = self._held[stage]
            self._state.write()

    def resume(self, stage: str, key: str) -> bool:
        """Holds the result that an unfinished run left, and returns whether there was one.

        It must have this key, and the user must not have edited a file that it would replace.
        """
        result = self._state.pending.get(stage, {})
        is_usable = result.get("key") == key and all(
            (self.root / _PENDING / name).exists() and _fingerprint_of(self.root / name) == content
            for name, content in result["artefacts"].items()
        )
        if is_usable:
            self._held[stage] = result
        return is_usable

    def commit(self) -> None:
        """Puts the settings and the held results in use, by one write of the state."""
        state = self._state
        readings = {path: self.reading_of(path) for path in vars(self.settings.inputs).values()}
        state.readings = {path: value for path, value in readings.items() if value != Reading()}
        state.settings = dataclasses.replace(self.settings, reading=Reading())
        state.notes = dict(self.notes)
        for stage, result in self._held.items():
            state.stages[stage] = {"key": result["key"], "sources": result["sources"]}
            state.publishing += result["artefacts"]
            state.pending.pop(stage, None)
        self._held = {}
        state.write()
        self._publish()

    def discard_unfinished(self) -> None:
        self._state.pending = {}
        self._state.write()
        _remove(self.root / _PENDING)

    def _publish(self) -> None:
        """Moves committed artefacts into place. The next run finishes this if it is cut short."""
        state = self._state
        if not state.publishing:
            return
        for name in state.publishing:
            fresh, path = self.root / _PENDING / name, (self.root / name).resolve()
            if not fresh.exists():
                continue
            present, as_written = _fingerprint_of(path), state.written.get(name)
            if present and as_written and present != as_written:
                _log.info("  %s had been edited; that version is now %s", name, keep_version(path))
            if content := _fingerprint_of(fresh):
                state.written[name] = content
            if path.is_dir():
                shutil.rmtree(path)
            if path.parent == self.root.resolve():
                with quoting(fresh):  # It may be more private than the file that it replaces.
                    move_over(fresh, path)
            else:  # The artefact is a symbolic link, which may lead to another disk.
                shutil.move(fresh, path)
        state.publishing = []
        state.write()

    def require(self, stage: str, command: str) -> None:
        """Raises unless the stage has a result that matches those of the stages before it."""
        if self.is_current(stage):
            return
        if self.is_new:
            cure = "check --work_dir, or make it with `classdict run` and your engine or corpus"
            raise ClassdictError(f"{self.root} is not a work directory yet; {cure}")
        state = "an outdated" if self._result(stage) else "no"
        cure = f"classdict {command} --work_dir={self.root}"
        raise ClassdictError(f"{self.root} has {state} result of `{stage}`; run `{cure}`")

    def is_current(self, stage: str) -> bool:
        """Whether the stage has a result that was made from the present results of its sources."""
        return bool(self._result(stage)) and all(
            self.key_of(source) == key and self.is_current(source)
            for source, key in self._result(stage)["sources"].items()
        )


def _fingerprint_of(path: Path) -> str | None:
    """A file's fingerprint, or None for a folder or a missing file."""
    return file_fingerprint(path) if path.is_file() else None


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
