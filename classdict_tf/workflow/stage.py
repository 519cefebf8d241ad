"""The description of a stage, and the context in which its step runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.workflow import workdir
from classdict_tf.workflow.workdir import WorkDir


class Step:
    """The context of one run of a stage. The step writes its artefacts into `out`."""

    def __init__(
        self, work: WorkDir, out: Path, key: str, threads: int, encoding: str = ""
    ) -> None:
        """`encoding` suits a stage that reads one user's file. Others use `work.encoding_of`."""
        self.work, self.out, self.key, self.threads = work, out, key, threads
        self.settings, self.inputs = work.settings, work.settings.inputs
        self.seed, self.encoding = work.settings.run.seed, encoding

    def corpus(self) -> ParallelCorpus:
        return ParallelCorpus.load(self.work / workdir.TOKENS)


@dataclass(frozen=True)
class Stage:
    """A step, the artefacts that it writes, and everything that its result depends on."""

    step: Callable[[Step], None]
    artefacts: Sequence[str]
    sources: Sequence[str] = ()  # The earlier stages whose results it reads.
    files: Sequence[Path | None] = ()  # The files whose content it reads.
    values: dict[str, Any] = field(default_factory=dict)  # The settings that affect it.
    # Fingerprints an input that is not a file, such as an external engine.
    probe: Callable[[WorkDir], str] | None = None
    # The files of the user's, besides `files`, whose content may show in its result.
    also_quotes: Callable[[], Sequence[Path | None]] = list
    revision: int = 1  # Raise it when the same inputs start to give a different result.
    # The step writes a file that is in use, so all earlier results are committed with it.
    commits: bool = False


def reading(work: WorkDir, *paths: Path | None) -> dict[str, Any]:
    """The settings that affect how a stage reads these files of the user's."""
    readings = [vars(work.reading_of(path)) for path in paths if path]
    found = {name: [r[name] for r in readings if r[name]] for name in vars(work.settings.reading)}
    return {name: " ".join(dict.fromkeys(values)) for name, values in found.items() if values}
