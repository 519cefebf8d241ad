import itertools
import math
import random
import statistics

import pytest

from classdict_tf.formats.tables import read_table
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


def defined_ribes(reference, hypothesis):
    """RIBES straight from its definition, by counting n-grams."""

    def starts(ngram, words):
        return [i for i in range(len(words)) if words[i : i + len(ngram)] == ngram]

    def position(index):
        for width in range(len(hypothesis)):
            for start in (index - width, index):
                ngram = hypothesis[max(start, 0) : start + width + 1]
                there, here = starts(ngram, reference), starts(ngram, hypothesis)
                if len(ngram) == width + 1 and len(there) == len(here) == 1:
                    return [there[0] + index - start]
        return []

    order = [place for index in range(len(hypothesis)) for place in position(index)]
    ascending = [a < b for a, b in itertools.combinations(order, 2)]
    kendall = statistics.mean(ascending or [len(order) == len(reference) == 1])
    brevity = min(1, math.exp(1 - len(reference) / len(hypothesis)))
    return kendall * (len(order) / len(hypothesis)) ** 0.25 * brevity**0.1


def test_random_sentences_score_as_defined():
    chance = random.Random(2)
    for _ in range(2000):
        words = "abcdefgh"[: chance.randint(2, 8)]
        pair = [chance.choices(words, k=chance.randint(1, 10)) for _ in range(2)]
        assert ribes(*pair) == pytest.approx(defined_ribes(*pair)), pair


def test_swapping_two_neighbours_costs_one_pair():
    chance = random.Random(3)
    for length in range(2, 40):
        reference = list(map(str, range(length)))
        swapped, at = reference.copy(), chance.randrange(length - 1)
        swapped[at : at + 2] = reference[at + 1], reference[at]
        assert ribes(reference, reference) == 1
        assert ribes(reference, swapped) == pytest.approx(1 - 1 / math.comb(length, 2))


def test_overlap_sees_an_added_word():
    assert overlap("has been to".split(), "has never been to".split()) == pytest.approx(2 * 4 / 12)


def test_scores_equal_the_official_scripts(shared):
    rows = [row.cells for row in read_table(shared / "ribes_reference.tsv", ["reference"])]
    assert len(rows) == 1000
    for row in rows:
        score = line_ribes([row["reference"]], row["hypothesis"])
        assert score == pytest.approx(float(row["ribes"]), abs=1e-6)
