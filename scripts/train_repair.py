"""Trains the model with which `repair` chooses a span, and writes lexicon/repair_weights.tsv.

    python scripts/train_repair.py PAIRS TERMS EXAMPLES

PAIRS is a parallel corpus, TERMS a list of the names in it, and EXAMPLES a file of pairs with one
marked name each. Sentences whose English has a known name serve as frames, and so do those of
repair_frames.tsv. The name, or one from the gazetteer or a coined one in its place, is then spoilt
or dropped, so that the right span is known.
"""

import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import ahocorasick
import numpy as np
from repair_mistakes import Mistakes, title_case, usable
from scipy.optimize import minimize

from classdict_tf.dictionary.entries import Entry, Mention
from classdict_tf.formats.records import read_examples, read_names, read_pairs
from classdict_tf.lexicon import LEXICON
from classdict_tf.names.romanising import romanise
from classdict_tf.text.english import FUNCTION_WORDS
from classdict_tf.text.japanese import analyse
from classdict_tf.text.name_words import HEAD, HEAD_WORDS
from classdict_tf.text.spans import Span, splice
from classdict_tf.translation.repair import lookups, model
from classdict_tf.translation.repair.candidates import candidates_for
from classdict_tf.translation.repair.checking import find_name, holds_name
from classdict_tf.translation.repair.evidence import Evidence, NameEvidence
from classdict_tf.translation.repair.placing import place_names
from classdict_tf.translation.repair.searching import SURE_OF_EDGES
from classdict_tf.translation.repair.words import words_of, words_within

CASES, HELD_OUT, UNITS, PENALTY = 20_000, 0.1, 13, 4.0
# Shares of the cases.
FROM_CORPUS, FROM_EXAMPLES, FROM_TEMPLATES = 0.65, 0.1, 0.25
HEADLINES, QUOTED, SWAPPED, LISTED_TOO = 0.08, 0.1, 0.6, 0.6
POOR, DROPPED, DROPPED_BY_POOR, ORDINARY, ADDED, FIRST_NAME = 0.2, 0.12, 0.6, 0.04, 0.15, 0.1
WITH_CLAUSE = 0.7  # Of the dropped names.
GAZETTEER_NAMES = """SELECT coalesce((SELECT text FROM NEKanji WHERE idseq = t.idseq),
    (SELECT text FROM NEKana WHERE idseq = t.idseq)),
    (SELECT text FROM NETransGloss WHERE tid = t.ID)
    FROM NETransType y JOIN NETranslation t ON t.ID = y.tid WHERE y.text = :text"""
COMMON_NOUNS = """SELECT text FROM (
    SELECT idseq, text FROM Kanji WHERE ID IN (SELECT kid FROM KJP)
    UNION SELECT idseq, text FROM Kana WHERE ID IN (SELECT kid FROM KNP) AND text GLOB '[ァ-ヺ]*')
    WHERE length(text) > 1 AND idseq IN (SELECT idseq FROM Sense
    WHERE ID IN (SELECT sid FROM pos WHERE text LIKE 'noun (common)%')) ORDER BY text"""
# For each kind of template, the gazetteer's types of the names that suit it, or "coined".
NAME_TYPES = {
    "person": ["person", "person", "surname", "given", "unclass"],
    "place": ["place", "station"],
    "firm": ["company", "organization", "coined"],
    "thing": ["product", "work", "coined"],
}
TEMPLATES = Path(__file__).with_name("repair_frames.tsv")


class Frame(NamedTuple):
    ja: str
    en: str
    target: Mention
    place: Span  # Of the target's English.
    others: list[Mention]


class Template(NamedTuple):
    ja: str  # With {} for the name, as in `en`.
    en: str
    kind: str

    def around(self, name: Entry) -> Frame:
        ja, en = self.ja.index("{}"), self.en.index("{}")
        target = Mention(Span(ja, ja + len(name.ja)), name)
        place = Span(en, en + len(name.en))
        return Frame(self.ja.format(name.ja), self.en.format(name.en), target, place, [])


class Case(NamedTuple):
    features: list[str]
    values: np.ndarray  # [candidates, features]
    answer: int  # The right candidate, or -1 for none.


def plain(english: str) -> str:
    """Without glosses in brackets, or surnames in capitals, which engines do not write."""
    english = re.sub(r" ?\([a-z][^()]*\)", "", english)
    return re.sub(r"\b[A-Z]{4,}\b", lambda word: word[0].capitalize(), english)


def frames_of(ja: str, en: str, mentions: list[Mention]) -> Iterator[Frame]:
    """A frame for each name that the English has once, with a clear end."""
    for mention in mentions:
        places = find_name(mention.entry.en, en, as_adjective=False)
        if len(places) != 1 or ja.count(mention.entry.ja) != 1:
            continue
        following = re.match(r"-|(?: ([A-Za-z]+))?", en[places[0].end :])
        assert following
        goes_on = following[0] == "-" or (following[1] or "").lower() in HEAD_WORDS
        if not goes_on or HEAD.match(ja, mention.span.end):
            yield Frame(ja, en, mention, places[0], [m for m in mentions if m != mention])


def corpus_frames(pairs: Path, terms: Path) -> Iterator[Frame]:
    finder = ahocorasick.Automaton()
    for name in read_names(terms):
        english = plain(name.en)
        if usable([english]) and len(name.ja) > 1 and (english[0].isupper() or len(name.ja) > 3):
            finder.add_word(name.ja, Entry(name.ja, english, ""))
    finder.make_automaton()
    for pair in random.Random(0).sample(read_pairs(pairs), 3 * CASES):
        if not 12 <= len(pair.ja) <= 110:
            continue
        en = plain(pair.en)
        mentions = [
            Mention(Span(end + 1 - len(entry.ja), end + 1), entry)
            for end, entry in finder.iter_long(pair.ja)
            if holds_name(entry.en, en)
        ]
        yield from list(frames_of(pair.ja, en, mentions))[:2]


def example_frames(examples: Path) -> Iterator[Frame]:
    for example in read_examples(examples):
        entry = Entry(example.name_ja, example.name_en, "")
        yield from frames_of(example.ja, example.en, [Mention(example.span, entry)])


def gazetteer_names(kind: str, chance: random.Random) -> list[Entry]:
    rows = lookups.query(GAZETTEER_NAMES, kind)
    rows = chance.sample(rows, min(len(rows), 3000))
    names = [(ja, re.sub(r" \(.*", "", en or "")) for ja, en in rows]
    return [Entry(ja, title_case(en), "") for ja, en in names if usable([en])]


def coined_names(chance: random.Random) -> list[Entry]:
    """Brands and titles, made of common words that are translated or read aloud."""
    common = [ja for (ja,) in lookups.query(COMMON_NOUNS) if usable(lookups.glosses(ja))]
    names = []
    for _ in range(3000):
        words = chance.sample(common, chance.choice([1, 2, 2, 3]))
        parts = [
            romanise(analyse(ja)) if chance.random() < 0.5 else usable(lookups.glosses(ja))[0]
            for ja in words
        ]
        english = title_case(" ".join(parts))
        if len(words) == 2 and chance.random() < 0.15:
            english = english.replace(" ", "")
        if all(parts) and usable([english]):
            names.append(Entry("".join(words), english, ""))
    return names


def read_templates() -> list[Template]:
    lines = TEMPLATES.read_text(encoding="utf-8").splitlines()
    return [Template(*line.split("\t")) for line in lines if "{}" in line and line[0] != "#"]


def make_case(frame: Frame, name: Entry, mistakes: Mistakes) -> Case | None:
    """The frame with `name` in the target's place, gone wrong."""
    chance, listed = mistakes.chance, name.en
    is_poor = chance.random() < POOR
    if is_dropped := chance.random() < (DROPPED_BY_POOR if is_poor else DROPPED):
        written = chance.choice(["", "", "it", "he", "this place", mistakes.stray()])
    else:
        draws = (" ".join(mistakes.draw(name.ja, listed).split()) for _ in range(9))
        written = next((w for w in draws if usable([w]) and not holds_name(listed, f"A {w}")), "")
        if written and chance.random() < 0.3:
            listed, written = title_case(written), listed
    if is_dropped and chance.random() < WITH_CLAUSE:
        frame, written = without_clause(frame, chance), ""
    if chance.random() < QUOTED:
        frame = in_quotation_marks(frame)
    if chance.random() < ADDED:
        frame = with_addition(frame, mistakes.stray(), chance)
    if is_poor:
        frame = garbled(frame, mistakes)
    elif (
        chance.random() < FIRST_NAME and not is_dropped and name.en.istitle() and " " not in name.en
    ):
        frame = with_words(
            frame, [(Span(frame.place.start, frame.place.start), mistakes.first_name())]
        )
    (start, end), place = frame.target.span, frame.place
    ja = frame.ja[:start] + name.ja + frame.ja[end:]
    en = frame.en[: place.start] + written + frame.en[place.end :]
    starts = r"(?<![\w'-])[a-z](?=[a-z]{3})|^." if chance.random() < HEADLINES else "^."
    en = re.sub(starts, lambda letter: letter[0].upper(), en)
    target = Mention(Span(start, start + len(name.ja)), Entry(name.ja, listed, ""))
    if holds_name(listed, en) or not (written or is_dropped):
        return None
    others = [
        Mention(m.span.shifted(target.span.end - end) if m.span.start > start else m.span, m.entry)
        for m in frame.others
        if chance.random() < LISTED_TOO
    ]
    answer = Span(place.start, place.start if is_dropped else place.start + len(written))
    return case_of(Frame(ja, en, target, answer, others), chance)


def in_quotation_marks(frame: Frame) -> Frame:
    ja, (span,) = splice(frame.ja, [(frame.target.span, f"「{frame.target.entry.ja}」")])
    en, (place,) = splice(frame.en, [(frame.place, f'"{frame.place.of(frame.en)}"')])
    target = frame.target._replace(span=Span(span.start + 1, span.end - 1))
    others = [m._replace(span=m.span.shifted(2 * (m.span > span))) for m in frame.others]
    return Frame(ja, en, target, Span(place.start + 1, place.end - 1), others)


def with_addition(frame: Frame, words: str, chance: random.Random) -> Frame:
    """The frame with more words in its English, after a function word that is not the target's."""
    ends = [word.span.end for word in words_of(frame.en) if word.text in FUNCTION_WORDS]
    ends = [end for end in ends if not frame.place.start - 5 <= end <= frame.place.end]
    if not ends:
        return frame
    end, added = chance.choice(ends), f" {words} {chance.choice(['in', 'and', 'of', 'with'])}"
    return with_words(frame, [(Span(end, end), added)])


def without_clause(frame: Frame, chance: random.Random) -> Frame:
    """The frame without the English words around its name."""
    words = words_of(frame.en)
    inside = words_within(frame.place, words)
    before = words[max(0, inside.start - chance.randrange(7)) : inside.start]
    after = words[inside.stop : inside.stop + chance.randrange(7)]
    cuts = [Span(before[0].span.start, frame.place.start)] if before else []
    cuts += [Span(frame.place.end, after[-1].span.end)] if after else []
    return with_words(frame, [(cut, "") for cut in cuts])


def garbled(frame: Frame, mistakes: Mistakes) -> Frame:
    """The frame as a poor engine would write it, with many of its other words wrong."""
    share = mistakes.chance.uniform(0.25, 0.7)
    words = [word for word in words_of(frame.en) if word.key not in FUNCTION_WORDS]
    spans = [word.span for word in words if not word.span.overlaps(frame.place)]
    return with_words(
        frame, [(at, mistakes.stray()) for at in spans if mistakes.chance.random() < share]
    )


def with_words(frame: Frame, edits: list[tuple[Span, str]]) -> Frame:
    en, (place, *_) = splice(frame.en, [(frame.place, frame.place.of(frame.en)), *edits])
    return frame._replace(en=en, place=place)


def ordinary_use(frame: Frame, chance: random.Random) -> Case | None:
    """A common noun of the frame is listed as a name, and the engine rightly translated it."""
    nouns = [w for w in analyse(frame.ja) if w.tag.startswith("名詞-普通名詞-一般")]
    if not nouns or not (english := romanise([noun := chance.choice(nouns)])):
        return None
    start = frame.ja.find(noun.surface)
    if start < 0 or holds_name(english.lower(), frame.en):
        return None
    target = Mention(Span(start, start + len(noun.surface)), Entry(noun.surface, english, ""))
    return case_of(Frame(frame.ja, frame.en, target, Span(0, 0), []), chance)


def case_of(frame: Frame, chance: random.Random) -> Case | None:
    """The frame's place is empty if no span is right."""
    ja, en, target, place, others = frame
    words, placed = words_of(en), place_names(ja, others, en)
    # Some of the other names are treated as wrong too, and so are rivals for the same words.
    placed = {mention: at for mention, at in placed.items() if chance.random() < 0.8}
    owners = {i: mention for mention, at in placed.items() for i in words_within(at, words)}
    candidates = candidates_for(
        NameEvidence(Evidence(ja, [target, *others], words, owners), target)
    )
    spans, right = [range(*c.words) for c in candidates], words_within(place, words)
    is_dropped = place.start == place.end
    if not candidates or not (is_dropped or right in spans):
        return None
    values = np.array([list(c.features.values()) for c in candidates], np.float32)
    return Case(list(candidates[0].features), values, -1 if is_dropped else spans.index(right))


def make_cases(pairs: Path, terms: Path, examples: Path) -> list[Case]:
    chance = random.Random(0)
    long, short = list(corpus_frames(pairs, terms)), list(example_frames(examples))
    types = sorted({kind for kinds in NAME_TYPES.values() for kind in kinds} - {"coined"})
    pools = {kind: gazetteer_names(kind, chance) for kind in types}
    pools["coined"] = coined_names(chance)
    mistakes = Mistakes(chance, [entry.en for pool in pools.values() for entry in pool])
    templates = read_templates()
    cases = []
    while len(cases) < CASES:
        template = chance.choice(templates)
        name = chance.choice(pools[chance.choice(NAME_TYPES[template.kind])])
        sources = [long, short, [template.around(name)]]
        (frames,) = chance.choices(sources, [FROM_CORPUS, FROM_EXAMPLES, FROM_TEMPLATES])
        frame = chance.choice(frames)
        if chance.random() > SWAPPED:
            name = frame.target.entry
        is_ordinary = chance.random() < ORDINARY
        if case := ordinary_use(frame, chance) if is_ordinary else make_case(frame, name, mistakes):
            cases.append(case)
    return cases


def fit(cases: list[Case], units: int = UNITS) -> model.Weights:
    """Maximises the likelihood of the right spans, with an L2 penalty."""
    values = np.concatenate([case.values for case in cases])
    sizes = [len(case.values) for case in cases]
    starts = np.cumsum([0, *sizes[:-1]])
    right = [at + case.answer for at, case in zip(starts, cases, strict=True) if case.answer >= 0]

    def unpack(flat: np.ndarray) -> model.Weights:
        table = flat.reshape(-1, units).astype(np.float32)
        return model.Weights(cases[0].features, table[:-2], table[-2], table[-1])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = unpack(flat)
        hidden = weights.units(values)
        scores = (hidden @ weights.output).astype(float)
        top = np.maximum(np.maximum.reduceat(scores, starts), 0)
        odds = np.exp(scores - np.repeat(top, sizes))
        totals = np.add.reduceat(odds, starts) + np.exp(-top)
        error = (odds / np.repeat(totals, sizes)).astype(np.float32)
        error[right] -= 1
        slopes = 1 - hidden**2
        slopes[:, 0] = 1
        back = error[:, None] * weights.output * slopes
        gradient = np.vstack([values.T @ back, back.sum(0), error @ hidden]).ravel()
        value = (np.log(totals) + top).sum() - scores[right].sum()
        return value + PENALTY * flat @ flat, gradient + 2 * PENALTY * flat

    start = np.random.default_rng(0).normal(0, 0.2, (values.shape[1] + 2) * units)
    return unpack(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 250}).x)


def report(weights: model.Weights, cases: list[Case]) -> None:
    right = wrong = 0
    for case in cases:
        odds = np.exp(weights.units(case.values) @ weights.output)
        if odds.max() / (odds.sum() + 1) >= SURE_OF_EDGES:
            right += odds.argmax() == case.answer
            wrong += odds.argmax() != case.answer
    possible = sum(case.answer >= 0 for case in cases)
    print(f"Held out: precision {right / (right + wrong):.1%}, recall {right / possible:.1%}")


def write(weights: model.Weights) -> None:
    rows = dict(zip(weights.features, weights.inputs, strict=True))
    rows |= {model.BIAS: weights.bias, model.OUTPUT: weights.output}
    lines = [
        "# The weights of translation/repair/model.py. scripts/train_repair.py writes this file.",
        "\t".join(["feature", "linear", *(f"unit_{n}" for n in range(1, len(weights.bias)))]),
        *("\t".join([name, *(f"{weight:.3f}" for weight in row)]) for name, row in rows.items()),
    ]
    (LEXICON / model.WEIGHTS).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    made = make_cases(*map(Path, sys.argv[1:]))
    spared = int(HELD_OUT * len(made))
    fitted = fit(made[spared:])
    report(fitted, made[:spared])
    write(fitted)
