"""What the releases of formats 1 and 2 stored still opens. data/format*/make.sh say what it is."""

import json
import shutil
import sqlite3
import tarfile
from pathlib import Path

import pytest
from edit_steps import editing, files_holding, reviewing, row_of, table

from classdict_tf.api.dictionaries import build_dictionary
from classdict_tf.api.running import run
from classdict_tf.api.translating import open_translator
from classdict_tf.dictionary.rows import read_entries
from classdict_tf.editing.store import Store
from classdict_tf.formats.records import read_names
from classdict_tf.word_translation.storage import open_word_translator
from classdict_tf.workflow.engines import stored_classes
from classdict_tf.workflow.sample import SAMPLE_SETTINGS
from classdict_tf.workflow.workdir import WorkDir

EDITS = {
    "星のや": {"en": "HOSHINOYA Kyoto"},
    "美ら海水族館": {"enabled": "no"},
    "ホテルグランヴィア": {"form": "plural"},
    "ぬるぽ": {"class": "food", "locked": "yes"},
    "ケニア": {"class": "food", "memo": "new route"},
}


def only_format(number):
    return pytest.mark.parametrize("project", [number], indirect=True)


@pytest.fixture(params=[1, 2])
def project(request, tmp_path):
    path = Path(__file__).parents[1] / "data" / f"format{request.param}" / "project.tar.xz"
    with tarfile.open(path) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "project"


def edits_in(path):
    rows = table(path)
    return {ja: {column: row_of(rows, ja)[column] for column in row} for ja, row in EDITS.items()}


def test_it_translates_with_its_edits_and_is_left_as_it_was(project):
    state = (project / "sample" / "classdict.json").read_bytes()
    lines = (project / "lines.ja").read_text("utf-8").splitlines()
    with open_translator(project / "sample") as translator:
        found = [result.text for result in translator.translate(lines)]
    assert found[:2] == (project / "lines.en").read_text("utf-8").splitlines()[:2]
    assert "Churaumi" not in found[2]
    assert (project / "sample" / "classdict.json").read_bytes() == state


def test_its_dictionaries_and_its_tbx_are_read_whole(project):
    classes = stored_classes(WorkDir(project / "sample"))
    entries = read_entries(project / "sample" / "dictionary.tsv", classes)
    assert len(entries) == 31 and [e.ja for e in entries if e.is_edited] == ["星のや", "ケニア"]
    copied = read_entries(project / "review.csv", classes)
    assert [(e.ja, e.en, e.word_class) for e in copied] == [
        (e.ja, e.en, e.word_class) for e in entries
    ]
    exported = [
        (n.ja, n.en, n.columns["class"]) for n in read_names(project / "names.tbx", classes)
    ]
    assert exported == [(e.ja, e.en, e.word_class) for e in entries if e.is_enabled]


def test_a_build_keeps_its_edits_and_knows_its_names_file(project):
    work, names = project / "sample", project / "names.csv"
    names.write_text(
        names.read_text("utf-8").replace("Shimizu", "Kiyomizu") + "チリ,Chile\n", "utf-8"
    )
    build = build_dictionary(work, names).merged
    assert [build.rows[index].en for index in (*build.changed, *build.added)] == [
        "Kiyomizu",
        "Chile",
    ]
    assert edits_in(work / "dictionary.tsv") == EDITS
    assert json.loads((work / "classdict.json").read_bytes())["format"] == 2


def test_its_review_copy_can_be_given_back(project, quick_classifier):
    with editing(project / "review.csv") as rows:
        row_of(rows, "フィリピン")["en"] = "Pilipinas"
    build = build_dictionary(project / "sample", project / "review.csv").merged
    assert [build.rows[index].en for index in build.changed] == ["Pilipinas"]
    assert not build.added and not build.conflicts


@only_format(2)
def test_a_build_masks_its_examples_and_takes_that_for_no_edit(project, quick_classifier):
    work, card = project / "sample", "4111-1111"
    path, old = work / "dictionary.tsv", shutil.copy(work / "dictionary.tsv", project / "old.tsv")
    assert len(files_holding(work.glob("dictionary.tsv*"), card)) > 4
    edited = [record.edited for record in Store(path, None).ledger.records]
    with reviewing(project / "review.xlsx") as rows:
        row_of(rows, "フィリピン")["English"] = "Pilipinas"

    build_dictionary(work, project / "names.csv")
    assert not files_holding(work.glob("dictionary.tsv*"), card)
    assert row_of(table(path), "清水")["example"] == "清水さんのカード番号はXXです。"
    shutil.copy(old, path)  # Going back to a copy with the old example is no edit either.
    build_dictionary(work, project / "names.csv")
    assert not files_holding(work.glob("dictionary.tsv*"), card)
    assert [record.edited for record in Store(path, None).ledger.records] == edited

    for copy, changed in (("review.csv", []), ("review.xlsx", ["Pilipinas"])):
        build = build_dictionary(work, project / copy).merged
        assert [build.rows[index].en for index in build.changed] == changed and not build.conflicts
    assert not files_holding(work.glob("dictionary.tsv*"), card) and edits_in(path) == EDITS


def test_a_run_brings_it_up_to_date_and_keeps_its_edits(project):
    work = run(project / "sample", epochs=2)
    assert work.settings.inputs.corpus == SAMPLE_SETTINGS["corpus"]
    assert work.settings.inputs.classes == project / "classes.csv"
    assert edits_in(work / "dictionary.tsv") == EDITS and len(table(work / "dictionary.tsv")) == 31
    assert sorted(path.name for path in (work / "serving").iterdir()) == ["1", "2"]


@only_format(1)
def test_its_encoding_stays_with_its_files(project, write, quick_classifier):
    work = WorkDir(project / "own")
    assert work.encoding_of(project / "corpus.tsv") == "cp932"
    build = build_dictionary(work.root, write("utf8.csv", "ja,en\n山田,Yamada\n鈴木,Suzuki\n"))
    assert [row.ja for row in build.merged.rows] == ["山田", "桜旅館", "鈴木"]
    with sqlite3.connect(work.cache) as cache:
        assert cache.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@only_format(1)
def test_a_copy_of_it_uses_its_own_files(project, tmp_path):
    state = project / "own" / "classdict.json"
    state.write_text(state.read_text("utf-8").replace("/home/user/project", str(project)), "utf-8")
    copy = shutil.copytree(project, tmp_path / "copy")
    for folder in (project, copy):
        assert WorkDir(folder / "own").settings.inputs.names == folder / "own_names.csv"


def test_its_word_model_answers(project):
    translator = open_word_translator(project / "sample")
    answers = [translator.translate("出る", line) for line in ("電話に出た。", "空港を出ます。")]
    assert [answer.english for answer in answers] == ["answer", "leave"]


@pytest.mark.parametrize(
    ("project", "name"), [(1, "sample"), (1, "own"), (2, "sample")], indirect=["project"]
)
def test_its_exports_load_and_answer(project, name):
    from classdict_tf.serving import protocol
    from classdict_tf.serving.versions import Versions

    request = protocol.predict_request(protocol.RAW, [("ケニアから来ました。", "ケニア", "Kenya")])
    answer = Versions(project / name / "serving").current.run(protocol.RAW, request.inputs)
    assert answer["class"][0].decode() in [c.name for c in stored_classes(WorkDir(project / name))]
    assert answer["probabilities"].sum() == pytest.approx(1, abs=1e-4)
