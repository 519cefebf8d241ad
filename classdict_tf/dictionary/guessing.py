"""Entries for the names that the dictionary lacks, made up as a document is read."""

import re
from collections.abc import Sequence

from classdict_tf.dictionary.compounds import is_in_unrelated_compound
from classdict_tf.dictionary.entries import Entry, Mention
from classdict_tf.dictionary.lookup import Found
from classdict_tf.dictionary.policy import Occurrence, is_ordinary_word
from classdict_tf.lexicon.kinds import kinds
from classdict_tf.names.gazetteer import open_gazetteer
from classdict_tf.names.known import USUAL
from classdict_tf.names.plausible import variants_of
from classdict_tf.names.unlisted import Guess, open_guesser
from classdict_tf.names.vocabulary import is_known
from classdict_tf.settings.naming import Naming
from classdict_tf.text.families import DEFAULT_FAMILIES, PEOPLE
from classdict_tf.text.japanese import analyse
from classdict_tf.text.matching import Words
from classdict_tf.text.name_words import HONORIFIC
from classdict_tf.text.normalising import fold_with_offsets, normalise
from classdict_tf.text.quantities.amounts import KANJI_NUMERALS
from classdict_tf.text.sounds import spelling
from classdict_tf.text.spans import Span

_MARK_IN_A_NAME = re.compile("[A-Za-z][!！][ァ-ヺ]")
_REMEMBERED = 10_000  # Names, for a document with no end, such as a stream of chat.
_ROUGH = 0.3  # A guess with less confidence is more often wrong in some word than right.
_PRIOR = -1.0  # An unlisted homonym needs this much more evidence than a listed one.
_UNKNOWN_KIND = "company"  # Most names that nothing tells about are those of firms and brands.


class UnlistedNames:
    """Finds them in the sentences of one document. A name keeps the English that it first got."""

    def __init__(self, naming: Naming = Naming()) -> None:
        self._guesser = open_guesser(naming.gazetteer, naming.name_order)
        self._entries: dict[tuple[str, bool], Entry] = {}
        self._full_names: dict[str, Entry] = {}  # By each start and each end of their spelling.

    def spellings(self, text: str) -> list[Span]:
        """The names that matter in cutting a line into sentences. The document remembers none.

        They are those before さん or the like, and those with a mark such as ! in them.
        """
        if not (HONORIFIC.search(text) or _MARK_IN_A_NAME.search(text)):
            return []
        folded, offsets = fold_with_offsets(text)
        return [
            _given(span, offsets)
            for span in (guess.span for guess in self._guesser.guesses(folded))
            if HONORIFIC.match(folded, span.end) or "!" in span.of(folded)
        ]

    def find(
        self, text: str, listed: Found = Found(), protected: Sequence[Span] = ()
    ) -> list[Mention]:
        """The names in a sentence that the dictionary does not speak for, in order.

        A name may take in a `protected` span only if its English keeps that as it is, or if that is
        the kanji numeral of a known or titled name, as in 三千院 and 三百田さん.
        """
        folded, offsets = fold_with_offsets(text)

        def is_free(guess: Guess) -> bool:
            span = _given(guess.span, offsets)
            inside = [other for other in protected if span.overlaps(other)]
            is_kept = all(
                span.covers(at) and _may_take_in(guess, span.of(text), at.of(text)) for at in inside
            )
            is_whole = normalise(span.of(text)) == guess.span.of(folded)  # It does not cut ㍿.
            is_taken = any(map(span.overlaps, listed.taken))
            return is_kept and is_whole and not is_taken and not _is_head_count(guess, folded)

        if not (guesses := self._guesser.guesses(folded, is_free)):
            return []
        words, spans = Words(folded), [guess.span for guess in guesses]
        return [
            Mention(_given(guess.span, offsets), self._entry(guess.span.of(folded), guess))
            for guess in guesses
            if guess.is_titled or not _is_ordinary_word(guess, words, spans)
        ]

    def _entry(self, ja: str, guess: Guess) -> Entry:
        kind = kinds()[guess.kind or _UNKNOWN_KIND]
        is_person = kind.family == PEOPLE
        if (earlier := self._entries.get((ja, is_person))) and not guess.is_told:
            return earlier
        # An ordinary last word may be put in many ways: Japanese cuisine, or Japanese food.
        is_rough = guess.confidence < _ROUGH or guess.english.rpartition(" ")[2].islower()
        variants = variants_of(self._guesser.writer.gazetteer, ja, guess.english, is_rough)
        english = guess.english
        if guess.is_told:
            variants = frozenset()
        elif is_person and (full_name := self._full_names.get(ja)):
            parts = full_name.en.split()
            english = next((part for part in parts if spelling(part) in variants), english)
        entry = Entry(
            ja,
            english,
            kind.default_class,
            guess.form,
            is_listed=False,
            kind=kind.name,
            certainty=guess.confidence,
            variants=variants,
        )
        if len(self._entries) == _REMEMBERED:
            self._entries.clear()
            self._full_names.clear()
        self._entries[ja, is_person] = entry
        if kind.name.endswith("full_name"):
            for cut in range(1, len(ja)):
                self._full_names[ja[:cut]] = self._full_names[ja[cut:]] = entry
        return entry


def default_class(ja: str) -> tuple[str, str]:
    """A name's class among the default ones, and its form, where there is no classifier."""
    ja = normalise(ja)
    written = open_guesser().writer.write(ja, tuple(analyse(ja)))
    if not (written and written.kind):
        return "other", ""
    return kinds()[written.kind].default_class, written.form


def _may_take_in(guess: Guess, ja: str, protected: str) -> bool:
    if protected.strip(KANJI_NUMERALS):
        return protected in guess.english
    gazetteer = open_gazetteer()
    return is_known(ja, gazetteer) or (guess.is_titled and ja != protected and gazetteer.has(ja))


def _is_head_count(guess: Guess, text: str) -> bool:
    """十三選手 is thirteen players, though 十三さん is a person."""
    is_numeral = not guess.span.of(text).strip(KANJI_NUMERALS)
    return is_numeral and guess.is_titled and not HONORIFIC.match(text, guess.span.end)


def _is_ordinary_word(guess: Guess, words: Words, neighbours: Sequence[Span]) -> bool:
    entry = Entry(guess.span.of(words.text), guess.english, "")
    if entry.ja in USUAL and not open_gazetteer().words(entry.ja):
        return False  # MeCab cuts にじさんじ into ordinary words, but they make no phrase.
    if is_in_unrelated_compound(guess.english, words, guess.span):
        return True
    family = DEFAULT_FAMILIES[kinds()[guess.kind or _UNKNOWN_KIND].default_class]
    return is_ordinary_word(entry, family, Occurrence(words, guess.span, False, neighbours, _PRIOR))


def _given(span: Span, offsets: Sequence[int]) -> Span:
    return Span(offsets[span.start], offsets[span.end])
