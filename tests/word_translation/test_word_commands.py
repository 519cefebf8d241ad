"""Training, saving, translating and evaluating, from Python and from the shell."""

import itertools
import subprocess
import sys

import numpy as np
import pytest

from classdict_tf.api.word_training import (
    SAMPLE_MEMORY,
    train_translator,
    word_evaluate,
    word_train,
)
from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.settings.words import WordInputs, WordSettings
from classdict_tf.word_translation.evaluation import evaluate_items
from classdict_tf.word_translation.examples import Question, read_items, read_labelled
from classdict_tf.word_translation.gathering import Material
from classdict_tf.word_translation.memory import read_memory
from classdict_tf.word_translation.model_file import MODEL
from classdict_tf.word_translation.storage import MEMORY, open_word_translator

MODELS = ["classdict", "paper"]


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    """A work directory trained on the sample memory."""
    folder = tmp_path_factory.mktemp("words")
    word_train(folder)
    return folder


@pytest.mark.parametrize("model", MODELS)
def test_method_1_then_method_2_and_a_saved_model_agrees(tmp_path, model):
    trained = word_train(tmp_path, settings=WordSettings(model=model))
    questions = [Question("出る", "すぐ電話に出た。"), Question("出る", "空港を出ます。")]
    first, second = answers = list(open_word_translator(tmp_path).translate_all(questions))
    assert answers == list(trained.translate_all(questions))
    assert first[:3] == ("answer", "1-1", 1)
    assert first.evidence == ["電話に出る", "to answer the phone"]
    assert second[:3] == ("leave", "", 2)
    assert any("を" in feature for feature in second.evidence)


def test_an_answer_does_not_depend_on_its_batch(words):
    translator = open_word_translator(words)
    parts = itertools.product(["", "客が", "高い山から"], ["出る", "出て、客と会う"])
    questions = [Question(h, a + b) for a, b in parts for h in ("出る", "客") if h[0] in a + b]
    for question, answer in zip(questions, translator.translate_all(questions), strict=True):
        alone = translator.translate(*question)
        assert (alone.english, alone.evidence) == (answer.english, answer.evidence)
        assert alone.confidence == pytest.approx(answer.confidence)


def test_word_translate_answers_line_for_line(classdict, words):
    lines = "出る\t家を出た。\n\n走る\t走る。\n出る\t猫だ。\n出る\t家を出て会議に出る\t7\t9\n出る\n"
    done = classdict("word_translate", f"--work_dir={words}", stdin=lines, status=1)
    answers = [line.split("\t")[0] for line in done.stdout.splitlines()]
    assert answers == ["leave", "", "", "", "attend", ""]
    assert "line 3: the headword '走る' is unknown" in done.stderr
    assert "line 4: 出る is not a word of '猫だ。'" in done.stderr
    assert "3 of 6 lines got no answer" in done.stderr


def test_evaluation_counts(words, write, messages):
    rows = [
        "出る\t家を出た\tgo|Leave",
        "出る\t電話に出た\t1-1",
        "出る\t空港を出た\t1-4",
        "出る\t会議に出た\tjoin",
        "走る\t走る\trun",
    ]
    report = word_evaluate(
        words, write("test.tsv", "\n".join(["headword\tja\ttranslation", *rows]))
    )
    assert report.overall[:3] == (5, 3 / 5, 2 / 5)
    counts = {method: score[:2] for method, score in report.by_method.items()}
    assert counts == {"1": (3, 2 / 3), "2": (1, 1), "none": (1, 0)}
    assert report.lines()[-1] == "accuracy 0.6000"
    assert "line 6: the headword '走る' is unknown" in messages.text


def test_the_commands_leave_tensorflow_unloaded(tmp_path, write):
    test = write("test.csv", "headword,ja,translation\n出る,家を出た,leave\n")
    at = f"--work_dir={tmp_path / 'work'}"
    commands = [
        ["word_train", "--help"],
        ["word_train", at, f"--examples={test}"],
        ["word_translate", at],
        ["word_evaluate", at, f"--test={test}"],
    ]
    program = f"""
import sys
from classdict_tf.cli.main import run_command
assert [run_command(command) for command in {commands!r}] == [0] * 4
assert not {{"tensorflow", "keras", "gensim"}} & set(sys.modules)
"""
    table = "id\tja\theadword\n7\t駅を出る\t出る\n".encode()
    done = subprocess.run([sys.executable, "-c", program], input=table, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert b"english\tsense\tmethod\tconfidence\tevidence\nleave\t\t2 (ridge)" in done.stdout
    assert done.stdout.endswith(b"accuracy 1.0000\n")


@pytest.mark.parametrize("model", MODELS)
def test_a_corpus_and_a_word_list_are_enough(tmp_path, write, model):
    people = {"私": "I", "彼": "He", "彼女": "She", "父": "Father", "母": "Mother", "兄": "Tom"}
    things = {"電話": "phone", "家": "house", "部屋": "room", "駅": "station"}
    acts = {"を見た": "saw", "を買った": "bought", "を探した": "sought"}
    rows = [("ja", "en")]
    for (who, name), (thing, noun) in itertools.product(people.items(), things.items()):
        own = {"に出た": "answered"} if noun == "phone" else {"を出た": "left"}
        for ja, verb in (acts | own).items():
            rows.append((f"{who}は{thing}{ja}。", f"{name} {verb} the {noun}."))
    corpus = write("corpus.tsv", "\n".join(map("\t".join, rows)))
    inputs = WordInputs(corpus=corpus, words=write("words.txt", "出る\n泳ぐ\n"))
    translator = word_train(tmp_path / "work", inputs, WordSettings(model=model))
    built = {s.ja: s.english for s in read_memory(tmp_path / "work" / MEMORY)["出る"]}
    assert built.items() >= {("電話に出る", "answer"), ("家を出る", "leave")}
    assert translator.translate("出る", "妹が学校を出ます").english == "leave"
    assert list(translator.headwords) == ["出る"]


def test_labels_that_differ_in_case_are_one_class(tmp_path, write):
    rows = ["headword,ja,translation", "出る,家を出た,Leave", "出る,駅を出た,leave"]
    rows += ["出る,会議に出た,Attend", "国会,国会が開く,Diet", "客,客だ,Guest", "客,客が来る,guest"]
    translator = word_train(tmp_path / "w", WordInputs(examples=write("a.csv", "\n".join(rows))))
    classes = [model.classifier.classes for model in translator.headwords.values()]
    assert classes == [["leave", "attend"], ["Diet"], ["guest"]]


def test_nothing_to_learn_from(tmp_path, write):
    with pytest.raises(ClassdictError, match="found no example of 泳ぐ"):
        word_train(tmp_path / "work", WordInputs(words=write("words.txt", "泳ぐ\n")))
    with pytest.raises(ClassdictError, match="give --memory, --examples or --words"):
        word_train(tmp_path / "work", WordInputs(corpus=write("corpus.tsv", "")))


def test_other_peoples_files_are_never_overwritten(tmp_path, write):
    theirs = write(MODEL, "mine")
    with pytest.raises(InputError, match="is not classdict's"):
        word_train(tmp_path)
    assert theirs.read_text() == "mine"


@pytest.mark.parametrize("private", ["examples", "corpus", "ja_text"])
def test_the_model_and_the_memory_are_as_private_as_each_input(tmp_path, write, private):
    inputs = {
        "examples": write("a.csv", "headword,ja,translation\n出る,家を出た,leave\n"),
        "corpus": write("corpus.tsv", "ja\ten\n駅を出た。\tI left the station.\n"),
        "ja_text": write("text.ja", "部屋を出た。\n"),
    }
    for mode in (0o644, 0o600):  # The second run replaces files that everyone could read.
        inputs[private].chmod(mode)
        word_train(tmp_path / "work", **inputs)
        modes = {(tmp_path / "work" / name).stat().st_mode & 0o777 for name in (MODEL, MEMORY)}
        assert modes == {mode}


def test_an_edited_memory_overrides_and_survives(tmp_path):
    word_train(tmp_path)
    path = tmp_path / MEMORY
    edited = path.read_text("utf-8").replace("<eheadword>answer<", "<eheadword>pick up<")
    path.write_text(edited, "utf-8")
    translator = word_train(tmp_path, WordInputs(memory=path))
    assert translator.translate("出る", "電話に出る").english == "pick up"
    word_train(tmp_path, WordInputs(memory=SAMPLE_MEMORY))
    assert path.read_text("utf-8") == edited


def test_a_missing_newer_or_damaged_model(tmp_path, words):
    with pytest.raises(ClassdictError, match="run `classdict word_train"):
        open_word_translator(tmp_path)
    np.savez(tmp_path / MODEL, format=4)
    with pytest.raises(InputError, match="has format 4; this release of classdict reads up to 3"):
        open_word_translator(tmp_path)
    np.savez(tmp_path / MODEL, format=1, tree=np.array([print], object))
    for content in ((tmp_path / MODEL).read_bytes(), (words / MODEL).read_bytes()[:999], b""):
        (tmp_path / MODEL).write_bytes(content)
        with pytest.raises(InputError, match="is damaged"):
            open_word_translator(tmp_path)


@pytest.mark.parametrize("model", MODELS)
def test_real_sentences_beat_the_most_frequent_translation(shared, model):
    path, headwords = shared / "word_translation" / "train.tsv", ["道", "間", "旅行"]
    labelled = read_labelled(path)
    material = Material(labelled={headword: labelled[headword][::2] for headword in headwords})
    translator, _ = train_translator(material, WordSettings(model=model, folds=3))
    items = list(read_items(path))
    held = [i for h in headwords for i in [i for i in items if i.question.headword == h][1::2]]
    score = evaluate_items(translator, held).overall
    assert score.accuracy > score.most_frequent + 0.15
