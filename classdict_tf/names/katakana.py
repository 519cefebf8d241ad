"""Spelling katakana back in Latin letters, for a name that no dictionary has.

The model is a joint-sequence model (Bisani and Ney): trigrams of pairs of a syllable and its
letters, interpolated by absolute discounting. scripts/learn_katakana.py counts them.
Among its spellings and a dictionary's, one that English often uses is preferred.
"""

import functools
import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from classdict_tf.lexicon import LEXICON

MODEL = LEXICON / "katakana_spellings.tsv"
EDGE = "#"  # The pair that stands before and after a word.
_SYLLABLE = re.compile("ッ?.[ァィゥェォャュョ]?ー?")
_DISCOUNT = 0.85
_BEAM, _BEAM_WIDTH = 48, 7.0  # In hypotheses, and in log-probability below the best.
_SPELLINGS_TRIED = 14  # For each syllable, its commonest.
# Frequencies are in Zipf's scale: the logarithm, to base 10, of the count in a billion words.
_RAREST = 1.8  # Rarer words are not loaded. A word that is not known has 0.
_COMMONEST_NAME = 5.6  # A commoner spelling is a word such as "so", and counts as rare.
_LOG_ODDS_PER_ZIPF = 2.0
_SMALLEST_SHARE = 0.005  # Below it, a common word would win however unlike it sounds.
_LISTED_SHARE = 1.0  # Added to the probability of each spelling that a dictionary gives.
_LONGEST = 16  # In syllables. A longer word is no name.

Pairs = tuple[str, ...]  # Each is a syllable, a colon and letters: ズ:s.


def syllables(katakana: str) -> list[str]:
    return _SYLLABLE.findall(katakana)


class Speller:
    def __init__(self, counts: Iterable[tuple[Pairs, int]]) -> None:
        """`counts` are of n-grams. A shorter one counts only what its longer ones leave out."""
        self._following: dict[Pairs, Counter[str]] = defaultdict(Counter)
        for pairs, count in counts:
            for start in range(len(pairs)):
                # As in Kneser-Ney smoothing, a shorter history counts kinds, not occurrences.
                self._following[pairs[start:-1]][pairs[-1]] += 1 if start else count
        self._totals = {history: seen.total() for history, seen in self._following.items()}
        self._pairs: dict[str, list[str]] = defaultdict(list)
        for pair, _ in self._following[()].most_common():
            self._pairs[pair.partition(":")[0]].append(pair)

    def spellings(self, katakana: str) -> dict[str, float]:
        """The likeliest spellings, in lower case, with their probabilities."""
        parts = syllables(katakana)
        beam: list[tuple[float, Pairs]] = [(0.0, (EDGE,))] if len(parts) <= _LONGEST else []
        for syllable in parts:
            options = self._pairs.get(syllable) or self._pairs.get(syllable.strip("ッー"), [])
            longer = (
                (score + math.log(self._probability(pairs[-2:], pair)), (*pairs, pair))
                for score, pairs in beam
                for pair in options[:_SPELLINGS_TRIED]
            )
            beam = heapq.nlargest(_BEAM, longer)
            beam = [(score, pairs) for score, pairs in beam if score > beam[0][0] - _BEAM_WIDTH]
        odds: dict[str, float] = defaultdict(float)
        for score, pairs in beam:
            word = "".join(pair.partition(":")[2] for pair in pairs)
            odds[word] += math.exp(score) * self._probability(pairs[-2:], EDGE)
        total = sum(odds.values())
        return {word: share / total for word, share in odds.items()}

    def _probability(self, history: Pairs, pair: str) -> float:
        if not history:
            return self._following[()][pair] / self._totals[()]
        shorter = self._probability(history[1:], pair)
        if not (seen := self._following.get(history)):
            return shorter
        kept = max(seen.get(pair, 0) - _DISCOUNT, 0)
        return (kept + _DISCOUNT * len(seen) * shorter) / self._totals[history]


@functools.cache
def shipped_speller() -> Speller:
    lines = MODEL.read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if "\t" in line)
    return Speller((tuple(pairs.split()), int(count)) for count, pairs in rows)


@functools.lru_cache(maxsize=1 << 12)
def spell_back(katakana: str, listed: Sequence[str] = ()) -> tuple[str, float]:
    """The best spelling and its probability; empty if there is none. `listed` are known ones."""
    spellings = shipped_speller().spellings(katakana)
    shares = {word.capitalize(): p for word, p in spellings.items() if p >= _SMALLEST_SHARE}
    for rank, word in enumerate(listed):
        shares[word] = shares.get(word, 0) + _LISTED_SHARE / (1 + rank) ** 0.5
    odds = {w: p * math.exp(_LOG_ODDS_PER_ZIPF * frequency(w)) for w, p in shares.items()}
    best = max(odds, key=odds.__getitem__, default="")
    return best, odds[best] / sum(odds.values()) if best else 0.0


def frequency(name: str) -> float:
    """How common a spelling is in English, in Zipf's scale."""
    zipf = min(_frequencies().get(word, 0.0) for word in name.lower().split() or [""])
    return zipf if zipf <= _COMMONEST_NAME else _RAREST


@functools.cache
def _frequencies() -> dict[str, float]:
    import wordfreq

    # The words at index i have a frequency of 10 ** (-i / 100).
    bands = wordfreq.read_cBpack(wordfreq.available_languages("large")["en"])
    zipfs = (9 - index / 100 for index in range(len(bands)))
    kept = ((zipf, band) for zipf, band in zip(zipfs, bands, strict=True) if zipf >= _RAREST)
    return {word: zipf for zipf, band in kept for word in band}
