"""Lines as guests and staff write them, on each kind of engine. The lines are model-written."""

import json
import random
import re
import subprocess
import sys

import pytest

from classdict_tf.corpus.occurrences import Attestation
from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.dictionary.policy import Reason
from classdict_tf.errors import ClassdictError
from classdict_tf.formats.records import read_classes
from classdict_tf.pipeline.running import run
from classdict_tf.pipeline.translating import open_translator
from classdict_tf.settings import Translating
from classdict_tf.text.english import detokenize
from classdict_tf.text.markup import strip_markup
from classdict_tf.text.numerals import numerals
from classdict_tf.text.protected import find_protected
from classdict_tf.text.splitting import split_sentences
from classdict_tf.translation.engine import Translation
from classdict_tf.translation.locating import find_as_written
from classdict_tf.translation.translator import Translator, strategy_for

PEOPLE = {
    "鷹宮": "Takamiya",
    "森": "Mori",
    "高梨": "Takanashi",
    "九十九": "Tsukumo",
    "五十嵐": "Igarashi",
    "ガルシア": "Garcia",
}
WOMEN = {
    "リリス": "Lilith",
    "玲奈": "Rena",
    "楓": "Kaede",
    "こなた": "Konata",
    "七海": "Nanami",
    "かなで": "Kanade",
    "美咲": "Misaki",
    "オリビア": "Olivia",
    "ヴィクトリカ": "Victorica",
    "エミリー": "Emily",
    "白銀 雪乃": "Yukino Shirogane",
    "黒川花音": "Kanon Kurokawa",
}
ENTRIES = [
    *(Entry(ja, en, "japanese_last_name") for ja, en in PEOPLE.items()),
    *(Entry(ja, en, "japanese_first_name", "female") for ja, en in WOMEN.items()),
    Entry("蓮", "Ren", "japanese_first_name", "male"),
    Entry("ジャン・ピエロ", "Jean Pierrot", "foreign_first_name"),
    Entry("霧ヶ浜", "Kirigahama", "landmark"),
    Entry("里山十帖", "Satoyama Jujo", "accommodation"),
    Entry("五条", "Gojo", "landmark"),
    Entry("Zeta", "Zeta Inc.", "organization"),
    Entry("Opal", "Opal", "organization"),
    Entry("AKB48", "AKB48", "organization"),
    Entry("スイカ", "Suica", "other"),
]
DICTIONARY = Dictionary(ENTRIES)


class Echo:
    """Shows what it was sent: a stand-in as its English, and all else as it is."""

    def __init__(self):
        self.sent = []

    def translate(self, sources):
        self.sent += [source.text for source in sources]
        return [Translation(self.echo(*source)) for source in sources]

    def echo(self, text, marks):
        for span, english, _ in reversed(marks):
            text = f"{text[: span.start]} {english or span.of(text)} {text[span.end :]}"
        return " ".join(text.split())


def echo(line, **settings):
    engine = Echo()
    strategy = strategy_for(engine, Translating(**settings))
    return next(Translator(engine, read_classes(), DICTIONARY, strategy).translate([line])).text


@pytest.fixture(scope="module", params=["built-in", "neural"])
def translator(request, tmp_path_factory):
    if request.param == "neural":
        model = request.getfixturevalue("neural")
        work = run(tmp_path_factory.mktemp("neural"), ["stand_ins"], ctranslate2_model=model).root
    else:
        work = request.getfixturevalue("sample")
    with open_translator(work, False) as opened:
        yield opened.using(DICTIONARY)


@pytest.mark.parametrize(
    ("line", "pattern"),
    [
        (
            "リリスは寝ています。鷹宮さんは泳いでいます。",
            r"^[^.]*Lilith[^.]*\. [^.]*Takamiya[^.]*\.$",
        ),
        (
            "彼は「リリスは寝ています。鷹宮さんは来ます。」と言った。",
            r'"[^.]*Lilith[^.]*\. [^.]*Takamiya[^.]*\."',
        ),
        ("霧ヶ浜まで1,250円です。", r"^\D*\b1,250\b\D*$"),
        ("料金は3万2000円です。", r"^\D*\b32,000\b\D*$"),
        ("10:30に着きます。", r"^\D*10:30\D*$"),
        ("3月5日に着きます。", r"March 5\b"),
        ("305号室はどこですか。", r"^Where is Room 305\?$"),
        ("電話番号は03-0000-1234です。", r"^\D*03-0000-1234\D*$"),
        ("電話番号は０９０−１２３４−５６７８です。", r"^\D*090-1234-5678\D*$"),
        ("<b>鷹宮</b>さんは医者です。", r"^[^<>]*<b>Takamiya</b>[^<>]*$"),
        ("<b>明日</b>、鷹宮さんは来ます。", r"(?i)^[^<>]*<b>tomorrow</b>[^<>]*$"),
        (r"{\an8}\C[2]鷹宮\C[0]は来ます。", r"^\{\\an8\}.*\\C\[2\]Takamiya\\C\[0\]"),
        ("%sは鷹宮さんに会いました。", r"^(?=.*Takamiya)[^%]*%s\b[^%]*$"),
        ("{0}は霧ヶ浜に行きました。", r"^(?=.*Kirigahama)[^{]*\{0\}[^}]*$"),
        (
            "鷹宮さんのメールはfront.desk@example.comです。",
            r"(?=.*Takamiya).*front\.desk@example\.com",
        ),
        ("鷹宮さん[1]は医者です。", r"Takamiya\[1\]"),
        ("【玲奈】おはようございます。", r"^【Rena】 Good morning.$"),
        ("https://example.com/Zeta/ を見てください。", r"^(?!.*Inc).*https://example\.com/Zeta/"),
        ("楓は学生です。 こなたは学生です。 森は今日休みです。", "Kaede.*Konata.*Mori"),
        ("高梨さんと七海さんが来ました。", "Takanashi.* .* .*Nanami|Nanami.* .* .*Takanashi"),
        ("オリビア・ガルシアさんは明日来ます。", "Olivia Garcia"),
        ("五十嵐美咲は明日来ます。", "Misaki Igarashi"),
        ("鷹宮さんたちは明日来ます。", "(?<![Tt]he )Takamiya and the others"),
        ("鷹宮夫妻は明日来ます。", r"Mr\. and Mrs\. Takamiya"),
        ("鷹宮殿は明日来ます。", "^Takamiya [ -~]*$"),
        ("鷹宮様、ホテルはどこですか。", r"^Takamiya, where is the hotel\?$"),
        ("鷹宮部長は明日来ます。", "Manager Takamiya"),
        ("霧ヶ浜駅で会いましょう。", r"^(?!.*station).*Kirigahama Station"),
    ],
)
def test_a_line_on_a_real_engine(translator, line, pattern):
    (result,) = translator.translate([line])
    assert re.search(pattern, result.text) and not result.lost, result.text


@pytest.mark.parametrize(
    "written",
    [
        "鷹宮《たかみや》",
        "｜鷹宮《タカミヤ》",
        "鷹宮（タカミヤ）",
        "鷹宮 (たかみや)",
        "<ruby>鷹宮<rp>(</rp><rt>たかみや</rt><rp>)</rp></ruby>",
        "<ruby><rb>鷹</rb><rt>たか</rt><rb>宮</rb><rt>みや</rt></ruby>",
        "[[rb:鷹宮 > たかみや]]",
    ],
)
def test_a_reading_goes_with_its_name(written):
    assert echo(f"{written}さんは医者です。") == "Takamiya は医者です。"


@pytest.mark.parametrize(
    ("written", "english"),
    [
        ("白銀雪乃", "Yukino Shirogane"),
        ("黒川　花音", "Kanon Kurokawa"),
        ("ジャン＝ピエロ", "Jean Pierrot"),
        ("ジャンピエロ", "Jean Pierrot"),
        ("霧ケ浜", "Kirigahama"),
        ("霧が濱", "Kirigahama"),
        ("髙梨", "Takanashi"),
        ("鷹宮\U000e0100", "Takamiya"),
        ("ビクトリカ", "Victorica"),
        ("ｴﾐﾘ", "Emily"),
        ("リリスー", "Lilith"),
        ("opal", "Opal"),
        ("ＡＫＢ４８", "AKB48"),
    ],
)
def test_a_name_as_people_write_it(written, english):
    assert echo(f"{written}が好きです。") == f"{english} が好きです。"


def test_an_exact_entry_beats_a_variant():
    entries = [Entry("高橋", "Takahashi", "other"), Entry("髙橋", "Takahasi", "other")]
    for entry in entries:
        (mention,) = Dictionary(entries).look_up(f"{entry.ja}さんだ。").mentions
        assert mention.entry is entry


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("私の祖母は九十九歳です。", Reason.NUMBER),
        ("憲法第五条を読みました。", Reason.NUMBER),
        ("かなで書いてください。", Reason.ORDINARY_WORD),
        ("冷たいスイカを食べました。", Reason.ORDINARY_WORD),
        ("池に蓮が咲いています。", Reason.ORDINARY_WORD),
        ("深い森を歩いた。", Reason.ORDINARY_WORD),
        ("青森に行きます。", Reason.PART_OF_WORD),
        ("九十九さんは来ます。", None),
        ("五条で降ります。", None),
        ("深い里山十帖です。", None),
        ("かなでは学生です。", None),
        ("スイカで払えますか。", None),
        ("担当の森が伺います。", None),
    ],
)
def test_a_name_or_an_ordinary_word(line, reason):
    mentions, passed_over = DICTIONARY.look_up(line)
    assert [why for _, why in passed_over] == ([reason] if reason else [])
    assert len(mentions) == (not reason)


def test_a_forced_entry_always_applies():
    dictionary = Dictionary([Entry("森", "Mori", "japanese_last_name", is_forced=True)])
    assert dictionary.look_up("深い森を歩いた。").mentions


def test_a_listed_name_applies_where_the_corpus_knows_only_the_ordinary_word():
    dictionary = Dictionary([Entry("森", "Mori", "japanese_last_name", corpus=Attestation(200, 0))])
    assert dictionary.look_up("森は今日休みです。", engine_saw_corpus=True).mentions
    assert not dictionary.look_up("深い森を歩いた。", engine_saw_corpus=True).mentions


def test_a_corpus_that_the_engine_never_saw_overrules_no_listed_name():
    dictionary = Dictionary(
        [Entry("明治", "Meiji Co.", "organization", corpus=Attestation(90, 0, 1))]
    )
    assert dictionary.look_up("明治で働いています。").mentions
    assert not dictionary.look_up("明治で働いています。", engine_saw_corpus=True).mentions
    assert dictionary.look_up("明治3年に。").passed_over[0].reason is Reason.ERA


@pytest.mark.parametrize(
    ("honorifics", "expected"),
    [
        ("drop", "Takamiya と Rena です。"),
        ("keep", "Takamiya-sama と Rena-san です。"),
        ("title", "Takamiya と Ms. Rena です。"),
    ],
)
def test_honorifics_follow_one_setting(honorifics, expected):
    assert echo("鷹宮様と玲奈さんです。", honorifics=honorifics) == expected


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
    ("text", "values"),
    [
        ("1,250 yen on the 3rd", [1250, 3]),
        ("twenty-one, a hundred and five, two thousand three hundred", [21, 105, 2300]),
        ("1.5 million at 10:30, not someone's MP3", [1_500_000, 10, 30]),
    ],
)
def test_english_numerals(text, values):
    assert [numeral.value for numeral in numerals(text)] == values


@pytest.mark.parametrize(
    ("line", "spans"),
    [
        ("9:00〜18:00、3,000～4,500円です", ["9:00-18:00", "3,000-4,500"]),
        ("11:00-14:30です", ["11:00-14:30"]),
        ("（５００円）と３，３００円と-7.5℃", ["500", "3,300", "-7.5℃"]),
        (r"C:\new\table.xlsxと/var/log/a.logを", [r"C:\new\table.xlsx", "/var/log/a.log"]),
        ("iOS 18.2でUmi!2026#aと(06)0000-2190に", ["iOS 18.2", "Umi!2026#a", "(06)0000-2190"]),
        ("https://example.org/map/茅ヶ崎/accessを見て", ["https://example.org/map/茅ヶ崎/access"]),
        (
            "{1:yyyy/MM/dd}と<%= code %>と%1$sと[NAME]は",
            ["{1:yyyy/MM/dd}", "<%= code %>", "%1$s", "[NAME]"],
        ),
        ("すみませんm(_ _)m（笑）やった＼(^o^)／", ["m(_ _)m", "＼(^o^)／"]),
        ("Tシャツを1枚www", []),
        ("8月13〜16日の{ここは、日本語}", ["August 13-16"]),
        ("昭和11年から約10年", ["10"]),
        ("3〜5万円か3万千円か-3万円か$3万", ["30,000-50,000", "31,000", "-30,000", "$30,000"]),
        ("3兆5000億円と" + "9" * 34 + "万", ["3.5 trillion", "9" * 34 + "万"]),
        ("3〜5月の2〜3時、10時5分前", ["March-May", "2:00-3:00", "10:00", "5"]),
        ("1日3便あり、318便です", ["3", "Flight 318"]),
        ("MüllerさんとZeta 3月5日に", ["Müller", "Zeta", "March 5"]),
        (r"C:\田中\new.txtと/home/田中/a.txtを", [r"C:\田中\new.txt", "/home/田中/a.txt"]),
        ('<img alt="価格：１００円">は&lt;b&gt;で', ['<img alt="価格：１００円">', "&lt;b&gt;"]),
        ("2、3日で1億2千万円", ["120 million"]),
        ("寛文4年（1664年）と1760年（宝暦10年）", ["1664", "1760"]),
    ],
)
def test_what_is_protected(line, spans):
    assert [found.english for found in find_protected(line)] == spans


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


@pytest.mark.parametrize(
    ("written", "answer", "is_right"),
    [
        ("3時15分", "At a quarter past three.", True),
        ("3時15分", "At 3:15 p.m.", True),
        ("15時半", "At three thirty.", True),
        ("6時10分", "Ten minutes past six.", True),
        ("12時", "At noon.", True),
        ("3時15分", "A quarter at 3:00 p.m.", False),
        ("3時", "At 3:45.", False),
        ("15時", "At 3 a.m.", False),
        ("3時5分", "At 5:03.", False),
        ("7〜8分", "Seven to eight minutes.", True),
        ("5km", "Five kilometers.", True),
        ("5km", "It is 5 away.", False),
        ("5月", "I may come in June.", False),
        ("3月5日", "On the fifth of March.", True),
        ("3月5日", "In February 25.", False),
    ],
)
def test_a_time_or_date_that_the_engine_wrote_is_checked(written, answer, is_right):
    (protected,) = find_protected(written)
    assert bool(find_as_written(protected, answer, [])) == is_right


@pytest.mark.parametrize("line", ["映画《トトロ》を見た。", "条件(x>5)を満たす", "森ﾞ。 はい。"])
def test_text_that_only_looks_like_markup_or_a_name_stays(line):
    assert echo(line).replace(" ", "") == line.replace(" ", "")


def test_markup_between_numbers_does_not_fuse_them():
    assert strip_markup("10😀20です").text == "10 20です"


def test_a_sentence_that_loses_a_name_is_tried_in_clauses():
    class ShortOnly(Echo):
        def echo(self, text, marks):
            return "Too long." if "、" in text else super().echo(text, marks)

    (result,) = Translator(ShortOnly(), read_classes(), DICTIONARY).translate(
        ["雨で、鷹宮は休み。"]
    )
    assert result.text == "雨で, Takamiya は休み。" and not result.lost


def test_a_number_that_the_engine_keeps_costs_no_further_call():
    engine = Echo()
    lines = ["料金は500円です。", "予約番号はAB-1234です。", "3月5日に2名です。"]
    results = list(Translator(engine, read_classes()).translate(lines))
    assert [result.calls for result in results[:2]] == [1, 1] and lines[0] in engine.sent


def random_span(chance):
    digits = "".join(chance.choices("123456789", k=9))
    word = "".join(chance.choices("abcdefgh", k=5))
    return chance.choice(
        [
            f"{digits[0]},{digits[1:4]}",
            f"1{digits[0]}:3{digits[1]}",
            f"0{digits[:2]}-{digits[2:6]}-{digits[5:]}",
            f"20{digits[:2]}/0{digits[2]}/1{digits[3]}",
            f"{word[:2].upper()}{digits[:5]}",
            f"https://{word}.example/a_{digits[:3]}?q=1&r={word}",
            f"{word}.{digits[0]}@example.com",
            f"{{{word}}}",
            f"${{{word}}}",
            f"%({word})s",
            f"\\V[{digits[:2]}]",
            f"<img src='{word}.png'/>",
        ]
    )


def test_every_protected_span_comes_out_exactly_once(translator):
    chance = random.Random(1)
    patterns = [
        "鷹宮さんの番号は{}です。",
        "{}を見てください。それから{}を送ります。",
        "{}と{}が好きです。",
        "霧ヶ浜で{}、リリスに{}と言いました。",
    ]
    cases = [(p, [random_span(chance) for _ in range(p.count("{}"))]) for p in patterns * 25]
    lines = [pattern.format(*spans) for pattern, spans in cases]
    for line, (_, spans), result in zip(lines, cases, translator.translate(lines), strict=True):
        assert [found.english for found in find_protected(line)] == spans
        assert all(result.text.count(span) == 1 for span in spans), (line, result.text)


def test_no_line_crashes_and_markup_is_all_kept():
    chance = random.Random(1)
    markup = ["<b>", "</b>", "<i>", "</i>", "<br>", "[1]", "\\N", "😊", "【", "】"]
    words = [
        *"「」（）。！？、 　はのが",
        "鷹宮",
        "森",
        "さん",
        "12円",
        "3月",
        "%s",
        "A-1",
        "ｴﾐﾘｰ",
        "㍿",
        "\0",
    ]
    translator = Translator(Echo(), read_classes(), DICTIONARY)
    lines = [
        "".join(chance.choices(markup + words * 2, k=chance.randrange(14))) for _ in range(1500)
    ]
    for line, result in zip(lines, translator.translate(lines), strict=True):
        assert all(result.text.count(tag) == line.count(tag) for tag in markup), (line, result.text)


def test_the_work_for_a_line_grows_with_its_length():
    def steps(times):
        count = 0

        def trace(frame, event, argument):
            nonlocal count
            count += 1

        translator = Translator(Echo(), read_classes(), DICTIONARY)
        sys.setprofile(trace)
        try:
            line = translator._line("<b>鷹宮</b>です。" * times, DICTIONARY)
            line.assemble(iter(translator._translator.translate(line.requests)))
        finally:
            sys.setprofile(None)
        return count

    assert steps(400) < 4.4 * steps(100)


def test_a_moses_models_apostrophes_are_joined():
    assert (
        detokenize(["six", "o", "'clock", "at", "Kan", "'ei-ji"])[0] == "six o'clock at Kan'ei-ji"
    )


def test_a_string_is_not_taken_for_a_list_of_lines():
    with pytest.raises(ClassdictError, match="a list of lines"):
        Translator(Echo(), []).translate("こんにちは")


def test_a_bad_line_is_reported_and_keeps_its_place(sample):
    good = "フィリピンから来ました。\n".encode()
    stream = good + b"\xff\xfe\n" + good + "あ".encode() * 1_100_000 + b"\n" + good
    command = [sys.executable, "-m", "classdict_tf", "translate", f"--work_dir={sample}"]
    done = subprocess.run(command, input=stream, capture_output=True)
    assert done.stdout.decode().splitlines() == ["I am from the Philippines.", ""] * 2 + [
        "I am from the Philippines."
    ]
    assert done.returncode == 1 and re.search(b"line 2: .*\nline 4: .*100,000", done.stderr)


def test_explain_shows_what_was_passed_over_and_why(sample, write, classdict):
    dictionary = write("d.csv", "ja,en,class\n森,Mori,japanese_last_name\n")
    flags = f"--work_dir={sample}", f"--dictionary={dictionary}", "--explain"
    explained = json.loads(classdict("translate", *flags, stdin="深い森は500円です。\n").stdout)
    assert explained["entries"] == [] and explained["protected"][0]["text"] == "500"
    assert explained["passed_over"][0]["reason"] == "it is an ordinary word there"
