"""Every setting, with its default and its help. Flags are made from these fields."""

import dataclasses
import shutil
import typing
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from classdict_tf.errors import ClassdictError

_Value = TypeVar("_Value")


def setting(default: _Value, text: str, **rule: Any) -> _Value:
    """`rule` may give `low` and `high`, both inclusive, or `choices`."""
    return field(default=default, metadata={"help": text, **rule})


@dataclass(frozen=True)
class Group:
    def __post_init__(self) -> None:
        for item in dataclasses.fields(self):
            rule, value = item.metadata, getattr(self, item.name)
            if "choices" in rule and value not in rule["choices"]:
                allowed = ", ".join(rule["choices"])
                raise ClassdictError(f"{item.name} must be one of {allowed}, not {value!r}")
            for number in value if isinstance(value, tuple) else [value]:
                if "low" in rule and not number >= rule["low"]:
                    raise ClassdictError(f"{item.name} must be {rule['low']} or more, not {number}")
                if "high" in rule and not number <= rule["high"]:
                    raise ClassdictError(
                        f"{item.name} must be {rule['high']} or less, not {number}"
                    )


@dataclass(frozen=True)
class Inputs(Group):
    corpus: Path | None = setting(None, "Parallel corpus: columns ja, en.")
    corpus_en: Path | None = setting(None, "English lines, if --corpus is Japanese lines.")
    classes: Path | None = setting(None, "Word classes: class, ja, en. Default: the paper's 14.")
    known_names: Path | None = setting(None, "Names to look for in the corpus: ja, en.")
    examples: Path | None = setting(None, "Ready-made examples: ja, en, name_ja, name_en.")
    embedding_text: Path | None = setting(None, "Japanese lines to train word2vec on.")
    vectors: Path | None = setting(None, "Your own word vectors, in word2vec or gensim format.")
    names: Path | None = setting(None, "Names to classify: ja, en. Default: the extracted ones.")
    text: Path | None = setting(None, "Japanese lines that hold the names to classify.")


@dataclass(frozen=True)
class Reading(Group):
    encoding: str = setting("", "Of your files, such as cp932. Default: detected.")


@dataclass(frozen=True)
class Extraction(Group):
    examples_per_name: int = setting(10, "Most examples taken for one name.", low=1)
    max_examples: int = setting(8000, "Most examples taken in all.", low=1)
    max_example_length: int = setting(30, "Longest example, in Japanese tokens.", low=1)


@dataclass(frozen=True)
class MtTraining(Group):
    max_phrase_length: int = setting(7, "Longest phrase, in words.", low=1, high=7)
    lm_order: int = setting(4, "Order of the language model.", low=2, high=6)
    distortion_limit: int = setting(10, "Longest jump in the source.", low=0, high=60)
    tuning_pairs: int = setting(1000, "Most pairs held out to tune the weights.", low=0)
    tuning_rounds: int = setting(8, "Rounds of decoding and optimising.", low=0)


@dataclass(frozen=True)
class Search(Group):
    stack_size: int = setting(400, "Hypotheses kept per stack.", low=1, high=10_000)
    beam: float = setting(
        13.0, "Widest gap to a stack's best hypothesis, in language-model nats.", low=0.1
    )
    optimism: float = setting(
        3.0, "Nats that context may add to a phrase, when it is discarded unscored.", low=0
    )


@dataclass(frozen=True)
class Moses(Group):
    moses_bin: Path | None = setting(None, "A moses or moses2 program to translate with.")
    moses_ini: Path | None = setting(None, "Your own Moses model, in place of a trained one.")
    moses_args: str = setting("", "Further arguments for --moses_bin.")
    moses_tokenizer: str = setting(
        "", "Command that tokenises Japanese lines for --moses_ini. Default: NFKC and MeCab."
    )
    moses_casing: str = setting(
        "lower",
        "Case of --moses_ini's English: lower is restored from the corpus, cased is kept.",
        choices=("lower", "cased"),
    )
    moses_timeout: float = setting(
        600.0, "Seconds that Moses may stay silent, loading included.", low=0.1
    )


@dataclass(frozen=True)
class Command(Group):
    translate_command: str = setting(
        "", "A program that translates a line for each line; run with no shell."
    )
    command_timeout: float = setting(
        600.0, "Seconds that it may stay silent, loading included.", low=0.1
    )
    keep_command_running: bool = setting(
        False, "Start it once, not for each batch. It must flush each line."
    )


@dataclass(frozen=True)
class Ribes(Group):
    ribes_alpha: float = setting(0.25, "Exponent of RIBES' precision.", low=0)
    ribes_beta: float = setting(0.10, "Exponent of its brevity penalty; the paper's is 0.", low=0)


@dataclass(frozen=True)
class Embedding(Group):
    embedding_size: int = setting(400, "Dimensions of a word vector.", low=1)
    embedding_window: int = setting(3, "word2vec's context, in words to each side.", low=1)
    embedding_epochs: int = setting(5, "word2vec's passes over the text.", low=1)
    embedding_min_count: int = setting(2, "Rarer words get no vector.", low=1)
    max_vocabulary: int = setting(200_000, "Most words kept, by frequency.", low=1)


@dataclass(frozen=True)
class Network(Group):
    model: str = setting(
        "classdict",
        "paper is Takai et al.'s classifier; classdict also sees the name and every score.",
        choices=("classdict", "paper"),
    )
    max_length: int = setting(150, "Most words read of a sentence, around the name.", low=1)
    windows: tuple[int, ...] = setting((3, 4, 5), "Filter widths, in words.", low=1)
    filters: int = setting(128, "Filters of each width.", low=1)
    dropout: float = setting(0.5, "Dropout before the output layer.", low=0, high=0.99)


@dataclass(frozen=True)
class Objective(Group):
    """What the default model strives for."""

    overlap_share: float = setting(
        0.5, "Share of word overlap in the reward; the rest is RIBES.", low=0, high=1
    )
    meaning_weight: float = setting(0.5, "Weight of what a name means; 0 for scores alone.", low=0)
    neighbour_weight: float = setting(
        1.0, "Weight of the reward that the words beside a name foretell; 0 for none.", low=0
    )
    reward_per_odds: float = setting(
        0.03, "The gain in reward that the CNN is taught as one unit of log-odds.", low=0.001
    )
    frames_per_class: int = setting(
        300, "Sentences taken from around each class's stand-ins and cues.", low=0
    )


@dataclass(frozen=True)
class Training(Group):
    batch_size: int = setting(65, "Sentences in a batch.", low=1)
    learning_rate: float = setting(0.001, "Adam's learning rate.", low=0)
    epochs: int = setting(30, "Most epochs.", low=1)
    patience: int = setting(4, "Epochs without a held-out gain before stopping.", low=1)
    held_out_share: float = setting(0.1, "Share of names held out.", low=0.01, high=0.9)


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
class Connection(Group):
    """How to reach a served classifier. No work directory remembers it."""

    server: str = setting("", "host:port of TF Serving's gRPC port, or of `classdict serve`.")
    model_name: str = setting("classdict", "The model's name on the server.")
    model_version: int = setting(0, "The version to ask; 0 for the server's latest.", low=0)
    model_label: str = setting("", "A version label to ask, such as stable.")
    deadline: float = setting(30.0, "Seconds that one request may take.", low=0.001)
    retries: int = setting(3, "Further tries while the server is unavailable.", low=0, high=10)
    tls: bool = setting(False, "Connect over TLS, trusting the system's certificates.")
    tls_ca: str = setting("", "Connect over TLS, trusting the certificates in this PEM file.")


@dataclass(frozen=True)
class Hosting(Group):
    """How `serve` listens."""

    host: str = setting("127.0.0.1", "Address to listen on. There is no authentication.")
    port: int = setting(8500, "Port to listen on; 0 for any free one.", low=0, high=65535)
    model_name: str = setting("classdict", "The name that requests must give.")
    poll_seconds: float = setting(1.0, "How often to look for a new version.", low=0.01)
    max_request_mb: int = setting(4, "Larger requests are refused.", low=1, high=2047)
    max_batch: int = setting(4096, "Requests with more sentences are refused.", low=1)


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


def plain_values(*groups: Any) -> dict[str, Any]:
    """The groups' settings by name, as JSON can hold them."""
    return {
        name: str(value) if isinstance(value, Path) else value
        for group in groups
        for name, value in vars(group).items()
    }


def convert(item: dataclasses.Field[Any], value: Any) -> Any:
    if Path in typing.get_args(item.type):
        if item.name == "moses_bin" and value:
            value = shutil.which(value) or value
        return Path(value).expanduser().absolute() if value else None
    if isinstance(item.default, tuple):
        if not value or not all(str(number).isdecimal() for number in value):
            raise ClassdictError(f"{item.name} must be a list of whole numbers, not {value!r}")
        return tuple(int(number) for number in value)
    return float(value) if item.type is float else value
