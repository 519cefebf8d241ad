"""Which of the memory's examples the default model lets answer by method 1."""

import dataclasses
from collections.abc import Sequence

from classdict_tf.word_translation.agreement import Pattern
from classdict_tf.word_translation.examples import Example, Source, judges
from classdict_tf.word_translation.morphemes import find_loosely


def trusted_patterns(
    headword: str, patterns: Sequence[Pattern], examples: Sequence[Example], guesses: Sequence[str]
) -> list[Pattern]:
    """`guesses` are method 2's for the examples, each made without the example itself.

    An example is trusted if it is right more often than method 2 on the sentences that hold it.
    One with a content word of its own, like an idiom that no sentence holds, need only draw.
    """
    trials = [
        (examples[i].occurrence.text, examples[i], guesses[i])
        for i in judges(examples)
        if examples[i].source is not Source.MEMORY
    ]
    trusted = []
    for pattern in patterns:
        met = [
            (example.english, guess)
            for text, example, guess in trials
            if pattern.stem in text and pattern.covers(example.occurrence)
        ]
        right = sum(english == pattern.sense.english for english, _ in met)
        lead = right - sum(english == guess for english, guess in met)
        if 2 * right >= len(met) and lead >= (0 if _is_specific(headword, pattern) else 1):
            trusted.append(dataclasses.replace(pattern, precision=(right + 2) / (len(met) + 3)))
    return trusted


def _is_specific(headword: str, pattern: Pattern) -> bool:
    found = find_loosely(headword, pattern.sense.ja)
    words = found.context if found else []
    return any(word.is_content and word.surface[0] in pattern.stem for word in words)
