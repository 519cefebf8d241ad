"""Names that the dictionary lacks, on their way through an engine."""

import threading
from dataclasses import replace

import pytest

from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.formats.records import read_classes
from classdict_tf.lexicon.word_classes import StandIn, WordClass
from classdict_tf.settings import Naming, Translating
from classdict_tf.translation.engine import Translation
from classdict_tf.translation.results import Method
from classdict_tf.translation.strategy import strategy_for
from classdict_tf.translation.translator import Translator

WORDS = {
    "さん": "",
    "が来た。": " came.",
    "が帰った。": " left.",
    "に住む。": " is home.",
    "田中": "Tanaka",
    "太郎": "Taro",
    "ボストン": "Boston",
    "日本": "Japan",
    "五十嵐": "The storm",
}


class WordForWord:
    def __init__(self, **more):
        self.words, self.sent = more | WORDS, []

    def translate(self, sources):
        self.sent += [source.text for source in sources]
        return [Translation(self._english(source.text)) for source in sources]

    def _english(self, text):
        for ja, en in self.words.items():
            text = text.replace(ja, en)
        return text


def translate(lines, entries=(), engine=None, classes=None, naming=Naming(), **settings):
    engine = engine or WordForWord()
    strategy = strategy_for(engine, Translating(**settings), naming)
    strategy = replace(strategy, plan=settings.get("plan", strategy.plan))
    translator = Translator(engine, classes or read_classes(), Dictionary(entries), strategy)
    return list(translator.translate(lines))


def test_a_parts_english_does_not_pass_for_a_usual_name():
    (result,) = translate(["中国地方に住む。"], engine=WordForWord(中国地方="China"))
    assert result.text == "The Chugoku region is home."


def test_no_guess_goes_into_a_compound_that_means_something_else():
    assert not any(result.names for result in translate(["伊勢海老が来た。", "ローマ法王が来た。"]))


@pytest.mark.parametrize("entries", [[], [Entry("三千院", "Sanzenin Temple", "attraction")]])
def test_the_numeral_in_a_name_is_no_number(entries):
    (result,) = translate(["三千院に住む。"], entries)
    assert result.text == "Sanzenin Temple is home."


def test_the_numeral_in_a_titled_name_is_no_number():
    (result,) = translate(["三百田さんが来た。"])
    assert "Sanbyakuda" in result.text
    assert "300" not in result.text


@pytest.mark.parametrize("line", ["四十万君に貸した。", "十三選手が来た。", "五十一議員が来た。"])
def test_a_number_before_a_title_is_no_name(line):
    (result,) = translate([line])
    assert not result.names


def test_a_plausible_english_is_left_alone_and_costs_one_call():
    (result,) = translate(["日本に住む。"])
    assert (result.text, result.calls) == ("Japan is home.", 1)
    assert [(n.entry.is_listed, n.method) for n in result.names] == [(False, Method.ITSELF)]


@pytest.mark.parametrize("calls", [0, 1])
def test_the_guess_replaces_an_english_that_is_not(calls):
    assert translate(["五十嵐さんが来た。"], calls_per_line=calls)[0].text == "Igarashi came."


def test_nothing_is_guessed_when_it_is_switched_off():
    (result,) = translate(["五十嵐さんが来た。"], naming=Naming(unlisted_names=False))
    assert (result.text, list(result.names)) == ("The storm came.", [])


def test_a_listed_entry_wins_and_one_that_is_switched_off_stops_the_guess():
    entry = Entry("五十嵐", "Ikarashi", "japanese_last_name")
    assert translate(["五十嵐さんが来た。"], [entry])[0].text == "Ikarashi came."
    entry = Entry("五十嵐", "Ikarashi", "japanese_last_name", is_enabled=False)
    assert translate(["五十嵐さんが来た。"], [entry])[0].text == "The storm came."


def test_an_entry_that_is_switched_off_stops_no_guess_of_a_longer_word():
    entry = Entry("嵐", "Arashi", "other", is_enabled=False)
    assert translate(["五十嵐さんが来た。"], [entry])[0].text == "Igarashi came."


def test_a_listed_surname_gets_its_unlisted_given_name():
    entry = Entry("山田", "Yamata", "japanese_last_name")
    assert translate(["山田健太さんが来た。"], [entry])[0].text == "Kenta Yamata came."


def test_a_person_keeps_one_english_through_a_document():
    engine = WordForWord(**{"東海林さんが来": "Tokairinが来", "東海林さんが帰": "Shojiが帰"})
    lines = ["東海林さんが来た。", "東海林さんが帰った。", "東海林さんに住む。"]
    assert [result.text for result in translate(lines, engine=engine)] == [
        "Tokairin came.",
        "Tokairin left.",
        "Tokairin is home.",
    ]


def test_the_first_line_settles_it_even_if_its_call_returns_last():
    class SecondFirst:
        threads, batch_size, answered = 2, 1, threading.Event()

        def translate(self, sources):
            if "来" in sources[0].text:
                self.answered.wait(5)
                return [Translation("Tokairin came.")]
            self.answered.set()
            return [Translation("Shoji left.")]

    results = translate(["東海林さんが来た。", "東海林さんが帰った。"], engine=SecondFirst())
    assert [result.text for result in results] == ["Tokairin came.", "Tokairin left."]


@pytest.mark.parametrize("plan", ["stand_ins", "as_written"])
def test_settling_a_guess_leaves_another_persons_name_alone(plan):
    engine = WordForWord(東海林="Shoji", 庄司="Tokairin", と=" and ")
    lines = ["東海林さんが来た。", "東海林さんと庄司さんが帰った。"]
    entry = Entry("庄司", "Tokairin", "japanese_last_name")
    assert translate(lines, [entry], engine, plan=plan)[1].text == "Shoji and Tokairin left."


@pytest.mark.parametrize("english", ["Yamada Taro", "Tarō Yamada"])
def test_as_written_keeps_the_engines_form_of_a_guess(english):
    engine = WordForWord(山田太郎=english)
    (result,) = translate(["山田太郎さんが来た。"], engine=engine, plan="as_written")
    assert result.text == f"{english} came."


def test_as_written_keeps_the_engines_first_form_through_a_document():
    engine = WordForWord(**{"東海林さんが来": "Tokairinが来", "東海林さんが帰": "Shojiが帰"})
    lines = ["東海林さんが来た。", "東海林さんが帰った。"]
    results = translate(lines, engine=engine, plan="as_written")
    assert [result.text for result in results] == ["Tokairin came.", "Tokairin left."]


@pytest.mark.parametrize(
    ("name", "english"), [("大阪", "I went (Osaka)."), ("三井ガーデンホテル", "I went.")]
)
def test_a_lost_guess_is_reported_but_appended_only_if_it_is_likely(name, english):
    class Forgetful:
        def translate(self, sources):
            return [Translation("I went.") for _ in sources]

    (result,) = translate([f"{name}に行った。"], engine=Forgetful())
    assert (result.text, [problem.kind for problem in result.problems]) == (english, ["name"])


def test_a_guess_gets_one_of_the_users_own_classes():
    classes = [WordClass("place", (StandIn("ボストン", "Boston"),))]
    (result,) = translate(["横浜に住む。"], classes=classes)
    assert (result.text, result.names[0].entry.word_class) == ("Yokohama is home.", "place")


def test_a_place_gets_a_stand_in_of_its_own_kind_if_one_was_fitted():
    classes = [*read_classes(), WordClass("(island)", (StandIn("無人島", "islet"),))]
    engine = WordForWord(無人島に住む="I live on the islet")
    entry = Entry("淡路島", "Awaji Island", "landmark")
    (result,) = translate(["淡路島に住む"], [entry], engine, classes, calls_per_line=1)
    assert result.text == "I live on Awaji Island"


def test_titles_are_given_only_where_they_are_known_to_fit():
    results = translate(["五十嵐様が来た。", "美咲ちゃんが来た。"], honorifics="title")
    assert [result.text.split()[0] for result in results] == ["Igarashi-sama", "Misaki"]
