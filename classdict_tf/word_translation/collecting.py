"""Collecting examples from a parallel corpus and a dictionary (section 3.2).

The paper keeps any pair that contains both the Japanese and the English headword, and names that as
its main source of errors. Here the two must also be word-aligned.
"""

import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from classdict_tf.text.english import detokenize, scoring_tokens
from classdict_tf.text.japanese import analyse
from classdict_tf.word_translation.background import Background
from classdict_tf.word_translation.base_forms import Phrases, base_words
from classdict_tf.word_translation.english_headwords import (
    PARTICLES,
    is_open_class,
    translations_of_context,
)
from classdict_tf.word_translation.examples import Example, Source
from classdict_tf.word_translation.lexicon import Lexicon
from classdict_tf.word_translation.memory import Sense
from classdict_tf.word_translation.morphemes import Occurrence, occurrences, spell

# The aligner needs data, so pairs without a headword are added until there are this many.
_ENOUGH_PAIRS = 120_000
_MOST_TRANSLATIONS = 10  # Each becomes a class, and rarer ones have too few examples.
_MIN_COUNT = 2  # A translation or a phrase that is seen only once may be an alignment error.
_MIN_SHARE = 1 / 200  # So may a translation that has less than this share of a headword's pairs.
_MIN_FUNCTION_WORD_SHARE = 1 / 10  # Function words are aligned with anything, so they need more.
_MIN_PHRASE_PRECISION = 0.8  # A phrase enters the memory if it takes one translation this often.
_SENSES_PER_TRANSLATION = 5  # This keeps a built memory short enough to review.
# In morphemes. A content word further left is not part of the headword's phrase.
_LONGEST_PHRASE = 6
# Function words that can translate a content word, if they do so often.
_LIGHT_VERBS = frozenset("have do".split())
_LIGHT_WORDS = frozenset("after before during in near next now on over under while".split())


class Aligned(NamedTuple):
    """A headword in a pair of the corpus."""

    occurrence: Occurrence
    en: str
    bases: list[str]  # The base forms of the English tokens.
    links: list[list[int]]

    def targets(self, start: int | None = None) -> list[int]:
        """The English tokens aligned with the headword, or with all from `start` to its end."""
        first = self.occurrence.start if start is None else start
        return sorted({t for s, t in self.links if first <= s < self.occurrence.end})


def align_headwords(text: Background, seed: int, threads: int = 0) -> dict[str, list[Aligned]]:
    """Each headword's occurrences in the corpus, in a random order."""
    aligned: dict[str, list[Aligned]] = {headword: [] for headword in text.ja.found}
    wanted = [n for found in text.ja.found.values() for n, _ in found if n < text.collectable]
    if not wanted:
        return aligned
    from classdict_tf.alignment.aligner import align, alignable  # numba takes a while to load.

    ja, en, everything = text.ja.lemmas, text.en.words, np.arange(text.collectable)
    usable = np.flatnonzero(alignable(ja.take(everything), en.take(everything)))
    needed = np.intersect1d(usable, wanted)
    if not len(needed):
        return aligned
    rest = np.random.default_rng(seed).permutation(np.setdiff1d(usable, needed))
    chosen = np.concatenate([needed, rest[: max(_ENOUGH_PAIRS - len(needed), 0)]])
    alignment = align(ja.take(chosen), en.take(chosen), seed, threads)
    rows = {number: row for row, number in enumerate(needed.tolist())}
    for headword, found in text.ja.found.items():
        aligned[headword] = [
            Aligned(occurrence, text.en.lines[n], en[n], alignment.of(rows[n]))
            for n, occurrence in found
            if n in rows
        ]
        random.Random(seed).shuffle(aligned[headword])
    return aligned


def aligned_translations(aligned: Sequence[Aligned]) -> list[str]:
    """The English words that a headword is often aligned with.

    Each must be aligned with it in at least half of the pairs that contain both.
    """
    linked = Counter(word for pair in aligned for word in _linked_words(pair))
    least = max(_MIN_COUNT, len(aligned) * _MIN_SHARE)
    least_for_function_word = len(aligned) * _MIN_FUNCTION_WORD_SHARE
    frequent = [word for word, count in linked.most_common() if count >= least]
    phrases = Phrases(frequent)
    co_occurring = Counter(
        word for pair in aligned for word in {w for _, w in phrases.find(pair.bases)}
    )
    return [
        word
        for word in frequent
        if 2 * linked[word] >= co_occurring[word]
        and (
            is_open_class(word.split()[0]) or " " in word or linked[word] >= least_for_function_word
        )
    ][:_MOST_TRANSLATIONS]


def _linked_words(pair: Aligned) -> list[str]:
    """The English words that are aligned with the headword and with no other content word."""
    is_verb = pair.occurrence.words[pair.occurrence.end - 1].major == "動詞"
    tokens = pair.bases if is_verb else scoring_tokens(pair.en)
    sentence, start, end = pair.occurrence
    shared = {t for s, t in pair.links if sentence[s].is_content and not start <= s < end}
    words = []
    for target in [target for target in pair.targets() if target not in shared]:
        word = tokens[target] if tokens[target].endswith("ing") else pair.bases[target]
        if is_verb and word in PARTICLES and target and is_open_class(pair.bases[target - 1]):
            return [f"{pair.bases[target - 1]} {word}"]
        if is_open_class(word) or word in (_LIGHT_VERBS if is_verb else _LIGHT_WORDS):
            words.append(word)
    return list(dict.fromkeys(words))


def from_corpus(aligned: Sequence[Aligned], classes: Phrases) -> list[tuple[Aligned, Example]]:
    """The pairs in which the headword is aligned with exactly one of the classes."""
    collected = []
    for pair in aligned:
        targets = pair.targets()
        found = {
            phrase
            for (start, end), phrase in classes.find(pair.bases)
            if any(start <= target < end for target in targets)
        }
        if len(found) == 1:
            collected.append((pair, Example(pair.occurrence, found.pop(), pair.en, Source.CORPUS)))
    return collected


def unaligned(aligned: Sequence[Aligned], classes: Phrases) -> list[Example]:
    """Examples from the pairs that contain exactly one of the classes, aligned or not."""
    found = ((pair, {phrase for _, phrase in classes.find(pair.bases)}) for pair in aligned)
    return [
        Example(pair.occurrence, held.pop(), pair.en, Source.UNALIGNED)
        for pair, held in found
        if len(held) == 1
    ]


def from_lexicon(headword: str, lexicon: Lexicon, classes: Phrases) -> list[Example]:
    """Examples from the dictionary's phrases that contain the headword.

    A gloss must contain exactly one class that does not translate another word of the phrase.
    """
    examples = []
    for phrase in [phrase for phrase in lexicon.entries if headword in phrase]:
        if phrase == headword or not (found := next(occurrences(headword, analyse(phrase)), None)):
            continue
        for gloss in lexicon.glosses(phrase):
            words = base_words(gloss)
            matches = classes.find(words)
            taken = translations_of_context(found, lexicon) if matches else set()
            free = {english for at, english in matches if words[at.start] not in taken}
            if len(free) == 1:
                examples.append(Example(found, free.pop(), gloss, Source.LEXICON))
                break
    return examples


def build_senses(collected: Sequence[tuple[Aligned, Example]], entry: int) -> list[Sense]:
    """Builds a memory entry from phrases that nearly always take one translation, like 電話に出る.

    A translation that has no such phrase gets its shortest sentence.
    """
    uses: dict[str, list[tuple[Aligned, str]]] = {}
    for pair, example in collected:
        if phrase := _phrase(pair.occurrence):
            uses.setdefault(phrase, []).append((pair, example.english))
    rows: dict[str, list[tuple[str, str]]] = {
        english: [] for english, _ in Counter(e.english for _, e in collected).most_common()
    }
    for phrase, pairs in sorted(uses.items(), key=lambda item: -len(item[1])):
        [(english, count)] = Counter(english for _, english in pairs).most_common(1)
        is_reliable = count >= max(_MIN_COUNT, _MIN_PHRASE_PRECISION * len(pairs))
        if is_reliable and len(rows[english]) < _SENSES_PER_TRANSLATION:
            texts = Counter(_english_phrase(pair, e) for pair, e in pairs if e == english)
            rows[english].append((phrase, texts.most_common(1)[0][0]))
    for pair, example in sorted(collected, key=lambda item: len(item[0].occurrence.words)):
        rows[example.english] = rows[example.english] or [(pair.occurrence.text, pair.en)]
    senses = [(ja, en, english) for english, pairs in rows.items() for ja, en in pairs]
    return [Sense(f"{entry}-{n}", ja, en, word) for n, (ja, en, word) in enumerate(senses, 1)]


def _phrase_start(occurrence: Occurrence) -> int:
    """The nearest content word on the left, or the headword itself if a clause ends first."""
    words, start, _ = occurrence
    for index in range(start - 1, max(start - _LONGEST_PHRASE, -1), -1):
        if words[index].is_content:
            return index
        if words[index].major != "助詞" and words[index].major != "助動詞":
            break
    return start


def _phrase(occurrence: Occurrence) -> str:
    words, start, end = occurrence
    first = _phrase_start(occurrence)
    return spell(words[first : end - 1]) + words[end - 1].base if first < start else ""


def _english_phrase(pair: Aligned, english: str) -> str:
    """The stretch of English that the phrase is aligned with, around the English headword."""
    spans = [span for span, _ in Phrases([english]).find(pair.bases)]
    targets = [*pair.targets(_phrase_start(pair.occurrence)), spans[0].start, spans[0].end - 1]
    return detokenize(scoring_tokens(pair.en)[min(targets) : max(targets) + 1])[0]
