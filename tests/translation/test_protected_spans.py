"""Numbers, dates, codes and markup, which must come through a translation intact."""

import random

import pytest
from echo_engine import DICTIONARY, Echo, echo

from classdict_tf.formats.records import read_classes
from classdict_tf.text.markup import strip_markup
from classdict_tf.text.protected import find_protected
from classdict_tf.translation.engine import Translation
from classdict_tf.translation.translator import Translator


@pytest.mark.parametrize(
    ("line", "spans"),
    [
        (r"C:\new\table.xlsxと/var/log/a.logを", [r"C:\new\table.xlsx", "/var/log/a.log"]),
        ("iOS 18.2でUmi!2026#aと(06)0000-2190に", ["iOS 18.2", "Umi!2026#a", "(06)0000-2190"]),
        ("https://example.org/map/茅ヶ崎/accessを見て", ["https://example.org/map/茅ヶ崎/access"]),
        (
            "{1:yyyy/MM/dd}と<%= code %>と%1$sと[NAME]は",
            ["{1:yyyy/MM/dd}", "<%= code %>", "%1$s", "[NAME]"],
        ),
        ("すみませんm(_ _)m（笑）やった＼(^o^)／", ["m(_ _)m", "＼(^o^)／"]),
        ("Tシャツを買ったwww", []),
        ("MüllerさんとZeta 3月5日に", ["Müller", "Zeta", "March 5"]),
        (r"C:\田中\new.txtと/home/田中/a.txtを", [r"C:\田中\new.txt", "/home/田中/a.txt"]),
        ('<img alt="価格：１００円">は&lt;b&gt;で', ['<img alt="価格：１００円">', "&lt;b&gt;"]),
    ],
)
def test_what_is_protected(line, spans):
    assert [found.english for found in find_protected(line)] == spans


@pytest.mark.parametrize("line", ["映画《トトロ》を見た。", "条件(x>5)を満たす", "森ﾞ。 はい。"])
def test_text_that_only_looks_like_markup_or_a_name_stays(line):
    assert echo(line).replace(" ", "") == line.replace(" ", "")


def test_markup_between_numbers_does_not_fuse_them():
    assert strip_markup("10😀20です").text == "10 20です"


def test_a_number_that_the_engine_keeps_costs_no_further_call():
    engine = Echo()
    lines = ["りんごは5個です。", "予約番号はAB-1234です。", "3月5日に2名です。"]
    results = list(Translator(engine, read_classes()).translate(lines))
    assert [result.calls for result in results[:2]] == [1, 1] and lines[0] in engine.sent


@pytest.mark.parametrize(
    ("line", "answer", "expected"),
    [
        ("7時に会う。", "We meet at seven.", "We meet at seven."),
        ("7時に会う。", "We meet at 7 p.m.", "We meet at 7:00."),
        ("7時に会う。", "We meet at seven in the morning.", "We meet at 7:00."),
    ],
)
def test_an_hour_keeps_the_engines_words_unless_they_invent_the_half_of_the_day(
    line, answer, expected
):
    class Answering:
        def translate(self, sources):
            return [Translation(answer) for _ in sources]

    (result,) = Translator(Answering(), read_classes()).translate([line])
    assert (result.text, result.calls, result.problems) == (expected, 1, [])


@pytest.mark.parametrize(
    ("answer", "is_kept"),
    [("Seven or eight came.", True), ("7-8 people came.", True), ("Seven is eight.", False)],
)
def test_the_two_numbers_of_a_rough_count_stay_together(answer, is_kept):
    class Answering:
        def translate(self, sources):
            return [Translation(answer) for _ in sources]

    (result,) = Translator(Answering(), read_classes()).translate(["7、8人来た。"])
    assert (not result.problems) == is_kept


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
