"""What each sentence pair says about its names: one vote for each capitalised English run."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from classdict_tf.alignment.links import Alignment
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.names.candidates import TITLES, Candidate, best_candidate, english_names
from classdict_tf.runtime.parallel import chunks, map_processes, progress
from classdict_tf.text import english
from classdict_tf.text.japanese import PERSON, Morpheme, analyse
from classdict_tf.text.name_words import DERIVING_SUFFIXES, PERSONAL_SUFFIX
from classdict_tf.text.spans import Span

_ENOUGH_VOTES = 30  # For one English name; later sentences would add nothing.
_PAIRS_PER_JOB = 4000
_HONORIFIC = re.compile(r"(?<=\w)-(?i:san|sama|chan|kun|sensei|se[nm]pai|dono)$")
_PRONOUNS = {"female": {"she", "her", "herself"}, "male": {"he", "his", "him", "himself"}}


class Vote(NamedTuple):
    words: list[Morpheme]  # The Japanese name.
    en: str
    score: float  # These two are the Candidate's.
    sound: float
    is_derived: bool  # 人 or 語 follows, so the English is an adjective such as "Canadian".
    is_inside: bool  # It is not just the sentence's first word, which has a capital anyway.
    has_article: bool | None  # None where "the" may belong to another noun: "the Tokyo office".
    genders: list[str]  # Those of the pronouns that may refer to it.


class _Voter(NamedTuple):
    """A sentence pair with runs that still need votes."""

    ja: str
    written: list[str]  # The English tokens.
    words: list[str]  # The same, without honorifics such as -san.
    links: list[list[int]]
    runs: list[Span]
    has_one_name: bool


def cast_votes(corpus: ParallelCorpus, alignment: Alignment, threads: int = 0) -> Iterator[Vote]:
    """In the order of the corpus."""
    jobs = chunks(_voters(corpus, alignment), _PAIRS_PER_JOB)
    return itertools.chain.from_iterable(map_processes(_votes, jobs, threads))


def _voters(corpus: ParallelCorpus, alignment: Alignment) -> Iterator[_Voter]:
    seen: Counter[str] = Counter()
    plain = corpus.en.rewritten(lambda word: _HONORIFIC.sub("", word))
    for index, words in enumerate(progress(plain, "finding names", len(plain))):
        runs = list(english_names(words, corpus.recaser.usual))
        if not runs or not (links := alignment.of(index)):
            continue
        keys = [" ".join(words[start:end]).lower() for start, end in runs]
        seen.update(keys)
        wanted = [run for run, key in zip(runs, keys, strict=True) if seen[key] <= _ENOUGH_VOTES]
        if wanted:
            yield _Voter(
                corpus.pairs[index].ja, corpus.en[index], words, links, wanted, len(runs) == 1
            )


def _votes(voters: Sequence[_Voter]) -> list[Vote]:
    votes = []
    for voter in voters:
        japanese = analyse(voter.ja)
        candidates = (best_candidate(japanese, voter.words, run, voter.links) for run in voter.runs)
        votes += [_vote(voter, japanese, found) for found in candidates if found]
    return votes


def _vote(voter: _Voter, japanese: list[Morpheme], found: Candidate) -> Vote:
    name = japanese[found.ja.start : found.ja.end]
    following = "".join(word.surface for word in japanese[found.ja.end : found.ja.end + 1])
    spelt = voter.written if _is_mountain(name[-1], following) else voter.words
    lower = ["", *(word.lower() for word in voter.words), "."]
    before, after = lower[found.en.start], lower[found.en.end + 1]
    is_modifier = after[0].isalnum() and after not in english.FUNCTION_WORDS
    # A title hides a first name's gender, and with 彼 or 彼女 the pronoun is someone else.
    owns_pronouns = (
        voter.has_one_name
        and before.rstrip(".") not in TITLES
        and not any(word.surface.startswith("彼") for word in japanese)
    )
    later = lower[found.en.end :] if owns_pronouns else []
    return Vote(
        name,
        english.detokenize(spelt[found.en.start : found.en.end])[0],
        found.score,
        found.sound,
        is_derived=following in DERIVING_SUFFIXES,
        is_inside=found.en.end > 1,
        has_article=None if before == "the" and is_modifier else before == "the",
        genders=[gender for gender, words in _PRONOUNS.items() if not words.isdisjoint(later)],
    )


def _is_mountain(last: Morpheme, following: str) -> bool:
    """Whether a -san is the name's own: true of 高野山, and not of 丸山さん."""
    is_person = last.tag.startswith(PERSON) or PERSONAL_SUFFIX.match(following)
    return last.surface.endswith("山") and not is_person
