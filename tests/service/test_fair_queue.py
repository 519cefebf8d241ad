"""The queue between requests and the engine."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from served import eventually

from classdict_tf.errors import EngineError
from classdict_tf.service import fair_queue
from classdict_tf.service.fair_queue import Call, FairQueue
from classdict_tf.service.readiness import Readiness
from classdict_tf.service.shares import Share
from classdict_tf.translation.engine import Capabilities, Engine, Source, Translation


class Held(Engine):
    """Answers nothing until it is released."""

    def __init__(self, **capabilities):
        self.capabilities = Capabilities(**capabilities)
        self.batches, self.release = [], threading.Event()

    def translate(self, sources):
        self.batches.append(texts := [source.text for source in sources])
        self.release.wait()
        if "bad" in texts:
            raise EngineError("a bad line")
        return [Translation(text.upper()) for text in texts]


def run(engine, *requests):
    """Queues all the requests before the engine answers any."""
    calls = [Call("translate", list(map(Source, r)), list(map(len, r))) for r in requests]
    with closing(FairQueue(engine)) as queue:
        for call in calls:
            queue.submit(call)
        engine.release.set()
        assert all(call.done.wait(30) for call in calls)
    return [call.error or [call.results[i].text for i in sorted(call.results)] for call in calls]


def test_requests_that_wait_together_share_a_batch():
    engine = Held()
    assert run(engine, ["a"], ["b", "c"], ["d"]) == [["A"], ["B", "C"], ["D"]]
    assert engine.batches == [["a"], ["b", "c", "d"]]


def test_a_short_request_is_in_the_next_batch_and_that_batch_is_small():
    engine = Held()
    one, two = ([f"{name} {number:05}" for number in range(2000)] for name in ("one", "two"))
    answers = run(engine, one, two, ["a short one"])
    assert answers[:2] == [list(map(str.upper, one)), list(map(str.upper, two))]
    assert "a short one" in engine.batches[1] and len(engine.batches[1]) == 3
    assert len(engine.batches) < 100


def test_a_batch_that_fails_costs_only_the_request_that_caused_it():
    first, good, bad, other = run(Held(), ["a"], ["b"], ["bad", "c"], ["d"])
    assert (first, good, other) == (["A"], ["B"], ["D"]) and isinstance(bad, EngineError)


def test_a_hosted_engine_never_gets_two_users_text_in_one_call():
    engine = Held(is_hosted=True, smallest_batch=50)
    run(engine, ["a"], ["b", "c"], ["d"])
    assert engine.batches == [["a"], ["b", "c"], ["d"]]


@pytest.mark.parametrize(("long_requests", "users"), [(0, 10), (2, 7)])
def test_users_of_a_hosted_engine_wait_one_round_trip(long_requests, users):
    engine = Held(is_hosted=True, threads=16, smallest_batch=50)
    with closing(FairQueue(engine)) as queue, ThreadPoolExecutor(12) as pool:
        try:
            for _ in range(long_requests):
                pool.submit(Share(queue, 5000, 30).translate, [Source("long " * 9)] * 3000)
            for user in range(users):
                pool.submit(Share(queue, 10, 30).translate, [Source(f"user {user}")] * 3)
            eventually(
                lambda: sum(batch[0].startswith("user") for batch in engine.batches) == users
            )
        finally:
            engine.release.set()


@pytest.mark.parametrize("reason", ["its client leaves", "it takes far too long"])
def test_a_slow_call_is_not_stopped_for_the_next_until(monkeypatch, reason):
    monkeypatch.setattr(FairQueue, "patience", 1e-9)
    monkeypatch.setattr(fair_queue, "_STOP_FACTOR", float("inf"))
    engine = Held()
    engine.max_processes = 2
    calls = [Call("translate", [Source(text)], [1]) for text in "abc"]
    with closing(FairQueue(engine)) as queue:
        for call in calls:
            queue.submit(call)
            queue.review()
        assert queue.sentences_sent == 2
        if reason == "its client leaves":
            queue.withdraw(calls[0])
        else:
            monkeypatch.setattr(fair_queue, "_STOP_FACTOR", 1)
        queue.review()
        assert queue.sentences_sent == 3
        engine.release.set()


def test_the_service_stays_ready_if_others_are_answered_while_a_probe_waits(monkeypatch):
    probes = []

    def wait_in_vain(readiness):
        probes.append(readiness.is_ready)
        queue.last_success = time.monotonic()
        queue.last_trouble = queue.last_success + 1
        return False

    monkeypatch.setattr(Readiness, "_answers_probe", wait_in_vain)
    with closing(FairQueue(Held())) as queue, closing(Readiness(queue)):
        queue.last_trouble = time.monotonic()
        eventually(lambda: len(probes) > 1)
    assert all(probes)
