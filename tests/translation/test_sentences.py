"""Splitting a line into sentences and clauses, and putting it together again."""

import sys

import pytest
from echo_engine import DICTIONARY, Echo, echo

from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.formats.records import read_classes
from classdict_tf.text.english import detokenize
from classdict_tf.text.splitting import split_sentences
from classdict_tf.translation.translator import Translator


@pytest.mark.parametrize(
    "sentences",
    [
        ["はい。", "本当ですか！？ ", "行きます"],
        ["「はい。行きます。」と言った。", "うん（たぶん。）そう。"],
        ["「はい。」", "「いいえ。」"],
        ["閉じない「かっこ。", "次の文。"],
        ["行く？と聞いた。", "3.5キロです. ", "終わり"],
    ],
)
def test_where_sentences_end(sentences):
    line = "".join(sentences)
    assert [span.of(line) for span in split_sentences(line, [])] == sentences


def test_a_name_is_never_cut_at_its_own_punctuation():
    dictionary = Dictionary([Entry("モーニング娘。", "Morning Musume", "organization")])
    (result,) = Translator(Echo(), read_classes(), dictionary).translate(["モーニング娘。が好き。"])
    assert result.text == "Morning Musume が好き。"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("お名前：鷹宮", "お名前: Takamiya"),
        ("[14:02] 鷹宮：はい。", "[14:02] Takamiya: はい。"),
        ("@front 来てください https://example.com/a", "@front 来てください https://example.com/a"),
        ("- [鷹宮](https://example.com)です。", "- [Takamiya](https://example.com) です。"),
    ],
)
def test_labels_and_links_stay_outside_the_sentence(line, expected):
    assert echo(line) == expected


def test_a_sentence_that_loses_a_name_is_tried_in_clauses():
    class ShortOnly(Echo):
        def echo(self, text, marks):
            return "Too long." if "、" in text else super().echo(text, marks)

    (result,) = Translator(ShortOnly(), read_classes(), DICTIONARY).translate(
        ["雨で、鷹宮は休み。"]
    )
    assert result.text == "雨で, Takamiya は休み。" and not result.lost


def test_the_work_for_a_line_grows_with_its_length():
    def steps(times):
        count = 0

        def trace(frame, event, argument):
            nonlocal count
            count += 1

        engine = Echo()
        engine.batch_size = 10**6  # One batch is translated on this thread.
        translator = Translator(engine, read_classes(), DICTIONARY)
        sys.setprofile(trace)
        try:
            list(translator.translate(["<b>鷹宮</b>です。" * times]))
        finally:
            sys.setprofile(None)
        return count

    assert steps(400) < 4.4 * steps(100)


def test_a_moses_models_apostrophes_are_joined():
    assert (
        detokenize(["six", "o", "'clock", "at", "Kan", "'ei-ji"])[0] == "six o'clock at Kan'ei-ji"
    )
