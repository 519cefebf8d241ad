"""Reviews go out and come back."""

import shutil
import subprocess

import openpyxl
import pytest
from edit_steps import editing, reviewing, row_of, sheet_rows, table

from classdict_tf.api.dictionaries import build_dictionary
from classdict_tf.errors import InputError

AWKWARD = "ja,en\nボンド,007\nマーチ,March 1\nイコラブ,=LOVE\nエヌエー,TRUE\n"
pytestmark = pytest.mark.usefixtures("quick_classifier")


@pytest.fixture
def sheet(work, tmp_path, quick_classifier):
    return build_dictionary(work, output=tmp_path / "review.xlsx").path


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    """Opens a file in LibreOffice, and saves it in another folder."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    home = tmp_path_factory.mktemp("libreoffice")

    def open_and_save(path, format, *options):
        command = ["soffice", f"-env:UserInstallation={home.as_uri()}", "--headless", *options]
        command += ["--convert-to", format, "--outdir", path.parent / "saved", path]
        subprocess.run(command, check=True, capture_output=True, timeout=300)
        return path.parent / "saved" / path.name

    return open_and_save


def cells(work, ja, *columns):
    row = row_of(table(work / "dictionary.tsv"), ja)
    return tuple(row.get(column, "") for column in columns)


def test_the_sheet_starts_with_the_least_sure_names_in_use(work, sheet):
    rows = sheet_rows(sheet)
    confidences = [float(*cells(work, row["Japanese"], "confidence")) for row in rows]
    assert len(rows) == 28 and confidences == sorted(confidences)
    row = row_of(rows, "星のや")
    assert row["Class"] == "accommodation — hotel or inn / 宿泊施設"
    assert "星のや" in row["Example"] and "Hoshinoya" in row["Translation"]
    names, guide = openpyxl.load_workbook(sheet).worksheets
    (rule,) = [r for r in names.data_validations.dataValidation if "C2" in r.sqref]
    choices = [cell.value for (cell,) in guide[rule.formula1.partition("!")[2].replace("$", "")]]
    assert len(choices) == 14 and row["Class"] in choices


def test_a_sheet_that_libreoffice_saved_gives_only_its_edits(work, write, tmp_path, convert):
    sheet = build_dictionary(work, write("n.csv", AWKWARD), tmp_path / "review.xlsx").path
    before = table(work / "dictionary.tsv")
    book = openpyxl.load_workbook(sheet)
    (line,) = [line for line in book["Names"].rows if line[0].value == "星のや"]
    line[2].value = book["Guide"].cell(book["Guide"].max_row, 1).value
    book.save(sheet)
    build_dictionary(work, saved := convert(sheet, "xlsx"))
    row_of(before, "星のや").update(
        {"class": "other", "locked": "yes", "source": "(corpus, edited)"}
    )
    assert table(work / "dictionary.tsv") == before
    assert {"007", "March 1", "=LOVE", "TRUE"} < {row["English"] for row in sheet_rows(saved)}
    assert len(openpyxl.load_workbook(saved)["Names"].data_validations.dataValidation) == 3


def test_what_a_spreadsheet_converts_in_a_csv_copy_is_no_edit(work, write, tmp_path, convert):
    build_dictionary(work, write("n.csv", AWKWARD))
    copy, before = (
        build_dictionary(work, output=tmp_path / "r.csv").path,
        table(work / "dictionary.tsv"),
    )
    detecting = "--infilter=CSV:44,34,76,1,,1033,false,true"
    saved = convert(copy, "csv:Text - txt - csv (StarCalc):44,34,76", detecting)
    assert row_of(table(saved), "ボンド")["en"] == "7"
    assert row_of(table(saved), "マーチ")["en"] != "March 1"
    build_dictionary(work, saved)
    assert table(work / "dictionary.tsv") == before


def test_a_sheet_may_come_back_often_while_names_arrive(work, sheet, write):
    with reviewing(sheet) as rows:
        row_of(rows, "星のや").update(Class="shop", Note="line\nbreak")
        row_of(rows, "フィリピン")["Enabled"] = "no"
        rows.append({"Japanese": "甲", "English": "A", "Class": "country — nation / 国"})
    build_dictionary(work, sheet)
    build_dictionary(work, write("n.csv", "ja,en\n乙,B\n"))
    with editing(work / "dictionary.tsv") as rows:
        row_of(rows, "星のや").update(ja="星野屋", note="mine")
    with reviewing(sheet) as rows:
        row_of(rows, "星のや")["Class"] = "other"
        row_of(rows, "フィリピン")["Enabled"] = "yes"
        row_of(rows, "甲")["English"] = "Ay"
    for _ in range(2):
        assert not build_dictionary(work, sheet).merged.conflicts
    assert cells(work, "星野屋", "class", "note") == ("other", "mine")
    assert cells(work, "フィリピン", "enabled") == ("",)
    assert cells(work, "甲", "en", "class") == ("Ay", "country")
    assert len(table(work / "dictionary.tsv")) == 30


@pytest.mark.parametrize("second", ["bob.xlsx", "alice.xlsx"])
def test_two_reviewers_edits_are_both_taken(work, sheet, tmp_path, second):
    with reviewing(sheet, tmp_path / "alice.xlsx") as rows:
        row_of(rows, "星のや")["Class"] = "shop"
    build_dictionary(work, tmp_path / "alice.xlsx")
    with reviewing(sheet, tmp_path / second) as rows:
        row_of(rows, "星のや")["English"] = "HOSHINOYA"
    build_dictionary(work, tmp_path / second)
    assert cells(work, "星のや", "en", "class") == ("HOSHINOYA", "shop")


def test_a_disagreement_is_reported_and_heads_the_next_sheet(work, sheet, tmp_path):
    for name, word_class in (("alice", "shop"), ("bob", "other")):
        with reviewing(sheet, tmp_path / f"{name}.xlsx") as rows:
            row_of(rows, "星のや").update(Class=word_class, Note=name)
        build = build_dictionary(work, tmp_path / f"{name}.xlsx")
    assert build.merged.conflicts == [
        "bob.xlsx gives 星のや (Hoshinoya) the class 'other'; the dictionary's 'shop' is kept"
    ]
    assert cells(work, "星のや", "class", "note") == ("shop", "alice; bob")
    first = openpyxl.load_workbook(build_dictionary(work, output=sheet).path)["Names"]["A2"]
    assert first.value == "星のや" and "bob.xlsx: class = other" in first.comment.text


def test_a_check_confirms_the_class_that_was_on_show(work, sheet):
    build_dictionary(work, reclassify=True)
    with reviewing(sheet) as rows:
        row_of(rows, "星のや")["Checked"] = "○"
    build_dictionary(work, sheet)
    assert cells(work, "星のや", "class", "locked") == ("accommodation", "yes")
    assert cells(work, "フィリピン", "class", "locked") == ("food", "")


def test_a_careless_sort_and_cleared_rows_do_no_harm(work, sheet, messages):
    before = table(work / "dictionary.tsv")
    with reviewing(sheet) as rows:
        for row, key in zip(rows, [row["classdict_key"] for row in rows][::-1], strict=True):
            row["classdict_key"] = key
        del rows[10:]
    build_dictionary(work, sheet)
    assert table(work / "dictionary.tsv") == before and "lacks 18 rows, which stay" in messages.text


def test_a_new_sheet_takes_in_the_edits_of_the_one_that_it_replaces(work, sheet, write, messages):
    with reviewing(sheet) as rows:
        row_of(rows, "星のや")["English"] = "HOSHINOYA"
    build_dictionary(work, output=sheet.with_name("names.tbx"))
    assert "review.xlsx has changed; to take its edits, give it as --names" in messages.text
    rows = sheet_rows(build_dictionary(work, write("n.csv", "ja,en\n甲,A\n"), sheet).path)
    assert "HOSHINOYA" in row_of(rows, "星のや")["Translation"] and row_of(rows, "甲")


def test_a_faulty_sheet_is_refused_and_never_overwritten(work, sheet, tmp_path):
    with reviewing(sheet) as rows:
        rows[2]["Checked"] = "perhaps"
    with pytest.raises(InputError, match="review.xlsx:4: Checked must be yes, no or empty"):
        build_dictionary(work, output=sheet)
    with reviewing(sheet) as rows:
        for row in rows:
            del row["classdict_key"]
    with pytest.raises(InputError, match="is not a review sheet of this dictionary"):
        build_dictionary(work, output=sheet)


def test_a_csv_copy_is_the_same_dictionary(work, write, tmp_path):
    copy = build_dictionary(work, output=tmp_path / "review.csv").path
    for english in ("First", "Second"):
        with editing(copy) as rows:
            row_of(rows, "星のや")["en"] = english
            rows.pop()
        export = build_dictionary(work, output=tmp_path / "names.tbx").path
        assert f"<term>{english}</term>" in export.read_text(encoding="utf-8")
        build_dictionary(work, copy)
    build_dictionary(work, write("n.csv", "ja,en\n甲,A\n"))
    rows = table(build_dictionary(work, output=copy).path)
    assert len(rows) == 27 and row_of(rows, "甲") and row_of(rows, "星のや")["en"] == "Second"


def test_a_copy_made_by_hand_gives_its_edits_each_time(work, tmp_path):
    copy = shutil.copyfile(work / "dictionary.tsv", tmp_path / "mine.tsv")
    for english, word_class in (("First", "shop"), ("Second", "other")):
        with editing(copy) as rows:
            row_of(rows, "星のや").update({"en": english, "class": word_class})
        assert not build_dictionary(work, copy).merged.added
        assert cells(work, "星のや", "en", "class") == (english, word_class)
    assert cells(work, "フィリピン", "locked") == ("",)


def test_a_sheet_is_a_list_of_names_to_another_dictionary(work, sheet, write, messages):
    (work / "dictionary.tsv").unlink()
    build_dictionary(work, write("n.csv", "ja,en\n甲,A\n"))
    assert len(build_dictionary(work, sheet).merged.added) == 28
    assert cells(work, "甲", "en") == ("A",) and "another dictionary's review" in messages.text
    assert "Translation" not in table(work / "dictionary.tsv")[0]
