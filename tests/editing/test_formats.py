"""The dictionary's formats, read by readers other than the project's where there is one."""

import csv
import random
from collections import Counter
from xml.etree import ElementTree

import deepl
import pytest

from classdict_tf.editing.exports import FORMATS, format_of, write_export
from classdict_tf.errors import ClassdictError
from classdict_tf.formats.records import Name, read_classes, read_names, write_names
from classdict_tf.formats.tables import read_table

ROWS = [
    {"ja": "清水", "en": "Kiyomizu", "class": "landmark", "example": "清水へ行く", "note": "007"},
    {"ja": "清水", "en": "Shimizu", "class": "last name", "example": "", "note": ""},
    {"ja": "清水", "en": "Simizu", "class": "last name", "example": "", "note": ""},
    {"ja": "イコラブ", "en": "=LOVE", "class": "landmark", "example": "", "note": '"=1+1"'},
    {"ja": "ホテル　Ａ", "en": "NA", "class": "landmark", "example": "", "note": "＠x"},
    {"ja": "のみ", "en": "chisel", "class": "other", "example": "", "note": "", "enabled": "no"},
]
RESERVED = "名| ||| [x] <b> &amp; ]]> 😀"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def as_names(rows):
    return [r if isinstance(r, Name) else Name(r["ja"], r["en"], r) for r in rows]


def write_format(path, rows, format):
    write_export(path, as_names(rows), format)


def terms(path):
    return [
        {s.get(XML_LANG): s.findtext("tig/term") for s in entry.iter("langSet")}
        | {descrip.get("type"): descrip.text for descrip in entry.iter("descrip")}
        for entry in ElementTree.parse(path).iterfind("text/body/termEntry")
    ]


@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_a_spreadsheet_gets_utf8_and_no_formula(tmp_path, delimiter):
    write_names(path := tmp_path / "dictionary", as_names(ROWS), for_excel=delimiter)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter=delimiter, strict=True))
    assert rows[0] == {**ROWS[0], "enabled": ""}
    assert (rows[3]["en"], rows[3]["note"], rows[4]["note"]) == ("'=LOVE", '\'"=1+1"', "'＠x")
    assert [row.cells for row in read_table(path, ["ja"])] == [{"enabled": "", **r} for r in ROWS]


@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_random_dictionaries_read_back_unchanged(tmp_path, delimiter):
    chance, path = random.Random(1), tmp_path / "dictionary"
    pieces = [*"\"',;=+-@＝|\\\0\x01\x1b\x7f😀", "|||", "[x]", "<b>", "&amp;", "007", "a b"]
    spaces = [f"a{space}b" for space in "\t\n\r\x0b\x1c\x85\u2028"]

    def text(*more):
        return "".join(chance.choices([*pieces, *more], k=chance.randint(1, 4)))

    for _ in range(40):
        names = [
            Name(f"{text(*spaces)}名", f"{text()}a", {"class": text(), "=note": text(*spaces)})
            for _ in range(chance.randint(0, 12))
        ]
        write_names(path, names, for_excel=delimiter)
        assert read_names(path, skip_faulty=False) == names


def test_tbx_has_an_entry_for_each_row_that_is_on(tmp_path):
    write_format(path := tmp_path / "d.tbx", ROWS, "tbx")
    entries = terms(path)
    assert [(e["ja"], e["en"], e["subjectField"]) for e in entries] == [
        (row["ja"], row["en"], row["class"]) for row in ROWS[:-1]
    ]
    assert "context" not in entries[0]
    write_export(path, as_names(ROWS), "tbx", with_examples=True)
    assert terms(path)[0]["context"] == "清水へ行く"


def test_tbx_keeps_markup_as_text_and_shows_control_characters(tmp_path, messages):
    write_format(path := tmp_path / "d.tbx", [Name(RESERVED, "a\rb\tc\x1b\0")], "tbx")
    assert terms(path) == [{"ja": RESERVED, "en": "a\rb\tc␛␀"}]
    assert "2 are written as signs" in messages.text


def test_srilm_classes_sum_to_one(tmp_path):
    long = {"ja": "京都国立博物館", "en": "x", "class": "landmark"}
    odd = {"ja": "名\n前", "en": "x", "class": "odd"}
    write_format(path := tmp_path / "classes", [*ROWS[:4], long, *ROWS[4:], odd], "srilm")
    lines = [line.split(" ", 2) for line in path.read_text(encoding="utf-8").splitlines()]
    assert [(label, words) for label, _, words in lines] == [
        ("LANDMARK", "清水"),
        ("LANDMARK", "イコラブ"),
        ("LANDMARK", "京都 国立 博物 館"),
        ("LANDMARK", "ホテル A"),
        ("LAST_NAME", "清水"),
        ("ODD", "名 前"),
    ]
    sums = Counter()
    for label, probability, _ in lines:
        sums[label] += float(probability)
    assert list(sums.values()) == pytest.approx([1, 1, 1])


def test_a_refusal_leaves_the_old_file(write):
    path = write("classes", "old")
    with pytest.raises(ClassdictError, match="猫 has no class"):
        write_format(path, [Name("猫", "cat")], "srilm")
    with pytest.raises(ClassdictError, match=f"one of {', '.join(FORMATS)}, not 'xml'"):
        format_of(path, "xml")
    assert path.read_text() == "old"


AWKWARD = [
    *ROWS,
    {"ja": "ホテル A", "en": "Hotel A"},
    {"ja": "刺股", "en": "Sasumata (a forked weapon)"},
    {"ja": "改\n行", "en": "Break"},
    {"ja": "長", "en": "x" * 1025},
    {"ja": "中", "en": "y" * 201},
    {"ja": " 端 ", "en": 'The "Edge", Inc. '},
    {"ja": "案", "en": "An", "enabled": "pending"},
]
ACCEPTED = {
    "清水": "Kiyomizu",
    "イコラブ": "=LOVE",
    "ホテル　Ａ": "NA",
    "刺股": "Sasumata",
    "中": "y" * 201,
    "端": 'The "Edge", Inc.',
}


def test_deepls_client_accepts_a_glossary(tmp_path, messages):
    write_format(path := tmp_path / "glossary.tsv", AWKWARD, "glossary")
    text = path.read_bytes().decode()
    assert deepl.convert_tsv_to_dict(text) == ACCEPTED
    assert deepl.convert_dict_to_tsv(ACCEPTED) + "\n" == text
    for left_out in (
        "清水 (Shimizu), 清水 (Simizu), ホテル A",
        "のみ (chisel), 案",
        "改\n行",
        "長 (x",
    ):
        assert left_out in messages.text
    write_format(path := tmp_path / "glossary.csv", AWKWARD, "glossary")
    assert dict(csv.reader(path.read_bytes().decode().splitlines())) == ACCEPTED


def test_a_glossary_prefers_the_entry_that_is_forced_or_usual(tmp_path):
    rows = [{"ja": "清水", "en": "A"}, {"ja": "清水", "en": "B", "corpus_share": "0.9"}]
    write_format(path := tmp_path / "glossary", rows, "glossary")
    assert path.read_text(encoding="utf-8") == "清水\tB\n"


def test_tmx_meets_the_services_rules(tmp_path, messages):
    write_format(path := tmp_path / "names.tmx", AWKWARD, "tmx")
    root = ElementTree.parse(path).getroot()
    required = "creationtool creationtoolversion segtype o-tmf adminlang srclang datatype"
    assert set(root.find("header").attrib) == set(required.split())
    units = [{v.get(XML_LANG): v.findtext("seg") for v in unit} for unit in root.iter("tu")]
    assert units == [{"ja": ja, "en": en} for ja, en in ACCEPTED.items() if ja != "中"]
    assert "2 entries that are longer than 200 bytes" in messages.text


@pytest.mark.parametrize("format", ["glossary", "tmx", "tbx"])
def test_an_export_can_be_read_as_names(tmp_path, format):
    rows = [ROWS[0], ROWS[3], {"ja": "ボンド", "en": "007", "class": "other"}]
    write_format(path := tmp_path / "export", rows, format)
    names = read_names(path, read_classes())
    assert [(name.ja, name.en) for name in names] == [(row["ja"], row["en"]) for row in rows]
    assert names[0].columns.get("class") == ("landmark" if format == "tbx" else None)
