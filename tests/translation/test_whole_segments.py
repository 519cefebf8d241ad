"""Checking the finished English of a segment. The lines are model-written."""

import re

from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.translation.finders import Finders
from classdict_tf.translation.strategy import Strategy
from classdict_tf.translation.whole_segments import SegmentReader

DICTIONARY = Dictionary(
    Entry(ja, en, "japanese_last_name")
    for ja, en in [("東海林", "Shoji"), ("つのだ☆ひろ", "Hiro Tsunoda")]
)
FINDERS = Finders(DICTIONARY, Strategy(protect=(re.compile("東海林-A"),)))


def test_a_name_inside_the_users_own_code_is_left_alone():
    english = "Enter the code 東海林-A."
    assert SegmentReader(FINDERS).read("コード東海林-Aを入力。").check(english) == (english, [], [])


def test_a_name_may_hold_a_sign():
    checked = SegmentReader(FINDERS).read("つのだ☆ひろが来た。").check("Hiro Tsunoda came.")
    assert [name.outcome for name in checked.names] == ["right"] and not checked.faults
