"""LibreTranslate's API. Its own client sends one text at a time, so this uses Requests."""

from collections.abc import Sequence

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from classdict_tf.engines.hosted.api import Api, RequestError, base_url
from classdict_tf.settings import Hosted
from classdict_tf.translation.engine import Source, Translation

# The waits add up to over a minute, because LibreTranslate limits the requests in a minute.
_RETRY = Retry(
    total=6,
    connect=2,
    read=2,
    backoff_factor=1,
    backoff_jitter=1,
    allowed_methods=["POST"],
    status_forcelist=[429, *range(500, 600)],
    raise_on_status=False,
)


class Client(Api):
    max_texts = 25

    def __init__(self, settings: Hosted, key: str) -> None:
        self._url = base_url(settings.engine_url, "/translate") + "translate"
        self._timeout = settings.engine_timeout
        self._fields = {"source": "ja", "target": "en", "format": "text"}
        if key:
            self._fields["api_key"] = key
        self._session = requests.Session()
        adapter = HTTPAdapter(pool_maxsize=settings.engine_concurrency, max_retries=_RETRY)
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
            case _, {"error": str(detail)}:
                raise RequestError(response.status_code, detail)
        raise RequestError(response.status_code, "the answer is not LibreTranslate's")

    def close(self) -> None:
        self._session.close()
