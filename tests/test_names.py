from collections import Counter

import pytest

from classdict_tf.corpus.examples import choose_examples, find_usage
from classdict_tf.corpus.folds import hold_out, name_groups
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.formats.records import Name, Pair, read_names, read_pairs
from classdict_tf.names.candidates import english_names
from classdict_tf.names.finding import find_names
from classdict_tf.pipeline.sample import SAMPLE_SETTINGS
from classdict_tf.settings import Extraction
from classdict_tf.text.japanese import analyse
from classdict_tf.text.sounds import likeness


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
    found = {name.ja: name.en for name in find_names(corpus, seed=1)}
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
