import random
import re

import pytest

from classdict_tf.dictionary.entries import Entry, Mention
from classdict_tf.text.spans import Span
from classdict_tf.translation.repair.checking import holds_name
from classdict_tf.translation.repair.repairing import Outcome, repair_names

PERSON = "japanese_last_name"
ENTRIES = [
    Entry("東海林", "Shoji", PERSON),
    Entry("河野一真", "Kono Kazuma", PERSON),
    Entry("小鳥遊", "Takanashi", PERSON),
    Entry("石狩川", "Ishikarigawa", "landmark"),
    Entry("ミレーユ", "Mireille", PERSON),
    Entry("青空銀行", "Aozora Bank", "organization"),
    Entry("霧ヶ浜駅", "Kirigahama Station", "building"),
    Entry("霧ヶ浜", "Kirigahama", "landmark"),
    Entry("ルーブル美術館", "the Louvre", "attraction"),
    Entry("米国", "US", "country"),
    Entry("日本", "Japan", "country"),
    Entry("ウィル", "Will", PERSON),
    Entry("負けるな！", "Makeruna!", "other"),
    Entry("キリスト", "Christ", PERSON),
    Entry("月の雫", "Moondrop", "other"),
    Entry("マクドナルド", "McDonald's", "shop"),
    Entry("李明国", "Minguo Li", PERSON),
    Entry("テネシー州", "Tennessee", "landmark"),
    Entry("水窪町", "Misakubocho", "landmark"),
    Entry("韓国", "South Korea", "country"),
    Entry("オランダ", "the Netherlands", "country"),
    Entry("琵琶湖", "Lake Biwa", "landmark"),
    Entry("セブンイレブン", "Seven-Eleven", "shop"),
    Entry("国防総省", "the Department of Defense", "organization"),
    Entry("マイナンバーカード", "MyNumber card", "other"),
    Entry("東日本台風", "East Japan Typhoon", "other"),
    Entry("翠富士", "Midorifuji", PERSON),
    Entry("ナゴヤD", "Nagoya Dome", "building"),
    Entry("大財", "Otakara", "landmark"),
    Entry("三郷市", "Misato city", "landmark"),
    Entry("まめや金澤", "Mameya Kanazawa", "shop"),
    Entry("佐倉", "Sakura", "landmark"),
    Entry("国交省", "MLIT", "organization"),
    Entry("さくら×みなと計画", "Sakura x Minato Keikaku", "other"),
    Entry("江原道", "Gangwon-do", "landmark"),
    Entry("九寨溝", "Jiuzhaigou", "landmark"),
    Entry("富士山", "Mount Fuji", "landmark"),
    Entry("清水寺", "Kiyomizu-dera", "building"),
    Entry("京都大学", "Kyoto University", "organization"),
    Entry("長崎県", "Nagasaki Prefecture", "landmark"),
    Entry("福島中央テレビ", "Fukushima Central Television", "organization"),
    Entry("福島中央公園", "Fukushima Central Park", "building"),
    Entry("福島", "Fukushima", "landmark"),
    Entry("漫湖市民庭球場", "Manko Civic Courts", "building"),
]
BY_JAPANESE = {entry.ja: entry for entry in ENTRIES}


def repaired(japanese, english, seen=None):
    found = re.finditer("|".join(BY_JAPANESE), japanese)
    mentions = [Mention(Span(*name.span()), BY_JAPANESE[name[0]]) for name in found]
    return repair_names(japanese, mentions, english, set() if seen is None else seen)


WRONG = [
    ("東海林さんが到着しました。", "Mr. {Tokairin|Shoji} has arrived."),
    ("東海林さんの鞄です。", "It is {Tokairin|Shoji}-san's bag."),
    ("河野一真が優勝した。", "{Isshin Kawano|Kono Kazuma} won the title."),
    ("河野一真が優勝した。", "{Kazuma Kono|Kono Kazuma} won the title."),
    ("ミレーユは来ない。", "{Mireyu|Mireille} is not coming."),
    ("青空銀行に振り込みます。", "I will transfer it to {Blue Sky Bank|Aozora Bank}."),
    ("青空銀行の口座です。", "It is {a Blue Sky Bank|an Aozora Bank} account."),
    ("石狩川で釣りをした。", "We fished in {the Ishikari River|Ishikarigawa}."),
    ("ルーブル美術館に行った。", "I went to {Ruburu Museum|the Louvre}."),
    ("米国に住んでいます。", "I live in {America|the US}."),
    ("ミレーユの本です。", "It is {Mireyus'|Mireille's} book."),
    ("マクドナルドの店員です。", "I am {Makudonarudo's|McDonald's} clerk."),
    ("「月の雫」を買った。", 'I bought "{Drops of the Moon|Moondrop}".'),
    ("月の雫", "9. {Moon Drops|Moondrop}"),
    ("負けるな！", "{Don't lose!|Makeruna!}"),
    ("月の雫", "{A drop of the moon|Moondrop}"),
    ("小鳥遊さんが来た。", "Ms. {小鳥遊|Takanashi} came."),
    ("霧ヶ浜駅は霧ヶ浜の北です。", "{Kirigahama Stop|Kirigahama Station} is north of Kirigahama."),
    ("東海林さんと田中さんが会った。", "{Tokairin|Shoji} and Tanaka met."),
    ("東海林は寝た。東海林は起きた。", "{Tokairin|Shoji} slept. {Tokairin|Shoji} woke up."),
    ("東海林さんの予約", '<a title="Tokairin">{Tokairin|Shoji}</a>\'s booking: x.jp/Tokairin'),
    ("李明国さんが来た。", "Mr. {Lee Mingkoku|Minguo Li} came."),
    ("水窪町森林組合の長です。", "I head the {Mizukubo|Misakubocho} Forest Cooperative."),
    ("韓国人5人が来た。", "Five {Koreans|South Koreans} came."),
    ("韓国の大使館だ。", "It is the {Korean|South Korean} embassy."),
    ("韓国で発表された。", "It was announced in {the Republic of Korea|South Korea}."),
    ("琵琶湖で泳いだ。", "We swam in {the Biwako|Lake Biwa}."),
    ("オランダに行く。", "I'm visiting {Holland's|the Netherlands'} capital."),
    ("国防総省の声明が出た。", "A {Pentagon|Department of Defense} statement came out."),
    ("マイナンバーカードを作った。", "I made a {My Number Card|MyNumber card}."),
    ("マイナンバーカードを作った。", "I made a {My Namba card|MyNumber card}."),
    ("翠富士が勝った。", "{Jade Fuji|Midorifuji} won."),
    ("今日は翠富士が勝った。", "The winner today was {Jade Fuji|Midorifuji}."),
    ("一方翠富士は勝った。", "However {Fuji|Midorifuji} won."),
    ("試合はナゴヤDで行われた。", "The game was held at {Nagoya D|Nagoya Dome}."),
    ("江原道で雪が降った。", "It snowed in {Ebara-do|Gangwon-do}."),
    ("漫湖市民庭球場で練習した。", "We practised at {Manko Citizens' Garden|Manko Civic Courts}."),
    ("大財で事件があった。", "There was an incident in {a large fortune|Otakara}."),
    ("三郷市に住んでいる。", "I live in {Sango City|Misato city}."),
    ("1,620円（まめや金澤）", "1,620 yen ({まめや金沢|Mameya Kanazawa})"),
    ("九寨溝に行った。", "I went to {Kyusaiko|Jiuzhaigou} (九寨溝)."),
    ("観光地（九寨溝）に行った。", "I went to a resort ({九寨溝|Jiuzhaigou})."),
    ("青空市の青空銀行に行く。", "I go to {Aozora Ginko|Aozora Bank} in Aozora City."),
    ("富士山に登った。", "I climbed {Mt. Fujisan|Mount Fuji}."),
    ("青空銀行本店に行く。", "I go to {Blue Sky Bank|Aozora Bank}'s head office."),
    ("青空銀行と緑銀行が合併した。", "{Blue Sky Bank|Aozora Bank} and Green Bank merged."),
    ("水窪町で崩れた。", "There was a landslide in {the town of Mizukubo|Misakubocho}."),
    ("清水寺に行った。", "I went to {the Shimizu Temple|Kiyomizu-dera}."),
    ("東海林さんが来た。", "MR. {TOKAIRIN|SHOJI} HAS ARRIVED."),
]


def sides(template):
    return [re.sub(r"\{(.*?)\|(.*?)\}", group, template) for group in (r"\1", r"\2")]


@pytest.mark.parametrize(("japanese", "template"), WRONG)
def test_a_wrong_name_is_replaced_and_nothing_else(japanese, template):
    wrong, right = sides(template)
    text, names = repaired(japanese, wrong)
    assert text == right
    assert Outcome.REPAIRED in {name.outcome for name in names} - {Outcome.UNSURE}
    again = repaired(japanese, right)
    assert again.text == right and {name.outcome for name in again.names} == {Outcome.RIGHT}


@pytest.mark.parametrize(
    ("japanese", "english"),
    [
        ("東海林さんが田中さんに会った。", "He met Tanaka."),
        ("東海林さんが小鳥遊さんに会った。", "He met Takanashi."),
        ("ミレーユは東京でiPhoneを買った。", "She bought an iPhone in Tokyo."),
        ("東海林さんにメールして。", "Write to tokairin@example.com or {Tokairin}."),
        ("河野一真が優勝した。", "<b>Isshin</b> Kawano won."),
        ("ミレーユは来ない。", ""),
        ("米国に行こう。", "Let us go."),
        ("ウィルさんが来ます。", "He will come."),
        ("テネシー州で竜巻が発生した。", "A tornado occurred in the United States."),
        ("テネシー州で竜巻が発生した。", "A tornado occurred in Texas."),
        ("霧ヶ浜駅で降ります。", "I get off at the Station."),
        ("セブンイレブンで買った。", "I bought it at 7-Eleven."),
        ("京都大学の学生が京都で遊んだ。", "Students played in Kyoto."),
        ("東京大学と京都大学が参加した。", "The universities of Tokyo and Kyoto took part."),
        ("速報（中央日報日本語版）", "Breaking news (JoongAng Ilbo)"),
        ("国交省が説明した。", "The Ministry of Foreign Affairs explained it."),
        ("さくら×みなと計画が始まった。", "The Sakura ×Minato Plan has begun."),
        ("さくら×みなと計画が佐倉で始まった。", "The Sakura ×Minato Plan has begun."),
    ],
)
def test_a_dropped_name_is_reported_and_takes_no_other_words(japanese, english):
    text, names = repaired(japanese, english)
    assert text == english and names[0].outcome is Outcome.UNSURE


@pytest.mark.parametrize(
    "english",
    [
        "Two years have passed since the typhoon that hit East Japan.",
        "Two years have passed since the typhoon that hit eastern Japan.",
        "Two years have passed since the typhoon in eastern Japan.",
        "Two years have passed since eastern Japan's typhoon.",
    ],
)
def test_no_part_of_a_name_is_said_twice(english):
    text, (name,) = repaired("東日本台風から2年がたった。", english)
    mended = "Two years have passed since the East Japan Typhoon."
    assert text.replace("since East", "since the East") == (
        mended if name.outcome is Outcome.REPAIRED else english
    )


def test_an_adjective_and_a_pronoun_for_a_repeat_are_right():
    english = "Shoji said that he likes Japanese food."
    text, names = repaired("東海林は、東海林は日本の料理が好きだと言った。", english)
    assert text == english and {name.outcome for name in names} == {Outcome.RIGHT}


@pytest.mark.parametrize(
    ("japanese", "english"),
    [
        ("キリスト教徒が来た。", "Christians came."),
        ("日本画を学ぶ。", "I study Nihonga."),
        ("彼は米国の人だ。", "He is American."),
        ("米国人が来た。", "An American came."),
    ],
)
def test_a_longer_word_that_is_made_from_a_name_stays(japanese, english):
    assert repaired(japanese, english).text == english


@pytest.mark.parametrize(
    ("japanese", "english"),
    [
        ("長崎県が発表した。", "The Nagasaki Prefectural Government announced it."),
        ("長崎県と佐賀県で雨が降った。", "It rained in Nagasaki and Saga prefectures."),
        ("東京大学と京都大学が参加した。", "Tokyo and Kyoto Universities took part."),
        ("九寨溝に行った。九寨溝は美しい。", "I went to Jiuzhaigou (九寨溝). It is beautiful."),
        ("九寨溝（九寨溝）に行った。", "I went to Jiuzhaigou (九寨溝)."),
    ],
)
def test_a_shared_generic_word_and_a_gloss_are_right(japanese, english):
    text, names = repaired(japanese, english)
    assert text == english and {name.outcome for name in names} == {Outcome.RIGHT}


def test_a_short_name_that_was_dropped_does_not_hide_a_longer_one():
    text, _ = repaired("福島で祭り（福島中央テレビ）", "A festival (Fukushima Chuo TV)")
    assert text == "A festival (Fukushima Central Television)"


def test_a_second_copy_of_a_right_name_is_not_cut():
    english = "Fukushima Central Television > Shop | Fukushima Central Television"
    assert repaired("福島中央公園の店｜福島中央テレビ", english).text == english


def test_a_code_that_was_stripped_from_the_japanese_is_no_name():
    japanese, english = "ミレーユが使うソフト ", "Software used by MiraiU 2"
    mentions = [Mention(Span(0, 4), BY_JAPANESE["ミレーユ"])]
    assert "Mireille" in repair_names(japanese, mentions, english, set()).text
    assert repair_names(japanese, mentions, english, set(), f"{japanese}miraiU 2").text == english


def test_a_word_that_an_engine_repeats_without_end_is_left():
    english = "Mr. " + "Tokai " * 300
    assert repaired("東海林さんが来た。", english).text.count("Tokai") > 280


def test_a_surname_alone_is_right_only_after_the_full_name():
    seen = set()
    assert repaired("河野一真は笑った。", "Kono laughed.").text == "Kono Kazuma laughed."
    repaired("河野一真が来た。", "Kono Kazuma came.", seen)
    text, (name,) = repaired("河野一真は笑った。", "Kono laughed.", seen)
    assert (text, name.outcome) == ("Kono laughed.", Outcome.RIGHT)
    assert (
        repaired("河野一真は笑った。", "Isshin Kono laughed.", seen).text == "Kono Kazuma laughed."
    )


def test_a_long_segment_is_mended_throughout():
    filler = "今日は雨が降っています。" * 60, "It is raining today. " * 60
    japanese = f"ミレーユは来ない。{filler[0]}東海林さんが来た。{filler[0]}"
    template = f"{{Mireyu|Mireille}} is not coming. {filler[1]}{{Tokairin|Shoji}} came. {filler[1]}"
    wrong, right = sides(template)
    assert repaired(japanese, wrong).text == right


def test_any_english_keeps_its_markup_and_its_right_names():
    chance = random.Random(0)
    codes = ["<b>", "</b>", "{0}", "%s", "https://a.jp/Tokairin", "&amp;"]
    words = [word for _, template in WRONG for side in sides(template) for word in side.split()]
    words = [word for word in words if "<" not in word and '="' not in word] + 9 * codes
    for _ in range(300):
        japanese = "".join(ja for ja, _ in chance.sample(WRONG, 2))
        english = " ".join(chance.choices([*words, "", "İ", "\udcff"], k=chance.randrange(14)))
        text, names = repaired(japanese, english)
        assert [text.count(code) for code in codes] == [english.count(code) for code in codes]
        for name in names:
            entry = name.mention.entry
            if name.outcome is Outcome.REPAIRED or holds_name(entry.en, english):
                assert holds_name(entry.en, text), (english, text)
        if Outcome.REPAIRED not in {name.outcome for name in names}:
            assert text == english


def test_a_name_that_was_mended_once_may_be_left_out_the_second_time():
    text, names = repaired("ミレーユは、ミレーユは来ないと言った。", "Mireyu said she won't come.")
    assert text == "Mireille said she won't come."
    assert sorted(name.outcome for name in names) == [Outcome.REPAIRED, Outcome.RIGHT]


def test_a_segment_that_lacks_too_many_names_is_only_reported():
    english = "Mr. Tokairin, " * 2000
    text, names = repaired("東海林さん、" * 2000, english)
    assert text == english and {name.outcome for name in names} == {Outcome.UNSURE}
