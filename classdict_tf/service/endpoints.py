"""The service's endpoints, other than those for glossaries."""

from collections import Counter
from typing import Any

from fastapi import FastAPI, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from classdict_tf.service import languages
from classdict_tf.service.deepl_api import (
    Languages,
    Parameters,
    Resource,
    Translate,
    TranslateResponse,
)
from classdict_tf.service.fair_queue import FairQueue
from classdict_tf.service.glossaries import Glossaries
from classdict_tf.service.glossary_endpoints import GlossaryEndpoints
from classdict_tf.service.live_translator import LiveTranslator
from classdict_tf.service.monitoring import Metrics
from classdict_tf.service.readiness import Readiness
from classdict_tf.service.reception import Asked, Reception
from classdict_tf.service.refusals import Refusal
from classdict_tf.service.routes import Route, build_app
from classdict_tf.service.shares import Share
from classdict_tf.service.texts import Translated, translate_texts
from classdict_tf.service.workers import Workers
from classdict_tf.settings import Service

_NO_LIMIT = 10**12  # What DeepL gives as the limit of an account that has none.


class Endpoints:
    def __init__(
        self,
        live: LiveTranslator,
        queue: FairQueue,
        readiness: Readiness,
        glossaries: Glossaries,
        settings: Service,
    ) -> None:
        self._live, self._readiness, self._glossaries = live, readiness, glossaries
        self._max_bytes = settings.max_request_kb << 10
        self._workers = Workers(queue, settings)
        self._metrics = Metrics(live, queue, self._workers, glossaries)
        self._characters: Counter[str] = Counter()  # By customer.

    def app(self, reception: Reception) -> FastAPI:
        limit, either = self._max_bytes, ("GET", "POST")
        routes = [
            Route(
                "POST", "/v2/translate", self.translate, Translate, 200, limit, TranslateResponse
            ),
            Route("POST", "/explain", self.explain, Translate, max_bytes=limit),
            *(Route(method, "/v2/languages", self.languages, Languages) for method in either),
            Route("GET", "/v3/languages", self.languages_v3, Resource),
            Route("GET", "/v3/languages/resources", self.resources),
            Route("GET", "/v2/glossary-language-pairs", self.glossary_pairs),
            *(Route(method, "/v2/usage", self.usage) for method in either),
            *GlossaryEndpoints(self._glossaries).routes(),
            Route("GET", "/metrics", self.metrics),
            Route("GET", "/health", self.health, needs_key=False),
            Route("GET", "/ready", self.ready, needs_key=False),
        ]
        return build_app(routes, reception, self._metrics)

    async def translate(self, asked: Asked, given: Translate) -> Any:
        """Translates Japanese into English, as DeepL's endpoint of this path does."""
        common = {}
        if given.model_type:
            common["model_type_used"] = "latency_optimized"
        if given.tag_handling:
            common["tag_handling_version"] = given.tag_handling_version
        answers: list[dict[str, Any]] = []
        for source, text in zip(given.text, await self._translated(asked, given), strict=True):
            answers.append({"detected_source_language": text.language, "text": text.text, **common})
            if given.show_billed_characters:
                answers[-1]["billed_characters"] = len(source)
        return {"translations": answers}

    async def explain(self, asked: Asked, given: Translate) -> Any:
        """For each line of each text: the entries that were applied or passed over, and why."""
        texts = await self._translated(asked, given)
        explanations = [[result.explained(source) for source, result in t.segments] for t in texts]
        return {"explanations": explanations}

    async def languages(self, _: Asked, given: Languages) -> Any:
        """The source languages, or with type=target the target ones."""
        return languages.TARGETS if given.type == "target" else languages.SOURCES

    async def languages_v3(self, _: Asked, given: Resource) -> Any:
        """The languages of one resource, such as translate_text."""
        return languages.of_resource(given.resource)

    async def resources(self, asked: Asked, _: Parameters) -> Any:
        """The resources that the service has, with their features."""
        return languages.RESOURCES

    async def glossary_pairs(self, asked: Asked, _: Parameters) -> Any:
        """The languages that a glossary may have."""
        return {"supported_languages": [languages.GLOSSARY_PAIR]}

    async def usage(self, asked: Asked, _: Parameters) -> Any:
        """The characters that this customer has had translated since the service started."""
        return {"character_count": self._characters[asked.customer], "character_limit": _NO_LIMIT}

    async def health(self, asked: Asked, _: Parameters) -> Any:
        """Answers as long as the process lives."""
        return {"status": "ok"}

    async def ready(self, asked: Asked, _: Parameters) -> Any:
        """Answers 503 while the engine is failing."""
        if not self._readiness.is_ready:
            raise Refusal(503, "The engine has failed, and is being tried again.")
        return {"status": "ok"}

    async def metrics(self, asked: Asked, _: Parameters) -> Response:
        """In Prometheus' text format."""
        return Response(generate_latest(self._metrics.registry), media_type=CONTENT_TYPE_LATEST)

    async def _translated(self, asked: Asked, given: Translate) -> list[Translated]:
        if given.glossary_id and given.glossary_ids:
            raise Refusal(400, "Give either 'glossary_id' or 'glossary_ids', and not both.")
        ids = [given.glossary_id] if given.glossary_id else given.glossary_ids

        def work(share: Share) -> list[Translated]:
            translator = self._live.translator
            dictionary = self._glossaries.on_top_of(translator.dictionary, asked.customer, ids)
            texts = translate_texts(given, translator.using(dictionary, engine=share))
            self._metrics.count_results([result for text in texts for _, result in text.segments])
            return texts

        size = sum(map(len, given.text))
        texts = await self._workers.run(asked.request, size, work)
        self._characters[asked.customer] += size
        return texts
