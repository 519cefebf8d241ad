"""Choosing the sentence pairs to label."""

import functools
import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.formats.records import Example, Name, Pair
from classdict_tf.runtime.parallel import chunks, map_processes, progress
from classdict_tf.settings import Extraction
from classdict_tf.text.english import find_phrase, without_article
from classdict_tf.text.japanese import analyse
from classdict_tf.text.matching import NameMatcher, Words
from classdict_tf.text.normalising import fold_with_offsets, normalise
from classdict_tf.text.sentences import Sentences
from classdict_tf.text.spans import Span

# A found name is kept if this share of its sentences have its English, with a capital.
_USUAL_SHARE = 0.4
_USUAL_SHARE_OF_ORDINARY_WORD = 0.85  # Higher, since the word may also mean what it says.
_PAIRS_PER_JOB = 25_000


@dataclass
class Usage:
    """How a corpus uses a name."""

    name: Name
    sentences: int = 0  # That hold its Japanese.
    translated: int = 0  # Those whose English holds its English.
    capitalised: int = 0  # Those that give it a capital.
    examples: list[Example] = field(default_factory=list)  # Those with no other name.

    @property
    def is_usual(self) -> bool:
        """False for an ordinary word that is now and then a name, or has a capital by chance."""
        first, *others = analyse(self.name.ja)
        is_ordinary = not others and first.reading and not first.is_proper  # ビル
        share = _USUAL_SHARE_OF_ORDINARY_WORD if is_ordinary else _USUAL_SHARE
        return self.capitalised >= max(1, share * self.sentences)


def find_usage(
    corpus: ParallelCorpus, names: Sequence[Name], max_length: int, threads: int = 0
) -> list[Usage]:
    """An item for each name. A pair of over `max_length` Japanese tokens gives no example."""
    usages = [Usage(name) for name in names]
    spellings = [(normalise(name.ja), normalise(name.en)) for name in names]
    blocks = list(chunks(range(len(corpus.pairs)), _PAIRS_PER_JOB))
    jobs = (([corpus.pairs[i] for i in block], corpus.ja.take(np.array(block))) for block in blocks)
    found = map_processes(functools.partial(_find_uses, spellings), jobs, threads)
    pairs = progress(itertools.chain.from_iterable(found), "matching names", len(corpus.pairs))
    for uses, pair, length in zip(pairs, corpus.pairs, corpus.ja.lengths.tolist(), strict=True):
        for use in uses:
            usages[use.name].sentences += 1
            usages[use.name].translated += use.is_translated
            usages[use.name].capitalised += use.is_capitalised
        translated = [use for use in uses if use.is_translated]
        if len(translated) == 1 and length <= max_length:
            (use,) = translated
            usages[use.name].examples.append(Example(*pair, use.span, spellings[use.name][1]))
    return usages


class _Use(NamedTuple):
    name: int  # Its index.
    span: Span
    is_translated: bool
    is_capitalised: bool


def _find_uses(
    names: Sequence[tuple[str, str]], job: tuple[Sequence[Pair], Sentences]
) -> list[list[_Use]]:
    """The uses of names in each pair. `job` has the pairs and the tokens of their Japanese."""
    by_spelling: dict[str, list[int]] = {}
    for index, (ja, _) in enumerate(names):
        by_spelling.setdefault(ja, []).append(index)
    matcher, found = NameMatcher(by_spelling), []
    for pair, tokens in zip(*job, strict=True):
        folded, offsets = fold_with_offsets(pair.ja)
        scan = matcher.scan_words(Words(folded, tokens), offsets)
        reference, uses = normalise(pair.en) if scan.matches else "", []
        for span, spelling in scan.matches:
            for index in by_spelling[spelling]:
                places = find_phrase(without_article(names[index][1]), reference)
                has_capital = bool(places) and not places[0].of(reference).islower()
                uses.append(_Use(index, scan.given(span), bool(places), has_capital))
                if places:
                    break
        found.append(uses)
    return found


def choose_examples(
    usages: Sequence[Usage], settings: Extraction, most: int, seed: int
) -> list[Example]:
    """Takes one example of every name, then a second, and so on: no name swamps the rest."""
    chance = random.Random(seed)

    def ranked(usage: Usage) -> Iterator[tuple[int, float, Example]]:
        distinct = list({normalise(example.ja): example for example in usage.examples}.values())
        chosen = chance.sample(distinct, min(len(distinct), settings.examples_per_name))
        return ((rank, chance.random(), example) for rank, example in enumerate(chosen))

    queue = sorted((item for usage in usages for item in ranked(usage)), key=lambda item: item[:2])
    examples = [example for _, _, example in queue[: min(most, settings.max_examples)]]
    return sorted(examples, key=lambda example: (normalise(example.name_ja), example.ja))
