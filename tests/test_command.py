"""Engines that are known only by their answers: a command, or a caller's object."""

import json
import re
import shlex
import sys
from contextlib import closing
from pathlib import Path

import pytest

from classdict_tf.engines.command import CommandEngine
from classdict_tf.errors import EngineError, InputError
from classdict_tf.pipeline.evaluating import evaluate
from classdict_tf.pipeline.running import run
from classdict_tf.pipeline.translating import open_translator
from classdict_tf.settings import Command
from classdict_tf.translation.engine import PROBES, Source, Translation

LINES = [f"カナダ{number}" for number in range(10)]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "engine").mkdir()
    return tmp_path / "engine"


def command(folder):
    return shlex.join(
        [sys.executable, str(Path(__file__).with_name("line_engine.py")), str(folder)]
    )


def translate(folder, lines, times=1, **settings):
    with closing(
        CommandEngine(Command(command(folder), **settings), folder.parent / "cache")
    ) as engine:
        return [t.text for _ in range(times) for t in engine.translate(list(map(Source, lines)))]


def calls(folder):
    """The sentences sent since the last look, but for the probes."""
    lines = (folder / "calls").read_text(encoding="utf-8").splitlines()
    (folder / "calls").unlink()
    return [line for line in lines if line not in ("START", *PROBES)]


def test_text_reaches_the_command_as_text_and_only_once(folder):
    odd = "$(touch x) `id` | ||| [x] <b> &amp; 😀 \x1b"
    assert translate(folder, [odd, "", "カナダ\u2028\rへ", odd], times=2)[:3] == [
        odd,
        "",
        "Canada へ",
    ]
    assert calls(folder) == [odd, "カナダ へ"]


def test_a_crash_loses_no_answer_and_keeps_no_half_one(folder):
    (folder / "crash").write_text("7")
    with pytest.raises(EngineError, match="(?s)ended with status 1.*out of memory"):
        translate(folder, LINES)
    assert calls(folder) == LINES[:7]
    (folder / "crash").unlink()
    assert translate(folder, LINES) == [f"Canada {number}" for number in range(10)]
    assert calls(folder)[4:] == LINES[7:]  # After four cached sentences, asked again as probes.


@pytest.mark.parametrize(
    ("order", "message"), [("skip", "9 lines for the 10"), ("split", "more lines")]
)
def test_answers_that_may_be_shifted_are_not_kept(folder, order, message):
    (folder / order).write_text("3")
    with pytest.raises(EngineError, match=message):
        translate(folder, LINES)
    (folder / order).unlink()
    assert translate(folder, LINES)[5] == "Canada 5"


@pytest.mark.parametrize(
    ("order", "text", "new"), [("suffix", "!", "太 Taro !"), ("drop", "太郎", "太")]
)
def test_a_changed_engine_never_gets_old_answers(folder, order, text, new):
    assert translate(folder, ["太太郎"]) == ["太 Taro"]
    (folder / order).write_text(text, encoding="utf-8")  # Dropping 太郎 changes no fixed probe.
    assert translate(folder, ["太太郎"]) == [new]


def test_a_command_that_flushes_can_stay_running(folder):
    (folder / "flush").touch()
    assert translate(folder, LINES, keep_command_running=True)[9] == "Canada 9"
    assert (folder / "calls").read_text(encoding="utf-8").count("START") == 1


def test_another_file_is_not_taken_for_the_cache(folder, write):
    path = write("cache", "my notes " * 100)
    with pytest.raises(InputError, match="cache: file is not a database"):
        translate(folder, LINES)
    assert path.read_text() == "my notes " * 100


def test_labelling_and_translating_through_a_command(folder, tmp_path, messages, classdict):
    (folder / "drop").write_text("スーパー", encoding="utf-8")
    work = run(tmp_path / "work", ["label"], translate_command=command(folder))
    assert "train_mt" not in messages.text
    assert re.search(r"\d{4} sentences to send to the engine; 0 are cached", messages.text)
    assert re.search(r"lost スーパー .* of shop, in 9\d%|lost スーパー .* in 100%", messages.text)
    assert "It lost レストラン (restaurant) in 0%" in messages.text
    sent = calls(folder)
    assert len(sent) - len(set(sent)) <= 4

    messages.clear()
    run(work.root, ["label"])
    assert "label: up to date" in messages.text and len(calls(folder)) == 4

    (tmp_path / "d.tsv").write_text("ja\ten\tclass\nダイソー\tDaiso\tshop\n", encoding="utf-8")
    flags = f"--work_dir={work.root}", f"--dictionary={tmp_path}/d.tsv", "--explain"
    done = classdict("translate", *flags, stdin="ダイソーへ\n\n")
    first, second = map(json.loads, done.stdout.splitlines())
    assert first["translation"] == "Daiso へ" and second["entries"] == []
    assert (first["entries"][0]["method"], first["entries"][0]["sent_as"]) == (
        "other_stand_in",
        "レストラン",
    )
    assert "other_stand_in 100.0%" in done.stderr

    (folder / "suffix").write_text("!")
    run(work.root, ["label"])
    assert "label: redoing" in messages.text


def test_a_callers_own_engine(tmp_path, write):
    class Copying:
        threads = 1

        def translate(self, sources):
            return [Translation(source.text.replace("カナダ", " Canada ")) for source in sources]

    work = run(tmp_path / "work", ["label"], engine=Copying())
    assert (work / "tfds").is_dir() and not (work / "mt").exists()
    with open_translator(
        work.root, write("d", "ja,en,class\nタイ,Thailand,country\n"), engine=Copying()
    ) as translator:
        assert next(translator.translate(["タイへ"])).text == "Thailand へ"


def test_evaluating_a_command_on_examples_alone(folder, sample, tmp_path):
    settings = {"translate_command": command(folder), "folds": 2, "epochs": 1, "filters": 8}
    report = evaluate(tmp_path / "work", examples=sample / "examples.tsv", **settings)
    assert report["extra_examples"] == 0 and report["conditions"]["classdict"]["name_accuracy"] == 1
    assert "cannot know what your engine was trained on" in report["notes"][0]
