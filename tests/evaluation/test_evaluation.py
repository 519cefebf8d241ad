import dataclasses
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import sacrebleu

from classdict_tf.api.evaluating import evaluate
from classdict_tf.api.translating import open_translator
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.material import Material
from classdict_tf.classifier.seeds import NameExample, Seeds
from classdict_tf.classifier.trainers import trainer_for
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.evaluation import conditions, protocol, rendering
from classdict_tf.evaluation.cross_validation import cross_validate
from classdict_tf.evaluation.report import verdicts
from classdict_tf.evaluation.translations import Translations
from classdict_tf.formats.encodings import read_lines
from classdict_tf.formats.records import (
    Example,
    Pair,
    read_classes,
    read_examples,
    read_names,
    write_examples,
)
from classdict_tf.metrics.bootstrap import mean_interval
from classdict_tf.settings import Settings
from classdict_tf.text.matching import locate
from classdict_tf.workflow.sample import SAMPLE_SETTINGS


def example(ja, en, name_ja, name_en):
    return Example(ja, en, locate(name_ja, ja), name_en)


@pytest.fixture(scope="module")
def evaluated(sample, tmp_path_factory):
    """The sample, evaluated on a third of its names."""
    work = Path(shutil.copytree(sample, tmp_path_factory.mktemp("evaluated") / "work"))
    names = sorted(name.ja for name in read_names(sample / "extracted_names.tsv"))[::3]
    examples = [e for e in read_examples(sample / "examples.tsv") if e.name_ja in names]
    classes = ["food" if e.name_en.islower() else "landmark" for e in examples]
    write_examples(
        work.parent / "given.tsv",
        (dataclasses.replace(e, manual_class=c) for e, c in zip(examples, classes, strict=True)),
    )
    evaluate(work, **SAMPLE_SETTINGS, examples=work.parent / "given.tsv", folds=3, epochs=4)
    return work


def test_the_report_has_every_condition(evaluated):
    report = json.loads((evaluated / "report.json").read_bytes())
    scores = report["conditions"]
    assert list(scores) == list(conditions.DESCRIPTIONS)
    assert (
        scores["no_dictionary"]["name_accuracy"] == 0 and scores["classdict"]["name_accuracy"] == 1
    )
    assert scores["manual"]["agreement"] == 1 and scores["uniform"]["ribes_deviation"] > 0
    assert scores["uniform"]["ribes"] < scores["classdict"]["ribes"] <= scores["oracle"]["ribes"]
    lead = report["differences"]["classdict-manual"]
    assert lead["mean"] == pytest.approx(scores["classdict"]["ribes"] - scores["manual"]["ribes"])
    assert lead["low"] <= lead["mean"] <= lead["high"]

    made = Translations.load(evaluated / "evaluation" / "translations.json")
    (pasted,), _, _ = json.loads((evaluated / "evaluation" / "conditions.json").read_bytes())[
        "pasted"
    ]
    texts = [output[0].lower() for output in pasted], [[e.en.lower() for e in made.examples]]
    assert scores["pasted"]["chrf"] == pytest.approx(sacrebleu.corpus_chrf(*texts).score)


def test_the_verdict_names_a_simpler_rival_that_does_as_well(evaluated):
    report = json.loads((evaluated / "report.json").read_bytes())
    assert report["conditions"]["classdict_one_call"]["calls_per_line"] <= 1.1
    assert report["conditions"]["classdict"]["junk_lines"] == 0
    for rival, low in {"inline": 0.01, "pasted": -0.01, "best_single_class": 0.01}.items():
        report["differences"][f"classdict-{rival}"]["low"] = low
    assert "A simpler method does as well in RIBES, to within the noise: pasted." in verdicts(
        report
    )


def test_conditions_are_what_translate_gives(evaluated):
    folder = evaluated / "evaluation"
    (outputs,), _, _ = json.loads((folder / "conditions.json").read_bytes())["manual"]
    examples = read_examples(folder / "evaluated.tsv")
    with open_translator(folder, False) as translator:
        jobs = ((e.ja, Dictionary([Entry(e.name_ja, e.name_en, e.manual_class)])) for e in examples)
        assert [r.text for r in translator.translate_each(jobs)] == [o[0] for o in outputs]


def test_an_extracted_name_takes_no_article_from_its_references():
    pairs = [Pair("ルーブルへ。", "To the Louvre."), Pair("パリへ。", "To Paris.")] + [
        Pair("はい。", "Yes.")
    ] * 20
    examples = [
        example(*pairs[0], "ルーブル", "the Louvre"),
        example(*pairs[1], "パリ", "the Paris"),
    ]
    (chosen,) = protocol.choose_evaluated(ParallelCorpus.of(pairs), examples, [], seed=1)
    assert chosen.name_en in ("Louvre", "Paris")


def test_it_keeps_apart_and_translates_once(evaluated, sample, messages):
    for name in ("dictionary.tsv", "examples.tsv", "mt/moses.ini"):
        assert (evaluated / name).read_bytes() == (sample / name).read_bytes()
    states = (json.loads((root / "classdict.json").read_bytes()) for root in (evaluated, sample))
    assert len({json.dumps([state["settings"], state["stages"]]) for state in states}) == 1
    assert evaluate(evaluated)["folds"] == 3
    assert messages.messages == ["report: up to date"]


def test_the_engine_and_the_extras_hold_no_evaluated_name(evaluated):
    folder = evaluated / "evaluation"
    names = {e.name_ja for e in read_examples(folder / "evaluated.tsv")}
    phrases = {
        line.split(" ||| ")[0].replace(" ", "")
        for line in read_lines(folder / "mt/phrase-table.gz")
    }
    extras = read_examples(folder / "extras.tsv")
    assert "ホテル" in phrases and not names & phrases
    assert len(extras) > 100 and not names & {e.name_ja for e in extras}


def test_what_touches_an_evaluated_name():
    evaluated = [
        example("京都へ行く。", "I go to Kyoto.", "京都", "Kyoto"),
        example("ﾊﾟﾘだ。", "Paris.", "ﾊﾟﾘ", "Paris"),
    ]
    pairs = {
        Pair("京都駅だ。", "A station."): True,
        Pair("パリへ。", "There."): True,
        Pair("都へ行く。", "i go to kyoto."): True,
        Pair("東京都だ。", "Tokyo."): False,
    }
    assert protocol.touched_by(ParallelCorpus.of(list(pairs)), evaluated).tolist() == list(
        pairs.values()
    )
    candidates = [
        example("トムは京都だ。", "Tom is there.", "トム", "Tom"),
        example("巴里だ。", "It is PARIS.", "巴里", "PARIS"),
        example("トムだ。", "It is Tom.", "トム", "Tom"),
    ]
    assert protocol.choose_extras(candidates, evaluated, 9, seed=1) == candidates[2:]


def test_a_names_examples_share_a_fold():
    groups = np.random.default_rng(0).permutation(np.arange(200) % 40)
    folds = protocol.assign_folds(groups, 10, seed=1)
    assert len(set(zip(groups, folds, strict=True))) == 40 and set(np.bincount(folds)) == {20}


@pytest.mark.parametrize("model", ["paper", "classdict"])
def test_a_folds_own_scores_cannot_change_its_classes(evaluated, model):
    made = Translations.load(evaluated / "evaluation" / "translations.json")
    folds = protocol.assign_folds(protocol.groups_of(made.examples), 2, seed=1)
    shop = np.eye(14)[11].tolist()
    altered = [
        row._replace(label=11, best=list(map(bool, shop)), scores=shop, overlaps=shop)
        if fold
        else row
        for row, fold in zip(made.evaluated, folds, strict=True)
    ]

    def confidences(rows):
        embeddings = Embeddings.load(evaluated / "embeddings")
        settings = Settings().changed({"model": model, "filters": 8, "epochs": 1})
        seeds = Seeds([NameExample("宿", "", (0,)), NameExample("店", "", (11,))], [])
        trainer = trainer_for(read_classes(), embeddings, settings, 1, lambda: Material(seeds))
        return np.array(cross_validate(trainer, rows, folds).confidences)

    changed = confidences(made.evaluated) != confidences(altered)
    assert changed[folds == 0].any() and not changed[folds == 1].any()
    singles = conditions.choices(
        dataclasses.replace(made, evaluated=altered),
        [c.name for c in read_classes()],
        [folds],
        {},
        1,
    )
    assert np.array_equal(np.equal(singles["best_single_class"][0].per_name, 11), folds == 0)


def test_the_interval_is_over_names_not_sentences():
    values = np.random.default_rng(0).normal(size=400)
    _, low, high = mean_interval(np.repeat(values, 25), np.repeat(np.arange(400), 25))
    assert high - low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.1)


def test_the_page_is_self_contained_and_text_stays_text(evaluated):
    report = json.loads((evaluated / "report.json").read_bytes())
    report["helped"][0]["reference"] = "<script>x</script> &amp; {{ 1 }} 😀"
    page = rendering.page(report)
    assert "&lt;script&gt;x&lt;/script&gt; &amp;amp; {{ 1 }} 😀" in page
    assert "<svg" in page and not any(word in page for word in ("<script", "src=", "href=", "url("))
