import gzip
import lzma
import random

import pytest

from classdict_tf.corpus.records import read_classes, read_examples, read_names, read_pairs
from classdict_tf.corpus.tables import read_table, write_table
from classdict_tf.errors import InputError

PAIRS = [("「はい」と言った。", '"Yes," he said.'), ("京都へ行きます。", "NA")]
TSV = 'ja\ten\n「はい」と言った。\t"Yes," he said.\n京都へ行きます。\tNA\n'
CSV = 'ja,en\n「はい」と言った。,"""Yes,"" he said."\n京都へ行きます。,NA\n'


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
    ],
    ids=lambda content: str(len(content)),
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
        ("猫\tcat\n", "corpus:1: needs a header"),
        ("ja\ten\n", "has no sentence pairs"),
        ("ja\ten\tEN\n", "two columns named en"),
        ('ja,en\n猫,cat\n犬,"dog\n鳥,bird\n', "corpus:3: has a broken quoted cell"),
        (gzip.compress(TSV.encode() * 50)[:60], "corpus: "),
        (bytes(range(128, 256)) * 3, "is not text"),
    ],
    ids=lambda value: str(len(value)),
)
def test_bad_files_name_the_line_and_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        read_pairs(write("corpus", content))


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
        pieces = ['"', ",", "=", "'", "-", "@", "a", "名", "x\ty", "x\ny", "007", ";"]
        rows = [{k: "".join(chance.choices(pieces, k=3)) for k in ("ja", "en")} for _ in range(2)]
        write_table(path, ["ja", "en"], rows)
        assert [row.cells for row in read_table(path, ["ja", "en"])] == rows


def test_a_spreadsheet_cannot_run_a_name(tmp_path):
    write_table(tmp_path / "names.tsv", ["ja", "en"], [{"ja": "イコラブ", "en": "=LOVE"}])
    assert (tmp_path / "names.tsv").read_text(encoding="utf-8") == "ja\ten\nイコラブ\t'=LOVE\n"


def test_the_default_classes_are_the_papers():
    expected = """accommodation attraction building country foreign_first_name foreign_last_name
        food japanese_first_name japanese_last_name landmark organization shop souvenir other"""
    assert [word_class.name for word_class in read_classes()] == expected.split()


def test_an_unknown_class_or_form_is_refused(write):
    with pytest.raises(InputError, match="n:3: the class 'hotel' is not one of accommodation"):
        read_names(write("n", "ja,en,class\n寿司,sushi,Food\n宿,Yado,hotel\n"), read_classes())
    with pytest.raises(InputError, match="n:2: form must be male, female, plural"):
        read_names(write("n", "ja,en,form\n花子,Hanako,f\n"))


def test_an_example_must_hold_its_name(write, messages):
    rows = "ja,en,name_ja,name_en\nﾊﾟﾘへ行く,Go to Paris,パリ,Paris\n猫だ,A cat,犬,Dog\n"
    assert [example.name_ja for example in read_examples(write("e", rows))] == ["ﾊﾟﾘ"]
    assert "line 3" in messages.text


def test_the_kyoto_lexicon_reads_as_it_is(shared):
    names = read_names(shared / "kyoto" / "kyoto_lexicon.csv")
    assert len(names) == 51_981  # One row has no English.
    assert (names[0].ja, names[0].columns) == ("102世吉田日厚貫首", {})
