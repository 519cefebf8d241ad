"""The cache, when several threads use it."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from classdict_tf.engines.cache import CachedEngine
from classdict_tf.errors import EngineError
from classdict_tf.translation.engine import Engine, Source, Translation


class Slow(Engine):
    identity = "slow"

    def __init__(self):
        self.sent = []

    def translate(self, sources):
        self.sent += [source.text for source in sources]
        threading.Event().wait(0.02)
        if Source("bad") in sources:
            raise EngineError("down")
        return [Translation(source.text.upper()) for source in sources]


def test_threads_that_want_the_same_sentence_pay_for_it_once(tmp_path):
    chance, engine = random.Random(1), Slow()
    jobs = [[Source(text) for text in chance.choices("abcdefghijklmnop", k=5)] for _ in range(20)]
    with closing(CachedEngine(engine, tmp_path / "cache")) as cached, ThreadPoolExecutor(8) as pool:
        found = list(pool.map(cached.translate, jobs))
    assert [[t.text for t in row] for row in found] == [[s.text.upper() for s in j] for j in jobs]
    assert len(engine.sent) == len(set(engine.sent))


def test_a_failed_call_leaves_its_sentences_to_the_next(tmp_path):
    with closing(CachedEngine(Slow(), tmp_path / "cache")) as cached:
        with pytest.raises(EngineError):
            cached.translate([Source("a"), Source("bad")])
        assert cached.translate([Source("a")])[0].text == "A"
