"""Lines as guests and staff write them, through real engines. The lines are model-written."""

import json
import random
import re
import subprocess
import sys

import pytest
from echo_engine import DICTIONARY

from classdict_tf.api.running import run
from classdict_tf.api.translating import open_translator
from classdict_tf.text.protected import find_protected


@pytest.fixture(scope="module", params=["built-in", "neural"])
def translator(request, tmp_path_factory):
    if request.param == "neural":
        model = request.getfixturevalue("neural")
        work = run(tmp_path_factory.mktemp("neural"), ["stand_ins"], ctranslate2_model=model).root
    else:
        work = request.getfixturevalue("sample")
    with open_translator(work, False) as opened:
        yield opened.using(DICTIONARY)


@pytest.mark.parametrize(
    ("line", "pattern"),
    [
        (
            "リリスは寝ています。鷹宮さんは泳いでいます。",
            r"^[^.]*Lilith[^.]*\. [^.]*Takamiya[^.]*\.$",
        ),
        (
            "彼は「リリスは寝ています。鷹宮さんは来ます。」と言った。",
            r'"[^.]*Lilith[^.]*\. [^.]*Takamiya[^.]*\."',
        ),
        ("霧ヶ浜まで1,250円です。", r"^\D*\b1,250\b\D*$"),
        ("料金は3万2000円です。", r"^\D*\b32,000\b\D*$"),
        ("10:30に着きます。", r"^\D*10:30\D*$"),
        ("3月5日に着きます。", r"March 5\b"),
        ("305号室はどこですか。", r"^Where is Room 305\?$"),
        ("電話番号は03-0000-1234です。", r"^\D*03-0000-1234\D*$"),
        ("電話番号は０９０−１２３４−５６７８です。", r"^\D*090-1234-5678\D*$"),
        ("<b>鷹宮</b>さんは医者です。", r"^[^<>]*<b>Takamiya</b>[^<>]*$"),
        ("<b>明日</b>、鷹宮さんは来ます。", r"(?i)^[^<>]*<b>tomorrow</b>[^<>]*$"),
        (r"{\an8}\C[2]鷹宮\C[0]は来ます。", r"^\{\\an8\}.*\\C\[2\]Takamiya\\C\[0\]"),
        ("%sは鷹宮さんに会いました。", r"^(?=.*Takamiya)[^%]*%s\b[^%]*$"),
        ("{0}は霧ヶ浜に行きました。", r"^(?=.*Kirigahama)[^{]*\{0\}[^}]*$"),
        (
            "鷹宮さんのメールはfront.desk@example.comです。",
            r"(?=.*Takamiya).*front\.desk@example\.com",
        ),
        ("鷹宮さん[1]は医者です。", r"Takamiya\[1\]"),
        ("【玲奈】おはようございます。", r"^【Rena】 Good morning.$"),
        ("https://example.com/Zeta/ を見てください。", r"^(?!.*Inc).*https://example\.com/Zeta/"),
        ("楓は学生です。 こなたは学生です。 森は今日休みです。", "Kaede.*Konata.*Mori"),
        ("高梨さんと七海さんが来ました。", "Takanashi.* .* .*Nanami|Nanami.* .* .*Takanashi"),
        ("オリビア・ガルシアさんは明日来ます。", "Olivia Garcia"),
        ("五十嵐美咲は明日来ます。", "Misaki Igarashi"),
        ("鷹宮さんたちは明日来ます。", "(?<![Tt]he )Takamiya and the others"),
        ("鷹宮夫妻は明日来ます。", r"Mr\. and Mrs\. Takamiya"),
        ("鷹宮殿は明日来ます。", "^Takamiya [ -~]*$"),
        ("鷹宮様、ホテルはどこですか。", r"^Takamiya, where is the hotel\?$"),
        ("鷹宮部長は明日来ます。", "Manager Takamiya"),
        ("霧ヶ浜駅で会いましょう。", r"^(?!.*station).*Kirigahama Station"),
    ],
)
def test_a_line_on_a_real_engine(translator, line, pattern):
    (result,) = translator.translate([line])
    assert re.search(pattern, result.text) and not result.lost, result.text


def random_span(chance):
    digits = "".join(chance.choices("123456789", k=9))
    word = "".join(chance.choices("abcdefgh", k=5))
    return chance.choice(
        [
            f"{digits[0]},{digits[1:4]}",
            f"1{digits[0]}:3{digits[1]}",
            f"0{digits[:2]}-{digits[2:6]}-{digits[5:]}",
            f"20{digits[:2]}/0{digits[2]}/1{digits[3]}",
            f"{word[:2].upper()}{digits[:5]}",
            f"https://{word}.example/a_{digits[:3]}?q=1&r={word}",
            f"{word}.{digits[0]}@example.com",
            f"{{{word}}}",
            f"${{{word}}}",
            f"%({word})s",
            f"\\V[{digits[:2]}]",
            f"<img src='{word}.png'/>",
        ]
    )


def test_every_protected_span_comes_out_exactly_once(translator):
    chance = random.Random(1)
    patterns = [
        "鷹宮さんの番号は{}です。",
        "{}を見てください。それから{}を送ります。",
        "{}と{}が好きです。",
        "霧ヶ浜で{}、リリスに{}と言いました。",
    ]
    cases = [(p, [random_span(chance) for _ in range(p.count("{}"))]) for p in patterns * 25]
    lines = [pattern.format(*spans) for pattern, spans in cases]
    for line, (_, spans), result in zip(lines, cases, translator.translate(lines), strict=True):
        assert [found.english for found in find_protected(line)] == spans
        assert all(result.text.count(span) == 1 for span in spans), (line, result.text)


def test_a_bad_line_is_reported_and_keeps_its_place(sample):
    good = "フィリピンから来ました。\n".encode()
    stream = good + b"\xff\xfe\n" + good + "あ".encode() * 1_100_000 + b"\n" + good
    command = [sys.executable, "-m", "classdict_tf", "translate", f"--work_dir={sample}"]
    done = subprocess.run(command, input=stream, capture_output=True)
    assert done.stdout.decode().splitlines() == ["I am from the Philippines.", ""] * 2 + [
        "I am from the Philippines."
    ]
    assert done.returncode == 1 and re.search(b"line 2: .*\nline 4: .*100,000", done.stderr)


def test_explain_shows_what_was_passed_over_and_why(sample, write, classdict):
    dictionary = write("d.csv", "ja,en,class\n森,Mori,japanese_last_name\n")
    flags = f"--work_dir={sample}", f"--dictionary={dictionary}", "--explain"
    explained = json.loads(classdict("translate", *flags, stdin="深い森は500円です。\n").stdout)
    assert explained["entries"] == [] and explained["protected"][0]["text"] == "500 yen"
    assert explained["passed_over"][0]["reason"] == "it is an ordinary word there"
