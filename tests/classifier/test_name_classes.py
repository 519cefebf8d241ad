"""The default classifier on real names: seeds, reviews, a user's own classes and new names."""

import csv
from pathlib import Path

import numpy as np
import pytest

from classdict_tf.api.dictionaries import build_dictionary
from classdict_tf.api.discovering import count_new_names, find_names
from classdict_tf.api.retraining import retrain
from classdict_tf.api.translating import open_translator
from classdict_tf.classifier.classifier import Classifier
from classdict_tf.classifier.contexts import Case, Context
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.name_reader import NameReader
from classdict_tf.classifier.seeds import seeds_for
from classdict_tf.corpus.cues import classes_of_kinds, with_cues
from classdict_tf.errors import InputError
from classdict_tf.formats.records import read_classes, read_names
from classdict_tf.lexicon.kinds import kinds, seed_names, seed_sentences
from classdict_tf.lexicon.word_classes import StandIn, WordClass
from classdict_tf.text.matching import locate
from classdict_tf.text.sentences import Sentences
from classdict_tf.workflow.stage import Step
from classdict_tf.workflow.stages.evaluation_files import WITHHELD
from classdict_tf.workflow.stages.prediction_stage import embedding_stage
from classdict_tf.workflow.workdir import WorkDir

TEXT = """青葉台駅で鷹宮さんを待っています。
鷹宮さんは星のやに泊まります。
鷹宮さんは青葉台駅から姫路城へ行きました。
"""


@pytest.fixture(scope="module")
def judge(sample):
    classifier = Classifier.load(sample / "classifier")

    def one(ja, en="", sentence="_"):
        sentence = sentence.replace("_", ja)
        return classifier.judge([Case.of([Context.of(sentence, locate(ja, sentence), en)])])[0]

    return one


def own_classes(*rows):
    return with_cues([WordClass(c, (StandIn(ja, en),), tuple(cues)) for c, ja, en, *cues in rows])


def test_the_seeds_cover_every_default_class_and_no_test_name():
    classes = read_classes()
    homes = classes_of_kinds(classes)
    for kind in kinds().values():
        assert [classes[index].name for index in homes[kind.name]] == [kind.default_class]
    assert {seed.kind for seed in seed_names()} == set(kinds())
    assert all(sentence.kinds for sentence in seed_sentences())
    with (Path(__file__).parents[2] / "benchmarks" / "travel_names.tsv").open(
        encoding="utf-8"
    ) as f:
        tested = {row["name_ja"] for row in csv.DictReader(f, delimiter="\t")}
    assert not tested & {seed.ja for seed in seed_names()}


@pytest.mark.parametrize(
    ("ja", "en", "expected"),
    [
        ("東京ステーションホテル", "the Tokyo Station Hotel", "accommodation"),
        ("新大阪駅", "Shin-Osaka Station", "building"),
        ("アパホテル", "APA Hotel", "accommodation"),
        ("北条煕時", "Hirotoki HOJO", "japanese_first_name"),
        ("セネガル", "Senegal", "country"),
        ("青葉民主党", "", "organization"),
        ("青葉選手権", "", "other"),
        ("第12回全国青葉大学連盟剣道選手権大会", "", "other"),
        ("QX-480", "QX-480", "other"),
    ],
)
def test_a_name_is_known_with_no_sentence(judge, ja, en, expected):
    assert judge(ja, en).word_class == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("先週は_に三泊しました。", "accommodation"),
        ("_でラーメンを食べました。", "shop"),
        ("夕飯に_を食べました。", "food"),
        ("兄は_に勤めています。", "organization"),
    ],
)
def test_the_sentence_decides_for_a_name_with_no_cue(judge, sentence, expected):
    assert judge("ポルテナ", "", sentence).word_class == expected


def test_forms_are_predicted(judge):
    names = {"山田花子": "", "佐和子": "", "ジョアンナ": "Joanna", "健太郎": "", "帽子": ""}
    forms = [judge(ja, en).form for ja, en in names.items()]
    assert forms == ["female", "female", "female", "", ""]
    assert judge("シカゴ・ベアーズ", "the Chicago Bears", "_に移籍した。").form == "plural"


def test_a_users_own_classes_learn_from_the_seeds_of_their_kinds():
    classes = own_classes(
        ("人名", "佐藤", "Sato"),
        ("lodging", "ホテル", "hotel"),
        ("sacred", "東大寺", "Todaiji"),
        ("medicine", "アスピリン", "aspirin", "錠", "軟膏"),
        ("misc", "それ", "it"),
    )
    reader = NameReader(seeds_for(classes, 1).names, (), len(classes), 1)
    names = ["岡部冬彦", "青葉旅館", "青葉神社", "青葉軟膏", "青葉戦争"]
    assert reader.logits([Context.alone(n, "") for n in names]).argmax(1).tolist() == [
        0,
        1,
        2,
        3,
        4,
    ]


def test_a_new_class_takes_its_own_kind_from_a_default_one_and_shares_a_wider_one():
    classes = [
        *read_classes(),
        *own_classes(("temples", "寺", "temple"), ("drink", "ビール", "beer")),
    ]
    homes = {k: [classes[i].name for i in v] for k, v in classes_of_kinds(classes).items()}
    assert (homes["temple"], homes["castle"]) == (["temples"], ["building"])
    assert homes["dish"] == ["food", "drink"]


def test_a_class_named_for_a_family_takes_its_unclaimed_kinds_before_other():
    rows = (
        ("lodging", "ホテル", "hotel"),
        ("place", "ボストン", "Boston"),
        ("other", "音楽", "music"),
    )
    homes = classes_of_kinds(own_classes(*rows))
    assert [homes[kind] for kind in ("hotel", "country", "museum", "dish")] == [[0], [1], [1], [2]]


def test_a_correction_teaches_the_names_like_it(work, write, tmp_path):
    new = write("new.tsv", "ja\ten\n青葉ポロン\tAoba Poron\n")

    def new_class(output):
        return build_dictionary(work, new, tmp_path / output).merged.rows[0].columns["class"]

    assert new_class("before.tsv") != "accommodation"
    rows = (f"{stem}ポロン\tX Poron\taccommodation\n" for stem in ("海風", "山里", "ゆず"))
    build_dictionary(work, write("reviewed.tsv", "".join(["ja\ten\tclass\n", *rows])))
    retrain(work)
    assert new_class("after.tsv") == "accommodation"
    assert (work / "serving" / "2").is_dir()
    assert list((work / "logs").glob("classdict,run=*,new=reviews"))


def test_found_names_apply_only_once_a_person_accepts_them(work, write, tmp_path):
    output, text = tmp_path / "found.csv", write("text", TEXT)
    found = find_names(work, text, output)
    assert [name[:4] for name in found] == [
        ("鷹宮", "Takamiya", 3, "japanese_last_name"),
        ("青葉台駅", "Aobadai Station", 2, "building"),
    ]
    assert all(name.ja in name.example for name in found)
    assert [name.ja for name in find_names(work, text, output, min_count=3)] == ["鷹宮"]

    build_dictionary(work, output)
    with open_translator(work, unlisted_names=False) as translator:
        assert "Takamiya" not in next(iter(translator.translate(["鷹宮さんです。"]))).text
    with open_translator(work) as translator:  # Until then it is only a guess.
        [result] = translator.translate(["鷹宮さんです。"])
        assert [name.entry.is_listed for name in result.names] == [False]
    assert [name.ja for name in find_names(work, text, output)] == ["青葉台駅"]

    output.write_bytes(output.read_bytes().replace('駅","",'.encode(), '駅","Aoba Sta.",'.encode()))
    for path, cause in [(output, "has an edit"), (text, "is no table of found names")]:
        with pytest.raises(InputError, match=cause):
            find_names(work, text, path)
    assert read_names(output)[0].en == "Aoba Sta."


def test_a_row_with_no_english_gets_the_same_suggestion(work, write):
    rows = build_dictionary(
        work, write("names.tsv", "ja\ten\n青葉台駅\t\nオランダ\t\n")
    ).merged.rows
    assert [(row.en, row.columns["enabled"]) for row in rows[-2:]] == [
        ("Aobadai Station", "pending"),
        ("the Netherlands", "pending"),  # The corpus's English.
    ]


def test_new_names_are_counted_with_no_model():
    assert count_new_names(TEXT.splitlines(), ["星のや", "青葉台駅"]) == [
        ("鷹宮", 3),
        ("姫路城", 1),
    ]


def test_an_evaluations_word_vectors_see_no_withheld_sentence(work, write, tmp_path):
    corpus = Sentences.load(work / "tokens" / "ja")
    np.save(work / WITHHELD, ["金閣" in words for words in corpus])
    repeated = write("text", "".join("".join(words) + "\n" for words in corpus))
    assert "金閣" in Embeddings.load(work / "embeddings").words
    for number, text in enumerate([None, repeated]):
        inner, out = WorkDir(work), tmp_path / str(number)
        inner.settings = inner.settings.changed({"embedding_text": text})
        embedding_stage(inner).step(Step(inner, out, "", 1))
        words = Embeddings.load(out / "embeddings").words
        assert "金閣" not in words and "ホテル" in words
