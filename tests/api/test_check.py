"""`check`: a dictionary on the user's own text."""

import stat

import pytest
import sacrebleu

from classdict_tf.api.checking import check
from classdict_tf.errors import InputError
from classdict_tf.metrics.references import References
from classdict_tf.translation.engine import Translation

ROWS = """ja,en,class
フィリピン,the Philippines,country
森,Mori,japanese_last_name
ペルー,Peru,country
"""


class PeopleOnly:
    """Keeps Tom and loses any other word. It keeps nothing in a line with 霧."""

    def translate(self, sources):
        return [
            Translation("Tom." if "トム" in s.text and "霧" not in s.text else "No.")
            for s in sources
        ]


def test_it_counts_lists_and_scores(work, write):
    lines = ["フィリピンから来ました。", "深い森です。<script>", "佐々木さん、こんにちは。"]
    references = ["I am from the Philippines.", "It is a deep forest.", "Hello."]
    text, reference = write("text", "\n".join(lines)), write("reference", "\n".join(references))
    report = check(work, text, reference, write("d.csv", ROWS))
    assert (sum(report["names"].values()), report["failed_lines"], report["never_applied"]) == (
        2,
        0,
        2,
    )
    assert [(row["ja"], row["en"]) for row in report["guessed"]] == [("佐々木", "Sasaki")]
    assert not report["missing"]
    unguessed = check(work, text, dictionary=write("d.csv", ROWS), unlisted_names=False)
    assert unguessed["missing"] == [{"ja": "佐々木", "en": "Sasaki", "count": 1}]
    assert [row["ja"] for row in report["absent"]] == ["ペルー"]
    assert [(row["ja"], row["reason"]) for row in report["passed_over"]] == [
        ("森", "it is an ordinary word there")
    ]
    for row in report["scores"].values():
        assert row["gain"]["mean"] == pytest.approx(row["with"] - row["without"])
        assert (
            row["gain"]["low"] <= row["gain"]["mean"] <= row["gain"]["high"]
            and row["gain"]["mean"] > 0
        )
    page = work / "check.html"
    assert "&lt;script&gt;" in page.read_text("utf-8") and "<script" not in page.read_text("utf-8")
    assert stat.S_IMODE(page.stat().st_mode) == 0o600
    with pytest.raises(InputError, match="has 1 lines, but .* has 3"):
        check(work, text, write("short", "Hello."))


def test_the_gain_in_chrf_is_sacrebleus():
    references, before, after = (
        ["a cat sat", "dogs bark"],
        ["a dog", "dogs"],
        ["a cat", "dogs bark"],
    )
    scores = [sacrebleu.corpus_chrf(texts, [references]).score for texts in (before, after)]
    gain = References(references).corpus_gains(before, after)["chrf"]
    assert gain.mean == pytest.approx(scores[1] - scores[0])


def test_it_finds_a_class_that_would_do_better(work, write):
    text = write("text", "フィリピンへ。\nフィリピンです。\n霧のペルー。\n")
    report = check(
        work, text, dictionary=write("d.csv", ROWS), engine=PeopleOnly(), calls_per_line=30
    )
    (better,) = report["better_classes"]
    assert (better["ja"], better["better_class"]) == ("フィリピン", "foreign_first_name")
    assert [(row["line"], row["cause"]) for row in report["failures"]] == [
        (3, "Peru was lost by the engine")
    ]


def test_it_opens_with_the_verdict_and_lists_a_repeated_line_once(work, write):
    text = write("text", "霧のペルー。\nはい。\n霧のペルー。\n")
    report = check(work, text, dictionary=write("d.csv", ROWS), engine=PeopleOnly())
    assert [(row["line"], row["count"]) for row in report["failures"]] == [(1, 2)]
    page = (work / "check.html").read_text("utf-8")
    assert page.count("霧のペルー。") == 1
    assert page.index("2 of the 2 lines") < page.index("Have someone read") < page.index("Counts")


def test_it_guards_an_update(work, write, classdict):
    flags = (
        f"--work_dir={work}",
        f"--text={write('text', 'フィリピンへ。' + chr(10) + 'あ' * 100_001)}",
    )
    assert "1 of 1 names were placed" in classdict("check", *flags, "--max_failures=0.5").stdout
    assert (
        "50.0% of lines failed" in classdict("check", *flags, "--max_failures=0.4", status=1).stderr
    )
