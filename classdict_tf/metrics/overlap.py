"""N-gram overlap with a reference. It measures content, which RIBES gives little weight."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain


def ngram_counts(words: Sequence[str], longest: int) -> Counter[tuple[str, ...]]:
    shifted = [words[start:] for start in range(longest)]
    orders = (zip(*shifted[:order], strict=False) for order in range(1, longest + 1))
    return Counter(chain.from_iterable(orders))


def ngram_matches(
    reference: Counter[tuple[str, ...]], hypothesis: Sequence[str], longest: int
) -> list[int]:
    """For each order, how many n-grams of the hypothesis the reference has too."""
    matches = [0] * longest
    counts = ngram_counts(hypothesis, longest)
    for ngram in counts.keys() & reference.keys():
        matches[len(ngram) - 1] += min(counts[ngram], reference[ngram])
    return matches


def overlap(reference: Sequence[str], hypothesis: Sequence[str]) -> float:
    """F1 over unigrams and bigrams together, from 0 to 1."""
    total = sum(max(0, 2 * len(words) - 1) for words in (reference, hypothesis))
    return 2 * sum(ngram_matches(ngram_counts(reference, 2), hypothesis, 2)) / max(total, 1)
