"""Finding the name pairs of a parallel corpus: step 1 of Takai et al., with no dictionary.

Each capitalised English run votes for the Japanese words that it is aligned with and sounds like.
A pair is kept if the votes and UniDic show it to be a name.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from classdict_tf.alignment.links import Alignment
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.formats.records import Name
from classdict_tf.names.voting import Vote, cast_votes
from classdict_tf.text.japanese import JAPANESE, PERSON, Morpheme
from classdict_tf.text.name_words import HEAD_WORDS

_NATIONALITY = re.compile(r"(?:[a-z]{2}ese|[a-z]{3}ish|French|Dutch|Greek|Swiss|Thai)$")
# An English word is an adjective, like "Canadian", if this share of its votes have 人 or 語.
_DERIVED_SHARE = 0.15
# How alike the two names sound, from 0 to 1. The more alike, the less other evidence is needed.
_ROUGHLY_ALIKE, _FAIRLY_ALIKE, _ALIKE, _NEARLY_THE_SAME = 0.65, 0.8, 0.85, 0.9
_MAJORITY = 2  # An article or a gender needs this many times the votes of the alternative.


class _Requirement(NamedTuple):
    score: float  # The mean of its votes' `Candidate.score`.
    share: float  # Of the English name's votes.


_IF_ALIKE = _Requirement(score=0.9, share=0.0)
_IF_ROUGHLY_ALIKE = _Requirement(score=1.0, share=0.3)
_IF_UNLIKE = _Requirement(score=0.85, share=0.5)  # A translated name: 日本, Japan.


@dataclass
class _Evidence:
    """What the corpus says of one pair of a Japanese and an English name."""

    words: list[Morpheme]
    spellings: Counter[str] = field(default_factory=Counter)
    score: float = 0.0  # Summed over the votes.
    sound: float = 0.0
    seen_inside: bool = False  # A capital at the start of a sentence proves nothing.
    articles: Counter[bool] = field(default_factory=Counter)  # With and without "the".
    genders: Counter[str] = field(default_factory=Counter)

    @property
    def votes(self) -> int:
        return self.spellings.total()

    @property
    def usual_spelling(self) -> str:
        return self.spellings.most_common(1)[0][0]

    def add(self, vote: Vote) -> None:
        self.spellings[vote.en] += 1
        self.score += vote.score
        self.sound = max(self.sound, vote.sound)
        self.seen_inside |= vote.is_inside
        if vote.has_article is not None:
            self.articles[vote.has_article] += 1
        self.genders.update(vote.genders)


def find_names(corpus: ParallelCorpus, alignment: Alignment, threads: int = 0) -> list[Name]:
    """Each name with its usual English, the most frequent first."""
    pairs: dict[tuple[str, str], _Evidence] = {}
    votes: Counter[str] = Counter()  # By the English, in lower case.
    derived: Counter[str] = Counter()
    for vote in cast_votes(corpus, alignment, threads):
        ja, en = "".join(word.surface for word in vote.words), vote.en.lower()
        (derived if vote.is_derived else votes)[en] += 1
        if not vote.is_derived:
            pairs.setdefault((ja, en), _Evidence(vote.words)).add(vote)
    by_japanese: defaultdict[str, list[_Evidence]] = defaultdict(list)
    for (ja, en), evidence in pairs.items():
        is_nationality = (
            _NATIONALITY.search(evidence.usual_spelling) and evidence.sound < _NEARLY_THE_SAME
        )
        is_adjective = is_nationality or derived[en] > _DERIVED_SHARE * votes[en]
        if not is_adjective and _is_name(evidence, evidence.votes / votes[en]):
            by_japanese[ja].append(evidence)
    best = {ja: max(options, key=lambda e: e.score) for ja, options in by_japanese.items()}
    ranked = sorted(best.items(), key=lambda item: (-item[1].votes, item[0]))
    return [_name(ja, evidence) for ja, evidence in ranked]


def _is_name(evidence: _Evidence, share: float) -> bool:
    """`share` is the part of the English name's votes that went to these Japanese words."""
    words, spelling = evidence.words, evidence.usual_spelling
    ja = "".join(word.surface for word in words)
    if not JAPANESE.search(ja) or len(spelling) < 2 or spelling.lower() in HEAD_WORDS:
        return False
    proper = any(word.is_proper or not word.reading for word in words)
    if not (proper or evidence.seen_inside):
        return False

    def meets(required: _Requirement) -> bool:
        return evidence.score / evidence.votes >= required.score and share >= required.share

    if evidence.sound >= _ALIKE:
        return meets(_IF_ALIKE)
    # Kanji that were seen once, and sound only roughly right, are often a name cut short.
    is_doubtful = evidence.votes == 1 and evidence.sound < _FAIRLY_ALIKE and len(words) > 1
    if evidence.sound >= _ROUGHLY_ALIKE and proper and not is_doubtful:
        return meets(_IF_ROUGHLY_ALIKE)
    # With no help from the sound, the pair must recur: more often if UniDic sees no name in it.
    recurs = evidence.votes >= (2 if proper else 3)
    return (proper or len(words) > 1) and recurs and meets(_IF_UNLIKE)


def _name(ja: str, evidence: _Evidence) -> Name:
    en, articles, genders = evidence.usual_spelling, evidence.articles, evidence.genders
    is_person = evidence.words[-1].tag.startswith(PERSON)
    if articles[True] > _MAJORITY * articles[False] and (articles[True] > 1 or not is_person):
        return Name(ja, f"the {en}")
    is_female = is_person and genders["female"] > _MAJORITY * genders["male"]
    return Name(ja, en, {"form": "female"} if is_female else {})
