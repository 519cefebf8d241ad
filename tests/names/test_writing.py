"""The English of names that nobody listed, and the test of an engine's own English for them."""

import random

import pytest

from classdict_tf.dictionary.guessing import UnlistedNames, default_class
from classdict_tf.names.katakana import spell_back
from classdict_tf.names.unlisted import open_guesser
from classdict_tf.settings import Naming
from classdict_tf.text.japanese import JAPANESE


def guessed(text, **settings):
    return [mention.entry for mention in UnlistedNames(Naming(**settings)).find(text)]


@pytest.mark.parametrize(
    ("ja", "en"),
    [
        ("日本", "Japan"),
        ("中国", "China"),
        ("ドイツ", "Germany"),
        ("マイク", "Mike"),
        ("ジム", "Jim"),
        ("ボブ", "Bob"),
        ("トム", "Tom"),
        ("サンフランシスコ", "San Francisco"),
        ("嵐山駅", "Arashiyama Station"),
        ("岩手県", "Iwate Prefecture"),
        ("金閣寺", "Kinkakuji Temple"),
        ("高尾山", "Mt. Takao"),
        ("神奈川県横浜市", "Yokohama City, Kanagawa Prefecture"),
        ("丸山", "Maruyama"),
        ("八丁堀", "Hatchobori"),
        ("井上", "Inoue"),
        ("松浦", "Matsuura"),
        ("相馬", "Soma"),
        ("桐生", "Kiryu"),
        ("山田太郎", "Taro Yamada"),
        ("習近平", "Xi Jinping"),
        ("ジョン・スミス", "John Smith"),
        ("三井ガーデンホテル", "Mitsui Garden Hotel"),
        ("デュポン", "Dupont"),
        ("ナスダック", "NASDAQ"),
        ("シェラトン", "Sheraton"),
        ("霧ヶ浜", "Kirigahama"),
        ("鳥貴族", "Torikizoku"),
        ("平将門", "Taira no Masakado"),
        ("市場調査会社", "Market Research Company"),
        ("AT&T", "AT&T"),
        ("ロビンソン", "Robinson"),
        ("タケオ", "Takeo"),
        ("明治", "Meiji"),
        ("趙立堅", "Zhao Lijian"),
        ("金智恩", "Kim Ji-eun"),
        ("キングダムハーツ", "Kingdom Hearts"),
        ("スーパーラグビー", "Super Rugby"),
        ("姫路市立図書館", "Himeji Municipal Library"),
        ("株式会社ニトリ", "Nitori"),
        ("韓国政府", "the South Korean government"),
        ("湖北省", "Hubei Province"),
        ("大西洋", "the Atlantic Ocean"),
        ("パナマ運河", "the Panama Canal"),
        ("ナイル川", "the Nile"),
        ("ミシシッピ川", "the Mississippi River"),
        ("東日本大震災", "the Great East Japan Earthquake"),
        ("北米", "North America"),
        ("中京区", "Nakagyo Ward"),
        ("泉区", "Izumi Ward"),
        ("国道152号線", "National Route 152"),
        ("米国務省", "the U.S. State Department"),
        ("赤坂亭", "Akasakatei"),
        ("新大阪駅", "Shin'osaka Station"),
        ("大江", "Oe"),
        ("太宰治", "Osamu Dazai"),
        ("権兵衛", "Gonbee"),
        ("サンテティエンヌ", "Saint-Etienne"),
        ("ジム・ロビンソン", "Jim Robinson"),
        ("スズキハナコ", "Hanako Suzuki"),
        ("ブブカ", "Bubka"),
        ("信濃国", "Shinano Province"),
        ("中国地方", "the Chugoku region"),
        ("神戸コレクション", "Kobe Collection"),
        ("ロケッツ", "Rockets"),
        ("𪚲", ""),
    ],
)
def test_a_names_english(ja, en):
    assert open_guesser().writer.english(ja) == en


def test_katakana_that_no_dictionary_has_is_spelt_back():
    assert not open_guesser().writer.gazetteer.names("ペイトリオッツ")
    assert spell_back("ペイトリオッツ")[0] == "Patriots"


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("渡辺様とチェン様は嵐山に行きました。", ["Watanabe", "Chen", "Arashiyama"]),
        ("Yahoo!ニュースのWebサイトでSeoプラグインを見た。", ["Yahoo! News"]),
        ("グローバルイベントマネージャーとユーザーグループでラペを作る。", []),
        ("貴志君が来た。", ["Kishi"]),
        ("浅野君が来た。", ["Asano"]),
        ("神奈川県横浜市に住む。", ["Kanagawa Prefecture", "Yokohama City"]),
        ("東海林（しょうじ）さんです。", ["Shoji"]),
        ("東海林（とうかいりん）さんです。", ["Tokairin"]),
        ("山田太郎（やまだ ふとし）さんです。", ["Futoshi Yamada"]),
        ("ビーズリー（Beazley）選手です。", ["Beazley"]),
        ("ﾜﾀﾅﾍﾞ様が来た。", ["Watanabe"]),
        ("人事部の二次会はオンラインで、エンジニアが200部のProduct1を配る。", []),
        ("奥さんはスポーツ選手で、深い森を歩いた。", []),
        ("安倍前首相とトランプ前大統領とバイデン米大統領が会った。", ["Abe", "Trump", "Biden"]),
        ("トランプ米大統領はテキサス州知事と会った。", ["Trump", "Texas"]),
        ("主婦竹田智恵子さんが来た。", ["Chieko Takeda"]),
        ("小池都知事は東京都知事だ。", ["Koike", "Tokyo"]),
        ("田中元さんが山田編の本を読んだ。", ["Hajime Tanaka", "Yamada"]),
        ("トランプは中国を批判した。", ["Trump", "China"]),
        ("トランプをして遊びましょう。", []),
        ("素敵なワンピースを作った。", []),
        ("神様に感謝します。", []),
        ("ファンらは『ありがとう』と言った。", []),
        ("ここの伊勢海老は最高だ。", []),
        ("カミナリが光った。", []),
        ("ヒューズが飛んだ。", []),
        ("ヒューズさんが来た。", ["Hughes"]),
        ("うさぎさんが跳ねている。", []),
        ("それが大和魂だ。", []),
        ("水はキンキンに冷えている。", []),
        ("中日が阪神に勝った。", ["Chunichi", "Hanshin"]),
        ("青葉山ハーバルビレッジで開く。", ["Aobayama"]),
        ("会社員坂元愛（３０）を逮捕した。", ["Ai Sakamoto"]),
        ("楽天で進撃の巨人を買った。", ["Rakuten", "Attack on Titan"]),
        ("岡山市石関町に住む。", ["Okayama City", "Ishizekicho"]),
        ("彼は楽天的だ。", []),
        ("ホンダさんが来た。", ["Honda"]),
        ("ポールさんが来た。", ["Paul"]),
        ("彼は今本を読んでいる。", []),
        ("会議の間中、北風が吹いた。", []),
        ("北風さんと小川が来た。", ["Kitakaze", "Ogawa"]),
        ("ズボンのチャックが壊れたので、カイロとパーカーを買った。", []),
        ("パーカーさんが来た。", ["Parker"]),
        ("マスカットを一房ください。", []),
        ("国道41号を北へ進む。", ["National Route 41"]),
        ("羽田から成田まで行きたい。", ["Haneda", "Narita"]),
        ("その手紙は昨晩ナオコによって書かれた。", ["Naoko"]),
        ("千羽鶴を折った。", []),
        ("ティッシュちょうだい。", []),
        ("鶏肉のムネとモモを買う。", []),
        ("この後、ミキは病院へ行った。", ["Miki"]),
        ("ジム・プール・サウナは無料です。", []),
        ("市長さんと仲居さんとお花屋さんが来た。", []),
        ("土屋さんが来た。", ["Tsuchiya"]),
        ("彼は優れたジャズ歌手だ。", []),
        ("ここは駐車禁止です。", []),
        ("今夜は中華にしよう。", []),
        ("彼はハムレットの役を演じた。", ["Hamlet"]),
        ("彼はベトナム戦争で死んだ。", ["the Vietnam War"]),
        ("イタリア映画が好きだ。", ["Italy"]),
        ("ゆうちょうなことを言うな。", []),
        ("彼は能天気の子だ。", []),
        ("少女時代の思い出を話した。", []),
        ("留守中ブラウンさんが来た。", ["Brown"]),
        ("西武・外崎修汰内野手が打った。", ["Seibu", "Shuta Tonosaki"]),
        ("ＭＦ中島翔哉が、走った。", ["Shoya Nakajima"]),
    ],
)
def test_the_names_of_a_sentence(text, english):
    assert [entry.en for entry in guessed(text)] == english


def test_a_given_name_that_no_dictionary_has_is_read_by_its_kanji():
    assert not open_guesser().writer.gazetteer.names("建治郎")
    assert [entry.en for entry in guessed("村上建治郎さんが来た。")] == ["Kenjiro Murakami"]


def test_full_names_are_in_the_order_asked_for():
    text = "山田太郎さんと安倍晋三氏とジョン・スミスさん"
    names = [entry.en for entry in guessed(text, name_order="family_first")]
    assert names == ["Yamada Taro", "Abe Shinzo", "John Smith"]


@pytest.mark.parametrize("name", ["ヤマダタロウ", "ヤマダ タロウ", "ﾔﾏﾀﾞ･ﾀﾛｳ"])
def test_a_japanese_name_in_katakana_is_in_the_order_asked_for(name):
    assert guessed(f"{name}様です。")[0].en == "Taro Yamada"
    assert guessed(f"{name}様です。", name_order="family_first")[0].en == "Yamada Taro"


def test_a_reading_holds_for_the_rest_of_the_document():
    names = UnlistedNames()
    names.find("山田太郎さんと東海林（とうかいりん）さんです。")
    assert [m.entry.en for m in names.find("東海林さんが来た。")] == ["Tokairin"]


def test_a_newer_gazetteer_is_used(write, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    newer = write("enamdict", "ゼレンスキー /(s) Zelenskyy/\n")
    assert guessed("ゼレンスキー氏が来た。", gazetteer=newer)[0].en == "Zelenskyy"


@pytest.mark.parametrize(
    ("text", "english", "found"),
    [
        ("大野さんです。", "This is Mr. Ohno.", "Ohno"),
        ("東海林さんです。", "Ms. Tōkairin is here.", "Tōkairin"),
        ("山田太郎さんです。", "It is YAMADA Tarou.", "YAMADA Tarou"),
        ("ゼレンスキー氏です。", "It is Zelenskyy.", "Zelenskyy"),
        ("日本の料理です。", "It is Japanese food.", "Japanese"),
        ("佐賀県に住む。", "I live in Saga.", "Saga"),
        ("五十嵐さんです。", "It is the storm.", None),
        ("嵐山に行く。", "I go to Arayama.", None),
        ("麻生さんです。", "It is also as old.", None),
    ],
)
def test_which_english_is_a_plausible_form(text, english, found):
    place = guessed(text)[0].find_plausible(english)
    assert (place and place.of(english)) == found


def test_a_known_name_is_surer_than_one_that_is_pieced_together():
    (known,), (pieced,) = guessed("大阪に行く。"), guessed("三井ガーデンホテルに行く。")
    assert known.certainty > 0.7 > 0.3 > pieced.certainty


def test_the_type_gives_a_class_and_a_form():
    assert list(map(default_class, ["美咲", "オリビア", "嵐山駅", "フランス"])) == [
        ("japanese_first_name", "female"),
        ("foreign_first_name", "female"),
        ("building", ""),
        ("country", ""),
    ]


def test_guesses_are_in_order_and_within_any_text():
    chance = random.Random(1)
    pieces = "東京 さん ・ の 山田 太郎 （ ） やま 『 』 A - 1 ホテル".split()
    pieces += "米 氏 ー ッ ヴォ ㍿ ｶﾞ 😀 駅 県 寺 =".split()
    for _ in range(1500):
        text = "".join(chance.choices([*pieces, " "], k=chance.randrange(9)))
        mentions = UnlistedNames().find(text)
        edges = [0, *(edge for mention in mentions for edge in mention.span), len(text)]
        assert edges == sorted(edges), text
        assert all(m.entry.en.strip() and not JAPANESE.search(m.entry.en) for m in mentions), text
