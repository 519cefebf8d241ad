"""A hosted engine, whatever its API: batches, requests side by side, and what a failure means."""

import importlib
import os
import re
import threading
from collections.abc import Iterator, Sequence

from classdict_tf.engines.hosted.api import Api, RequestError
from classdict_tf.engines.hosted.retrying import Retrier
from classdict_tf.engines.markers import plain_english
from classdict_tf.errors import ClassdictError, EngineError
from classdict_tf.runtime.extras import require_extra
from classdict_tf.runtime.files import fingerprint
from classdict_tf.runtime.parallel import map_threads
from classdict_tf.settings import Hosted
from classdict_tf.translation.engine import PROBES, Capabilities, Engine, Source, Translation

KEY_VARIABLE = "CLASSDICT_ENGINE_KEY"
CAUSE_FOLLOWS = "; the cause is: "  # A server's message follows, which may quote the text.
BATCH_SIZE = 400  # Enough to keep several requests in flight.
# In one request, unless a single text is longer. DeepL takes 128 KiB, at 6 bytes a character.
_MAX_CHARACTERS = 5000
_MAX_DETAIL = 300  # How many characters of a server's message are shown.
# What a status means if it is not a text's fault. A server's message may quote a part of the key,
# so few have it.
_STOPS = {
    0: "cannot be reached: {detail}",
    **dict.fromkeys((301, 302, 303, 307, 308), "redirects to another address; give that one"),
    **dict.fromkeys((401, 403), f"refused the key; put a valid one in {KEY_VARIABLE}"),
    **dict.fromkeys((402, 456), "says that your quota or credit is spent"),
    **dict.fromkeys((404, 405), "has no such API or model; check the --engine_ flags: {detail}"),
    429: "still says that requests come too fast; wait, or give a lower --engine_concurrency",
}
# One text can crash or stall a server, and a firewall or a moderator can forbid it.
_TEXT_MAY_CAUSE = (0, 403)
_TRIES, _PROBE_TRIES = 3, 6


class HostedEngine(Engine):
    def __init__(self, settings: Hosted, version: str = "") -> None:
        self._settings, self._version = settings, version
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ClassdictError(f"{KEY_VARIABLE} holds a character that no key has")
        name = settings.engine_api
        require_extra(name, f"--engine_api={name}")
        module = importlib.import_module(f"{__package__}.{name}")
        self._api: Api = module.Client(settings, self._key)
        self._retrier = Retrier()
        self._in_flight = threading.Semaphore(settings.engine_concurrency)
        self.sentences_sent = self.characters_sent = 0  # With those that were sent again.
        self._counting = threading.Lock()
        self.capabilities = Capabilities(
            threads=settings.engine_concurrency,
            batch_size=min(BATCH_SIZE, self._api.max_texts * settings.engine_concurrency),
            smallest_batch=self._api.max_texts,
            translations_compared=1,
            reads_hints=self._api.reads_hints,
            is_hosted=True,
        )

    @property
    def identity(self) -> str:
        """Leaves out the answers, which vary from call to call."""
        s = self._settings
        return fingerprint(s.engine_api, s.engine_url.rstrip("/"), s.engine_model, self._version)

    def close(self) -> None:
        self._retrier.close()
        self._api.close()

    def translate(self, sources: Sequence[Source]) -> list[Translation]:
        found = {i: t for part in self.translate_in_parts(sources) for i, t in part.items()}
        return [found[index] for index in range(len(sources))]

    def translate_in_parts(self, sources: Sequence[Source]) -> Iterator[dict[int, Translation]]:
        """If the engine must stop, the answers that were paid for are still yielded first."""
        stops: list[EngineError] = []

        def send(indices: list[int]) -> dict[int, Translation]:
            try:
                if not stops:
                    answers = self._send([sources[index] for index in indices])
                    return dict(zip(indices, answers, strict=True))
            except EngineError as error:
                stops.append(error)
            return {}

        yield {i: Translation("") for i, source in enumerate(sources) if not source.text.strip()}
        yield from map_threads(send, self._batches(sources), self._settings.engine_concurrency)
        if stops:
            raise stops[0]

    def _batches(self, sources: Sequence[Source]) -> Iterator[list[int]]:
        """The indices of each request's sources. A blank source is not sent."""
        batch: list[int] = []
        characters = 0
        for index, source in enumerate(sources):
            if not source.text.strip():
                continue
            characters += len(source.text)
            if batch and (len(batch) == self._api.max_texts or characters > _MAX_CHARACTERS):
                yield batch
                batch, characters = [], len(source.text)
            batch.append(index)
        if batch:
            yield batch

    def _send(self, sources: Sequence[Source]) -> list[Translation]:
        try:
            return self._request(sources, _TRIES)
        except RequestError:
            pass
        self._require_working()
        return self._send_in_halves(sources)

    def _send_in_halves(self, sources: Sequence[Source]) -> list[Translation]:
        """A request that fails though the engine works is halved, until the bad text is alone."""
        try:
            return self._request(sources, _TRIES if len(sources) == 1 else 1)
        except RequestError as error:
            cause = f"{CAUSE_FOLLOWS}{self._describe(error)}"
        if len(sources) == 1:
            return [Translation("", error=f"the engine could not translate it{cause}")]
        middle = len(sources) // 2
        return self._send_in_halves(sources[:middle]) + self._send_in_halves(sources[middle:])

    def _require_working(self) -> None:
        """The error is that of a fixed sentence, so it cannot quote a user's text."""
        try:
            self._request([Source(PROBES[0])], _PROBE_TRIES)
        except RequestError as error:
            raise self._stop(error) from None

    def _request(self, sources: Sequence[Source], tries: int) -> list[Translation]:
        try:
            answers = self._retrier.call(lambda: self._request_once(sources), tries)
        except RequestError as error:
            if error.status in _STOPS and error.status not in _TEXT_MAY_CAUSE:
                raise self._stop(error) from None
            raise
        if len(answers) != len(sources):
            raise RequestError(200, f"{len(answers)} translations came for {len(sources)} texts")
        return list(map(_tidied, sources, answers))

    def _request_once(self, sources: Sequence[Source]) -> list[Translation]:
        with self._counting:
            self.sentences_sent += len(sources)
            self.characters_sent += sum(len(source.text) for source in sources)
        with self._in_flight:
            return self._api.request(sources)

    def _stop(self, error: RequestError) -> EngineError:
        usual = f"does not translate as --engine_api={self._settings.engine_api}: {{detail}}"
        cause = _STOPS.get(error.status, usual).format(detail=self._describe(error))
        return EngineError(f"{self._settings.engine_url} {cause}")

    def _describe(self, error: RequestError) -> str:
        key = r"\\?".join(map(re.escape, self._key))  # JSON may put a backslash before a character.
        detail = re.sub(key, "(the key)", error.detail) if key else error.detail
        detail = "".join(c if c.isprintable() else " " for c in detail[:_MAX_DETAIL])
        return f"{detail} (HTTP {error.status})" if error.status else detail


def _tidied(source: Source, answer: Translation) -> Translation:
    text = plain_english(answer.text, source.text) if isinstance(answer.text, str) else ""
    return Translation(text, error=answer.error or ("" if text else "the engine's answer is empty"))
