"""DeepL's API, through DeepL's own client."""

from collections.abc import Sequence
from typing import Any

import deepl
from requests.adapters import HTTPAdapter

from classdict_tf.engines.hosted.api import Api, RequestError, base_url
from classdict_tf.settings import Hosted
from classdict_tf.translation.engine import Source, Translation


class Client(Api):
    max_texts = 50

    def __init__(self, settings: Hosted, key: str) -> None:
        deepl.http_client.min_connection_timeout = settings.engine_timeout  # Its only such option.
        self._client = deepl.Translator(
            key or "none",  # A local server may need no key, but the client does.
            server_url=base_url(settings.engine_url, "/translate", "/v2"),
            send_platform_info=False,
        )
        http: Any = self._client._client  # The client has no option of its own for what follows.
        http._should_retry = lambda *_: False
        session = http._session
        session.max_redirects = 0
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(pool_maxsize=settings.engine_concurrency))

    def request(self, sources: Sequence[Source]) -> list[Translation]:
        texts = [source.text for source in sources]
        try:
            results = self._client.translate_text(texts, source_lang="JA", target_lang="EN-US")
        except deepl.DeepLException as error:
            raise RequestError(error.http_status_code or 0, str(error)) from None
        except (AttributeError, TypeError, ValueError):
            raise RequestError(200, "the answer lacks a field of DeepL's API") from None
        assert isinstance(results, list)
        return [Translation(result.text) for result in results]

    def close(self) -> None:
        self._client.close()  # type: ignore[no-untyped-call]
