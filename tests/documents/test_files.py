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
    ids=range(15),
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
    ],
)
def test_a_structured_stream_is_named(head, name):
    with pytest.raises(InputError, match=f"stdin: is {name},"):
        require_lines(head.encode(), "stdin")


@pytest.mark.parametrize(
    "line", ["<p>猫</p>", "{name}さん", '["猫"]だ', "1\n2", "# 猫", "PK戦", ""]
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
