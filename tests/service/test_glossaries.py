"""Customers' glossaries, through DeepL's own client."""

import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from engines.test_command import command, order
from served import ask, eventually, serving

pytest.importorskip("fastapi_offline")
deepl = pytest.importorskip("deepl")

from classdict_tf.dictionary.lookup import Dictionary  # noqa: E402
from classdict_tf.editing.verdict import Verdict  # noqa: E402
from classdict_tf.service import glossary_store, glossary_terms  # noqa: E402
from classdict_tf.service.deepl_api import Entries  # noqa: E402
from classdict_tf.service.glossaries import Glossaries  # noqa: E402
from classdict_tf.service.refusals import Refusal  # noqa: E402

LINE = "雪見堂からタイへ"


@pytest.fixture(scope="module")
def start(sample, tmp_path_factory):
    order(engine := tmp_path_factory.mktemp("engine"), flush="")

    def started(folder):
        (folder / "keys").write_text("Ann\tkey one\r\nAnn\tnew key\nBob\tkey two\n")
        (folder / "d.csv").write_text("ja,en,class\nタイ,Thailand,country\n", encoding="utf-8")
        files = {"key_file": "keys", "dictionary": "d.csv", "glossary_file": "glossaries"}
        flags = [f"--{flag}={folder / name}" for flag, name in files.items()]
        engine_flags = f"--translate_command={command(engine)}", "--nounlisted_names"
        return serving(sample, *engine_flags, *flags)

    return started


@pytest.fixture(scope="module")
def service(start, tmp_path_factory):
    with start(folder := tmp_path_factory.mktemp("service")) as process:
        process.folder = folder
        yield process


@pytest.fixture(autouse=True)
def direct(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def client_of(process, key="key one"):
    return deepl.DeepLClient(key, server_url=process.url)


def english(client, glossary, line=LINE):
    answer = client.translate_text(line, source_lang="JA", target_lang="EN-US", glossary=glossary)
    return answer.text.replace(" ", "")


def dictionary(entries):
    return deepl.api_data.MultilingualGlossaryDictionaryEntries("ja", "en", entries)


def test_version_2(service):
    client = client_of(service)
    made = client.create_glossary("shops", "JA", "EN", {"雪見堂": "Yukimido", "予約": "booking"})
    assert made.ready and made.entry_count == 2
    assert english(client, made) == "YukimidoからThailandへ"
    assert english(client, made, "予約を変えます").lower() == "bookingを変えます"
    assert client.get_glossary_entries(made) == {"雪見堂": "Yukimido", "予約": "booking"}
    assert client.get_glossary(made.glossary_id).creation_time == made.creation_time
    assert "shops" in [glossary.name for glossary in client.list_glossaries()]
    client.delete_glossary(made)
    with pytest.raises(deepl.DeepLException, match="not found"):
        english(client, made)
    assert "雪見堂".encode() not in (service.folder / "glossaries").read_bytes()


def test_version_3_and_each_change_is_in_use_at_once(service):
    client = client_of(service)
    made = client.create_multilingual_glossary_from_csv("a", "ja", "en", '雪見堂,"Yukimi, Inc"')
    assert english(client, made) == "Yukimi,IncからThailandへ"
    client.update_multilingual_glossary_dictionary(made, dictionary({"タイ": "Siam"}))
    assert english(client, made) == "Yukimi,IncからSiamへ"
    assert client.update_multilingual_glossary_name(made, "b").dictionaries[0].entry_count == 2
    client.replace_multilingual_glossary_dictionary(made, dictionary({"雪見堂": "Snowview"}))
    assert english(client, made) == "SnowviewからThailandへ"
    (entries,) = client.get_multilingual_glossary_entries(made, "ja", "en").dictionaries
    assert entries.entries == "雪見堂\tSnowview"
    client.delete_multilingual_glossary_dictionary(made, source_lang="ja", target_lang="en")
    assert client.get_multilingual_glossary(made.glossary_id).dictionaries == []
    with pytest.raises(deepl.DeepLException, match="no dictionary"):
        english(client, made)
    client.delete_multilingual_glossary(made)
    assert "b" not in [glossary.name for glossary in client.list_multilingual_glossaries()]


def test_entries_get_classes_and_several_glossaries_apply(service):
    client = client_of(service)
    first = client.create_glossary("a", "ja", "en", {"五十嵐": "Igarashi", "雪見堂": "First"})
    second = client.create_glossary("b", "ja", "en", {"ペルー": "Peru", "雪見堂": "Second"})
    ids, text = [first.glossary_id, second.glossary_id], ["五十嵐さんはペルーの雪見堂へ"]
    answer = ask(service, "/explain", key="key one", text=text, glossary_ids=ids)[1]
    classes = {entry["en"]: entry["class"] for entry in answer["explanations"][0][0]["entries"]}
    assert set(classes) == {"Igarashi", "Peru", "First"}
    assert (classes["Igarashi"], classes["Peru"]) == ("japanese_last_name", "country")


def test_no_entry_reaches_another_glossary_or_customer(service):
    ann, bob = client_of(service, "new key"), client_of(service, "key two")
    made = [ann.create_glossary("x", "ja", "en", {"雪見堂": f"Shop{name}"}) for name in "AB"]
    with ThreadPoolExecutor(6) as pool:
        answers = pool.map(lambda g: english(client_of(service), g, "雪見堂へ"), [*made, None] * 10)
        assert list(answers) == ["ShopAへ", "ShopBへ", "雪見堂へ"] * 10
    assert bob.list_glossaries() == []
    for attempt in (bob.get_glossary_entries, bob.delete_glossary, lambda g: english(bob, g)):
        with pytest.raises(deepl.DeepLException, match="not found"):
            attempt(made[0])


def test_a_glossary_survives_a_kill_and_follows_the_dictionary(start, tmp_path):
    with start(tmp_path) as process:
        assert client_of(process).list_glossaries() == [] and not (tmp_path / "glossaries").exists()
        made = client_of(process).create_glossary("a", "ja", "en", {"雪見堂": "Yukimido"})
    assert stat.S_IMODE((tmp_path / "glossaries").stat().st_mode) == 0o600
    with start(tmp_path) as process:
        assert english(client_of(process), made) == "YukimidoからThailandへ"
        (tmp_path / "d.csv").write_text("ja,en,class\nタイ,Siam,country\n", encoding="utf-8")
        eventually(lambda: english(client_of(process), made) == "YukimidoからSiamへ")


def pairs(text, kind):
    given = Entries(source_lang="ja", target_lang="en", entries=text, entries_format=kind)
    return glossary_terms.read_pairs(given)


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("tsv", '\ufeff犬\t"Dog"\r\n\r\n 猫 \tCat\t\r\n'),
        ("csv", '犬,"""Dog""",ja,en-US\r猫,Chat,ja,fr\r猫,Cat,,\r'),
    ],
)
def test_entries_as_they_are_saved(kind, text):
    assert pairs(text, kind) == {"犬": '"Dog"', "猫": "Cat"}


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("csv", "犬,Dog\n王都,Lumina, the Royal Capital", "line 2"),
        ("csv", "王都,Lumina, the city, a capital", "more than two terms"),
        ("csv", '犬,"Dog\n猫,Cat', "cannot be read"),
        ("tsv", "犬,Dog", "two terms"),
        ("tsv", "犬\t ", "empty term"),
        ("tsv", "犬\tDog\n犬\tHound", "line 2 repeats"),
        ("tsv", "犬\tD\x01og", "control character"),
        ("tsv", f"{'犬' * 342}\tDog", "1,024 bytes"),
        ("tsv", "Dog\t犬", "first column"),
        ("tsv", "\n", "no entries"),
    ],
)
def test_no_entry_is_cut_or_dropped_in_silence(kind, text, message):
    with pytest.raises(Refusal, match=message):
        pairs(text, kind)


def classify(names):
    return [Verdict("shop", 1.0, "", 0, "", "")] * len(names)


def test_the_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(glossary_store, "MAX_GLOSSARIES", 5)
    glossaries = Glossaries(glossary_store.GlossaryStore(tmp_path / "g"), classify, 3000)
    with pytest.raises(Refusal, match="20,000 entries"):
        glossaries.create("", "a", {f"店{number}": "Shop" for number in range(20_001)})
    ids, base = [glossaries.create("", "a", {"店": f"S{n}"}).id for n in range(5)], Dictionary()
    with pytest.raises(Refusal, match="Too many glossaries"):
        glossaries.create("", "a", {"店": "Shop"})
    for number, id in [*enumerate(ids)] * 2:
        assert [entry.en for entry in glossaries.on_top_of(base, "", [id]).entries] == [
            f"S{number}"
        ]
        assert 0 < glossaries.size <= 3000


def test_a_burst_of_requests_shares_one_copy_of_a_glossary(tmp_path):
    glossaries = Glossaries(glossary_store.GlossaryStore(tmp_path / "g"), classify, 1 << 30)
    glossary = glossaries.create("", "a", {f"店{number}": "Shop" for number in range(2000)})
    base = Dictionary()
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda _: glossaries.on_top_of(base, "", [glossary.id]), range(8)))
    assert len(set(map(id, found))) == 1
