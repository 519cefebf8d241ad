"""Finding the name pairs of a parallel corpus: step 1 of Takai et al., with no dictionary.

Each capitalised English run votes for the Japanese words that it is aligned with and sounds like.
A pair is kept if the votes and UniDic show it to be a name.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from classdict_tf.alignment.aligner import align, alignable
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.formats.records import Name
from classdict_tf.names.candidates import TITLES, Candidate, best_candidate, english_names
from classdict_tf.parallel import progress
from classdict_tf.text import english
from classdict_tf.text.japanese import JAPANESE, PERSON, Morpheme, analyse
from classdict_tf.text.name_words import DERIVING_SUFFIXES, HEAD_WORDS, PERSONAL_SUFFIX

_ENOUGH_VOTES = 30  # For one English name; later sentences would add nothing.
_NATIONALITY = re.compile(r"(?:[a-z]{2}ese|[a-z]{3}ish|French|Dutch|Greek|Swiss|Thai)$")
_HONORIFIC = re.compile(r"(?<=\w)-(?i:san|sama|chan|kun|sensei|se[nm]pai|dono)$")
_FEMALE = {"she", "her", "herself"}
_MALE = {"he", "his", "him", "himself"}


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


def find_names(corpus: ParallelCorpus, seed: int, threads: int = 0) -> list[Name]:
    """Each name with its usual English, the most frequent first."""
    pairs, derived = _collect_votes(corpus, seed, threads)
    votes_of_english: Counter[str] = Counter()
    by_japanese: defaultdict[str, list[_Evidence]] = defaultdict(list)
    for (_, en), evidence in pairs.items():
        votes_of_english[en] += evidence.votes
    for (ja, en), evidence in pairs.items():
        spelling = evidence.spellings.most_common(1)[0][0]
        is_adjective = _NATIONALITY.search(spelling) and evidence.sound < 0.9
        if is_adjective or derived[en] > 0.15 * votes_of_english[en]:
            continue
        if _is_name(evidence, evidence.votes / votes_of_english[en]):
            by_japanese[ja].append(evidence)
    best = {ja: max(options, key=lambda e: e.score) for ja, options in by_japanese.items()}
    ranked = sorted(best.items(), key=lambda item: (-item[1].votes, item[0]))
    return [_name(ja, evidence) for ja, evidence in ranked]


def _collect_votes(
    corpus: ParallelCorpus, seed: int, threads: int
) -> tuple[dict[tuple[str, str], _Evidence], Counter[str]]:
    """Also counts the English words that translate a name with 人 or 語: "Canadian"."""
    usable = np.flatnonzero(alignable(corpus.ja, corpus.en))
    cased = corpus.en.take(usable)
    alignment = align(corpus.ja.take(usable), cased.rewritten(str.lower), seed, threads, chains=1)
    pairs: dict[tuple[str, str], _Evidence] = {}
    seen: Counter[str] = Counter()
    derived: Counter[str] = Counter()
    for index, words in enumerate(progress(cased, "finding names", len(cased))):
        polite, words = words, [_HONORIFIC.sub("", word) for word in words]
        runs = list(english_names(words, corpus.recaser.usual))
        keys = [" ".join(words[start:end]).lower() for start, end in runs]
        seen.update(keys)
        if all(seen[key] > _ENOUGH_VOTES for key in keys):
            continue
        japanese, links = analyse(corpus.pairs[usable[index]].ja), alignment.of(index)
        for run, key in zip(runs, keys, strict=True):
            if seen[key] > _ENOUGH_VOTES:
                continue
            found = best_candidate(japanese, words, run, links)
            if found is None:
                continue
            name = japanese[found.ja.start : found.ja.end]
            spelt = polite if _is_mountain(japanese, found.ja.end) else words
            en = english.detokenize(spelt[found.en.start : found.en.end])[0]
            if any(
                w.surface in DERIVING_SUFFIXES for w in japanese[found.ja.end : found.ja.end + 1]
            ):
                derived[en.lower()] += 1
                continue
            pair = "".join(word.surface for word in name), en.lower()
            evidence = pairs.setdefault(pair, _Evidence(name))
            evidence.spellings[en] += 1
            _observe(evidence, found, japanese, words, alone=len(runs) == 1)
    return pairs, derived


def _is_mountain(japanese: list[Morpheme], end: int) -> bool:
    """Whether a -san is the name's own: true of 高野山, and not of 丸山さん."""
    last, following = japanese[end - 1], "".join(word.surface for word in japanese[end : end + 1])
    is_person = last.tag.startswith(PERSON) or PERSONAL_SUFFIX.match(following)
    return last.surface.endswith("山") and not is_person


def _observe(
    evidence: _Evidence, found: Candidate, japanese: list[Morpheme], words: list[str], alone: bool
) -> None:
    evidence.score += found.score
    evidence.seen_inside |= found.en.end > 1
    evidence.sound = max(evidence.sound, found.sound)
    lower = ["", *(word.lower() for word in words), "."]
    before, after = lower[found.en.start], lower[found.en.end + 1]
    if before != "the" or after in english.FUNCTION_WORDS or not after[0].isalnum():
        evidence.articles[before == "the"] += 1  # In "the Tokyo office" it is not the name's.
    if (
        alone
        and before.rstrip(".") not in TITLES
        and not any(word.surface.startswith("彼") for word in japanese)
    ):
        later = set(lower[found.en.end :])
        evidence.genders.update(female=bool(later & _FEMALE), male=bool(later & _MALE))


def _is_name(evidence: _Evidence, share: float) -> bool:
    """`share` is the part of the English name's votes that went to these Japanese words."""
    words, spelling = evidence.words, evidence.spellings.most_common(1)[0][0]
    ja, score = "".join(word.surface for word in words), evidence.score / evidence.votes
    if not JAPANESE.search(ja) or len(spelling) < 2 or spelling.lower() in HEAD_WORDS:
        return False
    proper = any(word.is_proper or not word.reading for word in words)
    if not (proper or evidence.seen_inside):
        return False
    if evidence.sound >= 0.85:
        return score >= 0.9
    # Kanji that were seen once, and sound only roughly right, are often a name cut short.
    is_doubtful = evidence.votes == 1 and evidence.sound < 0.8 and len(words) > 1
    if evidence.sound >= 0.65 and proper and not is_doubtful:
        return score >= 1.0 and share >= 0.3
    needed = 2 if proper else 3
    return (
        (proper or len(words) > 1) and evidence.votes >= needed and score >= 0.85 and share >= 0.5
    )


def _name(ja: str, evidence: _Evidence) -> Name:
    en = evidence.spellings.most_common(1)[0][0]
    is_person = evidence.words[-1].tag.startswith(PERSON)
    with_article = evidence.articles[True] > 2 * evidence.articles[False]
    if with_article and (evidence.articles[True] > 1 or not is_person):
        return Name(ja, f"the {en}")
    is_female = is_person and evidence.genders["female"] > 2 * evidence.genders["male"]
    return Name(ja, en, {"form": "female"} if is_female else {})
