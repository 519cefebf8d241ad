"""Builds and runs keep what a person did to the dictionary."""

import shutil
import stat

import pytest
from edit_steps import editing, row_of, run_dictionary_stage, table

from classdict_tf.api.dictionaries import build_dictionary
from classdict_tf.api.running import run
from classdict_tf.api.translating import open_translator
from classdict_tf.dictionary.rows import read_entries
from classdict_tf.editing import store
from classdict_tf.editing.history import KEPT_VERSIONS, history_of, versions_of
from classdict_tf.errors import InputError
from classdict_tf.formats.conversions import is_converted
from classdict_tf.formats.records import read_classes, read_names
from classdict_tf.workflow.reviewed import reviewed_names
from classdict_tf.workflow.workdir import WorkDir


@pytest.fixture
def path(work, quick_classifier):
    return work / "dictionary.tsv"


@pytest.fixture
def add(work, write):
    def add_names(text, name="names.csv", **options):
        return build_dictionary(work, write(name, text), **options)

    return add_names


def pairs(path):
    return [(row["ja"], row["en"]) for row in table(path)]


def entry(path, ja):
    (found,) = [e for e in read_entries(path, read_classes()) if e.ja == ja]
    return found


def test_new_names_are_classified_from_japanese_text(work, write, tmp_path):
    names = write(
        "names.csv", "日本語,英語,memo\nぬるぽ,Nurupo,007\nぴよぴよ,Piyo,\n桜旅館,Sakura Inn,\n"
    )
    text = "ぬるぽを食べたいです。\nぬるぽはどこで食べられますか。\nぴよぴよに泊まっています。\n"
    output = build_dictionary(work, names, tmp_path / "out.csv", write("text", text)).path
    rows = read_names(output)
    assert [(row.columns["class"], row.columns["sentences"]) for row in rows] == [
        ("food", "2"),
        ("accommodation", "1"),
        ("accommodation", "0"),
    ]
    assert rows[0].columns["memo"] == "007"
    with open_translator(work, output) as translator:
        assert (
            next(translator.translate(["ぬるぽを食べたいです。"])).text == "I want to eat Nurupo."
        )


def test_only_new_names_are_classified(path, add):
    assert len(add("ja,en\nケニア,Kenya\nぬるぽ,Nurupo\n").least_sure()) == 2
    names = "ja,en\nケニア,Kenya\nぬるぽ,Nullpo\nチリ,Chile\n"
    second = add(names)
    assert [second.merged.rows[index].en for index in second.classified] == ["Nullpo", "Chile"]
    assert [old.en for old in second.merged.changed.values()] == ["Nurupo"]
    assert not add(names).classified
    assert len(add(names, reclassify=True).classified) == 3


def test_sorting_the_file_loses_nothing(work, path, add):
    add("ja,en\nNHKホール,NHK Hall\nJR,Japan Railways\n")
    before = pairs(path)
    path.write_bytes(b"".join(sorted(path.read_bytes().splitlines(keepends=True))))
    assert entry(path, "NHKホール").en == "NHK Hall"
    build_dictionary(work)
    assert pairs(path) == sorted(before)


@pytest.mark.parametrize("word", ["無効", "disabled", "x", "ＮＯ", "FALSE", "×"])
def test_the_usual_words_switch_an_entry_off(work, path, word):
    with editing(path) as rows:
        row_of(rows, "星のや")["enabled"] = word
    build_dictionary(work)
    assert not entry(path, "星のや").is_enabled


@pytest.mark.parametrize("column", ["enabled", "locked", "form"])
def test_a_word_that_is_not_understood_is_an_error(work, path, column):
    with editing(path) as rows:
        rows[1][column] = "maybe"
    before = path.read_bytes()
    for action in (lambda: build_dictionary(work), lambda: run(work), lambda: entry(path, "")):
        with pytest.raises(InputError, match=f"dictionary.tsv:3: {column} must be .*'maybe'"):
            action()
    assert path.read_bytes() == before


def test_corrected_copied_and_marked_rows_outlast_a_run(work, path, write):
    with editing(path) as rows:
        rows[0]["ja"] = "ホテルグランビア"
        rows.append({**rows[1], "ja": "星野屋"})
        rows[2]["form"] = "複数"
    before = pairs(path)
    run(work, ["dictionary"], text=write("other.txt", "星のやです。\n"))
    assert pairs(path) == before
    assert (entry(path, "星野屋").word_class, table(path)[2]["form"]) == ("accommodation", "plural")
    assert not entry(path, "ホテルグランビア").is_extracted


def test_a_run_with_two_names_adds_them(work, path, write):
    before = pairs(path)
    run(work, ["dictionary"], names=write("two_rows.csv", "ja,en\n甲,A\n乙,B\n"))
    assert pairs(path) == [*before, ("甲", "A"), ("乙", "B")]


def test_a_deleted_row_stays_deleted_until_it_is_typed_again(work, path, add, messages):
    add("ja,en\n甲,A\n")
    with editing(path) as rows:
        del rows[-1], rows[1]
    before = pairs(path)
    build_dictionary(work)
    assert "2 rows were deleted from the file: 星のや (Hoshinoya), 甲 (A)" in messages.text
    add("ja,en\n甲,Ay\n")
    run_dictionary_stage(work)
    assert pairs(path) == before
    with editing(path) as rows:
        rows.append({"ja": "甲", "en": "A"})
    build_dictionary(work)
    assert entry(path, "甲").word_class == "food"


def test_files_of_one_name_in_two_folders_are_two_sources(path, add, tmp_path):
    for day in ("mon", "tue"):
        (tmp_path / day).mkdir()
    add("ja,en\n清水,Shimizu\n", "mon/names.csv")
    conflicts = add("ja,en\n清水,Kiyomizu\n", "tue/names.csv").merged.conflicts
    assert pairs(path)[-2:] == [("清水", "Shimizu"), ("清水", "Kiyomizu")]
    assert conflicts == ["清水 has several entries; the sentence decides: Shimizu | Kiyomizu"]


def test_a_names_files_own_columns_are_kept(path, add):
    for _ in range(2):
        add("ja,en,example,source\n甲,A,甲へ行く。,the brochure\n", reclassify=True)
    row = row_of(table(path), "甲")
    assert (row["example"], row["your_source"]) == ("甲へ行く。", "the brochure")


def test_a_persons_class_stays_while_the_classifier_changes_its_mind(path, add, quick_classifier):
    add(names := "ja,en\n甲,A\n乙,B\n")
    with editing(path) as rows:
        rows[-2]["class"], rows[-1]["en"] = "shop", "Bee"
    for quick_classifier[0] in ("shop", "other"):
        add(names, reclassify=True)
    assert [(r["en"], r["class"]) for r in table(path)[-2:]] == [("A", "shop"), ("Bee", "other")]
    with editing(path) as rows:
        rows[-2]["class"] = ""
    add(names)
    assert (table(path)[-2]["class"], table(path)[-2]["locked"]) == ("other", "")


def test_a_names_file_changes_only_the_cells_that_nobody_wrote(path, add):
    add("ja,en,class,memo\n甲,A,shop,one\n乙,B,shop,one\n")
    with editing(path) as rows:
        rows[-1] |= {"en": "Bee", "class": "other"}
    build = add("ja,en,class,memo\n甲,Ay,,two\n乙,Be,country,two\n乙,Be,shop,two\n")
    assert [(r["en"], r["class"], r["memo"]) for r in table(path)[-2:]] == [
        ("Ay", "food", "two"),
        ("Bee", "other", "two"),
    ]
    assert build.merged.conflicts == [
        "乙 (Be) is listed again with class 'shop'; 'country' is kept",
        "乙 is now listed with the English 'Be'; the dictionary's own 'Bee' is kept",
        "乙 is now listed with the class 'country'; the dictionary's own 'other' is kept",
    ]


def test_a_new_corpus_drops_only_untouched_findings_and_names_them(work, path, write, messages):
    with editing(path) as rows:
        rows[0]["ja"], rows[1]["form"] = "ホテルグランビア", "plural"
    run_dictionary_stage(work, corpus=write("corpus.tsv", "ja\ten\n"))
    found = {row.ja for row in read_names(work / "extracted_names.tsv")}
    assert {ja for ja, _ in pairs(path)} == {"ホテルグランビア", "星のや", *found}
    assert (
        "Dropped 26 rows" in messages.text and "美ら海水族館 (Churaumi Aquarium)" in messages.text
    )


def test_the_samples_names_stay_out_on_day_one(work, path, write):
    run_dictionary_stage(work, names=write("n.csv", "ja,en\n甲,A\n"), translate_command="cat")
    assert pairs(path) == [("甲", "A")]


def test_a_name_with_no_english_waits_until_a_person_accepts_it(work, path, add):
    names = "ja,en,suggested_en\n甲,,Ko\n乙,,Otsu\n丙,,Hei\n丁,,Tei\n星のや,,Hosi\n"
    assert [row.en for row in add(names).pending()] == ["Ko", "Otsu", "Hei", "Tei"]
    with editing(path) as rows:
        row_of(rows, "甲")["enabled"], row_of(rows, "乙")["en"] = "", "Oto"
    assert [entry(path, ja).is_enabled for ja in "甲乙丙丁"] == [True, True, False, False]
    add(names.replace("丙,,", "丙,Hinoe,"))
    assert [entry(path, ja).is_enabled for ja in "甲乙丙丁"] == [True, True, True, False]
    assert [entry(path, ja).en for ja in ("丙", "星のや")] == ["Hinoe", "Hoshinoya"]


def test_reviewed_names_are_the_same_before_and_after_a_build(work, path, write):
    opened = WorkDir(work)
    names = write("n.csv", "ja,en,class\n甲,A,Shop\n乙,B,\n")
    opened.settings = opened.settings.changed({"names": names})
    with editing(path) as rows:
        row_of(rows, "星のや")["locked"] = "はい"
    before = reviewed_names(opened)
    assert [(n.ja, n.columns) for n in before] == [
        ("星のや", {"class": "accommodation"}),
        ("甲", {"class": "shop"}),
    ]
    build_dictionary(work, names, reclassify=True)
    assert reviewed_names(opened) == before


def test_a_copy_means_what_the_original_means(work, path, tmp_path):
    build_dictionary(work)
    with editing(path) as rows:
        rows[0]["en"], rows[1]["form"], rows[2]["class"] = "Granvia", "plural", "shop"
    build_dictionary(work)
    copy = shutil.copyfile(path, tmp_path / "monday.tsv")
    entries = read_entries(copy, read_classes())
    assert entries == read_entries(path, read_classes())
    assert [(e.is_edited, e.is_extracted) for e in entries[:4]] == [
        *((True, False), (False, False), (True, False), (False, True))
    ]


def test_a_comment_in_the_dictionary_is_no_entry(path):
    path.write_bytes(path.read_bytes() + b"# checked in May\n")
    assert len(read_entries(path, read_classes())) == 28


def test_the_bookkeeping_columns_may_be_cut_away(work, path):
    build_dictionary(work)
    before = path.read_bytes()
    path.write_bytes(b"\n".join(b"\t".join(x.split(b"\t")[:3]) for x in before.split(b"\n")))
    build_dictionary(work)
    assert path.read_bytes() == before


def test_permissions_stay_and_cover_the_earlier_versions(work, path, add):
    path.chmod(0o600)
    add("ja,en\n甲,A\n")
    modes = [stat.S_IMODE(p.stat().st_mode) for p in (path, work / "dictionary.tsv.history")]
    assert modes == [0o600, 0o700]


def test_one_can_go_back_to_an_earlier_version(work, path, add, quick_classifier):
    build_dictionary(work)
    good = versions_of(path)[-1]
    with editing(path) as rows:
        del rows[5:10]
        rows[0]["class"] = "shop"
    build_dictionary(work, reclassify=True)
    shutil.copyfile(good, path)
    build_dictionary(work)
    assert path.read_bytes() == good.read_bytes()
    quick_classifier[0] = "other"
    build_dictionary(work, reclassify=True)
    assert {row["class"] for row in table(path)} == {"other"}
    for number in range(KEPT_VERSIONS + 1):
        add(f"ja,en\n甲,A{number}\n")
    assert len(versions_of(path)) == KEPT_VERSIONS


def test_a_file_that_was_emptied_gets_its_rows_back(work, path, add):
    add("ja,en\n甲,A\n")
    before = path.read_bytes()
    path.write_bytes(b"")  # As `sort dictionary.tsv > dictionary.tsv` leaves it.
    build_dictionary(work)
    assert path.read_bytes() == before


@pytest.mark.parametrize("is_moved", [False, True])
def test_a_build_that_is_stopped_as_it_writes_loses_nothing(path, add, monkeypatch, is_moved):
    add("ja,en\n乙,B\n", "other.csv")
    move_over = store.move_over

    def stopping(*paths):
        if is_moved:
            move_over(*paths)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(store, "move_over", stopping)
        add("ja,en\n甲,A\n")
    add("ja,en\n甲,Ay\n")
    assert pairs(path)[-2:] == [("乙", "B"), ("甲", "Ay")]


@pytest.mark.parametrize(
    ("written", "found", "expected"),
    [
        ("007", "7", True),
        ("1,000", "1000", True),
        ("0.50", "0,5", True),
        ("4901234567894", "4.90123E+12", True),
        ("March 1", "1-Mar", True),
        ("March 1", "03/01/27", True),
        ("3-1", "2027年3月1日", True),
        ("Kyōto", "Ky?to", True),
        ("007", "008", False),
        ("March 1", "March 2", False),
        ("March 1", "March 1st", False),
        ("2027-01-02", "2027-02-01", False),
        ("Mar 1", "March 1", False),
        ("Kyōto", "Kyoto", False),
    ],
)
def test_what_a_spreadsheet_converts(written, found, expected):
    assert is_converted(written, found) == expected


def test_a_converted_cell_can_be_meant(work, path, add):
    add("ja,en\nボンド,007\n")
    for typed, expected in (("7", "007"), ("'7", "7")):
        with editing(path) as rows:
            rows[-1]["en"] = typed
        build_dictionary(work)
        assert pairs(path)[-1] == ("ボンド", expected)


def test_another_file_is_not_overwritten(work, path, write):
    corpus = write("corpus.tsv", "ja\ten\n猫だ。\tA cat.\n")
    with pytest.raises(InputError, match="is not a dictionary"):
        build_dictionary(work, output=corpus)
    assert corpus.read_text(encoding="utf-8") == "ja\ten\n猫だ。\tA cat.\n"


@pytest.mark.parametrize("format", ["tbx", "srilm", "glossary", "tmx"])
def test_an_export_replaces_only_what_was_exported(work, path, write, tmp_path, format):
    for _ in range(2):
        export = build_dictionary(work, output=tmp_path / "export", format=format).path
    assert "フィリピン" in export.read_text(encoding="utf-8")
    export.write_bytes(export.read_bytes() + b"\n")
    for other in (write("mine", "CITY 0.7 東京\n"), export, None):
        with pytest.raises(InputError, match=f"{format} file"):
            build_dictionary(work, output=other, format=format)


@pytest.mark.parametrize("format", ["tbx", "glossary", "tmx"])
def test_an_export_shows_edits_and_changes_nothing_when_given_back(work, path, tmp_path, format):
    with editing(path) as rows:
        rows[1]["en"] = "Hoshinoya (a fine inn)"
    export = build_dictionary(work, output=tmp_path / "export", format=format).path
    assert "Hoshinoya" in export.read_text(encoding="utf-8")
    build = build_dictionary(work, export)
    assert not (build.merged.added or build.merged.changed or build.merged.conflicts)
    assert not any(row["locked"] for row in table(path))


def test_a_dictionary_with_no_ledger_finds_its_list_again(work, path, add, tmp_path):
    add("ja,en\n甲,A\n乙,B\n丙,C\n")
    shutil.rmtree(history_of(path))
    with editing(path) as rows:
        row_of(rows, "乙")["ja"] = "おつ"
    (tmp_path / "other").mkdir()
    add("ja,en\n丙,Another\n", "other/names.csv")  # The same file name, but no row in common.
    add("ja,en\n甲,A\n乙,B\n丙,Corrected\n")
    assert pairs(path)[-4:] == [("甲", "A"), ("おつ", "B"), ("丙", "Corrected"), ("丙", "Another")]
