import random
import re
from collections import Counter

import pytest

from classdict_tf.corpus.aligning import align_corpus
from classdict_tf.corpus.examples import choose_examples, find_usage
from classdict_tf.corpus.folds import hold_out, name_groups
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.formats.records import Name, Pair, read_names, read_pairs
from classdict_tf.names.candidates import english_names
from classdict_tf.names.finding import find_names
from classdict_tf.names.spotting import spot_names
from classdict_tf.settings import Extraction
from classdict_tf.text.japanese import analyse
from classdict_tf.text.normalising import normalise
from classdict_tf.text.sounds import likeness
from classdict_tf.workflow.sample import SAMPLE_SETTINGS


@pytest.mark.parametrize(
    ("ja", "en", "alike"),
    [
        ("京都駅", "Kyōto Station", True),
        ("徳川家康", "Ieyasu TOKUGAWA", True),
        ("新橋", "Shimbashi", True),
        ("ムーリエル", "Muiriel", True),
        ("電話", "Tom", False),
    ],
)
def test_names_that_sound_alike(ja, en, alike):
    assert (likeness(analyse(ja), en.split()) >= 0.85) == alike


def test_english_names_leave_out_titles_and_ordinary_capitals():
    words = "Ask Mr. Van Gogh if I saw the Sea of Japan on Monday . Lake Biwa is big .".split()
    names = [" ".join(words[start:end]) for start, end in english_names(words, {})]
    assert names == ["Van Gogh", "Sea of Japan", "Lake Biwa"]


def test_names_are_found_with_no_list():
    extra = [
        Pair("彼はカナダ人です。", "He is Canadian."),
        Pair("フランス語です。", "It is French."),
    ]
    corpus = ParallelCorpus.of(read_pairs(SAMPLE_SETTINGS["corpus"]) + extra * 3)
    found = {name.ja: name.en for name in find_names(corpus, align_corpus(corpus))}
    known = {n.ja: n.en for n in read_names(SAMPLE_SETTINGS["known_names"]) if not n.en.islower()}
    assert sum(found.get(ja) == en for ja, en in known.items()) >= 0.8 * len(known)
    assert found["金閣寺"] == "Kinkakuji" and found["オランダ"] == "the Netherlands"
    assert not {"Canadian", "French", "I", "Please"} & set(found.values())


def test_examples_have_one_name_and_no_name_swamps_them():
    pairs = [Pair(f"トムは{n}歳だ。", f"Tom is {n}.") for n in range(30)]
    pairs += [Pair("トムはパリにいる。", "Tom is in Paris."), Pair("パリだ。", "It is there.")]
    pairs += [Pair("パリが好きだ。", "I like Paris.")] * 2
    usages = find_usage(ParallelCorpus.of(pairs), [Name("トム", "Tom"), Name("パリ", "Paris")], 40)
    for most, expected in [(99, {"トム": 10, "パリ": 1}), (3, {"トム": 2, "パリ": 1})]:
        examples = choose_examples(usages, Extraction(), most, seed=1)
        assert Counter(example.name_ja for example in examples) == expected


def test_an_ordinary_word_that_is_sometimes_a_name_is_not_usual():
    pairs = [
        Pair("ビルとトムが来た。", "Bill and Tom came."),
        Pair("トムのビルだ。", "His building."),
    ]
    usages = find_usage(ParallelCorpus.of(pairs), [Name("ビル", "Bill"), Name("トム", "Tom")], 40)
    assert [usage.is_usual for usage in usages] == [False, True]


def test_names_that_share_a_form_are_held_out_together():
    groups = name_groups(["ケン", "健", "健", "ﾊﾟﾘ", "パリ"], ["Ken", "KEN", "Takeshi", "A", "B"])
    assert groups[0] == groups[1] == groups[2] != groups[3] == groups[4]
    assert hold_out(groups, 0.1, seed=1).tolist() in ([1, 1, 1, 0, 0], [0, 0, 0, 1, 1])


def test_extracted_english_has_no_honorific_but_a_mountain_keeps_its_san():
    names = {
        "佐藤さん": "Sato-san",
        "丸山様": "Maruyama-sama",
        "奈々ちゃん": "Nana-chan",
        "高野山": "Koya-san",
    }
    frames = {
        "私は{}が好きです。": "I like {}.",
        "{}を見ました。": "I saw {}.",
        "あれは{}です。": "That is {}.",
    }
    extra = [
        Pair(j.format(ja), e.format(en)) for ja, en in names.items() for j, e in frames.items()
    ]
    corpus = ParallelCorpus.of(read_pairs(SAMPLE_SETTINGS["corpus"]) + extra * 4)
    usages = find_usage(corpus, find_names(corpus, align_corpus(corpus)), 30)
    found = {usage.name.ja: usage.name.en for usage in usages if usage.is_usual}
    assert [found[ja] for ja in ("佐藤", "丸山", "奈々", "高野山")] == [
        "Sato",
        "Maruyama",
        "Nana",
        "Koya-san",
    ]


@pytest.mark.parametrize(
    "marked",
    [
        "昨日[霧ヶ峰高原]で[鷹宮]さんと[楓]ちゃんに会いました。",
        "[アメリカ]大統領[ジョージ・ブッシュ]は2001年[ロンドン]市内を訪れた。",
        "元[青葉銀行]社長の[須藤元気]氏は[京都]出身だ。",
        "映画「[青い山の向こう]」と『[君のいない朝]』を見た。",
        "[ホテルグランヴィア]から[関ヶ原の戦い]の跡へ行く。",
        "お客様、予約番号AB123456はhttps://example.com/Zetaにあります。",
        "フランス語とタイ人の話。平成12年にコーヒーを飲んだ。",
        "オンラインチェックインとSIMカード、QRコードは[ドーミーイン]で。",
        "[Blue Bottle Coffee]は[日本]・[韓国]にある。",
    ],
)
def test_names_are_found_in_japanese_alone(marked):
    text = marked.replace("[", "").replace("]", "")
    assert [span.of(text) for span in spot_names(text)] == re.findall(r"\[(.*?)\]", marked)


def test_spotted_names_are_in_order_and_within_any_text():
    chance = random.Random(1)
    pieces = (
        "東京 さん ・ の 戦い 「 」 『 』 映画 A - 1 年 ホテル 元 氏 ら ー ヴォ 😀 駅 <b>".split()
    )
    for _ in range(2000):
        text = normalise("".join(chance.choices([*pieces, " "], k=chance.randrange(9))))
        edges = [0, *(edge for span in spot_names(text) for edge in span), len(text)]
        assert edges == sorted(edges) and all(span.of(text).strip() for span in spot_names(text))
