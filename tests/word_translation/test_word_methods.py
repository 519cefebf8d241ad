"""The parts of methods 1 and 2, against the paper's examples, scikit-learn and brute force."""

import os.path
import random

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.kernel_ridge import KernelRidge
from sklearn.naive_bayes import MultinomialNB

from classdict_tf.formats.records import Pair
from classdict_tf.text.spans import Span
from classdict_tf.word_translation import collecting
from classdict_tf.word_translation.agreement import Agreement, Pattern
from classdict_tf.word_translation.background import Background
from classdict_tf.word_translation.base_forms import Phrases
from classdict_tf.word_translation.example_sets import (
    SetBuilder,
    frequency_features,
    frequency_names,
)
from classdict_tf.word_translation.examples import Example, Source
from classdict_tf.word_translation.learners import LEARNERS, learn
from classdict_tf.word_translation.lexicon import Lexicon
from classdict_tf.word_translation.memory import Sense
from classdict_tf.word_translation.morphemes import find
from classdict_tf.word_translation.paper import (
    PaperTrainer,
    local_features,
    match_lengths,
    surroundings,
)
from classdict_tf.word_translation.ridge import solve
from classdict_tf.word_translation.trust import trusted_patterns
from classdict_tf.word_translation.vectors import WordStatistics


def patterns(headword, *phrases):
    return [Pattern.of(headword, Sense(ja, ja, "", "answer")) for ja in phrases]


def example(headword, ja, english, en=""):
    return Example(find(headword, ja), english, en, Source.LABELLED)


def test_stems_are_the_papers():
    found = patterns("遠慮", "母に遠慮する", "母への遠慮", "献金を遠慮してもらう", "遠慮がない")
    assert [p.stem for p in found] == ["母に遠慮", "母への遠慮", "献金を遠慮", "遠慮がな"]
    assert patterns("話す", "英語を話しました。")[0].stem == "英語を話"


def test_equation_1_and_the_threshold():
    examples = patterns("遠慮", "母に遠慮する")
    gapped, partial = find("遠慮", "母に少し遠慮した"), find("遠慮", "父に遠慮した")
    assert Agreement("遠慮", examples).best(gapped)[1] == 1
    assert Agreement("遠慮", examples, allows_gaps=False).best(gapped) is None
    assert Agreement("遠慮", examples).best(partial) is None
    assert Agreement("遠慮", examples, threshold=0.75).best(partial)[1] == 3 / 4


def test_the_longest_example_wins_unless_less_than_the_headword_agrees():
    agreement = Agreement("出る", patterns("出る", "に出る", "電話に出る", "出てしまいました"))
    assert agreement.best(find("出る", "電話に出た"))[0].sense.id == "電話に出る"
    assert agreement.best(find("出る", "家を出た")) is None


def test_an_unbroken_example_must_cover_the_word_that_is_asked_about():
    agreement = Agreement("出る", patterns("出る", "電話に出る"), allows_gaps=False)
    sentence = "電話に出てから家を出た"
    assert agreement.best(find("出る", sentence, Span(3, 4)))
    assert not agreement.best(find("出る", sentence, Span(9, 10)))


def test_method_1_is_trusted_only_where_it_holds_up():
    examples = [example("出る", f"{who}が会議に出た", "attend") for who in ("父", "母")]
    examples.append(example("出る", "電話に出た", "answer"))
    offered = patterns("出る", "会議に出る", "電話に出る", "玄関に出る", "から出る")
    trusted = trusted_patterns("出る", offered, examples, ["attend"] * 3)
    assert {p.sense.id: p.precision for p in trusted} == {"電話に出る": 3 / 4, "玄関に出る": 2 / 3}


def test_morphemes_and_ngrams_around_the_headword():
    *window, ngrams = local_features(find("出る", "急いで家を出た"))
    assert [group[0] for group in window[::5]] == ["で", "家", "を", "た", "(edge)", "(edge)"]
    assert window[15:20] == [["た"], ["た"], ["助動詞"], [""], ["助動詞-タ", "終止形-一般"]]
    assert {"[出]", "家を[出]た", "いで家を[出]"} <= set(ngrams)


def test_match_lengths_equal_brute_force():
    generator = random.Random(1)
    sides = [
        ["".join(generator.choices("にをが", k=generator.randint(0, 10))) for _ in "lr"]
        for _ in range(40)
    ]
    codes = surroundings([find("客", f"{a}客{b}", Span(len(a), len(a) + 1)) for a, b in sides])

    def common(a, b):
        return min(len(os.path.commonprefix([a, b])), 8)

    wanted = [[common(a[::-1], c[::-1]) + common(b, d) for c, d in sides] for a, b in sides]
    assert match_lengths(codes, codes).tolist() == wanted


def test_the_six_example_sets_and_their_cumulative_features():
    examples = [
        example("買う", "母に買う", "buy", "buy it for my mother"),
        example("買う", "母と買う", "buy", "buy it with Ann"),
        example("買う", "母が買う", "buy", "Mum buys it"),
        example("買う", "恨みを買う", "incur", "incur a grudge"),
    ]
    ja, en = ["昨日母に買った。", "母の本。"], ["Mother bought it.", "Mothers buy.", "Mother sat."]
    text = Background.of(["買う"], [], examples, ja, en)
    classes, candidates = ["buy", "incur"], {"母": ["mother"]}
    builder = SetBuilder("買う", examples, classes, text, candidates)
    sets = builder.sets(np.arange(4))
    totals = sets.totals(sets.queries([find("買う", "母も買う")], candidates))
    assert totals[0].tolist() == [[3, 0], [1, 0], [1, 0], [2, 0]]
    names = np.array(frequency_names(classes))[frequency_features(totals)[0]].tolist()
    highest = {1: 3, 2: 1, 3: 1, 4: 2, 5: 4, 6: 3}
    assert names == [f"set {s}:buy:{n}" for s, top in highest.items() for n in range(1, top + 1)]
    assert builder.totals(np.arange(4))[0].tolist() == [[2, 0], [0, 0], [0, 0], [2, 0]]


def test_an_example_never_counts_towards_its_own_features():
    generator = random.Random(3)
    nouns, classes = {"家": "home", "駅": "station", "会議": "meeting"}, ["leave", "attend"]
    sentences = [(a, b) for a in nouns for b in nouns]
    examples = [
        example("出る", f"{a}の{b}を出る", generator.choice(classes), f"{nouns[a]} {nouns[b]}")
        for a, b in sentences
    ]
    text = Background.of(["出る"], [], examples, [f"朝{a}の{b}を出た" for a, b in sentences])
    candidates = {ja: [en] for ja, en in nouns.items()}
    trainer = PaperTrainer("出る", examples, classes, text, candidates)
    everything = np.arange(len(examples))
    together = trainer.features(everything).toarray()
    for index in everything:
        without = trainer.features(np.delete(everything, index)).toarray()
        assert (together[index] == without[index]).all()


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("used", [(0, 1, 3), (1, 2), (2,)])
def test_each_learner_finds_the_telling_feature(learner, used):
    generator = np.random.default_rng(1)
    labels = generator.choice(used, 300)
    features = np.hstack([np.eye(4)[labels], generator.random((300, 6)) < 0.3])
    features = csr_array(features, dtype=np.float32)
    choices = learn(learner, features, labels, 4).choose(features, list("0123abcdef"))
    assert (choices.classes == labels).all()
    assert ((choices.confidences > 0.5) & (choices.confidences <= 1)).all()
    assert len(used) == 1 or [names[0] for names in choices.evidence] == list(map(str, labels))


def test_saved_bayes_weights_give_scikit_learns_probabilities():
    generator = np.random.default_rng(2)
    features = csr_array(generator.random((60, 9)) < 0.4, dtype=np.float32)
    labels = generator.integers(3, size=60)
    wanted = MultinomialNB(alpha=0.5).fit(features, labels).predict_proba(features).max(axis=1)
    found = learn("sb", features, labels, 3).choose(features, list("abcdefghi")).confidences
    assert found == pytest.approx(wanted, abs=1e-5)


def test_leave_one_out_equals_refitting():
    generator = np.random.default_rng(4)
    points, targets = generator.normal(size=(20, 5)), generator.normal(size=(20, 3))
    left_out = solve(points @ points.T, targets, 2)[1]
    for index in range(20):
        rest = np.arange(20) != index
        model = KernelRidge(alpha=2).fit(points[rest], targets[rest])
        assert left_out[index] == pytest.approx(model.predict(points[[index]])[0])


def vector_lengths(counts):
    corpus = [Pair(ja, f"{en} {n}") for (ja, en), count in counts.items() for n in range(count)]
    found = WordStatistics(Background.of([], corpus, [])).vectors(seed=1)
    return dict(zip(found.words, np.linalg.norm(found.vectors, axis=1).tolist(), strict=True))


def test_a_frequent_words_vector_is_shorter_and_tells_only_its_rank():
    nouns = ("猫", "cat"), ("家", "house"), ("駅", "station")
    lengths = vector_lengths(dict(zip(nouns, (3, 4, 2), strict=True)))
    assert 0 < lengths["家"] < lengths["猫"] < lengths["駅"] < 1
    assert vector_lengths(dict(zip(nouns, (9, 50, 2), strict=True))) == pytest.approx(lengths)


def test_only_aligned_pairs_are_collected():
    found = find("出る", "電話に出てから去った")
    bases = "i answer and leave".split()
    pairs = [collecting.Aligned(found, "", bases, links) for links in ([[2, 1], [5, 3]], [[5, 3]])]
    collected = collecting.from_corpus(pairs, Phrases(["leave", "answer"]))
    assert [(pair, e.english) for pair, e in collected] == [(pairs[0], "answer")]


def test_the_dictionarys_phrases_are_collected():
    entries = {"家を出る": "to leave home", "涙が出る": "tears flow", "思い出る": "", "出る": "go"}
    entries |= {"行きに出る": "to go", "行き": "go", "行く": "go"}
    found = collecting.from_lexicon("出る", Lexicon(entries), Phrases(["leave", "go"]))
    assert [(e.occurrence.text, e.english) for e in found] == [("家を出る", "leave")]


def test_background_text_hides_the_labels():
    corpus = [
        Pair("家を出た。", "I got out."),
        Pair("出発した。", "I left home."),
        Pair("猫", "Cat"),
    ]
    text = Background.of(["出る"], corpus, [example("出る", "家を出た。", "leave", "I left home.")])
    assert list(text.en.words) == [["cat"], ["i", "home", "."]]
