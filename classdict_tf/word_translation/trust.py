"""Choosing which of the memory's examples the default model uses for method 1."""

import dataclasses
from collections.abc import Sequence

from classdict_tf.word_translation.agreement import Pattern
from classdict_tf.word_translation.examples import Example, Source, validation_indices
from classdict_tf.word_translation.morphemes import find_loosely

# A pattern's precision is smoothed by these pseudo-counts, so an untested one has 2/3.
_PRIOR_RIGHT, _PRIOR_MATCHES = 2, 3


def trusted_patterns(
    headword: str, patterns: Sequence[Pattern], examples: Sequence[Example], guesses: Sequence[str]
) -> list[Pattern]:
    """The patterns to keep. `guesses` are method 2's leave-one-out answers for the examples.

    A pattern must be right on at least half of the sentences that it matches, and more often than
    method 2. If it has a content word besides the headword, as an idiom does, a tie is enough.
    """
    validation = [
        (examples[i].occurrence.text, examples[i], guesses[i])
        for i in validation_indices(examples)
        if examples[i].source is not Source.MEMORY
    ]
    trusted = []
    for pattern in patterns:
        matched = [
            (example.english, guess)
            for text, example, guess in validation
            if pattern.stem in text and pattern.covers(example.occurrence)
        ]
        right = sum(english == pattern.sense.english for english, _ in matched)
        advantage = right - sum(english == guess for english, guess in matched)
        if 2 * right >= len(matched) and advantage >= (0 if _is_specific(headword, pattern) else 1):
            precision = (right + _PRIOR_RIGHT) / (len(matched) + _PRIOR_MATCHES)
            trusted.append(dataclasses.replace(pattern, precision=precision))
    return trusted


def _is_specific(headword: str, pattern: Pattern) -> bool:
    found = find_loosely(headword, pattern.sense.ja)
    words = found.context if found else []
    return any(word.is_content and word.surface[0] in pattern.stem for word in words)
