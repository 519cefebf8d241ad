"""The CTranslate2 engine: on a tiny model that is built here, and on a real one if it is there."""

import json
import random
import shutil
import subprocess
import sys
from contextlib import closing

import pytest
from tiny_models import PAIRS, build_model

from classdict_tf.api.running import run
from classdict_tf.api.translating import open_translator
from classdict_tf.engines.ctranslate2 import CTranslate2Engine
from classdict_tf.formats.records import read_names
from classdict_tf.text.spans import Span
from classdict_tf.translation.engine import Mark, Source
from classdict_tf.workflow.sample import SAMPLE_SETTINGS

ctranslate2 = pytest.importorskip("ctranslate2")
sentencepiece = pytest.importorskip("sentencepiece")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return build_model(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="module")
def day_one(neural, tmp_path_factory):
    folder = tmp_path_factory.mktemp("day one")
    names, text = folder / "names.csv", folder / "text.ja"
    names.write_text(
        "日本語,英語\n五十嵐,Igarashi\n陽菜,Hina\n鳥貴族,Torikizoku\n", encoding="utf-8"
    )
    text.write_text(
        "五十嵐さんは医者です。\n陽菜は五歳です。\n鳥貴族で会いましょう。\n", encoding="utf-8"
    )
    return run(folder / "work", ["dictionary"], names=names, text=text, ctranslate2_model=neural)


def test_it_gives_what_the_library_gives_with_scores_and_alternatives(tiny):
    source, target = (
        sentencepiece.SentencePieceProcessor(model_file=str(tiny / f"{side}.spm"))
        for side in ("source", "target")
    )
    lines = [pair.ja for pair in PAIRS[:5]]
    tokens = [[*source.encode(line, out_type=str), "</s>"] for line in lines]
    expected = ctranslate2.Translator(str(tiny)).translate_batch(
        tokens, num_hypotheses=2, max_decoding_length=100, return_scores=True, disable_unk=True
    )
    with closing(CTranslate2Engine(tiny)) as engine:
        found = engine.translate([Source(line, [Mark(Span(0, 1))]) for line in lines])
        assert engine.translate([Source("")])[0].text == ""
    for translation, result in zip(found, expected, strict=True):
        texts = [translation.text, translation.alternatives[0].text]
        decoded = [target.decode(hypothesis).replace("▁", " ") for hypothesis in result.hypotheses]
        assert list(map(str.split, texts)) == list(map(str.split, decoded))
        assert translation.score == pytest.approx(result.scores[0], abs=1e-3)
    assert len({translation.text for translation in found}) > 1


def test_an_engine_that_keeps_nothing_still_leaves_the_name_and_says_so(tiny, sample, classdict):
    flags = f"--work_dir={sample}", f"--ctranslate2_model={tiny}"
    done = classdict("translate", *flags, stdin="フィリピンから来ました。\n")
    assert "(the Philippines)" in done.stdout and "was lost by the engine" in done.stderr


@pytest.mark.parametrize("favourite", ["<unk>", "▁Stranger"])
def test_no_unknown_token_or_piece_marker_reaches_the_english(favourite, tmp_path):
    engine = CTranslate2Engine(build_model(tmp_path, favourite=favourite))
    (translation,) = engine.translate([Source("猫が好きです。")])
    assert translation.text and not set(translation.text) & set("⁇▁")
    assert "<unk>" not in translation.text


@pytest.mark.parametrize("positions", [0, 512])
@pytest.mark.parametrize("repeats", [300, 2000])
def test_a_sentence_that_is_too_long_fails_alone_and_is_not_cut(positions, repeats, tmp_path):
    engine = CTranslate2Engine(build_model(tmp_path, positions, "▁Stranger"))
    long, other = Source("猫が" * repeats), Source("猫が" * 100)
    found = engine.translate([other, long, other])
    assert [bool(translation.text) for translation in found] == [True, False, True]
    assert "tokens" in found[1].error


def test_day_one_places_the_users_names_and_no_others(day_one):
    assert {row.ja for row in read_names(day_one / "dictionary.tsv")} == {
        "五十嵐",
        "陽菜",
        "鳥貴族",
    }
    with open_translator(day_one.root) as translator:
        lines = ["五十嵐さんは医者です。", "陽菜は五歳です。"]
        texts = [result.text for result in translator.translate(lines)]
    assert texts == ["Igarashi is a doctor.", "Hina is five years old."]


def test_a_plain_sentence_is_translated_as_by_the_engine_alone(day_one, neural):
    plain = [p.ja for p in PAIRS if p.ja.count("。") == 1 and not any(c.isdigit() for c in p.ja)]
    lines = random.Random(1).sample([ja for ja in plain if ja.endswith("。")], 30)
    script = [sys.executable, neural / "translate.py", "--lines"]
    alone = subprocess.run(script, input="\n".join(lines), capture_output=True, encoding="utf-8")
    with open_translator(day_one.root, unlisted_names=False) as translator:
        ours = [next(translator.translate([line])).text for line in lines]
    assert ours == alone.stdout.splitlines()


def test_a_corpus_given_later_keeps_the_names_and_their_edits(day_one, write, tmp_path):
    work = shutil.copytree(day_one.root, tmp_path / "work")
    dictionary = work / "dictionary.tsv"
    dictionary.write_text(
        dictionary.read_text("utf-8").replace("\tHina\t", "\tHaruna\t", 1), "utf-8"
    )
    corpus = write("corpus.tsv", SAMPLE_SETTINGS["corpus"].read_bytes())
    run(work, ["dictionary"], corpus=corpus, epochs=1)
    assert {row.en for row in read_names(dictionary)} == {"Igarashi", "Haruna", "Torikizoku"}
    assert json.loads((work / "classdict.json").read_bytes())["settings"]["corpus"] == str(corpus)
