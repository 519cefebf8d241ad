"""classdict.json: what a work directory remembers, in this format and the earlier one."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from classdict_tf.errors import InputError
from classdict_tf.runtime.files import read_json, write_json
from classdict_tf.runtime.relocation import relocate, relocate_from_unknown
from classdict_tf.settings import Reading, Settings, plain_values

FORMAT = 2
STATE = "classdict.json"


@dataclass
class State:
    """The content of classdict.json. workdir.py describes how a result goes into use."""

    root: Path
    settings: Settings | None = None
    # How to read each of the user's files: its encoding and its columns.
    readings: dict[Path, Reading] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)
    # The results in use, by stage. Each has its key, and the keys of the stages that it came from.
    stages: dict[str, dict[str, Any]] = field(default_factory=dict)
    # The results of a run that has not finished, by stage.
    pending: dict[str, dict[str, Any]] = field(default_factory=dict)
    # Artefacts that are committed, but have not yet been moved out of the pending folder.
    publishing: list[str] = field(default_factory=list)
    # The file names that classdict has taken. It overwrites no others.
    owned: set[str] = field(default_factory=set)
    # The fingerprint of each file as classdict wrote it, which shows whether a person edited it.
    written: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, root: Path) -> "State":
        path = root / STATE
        if not path.exists():
            return cls(root)
        stored = read_json(path)
        version = stored.get("format") if isinstance(stored, dict) else None
        if version not in (1, FORMAT):
            cause = f"has format {version}; this release of classdict reads 1 and {FORMAT}"
            raise InputError(path, cause)
        try:
            state = cls(root, stages=stored["stages"], owned=set(stored["owned"]))
            for name in ("notes", "pending", "publishing", "written"):
                setattr(state, name, stored.get(name, getattr(state, name)))
            if stored["settings"]:
                state.settings = _settings(stored, root)
                state.readings = _readings(stored, state.settings)
        except (AttributeError, KeyError, TypeError) as error:
            raise InputError(path, f"is damaged: {error!r}") from error
        return state

    def write(self) -> None:
        inputs = vars(self.settings.inputs) if self.settings else {}
        stored = {
            **vars(self),
            "root": str(self.root),
            "settings": plain_values(*self.settings.groups()) if self.settings else {},
            "readings": {
                k: vars(self.readings[p]) for k, p in inputs.items() if p in self.readings
            },
            "owned": sorted(self.owned),
        }
        write_json(self.root / STATE, {"format": FORMAT, **stored})


def _settings(stored: dict[str, Any], root: Path) -> Settings:
    """Settings that this release lacks are ignored, and files are found where they are now."""

    def is_original(other: Path) -> bool:
        path = other / STATE
        return path.is_file() and read_json(path).get("stages") == stored["stages"]

    def relocated(path: Path) -> Path:
        if "root" in stored:
            return relocate(path, Path(stored["root"]), root)
        return relocate_from_unknown(path, root, is_original)

    known = plain_values(*Settings().groups()).keys() - vars(Reading()).keys()
    settings = Settings().changed({k: v for k, v in stored["settings"].items() if k in known})
    values = {name: value for group in settings.groups() for name, value in vars(group).items()}
    return settings.changed({k: relocated(v) for k, v in values.items() if isinstance(v, Path)})


def _readings(stored: dict[str, Any], settings: Settings) -> dict[Path, Reading]:
    inputs = {name: path for name, path in vars(settings.inputs).items() if path}
    if encoding := stored["settings"].get("encoding"):  # Format 1 had one for all files.
        return dict.fromkeys(inputs.values(), Reading(encoding))
    readings = stored.get("readings", {})
    return {path: Reading(**readings[name]) for name, path in inputs.items() if name in readings}
