"""Whether an entry applies where its spelling occurs. Every such decision is made here."""

import enum
import re
from collections.abc import Sequence
from typing import NamedTuple

from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.ordinary_words import is_ambiguous, is_common_word, name_evidence
from classdict_tf.text.amounts import counter_after
from classdict_tf.text.japanese import KANJI, analyse
from classdict_tf.text.matching import Words
from classdict_tf.text.name_words import HEAD, HONORIFIC, PERSONAL_SUFFIX
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span

_ESTABLISHED_SENTENCES = 20  # A corpus with so many has taught the engine its own wording.
_DISPUTED_LOG_ODDS = 0.5  # That a sentence must give for a name which the corpus disputes.
_KANJI_PAIR = re.compile(f"[{KANJI}]{{2}}")
_YEAR = re.compile(r"(?:\s*\(.*?\))?(?:[\d元一二三四五六七八九十]+年|年間|時代)")
_NUMBER = re.compile(r"[\d,.〇一二三四五六七八九十百千万億]+")
_KANA = re.compile("[ぁ-ゖ]+")
_PARTICLE = re.compile("[はがものにをとへ](?![ぁ-ゖ])|です|から(?![ぁ-ゖ])")


class Reason(enum.StrEnum):
    """Why an entry was passed over."""

    SWITCHED_OFF = "it is switched off"
    PROTECTED = "it is inside a number, a code or an address"
    PART_OF_WORD = "it is part of another word"
    LONGER_ENTRY = "a longer or more exact entry applies there"
    OTHER_ENTRY = "another entry of this spelling fits the sentence better"
    NATIONALITY = "it is part of a nationality or a language that the corpus has"
    NUMBER = "it is a number there"
    ERA = "it names an era there"
    ORDINARY_WORD = "it is an ordinary word there"
    COMMON_WORD = "it is a verb or a common word, which `classdict word_train` teaches"
    COMPOUND = "the engine has learnt the compound that it is in"
    CORPUS = "the corpus mostly translates it in other ways"


# After any other reason, no shorter entry is tried in the same place.
LEAVES_PLACE_OPEN = (Reason.SWITCHED_OFF, Reason.PROTECTED, Reason.PART_OF_WORD, Reason.COMMON_WORD)


class Occurrence(NamedTuple):
    words: Words
    span: Span  # In `words.text`.
    is_protected: bool  # It cuts into a protected span.
    neighbours: Sequence[Span]  # Where the dictionary's spellings occur in the sentence.


def reason_to_pass_over(
    entry: Entry, family: str, at: Occurrence, engine_saw_corpus: bool
) -> Reason | None:
    """None if the entry applies. `family` is that of its class."""
    words, span = at.words, at.span
    if not entry.is_enabled:
        return Reason.SWITCHED_OFF
    if at.is_protected:
        return Reason.PROTECTED
    if words.cuts_a_word(span) and not _is_set_apart(at):
        return Reason.PART_OF_WORD
    is_listed_person = family == "person" and not entry.is_extracted
    is_titled = (PERSONAL_SUFFIX if is_listed_person else HONORIFIC).match(words.text, span.end)
    if entry.is_forced or is_titled:
        return None
    if is_refused(entry):
        return Reason.COMMON_WORD
    if words.derives_a_word(span) and (
        entry.is_familiar or entry.is_extracted or entry.en.islower()
    ):
        return Reason.NATIONALITY
    if _is_number(at):
        return Reason.NUMBER
    # A corpus speaks for the engine that it trained, and for the entries that came out of it.
    corpus_counts = engine_saw_corpus or entry.is_extracted
    is_disputed = corpus_counts and entry.is_disputed
    if _YEAR.match(words.text, span.end) and (is_disputed or _is_named_after_era(entry, family)):
        return Reason.ERA
    if engine_saw_corpus and entry.is_familiar and _is_in_compound(at):
        return Reason.COMPOUND
    if is_disputed and _gives_way(entry, family, at):
        return Reason.CORPUS
    if corpus_counts and entry.is_usual:
        return None
    return Reason.ORDINARY_WORD if _is_ordinary_word(entry, family, at) else None


def is_refused(entry: Entry) -> bool:
    """Whether the row belongs in a word model, and not in the dictionary."""
    return not entry.is_forced and is_common_word(normalise(entry.ja), entry.en)


def _is_set_apart(at: Occurrence) -> bool:
    """MeCab often joins a name that it lacks to a neighbour: み, おが for みおが."""
    text, (start, end) = at.words.text, at.span
    starts = any(other.end == start for other in at.neighbours)
    ends = any(other.start == end for other in at.neighbours)
    is_titled = any(o.start == end and HONORIFIC.match(text, o.end) for o in at.neighbours)
    if is_titled or (end - start > 1 and (starts or ends)):  # A full name, listed as two rows.
        return (starts or start in at.words.edges) and (ends or end in at.words.edges)
    if not (start in at.words.edges and at.words.can_cut(start, -1)):
        return False
    is_kana = _KANA.fullmatch(text, start, end) and not _KANA.match(text[start - 1 : start])
    return bool(PERSONAL_SUFFIX.match(text, end) or (is_kana and _PARTICLE.match(text, end)))


def _is_number(at: Occurrence) -> bool:
    """As 九十九 in 九十九歳, and 五条 in 第五条."""
    text, (start, end) = at.words.text, at.span
    if not (number := _NUMBER.match(text, start, end)):
        return False
    if text[start - 1 : start] == "第" or _NUMBER.match(text[start - 1 : start]):
        return True
    following = at.words.after(at.span)[:1]
    is_counted = counter_after(text, end) or any("助数詞" in word.tag for word in following)
    return number.end() == end and bool(is_counted) and not HEAD.match(text, end)


def _is_named_after_era(entry: Entry, family: str) -> bool:
    """Whether the English says more than the era's name, as "Meiji Co." does."""
    is_era = re.search(r"(?i)\b(era|period)\b", entry.en)
    return family != "person" and " " in entry.en and not (is_era or entry.is_extracted)


def _is_in_compound(at: Occurrence) -> bool:
    """As 大将軍 in 征夷大将軍."""
    return any(_KANJI_PAIR.match(at.words.text, edge - 1) for edge in at.span if edge)


def _gives_way(entry: Entry, family: str, at: Occurrence) -> bool:
    """A disputed entry still applies if a person listed it, and it is plainly a name."""
    sentences, share, word_share = entry.corpus
    only_rewords = sentences >= _ESTABLISHED_SENTENCES and share < 0.5 <= word_share  # "Edo era"
    if entry.is_extracted or entry.en.islower() or (only_rewords and not entry.is_edited):
        return True
    if is_ambiguous(at.span.of(at.words.text), entry.en, family == "person"):
        # The corpus only confirms that there is an ordinary word, so the sentence still decides.
        return name_evidence(at.words, at.span, family, at.neighbours) <= _DISPUTED_LOG_ODDS
    return not any(word.is_proper or not word.reading for word in at.words.within(at.span))


def _is_phrase(written: str, entry: Entry) -> bool:
    """Whether a variant has a particle that the entry lacks: 山の内 may be "in the mountains"."""
    return any(particle in written and particle not in entry.ja for particle in "のが") and not any(
        word.is_proper for word in analyse(written)
    )


def _is_ordinary_word(entry: Entry, family: str, at: Occurrence) -> bool:
    written = at.span.of(at.words.text)
    is_variant = len(written) != len(normalise(entry.ja))  # コピー for the entry コピ.
    if _is_phrase(written, entry) or is_ambiguous(
        written, entry.en, family == "person" or is_variant
    ):
        return name_evidence(at.words, at.span, family, at.neighbours) <= 0
    # A term applies wherever it is a noun: のみ is a chisel, but more often a particle.
    return entry.en.islower() and not at.words.may_be_noun(at.span)
