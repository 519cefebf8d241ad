"""Every setting, with its default and its help. The flags are made from these fields."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from classdict_tf.settings.classifier import (
    Connection,
    Embedding,
    Hosting,
    Network,
    Training,
)
from classdict_tf.settings.engines import (
    Command,
    EngineChoice,
    Fitting,
    Hosted,
    Moses,
    MtTraining,
    Neural,
    Search,
)
from classdict_tf.settings.groups import MAX_SEED, Group, plain_values, require_known, setting
from classdict_tf.settings.inputs import Inputs, Reading
from classdict_tf.settings.naming import Naming
from classdict_tf.settings.service import Service
from classdict_tf.settings.translating import Translating

__all__ = [
    "ALL_GROUPS",
    "Beam",
    "Command",
    "Connection",
    "Embedding",
    "EngineChoice",
    "Evaluation",
    "Extraction",
    "Fitting",
    "Group",
    "Hosted",
    "Hosting",
    "Inputs",
    "Moses",
    "MtTraining",
    "Naming",
    "Network",
    "Neural",
    "Reading",
    "Ribes",
    "Run",
    "Search",
    "Service",
    "Settings",
    "Training",
    "Translating",
    "plain_values",
    "setting",
]


@dataclass(frozen=True)
class Extraction(Group):
    examples_per_name: int = setting(
        10, "At most this many sentence pairs are labelled for one name.", low=1
    )
    max_examples: int = setting(
        8000, "At most this many sentence pairs are labelled in all.", low=1
    )
    max_example_length: int = setting(
        30, "A sentence with more Japanese tokens than this is not labelled.", low=1
    )


@dataclass(frozen=True)
class Ribes(Group):
    ribes_alpha: float = setting(0.25, "The exponent of the unigram precision in RIBES.", low=0)
    ribes_beta: float = setting(
        0.10, "The exponent of the brevity penalty in RIBES. The paper uses 0: no penalty.", low=0
    )


@dataclass(frozen=True)
class Beam(Group):
    beam_pipeline_options: str = setting(
        "",
        "Runs labelling on Apache Beam with these pipeline options, separated by commas, such as "
        "runner=FlinkRunner.",
    )


@dataclass(frozen=True)
class Run(Group):
    seed: int = setting(1, "The seed of every random choice.", low=0, high=MAX_SEED)


@dataclass(frozen=True)
class Evaluation(Group):
    folds: int = setting(10, "The number of folds in the cross-validation.", low=2)
    repeats: int = setting(
        1, "The number of cross-validations to average. Their seeds count up from --seed.", low=1
    )
    extra_examples: int = setting(
        8000,
        "The default model also learns from up to this many examples of names that are not "
        "evaluated. The paper's model does not.",
        low=0,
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
    hosted: Hosted = Hosted()
    engine: EngineChoice = EngineChoice()
    fitting: Fitting = Fitting()
    translating: Translating = Translating()
    naming: Naming = Naming()
    ribes: Ribes = Ribes()
    embedding: Embedding = Embedding()
    network: Network = Network()
    training: Training = Training()
    beam: Beam = Beam()
    run: Run = Run()
    evaluation: Evaluation = Evaluation()

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        """A copy with other values for some settings, which are named as their flags are."""
        require_known(changes, plain_values(*self.groups()))
        return Settings(**{name: group.updated(changes) for name, group in vars(self).items()})

    def groups(self) -> Iterator[Any]:
        return iter(vars(self).values())


ALL_GROUPS: tuple[type[Group], ...] = tuple(map(type, Settings().groups()))
