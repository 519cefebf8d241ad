"""Fitting stand-ins to an engine, and the table that results."""

import re

import pytest

from classdict_tf.api.running import run
from classdict_tf.errors import InputError
from classdict_tf.formats.records import Name, read_classes
from classdict_tf.lexicon.word_classes import StandIn, WordClass
from classdict_tf.translation.engine import Translation
from classdict_tf.translation.fitting import fit_stand_ins
from classdict_tf.translation.stand_ins import candidate_pool
from classdict_tf.translation.wrappers import complete
from classdict_tf.workflow.stages.stand_in_stage import fitted_classes

CLASSES = read_classes()


class Glossing:
    """Knows every candidate, except as `quirks` say."""

    def __init__(self, **quirks):
        self.words = {s.ja: s.en for group in candidate_pool().values() for s in group} | quirks
        self.known = re.compile("|".join(sorted(self.words, key=len, reverse=True)))
        self.calls = 0

    def translate(self, sources):
        self.calls += len(sources)
        return [Translation(self.gloss(source)) for source in sources]

    def gloss(self, source):
        word = source.marks[0].span.of(source.text) if source.marks else ""
        return f"we saw {self.words.get(word, word)} there"


def fit(engine, classes=CLASSES, names=(), are_users=False):
    table = {}
    for row in fit_stand_ins(complete(engine), classes, names, are_users):
        table.setdefault(row.word_class, []).append(row.stand_in.ja)
    return table


def test_a_stand_in_that_is_lost_or_brings_words_gives_way():
    engine = Glossing(
        田中="it",
        ジャズ="them play some live jazz music loudly",
        Zqbbbb="Zqubbbb",
        カナダ="Canadian",
    )
    table = fit(engine)
    assert "田中" not in table["japanese_last_name"] and "カナダ" not in table["country"]
    assert table["other"][0] == "音楽" and "Zqbbbb" not in table["(placeholder)"]
    assert table["food"][:3] == ["ピザ", "チーズ", "寿司"]  # Good ones keep their order.
    assert engine.calls <= 5000


def test_a_class_borrows_from_its_family_and_from_the_corpus():
    lost = {s.ja: "" for s in candidate_pool()["japanese_last_name"]}
    table = fit(Glossing(**lost, 木村="Kimura"), names=[Name("木村", "Kimura")])
    assert table["japanese_last_name"][:2] == ["木村", "トム"]


def test_the_users_own_stand_ins_stay_first_within_the_limit_on_calls():
    classes = [WordClass(f"c{n}", (StandIn(f"寺{n}", f"temple{n}"),)) for n in range(199)]
    classes.append(WordClass("person", (StandIn("田中", "Tanaka"),)))
    engine = Glossing(田中="it")
    table = fit(engine, classes, are_users=True)
    assert table["person"][:2] == ["田中", "鈴木"] and table["c7"][0] == "寺7"
    assert engine.calls <= 5000


def test_the_table_can_be_edited_and_the_edit_survives_a_new_engine(tmp_path):
    work = run(tmp_path, ["stand_ins"], engine=Glossing())
    table = work / "stand_ins.tsv"
    text = table.read_text(encoding="utf-8")
    assert "food\tピザ\tpizza\t\t1.00\t1.00\n" in text
    table.write_text(text.replace("ピザ\tpizza", "うどん\tudon"), encoding="utf-8")

    class Other(Glossing):
        identity = "other"

    work = run(tmp_path, ["stand_ins"], engine=Other(カナダ=""))
    first = {c.name: c.stand_ins[0].ja for c in fitted_classes(work)}
    assert (first["food"], first["country"]) == ("うどん", "ドイツ")

    table.write_text(text.replace("food\tピザ", "fod\tピザ"), encoding="utf-8")
    with pytest.raises(InputError, match="there is no class 'fod'"):
        fitted_classes(work)


def test_the_papers_stand_ins_can_stay_fixed(tmp_path):
    work = run(tmp_path, ["stand_ins"], engine=Glossing(田中=""), fit_stand_ins=False)
    assert [c.stand_ins for c in fitted_classes(work)[:14]] == [c.stand_ins for c in CLASSES]
