import pytest

from classdict_tf.translation.repair.checking import find_name, holds_name, is_reversed


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("Todai-ji", "We saw Tōdaiji's gate.", ["Tōdaiji"]),
        ("Todaiji", "Todai-ji and TODAI JI", ["Todai-ji", "TODAI JI"]),
        ("US", "Tell us about the U.S. Army.", ["U.S"]),
        ("Yamada Taro", "Ask Taro YAMADA.", ["Taro YAMADA"]),
        ("Yamada Taro", "Ask <b>Yamada</b> Taro.", ["Yamada</b> Taro"]),
        ("the Louvre", "This Louvre is new.", ["Louvre"]),
        ("Japan", "Japanese food in Japan", ["Japanese", "Japan"]),
        ("onigiri", "Two onigiris, please.", ["onigiris"]),
        ("Tiffany & Co.", "At Tiffany and Co today", ["Tiffany and Co"]),
        ("Yahoo! News", "From Yahoo!News and Yahoo News", ["Yahoo!News", "Yahoo News"]),
        ("Mt. Fuji", "Mt Fuji, Mt.Fuji", ["Mt Fuji", "Mt.Fuji"]),
        ("Kyoto", "i live in kyoto .", ["kyoto"]),
        ("Saga", "事故佐賀Saga走", ["Saga"]),
        ("Booking.com", "Use Booking.com.", ["Booking.com"]),
        ("Zoë", "Ｚｏｅ and Zoe\u0308", ["Ｚｏｅ", "Zoe\u0308"]),
        ("Kyoto", "<Kyoto news>", ["Kyoto"]),
    ],
)
def test_a_name_is_found_in_the_forms_that_a_reader_accepts(name, text, found):
    assert [place.of(text) for place in find_name(name, text)] == found


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Ken", "Kenta is here."),
        ("Apple", "I ate an apple."),
        ("Asa", "As a rule, no."),
        ("Yamada Taro", "I met Yamada. Taro was out."),
        ("Yamada Taro", "Yamada, Taro and I"),
        ("Kyoto", 'See <a title="Kyoto">this</a>, https://a.jp/Kyoto or {Kyoto}.'),
        ("Tanaka", "Write to Tanaka@example.com."),
        ("Kohaku", "Kouhaku is on."),
        ("", "Anything."),
    ],
)
def test_a_name_is_not_found_in_other_words_or_in_codes(name, text):
    assert not holds_name(name, text)


def test_an_adjective_can_be_refused():
    assert not find_name("Japan", "I went to Japanese.", as_adjective=False)


def test_reversed_names():
    assert is_reversed("Yamada Taro", "Tarō Yamada")
    assert not is_reversed("Yamada Taro", "YAMADA Taro")
    assert not is_reversed("Duran Duran", "Duran Duran")
