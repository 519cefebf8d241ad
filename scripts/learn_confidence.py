"""Writes lexicon/guess_weights.tsv: what each sign adds to the log-odds that a guess is right.

    learn_confidence.py CORPUS...

A guess is right if its English is in the sentence's translation. The shipped weights come from
Tatoeba and the Kyoto corpus. A name counts only a few times, so that Tom does not decide them.
"""

import random
import sys
from collections import Counter
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from classdict_tf.formats.records import read_pairs
from classdict_tf.lexicon import LEXICON
from classdict_tf.names.plausible import holds_english
from classdict_tf.names.spotting import spot
from classdict_tf.names.unlisted import open_guesser
from classdict_tf.text.name_words import ADJECTIVES
from classdict_tf.text.normalising import normalise

HEADER = """\
# What each sign adds to the log-odds that a translator writes a guess's English.
# Written by scripts/learn_confidence.py, from Tatoeba (CC BY 2.0 FR) and NICT's Japanese-English
# Bilingual Corpus of Wikipedia's Kyoto Articles (CC BY-SA 3.0).
sign\tweight
"""
GUESSES_PER_CORPUS, TIMES_PER_NAME = 6000, 3
MOST_PAIRS = 100_000


def examples(path):
    guesser, seen, pairs = open_guesser(), Counter(), read_pairs(path)
    random.Random(1).shuffle(pairs)
    for pair in pairs[:MOST_PAIRS]:
        text = normalise(pair.ja)
        for whole in spot(text, guesser.writer.gazetteer):
            for spotted in (whole, *whole.proper_nouns(text)):
                name = spotted.span.of(text)
                if seen[name] < TIMES_PER_NAME and (written := guesser.written(text, spotted)):
                    seen[name] += 1
                    signs = Counter(guesser.signs(text, spotted, written))
                    forms = written.english, *ADJECTIVES.get(written.english, ())
                    yield signs, any(holds_english(form, pair.en) for form in forms)
        if len(seen) > GUESSES_PER_CORPUS // 2 and seen.total() > GUESSES_PER_CORPUS:
            return


def main():
    signs, labels = zip(
        *(row for path in sys.argv[1:] for row in examples(Path(path))), strict=True
    )
    table = DictVectorizer()
    model = LogisticRegression(C=0.5, fit_intercept=False, max_iter=500)
    model.fit(table.fit_transform(signs), labels)
    weights = zip(table.feature_names_, model.coef_[0], strict=True)
    rows = "".join(f"{sign}\t{weight:.2f}\n" for sign, weight in weights)
    (LEXICON / "guess_weights.tsv").write_text(HEADER + rows, encoding="utf-8")
    print(f"{len(labels)} guesses, of which {sum(labels) / len(labels):.0%} are right")


if __name__ == "__main__":
    main()
