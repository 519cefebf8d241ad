import pytest

from classdict_tf.corpus.occurrences import Attestation
from classdict_tf.dictionary.merging import CORPUS, Verdict, merge, with_verdict
from classdict_tf.errors import InputError
from classdict_tf.formats.records import Name, read_names, write_names
from classdict_tf.pipeline.dictionaries import build_dictionary
from classdict_tf.pipeline.running import run
from classdict_tf.pipeline.translating import open_translator


def rebuild(old, names, predicted="food", source="names.csv", **options):
    verdict = Verdict(predicted, 0.9, "shop", 1, "", "")
    rows = merge(old, names, source, **options).rows
    return [with_verdict(row, verdict, Attestation(0, 0)) for row in rows]


def edited(row, en=None, **columns):
    return Name(row.ja, en or row.en, {**row.columns, **columns})


def summary(rows):
    return [(row.ja, row.en, row.columns["class"]) for row in rows]


def test_a_persons_edits_survive_every_rebuild():
    names = [Name("甲", "A"), Name("乙", "B")]
    first, second = rebuild([], names)
    rows = [edited(first, **{"class": "shop"}, note="checked"), edited(second, en="Bee")]
    for predicted in ("shop", "other"):  # The classifier agrees for a while.
        rows = rebuild(rows, names, predicted)
    assert summary(rows) == [("甲", "A", "shop"), ("乙", "Bee", "other")]
    assert rows[0].columns["note"] == "checked"


def test_changes_in_the_names_file_reach_untouched_cells():
    rows = rebuild([], [Name("甲", "A", {"class": "shop"}), Name("乙", "B", {"class": "shop"})])
    rows = rebuild(rows, [Name("甲", "Ay", {"class": "other"}), Name("乙", "B"), Name("丙", "C")])
    assert summary(rows) == [("甲", "Ay", "other"), ("乙", "B", "food"), ("丙", "C", "food")]


def test_a_new_extraction_drops_only_its_own_untouched_rows():
    rows = rebuild([], [Name("甲", "A"), Name("乙", "B")], source=CORPUS)
    rows = rebuild([rows[0], edited(rows[1], enabled="no")], [Name("丙", "C")])
    rows = rebuild(rows, [Name("丙", "Sea")], source=CORPUS, replace_extracted=True)
    assert [(row.ja, row.en) for row in rows] == [("乙", "B"), ("丙", "C")]


def test_two_translations_of_one_spelling_are_both_kept():
    names = [Name("清水", "Kiyomizu"), Name("清水", "Shimizu")]
    assert [row.en for row in rebuild(rebuild([], names), names)] == ["Kiyomizu", "Shimizu"]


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


def test_run_keeps_edits_and_added_names(work, write):
    path = build_dictionary(work, write("names", "ja,en\nケニア,Kenya\n")).path
    rows = read_names(path)
    write_names(path, [edited(rows[0], en="the Granvia"), *rows[1:]])
    run(work, ["dictionary"], epochs=1)
    after = read_names(path)
    assert (after[0].en, after[-1].en, len(after)) == ("the Granvia", "Kenya", len(rows))


def test_another_file_is_not_overwritten(work, write):
    corpus = write("corpus.tsv", "ja\ten\n猫だ。\tA cat.\n")
    with pytest.raises(InputError, match="is no dictionary"):
        build_dictionary(work, output=corpus)
    assert corpus.read_text(encoding="utf-8") == "ja\ten\n猫だ。\tA cat.\n"


def test_conflicts_are_reported_not_merged():
    first = [Name("清水", "Kiyomizu"), Name("甲", "A", {"class": "shop"})]
    rows = rebuild([], first, source="monday.csv")
    rows[1] = edited(rows[1], **{"class": "other"})
    second = [
        Name("清水", "Shimizu"),
        *(Name("甲", "A", {"class": c}) for c in ("country", "shop")),
    ]
    merged = merge(rows, second, "tuesday.csv")
    assert [row.en for row in merged.rows] == ["Kiyomizu", "A", "Shimizu"]
    assert (merged.added, merged.changed, merged.repeated) == ([2], {}, 1)
    assert merged.conflicts == [
        "甲 (A) is listed again with class 'shop'; 'country' is kept",
        "甲 is now listed with the class 'country'; the dictionary's own 'other' is kept",
        "清水 has several entries; the sentence decides: Kiyomizu | Shimizu",
    ]


def test_only_new_names_are_classified(work, write):
    names = write("names.csv", "ja,en\nケニア,Kenya\nぬるぽ,Nurupo\n")
    first = build_dictionary(work, names)
    assert [row.en for row in first.least_sure()] == ["Nurupo", "Kenya"]
    assert first.least_sure()[1].columns["class"] == "country"
    write("names.csv", "ja,en\nケニア,Kenya\nぬるぽ,Nullpo\nチリ,Chile\n")
    second = build_dictionary(work, names)
    assert [second.merged.rows[index].en for index in second.classified] == ["Nullpo", "Chile"]
    assert not build_dictionary(work, names).classified
    assert len(build_dictionary(work, names, reclassify=True).classified) == 3


@pytest.mark.parametrize("format", ["tbx", "srilm"])
def test_an_export_replaces_only_an_export(work, write, tmp_path, format):
    for _ in range(2):
        path = build_dictionary(work, output=tmp_path / "export", format=format).path
    assert "星のや" in path.read_text(encoding="utf-8")
    for other in (write("notes", "my notes"), None):
        with pytest.raises(InputError, match=f"is no {format} file"):
            build_dictionary(work, output=other, format=format)
