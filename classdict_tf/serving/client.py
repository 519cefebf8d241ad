"""A gRPC client for the classifier, behind TF Serving or `classdict serve`."""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import grpc

from classdict_tf.classifier.contexts import Case, Context, Judgement, judgements
from classdict_tf.errors import ServerError
from classdict_tf.runtime.arguments import require_list
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.files import open_bytes
from classdict_tf.runtime.quiet_tensorflow import tf
from classdict_tf.serving import protocol
from classdict_tf.settings import Connection
from classdict_tf.text.japanese import TOKENIZER

_MAX_ROWS = 256  # The size of a batch in export/batching.config.
_MAX_BYTES = 3 << 20  # Of one request. It leaves a margin below gRPC's usual limit of 4 MiB.
_BYTES_PER_STRING = 8  # An upper bound on what protobuf adds to each string.
_FIRST_WAIT = 0.2  # Seconds before a retry; it doubles each time.
_RECONNECT_MS = 100  # Below the first wait, so that a retry finds a new connection attempt.
_HINTS = {
    grpc.StatusCode.UNAVAILABLE: "is it running, and do both sides agree on TLS?",
    grpc.StatusCode.NOT_FOUND: "check --model_name and --model_version",
    grpc.StatusCode.DEADLINE_EXCEEDED: "raise --deadline",
    grpc.StatusCode.FAILED_PRECONDITION: "is the model an export of this release of classdict?",
}


class Prediction(NamedTuple):
    word_class: str
    confidence: float
    probabilities: Array  # In the order of About.classes.


class About(NamedTuple):
    classes: list[str]
    model: str
    tokenizer: str
    version: int


class Client:
    """A connection to one served classifier. It is safe to share between threads."""

    def __init__(self, connection: Connection) -> None:
        if not connection.server:
            raise ServerError("no server is named: give --server=HOST:PORT")
        if connection.model_version and connection.model_label:
            raise ServerError("give --model_version or --model_label, not both")
        self._connection = connection
        options = [("grpc.initial_reconnect_backoff_ms", _RECONNECT_MS)]
        if connection.tls or connection.tls_ca:
            roots = None
            if connection.tls_ca:
                with open_bytes(Path(connection.tls_ca)) as stream:
                    roots = stream.read()
            credentials = grpc.ssl_channel_credentials(roots)
            self._channel = grpc.secure_channel(connection.server, credentials, options)
        else:
            self._channel = grpc.insecure_channel(connection.server, options)
        self._stub = protocol.prediction_service_pb2_grpc.PredictionServiceStub(self._channel)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._channel.close()

    def about(self) -> About:
        response = self._call(protocol.ABOUT, [[""]])
        classes, (model,), (tokenizer,) = (_strings(response, key) for key in About._fields[:3])
        return About(classes, model, tokenizer, response.model_spec.version.value)

    def classify(self, contexts: Sequence[Context]) -> list[Prediction]:
        """One prediction for each context, which the caller has tokenised with MeCab."""
        return self._predict(protocol.TOKENS, contexts)

    def classify_raw(self, rows: Sequence[Sequence[str]]) -> list[Prediction]:
        """One prediction for each row: a raw sentence, a name in it, and the name's English."""
        return self._predict(protocol.RAW, rows)

    def judge(self, cases: Sequence[Case], version: int = 0) -> list[Judgement]:
        """One answer for each name, from all its sentences."""
        return self._pool(protocol.POOLED, cases, version)

    def judge_raw(self, rows: Sequence[Sequence[str]]) -> list[Judgement]:
        """One answer for each row: raw sentences joined by newlines, a name, and its English."""
        return self._pool(protocol.POOLED_RAW, rows, 0)

    def checked_judge(
        self, classes: Sequence[str], model: str
    ) -> Callable[[Sequence[Case]], list[Judgement]]:
        """Returns `judge`, pinned to the version that is being served now.

        Raises unless that version has these classes, this kind of model and our tokenizer.
        """
        about = self.about()
        for what, served, own in zip(
            About._fields, about, (classes, model, TOKENIZER), strict=False
        ):
            if served != own:
                raise ServerError(
                    f"{self._connection.server} serves the {what} {served}, not {own}"
                )
        return lambda cases: self.judge(cases, about.version)

    def _pool(self, signature: str, rows: Sequence[Sequence[str]], version: int) -> list[Judgement]:
        answers = []
        for batch in _batches(rows):
            outputs = self._call(signature, batch, version).outputs
            answers += judgements({key: tf.make_ndarray(outputs[key]) for key in outputs})
        return answers

    def _predict(self, signature: str, rows: Sequence[Sequence[str]]) -> list[Prediction]:
        predictions: list[Prediction] = []
        for batch in _batches(rows):
            response = self._call(signature, batch)
            confidence, probabilities = (
                tf.make_ndarray(response.outputs[k]) for k in ("confidence", "probabilities")
            )
            predictions += map(
                Prediction, _strings(response, "class"), confidence.tolist(), probabilities
            )
        return predictions

    def _call(self, signature: str, rows: Sequence[Sequence[str]], version: int = 0) -> Any:
        """Predict changes nothing, so it is safe to repeat while the server is unavailable."""
        connection, request = self._connection, protocol.predict_request(signature, rows)
        request.model_spec.name = connection.model_name
        if version or connection.model_version:
            request.model_spec.version.value = version or connection.model_version
        elif connection.model_label:
            request.model_spec.version_label = connection.model_label
        tries = 0
        while True:
            try:
                return self._stub.Predict(request, timeout=connection.deadline)
            except grpc.RpcError as error:
                code = error.code()
                if code is not grpc.StatusCode.UNAVAILABLE or tries == connection.retries:
                    hint = f"; {_HINTS[code]}" if code in _HINTS else ""
                    details = " ".join((error.details() or "").split())
                    raise ServerError(
                        f"{connection.server}: {code.name}: {details}{hint}"
                    ) from error
            time.sleep(_FIRST_WAIT * 2**tries)
            tries += 1


def _strings(response: Any, output: str) -> list[str]:
    return [value.decode() for value in tf.make_ndarray(response.outputs[output]).ravel()]


def _batches(rows: Sequence[Sequence[str]]) -> Iterator[list[Sequence[str]]]:
    batch: list[Sequence[str]] = []
    size = 0
    require_list(rows, "rows", "tuples of strings")
    for row in rows:
        require_list(row, "each row", "strings")
        row_size = sum(len(text.encode()) + _BYTES_PER_STRING for text in row)
        if row_size > _MAX_BYTES:
            raise ServerError(
                f"a sentence may have {_MAX_BYTES >> 20} MiB; one has {row_size:,} bytes"
            )
        if len(batch) == _MAX_ROWS or size + row_size > _MAX_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(row)
        size += row_size
    if batch:
        yield batch
