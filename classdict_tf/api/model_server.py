"""`serve` and `predict`: the exported classifier behind a gRPC server."""

import re
import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from classdict_tf.api.signals import on_stop_signal
from classdict_tf.classifier.contexts import Context
from classdict_tf.errors import ClassdictError
from classdict_tf.runtime.arguments import PathLike, require_list, strings
from classdict_tf.settings import Connection, Hosting
from classdict_tf.settings.groups import takes_settings
from classdict_tf.settings.keywords import ConnectionKeywords, HostingKeywords
from classdict_tf.text.japanese import MAX_CHARACTERS
from classdict_tf.text.matching import locate

if TYPE_CHECKING:  # This module loads TensorFlow.
    from classdict_tf.serving.client import Prediction

# A signal that reaches another thread does not interrupt a wait, so the main thread polls.
_SIGNAL_POLL_SECONDS = 0.2
_SURROGATE = re.compile("[\ud800-\udfff]")  # An undecodable byte of the input becomes one.


@takes_settings(Hosting)
def serve(
    model_base_path: PathLike,
    on_ready: Callable[[str], None] = print,
    **settings: Unpack[HostingKeywords],
) -> None:
    """Serves the classifier until SIGTERM or SIGINT. `on_ready` is given its host:port."""
    hosting = Hosting().updated(settings)
    from classdict_tf.serving.server import Server

    stop = threading.Event()
    with Server(Path(model_base_path).expanduser(), hosting) as server, on_stop_signal(stop.set):
        on_ready(server.address)
        while not stop.wait(_SIGNAL_POLL_SECONDS):
            pass


@takes_settings(Connection)
def predict(
    rows: Iterable[Sequence[str]], **settings: Unpack[ConnectionKeywords]
) -> "list[Prediction]":
    """Asks the server at `server="host:port"` for the class of each row's name.

    A row is a Japanese sentence, a name that occurs in it, and optionally the name's English.
    """
    require_list(rows, "rows", "(sentence, name, English) tuples")
    connection, contexts = Connection().updated(settings), []
    for index, row in enumerate(rows):
        cells = list(strings(row, f"rows[{index}]"))
        try:
            contexts.append(context_of(cells))
        except ClassdictError as error:
            raise ClassdictError(f"rows[{index}]: {error}") from None
    from classdict_tf.serving.client import Client

    with Client(connection) as client:
        return client.classify(contexts)


def context_of(row: Sequence[str]) -> Context:
    """The classifier's input for one row of `predict`."""
    if any(map(_SURROGATE.search, row)):
        raise ClassdictError("is not valid UTF-8")
    if sum(map(len, row)) > MAX_CHARACTERS:
        raise ClassdictError(f"has more than {MAX_CHARACTERS:,} characters")
    sentence, name, english, *_ = [*row, "", "", ""]
    if span := locate(name, sentence):
        return Context.of(sentence, span, english)
    raise ClassdictError(
        "needs a sentence, then a name that occurs in it, and optionally the name's English"
    )
