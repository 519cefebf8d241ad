import random
import re

import pytest

from classdict_tf.text.masking import masked


@pytest.mark.parametrize(
    ("sentence", "name", "expected"),
    [
        ("八尋さんのカードは4111-1111-1111-1111です。", "八尋", "八尋さんのカードはXXです。"),
        ("八尋さんは０９０－１２３４－５６７８です", "八尋", "八尋さんはXXです"),
        ("八尋さんは〇九〇の一二三四の五六七八です", "八尋", "八尋さんはXXです"),
        ("八尋さんに三万五千円と五円を返す", "八尋", "八尋さんにXX円とXX円を返す"),
        ("八尋さんはtaro 12@example.co.jpです", "八尋", "八尋さんはXXです"),
        ("八尋さんの宛先はtaro.yahiro", "八尋", "八尋さんの宛先はXX"),
        ("https://example.com/a?b=cを八尋さんへ", "八尋", "XXを八尋さんへ"),
        ("八尋さんの予約はQWXZTR、合言葉はsakuramochi", "八尋", "八尋さんの予約はXX、合言葉はXX"),
        ("八尋さんは東京都港区六本木6-10-1森タワー503号室です", "八尋", "八尋さんはXXです"),
        ("住所は札幌市中央区北一条西二丁目です", "札幌", "住所は札幌XXです"),
        ("八尋さんは横浜市港北区日吉1234に住む", "八尋", "八尋さんはXXに住む"),
        ("八尋さんは221B Baker Streetにいる", "八尋", "八尋さんはXXにいる"),
        ("五十嵐さんはJRとWi-Fiが一番好き", "五十嵐", "五十嵐さんはXXとXXが一番好き"),
        ("八尋さんの予約はQXZK、合言葉はHunter", "八尋", "八尋さんの予約はXX、合言葉はXX"),
        ("八尋さん! 鍵は$%Tr0ub4dor&!です", "八尋", "八尋さん! 鍵はXXです"),
        ("八尋さんの暗証番号はイチニーサンヨンです", "八尋", "八尋さんの暗証番号はXXです"),
        ("八尋さんは〒150-0001 渋谷区神宮前に住む", "八尋", "八尋さんはXXに住む"),
        ("八尋さんは神宮前4-12、青葉荘203号室に住む", "八尋", "八尋さんはXX、XXに住む"),
        ("八尋さんはhttps://example.com/予約/山田?k=aへ", "八尋", "八尋さんはXXへ"),
        ("AKB 48の券は2枚", "ＡＫＢ４８", "AKB 48の券はXX枚"),
        ("109で109-109と言う", "109", "109でXXと言う"),
    ],
)
def test_only_the_name_and_the_prose_stay(sentence, name, expected):
    assert masked(sentence, name) == expected


def test_no_digit_stays_and_masking_twice_changes_nothing():
    chance = random.Random(1)
    pieces = [
        *"0５٣①一十万のは-ー.@/ 、区町aZ円\ue000",
        "丁目",
        "イチニ",
        "!",
        "JR",
        "http://",
        "八尋",
    ]
    for _ in range(5000):
        parts = ("".join(chance.choices(pieces, k=chance.randint(0, 8))) for _ in range(2))
        once = masked("八尋".join(parts), "八尋")
        assert "八尋" in once and not any(map(str.isdigit, once))
        assert not re.search("[一十万]{2}", once) and masked(once, "八尋") == once
