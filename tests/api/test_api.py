"""The Python API at the package root."""

import ast
import importlib
import io
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import classdict_tf as cd
from classdict_tf.cli.commands import COMMANDS
from classdict_tf.settings import keywords

PHILIPPINES = "フィリピンから来ました。"


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    folder = tmp_path_factory.mktemp("words")
    cd.word_train(folder)
    return folder


def test_every_command_is_a_function_and_none_imports_tensorflow():
    program = f"""
import sys, classdict_tf
assert "numpy" not in sys.modules
from classdict_tf import *
assert all(callable(globals()[name]) and globals()[name].__doc__ for name in {list(COMMANDS)})
assert not {{"tensorflow", "keras", "tensorflow_datasets"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_type_checkers_see_the_names_that_exist():
    tree = ast.parse(Path(cd.__file__).read_text(encoding="utf-8"))
    [branch] = (node for node in tree.body if isinstance(node, ast.If))
    seen = {alias.asname: node.module for node in branch.body for alias in node.names}
    assert sorted(seen) == cd.__all__
    for name, module in seen.items():
        assert getattr(cd, name) is getattr(importlib.import_module(module), name)


def test_the_typed_keywords_were_generated_from_the_present_settings():
    """If this fails, run scripts/write_keywords.py."""
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "write_keywords.py"))
    assert script["module_text"]() == Path(keywords.__file__).read_text(encoding="utf-8")


def test_translate_compare_and_preview(sample):
    class Echo:
        def translate(self, sources):
            return [cd.Translation(f"Echo {source.text}") for source in sources]

    english = "I am from the Philippines."
    assert [r.text for r in cd.translate(sample, io.StringIO(f"{PHILIPPINES}\n\n"))] == [
        english,
        "",
    ]
    assert not cd.compare(sample, [PHILIPPINES])  # With no dictionary, the name is guessed.
    [change] = cd.compare(sample, iter(["こんにちは。", PHILIPPINES]), unlisted_names=False)
    assert (change.row, change.after.text) == (1, english)
    [bare] = cd.translate(sample, [PHILIPPINES], "", unlisted_names=False)
    assert change.before.text == bare.text != english
    shown = cd.preview(sample, "フィリピン", engine=Echo())
    assert all("Echo" in text for one in shown for text in one.translations.values()) and shown


def test_a_line_break_inside_a_message_is_kept(sample):
    whole, last = cd.translate(sample, [f"{PHILIPPINES[:-1]}\r\n\n{PHILIPPINES}", PHILIPPINES])
    assert whole.text.split("\n") == [last.text[:-1], "", last.text] and len(whole.names) == 2


def test_decode_and_ribes(sample, write):
    [hypothesis] = cd.decode(sample / "mt/moses.ini", ["カナダ から 来 まし た 。"], stack_size=50)
    assert hypothesis.words == "i am from canada .".split()
    reference, output = write("reference", "a b c d\na b\n"), write("output", "a c b d\nA b\n")
    assert cd.ribes(reference, output).per_sentence == pytest.approx([5 / 6, 1])
    assert cd.ribes([reference, output], output, ribes_beta=0).mean == 1


def test_a_single_stage(tmp_path):
    cd.extract(tmp_path, max_examples=np.int64(7))
    assert len((tmp_path / "examples.tsv").read_text(encoding="utf-8").splitlines()) == 8
    assert not (tmp_path / "mt").exists()


def test_word_translation_takes_keywords(words, tmp_path):
    answers = cd.word_translate(words, "出る", ["電話に出た。", "空港を出ます。"])
    assert [answer.english for answer in answers] == ["answer", "leave"]
    with pytest.raises(cd.ClassdictError, match=r"sentences\[1\]"):
        cd.word_translate(words, "出る", ["電話に出た。", "こんにちは。"])
    memory = str(words / "word_memory.xml")
    assert cd.word_train(tmp_path, memory=memory, model="paper", learner="sb").model == "paper"


def _on_translator(work, call):
    with cd.open_translator(work) as translator:
        call(translator)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda w: cd.translate(w, "猫です"), "lines must be a list of strings, not one string"),
        (lambda w: cd.translate(w, Path("in.txt")), "lines must be a list of strings"),
        (lambda w: cd.translate(w, ["猫", float("nan")]), "lines[1] must be a string, not nan"),
        (lambda w: cd.translate(w, ["猫"], None), "dictionary must be the path of a file"),
        (lambda w: _on_translator(w, lambda t: t.translate("猫です")), "write ['猫です']"),
        (lambda w: cd.compare(w, "猫です"), "not one string"),
        (lambda w: cd.decode(w / "mt/moses.ini", "猫 です"), "not one string"),
        (lambda w: cd.predict("猫です", server="unused"), "not one string"),
        (lambda w: cd.predict(["猫です", "猫"], server="unused"), "rows[0] must be a list"),
        (lambda w: cd.word_translate(w, "出る", "電話に出た。"), "not one string"),
        (lambda w: cd.run(w, "train"), "targets must be a list of strings, not one string"),
        (lambda w: cd.run(w, ["lable"]), "did you mean 'label'?"),
        (lambda w: cd.run(w, windows="345"), "windows must be a list of whole numbers"),
        (lambda w: cd.run(w, seed="2"), "seed must be a whole number, not '2'"),
        (lambda w: cd.run(w, fit_stand_ins="false"), "must be True or False"),
        (lambda w: cd.run(w, translate_command=["mt", "-q"]), "must be a string"),
        (lambda w: cd.run(w, names=["猫"]), "names must be the path of a file"),
        (lambda w: cd.check(w, ["猫です"]), "text must be the path of a file"),
        (lambda w: cd.run(w, corpsu="x"), "there is no setting 'corpsu'; did you mean 'corpus'?"),
        (lambda w: cd.train(w, epoch=2), "did you mean 'epochs'?"),
        (lambda w: cd.retrain(w, epoch=2), "did you mean 'epochs'?"),
        (lambda w: cd.evaluate(w, thread=2), "did you mean 'threads'?"),
        (lambda w: cd.open_translator(w, dictonary="x"), "did you mean 'dictionary'?"),
        (lambda w: cd.build_dictionary(w, name="x"), "did you mean 'names'?"),
        (lambda w: cd.serve_translation(w, prot=1), "did you mean 'port'?"),
        (lambda w: cd.word_train(w, memroy="x"), "did you mean 'memory'?"),
    ],
)
def test_a_wrong_argument_is_explained(work, call, message):
    with pytest.raises(cd.ArgumentError, match=re.escape(message)):
        call(work)


@pytest.mark.parametrize(
    "questions", ["電話に出た。", ["出る", "電話だ"], ("出る", "電話に出た。")]
)
def test_word_questions_are_not_read_from_characters(words, questions):
    with pytest.raises(cd.ArgumentError):
        list(cd.open_word_translator(words).translate_all(questions))


def test_a_setting_of_another_function_is_not_called_unknown(tmp_path):
    with pytest.raises(cd.ArgumentError, match="export does not take the setting 'epochs'"):
        cd.export(tmp_path, epochs=3)
