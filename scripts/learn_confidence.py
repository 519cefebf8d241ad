"""Writes lexicon/guess_weights.tsv: what each sign adds to the log-odds that a guess is right.

    learn_confidence.py CORPUS...

A guess is right if its English is in the sentence's translation. The shipped weights come from
Tatoeba, the Kyoto corpus and the gazetteer's own names.
A name counts only a few times, so that Tom does not decide them.
The first corpus also shows which spellings are seldom names.
"""

import itertools
import random
import re
import sys
import zlib
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from scipy.special import logit
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from classdict_tf.formats.records import read_pairs
from classdict_tf.lexicon import LEXICON
from classdict_tf.names.gazetteer import Gazetteer, open_gazetteer, without_note
from classdict_tf.names.known import USUAL
from classdict_tf.names.parts import parts_of
from classdict_tf.names.plausible import holds_english
from classdict_tf.names.runs import EDGES
from classdict_tf.names.spotting import spot
from classdict_tf.names.unlisted import SELDOM_A_NAME, Guesser, open_guesser
from classdict_tf.names.writing import Writer
from classdict_tf.text.english import FUNCTION_WORDS, without_article
from classdict_tf.text.japanese import PERSON, readings
from classdict_tf.text.name_words import ADJECTIVES
from classdict_tf.text.normalising import normalise

HEADER = """\
# What each sign adds to the log-odds that a translator writes a guess's English.
# Written by scripts/learn_confidence.py, from Tatoeba (CC BY 2.0 FR), JMnedict (CC BY-SA) and
# NICT's Japanese-English Bilingual Corpus of Wikipedia's Kyoto Articles (CC BY-SA 3.0).
sign\tweight
"""
GUESSES_PER_CORPUS, TIMES_PER_NAME = 10_000, 2
CAPITAL = re.compile(r"[a-z,] (?!I\b)[A-Z]")  # Inside a sentence.
SELDOM, PRIOR_USES = 0.2, 0.5
MOST_PAIRS = 250_000


def examples(path):
    guesser, seen, pairs = open_guesser(), Counter(), read_pairs(path)
    random.Random(1).shuffle(pairs)
    for pair in pairs[:MOST_PAIRS]:
        text = normalise(pair.ja)
        for whole in spot(text, guesser.writer.gazetteer):
            for spotted in (whole, *parts_of(whole, text, guesser.writer.gazetteer)):
                name = spotted.span.of(text)
                if seen[name] < TIMES_PER_NAME and (written := guesser.written(text, spotted)):
                    seen[name] += 1
                    signs = Counter(guesser.signs(text, spotted, written))
                    english = without_article(written.english)
                    forms = english, *ADJECTIVES.get(english, ())
                    yield signs, any(holds_english(form, pair.en) for form in forms)
        if len(seen) > GUESSES_PER_CORPUS // 2 and seen.total() > GUESSES_PER_CORPUS:
            return


class Forgetful(Gazetteer):
    """A gazetteer that lacks some names, so that they have to be put together."""

    hidden = frozenset()

    def _names(self, spelling):
        return () if spelling in self.hidden else super()._names(spelling)


def hidden_names(name_type, one_in, frames):
    """Today's people and bodies, of which the corpora have few."""
    gazetteer = Forgetful()
    rows = gazetteer.of_type(name_type)
    names = {ja: en for ja, _, en in rows if zlib.crc32(ja.encode()) % one_in == 0}
    gazetteer.hidden, guesser = frozenset(names), Guesser(Writer(gazetteer))
    for (ja, gloss), frame in zip(names.items(), itertools.cycle(frames)):
        text = frame.format(ja)
        for spotted in spot(text, gazetteer):
            # All of these are names, so they say nothing of words that only might be a person.
            is_tagged = all(word.is_proper for word in spotted.words)
            is_plain = name_type != "person" or spotted.is_titled or is_tagged
            written = guesser.written(text, spotted)
            if is_plain and written and spotted.span.of(text) == ja:
                signs = Counter(guesser.signs(text, spotted, written))
                yield signs, holds_english(written.english, without_note(gloss))


def has_no_name(english):
    first = re.sub("'.*|[^a-z]", "", english.split()[0].lower())
    is_ordinary = first in FUNCTION_WORDS or open_gazetteer().is_english_word(first)
    return is_ordinary and not CAPITAL.search(english)


def is_known_as_a_name(ja):
    """Tatoeba has more brooks than Ogawas, but other text does not."""
    is_surname = any(word.tag == f"{PERSON}-姓" for word in readings(ja)[:1])
    return is_surname or ja in USUAL


def seldom_names(path):
    """A weight for each spelling that is guessed where the translation has no name at all."""
    uses = defaultdict(list)
    for pair in read_pairs(path):
        text = normalise(pair.ja)
        for guess in open_guesser().guesses(text):
            english = without_article(guess.english)
            forms = english, *ADJECTIVES.get(english, ())
            is_right = any(holds_english(form, pair.en) for form in forms)
            is_person = guess.is_titled or english.lower() in EDGES["personal"]
            if not is_person and (is_right or has_no_name(pair.en)):
                uses[guess.span.of(text)].append((guess.confidence, is_right))
    for ja, own in sorted(uses.items()):
        expected, right = fmean(said for said, _ in own), sum(is_right for _, is_right in own)
        share = (right + PRIOR_USES * expected) / (len(own) + PRIOR_USES)
        if len(own) > 1 and right < len(own) * SELDOM and not is_known_as_a_name(ja):
            yield f"{SELDOM_A_NAME}{ja}", logit(share) - logit(expected)


def write(weights):
    rows = "".join(f"{sign}\t{weight:.2f}\n" for sign, weight in weights.items())
    (LEXICON / "guess_weights.tsv").write_text(HEADER + rows, encoding="utf-8")


def main():
    rows = [row for path in sys.argv[1:] for row in examples(Path(path))]
    # learn_readings.py keeps the same twentieth of the people out of its counts.
    rows += hidden_names("person", 20, ["{}さんが来た。", "{}が来た。"])
    rows += hidden_names("company", 1, ["{}が発表した。"])
    rows += hidden_names("organization", 3, ["{}が発表した。"])
    signs, labels = zip(*rows, strict=True)
    table = DictVectorizer()
    model = LogisticRegression(C=0.5, fit_intercept=False, max_iter=500)
    model.fit(table.fit_transform(signs), labels)
    weights = zip(table.feature_names_, model.coef_[0], strict=True)
    write(weights := dict(weights))  # The guesser reads them at its first guess, which comes next.
    write(weights | dict(seldom_names(Path(sys.argv[1]))))
    print(f"{len(labels)} guesses, of which {sum(labels) / len(labels):.0%} are right")


if __name__ == "__main__":
    main()
