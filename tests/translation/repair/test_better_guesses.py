import pytest

from classdict_tf.dictionary.entries import Entry
from classdict_tf.translation.repair.unlisted import is_better


def guess(ja, en, certainty):
    return Entry(ja, en, "other", is_listed=False, certainty=certainty)


@pytest.mark.parametrize(
    ("ja", "ours", "theirs"),
    [
        ("大財", "Otakara", "Daizai"),
        ("日本橋", "Nihonbashi", "Japan Bridge"),
        ("カービー", "Kirby", "Carby"),
        ("船橋屋", "Funabashiya", "船橋屋"),
    ],
)
def test_a_confident_guess_replaces_a_mistake_whose_place_is_clear(ja, ours, theirs):
    assert is_better(guess(ja, ours, 0.7), theirs)
    assert not is_better(guess(ja, ours, 0.2), theirs)
    assert not is_better(guess(ja, ours, 0.7), theirs, chance=0.5)


@pytest.mark.parametrize(
    ("ja", "ours", "theirs"),
    [
        ("新華", "Shinka", "Xinhua"),
        ("東レ", "Tore", "Toray"),
        ("小野瀬", "Onose", "Onoze"),
        ("白馬", "Hakuba", "white horse"),
        ("高浜町", "Takahama Town", "Takahama-cho"),
        ("ペリリュー", "Peliryu", "Peleliu"),
        ("サンドリンガム・ハウス", "Sandringham Haus", "Sandringham House"),
        ("ポルトガルリーグ", "Portugal League", "Portuguese League"),
        ("乃木坂", "Nogizaka", "Nogizaka46"),
    ],
)
def test_english_that_may_be_as_good_stays(ja, ours, theirs):
    assert not is_better(guess(ja, ours, 0.75), theirs)


def test_a_literal_translation_needs_less_confidence_than_another_reading():
    assert is_better(guess("青空新聞", "Aozora Shimbun", 0.45), "Aozora Newspaper")
    assert not is_better(guess("青空新聞", "Aozora Shimbun", 0.45), "Seiku Shimbun")
