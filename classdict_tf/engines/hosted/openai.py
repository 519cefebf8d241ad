"""OpenAI's chat API, which most hosted LLMs, vLLM, Ollama and llama.cpp also have."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import openai

from classdict_tf.engines.hosted import prompt
from classdict_tf.engines.hosted.api import Api, RequestError, base_url
from classdict_tf.errors import ClassdictError
from classdict_tf.settings import Hosted
from classdict_tf.translation.engine import Source, Translation

# An answer is cut off in case the model repeats itself. The spare tokens are for one that thinks.
_TOKENS_PER_CHARACTER, _SPARE_TOKENS = 3, 2000
_PAYMENT_REQUIRED = 402
_HEADERS = {"host", "accept", "accept-encoding", "content-length", "content-type", "user-agent"}


class Client(Api):
    # With more, one text could steer the translation of another, or be copied into it. They may
    # belong to different clients of a service.
    max_texts = 1
    reads_hints = True

    def __init__(self, settings: Hosted, key: str) -> None:
        if not settings.engine_model:
            raise ClassdictError("--engine_api=openai needs the model's name in --engine_model")
        url = base_url(settings.engine_url, "/chat/completions")
        self._model, self._key = settings.engine_model, key
        self._refused_options: set[str] = set()
        self._client = openai.OpenAI(
            api_key="unused",
            base_url=url + "v1" if urlsplit(url).path == "/" else url,
            timeout=settings.engine_timeout,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, event_hooks={"request": [self._set_headers]}
            ),
        )

    def request(self, sources: Sequence[Source]) -> list[Translation]:
        (source,) = sources
        translation = self._ask(source, prompt.messages(source))
        if translation.error:
            translation = self._ask(source, prompt.second_messages(source))
        return [translation]

    def close(self) -> None:
        self._client.close()

    def _set_headers(self, request: Any) -> None:
        """The client adds what OPENAI_ variables hold, which was not meant for this server."""
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def _ask(self, source: Source, messages: Sequence[prompt.Message]) -> Translation:
        match self._complete(source, messages):
            case {"choices": [{"finish_reason": "length"}]}:
                return Translation("", error="the model's answer was cut off")
            case {"choices": [{"finish_reason": "content_filter"}]}:
                return Translation("", error="the service's content filter stopped the answer")
            case {"choices": [{"message": {"refusal": str(refusal)}}]} if refusal:
                return Translation("", error=prompt.REFUSED)
            case {"choices": [{"message": {"content": str() | None as content}}]}:
                return prompt.read_answer(source, content or "")
        raise RequestError(200, "the answer is not a chat completion")

    def _complete(self, source: Source, messages: Sequence[prompt.Message]) -> Any:
        """The server's answer. Models differ in their options, so a refused one is left out."""
        wanted = {
            "temperature": 0,
            "max_tokens": _TOKENS_PER_CHARACTER * len(source.text) + _SPARE_TOKENS,
            "response_format": prompt.RESPONSE_FORMAT,
        }
        options = {name: wanted[name] for name in wanted if name not in self._refused_options}
        body = {"model": self._model, "messages": messages}
        while True:
            try:
                answer = self._client.post("chat/completions", body=body | options, cast_to=object)
            except openai.APIStatusError as error:
                named = {name for name in options if name in error.response.text}
                if error.status_code in (400, 422) and named:
                    options = {name: options[name] for name in options if name not in named}
                    continue
                is_spent = error.code == "insufficient_quota"
                status = _PAYMENT_REQUIRED if is_spent else error.status_code
                retry_after = error.response.headers.get("Retry-After", "")
                raise RequestError(status, error.response.text, retry_after) from None
            except openai.OpenAIError as error:
                raise RequestError(0, str(error.__cause__ or error)) from None
            except ValueError:
                raise RequestError(200, "the answer is not JSON") from None
            self._refused_options |= wanted.keys() - options.keys()
            return answer
