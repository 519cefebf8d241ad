"""The translation service, as a process of its own on loopback."""

import re
import shutil
import signal
import urllib.error
import urllib.parse
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from engines.test_command import command, order
from served import ENGLISH, KEY, LINE, ask, english, eventually, serving

pytest.importorskip("fastapi_offline")
deepl = pytest.importorskip("deepl")


@pytest.fixture(scope="module")
def service(sample):
    with serving(sample, key=KEY) as process:
        yield process


def test_deepls_own_client(service, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    client = deepl.DeepLClient(KEY, server_url=service.url)
    one, two = client.translate_text([LINE, f"{LINE}\r\n\n{LINE}"], target_lang="EN-US")
    assert (one.text, one.detected_source_lang, one.billed_characters) == (ENGLISH, "JA", len(LINE))
    assert two.text == f"{ENGLISH}\r\n\n{ENGLISH}"
    assert [language.code for language in client.get_source_languages()] == ["JA"]
    with pytest.raises(deepl.DeepLException, match="Value for 'formality' not supported"):
        client.translate_text(LINE, target_lang="EN-US", formality="more")
    with pytest.raises(deepl.AuthorizationException):
        deepl.DeepLClient("wrong", server_url=service.url).translate_text(LINE, target_lang="EN-US")


def test_a_form_with_its_key_inside(service):
    body = urllib.parse.urlencode({"text": [LINE] * 2, "target_lang": "en", "auth_key": KEY}, True)
    status, answer = ask(
        service, body=body.encode(), kind="application/x-www-form-urlencoded", key=""
    )
    assert status == 200 and [t["text"] for t in answer["translations"]] == [ENGLISH] * 2


@pytest.mark.parametrize(
    ("request_", "status", "message"),
    [
        ({"body": b"{"}, 400, "Invalid JSON"),
        ({"body": b"[]"}, 400, "must be a JSON object"),
        ({"body": b'{"text": ["a"]}'}, 400, "Parameter 'target_lang' not specified"),
        ({"body": b"text=%ff", "kind": "application/x-www-form-urlencoded"}, 400, "not in UTF-8"),
        ({"body": b"a", "kind": "text/plain"}, 415, "Content-Type"),
        ({"text": [LINE], "target_lang": "DE"}, 400, "Value for 'target_lang' not supported"),
        ({"text": [LINE], "source_lang": "FR"}, 400, "Value for 'source_lang' not supported"),
        ({"text": [LINE], "glossary_id": "1"}, 404, "Glossary not found"),
        ({"text": [LINE], "style_id": "1"}, 400, "Parameter 'style_id' is not supported"),
        ({"text": [LINE], "custom_instructions": ["Be brief"]}, 400, "'custom_instructions'"),
        ({"text": [LINE], "split_sentences": "2"}, 400, "'split_sentences'"),
        ({"text": ["<a>あ</b>"], "tag_handling": "xml"}, 400, "Tag handling parsing failed"),
        ({"text": ["<b>" * 9999 + "あ"], "tag_handling": "html"}, 400, "parsing failed"),
        ({"body": b"[" * 99_999}, 400, "Invalid JSON"),
        ({"text": []}, 400, "at least 1 item"),
        ({"text": ["\ud800"]}, 400, "JSON"),
        ({"text": ["a" * 100_001]}, 413, "at most 100000"),
        ({"text": ["a" * 70_000] * 2}, 413, "128 KiB"),
        ({"text": [LINE], "key": ""}, 403, "key"),
        ({"path": "/metrics", "key": "wrong"}, 403, "key"),
        ({"path": "/v2/document"}, 404, "Not Found"),
    ],
)
def test_a_bad_request_gets_a_clear_answer(service, request_, status, message):
    found, answer = ask(service, **request_)
    assert found == status and message in answer["message"]


def test_explain_health_metrics_and_a_page_of_its_own(service):
    ((explained,),) = ask(service, "/explain", text=[LINE])[1]["explanations"]
    assert explained["translation"] == ENGLISH and explained["entries"][0]["ja"] == "フィリピン"
    assert [ask(service, path, key="")[0] for path in ("/health", "/ready")] == [200, 200]
    metrics = ask(service, "/metrics")[1]
    assert 'classdict_names_total{method="stand_in"}' in metrics
    assert "classdict_engine_calls_total" in metrics and "classdict_request_seconds" in metrics
    assert "/v2/translate" in ask(service, "/openapi.json")[1]["paths"]
    page = ask(service, "/docs")[1]
    assert "swagger-ui" in page and "//" not in "".join(re.findall(r'(?:src|href)="(.*?)"', page))
    maps = Path(f"/proc/{service.pid}/maps")
    assert not maps.exists() or "tensorflow" not in maps.read_text()


def test_any_other_address_needs_a_key(sample, classdict, monkeypatch):
    monkeypatch.delenv("CLASSDICT_API_KEY", raising=False)
    done = classdict("serve_translation", f"--work_dir={sample}", "--host=0.0.0.0", status=1)
    assert "needs a key" in done.stderr


def test_edits_a_broken_dictionary_a_dying_engine_and_sigterm(sample, tmp_path, write):
    (folder := tmp_path / "engine").mkdir()
    order(folder, flush="", crash="毒", slow="遅", load="1")
    work = shutil.copytree(sample, tmp_path / "work")
    dictionary = write("d.csv", "ja,en,class\nタイ,Thailand,country\n")
    flags = f"--translate_command={command(folder)}", f"--dictionary={dictionary}"
    with serving(work, *flags) as process, ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda n: english(process, f"タイへ{'あ' * n}"), range(40))
        assert list(answers) == [f"Thailand へ{'あ' * n}" for n in range(40)]
        assert (folder / "calls").read_text(encoding="utf-8").count("START") == 1

        write("d.csv", "ja,en,class\nタイ,Siam,country\n")
        eventually(lambda: english(process, "タイへ") == "Siam へ")
        write("d.csv", "ja,en,class\nタイ,Thai,no such class\n")
        eventually(lambda: "classdict_dictionary_stale 1" in ask(process, "/metrics")[1])
        lines = ["タイへ", "毒の秘密", "カナダへ"] * 3
        assert (
            list(pool.map(lambda line: english(process, line), lines))
            == ["Siam へ", 503, "Canada へ"] * 3
        )

        running = pool.submit(english, process, "遅いカナダ")
        eventually(lambda: "遅" in (folder / "calls").read_text(encoding="utf-8"))
        process.send_signal(signal.SIGTERM)
        assert running.result() == "遅い Canada" and process.wait(30) == 0
        log = process.log()
    assert "cannot be read" in log and "ended with status 1" in log and "秘密" not in log
    assert not (work / "translations.sqlite").exists()
