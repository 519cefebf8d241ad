import json
import re

import numpy as np
import pytest

from classdict_tf.api.dictionaries import build_dictionary
from classdict_tf.api.running import run
from classdict_tf.errors import ClassdictError
from classdict_tf.formats.encodings import read_lines
from classdict_tf.formats.records import read_examples, read_names
from classdict_tf.labelling.builder import read_labels
from classdict_tf.workflow.sample import SAMPLE_SETTINGS
from classdict_tf.workflow.workdir import WorkDir


def stages_run(messages):
    stages = re.findall(r" (\w+): (?:running|redoing)", messages.text)
    messages.clear()
    return [stage for stage in stages if stage != "stand_ins"]


def test_the_same_seed_gives_the_same_result_on_any_number_of_threads(sample, tmp_path):
    again = run(tmp_path / "again", threads=1).root
    for name in ("examples.tsv", "mt/moses.ini", "mt/phrase-table.gz", "dictionary.tsv"):
        assert (again / name).read_bytes() == (sample / name).read_bytes()
    weights = [np.load(root / "classifier" / "weights.npz") for root in (again, sample)]
    assert all(np.array_equal(weights[0][name], weights[1][name]) for name in weights[0])


def test_the_engine_learns_nothing_from_labelled_pairs(sample):
    sources = {
        line.split(" ||| ")[0].replace(" ", "")
        for line in read_lines(sample / "mt/phrase-table.gz")
    }
    examples = read_examples(sample / "examples.tsv")
    assert "ホテルはどこですか。" in sources or "旅館はどこですか。" in sources
    assert not sources & {text for example in examples for text in (example.ja, example.name_ja)}


def test_a_change_redoes_exactly_the_stages_that_depend_on_it(work, write, messages):
    run(work)
    assert stages_run(messages) == []
    run(work, model="paper", epochs=2)
    assert stages_run(messages) == ["train", "dictionary", "export"]
    assert sorted(path.name for path in (work / "serving").iterdir()) == ["1", "2"]
    classes = write("classes.csv", "class,ja,en\nplace,駅,station\nperson,トム,Tom\n")
    run(work, ["label"], classes=classes)
    assert stages_run(messages) == ["classes", "label"]
    with pytest.raises(ClassdictError, match="outdated result of `train`; run `classdict train"):
        build_dictionary(work)
    write("classes.csv", "class,ja,en\nplace,駅,station\nfood,ピザ,pizza\n")
    run(work, ["dictionary"])
    assert stages_run(messages) == ["classes", "label", "train", "dictionary"]
    assert {row.columns["class"] for row in read_names(work / "dictionary.tsv")} <= {
        "place",
        "food",
    }
    assert WorkDir(work).settings.network.model == "paper"


def test_a_changed_engine_gets_new_labels(work, messages):
    ini = work / "mt" / "moses.ini"
    ini.write_text(re.sub(r"\nWordPenalty0= \S+", "\nWordPenalty0= 5", ini.read_text()))
    before = read_labels(work / "tfds")["scores"]
    run(work, ["label"])
    assert stages_run(messages) == ["label"]
    assert read_labels(work / "tfds")["scores"].mean() < before.mean()


def test_ones_own_corpus_replaces_all_of_the_sample(work, write):
    corpus = write("corpus.tsv", SAMPLE_SETTINGS["corpus"].read_bytes())
    run(work, corpus=corpus, epochs=1)
    entries = {row.ja for row in read_names(work / "dictionary.tsv")}
    assert "金閣寺" in entries and "星のや" not in entries


def test_examples_and_ones_own_model_need_no_corpus(sample, tmp_path, write, messages):
    text = write("text", "".join(f"{e.ja}\n" for e in read_examples(sample / "examples.tsv")))
    settings = {"examples": sample / "examples.tsv", "moses_ini": sample / "mt" / "moses.ini"}
    work = run(tmp_path / "own", **settings, embedding_text=text, epochs=1)
    assert "train_mt" not in stages_run(messages)
    assert len(read_names(work / "dictionary.tsv")) == 112


def test_bad_input_leaves_the_work_directory_as_it_was(work, write):
    before = sorted(path.name for path in work.iterdir()), WorkDir(work).settings
    with pytest.raises(ClassdictError, match="bad.tsv:1: needs a header"):
        run(work, corpus=write("bad.tsv", "nothing\n"))
    assert (sorted(path.name for path in work.iterdir()), WorkDir(work).settings) == before


def test_other_peoples_files_are_never_overwritten(tmp_path, write, work):
    write("examples.tsv", "mine")
    with pytest.raises(ClassdictError, match="examples.tsv: is not classdict's"):
        run(tmp_path)
    assert (tmp_path / "examples.tsv").read_text() == "mine"
    with pytest.raises(ClassdictError, match="would be overwritten"):
        run(work, examples=work / "examples.tsv")


def test_one_run_at_a_time(work):
    with WorkDir(work).locked(), pytest.raises(ClassdictError, match="another classdict"):
        run(work)


def test_a_newer_format_is_refused(work):
    state = json.loads((work / "classdict.json").read_bytes())
    (work / "classdict.json").write_text(json.dumps({**state, "format": 3}))
    with pytest.raises(ClassdictError, match="has format 3"):
        run(work)
