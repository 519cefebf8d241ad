"""What a stage is, and what its step is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from classdict_tf import workdir
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.settings import plain_values
from classdict_tf.workdir import WorkDir


class Step:
    """One run of a stage."""

    def __init__(self, work: WorkDir, out: Path, key: str, threads: int) -> None:
        self.work, self.out, self.key, self.threads = work, out, key, threads
        self.settings, self.inputs = work.settings, work.settings.inputs
        self.seed, self.encoding = work.settings.run.seed, work.settings.reading.encoding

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


def reading(work: WorkDir, *paths: Path | None) -> dict[str, Any]:
    """The settings that affect how a stage reads these files of the user's."""
    settings = work.settings.reading
    return plain_values(settings) if any(paths) and settings.encoding else {}
