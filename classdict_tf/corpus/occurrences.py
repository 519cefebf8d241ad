"""Where names stand in a tokenised corpus, and how its English treats them."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import ahocorasick
import numpy as np

from classdict_tf.runtime.arrays import Array, offsets_of
from classdict_tf.text import english
from classdict_tf.text.matching import as_bytes
from classdict_tf.text.name_words import HEAD_WORDS
from classdict_tf.text.normalising import normalise
from classdict_tf.text.sentences import Sentences

_BLOCK = 20_000  # Sentences searched at a time.
_MAX_CHECKED = 24  # For speed, a name's English is looked for in at most this many sentences.


class Occurrences(NamedTuple):
    sentences: Array
    names: Array  # Indices into the names that were looked for.


class Attestation(NamedTuple):
    """How often a corpus translates a name in a given way."""

    sentences: int  # How many sentences have the name's Japanese.
    share: float  # The share of those whose translation has the name's English.
    word_share: float = 0.0  # The same for its first capitalised word: the Edo of "Edo era".


def find_occurrences(text: Sentences, names: Sequence[str], nested: bool = True) -> Occurrences:
    """Where each name occurs as whole tokens.

    Unless `nested`, an occurrence inside that of a longer name is left out. Of names that normalise
    alike, the last one is reported.
    """
    spellings = [as_bytes(_spelling(name), "utf-8") for name in names]
    automaton = ahocorasick.Automaton()
    for index, spelling in enumerate(spellings):
        automaton.add_word(spelling, index)
    automaton.make_automaton()
    parts = [np.empty((2, 0), np.int64)]
    if len(automaton):
        parts += _search(text, automaton, np.array([len(s) for s in spellings]), nested)
    return Occurrences(*np.hstack(parts))


def _search(
    text: Sentences, automaton: ahocorasick.Automaton, sizes: Array, nested: bool
) -> Iterator[Array]:
    """For each block, [2, occurrences]: sentences and names."""
    vocabulary = np.array([as_bytes(word, "utf-8") for word in text.vocabulary], object)
    lengths = np.array([len(word) for word in vocabulary])
    for first in range(0, len(text), _BLOCK):
        offsets = text.offsets[first : first + _BLOCK + 1]
        words = text.words[offsets[0] : offsets[-1]]
        edges = offsets_of(lengths[words])
        is_edge = np.zeros(edges[-1] + 1, bool)
        is_edge[edges] = True
        hits = itertools.chain.from_iterable(automaton.iter("".join(vocabulary[words])))
        lasts, names = np.fromiter(hits, np.int64).reshape(-1, 2).T
        starts, ends = lasts + 1 - sizes[names], lasts + 1
        limits = edges[offsets - offsets[0]]
        sentences = np.searchsorted(limits, starts, "right") - 1
        kept = np.flatnonzero(is_edge[starts] & is_edge[ends] & (ends <= limits[sentences + 1]))
        if not nested:
            kept = kept[np.lexsort((-ends[kept], starts[kept]))]
            kept = kept[np.diff(np.maximum.accumulate(ends[kept]), prepend=0) > 0]
        yield np.stack([sentences[kept] + first, names[kept]])


def attest(
    ja: Sentences, en: Sentences, pairs: Sequence[tuple[str, str]], longer: Sequence[str] = ()
) -> list[Attestation]:
    """The attestation of each pair of a name and its English.

    An occurrence inside a longer name, from `pairs` or from `longer`, does not count.
    """
    names = list(dict.fromkeys(map(_spelling, [*(name for name, _ in pairs), *longer])))
    found = find_occurrences(ja, names, nested=False)
    indices, sentences = np.divmod(np.unique(found.names * len(ja) + found.sentences), len(ja))
    firsts = offsets_of(np.bincount(indices, minlength=len(names))).tolist()
    holding = {name: sentences[firsts[i] : firsts[i + 1]] for i, name in enumerate(names)}
    lower = np.array([word.lower() for word in en.vocabulary], object)
    attestations = []
    for name, translation in pairs:
        rows = holding[_spelling(name)]
        checked = rows[:: len(rows) // _MAX_CHECKED + 1]
        words = english.tokenize(english.without_article(translation))
        distinctive = (w for w in words if w[0].isupper() and w.lower() not in HEAD_WORDS)
        whole = " ".join(words)
        wanted = f" {whole.lower()} ", f" {next(distinctive, whole).lower()} "
        limits = zip(en.offsets[checked].tolist(), en.offsets[checked + 1].tolist(), strict=True)
        lines = [f" {' '.join(lower[en.words[start:end]])} " for start, end in limits]
        shares = (sum(text in line for line in lines) / max(len(lines), 1) for text in wanted)
        attestations.append(Attestation(len(rows), *shares))
    return attestations


def _spelling(name: str) -> str:
    return normalise(name).replace(" ", "")
