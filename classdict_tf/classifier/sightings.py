"""Gathering names' sentences from Japanese text: their number, and a random sample of them."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from classdict_tf.classifier.contexts import MAX_SENTENCES
from classdict_tf.names.spotting import spot_names
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.parallel import progress
from classdict_tf.text.japanese import MAX_CHARACTERS, tokenize_around
from classdict_tf.text.matching import NameMatcher, Scan, Words
from classdict_tf.text.normalising import fold, normalise
from classdict_tf.text.sentences import Sentences
from classdict_tf.text.spans import Span, covered
from classdict_tf.text.variants import spelling_key

# Words kept on each side of a name: a whole ordinary sentence, but not a pasted document.
_KEPT_WORDS = 15
# A longer line is read in pieces. NFKC can make a character 18, and MeCab must still accept it.
_PIECE_CHARACTERS = MAX_CHARACTERS // 20
_SPACE_NOT_BETWEEN_LETTERS = re.compile(" (?:(?<![A-Za-z] )|(?![A-Za-z]))")
_LATIN_WORDS = re.compile(" (?<=[A-Za-z] )[A-Za-z]")


@dataclass
class Sightings:
    """Where a text holds one name."""

    count: int = 0  # The number of lines that hold it.
    # At most MAX_SENTENCES of them: the tokens before the name, its own, and those after it.
    sample: list[tuple[str, str, str]] = field(default_factory=list)


class _Sampler:
    """Reservoir sampling. All names share one series of draws, so none depends on the others."""

    def __init__(self) -> None:
        self._random, self._draws = random.Random(0), [0]

    def add(self, seen: Sightings, words: Words, span: Span) -> None:
        seen.count += 1
        if seen.count == len(self._draws):
            self._draws.append(self._random.randrange(seen.count))
        if seen.count <= MAX_SENTENCES:
            seen.sample.append(_parts(words, span))
        elif self._draws[seen.count] < MAX_SENTENCES:
            seen.sample[self._draws[seen.count]] = _parts(words, span)


def gather_sightings(
    names: Sequence[str], text: Iterable[str] | Sentences, longer: Sequence[str] = ()
) -> list[Sightings]:
    """Reads `text` once. A name does not count where it is part of one of `longer`.

    `text` is raw lines, or a tokenised corpus, in which a repeated sentence counts once.
    """
    spell = _without_spaces if isinstance(text, Sentences) else str
    spellings = [spell(normalise(name)) for name in names]
    found = {spelling: Sightings() for spelling in spellings}
    matcher = NameMatcher([*found, *(spell(normalise(name)) for name in longer)])
    if isinstance(text, Sentences):
        scans = _scan_corpus(matcher, text, rows_that_may_hold(text, spellings))
    else:
        scans = map(matcher.scan, _pieces(text))
    sampler = _Sampler()
    for scan in scans:
        for spelling, span in {name: span for span, name in scan.matches}.items():
            if spelling in found:
                sampler.add(found[spelling], scan.words, span)
    return [found[spelling] for spelling in spellings]


def spot_sightings(text: Iterable[str], known: Sequence[str] = ()) -> dict[str, Sightings]:
    """The same for every name in the text, except the `known` ones, their variants and parts."""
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
        matched = covered(match.span for match in scan.matches)
        for spelling, span in spans.items():
            if not matched.issuperset(range(*span)):
                sampler.add(found[spelling], scan.words, span)
    return dict(found)


def rows_that_may_hold(corpus: Sentences, names: Iterable[str]) -> Array:
    """The sentences that have the rarest character of one of the normalised names.

    This takes milliseconds, and leaves few sentences to search when there are few names.
    """
    frequency = Counter("".join(corpus.vocabulary))
    spellings = (name.replace(" ", "") for name in names)
    rarest = {min(spelling, key=frequency.__getitem__) for spelling in spellings if spelling}
    has_rarest = ~np.fromiter(map(rarest.isdisjoint, corpus.vocabulary), bool)
    rows = np.searchsorted(corpus.offsets, np.flatnonzero(has_rarest[corpus.words]), "right") - 1
    return rows[np.diff(rows, prepend=-1) > 0]


def _scan_corpus(matcher: NameMatcher, corpus: Sentences, rows: Array) -> Iterator[Scan]:
    """Scans each distinct sentence of `rows`, without tokenising it again."""
    scanned = set()
    for row in progress(rows.tolist(), "reading the corpus", len(rows)):
        tokens = corpus[row]
        spaced = " ".join(tokens)
        text = _without_spaces(spaced) if _LATIN_WORDS.search(spaced) else "".join(tokens)
        if text not in scanned:
            scanned.add(text)
            yield matcher.scan_words(Words(text, tokens), range(len(text) + 1))


def _without_spaces(text: str) -> str:
    """Keeps only the spaces between Latin letters, as tokens do not show where any others were."""
    return _SPACE_NOT_BETWEEN_LETTERS.sub("", text)


def _pieces(text: Iterable[str]) -> Iterator[str]:
    for line in map(fold, progress(text, "reading text")):
        for start in range(0, len(line), _PIECE_CHARACTERS):
            yield line[start : start + _PIECE_CHARACTERS]


def _parts(words: Words, span: Span) -> tuple[str, str, str]:
    """The tokens before the span, in it and after it, each joined by spaces."""
    edges = words.edges
    if span.start in edges and span.end in edges:
        tokens, first, end = words.tokens, edges[span.start], edges[span.end]
    else:
        tokens, ((first, end),) = tokenize_around(words.text, [span])
    return (
        " ".join(tokens[max(first - _KEPT_WORDS, 0) : first]),
        " ".join(tokens[first:end]),
        " ".join(tokens[end : end + _KEPT_WORDS]),
    )
