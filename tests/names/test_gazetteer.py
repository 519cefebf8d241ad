"""The gazetteer, and a user's newer copy of its names."""

import gzip
from concurrent.futures import ThreadPoolExecutor

import pytest

from classdict_tf.errors import InputError
from classdict_tf.names.gazetteer import Gazetteer, Listing, open_gazetteer

NEWER = """\
　？？？ /ENAMDICT - Japanese Proper Name Dictionary File/Created: 2026-01-01/
ゼレンスキー /(s) Zelenskyy/Zelensky/(wk) Zelenskyy (film)/
浅野 [あざの] /(p,s) Azano/
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_names_have_readings_types_and_english():
    assert open_gazetteer().names("浅野") == (
        Listing("あさの", frozenset({"place", "surname", "fem"}), ("Asano",)),
    )
    assert open_gazetteer().names("存在しない名前\ud800") == ()


def test_words_have_glosses_and_common_ones_come_first():
    first = open_gazetteer().words("日本")[0]
    assert (first.glosses, first.is_common) == (("Japan",), True)
    assert open_gazetteer().kanji_readings("習", "pinyin") == ["xi2"]


def test_threads_may_share_it():
    spellings = [first + second for first in "山川田中大小" for second in "山川田中本野"]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(Gazetteer().names, spellings)) == [*map(Gazetteer().names, spellings)]


@pytest.mark.parametrize("encoding", ["euc-jp", "utf-8", "utf-8-sig"])
def test_a_newer_copy_wins_where_it_has_the_spelling(write, cache, encoding):
    gazetteer = Gazetteer(write("enamdict.gz", gzip.compress(NEWER.encode(encoding))))
    assert [name.glosses[0] for name in gazetteer.names("浅野")] == ["Azano"]
    assert gazetteer.names("ゼレンスキー")[0] == Listing(
        "ゼレンスキー", frozenset({"surname"}), ("Zelenskyy", "Zelensky"), is_newer=True
    )
    assert gazetteer.names("翔太")
    assert len(list(cache.glob("classdict_tf/*"))) == 1


def test_a_newer_copy_needs_no_cache_folder(write, cache):
    cache.write_text("A file is in the way.")
    assert Gazetteer(write("enamdict", NEWER)).names("浅野")[0].reading == "あざの"


@pytest.mark.parametrize(("text", "cause"), [("ja\ten\n", ":1: is not a line"), ("", "no names")])
def test_another_file_is_refused_and_leaves_no_index(write, cache, text, cause):
    with pytest.raises(InputError, match=cause):
        Gazetteer(write("names.tsv", text))
    assert not list(cache.glob("classdict_tf/*"))
