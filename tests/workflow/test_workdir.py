"""A work directory outlives failed runs, moves and the loss of its inputs."""

import json
import shutil
from pathlib import Path

import pytest
from edit_steps import editing

from classdict_tf.api.dictionaries import build_dictionary
from classdict_tf.api.previewing import preview
from classdict_tf.api.running import run
from classdict_tf.api.translating import open_translator
from classdict_tf.api.word_training import SAMPLE_MEMORY, word_train
from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.formats.records import read_names
from classdict_tf.settings.words import WordInputs
from classdict_tf.workflow import workdir
from classdict_tf.workflow.runner import run_stages
from classdict_tf.workflow.sample import SAMPLE_SETTINGS
from classdict_tf.workflow.stage import Stage
from classdict_tf.workflow.workdir import WorkDir


def translation(work):
    with open_translator(work) as translator:
        return next(translator.translate(["フィリピンから来ました。"])).text


class Toy:
    """Two stages: `first` writes the seed, and `second` copies it."""

    def __init__(self, root):
        self.root, self.ran = root, []

    def run(self, fails=False, **settings):
        def first(step):
            self.ran.append("first")
            (step.out / "a").write_text(str(step.seed))

        def second(step):
            if fails:
                raise ClassdictError("no")
            (step.out / "b").mkdir()
            shutil.copy(step.work / "a", step.out / "b")

        work = WorkDir(self.root)
        with work.locked():
            work.settings = work.settings.changed(settings)
            plan = {
                "first": Stage(first, ["a"], values={"seed": work.settings.run.seed}),
                "second": Stage(second, ["b"], ["first"], [work / "a"]),
            }
            run_stages(work, plan, ["second"], 1)

    def in_use(self):
        work = WorkDir(self.root)
        work.require("second", "run")
        return work.settings.run.seed, (work / "a").read_text(), (work / "b/a").read_text()


def test_results_go_into_use_together_and_a_rerun_resumes(tmp_path):
    (toy := Toy(tmp_path)).run()
    with pytest.raises(ClassdictError):
        toy.run(fails=True, seed=2)
    assert toy.in_use() == (1, "1", "1")
    toy.run()
    assert toy.in_use() == (1, "1", "1")
    toy.run(seed=2)
    assert toy.in_use() == (2, "2", "2") and toy.ran == ["first", "first"]
    assert {path.name for path in tmp_path.iterdir()} == {
        "a",
        "b",
        workdir.STATE,
        ".classdict.lock",
    }


@pytest.mark.parametrize("moves", [0, 1])
def test_a_stop_among_the_renames_leaves_the_new_set(tmp_path, monkeypatch, moves):
    (toy := Toy(tmp_path)).run()
    left, move_over = iter(range(moves)), workdir.move_over

    def stopping(*paths):
        if next(left, None) is None:
            raise KeyboardInterrupt
        move_over(*paths)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(workdir, "move_over", stopping)
        toy.run(seed=2)
    assert toy.in_use() == (2, "2", "2")
    toy.run()
    assert (tmp_path / "b" / "a").read_text() == "2" and len(toy.ran) == 2


def test_an_edited_result_is_kept_when_it_is_replaced(tmp_path):
    (toy := Toy(tmp_path)).run()
    (tmp_path / "a").write_text("mine")
    toy.run(seed=2)
    assert [path.read_text() for path in (tmp_path / "a.history").iterdir()] == ["mine"]


def test_a_name_that_was_never_written_is_not_classdicts(tmp_path):
    with pytest.raises(ClassdictError):
        Toy(tmp_path).run(fails=True)
    (tmp_path / "b").write_text("mine")
    with pytest.raises(InputError, match="b: is not classdict's"):
        Toy(tmp_path).run()


def test_a_run_with_the_wrong_corpus_leaves_the_good_engine(work, write):
    lines = SAMPLE_SETTINGS["corpus"].read_text(encoding="utf-8").splitlines(keepends=True)
    before = translation(work), (work / "dictionary.tsv").read_bytes(), WorkDir(work).settings
    with pytest.raises(ClassdictError):
        run(work, corpus=write("five_pairs.tsv", "".join(lines[:6])))
    after = translation(work), (work / "dictionary.tsv").read_bytes(), WorkDir(work).settings
    assert after == before


def test_an_encoding_belongs_to_the_files_given_with_it(work, write):
    old = write("old.csv", "ja,en\n桜旅館,Sakura Inn\n".encode("cp932"))
    run(work, ["classes"], names=old, encoding="cp932")
    assert WorkDir(work).encoding_of(old) == "cp932"
    write("old.csv", "ja,en\n桜旅館,Sakura Inn\n")
    assert WorkDir(work).encoding_of(old) == ""
    run(work, ["dictionary"], names=write("utf8.csv", "ja,en\n山田,Yamada\n"))
    assert "山田" in {row.ja for row in read_names(work / "dictionary.tsv")}


def test_a_setting_that_this_release_lacks_is_ignored(work):
    state = json.loads((work / workdir.STATE).read_bytes())
    state["settings"] |= {"dropped": 1, "corpus": "/gone/classdict_tf/sample/corpus.tsv"}
    (work / workdir.STATE).write_text(json.dumps(state))
    assert WorkDir(work).settings.inputs.corpus == SAMPLE_SETTINGS["corpus"]


def test_the_sample_never_replaces_ones_own_word_model(tmp_path):
    word_train(tmp_path)
    word_train(tmp_path)
    word_train(tmp_path, WordInputs(memory=SAMPLE_MEMORY))
    before = (tmp_path / "word_model.npz").read_bytes()
    with pytest.raises(InputError, match="would be replaced by the sample's model"):
        word_train(tmp_path)
    assert (tmp_path / "word_model.npz").read_bytes() == before


@pytest.fixture
def project(work, tmp_path, quick_classifier):
    """A folder with a work directory and the files that it remembers."""
    (folder := tmp_path / "a").mkdir()
    files = {name: shutil.copy(path, folder) for name, path in SAMPLE_SETTINGS.items()}
    opened = WorkDir(shutil.move(work, folder / "work"))
    with opened.locked():
        opened.settings = opened.settings.changed(files)
        opened.commit()
    build_dictionary(opened.root, output=folder / "review.csv")
    return folder


def test_a_copied_project_uses_its_own_files(project, tmp_path):
    build_dictionary(project / "work")
    copy = shutil.copytree(project, tmp_path / "b")
    names = copy / "new_names.tsv"
    names.write_text(names.read_text("utf-8").replace("Hoshinoya", "HOSHINOYA"), "utf-8")
    with editing(project / "review.csv") as rows:
        rows[0]["en"] = "Only in the original"
    build = build_dictionary(copy / "work").merged
    assert not build.added and [build.rows[index].en for index in build.changed] == ["HOSHINOYA"]


def test_a_work_directory_that_moves_alone_still_finds_its_files(project, tmp_path):
    (tmp_path / "far" / "away").mkdir(parents=True)
    moved = shutil.move(project / "work", tmp_path / "far" / "away")
    assert WorkDir(moved).settings.inputs.corpus == project / "corpus.tsv"


def test_the_original_files_are_not_needed(project, tmp_path, write):
    work = Path(shutil.move(project / "work", tmp_path / "alone"))
    shutil.rmtree(project)
    assert translation(work) == "I am from the Philippines."
    assert len(preview(work, "星のや")) == 3
    build_dictionary(work)
    assert build_dictionary(work, write("n.csv", "ja,en\n甲,A\n")).merged.added == [28]
    shutil.rmtree(work / "serving")
    run(work, ["export"])
    assert (work / "serving" / "1" / "saved_model.pb").exists()
    with pytest.raises(InputError, match="known_names.tsv: is gone, and `extract` needs it"):
        run(work, ["extract"], examples_per_name=2)
