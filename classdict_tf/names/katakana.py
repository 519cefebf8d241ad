"""Spelling katakana back in Latin letters, for a name that no dictionary has.

The model is a joint-sequence model (Bisani and Ney): trigrams of pairs of a syllable and its
letters, interpolated by absolute discounting. scripts/learn_katakana.py counts them. It is searched
freely, and again among the words that English uses, each of which gains by its frequency.
"""

import bisect
import functools
import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from classdict_tf.lexicon import LEXICON, read_lexicon
from classdict_tf.names.gazetteer import open_gazetteer

MODEL = LEXICON / "katakana_spellings.tsv"
EDGE = "#"  # The pair that stands before and after a word.
LONGEST = 20  # In syllables. Longer katakana is no name.
_SYLLABLE = re.compile("ッ?クス|ッ?.[ァィゥェォャュョ]?ー?")  # クス is often one letter, x.
_VOWEL = re.compile("[aeiouyà-ÿ]")
_DISCOUNT = 0.85
_FREE_BEAM, _BEAM, _BEAM_WIDTH = 5, 24, 8.0  # In hypotheses, and in log-probability below the best.
_SPELLINGS_TRIED = 24  # For each syllable, its likeliest.
_OTHER_LENGTH = -3.0  # The log-probability of spelling a long syllable as a short one, or so.
# Frequencies are in Zipf's scale: the logarithm, to base 10, of the count in a billion words.
_RAREST = 1.8  # Rarer words are not loaded. A word that is not known has 0.
_COMMONEST_NAME = 5.6  # A commoner spelling is a word such as "so", and counts as rare.
_ORDINARY_AS_NAME = 3.0  # The frequency of an ordinary word, such as "call", as a person's name.
_LOG_ODDS_OF_A_WORD, _LOG_ODDS_PER_ZIPF = -1.0, 1.6
_SETTLED = 4.5  # No other spelling is sought if a listed one has this `usage`.
_LISTED_SHARE = 1.0  # Added to the probability of each spelling that a dictionary gives.

Pairs = tuple[str, ...]  # Each is a syllable, a colon and letters: ズ:s.
Hypothesis = tuple[float, str, Pairs]  # Its log-probability, its letters and its last two pairs.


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
        self._distribution = functools.lru_cache(1 << 14)(self._probabilities)
        self._options = functools.lru_cache(1 << 14)(self._next_pairs)

    def spellings(self, parts: Sequence[str]) -> dict[str, float]:
        """The likeliest spellings of these syllables, in lower case, with log-probabilities."""
        *_, beam = [], *self._beams(parts, _FREE_BEAM, bool)
        return self._ended(beam)

    def english_words(self, parts: Sequence[str]) -> Iterator[dict[str, float]]:
        """For each start of these syllables, the English words that it may spell."""
        for beam in self._beams(parts, _BEAM, _starts_a_word):
            yield self._ended(guess for guess in beam if guess[1] in _frequencies())

    def _beams(
        self, parts: Sequence[str], size: int, is_allowed: Callable[[str], bool]
    ) -> Iterator[list[Hypothesis]]:
        beam: list[Hypothesis] = [(0.0, "", (EDGE,))]
        for syllable in parts:
            longer, least = [], -math.inf
            for score, word, history in beam:
                for step, letters, pair in self._options(history, syllable):
                    if score + step < least:
                        break
                    if is_allowed(word + letters):
                        longer.append((score + step, word + letters, (history[-1], pair)))
                        least = max(least, score + step - _BEAM_WIDTH)
            beam = heapq.nlargest(size, longer)
            yield beam

    def _ended(self, beam: Iterable[Hypothesis]) -> dict[str, float]:
        odds: dict[str, float] = defaultdict(float)
        for score, word, history in beam:
            odds[word] += math.exp(score) * self._distribution(history, EDGE)[EDGE]
        return {word: math.log(own) for word, own in odds.items()}

    def _next_pairs(self, history: Pairs, syllable: str) -> list[tuple[float, str, str]]:
        """The log-probability, the letters and the pair of each spelling, the likeliest first."""
        if history not in self._following and len(history) > 1:
            return self._options(history[1:], syllable)
        options: dict[str, tuple[float, str, str]] = {}
        short = syllable.strip("ッー")
        for form in dict.fromkeys([syllable, short, f"{short}ー"]):
            cost = 0 if form == syllable else _OTHER_LENGTH
            for pair, probability in self._distribution(history, form).items():
                letters = pair[len(form) + 1 :]
                if letters not in options:
                    options[letters] = math.log(probability) + cost, letters, pair
        return sorted(options.values(), reverse=True)[:_SPELLINGS_TRIED]

    def _probabilities(self, history: Pairs, syllable: str) -> dict[str, float]:
        """Of each pair that spells the syllable."""
        seen = self._following.get(history)
        if not history:
            pairs = self._pairs.get(syllable, ())[:_SPELLINGS_TRIED]
            return {pair: self._following[()][pair] / self._totals[()] for pair in pairs}
        shorter = self._distribution(history[1:], syllable)
        if not seen:
            return shorter
        total, spare = self._totals[history], _DISCOUNT * len(seen)
        return {
            pair: ((seen[pair] - _DISCOUNT if pair in seen else 0) + spare * probability) / total
            for pair, probability in shorter.items()
        }


@functools.cache
def shipped_speller() -> Speller:
    lines = MODEL.read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if "\t" in line)
    return Speller((tuple(pairs.split()), int(count)) for count, pairs in rows)


@functools.lru_cache(maxsize=1 << 12)
def spell_back(
    katakana: str, listed: Sequence[str] = (), is_person: bool = False
) -> tuple[str, float]:
    """The best spelling as one word, and its probability; empty if there is none.

    `listed` are the spellings that a dictionary gives.
    """
    parts = syllables(katakana)
    found: dict[str, float] = {}
    is_settled = any(usage(word, is_person) >= _SETTLED for word in listed)
    if 0 < len(parts) <= LONGEST and not is_settled:
        speller = shipped_speller()
        *_, words = speller.english_words(parts)
        found = speller.spellings(parts) | words
    total = sum(map(math.exp, found.values()))
    shares = {word.capitalize(): math.exp(score) / total for word, score in found.items()}
    for rank, word in enumerate(listed):
        shares[word] = shares.get(word, 0) + _LISTED_SHARE / (1 + rank) ** 0.5
    odds = {word: p * math.exp(usage(word, is_person)) for word, p in shares.items()}
    best = max(odds, key=odds.__getitem__, default="")
    return best, odds[best] / sum(odds.values()) if best else 0.0


def usage(word: str, is_person: bool = False) -> float:
    """What its use in English adds to the log-odds of a spelling."""
    zipf, word = frequency(word), word.lower()
    if is_person and zipf > _ORDINARY_AS_NAME and word not in _personal_words():
        zipf = _ORDINARY_AS_NAME if open_gazetteer().is_english_word(word) else zipf
    if not _VOWEL.search(word):  # An abbreviation: BBC.
        return 0.0
    if len(word) <= 2:  # Most of its uses are as an abbreviation: Si.
        zipf = min(zipf, _ORDINARY_AS_NAME)
    return _LOG_ODDS_OF_A_WORD + _LOG_ODDS_PER_ZIPF * zipf if zipf else 0.0


def is_usual_in_english(name: str) -> bool:
    """Whether many people have this name: Mike and Rose, but not Tisch or Heard."""
    return name.lower() in _personal_words() or usage(name, is_person=True) >= _SETTLED


def frequency(name: str) -> float:
    """How common a spelling is in English as a name, in Zipf's scale."""
    zipf = zipf_of(name)
    return zipf if zipf <= _COMMONEST_NAME else _RAREST


def zipf_of(english: str) -> float:
    """The frequency of its rarest word."""
    return min(_frequencies().get(word, 0.0) for word in english.lower().split() or [""])


@functools.lru_cache(maxsize=1 << 16)
def _starts_a_word(letters: str) -> bool:
    words = _sorted_words()
    return words[bisect.bisect_left(words, letters, hi=len(words) - 1)].startswith(letters)


@functools.cache
def _sorted_words() -> list[str]:
    return sorted(_frequencies())


@functools.cache
def _personal_words() -> frozenset[str]:
    rows = read_lexicon("name_edges.tsv")
    return frozenset(next(row["words"] for row in rows if row["role"] == "personal").split())


@functools.cache
def _frequencies() -> dict[str, float]:
    import wordfreq

    # The words at index i have a frequency of 10 ** (-i / 100).
    bands = wordfreq.read_cBpack(wordfreq.available_languages("large")["en"])
    zipfs = (9 - index / 100 for index in range(len(bands)))
    kept = ((zipf, band) for zipf, band in zip(zipfs, bands, strict=True) if zipf >= _RAREST)
    return {word: zipf for zipf, band in kept for word in band}
