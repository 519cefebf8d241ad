import math
import random

import pytest

from classdict_tf.corpus.tables import read_table
from classdict_tf.metrics.overlap import overlap
from classdict_tf.metrics.ribes import line_ribes, ribes
from classdict_tf.settings import Ribes


@pytest.mark.parametrize(
    ("reference", "hypothesis", "expected"),
    [
        ("a b c d", "A B C D", 1),
        ("a b c d", "d c b a", 0),
        ("a b c d", "a c b d", 5 / 6),
        ("a b c d", "a b x y", 0.5**0.25),
        ("a b c d", "a b", math.exp(-1) ** 0.1),
        ("a b", "a", 0),
        ("a", "a x", 0.5**0.25),
        ("a b", "", 0),
        ("the cat saw the dog", "the dog saw the cat", 2 / 10),  # Positions 3 4 2 0 1.
    ],
)
def test_scores_worked_out_from_the_definition(reference, hypothesis, expected):
    assert line_ribes([reference], hypothesis) == pytest.approx(expected)


def test_the_papers_form_has_no_brevity_penalty():
    assert line_ribes(["a b c d"], "a b", Ribes(ribes_beta=0)) == 1


def test_the_best_reference_counts():
    assert line_ribes(["b a", "a b"], "a b") == 1


def test_scores_are_bounded_and_ignore_spelling():
    chance = random.Random(1)
    for _ in range(500):
        pair = [chance.choices("abcd", k=chance.randint(1, 9)) for _ in range(2)]
        score = ribes(*pair)
        assert 0 <= score <= 1
        assert ribes(*([word * 2 for word in words] for words in pair)) == score


def test_overlap_sees_an_added_word():
    assert overlap("has been to".split(), "has never been to".split()) == pytest.approx(2 * 4 / 12)


def test_scores_equal_the_official_scripts(shared):
    rows = [row.cells for row in read_table(shared / "ribes_reference.tsv", ["reference"])]
    assert len(rows) == 1000
    for row in rows:
        score = line_ribes([row["reference"]], row["hypothesis"])
        assert score == pytest.approx(float(row["ribes"]), abs=1e-6)
