"""A caller's own engine object."""

import pytest

from classdict_tf.api.translating import open_translator
from classdict_tf.translation import optional_methods
from classdict_tf.translation.engine import Engine, Source, Translation
from classdict_tf.workflow.engines import open_engine
from classdict_tf.workflow.workdir import WorkDir


class Plain(Engine):
    def translate(self, sources):
        return [Translation("Plain.") for _ in sources]


class Able(Plain):
    is_loaded = False

    def stay_loaded(self):
        self.is_loaded = True

    def translate_variants(self, sources):
        return [Translation("Variant.") for _ in sources]

    def reword(self, requests):
        return [["reworded"] for _ in requests]


def test_its_optional_methods_are_called(work):
    own = Able()
    with open_engine(WorkDir(work, own)) as engine:
        optional_methods.stay_loaded(engine)
        assert optional_methods.translate_variants(engine, [Source("猫")])[0].text == "Variant."
        assert engine.reword([None]) == [["reworded"]]
    assert own.is_loaded


@pytest.mark.parametrize("cache", [False, True])
def test_it_has_only_the_optional_methods_that_it_defines(work, cache):
    for own in (Plain(), Able()):
        with open_engine(WorkDir(work, own), cache=cache) as engine:
            assert hasattr(engine, "reword") == isinstance(own, Able)
    with open_translator(work, engine=Plain()) as translator:
        assert next(translator.translate(["猫です。"])).text == "Plain."
