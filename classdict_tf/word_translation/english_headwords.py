"""Detecting each example's English headword, which the paper's authors mark by hand."""

import dataclasses
import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from classdict_tf.text.english import FUNCTION_WORDS, scoring_tokens
from classdict_tf.word_translation.base_forms import Phrases, base_form, base_words
from classdict_tf.word_translation.lexicon import Lexicon
from classdict_tf.word_translation.memory import Sense
from classdict_tf.word_translation.morphemes import Occurrence, find_loosely, spell, stem

PARTICLES = frozenset("away back down off out up".split())
_CLOSED = FUNCTION_WORDS | PARTICLES | {"toward", "towards", "oneself", "someone", "something"}
_LINKING = frozenset("be become feel get".split())
_ASIDE = re.compile(r"\([^()]*\)")


class _Reading(NamedTuple):
    """An example, taken apart."""

    tokens: list[str]
    bases: tuple[str, ...]
    others: set[str]  # Its Japanese content words, but for the headword.
    free: list[int]  # The tokens that are not known to translate one of the others.
    occurrence: Occurrence | None


def is_open(word: str) -> bool:
    """Whether a word can be an English headword on its own merits."""
    return word[0].isalpha() and word not in _CLOSED and "'" not in word


def with_english_headwords(
    headword: str, senses: Sequence[Sense], known: Sequence[Sequence[str]], lexicon: Lexicon
) -> list[Sense]:
    """Fills in those that are not marked.

    `known` holds lists of the headword's translations, the most trusted first. Failing those, a
    word that unrelated examples share is taken, and failing that, the word in the headword's role.
    """
    marked = [sense.english for sense in senses if sense.english]
    lists = [Phrases(phrases) for phrases in (*known[:1], marked, *known[1:])]
    readings = [_read(headword, sense, lexicon) for sense in senses]
    return [
        dataclasses.replace(
            sense,
            english=sense.english
            or _known(reading, lists)
            or _shared(reading, readings)
            or _by_role(reading)
            or sense.en.lower(),
        )
        for sense, reading in zip(senses, readings, strict=True)
    ]


def translations_of_context(occurrence: Occurrence | None, lexicon: Lexicon) -> set[str]:
    """The base forms of the English words that the other content words can stand for."""
    words = [word for word in occurrence.context if word.is_content] if occurrence else []
    forms = {form for word in words for form in (word.base, word.bare_lemma)}
    return {base_form(english) for form in forms for english in lexicon.translations(form, 1)}


def _read(headword: str, sense: Sense, lexicon: Lexicon) -> _Reading:
    text = _ASIDE.sub(" ", sense.en).replace("-", " ")
    bases, occurrence = base_words(text), find_loosely(headword, sense.ja)
    others = (
        {word.bare_lemma for word in occurrence.context if word.is_content} if occurrence else set()
    )
    taken = translations_of_context(occurrence, lexicon)
    free = [index for index, base in enumerate(bases) if base not in taken]
    return _Reading(scoring_tokens(text), bases, others, free, occurrence)


def _known(reading: _Reading, lists: Sequence[Phrases]) -> str:
    for phrases in lists:
        if found := phrases.find(reading.bases):
            (start, end), phrase = max(
                found, key=lambda f: (f[0].start in reading.free, f[0].end - f[0].start)
            )
            is_infinitive = phrase.endswith("ing") and reading.tokens[start] == reading.bases[start]
            return " ".join(reading.bases[start:end]) if is_infinitive else phrase
    return ""


def _shared(reading: _Reading, readings: Sequence[_Reading]) -> str:
    unrelated = [r for r in readings if r is not reading and r.others.isdisjoint(reading.others)]
    counts = {
        index: sum(reading.bases[index] in other.bases for other in unrelated)
        for index in reading.free
        if is_open(reading.tokens[index])
    }
    best = max(counts, key=counts.__getitem__, default=None)
    return _spelt(reading, best) if best is not None and counts[best] else ""


def _by_role(reading: _Reading) -> str:
    """Japanese puts a phrase's head last; English puts it first, or last among nouns."""
    tokens = reading.tokens
    runs = itertools.groupby(range(len(tokens)), lambda i: i in reading.free and is_open(tokens[i]))
    chunks = [list(run) for is_chunk, run in runs if is_chunk]
    if not chunks:
        return ""
    words, _, end = reading.occurrence or Occurrence([], 0, 0)
    is_head = len(stem(words, end)) <= len(spell(words[:end]))
    verbs = [chunk[0] for chunk in chunks if chunk[0] and tokens[chunk[0] - 1] == "to"]
    if is_head and tokens[0] == "to" and verbs:
        return _spelt(reading, verbs[-1] if reading.bases[verbs[-1]] == tokens[verbs[-1]] else 1)
    if is_head:
        return _spelt(reading, chunks[0][0 if _is_verb(reading) else -1])
    is_compound = len(chunks) == 1 and not verbs
    return _spelt(reading, chunks[0][0] if is_compound else chunks[-1][-1])


def _is_verb(reading: _Reading) -> bool:
    found = reading.occurrence
    return found is not None and found.words[found.end - 1].major == "動詞"


def _spelt(reading: _Reading, index: int) -> str:
    """A verb in its base form, with its particle or complement; a noun in the singular."""
    token, base = reading.tokens[index], reading.bases[index]
    if not (_is_verb(reading) or reading.tokens[index - 1 : index] == ["to"]):
        return token if token.endswith("ing") else base
    after = "".join(reading.tokens[index + 1 : index + 2])
    belongs = after in PARTICLES or (base in _LINKING and after.endswith("ed"))
    return f"{base} {after}" if belongs else base
