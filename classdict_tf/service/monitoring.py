"""The translation service's Prometheus metrics. None of them holds any of the users' text."""

from collections.abc import Sequence

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from classdict_tf.service.live_translator import LiveTranslator
from classdict_tf.service.request_queue import Batcher
from classdict_tf.translation.results import Result


class Metrics:
    def __init__(self, live: LiveTranslator, batcher: Batcher) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(name, text, labels, "classdict", registry=registry)

        self._requests = counter("requests", "Requests answered.", "path", "status")
        self._calls = counter("engine_calls", "Sentences sent to the engine.")
        self._names = counter("names", "Names, by how they were placed.", "method")
        self._spans = counter(
            "protected_spans", "Protected spans, by how they were placed.", "method"
        )
        self._seconds = Histogram(
            "request_seconds", "Time to answer.", ["path"], "classdict", registry=registry
        )
        gauges = {
            "waiting_requests": ("Requests in the queue.", lambda: batcher.waiting),
            "dictionary_entries": (
                "Entries in use.",
                lambda: len(live.translator.dictionary.entries),
            ),
            "dictionary_stale": (
                "1 while the dictionary's file cannot be read.",
                lambda: live.is_stale,
            ),
        }
        for name, (text, value) in gauges.items():
            Gauge(name, text, namespace="classdict", registry=registry).set_function(value)

    def count_request(self, path: str, status: int, seconds: float) -> None:
        self._requests.labels(path, status).inc()
        self._seconds.labels(path).observe(seconds)

    def count_results(self, results: Sequence[Result]) -> None:
        self._calls.inc(sum(result.calls for result in results))
        for result in results:
            for name in result.names:
                self._names.labels(name.method).inc()
            for span in result.protected:
                self._spans.labels(span.method).inc()
