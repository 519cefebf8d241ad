"""Settings of the classifier, and of serving it."""

from dataclasses import dataclass

from classdict_tf.settings.groups import Group, setting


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
        "paper is Takai et al.'s classifier; classdict also reads the name, and has seeds.",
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
    meaning_weight: float = setting(
        0.5, "Weight of a class's probability against its gain in translation.", low=0
    )
    neighbour_weight: float = setting(
        1.0, "How much the words next to a name affect its class; 0 for not at all.", low=0
    )
    reward_per_odds: float = setting(
        0.03, "The gain in reward that counts as one logit of evidence for a class.", low=0.001
    )
    frames_per_class: int = setting(
        300, "Sentences taken from around each class's stand-ins and cues.", low=0
    )
    self_training_lines: int = setting(
        10_000, "Most lines of --text whose names the model learns from.", low=0
    )


@dataclass(frozen=True)
class Training(Group):
    batch_size: int = setting(65, "Sentences in a batch.", low=1)
    learning_rate: float = setting(0.001, "Adam's learning rate.", low=0)
    epochs: int = setting(30, "Most epochs.", low=1)
    patience: int = setting(4, "Epochs without a held-out gain before stopping.", low=1)
    held_out_share: float = setting(0.1, "Share of names held out.", low=0.01, high=0.9)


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
