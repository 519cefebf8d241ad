"""Who can read the user's text, and what of it, after each command."""

import os
import stat
from pathlib import Path

import pytest
from edit_steps import editing, files_holding, row_of, run_dictionary_stage, sheet_rows, table

from classdict_tf.api.dictionaries import build_dictionary
from classdict_tf.api.previewing import preview
from classdict_tf.api.retraining import retrain
from classdict_tf.api.running import run
from classdict_tf.api.translating import translate
from classdict_tf.errors import ClassdictError
from classdict_tf.runtime.files import write_text
from classdict_tf.runtime.permissions import quoting
from classdict_tf.workflow.sample import SAMPLE_SETTINGS

CARD = "4111-1111"


@pytest.fixture(autouse=True)
def usual_umask():
    old = os.umask(0o022)
    yield
    os.umask(old)


@pytest.fixture
def names(write):
    return write("names.csv", "ja,en\n八尋,Yahiro\n")


@pytest.fixture
def text(write):
    return write("text.txt", f"八尋さんのカード番号は{CARD}-1111-1111です。\n")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def open_to_others(*paths):
    return [part for path in paths for part in (path, *path.rglob("*")) if mode(part) & 0o077]


def test_a_number_is_in_no_result_and_a_private_text_stays_private(
    work, names, text, tmp_path, messages
):
    text.chmod(0o600)
    build_dictionary(work, names, text=text)
    outputs = [tmp_path / name for name in ("sheet.xlsx", "copy.csv", "plain.tbx", "full.tbx")]
    for path in outputs:
        build_dictionary(work, output=path, with_examples=path.name == "full.tbx")
    results = [*outputs, *work.glob("dictionary.tsv*")]
    assert not files_holding([work, *outputs], CARD) and CARD not in messages.text
    assert not open_to_others(*results)
    quoting_it = files_holding(outputs, "八尋さんのカード番号はXXです。")
    assert [path.name for path in quoting_it] == ["sheet.xlsx", "copy.csv", "full.tbx"]
    shown = preview(work, "八尋", text=text)
    assert shown[0].sentence == "八尋さんのカード番号はXXです。" and CARD not in str(shown)


def test_a_persons_example_is_masked_and_kept(work, write, quick_classifier):
    path, names = work / "dictionary.tsv", write("n.csv", f"ja,en,example\n甲,A,甲は{CARD}\n")
    build_dictionary(work, names)
    with editing(path) as rows:
        row_of(rows, "星のや")["example"] = f"星のやは{CARD}です"
    assert not build_dictionary(work, names).merged.conflicts
    build_dictionary(work, path, reclassify=True)
    assert [row_of(table(path), ja)["example"] for ja in ("甲", "星のや")] == [
        "甲はXX",
        "星のやはXXです",
    ]
    assert not files_holding([work], CARD)


def test_public_files_give_public_results_and_private_names_do_not(work, names, quick_classifier):
    build_dictionary(work, names)
    assert mode(work / "dictionary.tsv") == 0o644
    names.chmod(0o600)
    build_dictionary(work, names)
    assert not open_to_others(*work.glob("dictionary.tsv*"))


def test_a_classifier_that_learns_from_private_names_is_private(work, write):
    reviewed = write("reviewed.tsv", "ja\ten\tclass\n八尋\tYahiro\tjapanese_last_name\n")
    reviewed.chmod(0o600)
    assert open_to_others(work / "classifier", work / "serving")
    build_dictionary(work, reviewed)
    retrain(work, epochs=1)
    assert not open_to_others(work / "classifier", work / "serving")
    assert not mode(work / "logs") & 0o077


def test_what_is_made_from_a_private_corpus_is_private(tmp_path, write):
    corpus = write("corpus.tsv", SAMPLE_SETTINGS["corpus"].read_bytes())
    work = run(tmp_path / "own", ["tokenize"], corpus=corpus)
    assert mode(work / "tokens") == 0o755
    corpus.chmod(0o600)
    run(work, ["extract", "classes"])
    made = "tokens", "alignment", "examples.tsv", "extracted_names.tsv"
    assert not open_to_others(*(work / name for name in made))
    assert mode(work / "word_classes.json") == 0o644


@pytest.mark.parametrize(
    ("of_file", "of_folder", "expected"),
    [(0o644, 0o755, 0o644), (0o640, 0o755, 0o640), (0o644, 0o700, 0o600), (0o604, 0o750, 0o600)],
)
def test_a_result_is_restricted_before_it_is_in_place(
    tmp_path, monkeypatch, of_file, of_folder, expected
):
    (folder := tmp_path / "folder").mkdir(of_folder)
    (folder / "text").touch(of_file)
    moved, replace = [], os.replace
    monkeypatch.setattr(os, "replace", lambda a, b: (moved.append(Path(a).stat()), replace(a, b)))
    with quoting(folder / "text"):
        write_text(tmp_path / "result", "a")
    assert [stat.S_IMODE(status.st_mode) for status in moved] == [expected]


def test_another_groups_text_is_closed_to_our_group(tmp_path, text):
    text.chmod(0o640)
    try:
        os.chown(text, -1, os.getgid() + 1)
    except PermissionError:
        pytest.skip("this user cannot give a file to another group")
    with quoting(text):
        write_text(tmp_path / "result", "a")
    assert mode(tmp_path / "result") == 0o600


def test_the_samples_engine_does_not_translate_for_a_user(
    work, names, text, tmp_path, quick_classifier, classdict
):
    run_dictionary_stage(work, names=names, text=text)
    for command in (
        ["translate"],
        ["compare"],
        ["check", f"--text={text}"],
        ["preview", "--name=八尋"],
        ["serve_translation", "--port=0"],
    ):
        done = classdict(*command, f"--work_dir={work}", stdin="八尋です。\n", status=1)
        assert "has no engine for your text" in done.stderr and not done.stdout
    with pytest.raises(ClassdictError, match="--translate_command"):
        translate(work, ["八尋です。"])
    assert "Yahiro" in translate(work, ["八尋です。"], translate_command="cat")[0].text

    build_dictionary(work, output=tmp_path / "sheet.xlsx")
    assert {row["Translation"] for row in sheet_rows(tmp_path / "sheet.xlsx")} == {""}
    build_dictionary(work, output=tmp_path / "names.tmx")
    assert files_holding([tmp_path / "names.tmx"], "Yahiro")
