"""Writes lexicon/given_name_readings.tsv from the gazetteer's full names, and tests it.

Each given name's reading is shared out among its kanji by expectation maximisation. One person in
twenty is kept out of the counts, and the share of their given names that are read right is printed.
"""

import itertools
import math
import re
import zlib
from collections import Counter, defaultdict

from classdict_tf.lexicon import LEXICON
from classdict_tf.names.gazetteer import open_gazetteer, without_note
from classdict_tf.names.given_names import LONGEST_SOUND, places
from classdict_tf.names.known import GIVEN_TYPES, read_name
from classdict_tf.names.romanising import hepburn
from classdict_tf.text.japanese import KANJI
from classdict_tf.text.sounds import spelling

HEADER = """\
# How often each kanji has each reading in given names. Written by scripts/learn_readings.py.
# Counted in JMnedict, the property of the Electronic Dictionary Research and Development Group.
# This file is under its licence, CC BY-SA: https://www.edrdg.org/edrdg/licence.html
kanji\tplace\treadings
"""
ROUNDS = 4


def given_names():
    """Each person's whole name, given name and its reading. The gloss shows where it starts."""
    gazetteer = open_gazetteer()
    for ja, reading, gloss in gazetteer.of_type("person"):
        surname = spelling(without_note(gloss).split()[0])
        heads = ((cut, name) for cut in (2, 1, 3) for name in gazetteer.names(ja[:cut]))
        for cut, name in heads:
            if reading.startswith(name.reading) and spelling(hepburn(name.reading)) == surname:
                given, sound = ja[cut:], reading.removeprefix(name.reading)
                if re.fullmatch(f"[{KANJI}]{{1,3}}", given) and re.fullmatch("[ぁ-ゖ]+", sound):
                    yield ja, given, sound
                break


def splits(name, reading):
    for cuts in itertools.combinations(range(1, len(reading)), len(name) - 1):
        sounds = [reading[start:end] for start, end in itertools.pairwise((0, *cuts, None))]
        if all(len(sound) <= LONGEST_SOUND and sound[0] not in "ゃゅょんっ" for sound in sounds):
            yield list(zip(name, sounds, strict=True))


def counted(names):
    options = [(name, list(splits(name, reading))) for name, reading in names]
    weights = defaultdict(lambda: 1.0)
    for _ in range(ROUNDS):
        expected, counts = defaultdict(float), defaultdict(Counter)
        for name, own in filter(lambda option: option[1], options):
            odds = [math.prod(map(weights.__getitem__, split)) for split in own]
            for split, share in zip(own, odds, strict=True):
                for pair in split:
                    expected[pair] += share / sum(odds)
            best = own[odds.index(max(odds))]
            for (kanji, sound), place in zip(best, places(name), strict=True):
                counts[kanji, place][sound] += 1
        weights = expected
    return counts


def main():
    people = [(zlib.crc32(ja.encode()) % 20, *given) for ja, *given in given_names()]
    counts = counted([given for lot, *given in people if lot])
    rows = (
        f"{kanji}\t{place}\t{' '.join(f'{sound}:{n}' for sound, n in sounds.most_common())}\n"
        for (kanji, place), sounds in sorted(counts.items())
    )
    (LEXICON / "given_name_readings.tsv").write_text(HEADER + "".join(rows), encoding="utf-8")
    held_out, right = [given for lot, *given in people if not lot], 0
    for name, reading in held_out:
        written = read_name(open_gazetteer(), name, "", GIVEN_TYPES)
        right += bool(written) and spelling(written.english) == spelling(hepburn(reading))
    share = right / len(held_out)
    print(f"{len(people)} people. Of {len(held_out)} kept out, {share:.1%} are read right")


if __name__ == "__main__":
    main()
