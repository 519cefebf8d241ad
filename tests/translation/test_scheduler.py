"""Batching, concurrency and ids."""

import random
import threading

import pytest
from echo_engine import DICTIONARY, Echo

from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.formats.records import read_classes
from classdict_tf.translation.document import Document, Segment
from classdict_tf.translation.engine import Capabilities, Engine, Source, Translation
from classdict_tf.translation.scheduler import Scheduler
from classdict_tf.translation.translator import Translator


class Shouting(Engine):
    def __init__(self, **capabilities):
        self.capabilities = Capabilities(**capabilities)
        self.batches, self.running, self.most_running = [], 0, 0
        self._lock = threading.Lock()

    def translate(self, sources):
        with self._lock:
            self.batches.append(len(sources))
            self.running += 1
            self.most_running = max(self.most_running, self.running)
        threading.Event().wait(0.001)  # Other calls may start meanwhile.
        with self._lock:
            self.running -= 1
        return [Translation(source.text.upper()) for source in sources]


def asking(rounds):
    answers = []
    for texts in rounds:
        answers += yield list(map(Source, texts))
    return [answer.text for answer in answers]


@pytest.mark.parametrize("seed", range(20))
def test_each_job_gets_its_own_answers_within_the_engines_limits(seed):
    chance = random.Random(seed)
    engine = Shouting(threads=chance.randint(1, 4), batch_size=chance.randint(1, 9))
    scripts = {
        f"job {number}": [
            chance.choices("abcdefghijklm", k=chance.randint(0, 5))
            for _ in range(chance.randint(0, 3))
        ]
        for number in range(chance.randint(0, 30))
    }
    jobs = ((key, asking(rounds)) for key, rounds in scripts.items())
    expected = [(key, [t.upper() for ts in rounds for t in ts]) for key, rounds in scripts.items()]
    assert list(Scheduler(engine).run(jobs, list)) == expected
    assert all(0 < size <= engine.capabilities.batch_size for size in engine.batches)
    assert engine.most_running <= engine.capabilities.threads


def test_two_sentences_are_translated_at_once():
    both = threading.Barrier(2, timeout=30)

    class Waiting:
        threads = 2

        def translate(self, sources):
            both.wait()
            return [Translation("Yes.") for _ in sources]

    [result] = Translator(Waiting(), []).translate(["雨です。晴れです。"])
    assert result.text == "Yes. Yes."


def test_an_engine_may_ask_for_whole_batches():
    engine = Shouting(threads=4, smallest_batch=3)
    Scheduler(engine).translate(list(map(Source, "abcde")))
    assert sorted(engine.batches) == [2, 3]


def test_a_document_comes_back_by_id_with_the_dictionary_of_its_request():
    translator = Translator(Echo(), read_classes(), DICTIONARY)
    segments = [Segment("b", "鷹宮"), Segment("a", "鷹宮\n五十嵐")]
    own = dict(translator.translate_document(Document(segments)))
    assert {key: r.text for key, r in own.items()} == {"b": "Takamiya", "a": "Takamiya\nIgarashi"}
    other = Dictionary([Entry("鷹宮", "Takanomiya", "japanese_last_name")])
    [(key, result)] = translator.translate_document(Document(segments[:1]), other)
    assert (key, result.text) == ("b", "Takanomiya")


def test_a_subclass_may_set_and_read_capabilities_as_attributes():
    class Own(Engine):
        threads = 3

        def translate(self, sources):
            return [Translation(f"{self.batch_size} {self.saw_corpus}") for _ in sources]

    translator = Translator(Own(), [])
    assert translator.engine.capabilities.threads == 3
    assert [result.text for result in translator.translate(["雨です。"])] == ["128 False"]


def test_an_engine_may_have_capabilities_of_another_kind():
    engine = Shouting()
    engine.capabilities, engine.batch_size = ["ja-en"], 5
    assert Translator(engine, []).engine.capabilities.batch_size == 5
