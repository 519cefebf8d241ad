"""Which dictionary entries apply in a line, however the names are written."""

import pytest
from echo_engine import DICTIONARY, echo

from classdict_tf.corpus.occurrences import Attestation
from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.dictionary.policy import Reason
from classdict_tf.formats.records import read_classes


@pytest.mark.parametrize(
    "written",
    [
        "鷹宮《たかみや》",
        "｜鷹宮《タカミヤ》",
        "鷹宮（タカミヤ）",
        "鷹宮 (たかみや)",
        "<ruby>鷹宮<rp>(</rp><rt>たかみや</rt><rp>)</rp></ruby>",
        "<ruby><rb>鷹</rb><rt>たか</rt><rb>宮</rb><rt>みや</rt></ruby>",
        "[[rb:鷹宮 > たかみや]]",
    ],
)
def test_a_reading_goes_with_its_name(written):
    assert echo(f"{written}さんは医者です。") == "Takamiya は医者です。"


@pytest.mark.parametrize(
    ("written", "english"),
    [
        ("白銀雪乃", "Yukino Shirogane"),
        ("黒川　花音", "Kanon Kurokawa"),
        ("ジャン＝ピエロ", "Jean Pierrot"),
        ("ジャンピエロ", "Jean Pierrot"),
        ("霧ケ浜", "Kirigahama"),
        ("霧が濱", "Kirigahama"),
        ("髙梨", "Takanashi"),
        ("鷹宮\U000e0100", "Takamiya"),
        ("ビクトリカ", "Victorica"),
        ("ｴﾐﾘ", "Emily"),
        ("リリスー", "Lilith"),
        ("opal", "Opal"),
        ("ＡＫＢ４８", "AKB48"),
    ],
)
def test_a_name_as_people_write_it(written, english):
    assert echo(f"{written}が好きです。") == f"{english} が好きです。"


def test_an_exact_entry_beats_a_variant():
    entries = [Entry("高橋", "Takahashi", "other"), Entry("髙橋", "Takahasi", "other")]
    for entry in entries:
        (mention,) = Dictionary(entries).look_up(f"{entry.ja}さんだ。").mentions
        assert mention.entry is entry


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("私の祖母は九十九歳です。", Reason.NUMBER),
        ("憲法第五条を読みました。", Reason.NUMBER),
        ("かなで書いてください。", Reason.ORDINARY_WORD),
        ("冷たいスイカを食べました。", Reason.ORDINARY_WORD),
        ("池に蓮が咲いています。", Reason.ORDINARY_WORD),
        ("深い森を歩いた。", Reason.ORDINARY_WORD),
        ("青森に行きます。", Reason.PART_OF_WORD),
        ("九十九さんは来ます。", None),
        ("五条で降ります。", None),
        ("深い里山十帖です。", None),
        ("かなでは学生です。", None),
        ("スイカで払えますか。", None),
        ("担当の森が伺います。", None),
    ],
)
def test_a_name_or_an_ordinary_word(line, reason):
    mentions, passed_over, _ = DICTIONARY.look_up(line)
    assert [why for _, why in passed_over] == ([reason] if reason else [])
    assert len(mentions) == (not reason)


def test_a_place_that_spells_an_amount_is_passed_over_where_it_counts():
    dictionary = Dictionary([Entry("八戸", "Hachinohe", "landmark")])
    assert not dictionary.look_up("この村には家が八戸しかない。").mentions
    assert dictionary.look_up("明日は八戸に行く。").mentions


@pytest.mark.parametrize(
    ("ja", "en", "line", "applies"),
    [
        ("中国", "China", "中国地方は雨です。", False),
        ("伊勢", "Ise", "伊勢海老を食べた。", False),
        ("武者", "warrior", "武者修行に出た。", False),
        ("中国", "China", "中国経済の話をした。", True),
        ("中国", "the PRC", "中国料理を食べた。", True),
        ("伊勢", "Ise", "伊勢神宮に行った。", True),
    ],
)
def test_an_entry_stays_out_of_a_compound_that_means_something_else(ja, en, line, applies):
    assert bool(Dictionary([Entry(ja, en, "landmark")]).look_up(line).mentions) == applies


def test_a_surname_beats_a_rare_word():
    dictionary = Dictionary([Entry("真壁", "Makabe", "japanese_last_name")])
    assert dictionary.look_up("昨日予約した真壁ですが、変更できますか。").mentions


def test_a_forced_entry_always_applies():
    dictionary = Dictionary([Entry("森", "Mori", "japanese_last_name", is_forced=True)])
    assert dictionary.look_up("深い森を歩いた。").mentions


def test_a_listed_name_applies_where_the_corpus_knows_only_the_ordinary_word():
    dictionary = Dictionary([Entry("森", "Mori", "japanese_last_name", corpus=Attestation(200, 0))])
    assert dictionary.look_up("森は今日休みです。", engine_saw_corpus=True).mentions
    assert not dictionary.look_up("深い森を歩いた。", engine_saw_corpus=True).mentions


def test_a_corpus_that_the_engine_never_saw_overrules_no_listed_name():
    dictionary = Dictionary(
        [Entry("明治", "Meiji Co.", "organization", corpus=Attestation(90, 0, 1))]
    )
    assert dictionary.look_up("明治で働いています。").mentions
    assert not dictionary.look_up("明治で働いています。", engine_saw_corpus=True).mentions
    assert dictionary.look_up("明治3年に。").passed_over[0].reason is Reason.ERA


@pytest.mark.parametrize(
    ("honorifics", "expected"),
    [
        ("drop", "Takamiya and Rena です。"),
        ("keep", "Takamiya-sama and Rena-san です。"),
        ("title", "Takamiya-sama and Ms. Rena です。"),
    ],
)
def test_honorifics_follow_one_setting(honorifics, expected):
    assert echo("鷹宮様と玲奈さんです。", honorifics=honorifics) == expected


@pytest.mark.parametrize(
    ("enabled", "reason"), [("pending", Reason.PENDING), ("no", Reason.SWITCHED_OFF)]
)
def test_an_entry_that_is_not_in_use_says_why_and_leaves_its_place_open(write, enabled, reason):
    rows = f"ja,en,class,enabled\n鷹宮商事,Takamiya Co.,other,{enabled}\n鷹宮,Takamiya,other,yes\n"
    found = Dictionary.read(write("d.csv", rows), read_classes()).look_up("鷹宮商事に行きます。")
    assert [passed.reason for passed in found.passed_over] == [reason]
    assert [mention.entry.en for mention in found.mentions] == ["Takamiya"]


@pytest.mark.parametrize(
    ("entry", "line", "applies"),
    [
        (Entry("歌舞伎", "Kabuki", "other"), "初めて歌舞伎を見た。", True),
        (Entry("きりたんぽ", "Kiritanpo", "food"), "温かいきりたんぽを食べた。", True),
        (Entry("浴衣", "Yukata", "souvenir"), "新しい浴衣を買った。", True),
        (Entry("満月", "Mangetsu", "accommodation"), "丸い満月が綺麗だ。", False),
        (Entry("スイカ", "Suica", "other"), "甘いスイカを食べた。", False),
        (Entry("桜", "Sakura", "other"), "美しい桜が咲いた。", False),
    ],
)
def test_a_word_that_english_has_borrowed_is_no_homonym(entry, line, applies):
    assert bool(Dictionary([entry]).look_up(line).mentions) == applies
