import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pytest
import tensorflow_datasets as tfds

from classdict_tf.api.running import run
from classdict_tf.formats.records import Example
from classdict_tf.labelling.builder import read_labels
from classdict_tf.labelling.scoring import Labeller
from classdict_tf.lexicon.word_classes import StandIn, WordClass
from classdict_tf.text.spans import Span
from classdict_tf.translation.engine import Translation

CLASSES = [
    WordClass(en, (StandIn(ja, en),)) for ja, en in [("猫", "cat"), ("犬", "dog"), ("鳥", "bird")]
]
DATASET = Path(__file__).parents[2] / "datasets"


class ByFirstCharacter:
    threads = 1

    def __init__(self, **answers):
        self.answers = answers

    def translate(self, sources):
        return [Translation(self.answers.get(source.text[0], "i like")) for source in sources]


def example(number=0):
    return Example(f"タマが好き{number}", "I like Tama", Span(0, 2), "Tama")


def test_the_best_translation_wins_but_not_one_that_lost_the_name():
    # Appending the name to "i like" would give the reference itself.
    engine = ByFirstCharacter(猫="cat like i", 犬="i dog like")
    (labelled,) = Labeller(engine, CLASSES).label_all([example()])
    assert labelled.hypotheses[2] == "i like (Tama)"
    assert labelled.scores == pytest.approx([0, 2 / 3, 0])
    assert (labelled.label, labelled.lost) == (1, [False, False, True])


def test_a_sentence_where_every_class_lost_the_name_is_skipped():
    assert list(Labeller(ByFirstCharacter(), CLASSES).label_all([example()])) == [None]


def test_ties_are_kept_and_class_order_does_not_settle_them():
    engine, examples = (
        ByFirstCharacter(猫="i like cat", 犬="i like dog"),
        list(map(example, range(200))),
    )
    winners = []
    for classes in (CLASSES, CLASSES[::-1]):
        results = list(Labeller(engine, classes).label_all(examples))
        assert all(sum(result.best) == 2 for result in results)
        winners.append([classes[result.label].name for result in results])
    assert winners[0] == winners[1]
    assert 70 < Counter(winners[0])["cat"] < 130


def test_tfds_loads_a_work_directorys_labels(sample):
    dataset, info = tfds.load(
        "classdict_labels", data_dir=sample / "tfds", split="train", with_info=True
    )
    assert info.features["label"].num_classes == 14
    assert dict(info.metadata) == {"examples": 336}
    for record in tfds.as_numpy(dataset):
        name = record["sentence"].decode()[record["name_start"] : record["name_end"]]
        assert name == record["name"].decode()
        assert record["scores"][record["label"]] == record["scores"].max()


def test_labelling_leaves_nothing_in_the_temporary_folder(work, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    shutil.rmtree(work / "tfds")
    run(work, ["label"])
    assert len(read_labels(work / "tfds")["label"]) > 300
    assert not list(temporary.iterdir())


def test_tfds_build_never_reuses_stale_labels(work, write, tmp_path):
    def build():
        command = [sys.executable, "-m", "tensorflow_datasets.scripts.cli.main", "build", DATASET]
        environment = {**os.environ, "CLASSDICT_WORK_DIR": str(work)}
        done = subprocess.run(
            [*command, f"--data_dir={tmp_path}/data"], env=environment, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        dataset = tfds.load(
            "classdict_labels", data_dir=tmp_path / "data", split="train", batch_size=-1
        )
        return tfds.as_numpy(dataset)

    assert (build()["scores"] == read_labels(work / "tfds")["scores"]).all()
    run(work, ["stand_ins"], classes=write("c", "class,ja,en\nplace,駅,station\nperson,トム,Tom\n"))
    assert build()["scores"].shape == (336, 2)
