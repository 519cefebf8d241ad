"""Class-based translation, over engines that misbehave in known ways."""

import math
import random
import re

import pytest

from classdict_tf.api.translating import open_translator
from classdict_tf.corpus.occurrences import Attestation
from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.formats.records import read_classes
from classdict_tf.lexicon.word_classes import StandIn, WordClass
from classdict_tf.text.english import find_phrase
from classdict_tf.text.spans import Span
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.choosing import Hypothesis, most_agreed
from classdict_tf.translation.engine import Translation
from classdict_tf.translation.results import Method
from classdict_tf.translation.stand_ins import candidate_pool
from classdict_tf.translation.strategy import Strategy
from classdict_tf.translation.translator import Translator

CLASSES = read_classes()
ENTRIES = [
    Entry("タイ", "Thailand", "country"),
    Entry("ペルー", "Peru", "country"),
    Entry("スロベニア", "Slovenia", "country"),
    Entry("オランダ", "the Netherlands", "country"),
    Entry("五十嵐", "Igarashi", "foreign_last_name"),
    Entry("裕子", "Yuko", "japanese_first_name", "female"),
    Entry("エマ", "Emma", "landmark", "female"),
    Entry("ビートルズ", "the Beatles", "organization", "plural"),
    Entry("マクドナルド", "McDonald's", "shop"),
    Entry("ルーブル", "the Louvre", "attraction"),
    Entry("嵯峨", "Saga Station", "building"),
    Entry("毛利家", "Mori clan", "organization"),
    Entry("鴨川", "Kamo River", "landmark"),
    Entry("アイフォン", "iPhone", "souvenir"),
    Entry("フランス", "France", "country", corpus=Attestation(9, 0.4)),
    Entry("たこ焼き", "takoyaki", "food"),
]


class Scripted:
    """Answers from a table, with no alignment. A made-up word is written X there."""

    threads = 1
    translations_compared = 1

    def __init__(self, answers):
        self.answers = answers

    def translate(self, sources):
        return [Translation(self.answer(source.text)) for source in sources]

    def answer(self, text):
        made_up = re.search("|".join(s.ja for s in candidate_pool()["(placeholder)"]), text)
        word = made_up[0] if made_up else "X"
        return self.answers.get(text.replace(word, "X"), "Nothing.").replace("X", word)


def translate(text, engine, classes=CLASSES, strategy=None):
    (result,) = Translator(engine, classes, Dictionary(ENTRIES), strategy).translate([text])
    return result.text, [name.method for name in result.names]


@pytest.mark.parametrize(
    ("text", "sent", "answer", "expected"),
    [
        # Invented titles.
        ("五十嵐さんが来た。", "スミスが来た。", "Mr. Smith came.", "Igarashi came."),
        ("五十嵐に会う。", "スミスに会う。", "I meet Miss Smith.", "I meet Igarashi."),
        ("五十嵐に会う。", "スミスに会う。", "Mrs. met Smith.", "Met Igarashi."),
        ("五十嵐夫人だ。", "メアリーだ。", "It is Miss Mary.", "It is Mrs. Igarashi."),
        ("五十嵐博士だ。", "スミスだ。", "It is Smith.", "It is Dr. Igarashi."),
        ("五十嵐夫妻だ。", "学生たちだ。", "It is the students.", "It is Mr. and Mrs. Igarashi."),
        ("五十嵐が恋しい。", "スミスが恋しい。", "I miss Smith.", "I miss Igarashi."),
        # The stand-in's own gloss.
        ("たこ焼きだ。", "ピザだ。", 'It is "pizza" (a flat bread).', 'It is "takoyaki".'),
        ("たこ焼き（小）だ。", "ピザ（小）だ。", "It is pizza (small).", "It is takoyaki (small)."),
        # A reading goes with its name, and an aside stays.
        ("五十嵐（いがらし）さんだ。", "スミスだ。", "It is Smith.", "It is Igarashi."),
        ("嵯峨駅 (さがえき) へ。", "図書館 へ。", "To the library.", "To Saga Station."),
        (
            "五十嵐（おとうと）だ。",
            "スミス（おとうと）だ。",
            "Smith (brother).",
            "Igarashi (brother).",
        ),
        # Articles.
        ("毛利家へ。", "会社へ。", "To the company.", "To the Mori clan."),
        ("毛利家へ。", "会社へ。", "To my company.", "To my Mori clan."),
        ("鴨川へ。", "ボストンへ。", "To the Boston.", "To the Kamo River."),
        ("嵯峨へ。", "図書館へ。", "To the library.", "To Saga Station."),
        ("マクドナルドへ。", "スーパーへ。", "Go to the supermarket.", "Go to McDonald's."),
        ("マクドナルドの前。", "スーパーの前。", "A supermarket's front.", "McDonald's front."),
        ("ルーブルは大きい。", "動物園は大きい。", "The zoo is big.", "The Louvre is big."),
        ("ルーブルへ。", "動物園へ。", "To a zoo.", "To the Louvre."),
        ("このルーブル。", "この動物園。", "This zoo.", "This Louvre."),
        ("有名なルーブル。", "有名な動物園。", "The famous zoo.", "The famous Louvre."),
        ("オランダへ。", "カナダへ。", "It's Canada.", "It's the Netherlands."),
        ("オランダの町。", "カナダの町。", "Canada's towns.", "The Netherlands' towns."),
        ("オランダは国だ。", "カナダは国だ。", "Canada's a land.", "The Netherlands's a land."),
        ("ビートルズの歌。", "学生たちの歌。", "The students's song.", "The Beatles' song."),
        ("タイのチーム。", "カナダのチーム。", "The Canada team won.", "The Thailand team won."),
        ("パリのルーブル。", "パリの動物園。", "Paris's zoo.", "Paris's Louvre."),
        # Pronouns and number.
        (
            "裕子は母より高い。",
            "花子は母より高い。",
            "Hanako beats his mother.",
            "Yuko beats her mother.",
        ),
        ("裕子は彼の母だ。", "花子は彼の母だ。", "Hanako is his mother.", "Yuko is his mother."),
        ("エマは来る。", "メアリーは来る。", "Mary comes.", "Emma comes."),
        ("ビートルズは来る。", "学生たちは来る。", "The students are in.", "The Beatles are in."),
        (
            "裕子は聞いた。",
            "花子は聞いた。",
            "Hanako asked the boy his name.",
            "Yuko asked the boy his name.",
        ),
        (
            "裕子は祝う。",
            "花子は祝う。",
            "Hanako saw her parents on their day.",
            "Yuko saw her parents on their day.",
        ),
        (
            "裕子は少年の母に会う。",
            "花子は少年の母に会う。",
            "Hanako meets his mother.",
            "Yuko meets his mother.",
        ),
        ("裕子は見た。", "花子は見た。", "Hanako saw himself.", "Yuko saw herself."),
        (
            "裕子は見た。",
            "花子は見た。",
            "Hanako saw Ken hurt himself.",
            "Yuko saw Ken hurt himself.",
        ),
        # Suffixes.
        ("私はタイ人です。", "私はタイ人です。", "I'm Thai.", "I'm Thai."),
        ("私はタイ人です。", "私はX人です。", "I'm X.", "I'm Thai."),
        ("タイ人の友達だ。", "X人の友達だ。", "He is an X friend.", "He is a Thai friend."),
        ("オランダ語を話す。", "X語を話す。", "I speak X.", "I speak Dutch."),
        ("スロベニア人だ。", "スロベニア人だ。", "He is Slovenian.", "He is Slovenian."),
        ("スロベニア人だ。", "X出身の人だ。", "He is from X.", "He is from Slovenia."),
        ("嵯峨駅へ。", "図書館へ。", "To the library.", "To Saga Station."),
        ("嵯峨へ。", "図書館へ。", "To the library station.", "To Saga Station."),
        # Case.
        ("アイフォンだ。", "人形だ。", "Doll it is.", "iPhone it is."),
        ("たこ焼きだ。", "ピザだ。", "Yes. Pizza is good.", "Yes. Takoyaki is good."),
        # Several names of one class, and a stand-in that is there already.
        ("タイがペルー", "カナダがドイツ", "Germany is Canada", "Peru is Thailand"),
        ("カナダとタイ", "カナダとドイツ", "Canada and Germany", "Canada and Thailand"),
    ],
)
def test_the_english_around_a_name(text, sent, answer, expected):
    assert translate(text, Scripted({sent: answer}))[0] == expected


@pytest.mark.parametrize(
    "answer", ["I go.", "Canadian, I go.", "Canada to Canada.", "Canada, Canadians."]
)
def test_a_stand_in_that_is_not_clear_gives_way_to_another(answer):
    engine = Scripted({"カナダへ。": answer, "ドイツへ。": "To Germany."})
    assert translate("タイへ。", engine) == ("To Thailand.", [Method.OTHER_STAND_IN])


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("French food.", ("French food.", [Method.ITSELF])),
        ("Food of france.", ("Food of France.", [Method.ITSELF])),
        ("Food.", ("France's food.", [Method.STAND_IN])),
    ],
)
def test_a_familiar_name_is_left_to_the_engine_if_it_comes_out(answer, expected):
    engine = Scripted({"フランスの料理。": answer, "カナダの料理。": "Canada's food."})
    assert translate("フランスの料理。", engine) == expected


@pytest.mark.parametrize(
    ("ja", "en", "answer", "is_accepted"),
    [
        ("オーストラリア", "Australia", "Austrian food.", False),
        ("インド", "India", "Indonesian food.", False),
        ("スイス", "Switzerland", "Swiss food.", True),
        ("ギリシャ", "Greece", "Greek food.", True),
        ("アイルランド", "Ireland", "Irish food.", True),
    ],
)
def test_only_a_places_own_adjective_counts_as_its_name(ja, en, answer, is_accepted):
    dictionary = Dictionary([Entry(ja, en, "country", corpus=Attestation(9, 0.4))])
    engine = Scripted({f"{ja}の料理。": answer, "カナダの料理。": "Canada's food."})
    (result,) = Translator(engine, CLASSES, dictionary).translate([f"{ja}の料理。"])
    assert result.text == (answer if is_accepted else f"{en}'s food.")


@pytest.mark.parametrize(
    ("answers", "text", "method"),
    [
        ({"Xへ。": "To X."}, "To Thailand.", Method.PASTED),
        ({"Thailandへ。": "To Thailnd."}, "To Thailand.", Method.INLINE),
        ({"ボストンへ。": "To Boston."}, "To Thailand.", Method.OTHER_CLASS),
        ({"Xへ。": "To Xbbbb.", "そこへ。": "Go there."}, "Go there (Thailand).", Method.APPENDED),
    ],
)
def test_the_fallbacks(answers, text, method):
    assert translate("タイへ。", Scripted(answers)) == (text, [method])


def test_a_name_that_was_placed_stays_when_another_is_lost():
    engine = Scripted(
        {"カナダのスミス。": "Canada's.", "カナダのその人。": "That person of Canada."}
    )
    assert translate("タイの五十嵐。", engine) == (
        "That person of Thailand (Igarashi).",
        [Method.STAND_IN, Method.APPENDED],
    )


@pytest.mark.parametrize(
    ("answer", "text"), [("Canada, Canadians.", "Thailand, Thailand."), ("Go.", "Go (Thailand).")]
)
def test_one_call_is_one_call_and_leaves_no_stand_in(answer, text):
    translator = Translator(
        Scripted({"カナダへ。": answer}), CLASSES, Dictionary(ENTRIES), Strategy(Budget(limit=1))
    )
    (result,) = translator.translate(["タイへ。"])
    assert (result.text, result.calls, result.lost) == (text, 1, ["Thailand"])


def test_the_translation_that_agrees_most_is_chosen():
    answers = {
        "カナダへ行く。": "Canada goes.",
        "ドイツへ行く。": "I will go to Germany.",
        "イタリアへ行く。": "Italy is where I will go.",
        "Xへ行く。": "I will go to X today.",
    }
    strategy = Strategy(Budget(compared=4))
    assert (
        translate("タイへ行く。", Scripted(answers), strategy=strategy)[0]
        == "I will go to Thailand."
    )


def test_choosing_stops_when_two_agree():
    engine = Scripted({"カナダへ。": "To Canada.", "ドイツへ。": "To Germany."})
    translator = Translator(engine, CLASSES, Dictionary(ENTRIES), Strategy(Budget(compared=5)))
    assert next(translator.translate(["タイへ。"])).calls == 2


@pytest.mark.parametrize(("probability", "calls"), [(0.95, 1), (0.3, 4)])
def test_translations_are_compared_only_if_the_engine_is_unsure(probability, calls):
    class Scoring(Scripted):
        def translate(self, sources):
            return [t._replace(score=math.log(probability)) for t in super().translate(sources)]

    answers = {
        "カナダへ。": "To Canada.",
        "ドイツへ。": "For Germany.",
        "イタリアへ。": "Into Italy.",
        "Xへ。": "Towards X.",
    }
    strategy = Strategy(Budget(compared=4))
    translator = Translator(Scoring(answers), CLASSES, Dictionary(ENTRIES), strategy)
    assert next(translator.translate(["タイへ。"])).calls == calls


def test_the_engines_score_settles_an_even_choice():
    hypotheses = [Hypothesis("He came home.", 1, -0.9), Hypothesis("She left work.", 1, -0.1)]
    assert most_agreed(hypotheses) == 1
    assert most_agreed([h._replace(score=None) for h in hypotheses]) == 0


def test_places_tell_a_stand_in_from_a_word_that_is_translated_alike():
    class Aligning:
        def translate(self, sources):
            places = [[Span(3, 9)]] if "カナダへ" in sources[0].text else [[]]
            return [Translation("To Canada", places) for _ in sources]

    classes = [WordClass("country", (StandIn("カナダ", "Canada"),))]
    assert translate("タイへ", Aligning(), classes, Strategy())[0] == "To Thailand"
    assert translate("タイから", Aligning(), classes, Strategy())[1] == [Method.APPENDED]


def test_no_stand_in_leaks_and_no_name_is_missing():
    chance = random.Random(1)
    english = {s.ja: s.en for word_class in CLASSES for s in word_class.stand_ins}

    class Erratic:
        threads = 1

        def translate(self, sources):
            return [Translation(" ".join(self.words(source))) for source in sources]

        def words(self, source):
            for mark in chance.sample(source.marks, len(source.marks)):
                ja = mark.span.of(source.text)
                en = english.get(ja, ja)
                if mark.english or not mark.is_stand_in:
                    yield chance.choice([en, en, f"the {en}", "", f"{en} {en}", ja, en.upper()])
                yield "and"

    for _ in range(300):
        entries = chance.choices(ENTRIES, k=chance.randint(1, 5))
        text, methods = translate("と".join(entry.ja for entry in entries) + "だ", Erratic())
        assert len(methods) == len(entries)
        assert all(find_phrase(entry.en, text) for entry in entries), text
        assert not any(find_phrase(word, text) for word in [*english, *english.values()]), text
        assert not re.search("(?i)zq|abc|xyz", text)


def test_the_built_in_engine_keeps_text_and_lines(sample):
    paragraph = "フィリピンから来ました。" * 40
    lines = ["", "  ", "| ||| [x] <b> &amp; 😀", paragraph, "ﾌｨﾘﾋﾟﾝから来ました。"]
    with open_translator(sample) as translator:
        results = [result.text for result in translator.translate(lines)]
    assert results[:3] == lines[:3]
    assert results[3:] == [
        " ".join(["I am from the Philippines."] * 40),
        "I am from the Philippines.",
    ]
