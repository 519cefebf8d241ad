"""Quantities: their value in Japanese, their English, and the check of an engine's English."""

import random
from fractions import Fraction

import pytest
from kanjize import number2kanji

from classdict_tf.text.faults import Flaw, find_faults
from classdict_tf.text.opaque.finding import find_pieces
from classdict_tf.text.quantities.numerals import numerals
from classdict_tf.text.spans import Span

WRITTEN = {
    "4/5から4/8まで": ["from 4/5 to 4/8"],
    "残高は−3,000円、利益は▲350万円、▲3階": ["-3,000 yen", "-3.5 million yen", "3"],
    "一万二千円と3万千円と$3万と3兆5000億円": [
        "12,000 yen",
        "31,000 yen",
        "$30,000",
        "3.5 trillion yen",
    ],
    "令和6年10月15日と平成元年と昭和11年": ["October 15, 2024", "1989", "1936"],
    "寛文4年（1664年）と1825〜69年と300年": ["1664", "1825 to 1869", "300 years"],
    "二〇二四年四月一日午後一時": ["April 1, 2024 at 1:00 p.m."],
    "参加者の8割、打率3割2分5厘": ["80%", "32.5%"],
    "夜9時30分か今夜9時か深夜2時か午後0時半": ["9:30 p.m.", "9:00 p.m.", "2:00 a.m.", "12:30 p.m."],
    "4月12日(金)と4/1(月)と25日（金）": ["Friday, April 12", "Monday, 4/1", "Friday the 25th"],
    "8/26(月)AM9:00まで": ["Monday, 8/26 at 9:00 a.m."],
    "12、000円で36・5度、2万6469・89ドル": ["12,000 yen", "36.5", "26,469.89 dollars"],
    "4、5万円で8、9月に5、6、7番": ["40,000 to 50,000 yen", "August and September", "5, 6 and 7"],
    "二、三十人で2、3日、101、102号室": ["20 to 30 people", "2 or 3 days", "Room 101 and 102"],
    "25㎡と1½カップと1/2カップと3分の2": ["25 m²", "1 1/2 cups", "1/2 cup", "2/3"],
    "9:00〜18:00、3,000～4,500円": ["9:00 to 18:00", "3,000 to 4,500 yen"],
    "3〜5万円か5000〜1万円か3〜5月": ["30,000 to 50,000 yen", "5000 to 10,000 yen", "March to May"],
    "8月13〜16日と9時から2時間": ["August 13 to August 16", "9:00", "2 hours"],
    "1時間半と1時間30分と3泊4日": ["1.5 hours", "1 hour 30 minutes", "3 nights 4 days"],
    "（５００円）と-7.5℃と3便と318便": ["500 yen", "-7.5℃", "3", "Flight 318"],
    "10時5分前か午後1時10分前か1時5分前": ["9:55", "12:50 p.m.", "12:55"],
    "月〜金は1,000円〜です": ["Monday to Friday", "from 1,000 yen"],
    "1泊1名12,000円で、10/5、6に": ["12,000 yen a night per person", "10/5 and 10/6"],
    "AB-1234から5万円、+81 90 0000 5678から2〜3万円": ["50,000 yen", "20,000 to 30,000 yen"],
    "10勝5敗と3勝1分2敗と2引き分け1敗と十三勝〇敗": [
        "10 wins and 5 losses",
        "3 wins, 1 draw and 2 losses",
        "2 draws and 1 loss",
        "13 wins and 0 losses",
    ],
    "三対一か二対〇か一対三で、一対一なら統一対二の八千代": ["3 to 1", "2 to 0", "1 to 3"],
    "一対十か二対二十か1対1万": ["1 to 10", "2 to 20", "1 to 10,000"],
    "30分3勝先取で、3勝1敗5分後に": ["30 minutes", "3", "3 wins and 1 loss", "5 minutes"],
    "47238から500円の請求": ["47238", "500 yen"],
    "18歳未満と$50以上と1時間30分弱と3万人超": [
        "under 18",
        "at least $50",
        "just under 1 hour 30 minutes",
        "more than 30,000 people",
    ],
    "10名以上20名未満で最大5名まで": ["10 people to under 20 people", "up to 5 people"],
    "3個余りました。震度5弱で、2人強い人がいる": ["3", "5", "2 people"],
    "15時以降と10万円台と第3四半期": ["15:00 or later", "the 100,000 yen range", "Q3"],
    "1980年代と80年代と昭和30年代": ["the 1980s", "the 80s", "the decade from 1955"],
    "紀元前300年とH30年と'24年4月": ["300 BC", "2018", "April '24"],
    "毎月25日と来月の3日": ["the 25th of every month", "the 3rd of next month"],
    "22:00〜翌5:00と10時から正午まで": ["22:00 to 5:00", "from 10:00 to noon"],
    "36度8分と1円50銭と金参萬円": ["36.8", "1.5 yen", "30,000 yen"],
    "15分の2回で五分五分": ["15 minutes", "2", "fifty-fifty"],
    "十分間で十分です": ["10 minutes"],
    "十数分で数十人が数百円を": ["10-odd minutes", "several dozen people", "several hundred yen"],
    "数千万円と十数万円と百数十kmと20数名": [
        "tens of millions of yen",
        "100,000-odd yen",
        "100-odd km",
        "20-odd people",
    ],
    "数万人から数十万人に": ["from tens of thousands to several hundred thousand people"],
    "数百分の1と数十%": ["1", "several dozen percent"],
    "数十〜数百人と数十〜数百万円": [
        "several dozen to several hundred people",
        "several hundred thousand to several million yen",
    ],
    "3千〜5千万円と4、50人": ["30 million to 50 million yen", "40 to 50 people"],
    "参加人数十名と外国人数百人": ["10 people", "several hundred people"],
    "何百人も、百何十人が、何万もする": [
        "several hundred people",
        "100-odd people",
        "tens of thousands",
    ],
    "時速は300キロ、風速15メートル、制限速度は40キロ": [
        "300 km per hour",
        "15 m per second",
        "40 km per hour",
    ],
    "五分咲きで腹八分、九分九厘十二分に": ["50%", "80%", "99%"],
    "9秒95と8メートル25": ["9.95 seconds", "8.25 m"],
    "大さじ1と1/2、小さじ1〜2杯": ["1 1/2 tablespoons", "1 to 2 teaspoons"],
    "第3月曜日と第2日曜日": ["3", "Monday", "2", "Sunday"],
    "2割引、500円引き、最大70%OFF、3割増し": [
        "20% off",
        "500 yen off",
        "up to 70% off",
        "30% more",
    ],
    "12月末と3月上旬の7時過ぎ": ["the end of December", "early March", "just after 7:00"],
    "3人に1人が100g298円で": ["1/3", "298 yen per 100g"],
    "本は半額で、給料の半額を払う": ["half price", "50%"],
    "定価の7掛けか八掛けか65掛けで、3掛ける4": ["70%", "80%", "65%", "3", "4"],
    "時速60キロか秒速約5mか時速100km以上か時速40〜50マイル": [
        "60 km per hour",
        "about 5 m per second",
        "at least 100 km per hour",
        "40 to 50 miles per hour",
    ],
    "九州の四日市で一緒に、二度と十分な何十人ですか": [],
    "一元管理の二分探索で二日酔いの三つ子に2度と会えない": [],
    "丸一月、いや一月違いで十分間に合う": [],
    "3月2日酔いつぶれ、気温は2度となり、雪は降らない": ["March 2", "2"],
    "週に2・3度、二、三述べた2、3の本と図2、3": ["2 or 3", "2 or 3", "2 or 3", "2 and 3"],
    "科学の一分野で議論を二分する日曜大工は、十中八九、毎晩十分な十二分の余地": [],
    "3分類の2分割を3時限目に、5分野菜を炒めて5分5分だ": ["3", "2", "3", "5 minutes", "fifty-fifty"],
    "九時十分に出て、二分したら止める": ["9:10", "2 minutes"],
    "1時間十分に縮めた": ["1 hour 10 minutes"],
    "2対1で勝ち、1番高い1番の席へ": ["2 to 1", "seat 1"],
    "十二分の一": ["1/12"],
    "三時十二分の電車で十二分の休憩": ["3:12", "12 minutes"],
    "最大で3万円引き出し、最大50%引き上げる": ["up to 30,000 yen", "up to 50%"],
    "最大100万円オフィスに、最大2割引きで": ["up to 1 million yen", "up to 20% off"],
    "線を5センチ引き、500円引きました": ["5 cm", "500 yen"],
    "5%増しつつある3月末っ子と4月初めて": ["5%", "March", "April"],
    "10時過ぎまで": ["just after 10:00"],
    "通信速度は128キロで、風速10センチ": ["128 kilos", "10 cm"],
    "スピードは5キロ20分で、速度は3キロごとに": ["5 kilos", "20 minutes", "3 kilos"],
    "50メートル25往復と30秒10セットと9秒95台": ["50 m", "25", "30 seconds", "10", "9.95 seconds"],
    "1日に1・5リットルで月に1・5万円": ["1 day", "1.5 liters", "15,000 yen"],
    "3〜4人に1人が": ["3 to 4 people", "1 person"],
    "何百人来たか教えて。何万円必要ですか、先生。何千円かかるの": [],
    "何万円かかる。": ["tens of thousands of yen"],
    "気温は2度とあまり上がらず、マイナス2度と変わらない": ["2", "-2"],
    "気温は2度とあまり上がらない": ["2"],
    "2つ子会社を作り、五月病院で卵を三分しっかりゆでる": ["2", "May", "3 minutes"],
    "007とAB-1234と090-1234-5678番と100-0001": [],
}


@pytest.mark.parametrize("line", WRITTEN)
def test_the_english_of_a_quantity_is_right_and_passes_the_check(line):
    pieces = find_pieces(line)
    assert [piece.text for piece in pieces if piece.quantity] == WRITTEN[line]
    assert find_faults(line, "; ".join(piece.text for piece in pieces)) == []


def test_kanji_numbers_have_the_value_that_another_library_wrote():
    chance = random.Random(1)
    for _ in range(300):
        value = chance.randrange(2, 10 ** chance.randrange(1, 14)) * 10 ** chance.randrange(3)
        (piece,) = find_pieces(f"料金は{number2kanji(value)}円です")
        assert piece.quantity.values[0].value == value
        assert [numeral.value for numeral in numerals(piece.text)] == [value]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,250 yen on the 3rd", [1250, 3]),
        ("twenty-one, a hundred and five, two thousand three hundred", [21, 105, 2300]),
        ("1.5 million at 10:30, not someone's MP3", [1_500_000, 10, 30]),
        ("$3bn, 2.5k and two hundred thousand", [3 * 10**9, Fraction(2500), 200_000]),
    ],
)
def test_english_numerals(text, values):
    assert [numeral.value for numeral in numerals(text)] == values


@pytest.mark.parametrize(
    ("japanese", "right", "wrong"),
    [
        ("1兆2000億円", "1.2 trillion yen|¥1,200 billion", "1.2 billion yen|$1.2 trillion"),
        ("1月5日", "Jan. 5|the fifth of January|on 1/5", "May 1|January 25|5/1|on the 5th"),
        ("夜9時", "nine in the evening|9 p.m.|21:00|9 tonight", "9 a.m.|at 9|9:30 p.m."),
        ("3時15分", "a quarter past three|3:15 p.m.", "a quarter at 3:00|3:50"),
        ("15時半", "three thirty|15:30|half past three", "3:30 a.m.|3 p.m."),
        ("2、3週間", "a few weeks|a couple of weeks|two or three weeks", "a few days|a few"),
        ("1ドル", "a dollar|$1", "a cent|dollars|a few dollars"),
        ("2つ年上", "two years older", "three years older|two days older"),
        ("3つ上の兄", "a brother three years older", "a brother two years older"),
        ("3個下の段", "three shelves below", "three years below"),
        ("3つ下さい", "Three, please.", "Three years, please."),
        ("2対1", "2-1|two to one", "1 to 2|2-0"),
        ("12時", "at noon|twelve o'clock", "at 2"),
        ("▲350万円", "-3.5 million yen|a loss of 3.5 million yen", "a 3.5 million yen profit"),
        ("3000円", "3,000 yen|JPY 3000|three thousand", "-3,000 yen|3,000 dollars|3 thousand,000"),
        ("8割", "80%|eighty percent", "8 percent|80 people|80"),
        ("3泊", "three nights", "three days|3 nights for 2 people"),
        ("1時間", "an hour|60 minutes", "two hours|a day"),
        ("1時間半", "an hour and a half|90 minutes|1.5 hours", "an hour|half an hour"),
        ("3分の2", "two-thirds|2/3|two out of three", "3/2|a third|two-thirds of the 3"),
        ("25㎡", "25 square meters|25m2", "25m|25"),
        ("5月", "in May", "I may come in June"),
        ("4月12日(金)", "Fri., Apr. 12|April 12th (Friday)", "April 12|Monday, April 12"),
        ("令和6年", "in 2024|Reiwa 6", "in 2006|for 6 years"),
        ("4/5から4/8まで", "from April 5 to 8|4/5-4/8", "from 4/8 on 4/5|4/8 to 4/5|from 4/5"),
        ("300〜500万円", "3 to 5 million yen", "300 to 5 million yen|5 million to 3 million yen"),
        ("2、3日", "a few days|two or three days", "23 days"),
        ("9時から店は5時まで", "from 9 until 5|until 5, from 9", "from 5 to 9"),
        ("18歳以上です", "18 or older|No one under 18.", "For those under 18."),
        ("15時以降", "after 3 p.m.|from 15:00", "before 15:00"),
        ("紀元前300年", "in 300 BC", "in AD 300"),
        ("3/4の人", "three quarters of them|3/4 of them", "on March 4"),
        ("数百円", "a few hundred yen|hundreds of yen", "100 yen|hundreds of dollars|some yen"),
        ("数万人", "tens of thousands of people", "thousands of people|10,000 people"),
        ("数十年", "for decades|several dozen years", "a few years|ten years"),
        ("十数分", "over ten minutes|a dozen or so minutes", "a few minutes|ten hours"),
        ("半額です", "It is half off.|50% off|It was halved.", "It is free.|30% off"),
        ("7掛け", "at 70%", "at 7|at 7%"),
        ("時速60キロ", "60 km/h|60 kph|sixty kilometers an hour", "60 mph|60 kg"),
        ("五分五分だ", "It is 50-50.|a fifty-fifty chance", "five minutes"),
        ("3月上旬", "in early March|at the start of March", "in the middle of March|late March"),
        ("3人に1人が", "one in three|a third of them", "each of three people"),
        ("25日に来る", "on the 25th", "on March 25|on Friday the 25th"),
        ("明日来る", "May will come tomorrow.", "I come on Sunday.|I come in June."),
        ("土日と正月", "Saturday, Sunday and in January", "3 days"),
        ("出力は5Wです", "It is 5W.|5 W|5 watts", "It is 5V.|It is 5 V."),
        ("席は12Aで、1Fです", "Seat 12A, on the 1st floor", "Seat 12B, on the 1st floor"),
        ("5%減", "down 5%|It fell 5%.|5% less", "up 5%|It rose 5%."),
        ("3億円の赤字", "a loss of 300 million yen", "a profit of 300 million yen"),
        ("900円→800円", "900 yen → 800 yen|to 800 yen from 900 yen", "800 yen → 900 yen"),
        ("AB-12は10GB", "AB-12 has 10 gigabytes", "AC-12 has 10GB|AB-12 has 10MB"),
        ("https://a.jp/x とa@b.jp", "https://a.jp/x, a@b.jp.", "https://a.jp/xy, a@b.jp"),
        ("[b]{n}件[/b]", "[b]{n}[/b]", "[/b]{n}[b]|[b]{n} {m}[/b]|[b]{n}[/b]<br/>"),
        ("雨です", "It is one of those days.|You two are wet.", "It rains 3 times.|Two days."),
        ("10勝5敗", "It is 10-5.|Ten wins, five defeats.", "5 wins, 10 losses.|It is 10-6."),
        ("三対一で勝つ", "We win 3-1.|We win three to one.", "I won by 3.|We win 3-2."),
        ("3勝2敗1分け", "It is 3-2-1.|3 wins, 2 losses and a draw.", "3 wins and 2 losses."),
        ("13回目の優勝", "Their 13th victory.|It is the 13th win.", "Their 12th win."),
        ("一・五の比だ", "It is 1.5.", "It is 2.5."),
        ("両方です", "The two are.|Both 2.", "All three."),
        ("番号はAB-1234", "It is ab 1234.", "It is AB-1243.|It is AC-1234."),
        ("<b>{name}</b>様", "Dear <b>{name}</b>", "Dear <b>{Name}</b>|Dear {name}</b>"),
        ("<b>雨</b>だ", "It is <b>rain</b>", "It is </b>rain<b>|<i>It</i> is <b>rain</b>"),
        ("%sに%d人", "%s has %d|%2$d in %1$s", "%d in %s|%s"),
    ],
)
def test_english_is_checked_by_value(japanese, right, wrong):
    assert [english for english in right.split("|") if find_faults(japanese, english)] == []
    assert [english for english in wrong.split("|") if not find_faults(japanese, english)] == []


def test_a_fault_names_what_is_wrong():
    faults = find_faults("料金は一万二千円です。", "It is 2,000 yen.")
    assert faults == [(Flaw.ADDED, "2,000"), (Flaw.MISSING, "12,000 yen")]


def test_the_numerals_of_a_name_are_passed_over():
    assert not find_faults("七十七日駅", "Route 66", names=[(Span(0, 5), "Route 66")])
