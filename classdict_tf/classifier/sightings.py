"""Gathering names' sentences from a stream of Japanese text, keeping only a sample of each."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from classdict_tf.classifier.contexts import MAX_SENTENCES
from classdict_tf.names.spotting import spot_names
from classdict_tf.parallel import progress
from classdict_tf.text.japanese import MAX_CHARACTERS, tokenize_around
from classdict_tf.text.matching import NameMatcher, Words
from classdict_tf.text.normalising import fold, normalise
from classdict_tf.text.spans import Span
from classdict_tf.text.variants import spelling_key

_REACH = 15  # Words kept on each side of a name.
_PIECE = MAX_CHARACTERS // 20


@dataclass
class Sightings:
    count: int = 0
    sample: list[tuple[str, str, str]] = field(default_factory=list)  # As a Context's parts.


class _Sampler:
    """Reservoir sampling. Every name meets the same draws, so none depends on the others."""

    def __init__(self) -> None:
        self._chance, self._draws = random.Random(0), [0]

    def add(self, seen: Sightings, words: Words, span: Span) -> None:
        seen.count += 1
        if seen.count == len(self._draws):
            self._draws.append(self._chance.randrange(seen.count))
        if seen.count <= MAX_SENTENCES:
            seen.sample.append(_parts(words, span))
        elif self._draws[seen.count] < MAX_SENTENCES:
            seen.sample[self._draws[seen.count]] = _parts(words, span)


def gather_sightings(
    names: Sequence[str], text: Iterable[str], longer: Sequence[str] = ()
) -> list[Sightings]:
    """Reads `text` once. A name does not count inside one of `longer`."""
    found = {normalise(name): Sightings() for name in names}
    matcher, sampler = NameMatcher([*found, *map(normalise, longer)]), _Sampler()
    for piece in _pieces(text):
        scan = matcher.scan(piece)
        for spelling, span in {name: span for span, name in scan.matches}.items():
            if spelling in found:
                sampler.add(found[spelling], scan.words, span)
    return [found[normalise(name)] for name in names]


def spot_sightings(text: Iterable[str], known: Sequence[str] = ()) -> dict[str, Sightings]:
    """The same for whatever names the text has, but for `known` ones, their variants and parts."""
    found: defaultdict[str, Sightings] = defaultdict(Sightings)
    listed = set(map(spelling_key, known))
    matcher, sampler = NameMatcher(map(normalise, known)), _Sampler()
    for piece in map(normalise, _pieces(text)):
        spans = {span.of(piece): span for span in spot_names(piece)}
        if listed:
            spans = {name: span for name, span in spans.items() if spelling_key(name) not in listed}
        if not spans:
            continue
        scan = matcher.scan(piece)
        covered = {index for match in scan.matches for index in range(*match.span)}
        for spelling, span in spans.items():
            if not covered.issuperset(range(*span)):
                sampler.add(found[spelling], scan.words, span)
    return dict(found)


def _pieces(text: Iterable[str]) -> Iterator[str]:
    for line in map(fold, progress(text, "reading text")):
        yield from (line[start : start + _PIECE] for start in range(0, len(line), _PIECE))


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
