"""Term lists as other tools save them. The files in data/term_lists are model-written."""

import json
import random
from pathlib import Path

import pytest
from test_tables import workbook

from classdict_tf.errors import InputError
from classdict_tf.formats.records import read_classes, read_names, read_pairs

PAIRS = [
    ("鷹宮", "Takamiya"),
    ("ルミナリア", "Luminaria"),
    ("霧ヶ浜", "Kirigahama"),
    ("桜旅館", "Sakura Inn"),
]
FOLDER = Path(__file__).parents[1] / "data" / "term_lists"


def pairs(path, **options):
    return [(name.ja, name.en) for name in read_names(path, read_classes(), **options)]


def table(header, row):
    rows = (row.format(ja=ja, en=en, n=n, low=en.lower()) for n, (ja, en) in enumerate(PAIRS, 1))
    return "".join(f"{line}\n" for line in [header, *rows] if line)


def objects(make):
    return [make(ja, en) for ja, en in PAIRS]


def tbx(entry):
    entries = "".join(entry.format(ja=ja, en=en) for ja, en in PAIRS)
    return f'<!DOCTYPE martif SYSTEM "x.dtd"><martif><text><body>{entries}</body></text></martif>'


@pytest.mark.parametrize("path", sorted(FOLDER.iterdir()), ids=lambda path: path.name)
def test_each_example_gives_its_pairs(path):
    kept = {"language_codes.csv": [0, 3], "objects.json": [0, 2, 3], "version_3.tbx": range(4)}
    assert pairs(path) == [PAIRS[index] for index in kept.get(path.name, range(4))]


@pytest.mark.parametrize(
    "content",
    [
        table(
            "osm_id,name,name:en,name:ja,name:ja-Hira,name:fr", "{n},{ja},{en},{ja},よみ,Le {en}"
        ),
        table("osm_id,name,name:en", "{n},{ja},{en}"),
        table("Term [en];Description [en];Term [ja];Description [ja]", "{en};A {en};{ja};{ja}だ"),
        table("nameJa,nameEn,addressJa,addressEn", "{ja},{en},京都{n},Kyoto {n}"),
        table("hotel_ja,hotel_en", "{ja},{en}"),
        table("ja-JP,en-US,zh-CN,pos", "{ja},{en},{ja},noun"),
        table("施設名（日本語）,施設名（英語）,備考", "{ja},{en},なし"),
        table("名称,名称_英語,住所,住所_英語", "{ja},{en},京都{n},Kyoto {n}"),
        table("用語,読み,訳語", "{ja},よみ,{en}"),
        table("原文\t訳文", "{ja}\t{en}"),
        table("名前,Name", "{ja},{en}"),
        table("施設,English", "{ja},{en}"),
        table("名称,ローマ字", "{ja},{en}"),
        table("name,romaji,english", "{ja},{low},{en}"),
        table("ja,translation", "{ja},{en}"),
        table("foo,bar", "{ja},{en}"),
        table("# ja\ten", "{ja}\t{en}"),
        table('# 5" names, spring\n// more\nja,en\n# 古い,Old\n#"x', "{ja},{en}"),
        table("ja\ten", "{ja}\t{en}\ta note"),
        table("ja,en,", "{ja},{en},a note"),
        table("", "{ja},{en},{ja}の説明"),
        table("", "{en}\t{ja}\t主人公{n}"),
        table("", "{ja},{en},seen in {low}"),
        table("", "{ja},{en},Place"),
        table("", "T-{n},{ja},よみ,{en},https://example.com/{n}"),
        table("", "ja,en,{ja},{en}"),
        table("", "{ja},{en},en"),
        table("trans_id,lang,translation", "{ja},en,{en}"),
        table("", "{ja},{en},ja,en-US") + "鷹宮,Takamija,ja,de\n",
        table("", "{ja},{en},JA,EN").replace("鷹宮,Takamiya,JA,EN", "Takamiya,鷹宮,EN,JA"),
        table("Names\n作成日,2027-01-01\n作成者,Tanaka\n\nja,en", "{ja},{en}"),
        workbook(a=[("ID", "Source", "Target"), *((n, *p) for n, p in enumerate(PAIRS))]),
        json.dumps(dict(PAIRS)),
        json.dumps({en: ja for ja, en in PAIRS}, ensure_ascii=False).encode("utf-16"),
        json.dumps({ja: [en] for ja, en in PAIRS}),
        json.dumps({ja: {"translation": en, "note": "Note"} for ja, en in PAIRS}),
        json.dumps({f"id{n}": {"ja": ja, "en": en} for n, (ja, en) in enumerate(PAIRS)}),
        json.dumps({"people": dict(PAIRS[:2]), "場所": dict(PAIRS[2:])}),
        json.dumps({"version": 2, "entries": dict(PAIRS)}),
        json.dumps({"meta": {"by": "x"}, "terms": objects(lambda j, e: {"a": j, "b": e})}),
        json.dumps(objects(lambda ja, en: {"id": 1, "name": {"en": en, "ja": ja}})),
        json.dumps(objects(lambda ja, en: {ja: en})),
        json.dumps([("ja", "en"), *PAIRS]),
        json.dumps(PAIRS),
        json.dumps({"glossary": {"name": "x", "entries": {"_comment": "y", **dict(PAIRS)}}}),
        json.dumps(objects(lambda ja, en: {"key": ja, "value": en})),
        json.dumps(
            objects(lambda j, e: {"terms": [{"lang": "ja", "text": j}, {"lang": "en", "text": e}]})
        ),
        table("", "{ja}\t{en}\tChapter {n}"),
        table("", "{ja}\t{en}\tKind{n} place"),
        f"// names\n```json\n{json.dumps(dict(PAIRS))}\n```\n",
        json.dumps({"ja": [ja for ja, _ in PAIRS], "en": [en for _, en in PAIRS]}),
        "\n".join(map(json.dumps, objects(lambda ja, en: {"source": en, "target": ja}))),
        tbx(
            '<termEntry><descrip type="subjectField">Tourism</descrip><langSet xml:lang="en-GB">'
            '<tig><term>Old</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts'
            "</termNote></tig><tig><term>Other</term></tig><ntig><termGrp><term>{en}</term>"
            '<termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></termGrp>'
            '</ntig></langSet><langSet xml:lang="de"><tig><term>Nein</term></tig></langSet>'
            '<langSet lang="JA"><tig><term><hi>{ja}</hi></term></tig></langSet></termEntry>'
        ),
    ],
    ids=lambda content: "",
)
def test_other_layouts(write, content):
    assert pairs(write("names", content)) == PAIRS


@pytest.mark.parametrize(
    ("content", "message", "flags"),
    [
        (table("ja,en_1,en_2", "{ja},Old {en},{en}"), r"2 \(en_1\) or 3 \(en_2\)", {"en": "EN_2"}),
        (table("", "{ja},Le {en},{en}"), r"2 \(Le Takamiya\) or 3.*--en_column=2", {"en": "3"}),
        (table("a,b,c", "旧{ja},{ja},{en}"), "Japanese could be in column 1", {"ja": "b"}),
        (table("ja,fr", "{ja},{en}"), "needs a header", {"en": "fr"}),
        (table("ja,en,en", "{ja},x{n},{en}"), r"2 \(en\) or 3 \(en\)", {"en": "3"}),
        (
            json.dumps(objects(lambda ja, en: {"a": ja, "b": en.upper(), "c": en})),
            r"2 \(b\) or 3 \(c\)",
            {"en": "c"},
        ),
    ],
    ids=lambda value: "",
)
def test_columns_that_compete_are_named_and_a_flag_chooses(write, content, message, flags):
    with pytest.raises(InputError, match=message):
        pairs(path := write("names", content))
    assert pairs(path, **{f"{side}_column": name for side, name in flags.items()}) == PAIRS


def test_a_flag_that_names_no_column_is_refused(write):
    with pytest.raises(InputError, match="has no column 'nope'; its columns are ja, en"):
        pairs(write("names", table("ja,en", "{ja},{en}")), en_column="nope")


@pytest.mark.parametrize(
    "first",
    [
        ("英語", "English"),
        ("日本語", "Japanese"),
        ("日本語学校", "English School"),
        ("ターゲット", "Target"),
        ("君の名は", "Your Name"),
        ("JR", "Japan Railways"),
        ("#推し", "#oshi"),
    ],
)
def test_a_first_row_that_is_data_stays(write, first):
    assert pairs(write("names", table(",".join(first), "{ja},{en}"))) == [first, *PAIRS]


@pytest.mark.parametrize(
    ("top", "message"),
    [
        ("名前,Name", "line 1 (名前, Name) is taken for the header"),
        ("Suica,Suica card", "line 1 looks like a title or a header (Suica, Suica card)"),
        ("鷹ノ巣\nja,en", "line 1 looks like a title or a header (鷹ノ巣)"),
        ("地名,Place", "line 1 (地名, Place) is taken for an entry"),
        ("# 古い,Old", "took line 1 for comments"),
        ("ja,en\nOsaka,大阪", "1 of its 5 entries have no Japanese"),
    ],
)
def test_nothing_is_assumed_in_silence(write, messages, top, message):
    pairs(write("names", table(top, "{ja},{en}")))
    assert message in messages.text


@pytest.mark.parametrize("header", ["ja\ten", "日本語,英語", "name_ja,name_en", '"ja","en"'])
@pytest.mark.parametrize("count", [3, 700])
def test_a_list_may_be_in_any_order_with_its_header(write, header, count):
    chance, mark = random.Random(count), "\t" if "\t" in header else ","
    rows = [
        (f"{chance.choice(['NHK', 'ホ', '桜', 'zoo'])}館{n}", f"Hall {n}") for n in range(count)
    ]
    lines = [header, *map(mark.join, [*rows, ("AKB48", "AKB48")])]
    for order in (sorted(lines), sorted(lines, reverse=True), sorted(lines, key=str.casefold)):
        assert sorted(pairs(write("names", "\n".join(order)))) == sorted([*rows, ("AKB48",) * 2])


def test_notes_and_classes_with_no_header_are_told_apart(write):
    rows = read_names(FOLDER / "comment_column.txt", read_classes())
    assert [row.columns for row in rows[:2]] == [{"note": "female lead"}, {"note": ""}]
    with pytest.raises(InputError, match="n:2: the class 'fod' is not one of"):
        read_names(write("n", "寿司,Sushi,food\n餅,Mochi,fod\n"), read_classes())


def test_a_comma_in_a_name_is_not_taken_for_a_note(write, messages):
    assert pairs(write("n", "ja,en\n東京,Tokyo, Japan\n京都,Kyoto\n")) == [("京都", "Kyoto")]
    assert "line 2 has a cell that no header names" in messages.text


def test_json_keeps_repeated_keys_and_numbers_and_gives_lines(write):
    text = '{"清水": "Shimizu", "清水": "Kiyomizu",\n"一点五": 1.50}'
    assert pairs(write("n", text)) == [
        ("清水", "Shimizu"),
        ("清水", "Kiyomizu"),
        ("一点五", "1.50"),
    ]
    with pytest.raises(InputError, match="n:2: is not valid JSON"):
        pairs(write("n", text[:-1]))
    with pytest.raises(InputError, match="n:3: the class 'x'"):
        pairs(write("n", '[\n{"ja": "甲", "en": "A"},\n{"ja": "乙", "en": "B", "class": "x"}]'))


def test_a_code_in_tmx_parts_english_words_only(write):
    unit = (
        '<tmx><tu><tuv lang="ja"><seg>{}</seg></tuv><tuv lang="en"><seg>{}</seg></tuv></tu></tmx>'
    )
    code = '<ph type="lb"/>'
    path = write("c", unit.format(f"京都へ{code}行く", f"{code}Go to{code}Kyoto{code}."))
    assert read_pairs(path) == [("京都へ行く", "Go to Kyoto.")]


@pytest.mark.parametrize("count", [5, 300])
def test_stray_blank_lines_cannot_shift_aligned_files(write, count):
    chance = random.Random(1)
    lengths = [chance.randint(2, 30) for _ in range(count)]
    ja, en = ["あ" * n for n in lengths], ["ab" * n for n in lengths]

    def read(ja, en):
        return read_pairs(write("ja", "\n".join(ja) + "\n"), write("en", "\n".join(en) + "\n"))

    with pytest.raises(InputError, match="ja:2: is blank where .* seem shifted"):
        read([ja[0], "", *ja[1:]], [*en[:-1], "", en[-1]])
    with pytest.raises(InputError, match="en:2: is blank where"):
        read([*ja, ""], [en[0], "", *en[1:]])
    if count > 5:  # Enough pairs to show that these two are only gaps.
        assert len(read([ja[0], "", *ja[2:]], [*en[:-2], "", en[-1]])) == count - 2
