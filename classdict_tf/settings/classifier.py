"""Settings of the classifier, and of serving it."""

from dataclasses import dataclass

from classdict_tf.settings.groups import Group, setting


@dataclass(frozen=True)
class Embedding(Group):
    """How word2vec is trained."""

    embedding_size: int = setting(400, "The number of dimensions of a word vector.", low=1)
    max_vocabulary: int = setting(
        200_000, "The most words that get a vector. The commonest ones are kept.", low=1
    )


@dataclass(frozen=True)
class Network(Group):
    """The classifier's architecture. The sizes are those of Table 3 in Takai et al."""

    model: str = setting(
        "classdict",
        "Which classifier to train. paper is the CNN of Takai et al., which learns from oracle "
        "labels alone. classdict also reads the name's spelling, and also learns from the seed "
        "names that come with classdict and your reviews.",
        choices=("classdict", "paper"),
    )
    max_length: int = setting(
        150, "The most words of a sentence that the CNN reads, centred on the name.", low=1
    )
    windows: tuple[int, ...] = setting(
        (3, 4, 5), "The widths of the CNN's filters, in words.", low=1
    )
    filters: int = setting(128, "The number of filters of each width.", low=1)
    dropout: float = setting(0.5, "The dropout rate before the output layer.", low=0, high=0.99)


@dataclass(frozen=True)
class Training(Group):
    """How the CNN is trained."""

    batch_size: int = setting(65, "The number of sentences in a batch.", low=1)
    learning_rate: float = setting(
        0.001, "Adam's learning rate. The default model uses three times this value.", low=0
    )
    epochs: int = setting(
        30,
        "The most epochs to train for. The paper's model takes 10, and the default stops early.",
        low=1,
    )
    neighbour_weight: float = setting(
        1.0,
        "How much the words next to a name can move it to a class that translates better. With 0, "
        "every name keeps its likeliest class.",
        low=0,
    )


@dataclass(frozen=True)
class Connection(Group):
    """How to reach a served classifier. No work directory remembers it."""

    server: str = setting(
        "", "Classify on a server: the host:port of TF Serving's gRPC API, or of `classdict serve`."
    )
    model_name: str = setting("classdict", "The model's name on the server.")
    model_version: int = setting(
        0, "The version of the model to use; 0 for the server's latest.", low=0
    )
    model_label: str = setting("", "Use the version with this label, such as stable.")
    deadline: float = setting(30.0, "How many seconds one request may take.", low=0.001)
    retries: int = setting(
        3, "How many more times to try while the server is unavailable.", low=0, high=10
    )
    tls: bool = setting(False, "Connect over TLS, trusting the system's certificates.")
    tls_ca: str = setting(
        "", "Connect over TLS, trusting the certificates in this PEM file.", accepts="PathLike"
    )


@dataclass(frozen=True)
class Hosting(Group):
    """How `serve` listens."""

    host: str = setting("127.0.0.1", "The address to listen on. There is no authentication.")
    port: int = setting(8500, "The port to listen on; 0 for any free one.", low=0, high=65535)
    model_name: str = setting("classdict", "The model name that requests must give.")
    poll_seconds: float = setting(1.0, "The seconds between checks for a new version.", low=0.01)
    max_request_mb: int = setting(
        4, "A request of more megabytes than this is refused.", low=1, high=2047
    )
    max_batch: int = setting(4096, "A request with more rows than this is refused.", low=1)
