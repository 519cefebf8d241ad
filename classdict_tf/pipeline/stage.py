"""What a stage is, and what its step is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from classdict_tf import workdir
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.workdir import WorkDir


class Step:
    """One run of a stage."""

    def __init__(
        self, work: WorkDir, out: Path, key: str, threads: int, encoding: str = ""
    ) -> None:
        """`encoding` is for a stage with one file of the user's; others ask `work.encoding_of`."""
        self.work, self.out, self.key, self.threads = work, out, key, threads
        self.settings, self.inputs = work.settings, work.settings.inputs
        self.seed, self.encoding = work.settings.run.seed, encoding

    def corpus(self) -> ParallelCorpus:
        return ParallelCorpus.load(self.work / workdir.TOKENS)


@dataclass(frozen=True)
class Stage:
    step: Callable[[Step], None]
    artefacts: Sequence[str]
    sources: Sequence[str] = ()  # Earlier stages.
    files: Sequence[Path | None] = ()  # Whose content it reads.
    values: dict[str, Any] = field(default_factory=dict)  # Settings.
    probe: Callable[[WorkDir], str] | None = None  # Identifies what has no file to fingerprint.
    revision: int = 1  # Goes up when the same inputs start to give another result.
    commits: bool = False  # It writes a live file, so all that it was made from goes into use.


def reading(work: WorkDir, *paths: Path | None) -> dict[str, Any]:
    """The settings that affect how a stage reads these files of the user's."""
    readings = [vars(work.reading_of(path)) for path in paths if path]
    found = {name: [r[name] for r in readings if r[name]] for name in vars(work.settings.reading)}
    return {name: " ".join(dict.fromkeys(values)) for name, values in found.items() if values}
