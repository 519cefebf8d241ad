import random

import pytest

from classdict_tf.engines.escaping import escape, unescape
from classdict_tf.errors import ClassdictError
from classdict_tf.text import english, japanese
from classdict_tf.text.casing import Recaser, capitalise_sentences
from classdict_tf.text.matching import NameMatcher, locate
from classdict_tf.text.normalising import normalise
from classdict_tf.text.sentences import Sentences
from classdict_tf.text.spans import Span


def test_japanese_is_normalised_before_it_is_split():
    assert japanese.tokenize("ｶﾅﾀﾞ\u3000へ\0行く？\u200b") == ["カナダ", "へ", "行く", "?"]


def test_a_line_past_the_limit_is_refused():
    with pytest.raises(ClassdictError, match="100,000 characters"):
        japanese.tokenize("あ" * 100_001)


def test_any_span_becomes_whole_tokens():
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices("東京都にカナダ行くAb1 |<　。😀\x01\x85ﾞ㈱", k=12))
        span = Span(*sorted(chance.sample(range(13), 2)))
        tokens, (found,) = japanese.tokenize_around(text, [span])
        assert "".join(tokens[found.start : found.end]) == normalise(span.of(text)).replace(" ", "")


@pytest.mark.parametrize(
    "sentence",
    [
        "I'm at St. Paul's, and I can't pay $1,000.50 (yet)!",
        'He said, "Mt. Fuji isn\'t in the U.S." at 7:30.',
        "The boys' Todai-ji tickets cost 50%...",
    ],
)
def test_english_tokens_join_up_again(sentence):
    tokens = english.tokenize(sentence)
    text, places = english.detokenize(tokens)
    assert text == sentence
    assert [place.of(text) for place in places] == tokens


def test_other_tokenisers_output_joins_up():
    assert english.detokenize("i do n't , don 't like jet @-@ lag".split())[0] == (
        "i don't, don't like jet-lag"
    )


def test_case_is_restored_from_the_corpus():
    corpus = ["I like New York .", "We saw New York .", *["The new car is a new one ."] * 3]
    recaser = Recaser.train(Sentences.of(line.split() for line in corpus))
    words = capitalise_sentences(recaser.recase("the new car is in new york . so am i".split()))
    assert " ".join(words) == "The new car is in New York . So am I"


def test_escaping_round_trips():
    assert escape("a|b <c> [d] 'e' \"&amp;") == (
        "a&#124;b &lt;c&gt; &#91;d&#93; &apos;e&apos; &quot;&amp;amp;"
    )
    chance = random.Random(1)
    for _ in range(500):
        text = "".join(chance.choices(["&", "amp;", "&lt;", "#124;", "|", "<", "'", "[", "x"], k=6))
        assert unescape(escape(text)) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("京都駅と京都", ["京都駅", "京都"]),
        ("東京都に住む", []),
        ("ﾀｲとｶﾞｰﾅへ", ["ﾀｲ", "ｶﾞｰﾅ"]),
        ("タイ人はタイ語を話す", []),
        ("タイヤを買う", []),
        ("水のみ飲む", []),
        ("森の中で森さんに会う", ["森"]),
        ("ミラコスタホテルに泊まる", ["ミラコスタ"]),
        ("昼ははなまるうどんにします", ["はなまるうどん"]),
    ],
)
def test_names_match_as_words(text, expected):
    names = ["京都", "京都駅", "タイ", "ガーナ", "のみ", "森", "ミラコスタ", "はなまるうどん"]
    assert [
        match.span.of(text) for match in NameMatcher(map(normalise, names)).find(text)
    ] == expected


def test_a_known_name_is_located_as_a_word_where_possible():
    assert locate("京都", "東京都から京都へ") == Span(5, 7)
    assert locate("京都", "東京都へ") == Span(1, 3)
    assert locate("奈良", "東京都へ") is None


@pytest.mark.parametrize(
    "phrase",
    """an Osaka, an Ueno, an Uji, an Ōtsu, an NHK, an X1, an hour, an 8, an 11,000, an Italian
    a Utah, a Uruguay, a USB, a UK, a One, a European, a NASA, a Nara, a Hōfu, a JR, a 110
    """.replace("\n", ", ").split(", ")[:-1],
)
def test_the_indefinite_article_follows_the_sound(phrase):
    article, word = phrase.split()
    assert english.indefinite_article(word) == article
