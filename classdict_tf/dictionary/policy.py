"""Whether an entry applies where its spelling occurs. Every such decision is made here."""

import enum
import re
from collections.abc import Sequence
from typing import NamedTuple

from classdict_tf.dictionary.compounds import is_in_unrelated_compound
from classdict_tf.dictionary.entries import MAJORITY, Entry
from classdict_tf.dictionary.ordinary_words import (
    Meaning,
    is_common_word,
    meaning_of,
    name_evidence,
)
from classdict_tf.names.gazetteer import open_gazetteer
from classdict_tf.names.vocabulary import is_titled_word
from classdict_tf.text.families import PEOPLE, THINGS
from classdict_tf.text.japanese import KANJI, PERSON, readings
from classdict_tf.text.matching import Words
from classdict_tf.text.name_words import HEAD, HONORIFIC, PERSONAL_SUFFIX
from classdict_tf.text.normalising import normalise
from classdict_tf.text.quantities.units import counter_after
from classdict_tf.text.spans import Span

# With this many sentences, an engine trained on the corpus has learnt its own wording of a name.
_ESTABLISHED_SENTENCES = 20
# If the corpus mostly translates a spelling differently, the sentence must favour the name by this
# much. Otherwise any log-odds above 0 are enough.
_DISPUTED_LOG_ODDS = 0.5
# The log-odds that a short list's term is wanted. A list of over 12,000 rows is a lexicon, whose
# rows for common words are no better than the engine's own choice.
_TERM_LOG_ODDS = 2.5
_WORDS_PER_CHARACTER, _LONGEST_TERM = 1.5, 4  # English with more words than both is a definition.
_KANJI_PAIR = re.compile(f"[{KANJI}]{{2}}")
_YEAR = re.compile(r"(?:\s*\(.*?\))?(?:[\d元一二三四五六七八九十]+年|年間|時代)")
_NUMBER = re.compile(r"[\d,.〇一二三四五六七八九十百千万億]+")
_AFTER_AMOUNT = re.compile("しか(?:[なあ]|残)|ずつ|以上|未満|あ[りるっ]")
_KANA = re.compile("[ぁ-ゖ]+")
_PARTICLE = re.compile("[はがものにをとへ](?![ぁ-ゖ])|です|から(?![ぁ-ゖ])")


class Reason(enum.StrEnum):
    """Why an entry was passed over."""

    SWITCHED_OFF = "it is switched off"
    PENDING = "its English is only a suggestion; to accept it, clear pending under enabled"
    PROTECTED = "it is inside a number, a code or an address"
    PART_OF_WORD = "it is part of another word"
    LONGER_ENTRY = "a longer or more exact entry applies there"
    OTHER_ENTRY = "another entry of this spelling fits the sentence better"
    NATIONALITY = "it is part of a nationality or a language that the corpus has"
    NUMBER = "it is a number there"
    ERA = "it names an era there"
    ORDINARY_WORD = "it is an ordinary word there"
    COMMON_WORD = "it is a verb or a common word, which `classdict word_train` teaches"
    DEFINITION = "its English is a definition"
    PERSON = "it is a person's name there"
    COMPOUND = "the engine has learnt the compound that it is in"
    OTHER_MEANING = "it is part of a compound that means something else"
    CORPUS = "the corpus mostly translates it in other ways"


# After one of these reasons, a shorter entry may still apply in the same place.
LEAVES_PLACE_OPEN = (
    Reason.SWITCHED_OFF,
    Reason.PENDING,
    Reason.PROTECTED,
    Reason.PART_OF_WORD,
    Reason.COMMON_WORD,
    Reason.DEFINITION,
    Reason.OTHER_MEANING,
)
# After one of these, no English is guessed for the place either.
RULES_OUT_A_GUESS = (
    Reason.SWITCHED_OFF,
    Reason.ORDINARY_WORD,
    Reason.NUMBER,
    Reason.ERA,
    Reason.CORPUS,
)


class Occurrence(NamedTuple):
    """A place in a sentence where an entry's spelling occurs."""

    words: Words
    span: Span  # In `words.text`.
    is_protected: bool  # It cuts into a protected span.
    neighbours: Sequence[Span]  # Where the dictionary's spellings occur in the sentence.
    prior: float = 0.0  # The list's `prior_log_odds`.


def reason_to_pass_over(
    entry: Entry, family: str, at: Occurrence, engine_saw_corpus: bool
) -> Reason | None:
    """Returns None if the entry applies. `family` is the family of its class, such as person."""
    words, span = at.words, at.span
    if not entry.is_enabled:
        return Reason.PENDING if entry.is_pending else Reason.SWITCHED_OFF
    if at.is_protected:
        return Reason.PROTECTED
    if words.cuts_a_word(span) and not _is_tokenising_error(at):
        return Reason.PART_OF_WORD
    is_listed_person = family == PEOPLE and not entry.is_extracted
    title = (PERSONAL_SUFFIX if is_listed_person else HONORIFIC).match(words.text, span.end)
    if entry.is_forced:
        return None
    if is_definition(entry):
        return Reason.DEFINITION
    if title and not is_titled_word(words.text[span.start : title.end()], open_gazetteer()):
        return Reason.PERSON if _is_a_persons_name(entry, family, at) else None
    return _reason_in_the_words(entry, family, at, engine_saw_corpus)


def _reason_in_the_words(
    entry: Entry, family: str, at: Occurrence, engine_saw_corpus: bool
) -> Reason | None:
    words, span = at.words, at.span
    if is_refused(entry):
        return Reason.COMMON_WORD
    if words.derives_a_word(span) and (
        entry.is_familiar or entry.is_extracted or entry.en.islower()
    ):
        return Reason.NATIONALITY
    if _is_number(at):
        return Reason.NUMBER
    if is_in_unrelated_compound(entry.en, words, span):
        return Reason.OTHER_MEANING
    # The corpus is evidence only for an engine that was trained on it, or an entry found in it.
    trusts_corpus = engine_saw_corpus or entry.is_extracted
    is_disputed = trusts_corpus and entry.is_disputed
    if _YEAR.match(words.text, span.end) and (is_disputed or _is_named_after_era(entry, family)):
        return Reason.ERA
    if engine_saw_corpus and entry.is_familiar and _is_in_compound(at):
        return Reason.COMPOUND
    if is_disputed and _yields_to_corpus(entry, family, at):
        return Reason.CORPUS
    if trusts_corpus and entry.is_usual:
        return None
    return Reason.ORDINARY_WORD if is_ordinary_word(entry, family, at) else None


def is_refused(entry: Entry) -> bool:
    """Whether the entry is a verb or a common word, which belongs in a word model instead."""
    return not entry.is_forced and is_common_word(normalise(entry.ja), entry.en)


def is_definition(entry: Entry) -> bool:
    """Whether the English explains the word, and so cannot stand in a sentence."""
    words = entry.en.split()
    is_long = len(words) > max(_LONGEST_TERM, _WORDS_PER_CHARACTER * len(entry.ja))
    is_prose = 2 * sum(word.islower() for word in words) > len(words)
    return is_long and is_prose and not entry.is_forced


def _is_tokenising_error(at: Occurrence) -> bool:
    """Whether a match that cuts through one of MeCab's words is a name all the same.

    MeCab often joins part of an unknown name to its neighbour: it splits みおが into み and おが.
    """
    text, (start, end) = at.words.text, at.span
    starts = any(other.end == start for other in at.neighbours)
    ends = any(other.start == end for other in at.neighbours)
    is_titled = any(o.start == end and HONORIFIC.match(text, o.end) for o in at.neighbours)
    # A full name whose parts are listed as two entries.
    if is_titled or (end - start > 1 and (starts or ends)):
        return (starts or start in at.words.edges) and (ends or end in at.words.edges)
    if not (start in at.words.edges and at.words.can_cut(start, -1)):
        return False
    is_kana = _KANA.fullmatch(text, start, end) and not _KANA.match(text[start - 1 : start])
    return bool(PERSONAL_SUFFIX.match(text, end) or (is_kana and _PARTICLE.match(text, end)))


def _is_number(at: Occurrence) -> bool:
    """Whether the spelling is used as a number, like 九十九 in 九十九歳 or 五条 in 第五条."""
    text, (start, end) = at.words.text, at.span
    if not (number := _NUMBER.match(text, start, end)):
        return False
    if text[start - 1 : start] == "第" or _NUMBER.match(text[start - 1 : start]):
        return True
    if number.end() == end - 1 and _AFTER_AMOUNT.match(text, end):  # 八戸しかない
        return any("助数詞" in word.tag or "接尾辞" in word.tag for word in readings(text[end - 1]))
    following = at.words.after(at.span)[:1]
    is_counted = counter_after(text, end) or any("助数詞" in word.tag for word in following)
    return number.end() == end and bool(is_counted) and not HEAD.match(text, end)


def _is_named_after_era(entry: Entry, family: str) -> bool:
    """Whether the English says more than the era's name, as "Meiji Co." does."""
    is_era = re.search(r"(?i)\b(era|period)\b", entry.en)
    return family != PEOPLE and " " in entry.en and not (is_era or entry.is_extracted)


def _is_in_compound(at: Occurrence) -> bool:
    """Whether the spelling is inside a run of kanji, like 大将軍 in 征夷大将軍."""
    return any(_KANJI_PAIR.match(at.words.text, edge - 1) for edge in at.span if edge)


def _yields_to_corpus(entry: Entry, family: str, at: Occurrence) -> bool:
    """Whether a disputed entry is passed over. It stays if it was listed and is clearly a name."""
    sentences, share, word_share = entry.corpus
    # The corpus has the same name in other words, such as "Edo era" for "Edo period".
    only_rewords = sentences >= _ESTABLISHED_SENTENCES and share < MAJORITY <= word_share
    if entry.is_extracted or entry.en.islower() or (only_rewords and not entry.is_edited):
        return True
    if meaning_of(at.span.of(at.words.text), entry.en, family) is Meaning.HOMONYM:
        # The corpus only shows that an ordinary word exists too, so the sentence decides.
        return is_ordinary_word(entry, family, at, _DISPUTED_LOG_ODDS)
    return not any(word.is_proper or not word.reading for word in at.words.within(at.span))


def _is_a_persons_name(entry: Entry, family: str, at: Occurrence) -> bool:
    """Whether さん shows a person, where the entry is a thing of that name: the Nozomi, a train."""
    is_given_name = any(word.tag == f"{PERSON}-名" for word in readings(normalise(entry.ja)))
    return family == THINGS and " " in entry.en and is_given_name


def is_ordinary_word(entry: Entry, family: str, at: Occurrence, more_needed: float = 0.0) -> bool:
    """Whether the spelling more likely means an ordinary word here than what the entry says."""
    written = at.span.of(at.words.text)
    # A lower-case term applies only where it is a noun: のみ is a chisel, but more often a
    # particle.
    if entry.en.islower() and not at.words.may_be_noun(at.span):
        return True
    meaning = meaning_of(written, entry.en, family, len(written) != len(normalise(entry.ja)))
    if meaning is Meaning.ONLY:
        return False
    evidence = _TERM_LOG_ODDS
    if meaning is Meaning.HOMONYM:
        evidence = name_evidence(at.words, at.span, family, at.neighbours)
    return at.prior + evidence <= more_needed
