"""The tables and the language model, and their files."""

import math

import numpy as np
import pytest

from classdict_tf.alignment.links import Alignment
from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.files import read_lines
from classdict_tf.text.sentences import Sentences
from classdict_tf.translation.builtin.arpa import read_arpa, write_arpa
from classdict_tf.translation.builtin.decoder import Decoder
from classdict_tf.translation.builtin.kneser_ney import estimate
from classdict_tf.translation.builtin.loading import load_model
from classdict_tf.translation.builtin.moses_ini import read_ini
from classdict_tf.translation.builtin.phrase_scoring import build_phrase_table
from classdict_tf.translation.builtin.table_files import read_tables, write_tables


def sentences(lines):
    return Sentences.of(line.split() for line in lines)


def table_rows(path):
    return {tuple(f[:2]): f[2:5] for f in (line.split(" ||| ") for line in read_lines(path))}


def arpa_rows(path):
    fields = (line.split("\t") for line in read_lines(path))
    return {f[1]: [*map(float, f[::2]), 0.0][:2] for f in fields if len(f) > 1}


def written_tables(folder, source, target, links):
    paths = folder / "phrases.gz", folder / "reordering.gz"
    table = build_phrase_table(sentences(source), sentences(target), Alignment.parse(links), 7)
    write_tables(table, *paths)
    return map(table_rows, paths)


def test_tables_of_a_worked_example(tmp_path):
    phrases, reordering = written_tables(tmp_path, ["a b", "a c"], ["y x", "z"], ["0-1 1-0", "0-0"])
    assert phrases == {
        ("a", "x"): ["1 1 0.5 0.5", "0-0", "1 2 1"],
        ("a", "z"): ["0.5 1 0.5 0.5", "0-0", "2 2 1"],
        ("a c", "z"): ["0.5 1 1 0.5", "0-0", "2 1 1"],
        ("b", "y"): ["1 1 1 1", "0-0", "1 1 1"],
        ("a b", "y x"): ["1 1 1 0.5", "1-0 0-1", "1 1 1"],
    }
    assert reordering["a", "x"] == ["0.2 0.6 0.2 0.2 0.2 0.6"]
    assert reordering["a b", "y x"] == ["0.6 0.2 0.2 0.6 0.2 0.2"]


def test_tables_equal_moses(shared, tmp_path):
    folder = shared / "moses_reference"
    inputs = (read_lines(folder / name) for name in ("train.ja.gz", "train.en.gz", "alignment.gz"))
    names = "phrase-table.gz", "reordering-table.gz"
    for ours, name in zip(written_tables(tmp_path, *inputs), names, strict=True):
        theirs = table_rows(folder / name)
        assert {pair: row[1:] for pair, row in ours.items()} == {
            p: r[1:] for p, r in theirs.items()
        }
        scores = [np.loadtxt([rows[pair][0] for pair in theirs]) for rows in (ours, theirs)]
        np.testing.assert_allclose(*scores, rtol=3e-5)


def test_language_model_equals_kenlm(shared, tmp_path):
    folder = shared / "moses_reference"
    write_arpa(estimate(sentences(read_lines(folder / "train.en.gz")), 4), tmp_path / "lm.gz")
    ours, theirs = arpa_rows(tmp_path / "lm.gz"), arpa_rows(folder / "lm.arpa.gz")
    assert ours.keys() == theirs.keys()
    np.testing.assert_allclose([ours[ngram] for ngram in theirs], list(theirs.values()), atol=2e-6)


@pytest.mark.parametrize("order", [2, 3, 6])
def test_every_context_sums_to_one(tmp_path, order):
    write_arpa(estimate(sentences(["a b a", "b b c a", "a", "c a b"]), order), tmp_path / "lm.gz")
    rows = arpa_rows(tmp_path / "lm.gz")

    def probability(words):
        if " ".join(words) in rows:
            return 10 ** rows[" ".join(words)][0]
        return 10 ** rows.get(" ".join(words[:-1]), [0, 0])[1] * probability(words[1:])

    for context in ([], ["<s>"], ["a", "b"], ["c", "c"], ["<s>", "b", "b", "c"]):
        total = sum(probability([*context, word]) for word in ("a", "b", "c", "</s>", "<unk>"))
        assert total == pytest.approx(1, abs=1e-5)


def test_text_files_hold_the_compiled_model(work):
    ini = work / "mt" / "moses.ini"
    inputs = [["ホテル", "は", "どこ", "です", "か", "。"], ["ピザ", "を", "謎", "。"]]
    compiled = list(Decoder(load_model(ini)).decode_all(inputs))
    ini.write_text(ini.read_text().replace("WordPenalty0= 1.0", "WordPenalty0= 2.0"))
    parsed = list(Decoder(load_model(ini)).decode_all(inputs))
    assert [h.words for h in parsed] == [h.words for h in compiled]
    assert [h.score for h in parsed] == pytest.approx(
        [compiled[0].score, compiled[1].score - 100], abs=1e-3
    )


def test_tables_in_any_order_with_gaps(write):
    phrases = write("p", "b ||| y ||| 0.5\na ||| x ||| 0\n\nb ||| z w ||| 1e-2 ||| 0-1 ||| 1 1\n")
    table = read_tables(phrases, write("r", "b ||| z w ||| .1 .2 .3 .4 .5 .6\n"), 1)
    assert table.first_rows.tolist() == [0, 2, 3]
    assert table.scores[:, 0] == pytest.approx([math.log(0.5), math.log(0.01), -100])
    assert np.exp(table.reordering[:, 0]) == pytest.approx([1, 0.1, 1])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("b ||| y", "needs source"),
        ("b ||| y ||| 1 1", "must have 1 scores"),
        ("b ||| y ||| x", "has a score that is not a number"),
        ("b ||| y ||| -1", "has a negative"),
    ],
)
def test_a_bad_table_line_is_named(write, line, message):
    with pytest.raises(InputError, match=f"p:2: {message}"):
        read_tables(write("p", f"a ||| x ||| 1\n{line}\n"), None, 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\\data\\\nngram 1=3\n\\1-grams:\n-1\t<s>\n-1\t</s>\n", "no whole ARPA file"),
        ("\\data\\\nngram 1=1\n\\1-grams:\n-1\ta b c\n", "lm:4: needs a score"),
        ("mmap lm http", "is binary"),
    ],
)
def test_a_bad_language_model_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read_arpa(write("lm", content))


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("\nDistortion\n", "\nOpSequenceModel path=x\n", "the feature OpSequenceModel"),
        ("PhraseDictionaryMemory", "ProbingPT", "the feature ProbingPT"),
        ("wbe-msd", "hier-mslr", "type=hier-mslr"),
        ("[mapping]", "[xml-input]", r"the section \[xml-input\]"),
        ("KENLM name=LM0 factor=0", "KENLM name=LM0 factor=1", "factor=1"),
        ("[distortion-limit]\n10", "[distortion-limit]\n-1", "distortion-limit"),
        ("\nLM0=", "\nLM1=", "no line for LM0"),
        ("\nLM0=", "\nLM0= 1", "needs 1 weights"),
    ],
)
def test_what_the_decoder_lacks_is_refused_by_name(sample, write, old, new, named):
    text = (sample / "mt" / "moses.ini").read_text()
    assert old in text
    with pytest.raises(ClassdictError, match=rf"moses.ini:\d+: .*{named}"):
        read_ini(write("moses.ini", text.replace(old, new)))
