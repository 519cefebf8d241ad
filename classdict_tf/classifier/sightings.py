"""Gathering names' sentences from a stream of Japanese text, in bounded memory."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from classdict_tf.parallel import progress
from classdict_tf.text.japanese import MAX_CHARACTERS, tokenize_around
from classdict_tf.text.matching import NameMatcher, Words
from classdict_tf.text.normalising import fold, normalise
from classdict_tf.text.spans import Span

_MAX_SENTENCES = 12  # Kept for one name: a random sample, if it has more.
_REACH = 15  # Words kept on each side of a name.
_PIECE = MAX_CHARACTERS // 20


@dataclass
class Sightings:
    count: int = 0
    sample: list[tuple[str, str, str]] = field(default_factory=list)  # As a Context's parts.


def gather_sightings(
    names: Sequence[str], text: Iterable[str], longer: Sequence[str] = ()
) -> list[Sightings]:
    """Reads `text` once. A name does not count inside one of `longer`."""
    found = {normalise(name): Sightings() for name in names}
    matcher = NameMatcher([*found, *map(normalise, longer)])
    # Every name meets the same draws, so its sample does not depend on the other names.
    chance, draws = random.Random(0), [0]
    for line in map(fold, progress(text, "reading text")):
        for start in range(0, len(line), _PIECE):
            scan = matcher.scan(line[start : start + _PIECE])
            for spelling, span in {name: span for span, name in scan.matches}.items():
                if (seen := found.get(spelling)) is None:
                    continue
                seen.count += 1
                if seen.count == len(draws):
                    draws.append(chance.randrange(seen.count))
                if seen.count <= _MAX_SENTENCES:
                    seen.sample.append(_parts(scan.words, span))
                elif draws[seen.count] < _MAX_SENTENCES:
                    seen.sample[draws[seen.count]] = _parts(scan.words, span)
    return [found[normalise(name)] for name in names]


def _parts(words: Words, span: Span) -> tuple[str, str, str]:
    if span.start in words.edges and span.end in words.edges:
        tokens, (first, end) = words.tokens, words.token_span(span)
    else:
        tokens, ((first, end),) = tokenize_around(words.text, [span])
    return (
        " ".join(tokens[max(first - _REACH, 0) : first]),
        " ".join(tokens[first:end]),
        " ".join(tokens[end : end + _REACH]),
    )
