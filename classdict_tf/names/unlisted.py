"""Guessing the names of a sentence that nobody listed: where they are, and their English.

A guess's confidence is the probability that a translator would write that very English. It comes
from a logistic regression, whose weights scripts/learn_confidence.py writes.
"""

import functools
import math
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from classdict_tf.lexicon import read_lexicon
from classdict_tf.lexicon.kinds import kinds
from classdict_tf.names.gazetteer import open_gazetteer
from classdict_tf.names.known import FOREIGN, PLACE_TYPES, Written, read_name
from classdict_tf.names.lookalikes import (
    is_description,
    is_everyday_word,
    is_mistaken_for_a_person,
    is_part_of_word,
)
from classdict_tf.names.parts import parts_of
from classdict_tf.names.runs import EDGES
from classdict_tf.names.spotting import Spotted, spot
from classdict_tf.names.vocabulary import is_ordinary
from classdict_tf.names.writing import Writer
from classdict_tf.text.families import PLACES, VENUES
from classdict_tf.text.japanese import JAPANESE, KATAKANA, PERSON, Morpheme
from classdict_tf.text.spans import Span

# A guess with less confidence is no better than whatever an engine makes of the words. If they
# are surely a name, even a rough guess is better than an English that has no trace of it.
_LIKELY, _LIKELY_IF_SURELY_A_NAME = 0.3, 0.08
_ORDINARY_SOURCES = frozenset(
    {
        "loanword",
        "cue",
        "Latin",
        "ordinary, read",
        "ordinary, translated",
        "not a noun",
        "name part",
    }
)
_COMMON_KINDS = frozenset(
    ["", *"country town surname given_name foreign_given_name foreign_surname full_name".split()]
)
_NOT_READ = frozenset({"ordinary, translated", "not a noun"})
_ROUGH_SOURCES = _NOT_READ | {"ordinary, read"}
_QUOTED = re.compile("「」|『』|〈〉|《》|“”")
_BRAND = re.compile(f"[A-Z][a-z]+![{KATAKANA}]{{2,8}}")  # Yahoo!ニュース
SELDOM_A_NAME = "seldom a name: "  # In the weights, before a spelling such as ヒューズ.
_IF_USUAL = 0.7  # The corpora that the weights come from have few of the usual names.
_IF_CUT_SHORT = 0.35
_IF_TOLD = 0.9  # The confidence in a reading or a spelling that the text gives.
_READING = re.compile(r" ?[(〔\[《]([ぁ-ゖ]{2,12}(?:[ ・][ぁ-ゖ]{1,12})?)[)〕\]》、]")
_LATIN_SPELLING = re.compile(r" ?\(([A-Z][A-Za-zÀ-ɏ.'& -]{1,60})\)")
_HIRAGANA, _KATAKANA = re.compile("[ぁ-ゖ]+"), re.compile(f"[{KATAKANA}・=]+")


class Guess(NamedTuple):
    span: Span
    english: str
    kind: str  # One of kinds.tsv, or empty if nothing tells.
    form: str
    confidence: float
    is_titled: bool  # A title such as さん follows.
    is_told: bool = False  # The text itself gives its reading or its spelling.


class Guesser:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer

    def guesses(self, text: str, is_free: Callable[[Guess], bool] = bool) -> list[Guess]:
        """For a folded sentence, in order. A name that is doubtful, or whose place is not free,
        gives way to the names inside it.
        """
        found: list[Guess] = []
        for spotted in spot(text, self.writer.gazetteer):
            reading = found and _READING.match(text, found[-1].span.end)
            if reading and spotted.span.start < reading.end():
                continue
            if (whole := self._if_likely(text, spotted)) and is_free(whole):
                found.append(whole)
                continue
            end = spotted.span.start
            for part in parts_of(spotted, text, self.writer.gazetteer):
                guess = self._if_likely(text, part) if part.span.start >= end else None
                if guess and is_free(guess):
                    found.append(guess)
                    end = part.span.end
        return found

    def _if_likely(self, text: str, spotted: Spotted) -> Guess | None:
        if not (written := self.written(text, spotted)):
            return None
        if not EDGES["offensive"].isdisjoint(written.english.lower().split()):
            return None
        is_brand = bool(_BRAND.fullmatch(spotted.span.of(text)))
        is_quoted = _is_quoted(text, spotted.span)
        if _ORDINARY_SOURCES.issuperset(written.sources) and not (is_quoted or is_brand):
            return None  # An engine translates スマホアプリ as well as we can, name or not.
        guess = self._guess(text, spotted, written)
        if spotted.is_titled or is_brand:
            return guess
        gazetteer = self.writer.gazetteer
        if is_part_of_word(text, spotted, written.english, gazetteer):
            return None
        if written.sources == ("usual",):
            return guess._replace(confidence=max(guess.confidence, _IF_USUAL))
        if is_everyday_word(text, spotted, gazetteer):
            return None
        if not (is_quoted or guess.is_told):
            is_mistaken = is_mistaken_for_a_person(text, spotted, written, gazetteer)
            if is_mistaken or is_description(spotted, written):
                return None
        is_marked = is_quoted and written.kind and _NOT_READ.isdisjoint(written.sources)
        if is_marked and kinds()[written.kind].family in (PLACES, VENUES):
            return guess  # Such a name is read aloud, whatever its words mean.
        is_borrowed = is_quoted and set(written.sources) == {"loanword"}
        is_sure = is_marked or is_borrowed or _is_surely_a_name(spotted, written)
        needed = _LIKELY_IF_SURELY_A_NAME if is_sure else _LIKELY
        return guess if guess.confidence >= needed else None

    def _guess(self, text: str, spotted: Spotted, written: Written) -> Guess:
        log_odds = sum(_weights().get(sign, 0.0) for sign in self.signs(text, spotted, written))
        if not spotted.is_titled:
            log_odds += _weights().get(f"{SELDOM_A_NAME}{spotted.span.of(text)}", 0.0)
        confidence = 1 / (1 + math.exp(-log_odds))
        if _may_be_cut_short(spotted, written):
            confidence = min(confidence, _IF_CUT_SHORT)
        guess = Guess(
            spotted.span, written.english, written.kind, written.form, confidence, spotted.is_titled
        )
        if told := self._as_told(text, spotted.span, written):
            return guess._replace(english=told, confidence=max(confidence, _IF_TOLD), is_told=True)
        return guess

    def written(self, text: str, spotted: Spotted) -> Written | None:
        """None if the name needs no guess, as one in Latin letters does not, or cannot be read."""
        ja = spotted.span.of(text)
        # A 町 inside a city is no town, and English keeps its -cho or -machi.
        is_quarter = ja.endswith("町") and text.endswith(("市", "区"), 0, spotted.span.start)
        if is_quarter and (quarter := read_name(self.writer.gazetteer, ja, "", PLACE_TYPES)):
            return quarter
        # With no title, a surname that an airport is named after is more likely the place.
        is_surname = [word.tag for word in spotted.words] == [f"{PERSON}-姓"]
        airport = f"{ja}空港"
        if is_surname and not spotted.is_titled and self.writer.gazetteer.has(airport):
            return read_name(self.writer.gazetteer, ja, "", PLACE_TYPES, airport)
        is_japanese = JAPANESE.search(ja)
        return self.writer.write(ja, spotted.words, spotted.is_titled) if is_japanese else None

    def signs(self, text: str, spotted: Spotted, written: Written) -> Iterator[str]:
        """What the confidence is worked out from. A sign may come several times."""
        ja, words = spotted.span.of(text), spotted.words
        yield "any name"
        yield from written.sources
        yield f"pieces: {min(len(written.sources), 4)}, {_script(ja)}"
        yield f"kind: {written.kind}" if written.kind in _COMMON_KINDS else "kind: another"
        yield f"tags: {_tags(words)}"
        yield f"characters: {_script(ja)}, {min(len(ja), 4)}"
        senses = self.writer.gazetteer.words(ja)
        if spotted.is_titled:
            yield "before a title"
        elif is_ordinary(ja, self.writer.gazetteer):
            yield "also a common word" if senses[0].is_common else "also a rare word"
        if written.kind == "full_name" and not spotted.is_titled and _tags(words) != "proper":
            yield "a full name that nothing marks"
        if spotted.is_part:
            yield "part of a longer name"
        elif spotted.is_in_compound:
            yield "in a compound"
        if _is_quoted(text, spotted.span):
            yield "in quotation marks"

    def _as_told(self, text: str, span: Span, written: Written) -> str:
        """What brackets after the name give: 東海林（しょうじ）, ビーズリー（Beasley）."""
        ja = span.of(text)
        if FOREIGN.fullmatch(ja):
            latin = _LATIN_SPELLING.match(text, span.end)
            return latin[1] if latin and not latin[1].isupper() else ""
        reading = _READING.match(text, span.end)
        is_kanji = reading and not _HIRAGANA.fullmatch(ja)
        return self.writer.read_as(ja, written, reading[1]) if reading and is_kanji else ""


@functools.lru_cache(maxsize=8)
def open_guesser(gazetteer: Path | None = None, name_order: str = "given_first") -> Guesser:
    """The guesser for these settings, which the whole process shares."""
    return Guesser(Writer(open_gazetteer(gazetteer), name_order))


@functools.cache
def _weights() -> dict[str, float]:
    return {row["sign"]: float(row["weight"]) for row in read_lexicon("guess_weights.tsv")}


def _may_be_cut_short(spotted: Spotted, written: Written) -> bool:
    """The news adds one kanji of a given name to tell two players apart: 鈴木将 for 鈴木将平."""
    is_pieced = written.kind == "full_name" and len(written.sources) == len(spotted.words) == 2
    return is_pieced and len(spotted.words[1].surface) == 1 and not spotted.is_titled


def _is_quoted(text: str, span: Span) -> bool:
    before, after = text[max(span.start - 2, 0) : span.start], text[span.end : span.end + 2]
    return bool(_QUOTED.fullmatch(before.rstrip()[-1:] + after.lstrip()[:1]))


def _is_surely_a_name(spotted: Spotted, written: Written) -> bool:
    if written.kind == "foreign_full_name" or "legal form" in written.sources:
        return True
    if _tags(spotted.words) == "common" or not _ROUGH_SOURCES.isdisjoint(written.sources):
        return False
    if spotted.is_in_compound:  # Only a plain place: 多摩川 in 多摩川河川敷.
        return written.kind == "nature" and written.sources == ("clear reading", "cue")
    # It has a proper noun and a cue, or it is unknown katakana that spells an English word.
    return bool(written.kind and len(spotted.words) > 1) or written.sources == ("sure spelling",)


def _tags(words: Sequence[Morpheme]) -> str:
    if all(word.is_proper and word.reading for word in words):
        return "proper"
    if any(word.is_proper and word.reading for word in words):
        return "partly proper"
    return "common" if all(word.reading for word in words) else "unknown"


def _script(ja: str) -> str:
    if _HIRAGANA.fullmatch(ja):
        return "hiragana"
    return "katakana" if _KATAKANA.fullmatch(ja) else "kanji"
