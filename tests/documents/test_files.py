import gzip
import io
import json
import random
import zipfile

import pysubs2
import pytest
import webvtt
from adapting import AWKWARD, masked, texts, with_each, with_english

from classdict_tf.documents import file_types
from classdict_tf.documents.file_types import read_document, require_lines
from classdict_tf.documents.passages import TAG
from classdict_tf.errors import InputError

SRT = "7\n00:00:01,000 --> 00:00:02,500 X1:4\n{}\n\n9\n00:00:03,000 --> 00:00:04,000\nOK\n"
VTT = "WEBVTT 題\n\nNOTE 猫\n\n猫\n00:01.000 --> 00:02.000 line:0\n{}\n\nNOTE 犬\n"
ASS = """[Script Info]
; 猫
[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:01.00,0:00:02.00,猫,猫,0,0,0,,猫
Dialogue: 0,0:00:01.00,0:00:02.00,猫,猫,0,0,0,,{}
"""
FRAMES = {"a.srt": SRT, "a.vtt": VTT, "a.ass": ASS, "a.txt": "{}\n", "a.json": '["{}"]'}


@pytest.mark.parametrize(
    ("name", "text", "segments", "english", "expected"),
    [
        ("a.srt", "{\\an8}<i>明日\n雨だ</i>", ["明日雨だ"], ["a b c d"], "{\\an8}<i>a b\nc d</i>"),
        ("a.srt", "明日\n雨だ", ["明日雨だ"], ["Rain"], "Rain"),
        ("a.srt", "行きます\n嫌だよ\n雨", ["行きます", "嫌だよ", "雨"], "abc", "a\nb\nc"),
        ("a.srt", "-猫\n-犬", ["-猫", "-犬"], ["-a", "-b\n\nc"], "-a\n-b c"),
        ("a.srt", "<b>猫</b>だ", ["<g1>猫</g1>だ"], ["a <g1>b</g1>"], "a <b>b</b>"),
        ("a.vtt", "<v 猫>猫&amp;犬", ["猫&犬"], ["a & b"], "<v 猫>a &amp; b"),
        ("a.vtt", "<ruby>猫<rt>ねこ</rt></ruby>だ", ["猫だ"], ["Cat"], "Cat"),
        ("a.ass", "{猫}猫,\\N犬だ。\\N鳥", ["猫,犬だ。", "鳥"], ["a, b", "c"], "{猫}a,\\Nb\\Nc"),
        ("a.ass", "{\\i1}猫{\\i0}だ", ["<g1>猫</g1>だ"], ["a <g1>b</g1>"], "a {\\i1}b{\\i0}"),
        (
            "a.txt",
            "題\n　明日は\n雨\n\n猫\t犬",
            ["題", "明日は雨", "猫", "犬"],
            "abcd",
            "a\n　b\n\nc\td",
        ),
        ("a.txt", "こんにちは\n元気です", ["こんにちは", "元気です"], "ab", "a\nb"),
        ("a.txt", "猫" * 34 + "天\n気です。", ["猫" * 34 + "天気です。"], ["aa b"], "aa\nb"),
        ("a.srt", "今日は\n我们今天", ["今日は"], ["Today"], "Today\n我们今天"),
        ("a.ass", r"{\p1}m 0 0{\p0}猫", ["猫"], "a", r"{\p1}m 0 0{\p0}a"),
        ("a.ass", r"{\k1}ね{\k2}こ{\k3}だ", ["ねこだ"], ["a b c"], r"{\k1}a {\k2}b {\k3}c"),
        ("a.ass", r"{\c&H1&}猫{\r}だ", ["<g1>猫</g1>だ"], ["a <g1>b</g1>"], r"a {\c&H1&}b{\r}"),
        ("a.vtt", "猫<00:01.500><c>だ</c>", ["猫だ"], ["a b"], "a <00:01.500><c>b</c>"),
        ("a.json", "開く(&O)...", ["開く"], ["Open"], "Open(&O)..."),
        ("a.json", "%zu個の%dMB", ["%1$zu個の%2$dMB"], ["%2$dMB, %1$zu"], "%2$dMB, %1$zu"),
        ("a.json", "%sは5％引", ["%sは5％引"], ["%s is 5% off"], "%s is 5 percent off"),
        ("a.json", "5％引", ["5％引"], ["5% off"], "5% off"),
        (
            "a.json",
            "{g, select, m {彼} other {客}}が{x}を見た",
            ["彼が{x1}を見た", "客が{x1}を見た"],
            ["He saw {x1}", "#1 saw '{x1}'"],
            "{g, select, m {He saw {x}} other {＃1 saw ’{x}’}}",
        ),
        ("a.json", "\\u732b\\n犬", ["猫", "犬"], "ab", "a\\nb"),
        ("a.json", "%sを%dに", ["%1$sを%2$dに"], ["%1$s to %2$d"], "%s to %d"),
        ("a.json", "%sを%sに", ["%1$sを%2$sに"], ["%2$s of %1$s"], "%2$s of %1$s"),
        (
            "a.json",
            "{n, plural, =0 {なし} other {#件の{x}}}",
            ["なし", "{x1}件の{x2}"],
            ["None", "{x1} of{x2}"],
            "{n, plural, =0 {None} other {# of {x}}}",
        ),
    ],
)
def test_only_the_prose_changes(write, name, text, segments, english, expected):
    parsed = read_document(write(name, FRAMES[name].format(text)))
    assert texts(parsed) == segments
    assert with_english(parsed, *english) == FRAMES[name].format(expected)


@pytest.mark.parametrize(
    "value",
    ["img/ふじ山.png", "報告書.pdf", "山田@example.jp", "/会社/概要", "yyyy年M月d日", "%H時%M分"],
)
def test_a_json_value_that_a_program_reads_stays(write, value):
    assert not texts(read_document(write("a.json", json.dumps([value]))))


def test_a_json_label_may_look_like_an_address(write):
    labels = {
        "url": "URLを入力",
        "a": "詳細はexample.com",
        "b": "円/月",
        "c": "%d日",
        "d": "1.5GB超",
    }
    source = json.dumps({**labels, "href": "#概要"})
    assert texts(read_document(write("a.json", source))) == list(labels.values())


def test_a_choice_that_is_not_translated_stays_as_it_was(write):
    source = '["本を{n, plural, one {#冊} other {#冊}}借りた"]'
    assert read_document(write("a.json", source)).render({}) == source


@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("a.srt", SRT.replace("OK", "<i>{}</i>")),
        ("a.vtt", VTT + "\n00:03.000 --> 00:04.000\n{}\n"),
        ("a.ass", ASS + "Dialogue: 0,0:00:03.00,0:00:04.00,猫,猫,0,0,0,,{{\\an8}}{}\n"),
    ],
)
def test_a_sentence_goes_on_after_an_arrow(write, name, frame):
    source = frame.format("買った本を→", "忘れた")
    parsed = read_document(write(name, source))
    assert texts(parsed) == ["買った本を忘れた"]
    assert with_english(parsed, "I forgot the book") == frame.format("I forgot→", "the book")
    assert with_english(parsed, "Lost") == frame.format("Lost→", "Lost")
    assert with_english(parsed, "買った 本を忘れた") == source
    assert parsed.render({}) == source


def test_json_keeps_its_keys_numbers_and_layout(write):
    source = '{"猫" :[1.10, 1e999,\n {"a/b": "犬", "id": "鳥"}], "猫": "魚", "@猫": {"note": "注"}}'
    parsed = read_document(write("a.json", source))
    assert [passage.id for passage in parsed.passages] == ["/猫/2/a~1b", "/猫"]
    assert with_each(parsed, masked) == source.replace("犬", "E").replace("魚", "E")


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("a.srt", lambda text: pysubs2.SSAFile.from_string(text)[0].text),
        ("a.vtt", lambda text: webvtt.from_string(text, strict=True)[0].text),
        ("a.ass", lambda text: pysubs2.SSAFile.from_string(text, "ass")[1].plaintext),
        ("a.json", lambda text: json.loads(text)[0]),
    ],
)
def test_english_stays_text(write, name, shown):
    output = with_english(read_document(write(name, FRAMES[name].format("猫"))), AWKWARD)
    assert shown(output).replace("\u2060", "").replace("｛", "{").replace("｝", "}") == AWKWARD


@pytest.mark.parametrize("name", FRAMES)
@pytest.mark.parametrize(
    ("encoding", "ending"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp932", "\r"), ("euc-jp", "\n")],
)
def test_another_encoding_or_line_ending_gives_the_same_file(write, name, encoding, ending):
    source = FRAMES[name].format("明日は雨が降るでしょう。")
    parsed = read_document(write(name, source.replace("\n", ending).encode(encoding)))
    assert with_english(parsed, "Rain") == FRAMES[name].format("Rain")


def docx():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<a/>")
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", docx(), "is a Word file"),
        ("a.txt", b"%PDF-1.7", "is a PDF file"),
        ("a.yaml", "a: 猫", r"is a \.yaml file.*SRT \(\.srt\)"),
        ("a.txt", "我们今天不营业。\n再来。", "is in Chinese"),
        ("a.tmx", "<tmx/>", "is TMX"),
        ("a.txt", SRT, "is SRT, not lines"),
        ("a.json", '{"a":\n}', "a.json:2: is not valid JSON"),
        ("a.json", "[" * 100_000, "nested over 200 deep"),
        ("a.json", "[" * 300 + "]" * 300, "nested over 200 deep"),
        ("a.html", "<br>" * 2_000_001, "over 2,000,000 tags"),
        ("a.ass", "[a" * 1000, "open bracket"),
        ("a.srt", "猫です。", "has no cues"),
        ("a.srt", SRT.replace("00:00:03,000", "00:03"), "a.srt:6: .*timing"),
        ("a.vtt", VTT.replace("00:01.000", "1"), "not valid WebVTT"),
        ("a.ass", ASS.replace("0:00:01.00", "x"), "not valid ASS"),
        ("a.html.gz", gzip.compress(b" " * (file_types.MAX_BYTES + 1), 1), "over 32 MiB"),
    ],
    ids=range(16),
)
def test_refusals(write, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_document(write(name, content))


@pytest.mark.parametrize(
    ("head", "name"),
    [
        (SRT.replace("\n", "\r\n"), "SRT"),
        ("\ufeff" + VTT, "WebVTT"),
        (ASS, "ASS"),
        ("<!DOCTYPE html>", "HTML"),
        ("<?xml version='1.0'?>\n<xliff version='1.2'>", "XLIFF"),
        ("<?xml version='1.0'?><a/>", "XML"),
        ('# a\n\n#: b\nmsgid ""', "PO"),
        ('{\n  "full": "部屋は満室です。"', "JSON"),
        ('[\n"猫",', "JSON"),
        ('{"a": "ねこ"}\n{"a": "いぬ"}', "JSON"),
        ('{"a": "' + "ね" * 9000, "JSON"),
        ("<html><p>ねこ</p></html>", "HTML"),
    ],
)
def test_a_structured_stream_is_named(head, name):
    with pytest.raises(InputError, match=f"stdin: is {name},"):
        require_lines(head.encode(), "stdin")


@pytest.mark.parametrize(
    "line",
    [
        *["<p>猫</p>", "{name}さん", '["猫"]だ', "1\n2", "# 猫", "PK戦", ""],
        *[
            '{"a": 1}と入力しました\n次',
            '["a","b"]のどちら',
            "<body>タグ",
            "WEBVTT とは",
            "GIF89aとは",
        ],
        *['<?xml version="1.0"?>が必要です', "%PDF-1.7 とは", 'msgid "a" が出ます'],
    ],
)
def test_lines_with_markup_are_lines(line):
    assert require_lines(line.encode(), "stdin") is None


def test_no_translation_breaks_a_cue(write):
    parsed = read_document(write("a.vtt", VTT.format("<i>猫。\n犬。\n鳥</i>は\n魚を\n見た")))
    tokens, generator = [*TAG.findall(texts(parsed)[0]), " ", "\n", "a", "-->"], random.Random(0)
    for _ in range(300):
        english = "".join(generator.choices(tokens, k=8)) + "end"
        (caption,) = webvtt.from_string(with_english(parsed, english), strict=True)
        assert "end" in caption.text
