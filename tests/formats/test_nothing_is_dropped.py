"""A reader never cuts or drops an entry in silence, and a writer's faults name the file."""

import errno
import gzip
import io
import json
import zipfile

import openpyxl
import pytest

from classdict_tf.api.dictionaries import build_dictionary
from classdict_tf.formats.records import read_names, read_pairs
from classdict_tf.formats.tables import write_table
from classdict_tf.runtime.files import replacing

ROWS = "鷹宮,Takamiya\n白樺亭,Shirakaba Inn\n{}\n雪見堂,Yukimido\n"


def warnings(messages):
    return "\n".join(r.getMessage() for r in messages.records if r.levelname == "WARNING")


@pytest.mark.parametrize("read", [read_names, read_pairs])
@pytest.mark.parametrize("english", ["Lumina, the Royal Capital", "Lumina, Capital, of Arn"])
def test_english_with_a_comma_is_whole_in_a_list_with_no_header(write, messages, read, english):
    assert read(write("n", ROWS.format(f"王都ルミナ,{english}")))[2].en == english
    assert "',' on line 3 for a part of the English" in warnings(messages)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ROWS.format("千円,1,000 yen"), "the English ends at the ',' on line 3"),
        (ROWS.format("ルミナ, Lumina, the Capital"), "the English ends at the ',' on line 3"),
        (ROWS.format("ルミナ,王都,Lumina"), "line 3 (ルミナ, 王都)"),
        ("ja,en,memo\nルミナ,Lumina, the Capital\n", "the English ends at the ',' on line 2"),
        ("ja;en;memo\nルミナ;Lumina; the Capital;city\n", "line 2 has a cell that no header"),
        ('{"terms": {"鷹宮": "Takamiya"}, "more": {"Rozaria": "Rosalia"}}', "more (Rozaria"),
        ('{"terms": {"鷹宮": "Takamiya"}, "JR": "Japan Railways"}', "JR (Japan Railways)"),
        ('{"鷹宮": "Takamiya", "$uica": "Suica"}', "$uica (Suica)"),
        ('[{"ja": "鷹宮", "en": "Takamiya", "ja": "雪見", "en": "Yukimi"}]', "a second ja (雪見)"),
        (
            '<tmx><tu><tuv lang="ja"><seg>清水</seg></tuv><tuv lang="en"><seg>Shimizu</seg></tuv>\n'
            '<tuv lang="en-GB"><seg>Kiyomizu</seg></tuv></tu></tmx>',
            "left out 1 of its alternative or deprecated terms: line 2",
        ),
        (
            '<martif><termEntry><langSet lang="ja"><term>清水</term></langSet><langSet lang="en">'
            "<term>Shimizu</term><term>Kiyomizu</term></langSet></termEntry></martif>",
            "line 1 (Kiyomizu)",
        ),
    ],
)
def test_what_may_be_lost_is_named(write, messages, content, message):
    read_names(write("n", content))
    assert message in warnings(messages)


def test_a_clean_list_with_notes_gives_no_warning(write, messages):
    read_names(write("n", 'ja,en,memo\n東京,"Tokyo, Japan",big, old\n京都,Kyoto,\n'))
    assert not warnings(messages)


def test_one_stray_tab_does_not_make_a_csv_file_tsv(write):
    assert len(read_names(write("n", ROWS.format("王都,Royal\tCapital")))) == 4


def test_every_numbered_member_of_json_is_read(write):
    text = json.dumps({"1": {"ロザリア": "Rosalia"}, "2": {"Rozaria": "Rosalia"}})
    assert [name.ja for name in read_names(write("n", text))] == ["ロザリア", "Rozaria"]


def test_lists_of_terms_in_json_are_not_joined_into_one_name(write, messages):
    text = json.dumps([{"ja": ["清水", "しみず"], "en": ["Shimizu", "Kiyomizu"]}])
    names = read_names(write("n", text))
    assert [(name.ja, name.en) for name in names] == [("清水", "Shimizu"), ("しみず", "Shimizu")]
    assert "a second en (Kiyomizu)" in warnings(messages)


def test_sheets_and_files_that_are_not_read_are_named(write, messages):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["ja", "en"])
    book.active.append(["鷹宮", "Takamiya"])
    book.create_sheet("More").append(["雪見堂", "Yukimido"])
    book.create_sheet("Old").sheet_state = "hidden"
    book.save(content)
    with zipfile.ZipFile(path := write("n.zip", ""), "w") as archive:
        archive.writestr("names.xlsx", content.getvalue())
        archive.writestr("more.dat", "白樺亭,Shirakaba Inn\n")
    assert len(read_names(path)) == 1
    assert "sheets: More; Old (hidden)" in warnings(messages)
    assert "files: more.dat" in warnings(messages)


@pytest.mark.parametrize(
    ("name", "mark"), [("from.csv.tsv", "\t"), ("from.tsv.csv", ","), ("from.csv.gz", ",")]
)
def test_the_last_ending_decides_the_format(tmp_path, name, mark):
    write_table(path := tmp_path / name, ["ja", "en"], [])
    content = gzip.decompress(path.read_bytes()) if name.endswith("gz") else path.read_bytes()
    assert content.decode("utf-8-sig").replace('"', "").strip() == f"ja{mark}en"


def test_a_table_with_only_a_header_adds_nothing(work, write, tmp_path, quick_classifier):
    names, before = write("found.tsv", "ja\ten\tsuggested_en\n"), work / "dictionary.tsv"
    count = len(read_names(before))
    assert len(build_dictionary(work, names).merged.rows) == count
    build_dictionary(work, names, tmp_path / "glossary.tsv", format="glossary")
    assert (tmp_path / "glossary.tsv").read_text() == ""


def test_an_entry_whose_english_is_a_definition_is_named(work, write, messages, quick_classifier):
    definition = "a small inn that is run by one family and serves two meals a day"
    build_dictionary(work, write("n.csv", ROWS.format(f"雪宿,{definition}")))
    assert "their English is a definition: 雪宿;" in warnings(messages)


def test_a_failed_write_names_the_file(tmp_path):
    with pytest.raises(OSError) as raised, replacing(tmp_path / "names.tbx"):
        raise OSError(errno.EFBIG, "File too large")
    assert raised.value.filename == str(tmp_path / "names.tbx")
