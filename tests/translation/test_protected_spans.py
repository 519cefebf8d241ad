"""Numbers, dates, codes and markup, which must come through a translation intact."""

import random

import pytest
from echo_engine import DICTIONARY, Echo, echo

from classdict_tf.formats.records import read_classes
from classdict_tf.text.markup import strip_markup
from classdict_tf.text.numerals import numerals
from classdict_tf.text.protected import find_protected
from classdict_tf.translation.locating import find_as_written
from classdict_tf.translation.translator import Translator


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,250 yen on the 3rd", [1250, 3]),
        ("twenty-one, a hundred and five, two thousand three hundred", [21, 105, 2300]),
        ("1.5 million at 10:30, not someone's MP3", [1_500_000, 10, 30]),
    ],
)
def test_english_numerals(text, values):
    assert [numeral.value for numeral in numerals(text)] == values


@pytest.mark.parametrize(
    ("line", "spans"),
    [
        ("9:00〜18:00、3,000～4,500円です", ["9:00-18:00", "3,000-4,500"]),
        ("11:00-14:30です", ["11:00-14:30"]),
        ("（５００円）と３，３００円と-7.5℃", ["500", "3,300", "-7.5℃"]),
        (r"C:\new\table.xlsxと/var/log/a.logを", [r"C:\new\table.xlsx", "/var/log/a.log"]),
        ("iOS 18.2でUmi!2026#aと(06)0000-2190に", ["iOS 18.2", "Umi!2026#a", "(06)0000-2190"]),
        ("https://example.org/map/茅ヶ崎/accessを見て", ["https://example.org/map/茅ヶ崎/access"]),
        (
            "{1:yyyy/MM/dd}と<%= code %>と%1$sと[NAME]は",
            ["{1:yyyy/MM/dd}", "<%= code %>", "%1$s", "[NAME]"],
        ),
        ("すみませんm(_ _)m（笑）やった＼(^o^)／", ["m(_ _)m", "＼(^o^)／"]),
        ("Tシャツを1枚www", []),
        ("8月13〜16日の{ここは、日本語}", ["August 13-16"]),
        ("昭和11年から約10年", ["10"]),
        ("3〜5万円か3万千円か-3万円か$3万", ["30,000-50,000", "31,000", "-30,000", "$30,000"]),
        ("3兆5000億円と" + "9" * 34 + "万", ["3.5 trillion", "9" * 34 + "万"]),
        ("3〜5月の2〜3時、10時5分前", ["March-May", "2:00-3:00", "10:00", "5"]),
        ("1日3便あり、318便です", ["3", "Flight 318"]),
        ("MüllerさんとZeta 3月5日に", ["Müller", "Zeta", "March 5"]),
        (r"C:\田中\new.txtと/home/田中/a.txtを", [r"C:\田中\new.txt", "/home/田中/a.txt"]),
        ('<img alt="価格：１００円">は&lt;b&gt;で', ['<img alt="価格：１００円">', "&lt;b&gt;"]),
        ("2、3日で1億2千万円", ["120 million"]),
        ("寛文4年（1664年）と1760年（宝暦10年）", ["1664", "1760"]),
    ],
)
def test_what_is_protected(line, spans):
    assert [found.english for found in find_protected(line)] == spans


@pytest.mark.parametrize(
    ("written", "answer", "is_right"),
    [
        ("3時15分", "At a quarter past three.", True),
        ("3時15分", "At 3:15 p.m.", True),
        ("15時半", "At three thirty.", True),
        ("6時10分", "Ten minutes past six.", True),
        ("12時", "At noon.", True),
        ("3時15分", "A quarter at 3:00 p.m.", False),
        ("3時", "At 3:45.", False),
        ("15時", "At 3 a.m.", False),
        ("3時5分", "At 5:03.", False),
        ("7〜8分", "Seven to eight minutes.", True),
        ("5km", "Five kilometers.", True),
        ("5km", "It is 5 away.", False),
        ("5月", "I may come in June.", False),
        ("3月5日", "On the fifth of March.", True),
        ("3月5日", "In February 25.", False),
    ],
)
def test_a_time_or_date_that_the_engine_wrote_is_checked(written, answer, is_right):
    (protected,) = find_protected(written)
    assert bool(find_as_written(protected, answer, [])) == is_right


@pytest.mark.parametrize("line", ["映画《トトロ》を見た。", "条件(x>5)を満たす", "森ﾞ。 はい。"])
def test_text_that_only_looks_like_markup_or_a_name_stays(line):
    assert echo(line).replace(" ", "") == line.replace(" ", "")


def test_markup_between_numbers_does_not_fuse_them():
    assert strip_markup("10😀20です").text == "10 20です"


def test_a_number_that_the_engine_keeps_costs_no_further_call():
    engine = Echo()
    lines = ["料金は500円です。", "予約番号はAB-1234です。", "3月5日に2名です。"]
    results = list(Translator(engine, read_classes()).translate(lines))
    assert [result.calls for result in results[:2]] == [1, 1] and lines[0] in engine.sent


def test_no_line_crashes_and_markup_is_all_kept():
    chance = random.Random(1)
    markup = ["<b>", "</b>", "<i>", "</i>", "<br>", "[1]", "\\N", "😊", "【", "】"]
    words = [
        *"「」（）。！？、 　はのが",
        "鷹宮",
        "森",
        "さん",
        "12円",
        "3月",
        "%s",
        "A-1",
        "ｴﾐﾘｰ",
        "㍿",
        "\0",
    ]
    translator = Translator(Echo(), read_classes(), DICTIONARY)
    lines = [
        "".join(chance.choices(markup + words * 2, k=chance.randrange(14))) for _ in range(1500)
    ]
    for line, result in zip(lines, translator.translate(lines), strict=True):
        assert all(result.text.count(tag) == line.count(tag) for tag in markup), (line, result.text)
