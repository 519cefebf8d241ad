import random
import re
from xml.etree import ElementTree

import pytest
from adapting import AWKWARD, masked, texts, with_each, with_english

from classdict_tf.documents.pages import parse_html
from classdict_tf.documents.tagged import TagOptions, parse_xml
from classdict_tf.errors import InputError


@pytest.mark.parametrize(
    ("source", "segments", "expected"),
    [
        ("猫です。", ["猫です。"], "E"),
        ("", [], ""),
        ("<P CLASS=a>猫<p>犬", ["猫", "犬"], "<P CLASS=a>E<p>E"),
        (
            "<p>明日は\r\n  <a\r\n href='/x?a&b'>雨</a>です。</p>",
            ["明日は <g1>雨</g1>です。"],
            "<p>E <a\r\n href='/x?a&b'>E</a>E</p>",
        ),
        ("<p>明日は\n 雨です。</p>", ["明日は雨です。"], "<p>E</p>"),
        ("<td>住所<br>東京都</td>", ["住所", "東京都"], "<td>E<br>E</td>"),
        ("明日は<br>雨です。", ["明日は雨です。"], "E<br>"),
        ("<a>会社</a> | <a>地図</a>", ["会社", "地図"], "<a>E</a> | <a>E</a>"),
        (
            "<span>明日は</span><span>雨です</span>",
            ["<g1>明日は</g1><g3>雨です</g3>"],
            "<span>E</span><span>E</span>",
        ),
        ("<script>a='<b>猫'</script><style>/*猫*/</style><!--猫--><pre>猫</pre>", [], None),
        ("<p translate=no>猫<b>猫</b><p>犬", ["犬"], "<p translate=no>猫<b>猫</b><p>E"),
        (
            "<b class='a notranslate'>猫</b>が好き",
            ["{x1}が好き"],
            "<b class='a notranslate'>猫</b> E",
        ),
        (
            "<div translate=no>猫<i translate=yes>犬</i></div>",
            ["犬"],
            "<div translate=no>猫<i translate=yes>E</i></div>",
        ),
        (
            "猫<a><sup>[1] </sup></a>と<a><code>犬</code></a>",
            ["猫<x1/>と{x2}"],
            "E<a><sup>[1] </sup></a>E <a><code>犬</code></a>",
        ),
        ("<img src=猫.png ALT=猫 id='猫'>", ["猫"], "<img src=猫.png ALT=\"E\" id='猫'>"),
        ("<input type=hidden value=猫><input type=submit name=a value=猫>", [], None),
        (
            "<html lang=ja-JP><meta charset=Shift_JIS><title>猫&lt;</title>",
            ["猫<"],
            '<html lang="en"><meta charset="utf-8"><title>E&lt;</title>',
        ),
        ("&lt;g1&gt;は<b>猫</b>", ["{x1}は<g2>猫</g2>"], "&lt;g1&gt; E<b>E</b>"),
        (
            "<noscript>\n<p>猫</p><img></noscript>犬",
            ["猫", "犬"],
            "<noscript>\n<p>E</p><img></noscript>E",
        ),
        ("{% if a > b %}{{ a && b }}の&lt;", ["{x1}の<"], "{% if a > b %}{{ a && b }} E&lt;"),
        ("<option>猫<option value=a>犬", ["猫", "犬"], '<option value="猫">E<option value=a>E'),
        (
            "<p lang=zh-TW>時間<p>我们今天<p lang=zh>ねこ",
            ["ねこ"],
            "<p lang=zh-TW>時間<p>我们今天<p lang=zh>E",
        ),
        ("😀<b>猫</i>だ", ["猫<x1/>だ"], "😀<b>E</i>E"),
        ("<p><ruby>東<rt>とう</ruby><ruby>京<rp>(<rt>きょう</rt></ruby>へ", ["東京へ"], "<p>E"),
    ],
)
def test_html(source, segments, expected):
    parsed = parse_html(source)
    assert texts(parsed) == segments
    assert with_each(parsed, masked) == (source if expected is None else expected)


@pytest.mark.parametrize(
    ("source", "options", "segments"),
    [
        ("<a><b>猫</b><b>犬</b></a>", {}, ["猫", "犬"]),
        ("<b>猫</b><b>犬</b>", {"non_splitting_tags": ["b"]}, ["<g1>猫</g1><g3>犬</g3>"]),
        ("<b>猫</b><b>犬</b>", {"outline_detection": False}, ["<g1>猫</g1><g3>犬</g3>"]),
        ("猫<b>犬</b>鳥", {"splitting_tags": ["b"]}, ["猫", "犬", "鳥"]),
        ('<x id="0"></x>が<x>猫</x>を見た', {"ignore_tags": ["x"]}, ["{x1}が{x2}を見た"]),
        ("<?xml version='1.0'?>\r\n<!--猫--><a k='猫'><![CDATA[犬&]]></a>", {}, ["犬&"]),
        ("<bpt i='1'>猫</bpt>犬<ept i='1'>猫</ept>だ", {}, ["<g1>犬</g1>だ"]),
        ("<!DOCTYPE a SYSTEM 'a.dtd'><a>😀猫&nbsp;犬<b/></a>", {}, ["😀猫<x1/>犬<x2/>"]),
        ("題名\n明日は\n雨です", {}, ["題名", "明日は雨です"]),
        ("題名\n本文", {"join_lines": True}, ["題名本文"]),
    ],
)
def test_xml(source, options, segments):
    parsed = parse_xml(source, options=TagOptions(**options))
    assert texts(parsed) == segments
    tags = re.compile("<[^<>]*>")
    assert tags.findall(with_each(parsed, masked).replace("E&]", "犬&]")) == tags.findall(source)


def test_a_placeholder_comes_back_as_weblate_wrote_it():
    parsed = parse_xml('<x id="0"></x>件あります', options=TagOptions(ignore_tags=["x"]))
    assert with_english(parsed, "There are{x1}items") == 'There are <x id="0"></x> items'


@pytest.mark.parametrize("parse", [parse_html, parse_xml])
@pytest.mark.parametrize("source", ["<p>猫</p>", "<p><![CDATA[猫]]></p>", "<p title='猫'/>"])
def test_english_stays_text(parse, source):
    parsed = parse(source)
    if parsed.passages:
        element = ElementTree.fromstring(with_english(parsed, AWKWARD))
        assert AWKWARD in (element.text, element.get("title"))
    else:
        assert parsed.render({}) == source


@pytest.mark.parametrize("parse", [parse_html, parse_xml])
def test_any_translation_gives_every_element_once_and_no_link_in_a_link(parse):
    parsed = parse("<p>猫<a>犬<b>鳥</b>魚</a>と<a>馬<img/></a>と<i>牛。<br/>羊</i>だ</p>")
    tokens = re.findall("<[^>]*>", texts(parsed)[0]) + ["<g99>", "<", "&", "\n", "\x1b", " ", "a"]
    generator = random.Random(0)
    for _ in range(500):
        english = "E" + "".join(generator.choices(tokens, k=generator.randrange(20)))
        root = ElementTree.fromstring(with_english(parsed, english))
        assert sorted(element.tag for element in root.iter()) == "a a b br i img p".split()
        assert root.find(".//a//a") is None


def test_a_lost_link_goes_around_the_sentence_and_an_empty_answer_changes_nothing():
    parsed = parse_html("詳細は<a href=x>こちら</a>へ")
    assert with_english(parsed, "See here") == "<a href=x>See here</a>"
    assert parsed.passages[0].faults("See here")
    assert not parsed.passages[0].faults("See <g1>here</g1>")
    assert with_english(parsed, "<g1> </g1>") == parsed.render({}) == "詳細は<a href=x>こちら</a>へ"


@pytest.mark.parametrize(
    ("parse", "source", "cause"),
    [
        (parse_html, "<div>" * 100_000, "nested over 200 deep"),
        (parse_html, "<noscript>" * 100_000, "nested over 200 deep"),
        (parse_xml, "<a>" * 100_000, "nested over 200 deep"),
        (parse_xml, "<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>", "declares an XML entity"),
        (parse_xml, "<!DOCTYPE a [<!ENTITY % b SYSTEM 'b'>%b;]><a/>", "declares an XML entity"),
        (parse_xml, "猫\n<a>&", "text:2: is not well-formed XML"),
        (parse_xml, "猫\ud800", "not well-formed XML"),
    ],
    ids=range(7),
)
def test_refusals(parse, source, cause):
    with pytest.raises(InputError, match=cause):
        parse(source)


def test_the_deepest_nesting_that_is_allowed_is_read():
    for parse in parse_html, parse_xml:
        assert texts(parse("<b>" * 199 + "猫" + "</b>" * 199)) == ["猫"]
        assert len(texts(parse("<b>猫" * 199 + "</b>" * 199))) == 1


def test_random_markup_keeps_all_its_tags():
    tokens = "猫 は 。 [1] <a> </a> <b> </b> <br> <p> </p> <img> <code> </code> <!--a-->".split()
    generator, tags = random.Random(0), re.compile("<[^>]*>")
    for _ in range(1000):
        source = "".join(generator.choices(tokens, k=12))
        parsed = parse_html(source)
        assert parsed.render({}) == source
        assert sorted(tags.findall(with_each(parsed, masked))) == sorted(tags.findall(source))
