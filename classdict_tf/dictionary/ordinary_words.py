"""Is 森 the surname Mori in this sentence, or a forest? Listed and unlisted names alike ask here.

A name takes no determiner or adjective, and forms no compound. The words near it differ too: a
person speaks and arrives, while a forest is deep and quiet. Each such observation is a feature of a
logistic regression, whose weights scripts/learn_name_evidence.py writes.
"""

import enum
import functools
import math
import re
from collections.abc import Iterator, Sequence
from statistics import fmean

from classdict_tf.lexicon import read_lexicon
from classdict_tf.names.gazetteer import open_gazetteer, without_note
from classdict_tf.names.vocabulary import is_ordinary
from classdict_tf.text.english import without_article
from classdict_tf.text.families import FOOD, PEOPLE, PLACES, THINGS
from classdict_tf.text.japanese import KATAKANA, PERSON, Morpheme, analyse, readings
from classdict_tf.text.matching import Words
from classdict_tf.text.name_words import HEAD, HEAD_AFTER_NAME, HONORIFIC
from classdict_tf.text.quantities.units import counter_after
from classdict_tf.text.sounds import likeness, spelling
from classdict_tf.text.spans import Span

COLUMNS = PEOPLE, PLACES, "other"
_SURE_LENGTH = 5  # A phrase of so many characters is not spelt like a name by chance.
_SHORT_LIST = 1000  # Entries.
_SET_PHRASES = tuple(row["ja"] for row in read_lexicon("set_phrases.tsv"))
# The kinds in word_contexts.tsv that suggest an ordinary word.
_ORDINARY_KINDS = {"nature", "food"}
_NUMERAL = "名詞-数詞"
_DECAY = 0.6  # Each further context word of a known kind counts this much of the one before it.
# Phrases in which MeCab is asked to tag a spelling. The first makes it read nearly any name as an
# ordinary word, so `ordinary_reading` leaves it out.
_FRAMES = ("この{}を", "{}は", "{}を見る", "{}が", "{}に", "{}の")
# The likeness above which English is taken for a transcription, not a translation.
_SOUNDS_ALIKE = 0.7
_INTRODUCES_A_NAME = re.compile(
    "[」』]?(?:と申|と(?:い|言)(?:い|う)|って(?:い|言)|でござい|宛)|\\([ぁ-ゖ]+\\)"
)
_KATAKANA = re.compile(f"[{KATAKANA}]+")
_QUOTED = re.compile(r"「」|『』|〈〉|\(\)")
_PLAIN_FORM = re.compile("[うくぐすつぬぶむるい]$")
_JOINERS = ("", " ", "・", "と", "、", "や")
_CONTENT = ("名詞", "代名詞", "動詞", "形容詞", "形状詞", "副詞")


class Meaning(enum.Enum):
    """How an entry's English stands to the ordinary word of its spelling."""

    ONLY = enum.auto()  # There is no such word, or the entry is a term for a rare one.
    TERM = enum.auto()  # It translates a common word: 客室, guest room; 歌舞伎, Kabuki.
    HOMONYM = enum.auto()  # It is a name, and the word means something else: 森, Mori.


@functools.lru_cache(maxsize=1 << 16)
def meaning_of(written: str, english: str, family: str, is_variant: bool = False) -> Meaning:
    """`is_variant` says that the entry is spelt otherwise, as コピ is where the text has コピー."""
    if not (words := ordinary_reading(written)):
        return Meaning.ONLY
    name, gazetteer = without_article(english), open_gazetteer()
    senses = [
        s for s in gazetteer.words(written) if s.reading == gazetteer.words(written)[0].reading
    ]
    term = Meaning.TERM if any(sense.is_common for sense in senses) else Meaning.ONLY
    if name.islower() and len(written) > 1:
        return term
    glosses = {spelling(without_note(gloss)) for sense in senses for gloss in sense.glosses}
    # English borrows the words for dishes and things. A word that can also be a name, such as 桜,
    # is more likely to have been given to a product.
    may_be_name = any(word.is_proper for word in readings(written))
    is_borrowed = family in (FOOD, THINGS) and not may_be_name
    if spelling(name) in glosses and (name.islower() or is_borrowed or " " in name):
        return term
    analyses = [words, *([word] for word in readings(written))]
    sounds = [likeness(analysis, name.split()) for analysis in analyses]
    sounds += [float(spelling(n.glosses[0]) == spelling(name)) for n in gazetteer.names(written)]
    if is_borrowed and max(sounds) == 1 and not any(s.is_common for s in senses):
        return term
    is_name = family == PEOPLE or is_variant or len(written) == 1 or max(sounds) >= _SOUNDS_ALIKE
    return Meaning.HOMONYM if is_name else term


def prior_log_odds(entries: int) -> float:
    """Each row of a longer list is less likely to be what a text means."""
    return -math.log(max(entries / _SHORT_LIST, 1))


@functools.lru_cache(maxsize=1 << 16)
def is_common_word(written: str, english: str) -> bool:
    """Whether an entry is a word that no stand-in can replace, such as a verb, 客 or もう.

    The English of such a word depends on the sentence. A name may look like one, but then its
    English sounds like the Japanese (ひかる, Hikaru) or is the title of a work.
    """
    is_plain = _PLAIN_FORM.search(written)
    if not (english.islower() or is_plain) or not (words := analyse(written)):
        return False
    if len(written) > 1 and any(word.major == "名詞" for word in readings(written)):
        return False
    if is_plain and words[-1].major in ("動詞", "形容詞"):
        is_title = not english.islower() and (len(words) > 1 or " " in english)
        return not (is_title or likeness(words, english.split()) >= _SOUNDS_ALIKE)
    return english.islower() and not Words(written).may_be_noun(Span(0, len(written)))


@functools.lru_cache(maxsize=1 << 16)
def ordinary_reading(written: str) -> list[Morpheme]:
    """The spelling analysed as ordinary words, or an empty list if it cannot be read so."""
    is_kana = re.fullmatch("[ぁ-ゖ]+", written)
    senses = open_gazetteer().words(written)
    is_word = any(without_note(sense.glosses[0]).islower() for sense in senses)
    is_loanword = _KATAKANA.fullmatch(written) and is_ordinary(written, open_gazetteer())
    single = [[word] for word in readings(written)] if len(written) == 1 else []
    for words in (*_in_frames(written)[1:], *single):
        if not all(word.reading and not word.is_proper for word in words):
            continue
        # Such as かなで, 木の下 or 五条. Other runs of common nouns, such as 金閣寺, are names.
        is_counted = _is_count(words, is_word)
        is_phrase = is_kana or is_counted or (len(written) < _SURE_LENGTH and "の" in written)
        if is_loanword or (is_phrase if len(words) > 1 else is_word or is_kana):
            return words
    return []


def _is_count(words: Sequence[Morpheme], is_word: bool) -> bool:
    """Whether the words are a number and what it counts. In 三千院, 院 counts nothing."""
    *numerals, last = words
    may_count = is_word or "数詞" in last.tag or bool(counter_after(last.surface, 0))
    return may_count and all(word.tag == _NUMERAL for word in numerals)


@functools.lru_cache(maxsize=1 << 12)
def _in_frames(written: str) -> list[list[Morpheme]]:
    """MeCab's analysis of the spelling in each of _FRAMES."""
    places = (Span(f.index("{"), f.index("{") + len(written)) for f in _FRAMES)
    return [Words(f.format(written)).within(at) for f, at in zip(_FRAMES, places, strict=True)]


def name_evidence(words: Words, span: Span, family: str, names: Sequence[Span]) -> float:
    """The log-odds that a short list's homonym is the name here. `names` are all listed spans."""
    weights, column = _weights(), column_of(family)
    return sum(
        amount * float(weights[observation][column])
        for observation, amount in observe(words, span, family, names)
        if observation in weights
    )


def column_of(family: str) -> str:
    """The column of the table of weights."""
    return family if family in COLUMNS else COLUMNS[-1]


@functools.cache
def _weights() -> dict[str, dict[str, str]]:
    return {row["observation"]: row for row in read_lexicon("name_evidence.tsv")}


def observe(
    words: Words, span: Span, family: str, names: Sequence[Span]
) -> Iterator[tuple[str, float]]:
    """Yields the features of the span, each with its value."""
    before, own, after = words.before(span), words.within(span), words.after(span)
    written = span.of(words.text)
    yield "listed", 1
    yield (
        "usually a name",
        fmean(any(w.is_proper for w in analysis) for analysis in _in_frames(written)),
    )
    yield "read as a name here", any(word.is_proper for word in own)
    yield "not read as a noun", not all(word.major in ("名詞", "代名詞", "接尾辞") for word in own)
    senses = open_gazetteer().words(written)
    yield "a common word", any(sense.is_common for sense in senses)
    is_surname = any(word.tag == f"{PERSON}-姓" for word in readings(written))
    is_rare = bool(senses) and not any(sense.is_common for sense in senses)
    yield "a rare word that is also a surname", is_rare and is_surname and family == PEOPLE
    yield "no word of the dictionary", not senses
    yield "one character", len(written) == 1
    yield "katakana", bool(_KATAKANA.fullmatch(written))
    yield "a number and its counter", any("数詞" in word.tag for word in own) and len(own) > 1
    around = words.text[span.start - 1 : span.start] + words.text[span.end : span.end + 1]
    yield "in quotation marks", bool(_QUOTED.fullmatch(around))
    yield "in a set phrase", words.text.startswith(_SET_PHRASES, span.start)
    if _is_beside_a_name(words, span, names):
        yield "beside a name", 1
    elif _INTRODUCES_A_NAME.match(words.text, span.end):
        yield "introduced as a name", 1
    elif (head := HEAD.match(words.text, span.end)) and head[1] in HEAD_AFTER_NAME:
        yield "before a head", 1
    else:
        yield _what_precedes(before), 1
        yield _what_follows(after), 1

    predicate = next((word for word in after if word.is_content), None)
    if predicate and after[0].major == "助詞":
        yield f"then {predicate.bare_lemma}", 1
    particles = [word.surface for word in after if word.tag.startswith("助詞")]
    is_subject = bool(after) and after[0].surface in ("は", "が", "も", "って", "なら")
    yield "subject with an object", is_subject and "を" in particles[1:3]
    own_kinds = {family, "role"} if family == PEOPLE else {family}
    # What a subject does is better evidence than what is done to an object, so they weigh
    # differently.
    role = "as a subject" if is_subject else "otherwise"
    if particles[:1] == ["の"] and len(after) > 1:
        yield from _context_evidence(after[1:2], own_kinds, "that it owns")
    yield from _context_evidence(after, own_kinds, f"after it, {role}")
    yield from _context_evidence(before[::-1], own_kinds, "before it")


def _is_beside_a_name(words: Words, span: Span, names: Sequence[Span]) -> bool:
    neighbours = (*words.before(span)[-1:], *words.after(span)[:1])
    people = [word for word in neighbours if word.tag.startswith(PERSON)]
    gaps = (
        words.text[min(span.end, other.end) : max(span.start, other.start)]
        for other in names
        if not other.overlaps(span)
        and (
            HONORIFIC.match(words.text, other.end) or not _is_usually_ordinary(other.of(words.text))
        )
    )
    return bool(people) or any(gap.removeprefix("さん") in _JOINERS for gap in gaps)


def _is_usually_ordinary(written: str) -> bool:
    is_ever_a_name = any(word.is_proper for analysis in _in_frames(written) for word in analysis)
    return bool(ordinary_reading(written)) and not is_ever_a_name


def _what_follows(after: Sequence[Morpheme]) -> str:
    if not after or after[0].tag.startswith("補助記号"):
        return "before punctuation"
    word = after[0]
    if word.tag.startswith(("名詞", "接尾辞")):
        return "" if word.surface.isdigit() else "before a noun"
    return "before a verb or the like" if word.is_content else f"before {word.surface}"


def _what_precedes(before: Sequence[Morpheme]) -> str:
    if not before or before[-1].tag.startswith("補助記号") and before[-1].surface != ":":
        return "starts a clause"
    last = before[-1]
    nouns = before[-3:-1] if last.surface in ("の", ":") else before[-1:]
    if any("role" in _kinds(word) and not word.tag.startswith("代名詞") for word in nouns):
        return "after a role"
    if last.tag.startswith(("連体詞", "形容詞")) or last.surface == "な":
        return "after a modifier"
    if last.surface == "の" or last.tag.startswith(("動詞", "助動詞")):
        return "after の" if last.surface == "の" else "after a verb"
    is_noun = last.tag.startswith(("名詞", "接頭辞")) and "副詞可能" not in last.tag
    return "after a noun" if is_noun and "助数詞" not in last.tag else ""


def _context_evidence(
    words: Sequence[Morpheme], own_kinds: set[str], where: str
) -> Iterator[tuple[str, float]]:
    """The features of context words that suggest the name or an ordinary word, nearest first."""
    amount = 1.0
    for word in words:
        kinds = _kinds(word)
        is_own, is_other = bool(kinds & own_kinds), bool(kinds & _ORDINARY_KINDS - own_kinds)
        yield f"name context {where}", amount * is_own
        yield f"ordinary context {where}", amount * is_other
        amount *= _DECAY if is_own or is_other else 1


def _kinds(word: Morpheme) -> set[str]:
    is_auxiliary = "非自立" in word.tag and word.lemma == "居る"
    is_content = word.tag.startswith(_CONTENT) and not is_auxiliary
    return _kinds_by_lemma().get(word.lemma, set()) if is_content else set()


@functools.cache
def _kinds_by_lemma() -> dict[str, set[str]]:
    """For each lemma, the kinds of thing near which it typically occurs."""
    kinds: dict[str, set[str]] = {}
    for row in read_lexicon("word_contexts.tsv"):
        for word in row["words"].split():
            kinds.setdefault(analyse(word)[0].lemma, set()).add(row["kind"])
    return kinds
