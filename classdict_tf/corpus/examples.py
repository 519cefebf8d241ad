"""Choosing the sentence pairs to label."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.formats.records import Example, Name
from classdict_tf.parallel import progress
from classdict_tf.settings import Extraction
from classdict_tf.text.english import find_phrase, without_article
from classdict_tf.text.japanese import analyse
from classdict_tf.text.matching import NameMatcher
from classdict_tf.text.normalising import normalise

_USUAL_SHARE = 0.4
_USUAL_SHARE_OF_ORDINARY_WORD = 0.85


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


def find_usage(corpus: ParallelCorpus, names: Sequence[Name], max_length: int) -> list[Usage]:
    usages = [Usage(name) for name in names]
    by_spelling: dict[str, list[Usage]] = {}
    for usage in usages:
        by_spelling.setdefault(normalise(usage.name.ja), []).append(usage)
    matcher = NameMatcher(by_spelling)
    rows = zip(corpus.pairs, corpus.ja.lengths.tolist(), strict=True)
    for pair, length in progress(rows, "matching names", len(corpus.pairs)):
        matches = matcher.find(pair.ja)
        reference = normalise(pair.en) if matches else ""
        found = []
        for match in matches:
            for usage in by_spelling[match.name]:
                usage.sentences += 1
                en = normalise(usage.name.en)
                if places := find_phrase(without_article(en), reference):
                    usage.translated += 1
                    usage.capitalised += not places[0].of(reference).islower()
                    found.append((usage, Example(pair.ja, pair.en, match.span, en)))
                    break
        if len(found) == 1 and length <= max_length:
            found[0][0].examples.append(found[0][1])
    return usages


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
