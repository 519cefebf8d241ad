"""Writes lexicon/katakana_spellings.tsv from the gazetteer's names and loanwords, and tests it.

Each name's syllables are aligned with its letters by expectation maximisation. One name in fifty
is kept out of the counts, and the share of those that are spelt right is printed.
"""

import re
import zlib
from collections import Counter, defaultdict

from rapidfuzz.distance import Indel

from classdict_tf.names.gazetteer import open_gazetteer, without_note
from classdict_tf.names.katakana import EDGE, MODEL, Speller, syllables
from classdict_tf.names.romanising import hepburn
from classdict_tf.text.japanese import KATAKANA, Morpheme
from classdict_tf.text.sounds import likeness

HEADER = """\
# How often each run of katakana syllables has these letters. Written by scripts/learn_katakana.py.
# Counted in JMnedict, the property of the Electronic Dictionary Research and Development Group.
# This file is under its licence, CC BY-SA: https://www.edrdg.org/edrdg/licence.html
"""
ROUNDS = 3
BORROWED = 0.55  # A gloss that sounds less like the katakana is a translation.
LOANWORD_WEIGHT = 2  # Most names in a text for English readers are spelt as English is.
MOST_LETTERS = 6  # For one syllable.
FEWEST = 3  # A rarer n-gram is counted as the shorter one that ends it.


def word_pairs(pairs):
    """Each word with its spellings. A full name gives one for each of its parts."""
    spellings = defaultdict(list)
    for kana, gloss in pairs:
        parts, words = kana.split("・"), without_note(gloss).lower().split()
        for part, word in zip(parts, words, strict=True) if len(parts) == len(words) else ():
            if re.fullmatch(f"[{KATAKANA}]{{2,14}}", part) and re.fullmatch("[a-z]+", word):
                spellings[part].append(word)
    return spellings


def is_borrowed(kana, word):
    return likeness([Morpheme(kana, "", kana, "")], [word]) >= BORROWED


class Weights(dict):
    """Before any is learnt, letters that look like the syllable's Hepburn are the likeliest."""

    def __missing__(self, pair):
        syllable, letters = pair
        alike = Indel.normalized_similarity(hepburn(syllable), letters.replace("l", "r"))
        self[pair] = (0.05 + alike) ** 2 / len(letters)
        return self[pair]


def best_alignment(parts, word, weights):
    paths = {0: (1.0, ())}
    for syllable in parts:
        longer = {}
        for start, (score, pairs) in paths.items():
            for end in range(start + 1, min(start + MOST_LETTERS, len(word)) + 1):
                pair = syllable, word[start:end]
                total = score * weights[pair]
                if end not in longer or total > longer[end][0]:
                    longer[end] = total, (*pairs, pair)
        paths = longer
    return paths.get(len(word), (0, ()))[1]


def aligned(examples):
    weights = Weights()
    for _ in range(ROUNDS):
        alignments = [best_alignment(parts, word, weights) for parts, word in examples]
        counts = Counter(pair for pairs in alignments for pair in pairs)
        weights = defaultdict(lambda: 0.01, {pair: n - 0.9 for pair, n in counts.items()})
    # A pair that is seen only once or twice comes from a translation, or from a misalignment.
    return [pairs for pairs in alignments if pairs and min(map(counts.get, pairs)) >= FEWEST]


def counted(alignments):
    counts = Counter()
    for alignment in alignments:
        pairs = (EDGE, *map(":".join, alignment), EDGE)
        counts.update(pairs[max(end - 3, 0) : end] for end in range(2, len(pairs) + 1))
    for length in (3, 2):
        for pairs in [p for p, count in counts.items() if len(p) == length and count < FEWEST]:
            counts[pairs[1:]] += counts.pop(pairs)
    return sorted(counts.items())


def main():
    spellings = word_pairs(open_gazetteer().katakana_pairs())
    held_out = {kana for kana in spellings if zlib.crc32(kana.encode()) % 50 == 0}
    examples = [
        (syllables(kana), word)
        for kana, words in spellings.items()
        for word in words
        if kana not in held_out
    ]
    borrowed = [
        (syllables(kana), word)
        for kana, words in word_pairs(open_gazetteer().loanword_pairs()).items()
        for word in sorted(set(words))
        if zlib.crc32(kana.encode()) % 50 and is_borrowed(kana, word)
    ]
    counts = counted(aligned(examples + borrowed * LOANWORD_WEIGHT))
    rows = "".join(f"{count}\t{' '.join(pairs)}\n" for pairs, count in counts)
    MODEL.write_text(HEADER + rows, encoding="utf-8")
    speller = Speller(counts)
    guesses = {
        kana: Counter(speller.spellings(syllables(kana))).most_common(1) for kana in held_out
    }
    spelt = sum(word in spellings[kana] for kana in held_out for word, _ in guesses[kana])
    plain = sum(hepburn(kana) in spellings[kana] for kana in held_out)
    print(f"{len(examples)} pairs, {len(counts)} n-grams. Of {len(held_out)} other names,")
    print(
        f"{spelt / len(held_out):.1%} are spelt right, and {plain / len(held_out):.1%} by Hepburn"
    )


if __name__ == "__main__":
    main()
