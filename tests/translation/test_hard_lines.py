"""Quantities, codes and the shapes of lines, through real engines. The lines are model-written."""

import itertools
import random
import re

import pytest
from echo_engine import Echo

from classdict_tf.api.running import run
from classdict_tf.api.translating import open_translator
from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.formats.records import read_classes
from classdict_tf.settings import Translating
from classdict_tf.translation.engine import Translation
from classdict_tf.translation.strategy import strategy_for
from classdict_tf.translation.translator import Translator

PEOPLE = {"鷹宮": "Takamiya", "五十嵐": "Igarashi", "東海林": "Shoji"}
PLACES = {
    "京都駅": "Kyoto Station",
    "嵐山": "Arashiyama",
    "祇園": "Gion",
    "神奈川県": "Kanagawa Prefecture",
    "横浜市": "Yokohama",
    "青葉区": "Aoba Ward",
    "白鷺ハイツ": "Shirasagi Heights",
    "瑞穂台": "Mizuhodai",
    "山田商店": "Yamada Shoten",
}
NAMES = Dictionary(
    [
        *(Entry(ja, en, "japanese_last_name") for ja, en in PEOPLE.items()),
        *(Entry(ja, en, "landmark") for ja, en in PLACES.items()),
    ]
)
# Each line's English must have this text, and no other digit.
QUANTITIES = {
    "4/5から4/8まで泊まります。": "from 4/5 to 4/8",
    "予約を2/7から11/16に変更してください。": "from 2/7 to 11/16",
    "残高は−3,000円です。": "-3,000 yen",
    "営業利益は▲350万円でした。": "-3.5 million yen",
    "今期の利益は▲500万円でした。": "-5 million yen",
    "1泊1名12,000円です。": "12,000 yen a night per person",
    "料金は一万二千円です。": "12,000 yen",
    "令和6年10月15日": "October 15, 2024",
    "参加者の8割が学生です。": "80%",
    "夜9時30分に来てください。": "9:30 p.m.",
    "午後7時45分に着きます。": "7:45 p.m.",
    "4月12日(金)に着きます。": "Friday, April 12",
    "4/1(月)に到着します。": "Monday, 4/1",
    "料金は12、000円です。": "12,000 yen",
    "体温は36・5度です。": "36.5",
    "費用は4、5万円です。": "40,000 to 50,000 yen",
    "8、9月は休業します。": "August and September",
    "5、6、7番の席です。": "5, 6 and 7",
    "部屋の広さは25㎡です。": "25 m²",
    "砂糖を1½カップ入れます。": "1 1/2 cups",
    "牛乳を1/2カップ入れます。": "1/2 cup",
    "学生の3分の2が来た。": "2/3",
    "電話番号は+81 90 0000 5678です。": "+81 90 0000 5678",
    "利益は▲<b>350</b>万円でした。": "<b>-3.5 million yen</b>",
    "15時以降にお越しください。": "15:00 or later",
    "子供は6歳以下です。": "at most 6",
    "参加者は数十〜数百人です。": "several dozen to several hundred",
    "全品2割引です。": "20% off",
    "12月末までに払ってください。": "the end of December",
    "毎月25日に支払います。": "the 25th of every month",
    "住所は瑞穂台2丁目5番8号です。": "2-5-8 Mizuhodai",
}
PATTERNS = {
    '<a href="/1">京都駅</a><a href="/2">嵐山</a>': (
        '^<a href="/1">Kyoto Station</a> <a href="/2">Arashiyama</a>$'
    ),
    '<p title="a>b">今日は雨です。</p>': '^<p title="a>b">[^<>]+</p>$',
    "<![CDATA[鷹宮さんが来ました。]]>": r"^<!\[CDATA\[Takamiya [^\]]+\]\]>$",
    '<span translate="no">山田商店</span>で買いました。': '<span translate="no">山田商店</span>',
    "<code>名前 = 1</code>と書きます。": "<code>名前 = 1</code>",
    "犬&amp;猫が好きです。": "dogs? &amp; (a )?cat",
    "彼は&quot;ありがとう&quot;と言いました。": "^He .*&quot;Thank[^&]*&quot;",
    '[link text="次へ" x=30]': r'^\[link text="次へ" x=30\]$',
    "おはよう。{w}よく眠れた？": r"^Good morning\W \{w\}[A-Z]",
    '<x id="0"></x>さんは京都駅にいます。': '^<x id="0"></x> is .*Kyoto Station',
    "<:happy_cat:1234>ありがとう": "^<:happy_cat:1234>Thank",
    "<00:02:50.000>今日は雨です。": r"^<00:02:50\.000>[A-Z]",
    "§a鷹宮§rが来ました。": "§aTakamiya§r",
    "$NAME$は学生です。": r"^\$NAME\$ is",
    "$a^2 + b^2 = 1$のとき、答えは何ですか。": r"\$a\^2 \+ b\^2 = 1\$",
    "%(link_start)sthisを見てください。": r"%\(link_start\)sthis",
    "| 名前 | 鷹宮 | 学生 |": r"^\| [^|.]+ \| Takamiya \| [^|.]+ \|$",
    "{count, plural, other {#件あります}}": r"^\{count, plural, other \{[ -~]*#[ -~]*\}\}$",
    "%sに%d人います。": r"%s.*%d|%2\$d.*%1\$s",
    "%sから%sまで行きます。": "from %s to %s",
    "書籍｜新刊《私は猫です》を買った。": "｜.*《.*cat.*》",
    "（鷹宮）おはようございます。": r"^\(Takamiya\) Good morning",
    "鷹宮「明日は雨です」": '^Takamiya: "[^"]*rain[^"]*"$',
    "@鷹宮 明日行きます": "^@Takamiya [A-Z].*omorrow",
    "五十嵐さんと鷹宮さんと東海林さんが来ます。": "^Igarashi, Takamiya and Shoji (are|will|come )",
    "京都駅→嵐山→祇園の順です。": "Kyoto Station → Arashiyama → Gion",
    "神奈川県横浜市青葉区": "^Aoba Ward, Yokohama, Kanagawa Prefecture$",
    "7時間で48km進んだ。": r"^[^(]*(48km[^(]*(7|seven) hours|(7|seven) hours[^(]*48km)",
    "白鷺ハイツ203": "^Shirasagi Heights 203$",
    "〒227-0000 横浜市瑞穂台2丁目5-8 白鷺ハイツ203に住んでいます。": (
        "Shirasagi Heights 203, 2-5-8 Mizuhodai, Yokohama 〒227-0000"
    ),
}


@pytest.fixture(scope="module", params=["built-in", "neural"])
def results(request, tmp_path_factory):
    if request.param == "neural":
        model = request.getfixturevalue("neural")
        work = run(tmp_path_factory.mktemp("neural"), ["stand_ins"], ctranslate2_model=model).root
    else:
        work = request.getfixturevalue("sample")
    lines = [*QUANTITIES, *PATTERNS]
    with open_translator(work, False) as translator:
        return request.param, dict(zip(lines, translator.translate(lines, NAMES), strict=True))


@pytest.mark.parametrize("line", QUANTITIES)
def test_a_quantity_keeps_its_value(results, line):
    result = results[1][line]
    text, wanted = result.text.lower(), QUANTITIES[line].lower()
    assert wanted in text and not result.problems, result.text
    assert not re.search(r"\d|\.\.", text.replace(wanted, "")), result.text


@pytest.mark.parametrize("line", PATTERNS)
def test_codes_and_shapes(results, line):
    engine, result = results[0], results[1][line]
    assert not result.problems
    if engine == "neural":
        assert re.search(PATTERNS[line], result.text), result.text
    else:  # The sample's engine knows too few words to be judged on them.
        assert not set(re.findall("[!-&(-+/-@[-`{-~]", line)) - set(result.text), result.text


def translate(line, engine=None, **settings):
    engine = engine or Echo()
    strategy = strategy_for(engine, Translating(**settings))
    return next(Translator(engine, read_classes(), NAMES, strategy).translate([line]))


class Says:
    """An engine with one answer."""

    def __init__(self, answer):
        self.answer = answer

    def translate(self, sources):
        return [Translation(self.answer) for _ in sources]


@pytest.mark.parametrize(
    "line", ["<!DOCTYPE html>", "</head><body>", " １２３　(^_^)！ ", "a  b\t"]
)
def test_a_line_with_no_japanese_comes_back_as_it_was(line):
    assert translate(line, Says("Junk.")).text == line


def test_the_user_can_protect_anything():
    engine = Echo()
    result = translate("≪勇者の名≫は学生です。", engine, protect=["≪.*?≫"])
    assert result.text.startswith("≪勇者の名≫ ") and "勇者" not in engine.sent[0]


def test_a_number_that_the_source_lacks_is_reported():
    assert [p.text for p in translate("雨です。", Says("It rains 3 times.")).problems] == ["3"]
    result = translate("2名です。", Says("Two people, 500 yen."))
    assert [problem.text for problem in result.problems] == ["500"]


@pytest.mark.parametrize(
    ("line", "answer", "problem"),
    [
        ("25日に払います。", "I pay on February 25.", "February"),
        ("50円です。", "It is 50 yen a day.", "a day"),
        ("5名まで泊まれます。", "At most, at least 5 people can stay.", "at least"),
        ("5名です。", "There are less than five people.", "less than"),
        ("5名です。", "Fewer than five people.", "Fewer than"),
        ("5人減りました。", "It rose by five people.", "rose"),
        ("通常9円→8円です。", "It is usually 8 yen, 9 yen.", "9 yen"),
    ],
)
def test_words_that_change_what_a_number_means_are_reported(line, answer, problem):
    result = translate(line, Says(answer), calls_per_line=1)
    assert problem in [problem.text for problem in result.problems]


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("今日も氷点下です。", "It is below zero today."),
        ("一日三回食べます。", "I eat three meals a day."),
        ("3日前までに連絡してください。", "Call at least three days in advance."),
        ("3日はかかります。", "It takes at least three days."),
        ("10秒を切った。", "It was less than ten seconds."),
    ],
)
def test_a_number_in_an_idiom_is_accepted(line, answer):
    result = translate(line, Says(answer))
    assert (result.text, result.problems) == (answer, [])


@pytest.mark.parametrize(
    ("line", "answer", "code"),
    [
        ("Aを選びます。", "I make a choice.", "A"),
        ("Aに見えます。", "As I see.", "A"),
        ("ITが好きです。", "I like it.", "IT"),
        ("USに行きます。", "Let us go.", "US"),
    ],
)
def test_an_english_word_does_not_pass_for_a_lost_code(line, answer, code):
    result = translate(line, Says(answer), calls_per_line=1)
    assert result.text == f"{answer[:-1]} ({code})."
    assert [problem.text for problem in result.problems] == [code]


def test_a_code_may_be_in_its_english_sense_or_in_the_plural():
    assert translate("電源をONにして。", Says("Turn it on.")).text == "Turn it ON."
    assert translate("Lを2つください。", Says("Two Ls, please.")).text == "Two Ls, please."


def test_a_unit_that_the_engine_repeats_comes_once():
    class Repeats(Echo):
        def echo(self, text, marks):
            return f"It is {text.partition('円')[0]} yen yen."

    assert translate("1,100円です。", Repeats()).text == "It is 1,100 yen."


def test_a_line_break_stays_outside_a_name():
    assert "Yamada Shoten<br>" in translate("<p>山田商店<br>は<b>満室</b> &amp; 休み").text


def test_tags_come_back_once_and_nest_as_they_did():
    class Shuffles(Echo):
        def echo(self, text, marks):
            words = super().echo(text, marks).split()
            return " ".join(random.Random(text).sample(words, len(words)))

    chance, numbers = random.Random(1), itertools.count(1)
    words = [
        "鷹宮",
        "さん",
        "は",
        "と",
        "雨",
        "です。",
        "、",
        "3",
        "万円",
        "「",
        "」",
        "京都駅",
        "★",
        " ",
    ]

    def content(depth):
        pieces = []
        for _ in range(chance.randrange(1, 5)):
            n, kind = next(numbers), chance.random()
            if kind < 0.3 and depth < 3:
                pieces.append(f"<g{n}>{content(depth + 1)}</g{n}>")
            else:
                pieces.append(f"<x{n}/>" if kind < 0.45 else chance.choice(words))
        return "".join(pieces)

    lines = [content(0) + content(0) for _ in range(300)]
    results = Translator(Shuffles(), read_classes(), NAMES).translate(lines)
    for line, result in zip(lines, results, strict=True):
        tags = re.findall("<[^<>]+>", result.text)
        assert sorted(tags) == sorted(re.findall("<[^<>]+>", line)), (line, result.text)
        opened = []
        for tag in (tag for tag in tags if "x" not in tag):
            if tag[1] == "/":
                assert opened[-1:] == [tag.replace("/", "")], f"{line} {result.text}"
                opened.pop()
            else:
                opened.append(tag)


def test_a_unit_that_is_left_in_japanese_takes_nothing_with_it():
    class Same:
        def translate(self, sources):
            return [Translation(source.text) for source in sources]

    assert translate("料金は500円くらいです", Same()).text == "料金は500 yenくらいです"


def test_a_wrong_unit_is_mended():
    assert translate("3泊します。", Says("I stay three days.")).text == "I stay 3 nights."


def test_format_arguments_get_numbers_only_if_they_move():
    class Reverses(Echo):
        def echo(self, text, marks):
            return " ".join(mark.english for mark in reversed(marks))

    assert translate("%sに%dがいる", Reverses()).text == "%2$d %1$s"
    assert translate("{}に{:d}がいる", Reverses()).text == "{1:d} {0}"
    assert translate("%sに%dがいる").text == "%s に %d がいる"
