"""Sending a line unchanged, and checking and repairing its English. The lines are model-written."""

import json

import pytest

import classdict_tf as cd
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.formats.records import read_classes, read_examples, read_names
from classdict_tf.settings import Naming
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.strategy import Strategy

DICTIONARY = Dictionary(
    [
        cd.Entry("東海林", "Shoji", "japanese_last_name", "female"),
        cd.Entry("柊野旅館", "Hiiragino Ryokan", "accommodation"),
        cd.Entry("東海林花子", "Hanako Shoji", "japanese_last_name", "female"),
    ]
)
CLASSES = read_classes()
STAYS = "明日は柊野旅館に泊まります。"


class Large:
    """Answers whole lines from a table, and any other text by `otherwise` with its stand-in."""

    def __init__(self, answers, otherwise="{}", **capabilities):
        self.answers, self.otherwise, self.sent = answers, otherwise, []
        self.capabilities = cd.Capabilities(**capabilities)

    def translate(self, sources):
        self.sent += sources
        return [
            cd.Translation(
                self.answers.get(s.text) or self.otherwise.format(*(m.english for m in s.marks))
            )
            for s in sources
        ]


def translate(engine, lines, budget=Budget(), honorifics="drop", **keywords):
    strategy = Strategy(budget, plan="as_written", honorifics=honorifics)
    return list(cd.Translator(engine, CLASSES, DICTIONARY, strategy).translate(lines, **keywords))


def methods(result):
    return [name.method for name in result.names]


def test_a_right_line_costs_one_call_and_is_not_touched():
    line = "<b>東海林</b>さんが来ました。料金は3,000円です。"
    english = "Ms. <b>Shoji</b> came. The fee is 3,000 yen."
    engine = Large({line: english})
    [result] = translate(engine, [line])
    assert (result.text, result.calls, result.problems) == (english, 1, [])
    assert engine.sent == [cd.Source(line)] and methods(result) == ["itself"]


def test_another_reading_is_repaired_with_no_further_call():
    line = "東海林さんが来ました。"
    [result] = translate(Large({line: "Ms. Tokairin came."}), [line])
    assert (result.text, result.calls, methods(result)) == ("Ms. Shoji came.", 1, ["repaired"])


@pytest.mark.parametrize("is_hosted", [False, True])
def test_a_dropped_name_falls_back_to_a_stand_in(is_hosted):
    engine = Large(
        {STAYS: "I will stay tomorrow."}, "I will stay at {} tomorrow.", is_hosted=is_hosted
    )
    [result] = translate(engine, [STAYS])
    assert (result.text, result.calls) == ("I will stay at Hiiragino Ryokan tomorrow.", 2)


def test_a_hosted_engines_line_is_not_given_up_for_a_fragment():
    [result] = translate(Large({STAYS: "I will stay tomorrow."}, "{}.", is_hosted=True), [STAYS])
    assert result.text == "I will stay tomorrow (Hiiragino Ryokan)."
    assert [problem.text for problem in result.problems] == ["Hiiragino Ryokan"]


def test_with_one_call_a_wrong_number_is_reported():
    line = "料金は12,000円です。"
    engine = Large({line: "The fee is 2,000 yen."})
    [result] = translate(engine, [line], Budget(limit=1))
    assert len(engine.sent) == 1
    assert "12,000" in " ".join(problem["text"] for problem in result.explained(line)["problems"])


def test_an_engine_that_reads_hints_gets_the_entries_and_the_earlier_lines():
    lines = ["雨です。", "東海林さんが来ました。"]
    engine = Large(dict(zip(lines, ["Rain.", "Shoji came."], strict=True)), reads_hints=True)
    translate(engine, lines, context=["朝です。"])
    assert engine.sent[1].terms == (cd.Term("東海林", "Shoji", "female"),)
    assert engine.sent[1].context == ("朝です。", "雨です。")


def test_a_line_with_nothing_to_translate_costs_no_call():
    engine = Large({})
    results = translate(engine, ["", "OK: 200", "柊野旅館"])
    assert [r.text for r in results] == ["", "OK: 200", "Hiiragino Ryokan"] and not engine.sent


def test_a_lost_name_is_appended_inside_the_lines_markup():
    line = f"<p><i>{STAYS}</i></p>"
    [result] = translate(Large({line: "<p><i>I will stay.</i></p>"}), [line], Budget(limit=1))
    assert result.text == "<p><i>I will stay (Hiiragino Ryokan).</i></p>"


@pytest.mark.parametrize(
    ("honorifics", "written", "expected"),
    [
        ("drop", "Ms. Shoji", "Ms. Shoji"),
        ("drop", "Mr. <b>Shoji</b>", "<b>Shoji</b>"),
        ("drop", "Shoji-san", "Shoji"),
        ("keep", "Ms. Shoji", "Shoji-san"),
        ("keep", "Shoji-san", "Shoji-san"),
        ("keep", "Mr. Tokairin's car", "Shoji-san's car"),
        ("title", "Shoji-san", "Ms. Shoji"),
        ("title", "Mr. Shoji", "Ms. Shoji"),
    ],
)
def test_honorifics_apply_to_the_engines_own_english(honorifics, written, expected):
    line = "<b>東海林</b>さんが来ました。" if "<b>" in written else "東海林さんが来ました。"
    [result] = translate(Large({line: f"{written} came."}), [line], honorifics=honorifics)
    assert (result.text, result.calls) == (f"{expected} came.", 1)


def test_a_title_is_not_put_inside_a_full_name():
    line = "東海林花子は東海林さんの娘です。"
    engine = Large({line: "Hanako Shoji is Shoji's daughter."})
    [result] = translate(engine, [line], honorifics="title")
    assert result.text == "Hanako Shoji is Ms. Shoji's daughter."


def test_an_empty_answer_is_an_error():
    [result] = translate(Large({}, ""), ["雨です。"])
    assert result.error == "the engine gave no translation"


def test_a_skipped_sentence_is_asked_for_again_or_reported():
    room, meal = "部屋はとても広くてきれいでした。", "朝食の種類が少ないのは残念でした。"
    answers = {room: "The room was large and clean.", meal: "The breakfast was poor."}
    engine = Large({**answers, room + meal: answers[room]}, is_hosted=True)
    [result] = translate(engine, [room + meal])
    assert (result.text, result.problems) == (" ".join(answers.values()), [])
    [result] = translate(engine, [room + meal], Budget(limit=1))
    assert [problem.kind for problem in result.problems] == ["sentence"]
    joined = "The room was large and clean, but there was little choice at breakfast."
    [result] = translate(Large({room + meal: joined}), [room + meal])
    assert (result.text, result.calls, result.problems) == (joined, 1, [])


def guessing(engine, plan):
    return cd.Translator(engine, CLASSES, None, Strategy(plan=plan, naming=Naming()))


def test_a_fallback_does_not_depend_on_how_far_the_reading_has_got():
    first, later = "東海林さんに3,000円を払いました。", "東海林（とうかいりん）さんが来ました。"

    def english(batch_size):
        engine = Large({first: "I paid.", later: "Tokairin came."}, batch_size=batch_size)
        engine.otherwise = "I paid {} {}."
        translator = guessing(engine, "as_written")
        if batch_size == 1:
            return next(translator.translate([first])).text
        return next(translator.translate([first, later])).text

    assert english(1) == english(2) and "3,000" in english(1)


def test_a_guess_is_reported_as_the_engine_wrote_it():
    line = "東海林さんが来ました。"
    for name in ("Shoji", "Tokairin"):
        [result] = guessing(Large({line: f"{name} came."}), "as_written").translate([line])
        assert (result.text, result.names[0].entry.en) == (f"{name} came.", name)


@pytest.mark.parametrize("plan", ["as_written", "stand_ins"])
def test_batches_of_a_pipe_are_one_document(plan):
    lines = ["東海林（とうかいりん）さんが来ました。", "東海林さんは帰りました。"]
    whole, piped = (Large({}, "{} came.", reads_hints=True) for _ in range(2))
    for engine in whole, piped:
        engine.answers = {lines[0]: "Tokairin came.", lines[1]: "Tokairin left."}
    expected = list(guessing(whole, plan).translate(lines))
    batches = guessing(piped, plan).translate_batches([line] for line in lines)
    assert [result for batch in batches for _, result in batch] == expected
    assert set(piped.sent) == set(whole.sent)


def test_one_string_is_refused_as_context():
    with pytest.raises(cd.ArgumentError, match="context must be a list"):
        translate(Large({}), [STAYS], context="朝です。")


class Knowing:
    """A local engine that knows the sample's corpus and the listed names, or else no name."""

    def __init__(self, pairs, names):
        self.pairs, self.names, self.identity = pairs, names, f"knowing {len(names)}"

    def translate(self, sources):
        return [cd.Translation(self.english(source)) for source in sources]

    def english(self, source):
        words = [mark.english for mark in source.marks]
        words += [en for ja, en in self.names.items() if ja in source.text]
        return self.pairs.get(source.text) or f"It is {' '.join(words) or 'so'}."


@pytest.mark.parametrize(("knows_names", "plan"), [(True, "as_written"), (False, "stand_ins")])
def test_run_measures_which_plan_suits_a_local_engine(work, knows_names, plan):
    pairs = {example.ja: example.en for example in read_examples(work / "examples.tsv")}
    listed = {name.ja: name.en for name in read_names(work / "dictionary.tsv")}
    rows = "".join(f"{ja}\t{en}\tcountry\n" for ja, en in listed.items())
    (work / "dictionary.tsv").write_text(f"ja\ten\tclass\n{rows}", "utf-8")
    engine = Knowing(pairs, listed if knows_names else {})
    cd.run(work, ["plan"], engine=engine, fit_stand_ins=False)
    assert json.loads((work / "plan.json").read_text("utf-8"))["plan"] == plan
    [result] = cd.translate(work, ["フィリピンから来ました。"], engine=engine)
    assert ("itself" in methods(result)) == knows_names


def test_the_plan_is_measured_once_there_are_names_and_not_when_it_is_given(work):
    listed = {name.ja: name.en for name in read_names(work / "dictionary.tsv")}
    rows = [f"{ja}\t{en}\tcountry\n" for ja, en in listed.items()]
    engine = Knowing({}, {})

    def measured(count, **settings):
        (work / "dictionary.tsv").write_text("".join(["ja\ten\tclass\n", *rows[:count]]), "utf-8")
        cd.run(work, ["plan"], engine=engine, fit_stand_ins=False, **settings)
        return json.loads((work / "plan.json").read_text("utf-8"))

    assert not measured(3)
    assert not measured(20, plan="stand_ins")
    assert measured(20, plan="auto")["names_kept"] == 0
    engine.names = listed  # It would now do better, but a new name is no reason to ask it.
    assert measured(21)["names_kept"] == 0
