"""The Moses wrapper's contract, on recordings of real Moses and on the programs themselves.

CLASSDICT_MOSES and CLASSDICT_MOSES2 name the programs. CLASSDICT_RECORD=1 renews the recordings.
"""

import os
import shlex
import sys
from contextlib import closing
from pathlib import Path

import pytest

from classdict_tf.api.running import run
from classdict_tf.api.translating import open_translator
from classdict_tf.engines.moses import MosesEngine, parse_output
from classdict_tf.errors import EngineError
from classdict_tf.formats.records import Example, read_classes
from classdict_tf.labelling.scoring import Labeller
from classdict_tf.settings import Moses
from classdict_tf.text.casing import Recaser
from classdict_tf.text.spans import Span
from classdict_tf.translation.engine import Mark, Source

HERE = Path(__file__).parents[1]
HOTEL = Source("ホテルはどこですか。", [Mark(Span(0, 3))])


def real(name):
    if not (program := os.environ.get(f"CLASSDICT_{name.upper()}")):
        pytest.skip(f"CLASSDICT_{name.upper()} names no program")
    return Path(program)


@pytest.fixture
def replay(write):
    def make(name="moses"):
        command = [sys.executable, HERE / "fake_moses.py", f"--recording={HERE}/data/{name}.json"]
        if os.environ.get("CLASSDICT_RECORD"):
            command.append(f"--record={real(name)}")
        path = write(name, f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
        path.chmod(0o755)
        return path

    return make


@pytest.fixture(params=["moses replayed", "moses2 replayed", "moses real", "moses2 real"])
def program(request, replay):
    name, kind = request.param.split()
    return real(name) if kind == "real" else replay(name)


@pytest.fixture
def start(sample):
    def engine(program, **settings):
        return closing(
            MosesEngine(program, sample / "mt" / "moses.ini", Recaser(), Moses(**settings))
        )

    return engine


def test_lines_spans_and_reserved_characters(program, start):
    with start(program) as engine:
        for _ in range(2):  # The same process serves both calls.
            hotel, empty, odd = engine.translate([HOTEL, Source(""), Source("| [x] <b> &")])
            assert hotel.text == "Where is the hotel?"
            assert "hotel" in [place.of(hotel.text) for place in hotel.places[0]]
            assert empty.text == ""
            assert sorted(odd.text.lower().replace(" ", "")) == sorted("|[x]<b>&")


def test_translating_with_a_dictionary(program, sample):
    with open_translator(sample, moses_bin=program) as translator:
        results = translator.translate(["フィリピンから来ました。", "五十嵐さんは明日来ます。"])
        expected = ["I am from the Philippines.", "Igarashi will come tomorrow."]
        assert [result.text for result in results] == expected


def test_labelling(program, start):
    example = Example("パリに住んでいます。", "I live in Paris.", Span(0, 2), "Paris")
    with start(program) as engine:
        (labelled,) = Labeller(engine, read_classes()[2:4]).label_all([example])
    assert labelled.hypotheses[1] == "I live in Paris."
    assert labelled.best[1] and labelled.scores[1] == 1


def test_the_users_own_tokeniser_and_casing(program, start):
    split = "import sys; [print(' '.join(l.replace(' ', '').strip())) for l in sys.stdin]"
    tokenizer = shlex.join([sys.executable, "-X", "utf8", "-c", split])
    with start(program, moses_tokenizer=tokenizer, moses_casing="cased") as engine:
        (result,) = engine.translate([Source("ＡＢ", [Mark(Span(1, 2))])])
    assert result.text == "Ａ Ｂ"  # Neither folded by NFKC nor joined by MeCab.
    assert result.places == [[Span(2, 3)]]


@pytest.mark.parametrize("name", ["moses", "moses2"])
def test_the_label_stage_through_the_real_program(name, work, messages):
    run(work, ["label"], moses_bin=real(name))
    assert "336 labelled" in messages.text


def test_the_word_alignment_narrows_a_phrase():
    assert parse_output("the hotel |0-1| ? |2-2| ").origins == [(0, 2), (0, 2), (2, 3)]
    assert parse_output("the hotel |0-1| ? |2-2|  ||| 0-1 2-2").origins == [(0, 2), (0, 1), (2, 3)]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("crash", "ended with status 1; its stderr ends with:\nLoading the model\nException: bad"),
        ("quit", "ended after 0 of 2 lines"),
        ("hang", "gave no answer for 1 s"),
        ("drop", "wrote 1 lines for 2"),
        ("repeat", "wrote more than 2 lines"),
    ],
)
def test_a_fault_is_an_error_with_the_command(replay, start, fault, message):
    settings = {"moses_args": f"--fault={fault}", "moses_timeout": 1 if fault == "hang" else 60}
    with start(replay(), **settings) as engine, pytest.raises(EngineError, match=message) as error:
        engine.translate([HOTEL, HOTEL])
    assert "moses.ini" in str(error.value)


def test_a_missing_program_and_a_tokeniser_that_drops_lines(replay, start):
    with pytest.raises(EngineError, match="cannot start `/no/moses "):
        start(Path("/no/moses"))
    refused = pytest.raises(EngineError, match="wrote 1 lines for the 2")
    with start(replay(), moses_tokenizer="head -n 1") as engine, refused:
        engine.translate([HOTEL, HOTEL])
