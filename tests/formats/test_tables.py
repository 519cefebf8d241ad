import bz2
import gzip
import io
import logging
import lzma
import random
import unicodedata
import zipfile

import openpyxl
import pytest
from backports import zstd

from classdict_tf.errors import InputError
from classdict_tf.formats.records import read_classes, read_examples, read_names, read_pairs
from classdict_tf.formats.tables import read_table, write_table

PAIRS = [("「はい」と言った。", '"Yes," he said.'), ("京都へ行きます。", "NA")]
TSV = 'ja\ten\n「はい」と言った。\t"Yes," he said.\n京都へ行きます。\tNA\n'
CSV = 'ja,en\n「はい」と言った。,"""Yes,"" he said."\n京都へ行きます。,NA\n'
JA, EN = ("".join(f"{text}\n" for text in side) for side in zip(*PAIRS, strict=True))
TMX = """<?xml version="1.0" encoding="UTF-16"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="en"/><body>
<tu><note>A note</note>
  <tuv xml:lang="EN-us"><seg><bpt>&lt;b></bpt>"Yes,"<ept>&lt;/b></ept> he said.</seg></tuv>
  <tuv xml:lang="fr"><seg>Oui.</seg></tuv>
  <tuv xml:lang="ja-JP"><prop type="x">y</prop><seg>「<hi>はい</hi>」と言った。</seg></tuv></tu>
<tu><tuv lang="JA"><seg>京都へ行きます。</seg></tuv><tuv lang="en_GB"><seg>NA</seg></tuv>
  <tuv lang="en-US"><seg>N/A</seg></tuv></tu>
</body></tmx>
"""


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return data.getvalue()


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def edited(book, old, new):
    """The workbook with some of its XML replaced."""
    archive = zipfile.ZipFile(io.BytesIO(book))
    parts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    return zipped({name: part.replace(old, new) for name, part in parts.items()})


BOOK = workbook(pairs=[("ja", "en"), *PAIRS])


@pytest.mark.parametrize(
    "content",
    [
        TSV,
        CSV,
        "\ufeff" + TSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        CSV.replace("ja,en", '"日本語","英語"').replace("\n", ",\n"),
        CSV.replace("ja,en", "Japanese;English").replace("。,", "。;"),
        CSV.replace("ja,en", "JA\tEN").replace("。,", "。\t"),
        "My corpus\n\n" + TSV.replace("\t", " \t ") + "\n\t\n",
        'id\ten\tja\n1\t"Yes," he said.\t「はい」と言った。\n2\tNA\t京都へ行きます。',
        gzip.compress(TSV.encode(), mtime=0),
        lzma.compress(CSV.encode()),
        TSV.encode("utf-16"),
        CSV.encode("cp932"),
        CSV.encode("euc_jp"),
        TSV.encode("utf-16-be"),
        bz2.compress(TSV.encode("cp932")),
        zstd.compress(TSV.encode()),
        TSV.removeprefix("ja\ten\n"),
        CSV.removeprefix("ja,en\n"),
        CSV.replace("ja,en", "My corpus\n\nsource,target"),
        CSV.replace("ja,en\n", "").replace("。,", "。;"),
        TSV.replace("ja\ten", "en\tja"),
        TSV + TSV[: len("ja\ten\n")],
        '\ufeff1\t"Yes," he said.\t70\t「はい」と言った。\r\n2\tNA\t71\t京都へ行きます。\r\n',
        TMX,
        gzip.compress(TMX.encode("utf-16"), mtime=0),
        TMX.replace("UTF-16", "Shift_JIS").encode("cp932"),
        zipped({"README": "x", "T.en-ja.en": EN, "T.en-ja.ja": JA, "T.en-ja.xml": "<a/>"}),
        zipped({"a/corpus.csv": CSV.encode("cp932"), "__MACOSX/a/._corpus.csv": "x"}),
        zipped({"corpus.xlsx": BOOK}),
        BOOK,
        gzip.compress(BOOK),
        workbook(pairs=[pair[::-1] for pair in PAIRS]),
        workbook(
            notes=[["Read me"]],
            hidden=[("ja", "en"), ("古い", "old")],
            pairs=[["Title"], [], (None, "日本語", "英語"), *((None, *pair) for pair in PAIRS)],
        ),
        edited(BOOK, 'ref="A1:B3"', 'ref="A1:A1"'),
    ],
    ids=lambda content: "",
)
def test_files_as_people_save_them(write, content):
    assert read_pairs(write("corpus", content)) == PAIRS


def test_quotation_marks_in_plain_tsv_are_text(write):
    path = write("corpus.tsv", 'ja\ten\nあ\t"Hello"\nい\t"Open\nう\tx\u2028y\rz\n')
    assert [pair.en for pair in read_pairs(path)] == ['"Hello"', '"Open', "x\u2028y\rz"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "corpus:1: needs a header with the columns ja, en; it is empty"),
        ("猫\n犬\n", "corpus:1: needs a header"),
        ("ja,class\n猫,food\n犬,food\n", "needs a header.*first row is 'ja \\| class'"),
        ("日本語,Note\n猫,pet\n", "corpus:1: needs a header"),
        ("pets\t猫\tcat\n", r"corpus:1: the English could be in column 1 \(pets\) or 3"),
        ("猫;a cat, too\n", "both commas and semicolons"),
        (TMX.replace("</body>", ""), "corpus:10: is not well-formed XML"),
        (TMX.replace('"ja-JP"', '"ko"').replace('"JA"', '"ko"'), "languages are: en, fr, ko"),
        (TMX.replace("NA", "&nbsp;"), "corpus:8: uses the XML entity &nbsp;"),
        (TMX.replace('SYSTEM "tmx14.dtd"', '[<!ENTITY a "b">]'), "corpus:2: declares an XML ent"),
        (TMX.replace("NA", "<hi>" * 100), "nested over 100 deep"),
        ("<?xml version='1.0'?><xliff/>", "starts with <xliff>"),
        (zipped({"a.ja": JA, "a.en": EN * 2}), "a.ja: has 2 lines, but .*a.en has 4"),
        (zipped({"a.tsv": TSV, "b.tsv": TSV}), "must hold one table.*a.tsv, b.tsv"),
        (zipped({"a.tsv": TSV}, zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped({"a.tsv": zipped({"a.tsv": TSV})}), "a zip inside a zip"),
        (BOOK[:-30], "is a zip that cannot be read"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "is an xls workbook"),
        (workbook(a=[("ja", "en")], b=[("ja", "en")]), "on each of the sheets a, b"),
        (edited(BOOK, "<sheetData>", "<sheetData"), "cannot be read as an xlsx workbook"),
        (edited(BOOK, '<row r="3"', '<row r="9999999999"'), "over 1,048,576 rows"),
        (edited(BOOK, "<worksheet", '<!DOCTYPE x [<!ENTITY a "b">]><worksheet'), "XML entity"),
        (zstd.compress(TSV.encode())[:6] + bytes(40), "corpus: "),
        ("ja\ten\n", "has no sentence pairs"),
        ("ja\ten\tclass\tClass\n", "two columns named class"),
        ('ja,en\n猫,cat\n犬,"dog\n鳥,bird\n', "corpus:3: has a broken quoted cell"),
        (gzip.compress(TSV.encode() * 50)[:60], "corpus: "),
        (bytes(range(128, 256)) * 3, "is not text"),
    ],
    ids=lambda value: "",
)
def test_bad_files_name_the_line_and_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        read_pairs(write("corpus", content))


def test_a_typed_csv_may_start_a_sentence_with_a_quotation(write):
    path = write("c.csv", 'ja,en\n"あ" ,"Yes" he said.\nい,"a, b"\nう,x\ry\n')
    assert read_pairs(path) == [("あ", '"Yes" he said.'), ("い", "a, b"), ("う", "x\ry")]


def test_line_aligned_files(write, messages):
    ja = write("ja", "あ\rい\r\n\r\nう\u2028え\r\n\r\n".encode("utf-16"))
    en = write("en", gzip.compress(b"'-a\tb\nlost\nc"))
    assert read_pairs(ja, en) == read_pairs(en, ja) == [("あ\rい", "'-a\tb"), ("う\u2028え", "c")]
    assert "line 2 has no ja" in messages.text
    with pytest.raises(InputError, match="ja: has 4 lines, but .*short has 2"):
        read_pairs(ja, write("short", "a\nb\n"))


def test_the_encoding_can_be_named(write):
    path = write("c", "ja,en\nカフェ,café\n".encode("utf-32"))
    assert read_pairs(path, encoding="utf-32") == [("カフェ", "café")]
    with pytest.raises(InputError, match="c:1: is not text in EUC-JP"):
        read_pairs(path, encoding="euc-jp")


def test_cells_of_a_workbook_read_as_they_are_shown(write):
    values = ["007", 109, 1.5, True, "=LOVE", "=UPPER(A1)", "a_x000D_b", "#N/A"]
    book = workbook(names=[("ja", "en"), *(("名", value) for value in values)])
    book = edited(book, "<f>UPPER(A1)</f><v></v>", "<f>UPPER(A1)</f><v>5</v>")
    expected = ["007", "109", "1.5", "TRUE", "=LOVE", "5", "a\rb"]
    assert [pair.en for pair in read_pairs(write("book", book))] == expected
    padded = openpyxl.load_workbook(io.BytesIO(workbook(names=[("ボンド", 7)])))
    padded["names"]["B1"].number_format = "000"
    padded.save(path := write("padded.xlsx", ""))
    assert read_pairs(path) == [("ボンド", "007")]


def test_narrow_kana_and_loose_accents_read_as_the_usual_ones(write):
    clean = "ja,en\nガーデンＡ・神\ufa19,Café Kyōto\n"
    loose = unicodedata.normalize("NFD", "ガ").join(["ja,en\n", "ｰﾃﾞﾝＡ･神\ufa19,"])
    loose += unicodedata.normalize("NFD", "Café Kyōto")
    (name,) = read_names(write("loose", loose))
    assert [name] == read_names(write("clean", clean))
    assert name.ja.endswith("Ａ・神\ufa19")


def test_other_tables_need_no_header(write):
    names = read_names(write("n", "PASMO,Pasmo,\n寿司,sushi,food\nボンド,007,\n宿,Yado,\n"))
    assert [(n.en, n.columns["class"]) for n in names] == [
        ("Pasmo", ""),
        ("sushi", "food"),
        ("007", ""),
        ("Yado", ""),
    ]
    classes = read_classes(write("c", "food,寿司,sushi\nshop,店,shop\n"))
    assert [(c.name, c.stand_ins[0].en) for c in classes] == [("food", "sushi"), ("shop", "shop")]
    (example,) = read_examples(write("e", "パリへ行く\tGo to Paris\tパリ\tParis\tland\n"))
    assert (example.name_ja, example.name_en, example.manual_class) == ("パリ", "Paris", "land")


def test_every_skipped_row_can_be_listed(write, messages):
    messages.set_level(logging.DEBUG, "classdict_tf")
    rows = (
        "ja,en,name_ja,name_en\n猫だ,A cat,猫,Cat\n" + "猫だ,A cat,犬,Dog\n犬,#NAME?,犬,Dog\n" * 4
    )
    read_examples(path := write("e", rows))
    *listed, warning = messages.records
    assert [record.levelname for record in listed] == ["DEBUG"] * 8
    assert listed[7].message == f"{path}:10: skipped: has the spreadsheet error #NAME? as its en"
    assert "skipped 8 of its rows: line 3 has a name_ja that is not in ja" in warning.message


def test_a_workbook_is_never_overwritten_with_text(write):
    with pytest.raises(InputError, match="can be read but not written"):
        write_table(path := write("names.xlsx", BOOK), ["ja", "en"], [])
    assert path.read_bytes() == BOOK


def test_a_spreadsheets_cell_with_a_line_break(write):
    path = write("corpus.tsv", 'ja\ten\r\nあ\t"One\ntwo"\r\nい\tThree\r\n')
    assert [pair.en for pair in read_pairs(path)] == ["One\ntwo", "Three"]
    path = write("corpus.tsv", 'ja\ten\nあ\t"One\nい\ttwo"\n')
    assert [pair.en for pair in read_pairs(path)] == ['"One', 'two"']


def test_faulty_rows_are_skipped_and_reported(write, messages):
    assert read_pairs(write("c.csv", "ja,en\n猫,\n犬,dog\nはい,Yes, sir\n")) == [("犬", "dog")]
    assert "line 2 has no en; line 4 has a cell that no header names" in messages.text


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".csv.gz"])
def test_written_tables_read_back_unchanged(tmp_path, suffix):
    chance, path = random.Random(1), tmp_path / f"table{suffix}"
    for _ in range(200):
        pieces = ['"', ",", "=", "'", "-", "@", "a", "名", "x\ty", "x\ny", "x\ry", "007", ";"]
        rows = [{k: "".join(chance.choices(pieces, k=3)) for k in ("ja", "en")} for _ in range(2)]
        rows[0]["ja"] += "名"
        write_table(path, ["ja", "en"], rows)
        assert [row.cells for row in read_table(path, ["ja", "en"])] == rows


def test_a_spreadsheet_cannot_run_a_name(tmp_path):
    write_table(tmp_path / "names.tsv", ["ja", "en"], [{"ja": "イコラブ", "en": "=LOVE"}])
    assert (tmp_path / "names.tsv").read_text(encoding="utf-8") == "ja\ten\nイコラブ\t'=LOVE\n"


def test_the_default_classes_are_the_papers():
    expected = """accommodation attraction building country foreign_first_name foreign_last_name
        food japanese_first_name japanese_last_name landmark organization shop souvenir other"""
    assert [word_class.name for word_class in read_classes()] == expected.split()


def test_a_class_may_be_spelt_in_another_case_or_width(write):
    rows = "class,ja,en\nｆｏｏｄ,寿司,sushi\nFOOD,ピザ,pizza\nshop,店,shop\n"
    classes = read_classes(write("c", rows))
    assert [(c.name, len(c.stand_ins)) for c in classes] == [("food", 2), ("shop", 1)]


def test_an_unknown_class_or_form_is_refused(write):
    with pytest.raises(InputError, match="n:3: the class 'hotel' is not one of accommodation"):
        read_names(write("n", "ja,en,class\n寿司,sushi,Food\n宿,Yado,hotel\n"), read_classes())
    with pytest.raises(InputError, match="n:2: form must be male, female, plural"):
        read_names(write("n", "ja,en,form\n花子,Hanako,f\n"))


def test_an_example_must_hold_its_name(write, messages):
    rows = "ja,en,name_ja,name_en\nﾊﾟﾘへ行く,Go to Paris,パリ,Paris\n猫だ,A cat,犬,Dog\n"
    assert [example.name_ja for example in read_examples(write("e", rows))] == ["パリ"]
    assert "line 3" in messages.text


def test_the_kyoto_lexicon_reads_as_it_is(shared):
    names = read_names(shared / "kyoto" / "kyoto_lexicon.csv")
    assert len(names) == 51_981  # One row has no English.
    assert (names[0].ja, names[0].columns) == ("102世吉田日厚貫首", {})
