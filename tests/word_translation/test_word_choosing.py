"""The word model's choices reach the translation, through each kind of engine."""

import dataclasses
import itertools
import json
import random
import shlex
import shutil
import subprocess
import sys

import pytest

from classdict_tf.api.dictionaries import build_dictionary
from classdict_tf.api.translating import open_translator
from classdict_tf.api.word_training import _learnt, word_evaluate, word_train, word_translate
from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.dictionary.policy import Reason, is_refused
from classdict_tf.engines import consent
from classdict_tf.engines.ctranslate2 import CTranslate2Engine
from classdict_tf.errors import ClassdictError
from classdict_tf.formats.records import read_classes, read_examples
from classdict_tf.settings.words import WordInputs
from classdict_tf.text.spans import Span, splice
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.engine import Mark, Source, Translation
from classdict_tf.translation.rewording import Rewording
from classdict_tf.translation.strategy import Strategy
from classdict_tf.translation.translator import Translator
from classdict_tf.word_translation.evidence import Evidence, Measurement, Observation, Weights
from classdict_tf.word_translation.gathering import Material
from classdict_tf.word_translation.measuring import _winners, spare_sentences
from classdict_tf.word_translation.model_file import MODEL
from classdict_tf.word_translation.morphemes import Use
from classdict_tf.word_translation.storage import open_word_translator, save_translator
from classdict_tf.word_translation.stored_chooser import open_word_chooser
from classdict_tf.workflow.engines import with_given
from classdict_tf.workflow.sample import SAMPLE_SETTINGS
from classdict_tf.workflow.workdir import WorkDir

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


PAIRS = {
    f"{a}は{b}{c}。": f"{x} {z}{y}."
    for (a, x), (b, y), (c, z) in itertools.product(PEOPLE.items(), TIMES.items(), ACTS.items())
}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """They show 出る as answer, as leave, and as neither."""
    folder = tmp_path_factory.mktemp("inputs")
    rows = [f"{ja}\t{en}\n" for ja, en in PAIRS.items()]
    (folder / "corpus.tsv").write_text("ja\ten\n" + "".join(rows), "utf-8")
    (folder / "held.tsv").write_text("ja\ten\n" + "".join(rows[::4]), "utf-8")
    (folder / "memory.xml").write_text(MEMORY, "utf-8")
    paths = {"corpus": folder / "corpus.tsv", "held_out": folder / "held.tsv"}
    return WordInputs(folder / "memory.xml", **paths)


@pytest.fixture(scope="module")
def words(tmp_path_factory, inputs):
    """A model that has beaten `Obedient`."""
    folder = tmp_path_factory.mktemp("words")
    word_train(folder, inputs, engine=Obedient())
    return folder


class Obedient:
    """Writes each mark's English in its place, and leaves the rest as it is."""

    enforces_marks = True
    identity = "obedient"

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


def test_a_plain_engine_is_not_asked_again_but_its_alternatives_count(tmp_path, inputs):
    class Plain:
        def translate(self, sources):
            others = [Translation("I took the phone."), Translation("I answered the phone.")]
            return [Translation("I left the phone.", alternatives=others) for _ in sources]

    word_train(words := tmp_path, inputs, engine=Plain())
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


class Expert(Obedient):
    """Knows every pair, and elsewhere disagrees with the word model."""

    identity = "expert"

    def translate(self, sources):
        answers = zip(sources, super().translate(sources), strict=True)
        return [t if s.marks else Translation(PAIRS.get(s.text, "She left.")) for s, t in answers]


def test_an_engine_that_was_not_measured_is_left_alone(words, tmp_path, inputs, messages):
    word_train(tmp_path, inputs)
    for model in (words, tmp_path):
        result = translate(model, Expert(), "妹は電話に出た。")
        assert (result.text, result.calls, result.words[0].outcome) == ("She left.", 1, "declined")
    assert "not measured against this engine" in messages.text


@pytest.mark.parametrize("model", ["classdict", "paper"])
def test_an_engine_that_the_model_does_not_beat_is_left_alone(tmp_path, inputs, model):
    measured = word_train(tmp_path, inputs, engine=Expert(), model=model).measurement
    assert measured.shares["translate"] == measured.shares["the engine alone"] == 1
    assert translate(tmp_path, Expert(), "妹は電話に出た。").text == "She left."


def test_the_engine_keeps_the_headwords_where_it_wins(tmp_path, inputs, write):
    class Mixed(Obedient):
        def translate(self, sources):
            answers = zip(sources, super().translate(sources), strict=True)
            return [t._replace(text=t.text.replace("客", " customer ")) for _, t in answers]

    sense = "<sense><jexpression>店の客</jexpression><expression>customer</expression></sense>"
    memory = f'{MEMORY}<entry headword="客">{sense}</entry>'
    held = inputs.held_out.read_text("utf-8").replace("guest", "customer")
    inputs = dataclasses.replace(
        inputs, memory=write("m.xml", memory), held_out=write("held.tsv", held)
    )
    measured = word_train(tmp_path / "work", inputs, engine=Mixed()).measurement
    assert measured.shares["translate"] > measured.shares["the engine alone"]
    text = translate(tmp_path / "work", Mixed(), "客は家を出た。").text
    assert text.split() == ["customer", "は家を", "left", "た。"]


@pytest.mark.parametrize(
    ("wins", "losses", "wanted"), [(20, 2, ["won", "unseen"]), (20, 15, []), (3, 0, [])]
)
def test_only_a_win_beyond_chance_counts_and_never_for_a_losing_headword(wins, losses, wanted):
    def observed(headword, written):
        evidence = Evidence(Translation(written), {written})
        return Use(headword, None, ""), Observation({}, evidence, {"right"})

    before = [observed("won", "wrong")] * wins + [observed("lost", "right")] * losses
    after = [{"right"}] * wins + [{"wrong"}] * losses
    assert _winners(["won", "lost", "unseen"], before, after) == wanted


def test_an_engine_that_knows_only_frequent_headwords_is_believed_only_for_those():
    generator, probabilities = random.Random(1), {"begin": 0.6, "start": 0.4}

    def observation(count):
        right, guess = generator.choices([*probabilities], [*probabilities.values()], k=2)
        written = right if count > 100 and generator.random() < 0.8 else guess
        evidence = Evidence(Translation(written), {written}, [count, count])
        return Observation(probabilities, evidence, {right})

    weights = Weights.fit([observation(count) for count in [1000] * 400 + [10] * 100])
    rare, frequent = (Evidence(Translation(""), {"start"}, [n, n]) for n in (10, 1000))
    assert weights.combine(probabilities, rare)["start"] < 0.5
    assert weights.combine(probabilities, frequent)["start"] > 0.75


class Oracle:
    """Knows the English of `coin_tosses`, which no word model can learn."""

    identity = "oracle"

    def __init__(self, labels):
        self.labels, self.sent = labels, []

    def translate(self, sources):
        self.sent += [source.text for source in sources]
        return [Translation(f"We {self.labels[source.text]} it.") for source in sources]


@pytest.fixture
def coin_tosses(write):
    generator = random.Random(1)
    labels = {f"{n}人が始めた。": generator.choice(["begin", "start"]) for n in range(340)}
    rows = [f"始める\t{ja}\t{label}\n" for ja, label in labels.items()]
    header = "headword\tja\ttranslation\n"
    train, test = (header + "".join(part) for part in (rows[:300], rows[300:]))
    return labels, write("train.tsv", train), write("test.tsv", test)


def test_a_better_engine_decides_and_its_calls_are_bounded(tmp_path, coin_tosses, messages):
    labels, train, test = coin_tosses
    work, engine = tmp_path / "work", Oracle(labels)
    model = word_train(work, examples=train, engine=engine, max_held_out=50)
    assert len(engine.sent) == 50 and "at most 50 (" in messages.text
    assert model.headwords["始める"].sources == {"labelled": 300}
    assert model.measurement.shares["the word model alone"] < 0.7  # It had not seen them.
    assert word_evaluate(work, test, engine=engine).overall.accuracy == 1
    alone = word_evaluate(work, test, engine=engine, ask_engine=False).overall.accuracy
    assert alone < 0.7
    engine.identity = "another"
    assert word_evaluate(work, test, engine=engine).overall.accuracy == alone


def test_the_papers_model_never_asks_the_engine(tmp_path, coin_tosses):
    labels, train, test = coin_tosses
    word_train(tmp_path / "work", examples=train, engine=Oracle(labels), model="paper", folds=2)
    word_evaluate(tmp_path / "work", test, engine=(engine := Oracle(labels)))
    assert not engine.sent


def test_a_command_is_remembered_but_runs_only_with_consent(
    tmp_path, coin_tosses, write, classdict, monkeypatch
):
    labels, train, test = coin_tosses
    program = f"for s in open(0): print({labels!r}.get(s.strip(), s.strip()), flush=True)"
    command = shlex.join([sys.executable, "-X", "utf8", str(write("engine.py", program))])
    at = f"--work_dir={tmp_path / 'work'}"
    done = classdict("word_train", at, f"--examples={train}", f"--translate_command={command}")
    assert "1.000  word_translate" in done.stdout and "for 0 of 1 headwords" in done.stdout
    assert classdict("word_evaluate", at, f"--test={test}").stdout.endswith("accuracy 1.0000\n")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another_user"))
    monkeypatch.setattr(consent, "_given", set())
    assert word_evaluate(tmp_path / "work", test).overall.accuracy < 0.7


def remembering(folder, program):
    """A work directory whose last run had this program as its engine."""
    work = WorkDir(folder)
    with work.locked():
        command = shlex.join([sys.executable, "-X", "utf8", str(program)])
        work.settings = with_given(work, {"translate_command": command})
        work.commit()
    return folder


def test_a_remembered_command_is_sent_nothing_until_the_user_asks(tmp_path, inputs, write):
    log = tmp_path / "sent.txt"
    program = f"""with open({str(log)!r}, "a") as log:
    for line in open(0):
        print(line, file=log, flush=True)
        print(line.strip(), flush=True)"""
    work = remembering(tmp_path / "work", write("engine.py", program))
    assert not word_train(work, dataclasses.replace(inputs, held_out=None)).measurement
    assert word_translate(work, "出る", ["妹は駅を出た。"])[0].english == "leave"
    assert not log.exists()
    assert word_train(work, inputs).measurement and "出た" in log.read_text("utf-8")


def test_a_remembered_engine_that_fails_does_not_lose_the_model(tmp_path, inputs, write, messages):
    work = remembering(tmp_path / "work", write("engine.py", "raise SystemExit(3)"))
    assert not word_train(work, inputs).measurement
    assert word_translate(work, "出る", ["妹は駅を出た。"])[0].english == "leave"
    assert "engine was not measured" in messages.text


def test_holding_out_every_example_is_refused_with_its_cause(tmp_path, coin_tosses, write):
    labels, train, _ = coin_tosses
    held = write("held.tsv", "ja\ten\n" + "".join(f"{ja}\t{en}\n" for ja, en in labels.items()))
    with pytest.raises(ClassdictError, match="no example is left without the held-out"):
        word_train(tmp_path / "work", examples=train, held_out=held, engine=Oracle(labels))


def test_the_built_in_engine_keeps_its_win_when_it_is_trained_again(work, words):
    lost = Measurement("before the training", Weights(), [], is_built_in=True)
    model = dataclasses.replace(open_word_translator(words), measurement=lost)
    save_translator(work / MODEL, model)
    with open_translator(work) as translator:
        (result,) = translator.translate(["私は電話に出た。"])
    assert [word.outcome for word in result.words] == ["declined"]


def test_the_built_in_engine_is_not_measured_on_pairs_that_it_learnt(work, write):
    inputs = {"corpus": SAMPLE_SETTINGS["corpus"], "words": write("words.txt", "行く\n来る\n")}
    withheld = {example.ja for example in read_examples(work / "examples.tsv")}
    pairs = spare_sentences(Material.read(WordInputs(**inputs)), _learnt(WorkDir(work)), 1)
    assert pairs and {pair.ja for pair in pairs} <= withheld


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
