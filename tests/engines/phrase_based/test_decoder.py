import math
import random

import numpy as np
import pytest

from classdict_tf.engines.phrase_based.decoder import Decoder
from classdict_tf.engines.phrase_based.kneser_ney import estimate
from classdict_tf.engines.phrase_based.loading import load_model
from classdict_tf.engines.phrase_based.model import Model
from classdict_tf.engines.phrase_based.moses_ini import MosesIni
from classdict_tf.engines.phrase_based.table_files import read_tables
from classdict_tf.engines.tokenized import Requirement
from classdict_tf.formats.encodings import read_lines
from classdict_tf.settings import Search
from classdict_tf.text.sentences import Sentences
from classdict_tf.text.spans import Span

EXHAUSTIVE = Search(stack_size=5000, beam=1000.0, optimism=1000.0)


class TinyModel:
    """A random model, and every translation under it, scored straight from Moses' definitions."""

    def __init__(self, seed, write):
        chance = random.Random(seed)
        self.limit = chance.randint(0, 4)
        self.weights = [1.0, *(chance.uniform(-0.3, 1) for _ in range(14))]
        self.pairs = {
            tuple(
                " ".join(chance.choices(side, k=chance.randint(1, n)))
                for side, n in (("abc", 2), ("wxyz", 4))
            ): [round(chance.uniform(0.05, 1), 3) for _ in range(10)]
            for _ in range(7)
        }
        text = Sentences.of(chance.choices("wxy", k=chance.randint(1, 6)) for _ in range(12))
        ngrams = estimate(text, chance.randint(2, 4))
        self.ngrams = {
            tuple(ngrams.vocabulary[word] for word in words): (probability, backoff)
            for table in ngrams.tables
            for words, probability, backoff in zip(*table, strict=True)
        }
        files = [
            write(
                name,
                "".join(
                    f"{f} ||| {e} ||| {' '.join(map(str, s[part]))}\n"
                    for (f, e), s in self.pairs.items()
                ),
            )
            for name, part in (("phrases", slice(4)), ("reordering", slice(4, 10)))
        ]
        ini = MosesIni(*files, files[0], distortion_limit=self.limit)
        self.model = Model.build(read_tables(*files, 4), ngrams, ini).weighted(self.weights)

    def log10(self, words):
        if words in self.ngrams:
            return self.ngrams[words][0]
        return self.ngrams.get(words[:-1], (0, 0))[1] + self.log10(words[1:])

    def paths(self, source, left, end=0):
        if not left:
            yield []
        for start in left:
            for stop in range(start + 1, start + 3):
                span = set(range(start, stop))
                can_return = start == min(left) or stop - min(left) <= self.limit
                if not (span <= left and abs(start - end) <= self.limit and can_return):
                    continue
                options = [
                    (e, s) for (f, e), s in self.pairs.items() if f.split() == source[start:stop]
                ]
                for option in options or [(source[start], None)] * (len(span) == 1):
                    for rest in self.paths(source, left - span, stop):
                        yield [(start, stop, *option), *rest]

    def score(self, path):
        features, words, before = np.zeros(15), [], (-1, 0, "", None)
        for phrase in path:
            start, stop, target, scores = phrase
            way = 0 if start == before[1] else 1 if stop == before[0] else 2
            features[:4] += -100 * (not scores), -len(target.split()), 1, -abs(start - before[1])
            if scores:
                features[11:] += np.log(scores[:4])
                features[5 + way] += math.log(scores[4 + way])
            if before[3]:
                features[8 + way] += math.log(before[3][7 + way])
            words, before = words + target.split(), phrase
        known = ("<s>", *(word if (word,) in self.ngrams else "<unk>" for word in words), "</s>")
        features[4] = math.log(10) * sum(self.log10(known[:n]) for n in range(2, len(known) + 1))
        return features @ self.weights, " ".join(words)


@pytest.mark.parametrize("seed", range(25))
def test_a_wide_search_finds_the_best_of_all_translations(seed, write):
    tiny, chance = TinyModel(seed, write), random.Random(seed)
    decoder = Decoder(tiny.model, EXHAUSTIVE)
    for length in range(1, 6):
        source = chance.choices("abc", k=length)
        scored = sorted(map(tiny.score, tiny.paths(source, set(range(length)))))
        (best,) = decoder.decode([source])[0]
        assert best.score == pytest.approx(scored[-1][0], abs=1e-3)
        assert best.features @ tiny.weights == pytest.approx(best.score, abs=1e-3)
        if length < 5 and all(any(f == word for f, _ in tiny.pairs) for word in source):
            distinct = sorted({text: score for score, text in scored}.values(), reverse=True)
            top = decoder.decode([source], n_best=3)[0]
            assert [h.score for h in top] == pytest.approx(distinct[:3], abs=1e-3)


@pytest.mark.parametrize("seed", range(25))
def test_a_shared_search_finds_each_variants_own_best_translation(seed, write):
    tiny, chance = TinyModel(seed, write), random.Random(seed)
    decoder = Decoder(tiny.model, EXHAUSTIVE)
    before, after = (chance.choices("abc", k=chance.randint(0, 2)) for _ in range(2))
    stand_ins = [["a"], ["b"], ["c"], ["a", "b"], ["c", "c"], ["unknown"]]
    variants = [before + stand_in + after for stand_in in stand_ins]
    slots = [Span(len(before), len(before) + len(stand_in)) for stand_in in stand_ins]
    for source, best in zip(variants, decoder.decode_variants(variants, slots), strict=True):
        scored = max(map(tiny.score, tiny.paths(source, set(range(len(source))))))
        assert best.score == pytest.approx(scored[0], abs=1e-3)
        assert best.features @ tiny.weights == pytest.approx(best.score, abs=1e-3)

    required = [[Requirement(slot, [chance.choice("wxq")], seed % 2 == 0)] for slot in slots]
    alone = [best.score for (best,) in decoder.decode(variants, required)]
    shared = decoder.decode_variants(variants, slots, required)
    assert [best.score for best in shared] == pytest.approx(alone, abs=1e-3)


@pytest.fixture(scope="module")
def decoder(sample):
    return Decoder(load_model(sample / "mt" / "moses.ini"))


def test_words_are_aligned_and_unknown_ones_copied(decoder):
    (best,) = decoder.decode(["謎 を 探し て い ます 。".split()])[0]
    assert " ".join(best.words) == "i am looking for the 謎 ."
    assert {(0, 5), (6, 6)} <= set(best.links())


def test_a_span_gives_its_required_words(decoder):
    source = "ホテル を 探し て い ます 。".split()
    for span, words in [
        (Span(0, 1), ["hotel"]),
        (Span(0, 1), ["unheard", "of"]),
        (Span(0, 2), ["x"]),
    ]:
        (best,) = decoder.decode([source], [[Requirement(span, words)]])[0]
        assert " ".join(words) in " ".join(best.words)
    (best,) = decoder.decode([["謎"] * 12], [[Requirement(Span(1, 11), ["long"])]])[0]
    assert sorted(best.words) == ["long", "謎", "謎"]


@pytest.mark.parametrize(
    ("source", "target", "links", "bare"),
    [
        ("a", "during war", "0-0 0-1", "war b"),
        ("a", "war ( long )", "0-0", "war b"),
        ("a", "the war", "0-1", "the war b"),
        ("a b", "during war", "1-0 0-1", "during war"),
        ("a b", "war road .", "0-0 0-1 1-2", "war b"),
        ("a b", "war road .", "0-0 1-2", "war b"),
    ],
)
def test_a_stand_in_brings_no_words_of_its_own(write, source, target, links, bare):
    table = write("phrases", f"{source} ||| {target} ||| 1 1 1 1 ||| {links}\n")
    ngrams = estimate(Sentences.of([target.split()]), 2)
    ini = MosesIni(table, None, table, distortion_limit=0)
    decoder = Decoder(Model.build(read_tables(table, None, 4), ngrams, ini).weighted(ini.weights))

    def translate(is_bare):
        required = [[Requirement(Span(0, 1), ["war"], is_bare)]]
        return " ".join(decoder.decode([["a", "b"]], required)[0][0].words)

    assert translate(False).startswith(target) and translate(True) == bare


def test_results_depend_on_neither_batch_nor_threads(decoder):
    chance = random.Random(1)
    words = "ホテル は どこ です か 。 を 謎 トム と 行き たい".split()
    inputs = [chance.choices(words, k=chance.choice([0, 1, 5, 9, 150])) for _ in range(100)]
    together = [(h.words, h.score) for h in decoder.decode_all(inputs, threads=3)]
    assert together == [decoder.decode([words])[0][0][:2] for words in inputs]


def test_the_default_search_matches_moses(shared, classdict):
    folder = shared / "moses_reference"
    inputs = (folder / "input.ja").read_text(encoding="utf-8")
    output = classdict("decode", f"--moses_ini={folder}/moses.ini", "--scores", stdin=inputs).stdout
    ours = [line.split("\t") for line in output.splitlines()]
    theirs = [line.split(" ||| ") for line in read_lines(folder / "best.txt")]
    gains = np.array([float(a[1]) - float(b[3]) for a, b in zip(ours, theirs, strict=True)])
    assert (gains >= -0.001).mean() >= 0.98
    assert (abs(gains) <= 0.001).mean() >= 0.97
