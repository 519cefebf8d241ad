"""Every setting, with its default and its help. Flags are made from these fields."""

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from classdict_tf.errors import ClassdictError
from classdict_tf.settings.classifier import (
    Connection,
    Embedding,
    Hosting,
    Network,
    Objective,
    Training,
)
from classdict_tf.settings.engines import (
    Command,
    EngineChoice,
    Fitting,
    Moses,
    MtTraining,
    Neural,
    Search,
    Translating,
)
from classdict_tf.settings.groups import Group, convert, plain_values, setting
from classdict_tf.settings.inputs import Inputs, Reading
from classdict_tf.settings.service import Service

__all__ = [
    "Beam",
    "Command",
    "Connection",
    "Embedding",
    "EngineChoice",
    "Evaluation",
    "Extraction",
    "Fitting",
    "Group",
    "Hosting",
    "Inputs",
    "Moses",
    "MtTraining",
    "Network",
    "Neural",
    "Objective",
    "Reading",
    "Ribes",
    "Run",
    "Search",
    "Service",
    "Settings",
    "Training",
    "Translating",
    "convert",
    "plain_values",
    "setting",
]


@dataclass(frozen=True)
class Extraction(Group):
    examples_per_name: int = setting(10, "Most examples taken for one name.", low=1)
    max_examples: int = setting(8000, "Most examples taken in all.", low=1)
    max_example_length: int = setting(30, "Longest example, in Japanese tokens.", low=1)


@dataclass(frozen=True)
class Ribes(Group):
    ribes_alpha: float = setting(0.25, "Exponent of RIBES' precision.", low=0)
    ribes_beta: float = setting(0.10, "Exponent of its brevity penalty; the paper's is 0.", low=0)


@dataclass(frozen=True)
class Beam(Group):
    beam_pipeline_options: str = setting(
        "", "Label on Apache Beam, with these comma-separated options: runner=FlinkRunner,..."
    )


@dataclass(frozen=True)
class Run(Group):
    seed: int = setting(1, "Seed of every random choice.", low=0, high=2**31 - 1)


@dataclass(frozen=True)
class Evaluation(Group):
    folds: int = setting(10, "Folds of the cross-validation.", low=2)
    repeats: int = setting(1, "Cross-validations to average, with seeds from --seed up.", low=1)
    extra_examples: int = setting(
        8000, "Most examples of other names that the default model also learns from.", low=0
    )


@dataclass(frozen=True)
class Settings:
    """The settings of a work directory, in groups. No two groups share a setting's name."""

    inputs: Inputs = Inputs()
    reading: Reading = Reading()
    extraction: Extraction = Extraction()
    mt: MtTraining = MtTraining()
    search: Search = Search()
    moses: Moses = Moses()
    command: Command = Command()
    neural: Neural = Neural()
    engine: EngineChoice = EngineChoice()
    fitting: Fitting = Fitting()
    translating: Translating = Translating()
    ribes: Ribes = Ribes()
    embedding: Embedding = Embedding()
    network: Network = Network()
    objective: Objective = Objective()
    training: Training = Training()
    beam: Beam = Beam()
    run: Run = Run()
    evaluation: Evaluation = Evaluation()

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        """A copy with some settings, named as their flags are, set to other values."""
        left = dict(changes)
        groups = {}
        for name, group in vars(self).items():
            values = {
                item.name: convert(item, left.pop(item.name))
                for item in dataclasses.fields(group)
                if item.name in left
            }
            groups[name] = dataclasses.replace(group, **values)
        if left:
            raise ClassdictError(f"there is no setting named {', '.join(sorted(left))}")
        return Settings(**groups)

    def groups(self) -> Iterator[Any]:
        return iter(vars(self).values())
