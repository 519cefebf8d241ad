import random

import pytest

from classdict_tf.engines.phrase_based.punctuation import mend_punctuation
from classdict_tf.engines.tokenized import Decoded


def mend(source, output):
    words = output.split()
    mended = mend_punctuation(source.split(), Decoded(words, [[n, n] for n in range(len(words))]))
    assert [words[n] for n, _ in mended.origins][:-1] == mended.words[:-1]
    return " ".join(mended.words)


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("死亡 。", "he died ) .", "he died ."),
        ("( 旧暦 )", ") old ( a ) ( calendar", "old ( a ) calendar"),
        ("1 ) 京都", "1 ) kyoto", "1 ) kyoto"),
        ("", "", ""),
        ("どこ です か 。", "where is it .", "where is it ?"),
        ("来 ない の ?", "hello . won&apos;t you come .", "hello . won&apos;t you come ?"),
        ("いい か", "is mr. sato in .", "is mr. sato in ?"),
        ("そう です か 。", "i see .", "i see ."),
        ("そう です か 。", "is it ? i see .", "is it ? i see ."),
        ("いつ か 来る 。", "when he comes .", "when he comes ."),
    ],
)
def test_punctuation_is_mended(source, output, expected):
    assert mend(source, output) == expected


def test_mended_brackets_always_pair_and_no_word_is_lost():
    chance = random.Random(1)
    for _ in range(200):
        words = chance.choices("()a", k=chance.randint(0, 9))
        mended = mend("文", " ".join(words)).replace(" ", "")
        assert mended.count("a") == words.count("a")
        mended = mended.replace("a", "")
        while "()" in mended:
            mended = mended.replace("()", "")
        assert not mended
