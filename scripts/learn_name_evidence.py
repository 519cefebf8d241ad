"""Writes lexicon/name_evidence.tsv: what tells a name from an ordinary word of its spelling.

    learn_name_evidence.py TATOEBA

The ordinary words are the corpus's nouns that the gazetteer also has as names, wherever the
translation has no such name. Homonyms are seldom used as names in a corpus, so each is put where
the corpus has some other name, and into the seed sentences.
"""

import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from classdict_tf.dictionary.ordinary_words import COLUMNS, column_of, observe, ordinary_reading
from classdict_tf.formats.records import read_pairs
from classdict_tf.lexicon import LEXICON
from classdict_tf.lexicon.kinds import kinds, seed_names, seed_sentences
from classdict_tf.names.gazetteer import open_gazetteer
from classdict_tf.names.plausible import holds_english
from classdict_tf.names.unlisted import open_guesser
from classdict_tf.text.families import DEFAULT_FAMILIES
from classdict_tf.text.japanese import analyse, readings
from classdict_tf.text.matching import Words
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span

HEADER = """\
# What each observation adds to the log-odds that a listed spelling is the name, and not an ordinary
# word, by the family of the entry's class. Written by scripts/learn_name_evidence.py, from Tatoeba
# (CC BY 2.0 FR) and the model-written seed sentences.
"""
# Observations that such examples have too few of. Their weights are estimates, and stay fixed.
ESTIMATES = {
    "in a set phrase": -8,
    "a number and its counter": -2,
    "a rare word that is also a surname": 1.5,
    "in quotation marks": 2,
    "beside a name": 3,
    "before a head": 4,
    "introduced as a name": 5,
}
PAIRS, TIMES_PER_WORD, EXAMPLES_PER_SIDE = 40_000, 25, 5000
SMALLEST_WEIGHT = 0.25  # Of a particular word.
CHANCE = random.Random(1)


def family_of_kind(kind):
    return DEFAULT_FAMILIES[kinds()[kind].default_class]


def ordinary_uses(pairs):
    """Each as the text before the word, the word, and the text after it."""
    seen, uses = Counter(), []
    for ja, en in pairs:
        offset = 0
        for word in analyse(ja):
            start = ja.find(word.surface, offset)
            offset = start + len(word.surface)
            if seen[word.surface] < TIMES_PER_WORD and is_homonym(word.surface):
                names = open_gazetteer().names(word.surface)
                if not any(name.glosses[0] in en for name in names):
                    seen[word.surface] += 1
                    uses.append((ja[:start], word.surface, ja[offset:]))
    return uses


def is_homonym(word):
    return bool(open_gazetteer().names(word) and ordinary_reading(word))


def name_frames(pairs):
    """For each column: the family, the text before a name, and the text after it."""
    frames = defaultdict(list)
    for ja, en in pairs:
        for span, english, kind, *_, is_titled, _ in open_guesser().guesses(ja):
            if kind and not is_titled and holds_english(english, en):
                family = family_of_kind(kind)
                frames[column_of(family)].append((family, ja[: span.start], ja[span.end :]))
    seeded = defaultdict(list)
    for before, after, suited, _ in seed_sentences():
        for family in sorted(set(map(family_of_kind, suited))):
            seeded[column_of(family)].append((family, normalise(before), normalise(after)))
    half = EXAMPLES_PER_SIDE // 2
    return {
        column: CHANCE.choices(frames[column], k=half) + CHANCE.choices(seeded[column], k=half)
        for column in COLUMNS
    }


def features(family, before, word, after):
    """Each observation has a weight for all families, and one for this family's column."""
    span = Span(len(before), len(before) + len(word))
    found = Counter()
    for observation, amount in observe(Words(before + word + after), span, family, [span]):
        if observation and amount:
            found[f"\t{observation}"] += amount
            found[f"{column_of(family)}\t{observation}"] += amount
    return found


def main():
    pairs = CHANCE.sample(read_pairs(Path(sys.argv[1])), PAIRS)
    pairs = [(normalise(pair.ja), pair.en) for pair in pairs]
    uses = ordinary_uses(pairs)
    words = sorted({word for _, word, _ in uses})
    # A list's homonyms are mostly words that UniDic, too, knows as names.
    names = [word for word in words if any(other.is_proper for other in readings(word))]
    names += [seed.ja for seed in seed_names() if ordinary_reading(seed.ja)]
    rows, labels = [], []
    for frames in name_frames(pairs).values():
        for (family, before, after), use in zip(
            frames, CHANCE.sample(uses, len(frames)), strict=True
        ):
            name = CHANCE.choice(CHANCE.choice([names, names, words]))
            pair = [features(family, before, name, after), features(family, *use)]
            if not any(f"\t{observation}" in row for row in pair for observation in ESTIMATES):
                rows += pair
                labels += [True, False]
    table = DictVectorizer()
    model = LogisticRegression(C=0.2, fit_intercept=False, max_iter=1000)
    model.fit(table.fit_transform(rows), labels)
    write(dict(zip(table.feature_names_, model.coef_[0], strict=True)))


def write(weights):
    lines = ["\t".join(["observation", *COLUMNS])]
    for observation in sorted({key.partition("\t")[2] for key in weights} | ESTIMATES.keys()):
        shared = weights.get(f"\t{observation}", 0)
        own = [shared + weights.get(f"{column}\t{observation}", 0) for column in COLUMNS]
        own = [ESTIMATES.get(observation, weight) for weight in own]
        if max(map(abs, own)) >= SMALLEST_WEIGHT:
            lines.append("\t".join([observation, *(f"{weight:.1f}" for weight in own)]))
    (LEXICON / "name_evidence.tsv").write_text(HEADER + "\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
