"""Which entry applies where: the corpus's evidence, ordinary words and homographs."""

import random

import pytest

from classdict_tf.classifier.sightings import gather_sightings
from classdict_tf.corpus.cues import with_cues
from classdict_tf.corpus.occurrences import attest, find_occurrences
from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.dictionary.rows import entry_of
from classdict_tf.formats.records import Name, read_classes
from classdict_tf.lexicon.word_classes import StandIn, WordClass
from classdict_tf.text.sentences import Sentences


def split(*lines):
    return Sentences.of(line.split() for line in lines)


def test_occurrences_equal_a_plain_search():
    chance = random.Random(1)
    for _ in range(50):
        lines = [chance.choices(["a", "b", "ab", "ba"], k=chance.randrange(6)) for _ in range(8)]
        names = chance.sample(["a", "b", "ab", "aba", "bb", "abab"], 3)
        expected = [
            (row, names.index("".join(words[start:end])))
            for row, words in enumerate(lines)
            for end in range(len(words) + 1)
            for start in range(end)
            if "".join(words[start:end]) in names
        ]
        assert sorted(zip(*find_occurrences(Sentences.of(lines), names), strict=True)) == sorted(
            expected
        )


def test_a_name_is_not_attested_inside_a_longer_one():
    ja, en = (
        split("京都 へ", "京都 駅 へ", "京都 の 京都"),
        split("to Kyoto", "Kyoto Station", "the capital"),
    )
    pairs = [("京都", "Kyoto"), ("奈良", "Nara"), ("京都", "the Capital")]
    assert attest(ja, en, pairs, ["京都駅"]) == [(2, 0.5, 0.5), (0, 0, 0), (2, 0.5, 0.5)]


def test_a_names_sentences_do_not_depend_on_the_other_names():
    text = [
        f"{number}回目の{name}へ。" for number in range(99) for name in ("京都", "奈良", "東京都")
    ]
    (alone,), (_, together) = (
        gather_sightings(names, text) for names in (["京都"], ["奈良", "京都"])
    )
    assert alone == together and alone.count == 99 and len(alone.sample) == 12


REWORDED = {"corpus_word_share": "1", "source_en": "Kyoto Sta."}


def entry(ja, en, sentences, share, **columns):
    cells = {"class": "shop", "predicted_class": "shop", "corpus_sentences": str(sentences)}
    cells["source_en"] = en
    return entry_of(Name(ja, en, {**cells, "corpus_share": share, **columns}))


@pytest.mark.parametrize(
    ("row", "text", "applies"),
    [
        (entry("ビル", "Bill", 90, "0.3"), "高いビルだ。", False),
        (entry("ビル", "Bill", 90, "0,3"), "ビルさんだ。", True),
        (entry("ビル", "Bill", 90, "0.3", enabled="yes"), "ビルが来た。", True),
        (entry("平和", "Heiwa", 40, "0"), "世界の平和を願う。", False),
        (entry("のみ", "chisel", 0, "0"), "会員のみ入れる。", False),
        (entry("大将軍", "Daishogun", 9, "1"), "征夷大将軍だ。", False),
        (entry("大将軍", "Daishogun", 0, "0"), "大将軍方面だ。", True),
        (entry("東京", "Tokio", 90, "0"), "東京へ。", True),
        (entry("明治", "Meiji era", 90, "0.1"), "明治3年に。", False),
        (entry("京都駅", "Kyoto Sta.", 90, "0", **REWORDED), "京都駅へ。", False),
        (entry("京都駅", "Kyoto Stn", 90, "0", **REWORDED), "京都駅へ。", True),
        (entry("たこ焼き", "takoyaki", 1, "0"), "たこ焼きだ。", True),
    ],
)
def test_an_ordinary_word_is_left_to_the_engine(row, text, applies):
    assert bool(Dictionary([row]).look_up(text, engine_saw_corpus=True).mentions) == applies


def test_a_gloss_stays_out_of_sentences():
    assert entry("刺股", "Sasumata (a forked weapon)", 0, "0").en == "Sasumata"
    assert entry("別館", "Hotel Okura (Annex)", 0, "0").en == "Hotel Okura (Annex)"


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("清水さんに行ってもらう。", "Shimizu"),
        ("清水寺が好きです。", "Kiyomizu"),
        ("清水に行きたいです。", "Kiyomizu"),
        ("私の名前は清水です。", "Shimizu"),
    ],
)
def test_the_sentence_chooses_among_homographs(sample, write, order, text, english):
    rows = ["清水,Kiyomizu,landmark\n", "清水,Shimizu,japanese_last_name\n"][::order]
    path = write("dictionary.csv", "ja,en,class\n" + "".join(rows))
    (mention,) = (
        Dictionary.read(path, read_classes(), sample / "tokens" / "ja").look_up(text).mentions
    )
    assert mention.entry.en == english


def test_a_class_with_no_cues_takes_those_of_its_kind():
    given = [
        ("shop", "店", "store"),
        ("holy", "東大寺", "Todaiji"),
        ("road", "あれ", "that"),
        ("x", "猫", "cat"),
    ]
    shop, holy, road, other = with_cues([WordClass(c, (StandIn(ja, en),)) for c, ja, en in given])
    assert "マート" in shop.cues and "神社" in holy.cues and "街道" in road.cues and not other.cues


def test_a_compound_is_left_only_to_an_engine_that_saw_the_corpus():
    cells = {"class": "shop", "predicted_class": "shop", "source_en": "Kyoto"}
    row = Name("京都", "Kyoto", {**cells, "corpus_sentences": "9", "corpus_share": "1"})
    assert [
        bool(Dictionary([entry_of(row)]).look_up("京都在住だ。", (), saw).mentions)
        for saw in (True, False)
    ] == [False, True]


def applied(rows, text, others=0):
    entries = [Entry(*row) for row in rows] + [Entry(f"語{n}", "x", "other") for n in range(others)]
    return [mention.entry.en for mention in Dictionary(entries).look_up(text).mentions]


@pytest.mark.parametrize(
    ("row", "text", "applies"),
    [
        (("よね", "Yone", "japanese_first_name"), "あなたって、ホント人気者よね？", False),
        (("夏", "Xia", "country"), "この夏はずっと家にいたよ。", False),
        (("スイカ", "Suica", "other"), "デザートにスイカを食べました。", False),
        (("木の下", "Kinoshita", "landmark"), "彼らは大きな木の下に座った。", False),
        (("のぞみ", "the Nozomi", "other"), "のぞみさんは明日来ます。", False),
        (("のぞみ", "the Nozomi", "other"), "のぞみに乗ります。", True),
        (("旦那", "a patron of a mistress, geisha or hostess", "other"), "旦那が来た。", False),
        (("岩手県", "Iwate Prefecture", "landmark"), "岩手県内で増えた。", True),
        (("玉野市", "Tamano", "landmark"), "玉野市内の店です。", True),
        (("ポール", "Paul", "foreign_first_name"), "あとポールが監修してるそうです。", True),
        (("ミレーユ", "Mireille", "foreign_first_name"), "ミレーユゥ、待って！", True),
        (("ルクス", "Lux", "foreign_first_name"), "ルクスーー！", True),
        (("青葉区", "Aoba Ward", "landmark"), "\u2ed8葉区に住む。", True),
    ],
)
def test_a_name_applies_and_an_ordinary_word_does_not(row, text, applies):
    assert applied([row], text) == ([row[1]] if applies else [])


def test_a_lexicons_row_for_a_common_word_is_left_to_the_engine():
    rows = [("普通", "local train", "other"), ("嵐山", "Arashiyama", "landmark")]
    assert applied(rows, "嵐山まで普通で行く。") == ["Arashiyama", "local train"]
    assert applied(rows, "嵐山まで普通で行く。", others=20_000) == ["Arashiyama"]


def test_a_glossary_lies_over_a_dictionary_and_leaves_it_unchanged():
    base = Dictionary([Entry("高橋", "Takahashi", "other"), Entry("嵐山", "Arashiyama", "other")])
    layered = base.with_entries([Entry("髙橋", "Takahasi", "other")])
    for dictionary, english in ((layered, "Takahasi"), (base, "Takahashi")):
        mentions = dictionary.look_up("高橋さんは嵐山にいる。").mentions
        assert [mention.entry.en for mention in mentions] == [english, "Arashiyama"]
        assert len(dictionary.entries) == 2
