"""The word model's choices reach the translation, through each kind of engine."""

import itertools
import json
import random
import shutil
import subprocess
import sys

import pytest

from classdict_tf.api.dictionaries import build_dictionary
from classdict_tf.api.translating import open_translator
from classdict_tf.api.word_training import word_train
from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.dictionary.policy import Reason, is_refused
from classdict_tf.engines.ctranslate2 import CTranslate2Engine
from classdict_tf.formats.records import read_classes
from classdict_tf.settings.words import WordInputs
from classdict_tf.text.spans import Span, splice
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.engine import Mark, Source, Translation
from classdict_tf.translation.rewording import Rewording
from classdict_tf.translation.strategy import Strategy
from classdict_tf.translation.translator import Translator
from classdict_tf.word_translation.model_file import MODEL
from classdict_tf.word_translation.storage import open_word_translator
from classdict_tf.word_translation.stored_chooser import open_word_chooser

CLASSES = read_classes()
PEOPLE = {"私": "I", "彼": "He", "彼女": "She", "父": "Father", "母": "Mother", "兄": "Tom"}
TIMES = {"": "", "昨日": " yesterday", "今朝": " this morning", "また": " again", "すぐ": " soon"}
ACTS = {
    "電話に出た": "answered the phone",
    "電話に出なかった": "did not answer the phone",
    "家を出た": "left the house",
    "駅を出た": "left the station",
    "熱が出た": "had a fever",
    "咳が出た": "had a cough",
    "客を見た": "saw a guest",
    "家を見た": "saw the house",
    "電話を買った": "bought the phone",
}
MEMORY = """<entry headword="出る">
<sense><jexpression>電話に出る</jexpression><expression>to answer the phone</expression></sense>
<sense><jexpression>家を出る</jexpression><expression>to leave home</expression></sense></entry>
<entry headword="客">
<sense><jexpression>宿の客</jexpression><expression>a guest</expression></sense></entry>"""


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    """A model that has seen 出る as answer, as leave, and as neither."""
    folder = tmp_path_factory.mktemp("words")
    parts = itertools.product(PEOPLE.items(), TIMES.items(), ACTS.items())
    rows = [f"{a}は{b}{c}。\t{x} {z}{y}.\n" for (a, x), (b, y), (c, z) in parts]
    (folder / "corpus.tsv").write_text("ja\ten\n" + "".join(rows), "utf-8")
    (folder / "memory.xml").write_text(MEMORY, "utf-8")
    word_train(folder / "work", WordInputs(folder / "memory.xml", corpus=folder / "corpus.tsv"))
    return folder / "work"


class Obedient:
    """Writes each mark's English in its place, and leaves the rest as it is."""

    enforces_marks = True

    def __init__(self):
        self.sent = []

    def translate(self, sources):
        self.sent += sources
        edits = ([(m.span, f" {m.english} ") for m in s.marks if m.english] for s in sources)
        return [Translation(splice(s.text, e)[0]) for s, e in zip(sources, edits, strict=True)]


def translate(words, engine, line, entries=(), strategy=None):
    chooser = open_word_chooser(words)
    (result,) = Translator(engine, CLASSES, Dictionary(entries), strategy, chooser).translate(
        [line]
    )
    return result


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("妹は電話に出た。", "妹は電話に answered た。"),
        ("妹は電話に出なかった。", "妹は電話に answer なかった。"),
        ("ｶﾞｲﾄﾞは　駅を出た。", "ｶﾞｲﾄﾞは　駅を left た。"),
        ("客は家を出た。", " guest は家を left た。"),
    ],
)
def test_an_engine_that_enforces_marks_gets_the_right_form(words, line, wanted):
    result = translate(words, Obedient(), line)
    assert result.text.strip() == wanted.strip()
    assert {word.outcome for word in result.words} == {"reworded"}
    assert result.calls == 1 + len(result.words)


def test_it_abstains_where_the_corpus_uses_none_of_the_classes(words):
    engine = Obedient()
    result = translate(words, engine, "妹は熱が出た。")
    assert (result.text, len(engine.sent)) == ("妹は熱が出た。", 1)
    assert result.words[0].outcome == "abstained" and result.words[0].confidence < 0.2


def test_one_call_stays_one_call(words):
    engine = Obedient()
    result = translate(words, engine, "妹は電話に出た。", strategy=Strategy(Budget(limit=1)))
    assert (result.calls, len(engine.sent), result.words[0].outcome) == (1, 1, "declined")


def test_a_sentence_with_a_name_is_reworded_once_and_keeps_the_name(words):
    engine, entries = Obedient(), [Entry("客野", "Kyakuno", "japanese_last_name")]
    result = translate(
        words, engine, "客野さんは電話に出た。", entries, Strategy(Budget(compared=3))
    )
    assert "Kyakuno" in result.text and "answered" in result.text
    assert [word.headword for word in result.words] == ["出る"]
    assert sum(mark.english == "answered" for s in engine.sent for mark in s.marks) == 1


def test_a_rewording_that_loses_a_name_is_declined(words):
    class Forgetful(Obedient):
        def translate(self, sources):
            answers = zip(sources, super().translate(sources), strict=True)
            return [Translation("answered") if len(s.marks) > 1 else t for s, t in answers]

    entries = [Entry("鷹宮", "Takamiya", "japanese_last_name")]
    result = translate(words, Forgetful(), "鷹宮さんは電話に出た。", entries)
    assert "Takamiya" in result.text and result.words[0].outcome == "declined"


def test_a_plain_engine_is_not_asked_again_but_its_alternatives_count(words):
    class Plain:
        def translate(self, sources):
            others = [Translation("I took the phone."), Translation("I answered the phone.")]
            return [Translation("I left the phone.", alternatives=others) for _ in sources]

    result = translate(words, Plain(), "私は電話に出た。")
    assert (result.text, result.calls) == ("I answered the phone.", 1)
    assert result.words[0].outcome == "selected"
    assert translate(words, Plain(), "私は家を出た。").words[0].outcome == "present"


def test_a_mark_covers_the_headword_whatever_surrounds_it(words):
    generator = random.Random(1)
    for _ in range(60):
        noise = "".join(generator.choices("ｶﾞ　 ㍿…\u200b猫、゛", k=generator.randint(0, 6)))
        engine = Obedient()
        translate(words, engine, f"{noise}兄は電話に出た。")
        (mark,) = engine.sent[-1].marks
        assert mark.span.of(engine.sent[-1].text) == "出"


def test_two_examples_are_not_certainty(tmp_path, write):
    examples = write("a.csv", "headword,ja,translation\n出る,家を出た,leave\n出る,駅を出た,leave\n")
    translator = word_train(tmp_path / "work", WordInputs(examples=examples))
    assert translator.translate("出る", "家を出た").confidence == pytest.approx(3 / 4)
    assert translate(tmp_path / "work", Obedient(), "熱が出た。").words[0].confidence < 0.5


def test_word_translate_can_abstain(words, classdict):
    flags = f"--work_dir={words}", "--headword=出る", "--abstain"
    done = classdict("word_translate", *flags, stdin="妹は熱が出た。\n妹は家を出た。\n")
    assert [line.split("\t")[0] for line in done.stdout.splitlines()] == ["", "leave"]
    assert open_word_translator(words).translate("出る", "妹は熱が出た。").english


def test_translate_uses_the_work_directorys_model(work, words, classdict):
    shutil.copy(words / MODEL, work)

    def explain(*flags):
        flags = f"--work_dir={work}", "--explain", *flags
        return json.loads(classdict("translate", *flags, stdin="私は電話に出た。\n").stdout)

    with_it, without = explain(), explain("--noword_model")
    assert "answered" in with_it["translation"] and "answer" not in without["translation"]
    assert [(w["english"], w["outcome"]) for w in with_it["words"]] == [("answer", "reworded")]
    assert not without["words"]


def test_a_line_with_no_headword_does_not_load_the_model(work, words):
    shutil.copy(words / MODEL, work)
    program = f"""
import sys
from classdict_tf.cli.main import run_command
assert run_command(["translate", "--work_dir={work}"]) == 0
assert not {{"lemminflect", "classdict_tf.word_translation.translator"}} & set(sys.modules)
"""
    line = "猫が好きです。\n".encode()
    done = subprocess.run([sys.executable, "-c", program], input=line, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_the_built_in_engine_keeps_the_places_of_a_sources_own_marks(sample):
    source = Source("電話に出た男はトムです。", (Mark(Span(7, 9), "Tom", True),))
    with open_translator(sample) as translator:
        (first,) = translator.engine.translate([source])
        request = Rewording(source, first, Span(3, 4), {"answered": 0.9, "answers": 0.1})
        (offers,) = translator.engine.reword([request])
    for form, (translation, _) in zip(request.forms, offers, strict=True):
        (places,) = translation.places
        assert form in translation.text.lower()
        assert "Tom" in [place.of(translation.text) for place in places]
    assert offers[0].cost < offers[1].cost


@pytest.mark.parametrize(
    ("ja", "span", "forms", "wanted"),
    [
        ("彼は試験に合格した。", (2, 4), ["tests", "test"], "He passed the test."),
        ("彼女は泣き始めた。", (5, 7), ["start", "started", "starts"], "She started"),
    ],
)
def test_a_neural_engine_finds_the_place_and_the_form(neural, ja, span, forms, wanted):
    engine = CTranslate2Engine(neural, threads=1)
    (first,) = engine.translate([Source(ja)])
    request = Rewording(Source(ja), first, Span(*span), dict.fromkeys(forms, 0.3))
    offers = [o for o in engine.reword([request])[0] if forms[0][:4] in o.translation.text]
    assert min(offers, key=lambda offer: offer.cost).translation.text.startswith(wanted)


def test_which_rows_are_refused():
    refused = "出る leave, 出る Leave, 予約する reserve, 高い expensive, 客 customer, もう already"
    kept = "ひかる Hikaru, 生きる Ikiru, 荷物 luggage, せんべい cracker, のみ chisel, 森 Mori"
    for rows, wanted in ((refused, True), (kept, False)):
        for row in rows.split(","):
            assert is_refused(Entry(*row.split(), "other")) is wanted, row


def test_a_row_for_a_verb_is_refused_with_a_pointer(work, write, quick_classifier, messages):
    build_dictionary(work, write("names.csv", "ja,en\n出る,leave\n鷹宮,Takamiya\n"))
    assert "verbs or common words: 出る; teach them with `classdict word_train`" in messages.text
    found = Dictionary([Entry("出る", "leave", "other")]).look_up("家を出る。")
    assert not found.mentions and found.passed_over[0].reason is Reason.COMMON_WORD
