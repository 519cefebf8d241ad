"""LibreTranslate's API. Its own client sends one text at a time, so this uses Requests."""

from collections.abc import Sequence

import requests
from requests.adapters import HTTPAdapter

from classdict_tf.engines.hosted.api import Api, RequestError, base_url
from classdict_tf.settings import Hosted
from classdict_tf.translation.engine import Source, Translation


class Client(Api):
    max_texts = 25

    def __init__(self, settings: Hosted, key: str) -> None:
        self._url = base_url(settings.engine_url, "/translate") + "translate"
        self._timeout = settings.engine_timeout
        self._fields = {"source": "ja", "target": "en", "format": "text"}
        if key:
            self._fields["api_key"] = key
        self._session = requests.Session()
        adapter = HTTPAdapter(pool_maxsize=settings.engine_concurrency)
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, adapter)

    def request(self, sources: Sequence[Source]) -> list[Translation]:
        body = {"q": [source.text for source in sources], **self._fields}
        try:
            response = self._session.post(
                self._url, json=body, timeout=self._timeout, allow_redirects=False
            )
        except requests.RequestException as error:
            raise RequestError(0, str(error)) from None
        try:
            answer = response.json()
        except ValueError:
            answer = None
        match response.status_code, answer:
            case 200, {"translatedText": list(texts)}:
                return list(map(Translation, texts))
            case _, {"error": str(message)}:
                detail = message
            case _:
                detail = "the answer is not LibreTranslate's"
        raise RequestError(response.status_code, detail, response.headers.get("Retry-After", ""))

    def close(self) -> None:
        self._session.close()
