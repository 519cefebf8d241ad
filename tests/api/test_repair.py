import json
import subprocess
import sys

import pytest

import classdict_tf
from classdict_tf.errors import ArgumentError, InputError

NAMES = "東海林,Shoji\r\n青空銀行,Aozora Bank\r\n河野一真,Kazuma Kono\r\n"
JAPANESE = ["東海林さんが来ました。", "", "青空銀行に3万円を払った。", "東海林さんは寝た。"]
WRONG = ["Mr. Tokairin came.", "", "I paid 3,000 yen to Blue Sky Bank.", "He slept."]
RIGHT = ["Mr. Shoji came.", "", "I paid 3,000 yen to Aozora Bank.", "He slept."]
BILINGUAL = {
    "a.po": 'msgid "東海林さんが来ました。"\nmsgstr "Mr. Tokairin came."\n',
    "a.xlf": """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
        <file original="a" datatype="plaintext" source-language="ja" target-language="en"><body>
        <trans-unit id="1"><source><g id="1">東海林</g>さんが来ました。</source>
        <target>Mr. <g id="1">Tokairin</g> came.</target></trans-unit></body></file></xliff>""",
    "a.tmx": """<tmx version="1.4"><header srclang="ja"/><body><tu>
        <tuv xml:lang="ja"><seg>東海林さんが来ました。</seg></tuv>
        <tuv xml:lang="en"><seg>Mr. Tokairin came.</seg></tuv></tu></body></tmx>""",
}


@pytest.fixture
def flags(write):
    return [
        f"--text={write('ja.txt', chr(10).join(JAPANESE))}",
        f"--translation={write('en.txt', chr(10).join(WRONG))}",
        f"--dictionary={write('names.csv', NAMES.encode('cp932'))}",
    ]


def test_the_command_mends_names_and_reports_the_rest(classdict, flags):
    done = classdict("repair", *flags)
    assert done.stdout.splitlines() == RIGHT
    assert "line 3: " in done.stderr and "30,000 yen is missing or wrong" in done.stderr
    assert "line 4: Shoji (東海林) is missing or wrong" in done.stderr


def test_explain_says_what_was_replaced(classdict, flags):
    first, *others = map(json.loads, classdict("repair", *flags, "--explain").stdout.splitlines())
    assert (first["translation"], len(others)) == (RIGHT[0], 3)
    assert first["entries"][0].items() >= {"outcome": "repaired", "replaced": "Tokairin"}.items()


def test_it_loads_no_training_library(flags):
    program = f"""import sys; from classdict_tf.cli.main import run_command
assert run_command({["repair", *flags]!r}) == 0
assert not {{"tensorflow", "sklearn", "numba"}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)


def test_the_lines_are_one_document(write):
    japanese = ["河野一真が来た。", "河野一真は笑った。"]
    english = ["Isshin Kawano came.", "Kono laughed."]
    lines = classdict_tf.repair(japanese, english, write("names.csv", NAMES))
    assert [line.text for line in lines] == ["Kazuma Kono came.", "Kono laughed."]


def test_a_work_directory_gives_its_dictionary(sample):
    (line,) = classdict_tf.repair(
        ["星のやに泊まります。"], ["I stay at Hosinoya."], work_dir=sample
    )
    assert line.names[0].replaced == "Hosinoya" and "hoshinoya" in line.text.lower()


@pytest.mark.parametrize("name", BILINGUAL)
def test_the_targets_of_a_bilingual_file_are_mended_into_a_new_one(name, write, tmp_path):
    source, target = write(name, BILINGUAL[name]), tmp_path / f"mended-{name}"
    classdict_tf.repair(input=source, output=target, dictionary=write("names.csv", NAMES))
    mended = target.read_text(encoding="utf-8")
    assert "Shoji" in mended and "Tokairin" not in mended
    assert mended.count("<g ") == BILINGUAL[name].count("<g ")
    assert source.read_text(encoding="utf-8") == BILINGUAL[name]
    with pytest.raises(InputError, match="never overwritten"):
        classdict_tf.repair(input=source, output=source)


def test_lines_that_do_not_match_are_refused(write):
    with pytest.raises(InputError, match="has 2 lines, but"):
        classdict_tf.repair(write("ja.txt", "一。\n二。\n"), write("en.txt", "One.\n"))
    with pytest.raises(ArgumentError, match="text has 1 lines, but translation has 0"):
        classdict_tf.repair(["一。"], [])
    with pytest.raises(ArgumentError, match="either text and translation"):
        classdict_tf.repair(["一。"])


def test_an_unlisted_name_is_mended_only_where_the_engine_has_no_plausible_form():
    japanese = [
        "大財で事件があった。",
        "新華社が伝えた。",
        "東海林さんが来た。",
        "ラペを食べた。",
    ]
    english = [
        "There was an incident in Daizai.",
        "Xinhua said so.",
        "Tokairin came.",
        "I ate lape.",
    ]
    lines = classdict_tf.repair(japanese, english)
    assert [line.text for line in lines] == ["There was an incident in Otakara.", *english[1:]]
    assert lines[0].explained()["entries"][0]["listed"] is False
    assert not any(line.problems for line in lines)
    lines = classdict_tf.repair(japanese, english, unlisted_names=False)
    assert [line.text for line in lines] == english


@pytest.mark.parametrize("name", ["{} Miyahara", "Miyahara {}"])
def test_a_guess_keeps_the_engines_order_of_a_name(name):
    (line,) = classdict_tf.repair(["宮原啓彰氏が来た。"], [f"{name.format('Keiaki')} came."])
    assert line.text == f"{name.format('Hiroaki')} came."


def test_the_lists_columns_can_be_chosen(classdict, flags, write):
    names = write("two.csv", "name,old,new\n東海林,Tokairin,Shoji\n")
    columns = f"--dictionary={names}", "--ja_column=1", "--en_column=new"
    assert classdict("repair", *flags[:2], *columns).stdout.startswith(RIGHT[0])
