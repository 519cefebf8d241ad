"""The translation service's Prometheus metrics. None of them holds any of the users' text."""

from collections.abc import Iterator, Sequence

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector

from classdict_tf.service.fair_queue import FairQueue
from classdict_tf.service.glossaries import Glossaries
from classdict_tf.service.live_translator import LiveTranslator
from classdict_tf.service.workers import Workers
from classdict_tf.translation.results import Result


class _EngineUse(Collector):
    """An engine that sends more than it is given, such as check lines, keeps its own counts."""

    def __init__(self, queue: FairQueue) -> None:
        self._counter = queue.engine if hasattr(queue.engine, "sentences_sent") else queue

    def collect(self) -> Iterator[CounterMetricFamily]:
        for name, unit in (("calls", "sentences"), ("characters", "characters")):
            text = f"The {unit} that the engine was sent, with every check and retry."
            value = getattr(self._counter, f"{unit}_sent")
            yield CounterMetricFamily(f"classdict_engine_{name}", text, value)


class Metrics:
    def __init__(
        self, live: LiveTranslator, queue: FairQueue, workers: Workers, glossaries: Glossaries
    ) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        registry.register(_EngineUse(queue))

        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(name, text, labels, "classdict", registry=registry)

        self._requests = counter("requests", "Requests answered.", "path", "status")
        self._problems = counter("problems", "What could not be kept, by its kind.", "kind")
        self._names = counter("names", "Names, by how they were placed.", "method")
        self._spans = counter(
            "protected_spans", "Protected spans, by how they were placed.", "method"
        )
        self._seconds = Histogram(
            "request_seconds", "Time to answer.", ["path"], "classdict", registry=registry
        )
        gauges = {
            "waiting_requests": ("Requests that are being translated.", lambda: workers.waiting),
            "dictionary_entries": (
                "Entries in use.",
                lambda: len(live.translator.dictionary.entries),
            ),
            "glossary_bytes": (
                "The estimated memory of loaded glossaries.",
                lambda: glossaries.size,
            ),
            "dictionary_stale": (
                "1 while the dictionary's file is broken, or looks half-written.",
                lambda: live.is_stale,
            ),
        }
        for name, (text, value) in gauges.items():
            Gauge(name, text, namespace="classdict", registry=registry).set_function(value)

    def count_request(self, path: str, status: int, seconds: float) -> None:
        self._requests.labels(path, status).inc()
        self._seconds.labels(path).observe(seconds)

    def count_results(self, results: Sequence[Result]) -> None:
        for result in results:
            for name in result.names:
                self._names.labels(name.method).inc()
            for span in result.protected:
                self._spans.labels(span.method).inc()
            for problem in result.problems:
                self._problems.labels(problem.kind).inc()
