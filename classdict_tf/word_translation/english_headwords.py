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
_LINKING_VERBS = frozenset("be become feel get".split())
_PARENTHESIS = re.compile(r"\([^()]*\)")


class _Analysis(NamedTuple):
    """An example's English tokens, and what is known about them."""

    tokens: list[str]
    bases: tuple[str, ...]
    others: set[str]  # Its Japanese content words, apart from the headword.
    free: list[int]  # The indices of the tokens that are not known to translate one of `others`.
    occurrence: Occurrence | None


def is_open_class(word: str) -> bool:
    """Whether an English word is a content word, and so can be a headword by itself."""
    return word[0].isalpha() and word not in _CLOSED and "'" not in word


def with_english_headwords(
    headword: str, senses: Sequence[Sense], known: Sequence[Sequence[str]], lexicon: Lexicon
) -> list[Sense]:
    """Fills in the English headword of each sense that lacks one.

    `known` holds lists of the headword's translations, the most trusted first. If none is in the
    example, a word that it shares with unrelated examples is taken. Failing that, the word with the
    headword's grammatical role is taken.
    """
    marked = [sense.english for sense in senses if sense.english]
    lists = [Phrases(phrases) for phrases in (*known[:1], marked, *known[1:])]
    analyses = [_analyse_example(headword, sense, lexicon) for sense in senses]
    return [
        dataclasses.replace(
            sense,
            english=sense.english
            or _known_translation(analysis, lists)
            or _shared_word(analysis, analyses)
            or _by_role(analysis)
            or sense.en.lower(),
        )
        for sense, analysis in zip(senses, analyses, strict=True)
    ]


def translations_of_context(occurrence: Occurrence | None, lexicon: Lexicon) -> set[str]:
    """The base forms of the English words that the other content words can stand for."""
    words = [word for word in occurrence.context if word.is_content] if occurrence else []
    forms = {form for word in words for form in (word.base, word.bare_lemma)}
    return {base_form(english) for form in forms for english in lexicon.translations(form, 1)}


def _analyse_example(headword: str, sense: Sense, lexicon: Lexicon) -> _Analysis:
    text = _PARENTHESIS.sub(" ", sense.en).replace("-", " ")
    bases, occurrence = base_words(text), find_loosely(headword, sense.ja)
    others = (
        {word.bare_lemma for word in occurrence.context if word.is_content} if occurrence else set()
    )
    taken = translations_of_context(occurrence, lexicon)
    free = [index for index, base in enumerate(bases) if base not in taken]
    return _Analysis(scoring_tokens(text), bases, others, free, occurrence)


def _known_translation(analysis: _Analysis, lists: Sequence[Phrases]) -> str:
    for phrases in lists:
        if found := phrases.find(analysis.bases):
            (start, end), phrase = max(
                found, key=lambda f: (f[0].start in analysis.free, f[0].end - f[0].start)
            )
            is_infinitive = (
                phrase.endswith("ing") and analysis.tokens[start] == analysis.bases[start]
            )
            return " ".join(analysis.bases[start:end]) if is_infinitive else phrase
    return ""


def _shared_word(analysis: _Analysis, analyses: Sequence[_Analysis]) -> str:
    unrelated = [r for r in analyses if r is not analysis and r.others.isdisjoint(analysis.others)]
    counts = {
        index: sum(analysis.bases[index] in other.bases for other in unrelated)
        for index in analysis.free
        if is_open_class(analysis.tokens[index])
    }
    best = max(counts, key=counts.__getitem__, default=None)
    return _citation_form(analysis, best) if best is not None and counts[best] else ""


def _by_role(analysis: _Analysis) -> str:
    """Picks the English word whose role in the phrase matches the headword's.

    Japanese puts a phrase's head last. English puts it first, or last in a run of nouns.
    """
    tokens = analysis.tokens
    runs = itertools.groupby(
        range(len(tokens)), lambda i: i in analysis.free and is_open_class(tokens[i])
    )
    chunks = [list(run) for is_chunk, run in runs if is_chunk]
    if not chunks:
        return ""
    words, _, end = analysis.occurrence or Occurrence([], 0, 0)
    is_head = len(stem(words, end)) <= len(spell(words[:end]))
    verbs = [chunk[0] for chunk in chunks if chunk[0] and tokens[chunk[0] - 1] == "to"]
    if is_head and tokens[0] == "to" and verbs:
        return _citation_form(
            analysis, verbs[-1] if analysis.bases[verbs[-1]] == tokens[verbs[-1]] else 1
        )
    if is_head:
        return _citation_form(analysis, chunks[0][0 if _is_verb(analysis) else -1])
    is_compound = len(chunks) == 1 and not verbs
    return _citation_form(analysis, chunks[0][0] if is_compound else chunks[-1][-1])


def _is_verb(analysis: _Analysis) -> bool:
    found = analysis.occurrence
    return found is not None and found.words[found.end - 1].major == "動詞"


def _citation_form(analysis: _Analysis, index: int) -> str:
    """A verb in its base form, with its particle or complement; a noun in the singular."""
    token, base = analysis.tokens[index], analysis.bases[index]
    if not (_is_verb(analysis) or analysis.tokens[index - 1 : index] == ["to"]):
        return token if token.endswith("ing") else base
    after = "".join(analysis.tokens[index + 1 : index + 2])
    belongs = after in PARTICLES or (base in _LINKING_VERBS and after.endswith("ed"))
    return f"{base} {after}" if belongs else base
