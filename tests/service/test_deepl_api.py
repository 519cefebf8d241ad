"""DeepL's API as its clients use it, on an engine that copies all but a few words."""

import os
import subprocess
import sys

import pytest
from engines.test_command import command, order
from served import KEY, ask, serving

from classdict_tf.text.languages import language_of

pytest.importorskip("fastapi_offline")
deepl = pytest.importorskip("deepl")
KEPT = '<script>a="カナダ"</script><style>/*カナダ*/</style><p translate="no">カナダ</p>'
FORM = "application/x-www-form-urlencoded"


@pytest.fixture(scope="module")
def service(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("engine")
    dictionary = tmp_path_factory.mktemp("names") / "d.csv"
    dictionary.write_text("ja,en,class\n雪見堂,Yukimido <Annex> & Co,shop\n", encoding="utf-8")
    order(folder, flush="")
    flags = f"--translate_command={command(folder)}", f"--dictionary={dictionary}"
    with serving(sample, *flags, "--nounlisted_names", key=KEY) as process:
        yield process


@pytest.fixture
def client(service, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return deepl.DeepLClient(KEY, server_url=service.url)


def test_the_languages_in_each_form(service, client):
    assert [language.code for language in client.get_target_languages()] == ["EN-GB", "EN-US"]
    (pair,) = client.get_glossary_languages()
    assert (pair.source_lang, pair.target_lang) == ("ja", "en")
    posted = ask(service, "/v2/languages", b"type=target", FORM)
    assert posted == ask(service, "/v2/languages?type=target") and len(posted[1]) == 2
    listed = ask(service, "/v3/languages?resource=glossary&include=beta&include=external")[1]
    roles = [(row["lang"], row["usable_as_source"], row["usable_as_target"]) for row in listed]
    assert roles == [("ja", True, False), ("en", False, True)]
    assert ask(service, "/v3/languages?resource=voice") == (200, [])


def test_usage_counts_characters(client):
    before = client.get_usage().character.count
    client.translate_text(["カナダへ", ""], target_lang="EN-GB")
    usage = client.get_usage()
    assert usage.character.count == before + 4 and not usage.any_limit_reached


def test_deepls_command_line(service):
    arguments = ["--auth-key", KEY, "--server-url", service.url, "text", "--to=EN-US", "カナダへ"]
    environment = {**os.environ, "no_proxy": "127.0.0.1"}
    output = subprocess.check_output([sys.executable, "-m", "deepl", *arguments], env=environment)
    assert output.decode() == "Canada へ\n"


def test_options_that_ask_for_nothing_are_accepted(service):
    options = {
        "context": "旅行の話です。",
        "preserve_formatting": True,
        "split_sentences": 0,
        "tag_handling_version": "v1",
        "ignore_tags": [],
        "custom_instructions": [],
        "glossary_id": None,
        "source_lang": "",
        "model_type": "quality_optimized",
    }
    status, answer = ask(service, text=["カナダへ", ""], **options)
    assert status == 200 and [text["text"] for text in answer["translations"]] == ["Canada へ", ""]


@pytest.mark.parametrize(
    ("kind", "options", "text", "expected"),
    [
        ("html", {}, "<p>雪見堂へ</p>", "<p>Yukimido &lt;Annex&gt; &amp; Co へ</p>"),
        ("xml", {}, "<p>雪見堂へ</p>", "<p>Yukimido &lt;Annex&gt; &amp; Co へ</p>"),
        (None, {}, "雪見堂へ", "Yukimido <Annex> & Co へ"),
        (
            "html",
            {},
            f"{KEPT}カナダへ",
            f"{KEPT}Canada へ",
        ),
        ("html", {}, '<p\nid="a">カナ\nダへ</p>', '<p\nid="a">Canada へ</p>'),
        (None, {"split_sentences": "nonewlines"}, "カナ\nダへ", "Canada へ"),
        (
            "xml",
            {},
            '<?xml version="1.0"?><r><a>カナダへ</a><b><![CDATA[ドイツへ]]></b></r>',
            '<?xml version="1.0"?><r><a>Canada へ</a><b><![CDATA[Germany へ]]></b></r>',
        ),
        (
            "xml",
            {"ignore_tags": "k,x"},
            '<s><k>ドイツ</k></s><s><x id="0"></x>はカナダへ</s>',
            '<s><k>ドイツ</k></s><s><x id="0"></x>はCanadaへ</s>',
        ),
    ],
)
def test_markup(client, kind, options, text, expected):
    found = client.translate_text(text, target_lang="EN-US", tag_handling=kind, **options).text
    assert found.replace(" ", "") == expected.replace(" ", "")


def test_chinese_is_not_translated_as_japanese(client):
    texts = ["请问车站在哪里？", "<b>我是台灣人。</b>", "カナダへ"]
    answers = client.translate_text(texts, target_lang="EN-US", tag_handling="html")
    assert [answer.text for answer in answers] == [*texts[:2], "Canada へ"]
    assert [answer.detected_source_lang for answer in answers] == ["ZH", "ZH", "JA"]


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        (
            "JA",
            [
                "東京都千代田区丸の内",
                "利用規約",
                "髙島屋",
                "𠮷田",
                "是非",
                "一目的",
                "１２３！",
                "ＯＫ",
                "",
            ],
        ),
        ("JA", ["深圳支店", "酒吞童子", "九份", "普洱茶", "西這田駅", "怪我有無", "社是一覧"]),
        ("JA", ["张伟様", "김민수様", "金秀賢(김수현)主演", "東京駅 / 도쿄역", "Wi-Fi完備"]),
        ("ZH", ["谢谢", "今天天气很好", "這個多少錢？", "我是学生", "他不是老師", "请勿吸烟"]),
        ("KO", ["감사합니다", "韓國에 갑니다"]),
        ("EN", ["Thank you."]),
        ("UND", ["Спасибо"]),
    ],
)
def test_languages_are_told_apart(language, texts):
    assert [language_of(text) for text in texts] == [language] * len(texts)
