"""The tables and the language model, and their files."""

import gzip
import math
import shutil

import numba
import numpy as np
import pytest

from classdict_tf.alignment.links import Alignment
from classdict_tf.corpus.aligning import align_corpus
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.engines.phrase_based.arpa import read_arpa, write_arpa
from classdict_tf.engines.phrase_based.decoder import Decoder
from classdict_tf.engines.phrase_based.engine import BuiltinEngine
from classdict_tf.engines.phrase_based.kneser_ney import estimate
from classdict_tf.engines.phrase_based.loading import load_model
from classdict_tf.engines.phrase_based.moses_ini import MosesIni, read_ini, write_ini
from classdict_tf.engines.phrase_based.phrase_scoring import build_phrase_table
from classdict_tf.engines.phrase_based.table_files import read_tables, write_tables
from classdict_tf.engines.phrase_based.training import train_model, training_data
from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.formats.encodings import read_lines
from classdict_tf.formats.records import Pair
from classdict_tf.runtime.arrays import load_arrays, save_arrays
from classdict_tf.runtime.compiled import hash_table
from classdict_tf.settings import MtTraining
from classdict_tf.text.casing import Recaser
from classdict_tf.text.sentences import Sentences
from classdict_tf.translation.engine import Source

ANIMALS = [("猫", "cat"), ("犬", "dog"), ("鳥", "bird")]
ARPA = "\\data\\\nngram 1=3\nngram 2=1\n\\1-grams:\n-1 <s>\n-1 </s>\n-1 a\n\\2-grams:\n-1 <s> a\n"


def sentences(lines):
    return Sentences.of(line.split() for line in lines)


def table_rows(path):
    return {tuple(f[:2]): f[2:5] for f in (line.split(" ||| ") for line in read_lines(path))}


def arpa_rows(path):
    fields = (line.split("\t") for line in read_lines(path))
    return {f[1]: [*map(float, f[::2]), 0.0][:2] for f in fields if len(f) > 1}


def written_tables(folder, source, target, links, **options):
    paths = folder / "phrases.gz", folder / "reordering.gz"
    table = build_phrase_table(
        sentences(source), sentences(target), Alignment.parse(links), 7, **options
    )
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


def test_a_refined_table_invents_no_half_bracket(tmp_path):
    source, target, links = ["a", "【 b"], ["x ( y )", "( z"], ["0-0", "0-0 1-1"]
    phrases, _ = written_tables(tmp_path, source, target, links, is_refined=True)
    assert set(phrases) == {("a", "x"), ("a", "x ( y )"), ("【", "("), ("b", "z"), ("【 b", "( z")}


def test_a_refined_table_discounts_rare_pairs(tmp_path):
    """100 pairs seen once and 10 seen twice: Good-Turing counts one sighting as 2 * 10 / 100."""
    words = [f"w{n}" for n in [*range(110), *range(10)]] + ["often"] * 20
    phrases, _ = written_tables(tmp_path, words, words, ["0-0"] * len(words), is_refined=True)
    once, often = (np.loadtxt(phrases[word, word][:1]) for word in ("w99", "often"))
    assert once == pytest.approx([0.2, 1, 0.2, 1], abs=0.01) and often.tolist() == [1] * 4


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


def test_reserved_characters_survive_the_text_files(tmp_path):
    words = ["|", "|||", "[x]", "<b>", "&amp;", "<s>", "\\end\\", "😀", "\x01", "\x1b", "\x7f", "#"]
    pairs = [Pair(f"{ja} {word}", f"{en} {word}") for word in words for ja, en in ANIMALS]
    corpus = ParallelCorpus.of(pairs)

    def monotone(source, target, *_):
        return Alignment.parse(" ".join(f"{i}-{i}" for i in range(n)) for n in source.lengths)

    kept = np.flatnonzero(corpus.ja.lengths == corpus.en.lengths)
    settings, folder = MtTraining(tuning_pairs=0, tuning_rounds=0), tmp_path / "mt"
    withheld = ~np.isin(np.arange(len(pairs)), kept)
    data = training_data(corpus, align_corpus(corpus, aligner=monotone), withheld, settings)
    train_model(data, folder, settings)
    compiled = load_model(folder / "moses.ini")
    shutil.rmtree(folder / "compiled")
    parsed = load_model(folder / "moses.ini")
    assert set(parsed.lm_vocabulary) == set(compiled.lm_vocabulary)
    assert set(parsed.target_vocabulary) >= {"&#124;", "&#91;", "&lt;", "&amp;", "😀", "\x1b"}
    for model in (compiled, parsed):
        outputs = BuiltinEngine(model, Recaser()).translate([Source(pair.ja) for pair in pairs])
        assert [o.text.lower().replace(" ", "") for o in outputs] == [
            pair.en.replace(" ", "") for pair in pairs
        ]


def test_spacing_does_not_make_another_phrase(write):
    phrases = write("p", "a b ||| x ||| 1\na  b ||| y ||| 1\na\tb ||| y z ||| 1\n")
    table = read_tables(phrases, write("r", "a b ||| y  z ||| .1 .2 .3 .4 .5 .6\n"), 1)
    assert table.first_rows.tolist() == [0, 3]
    assert np.exp(table.reordering[:, 0]) == pytest.approx([1, 1, 0.1])


def test_impossible_ngrams_get_a_finite_score(write):
    unigrams = read_arpa(write("lm", ARPA.replace("-1 a", "-inf a -1e308"))).tables[0]
    assert (unigrams.probabilities[2], unigrams.backoffs[2]) == (-100, -100)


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
        (ARPA.replace("1=3", "1=" + "9" * 5000), "no whole ARPA file"),
        (ARPA.replace("-1 a", "-1 <s>"), "lm:7: lists its word a second time"),
        (ARPA.replace("<s> a", "<s> b"), "lm:9: has a word that is no 1-gram"),
        (ARPA.replace("-1 a", "inf a"), "lm:7: has a logarithm over 100"),
        (ARPA.replace("-1 a", "-1 a 1e308"), "lm:7: has a logarithm over 100"),
        (ARPA.replace("-1 </s>", "-inf </s>").replace("-1 a", "1_0 a"), "lm:7: has a score that"),
        (
            ARPA.replace("2=1", "2=0\nngram 3=1").replace("-1 <s> a", "\\3-grams:\n-1 <s> a a"),
            "has no 2-grams, but longer ones",
        ),
        (gzip.compress(b"\n" + b"a" * (18 << 20)), "lm:2: has a line of over 1,000,000 bytes"),
    ],
    ids=lambda value: "",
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
        ("\nLM0=", "\nLM0= 1e308 #", "a weight must be within"),
        ("\nLM0=", "\nLM0= nan #", "a weight must be within"),
        pytest.param("table-limit=", "table-limit=" + "9" * 5000, "up to 9 digits", id="digits"),
        pytest.param("path=lm", "path=" + "x" * 300, "cannot be a file's path", id="long path"),
        ("path=lm", "path=\0", "cannot be a file's path"),
    ],
)
def test_what_the_decoder_lacks_is_refused_by_name(tmp_path, write, old, new, named):
    files = (tmp_path / name for name in ("phrases", "reordering", "lm"))
    write_ini(MosesIni(*files, distortion_limit=10), tmp_path / "moses.ini")
    text = (tmp_path / "moses.ini").read_text()
    assert old in text
    with pytest.raises(ClassdictError, match=rf"moses.ini:\d+: .*{named}"):
        read_ini(write("moses.ini", text.replace(old, new)))


def test_a_saved_hash_table_keeps_its_compiled_type(tmp_path):
    """Otherwise the decoder is compiled twice, and is called slowly after training."""
    table = hash_table(3, [("value", "f4")])
    save_arrays(tmp_path / "saved", {"table": table})
    (loaded,) = load_arrays(tmp_path / "saved", ["table"])
    assert numba.typeof(loaded) == numba.typeof(table) and table.itemsize == 16
