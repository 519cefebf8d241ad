"""A name with the words that belong to it: the rest of a full name, a reading, a head, a title.

A head is a word that says what kind of thing is named, such as 駅 (station).
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from classdict_tf.dictionary.entries import Entry, Mention
from classdict_tf.text.english import without_article
from classdict_tf.text.families import PEOPLE
from classdict_tf.text.japanese import KATAKANA
from classdict_tf.text.matching import Words
from classdict_tf.text.name_words import (
    ADJECTIVES,
    DERIVING_SUFFIXES,
    HEAD,
    HEAD_AFTER_NAME,
    HEADS,
    PERSONAL_SUFFIX,
    SUFFIXES,
    TITLE_OF_FORM,
    TITLES,
)
from classdict_tf.text.normalising import fold, normalise
from classdict_tf.text.sounds import is_reading
from classdict_tf.text.spans import Span
from classdict_tf.translation.strategy import Strategy

_READING = re.compile(rf"\s*[(（〔［《]([ぁ-ゖ{KATAKANA}・\s]+)[)）〕］》]")
_FOREIGN = re.compile(f"[{KATAKANA}ｦ-ﾟA-Za-z]+")
_GAP_IN_NAME = re.compile(r"\s?")
_GAP_IN_FOREIGN_NAME = re.compile(r"[\s・･=＝]?")
_FAMILIAR = ("{}-chan", "{}-kun")  # English gives a child or a friend no title.
_HAS_TITLE = re.compile("|".join(map(re.escape, TITLES)))


@dataclass(frozen=True)
class Phrase:
    span: Span
    english: str
    entries: Sequence[Entry]  # Two for a full name. The first one's class selects the stand-ins.
    form: str
    head: str = ""  # A head that the entry lacks, as the 駅 of 霧ヶ浜駅.
    derives: str = ""  # A suffix that follows it and makes a new word, as the 人 of タイ人.
    has_honorific: bool = False  # Its English has the -san or the Ms. that the user asked for.

    @property
    def is_guess(self) -> bool:
        """Whether it is one name that the dictionary lacks."""
        return len(self.entries) == 1 and not self.entries[0].is_listed

    @property
    def is_bare(self) -> bool:
        """Whether its English is just its entry's."""
        return self.english == self.entries[0].en

    def extended(self, end: int, template: str = "{}") -> "Phrase":
        """The phrase up to `end`, with its English put into `template`."""
        name = self.english if template == "{}" else without_article(self.english)
        return replace(self, span=Span(self.span.start, end), english=template.format(name))


def name_phrases(
    text: str,
    mentions: Sequence[Mention],
    others: Sequence[Span],
    family: Callable[[str], str],
    strategy: Strategy = Strategy(),
) -> list[Phrase]:
    """The phrase of each mention. None grows into the next, or into one of the `others`."""
    starts = sorted([*(m.span.start for m in mentions), *(s.start for s in others), len(text)])
    following = dict(zip(starts, starts[1:], strict=False))
    phrases: list[Phrase] = []
    for span, entry in mentions:
        phrase = _with_reading(
            text[: following[span.start]], Phrase(span, entry.en, [entry], entry.form)
        )
        if phrases and (
            full_name := _full_name(text, phrases[-1], phrase, family, strategy.naming.name_order)
        ):
            phrases[-1] = full_name
        else:
            phrases.append(phrase)
    for index, phrase in enumerate(phrases):
        before_next = text[: next(start for start in starts if start >= phrase.span.end)]
        is_person = family(phrase.entries[0].word_class) == PEOPLE
        suffix = before_next[phrase.span.end : phrase.span.end + 1]
        if suffix in DERIVING_SUFFIXES and _derives_a_word(before_next, phrase.span):
            name = without_article(phrase.english)
            english = ADJECTIVES.get(name, [name])[0]
            phrases[index] = replace(phrase, english=english, derives=suffix, form="")
            continue
        phrase = _with_head(before_next, phrase)
        phrases[index] = _with_suffixes(before_next, phrase, is_person, strategy.honorifics)
    return phrases


def _derives_a_word(text: str, span: Span) -> bool:
    rest = fold(text[span.start :])
    return Words(rest).derives_a_word(Span(0, len(fold(span.of(text)))))


def _with_reading(text: str, phrase: Phrase) -> Phrase:
    """Takes in a bracket that only says how the name is read: 稲葉（いなば）."""
    reading = _READING.match(text, phrase.span.end)
    if reading and (
        reading[0].startswith("《")
        or is_reading(normalise(reading[1]), phrase.span.of(text), phrase.english)
    ):
        return phrase.extended(reading.end())
    return phrase


def _full_name(
    text: str, first: Phrase, second: Phrase, family: Callable[[str], str], name_order: str
) -> Phrase | None:
    """A given name and a surname that are listed apart."""
    entries = [*first.entries, *second.entries]
    is_foreign = all(_FOREIGN.fullmatch(entry.ja) for entry in entries)
    gap = text[first.span.end : second.span.start]
    people = sum(family(entry.word_class) == PEOPLE for entry in entries)
    allowed_gap = _GAP_IN_FOREIGN_NAME if is_foreign else _GAP_IN_NAME
    if len(entries) > 2 or not allowed_gap.fullmatch(gap):
        return None
    # The classifier often takes a surname for a place. So before さん, or in a foreign name, it
    # is enough that one of the two has a person's class.
    is_titled = PERSONAL_SUFFIX.match(text, second.span.end)
    if people < 2 - bool(is_titled or is_foreign) or any(" " in entry.en for entry in entries):
        return None
    given, surname = (first, second) if is_foreign else (second, first)
    people_first = sorted(
        [*given.entries, *surname.entries], key=lambda e: family(e.word_class) != PEOPLE
    )
    span = Span(first.span.start, second.span.end)
    order = (first, second) if is_foreign or name_order == "family_first" else (second, first)
    return Phrase(span, " ".join(part.english for part in order), people_first, given.form)


def _with_head(text: str, phrase: Phrase) -> Phrase:
    """Takes in a head after the name, and adds its English unless the name has that already."""
    if not (head := HEAD.match(text, phrase.span.end)):
        return phrase
    if set(HEADS[head[1]]) & set(phrase.english.lower().split()):  # It is not translated twice.
        return _with_reading(text, phrase.extended(head.end()))
    if head[1] in HEAD_AFTER_NAME and not phrase.entries[0].is_familiar:
        phrase = phrase.extended(head.end(), HEAD_AFTER_NAME[head[1]])
        return _with_reading(text, replace(phrase, head=head[1], form=""))
    return phrase


def _with_suffixes(text: str, phrase: Phrase, is_person: bool, honorifics: str) -> Phrase:
    """Takes in what follows the name, as in 鷹宮部長 and 鷹宮さんたち."""
    while match := PERSONAL_SUFFIX.match(text, _after_space(text, phrase.span.end)):
        kind, template, form = SUFFIXES[match[0]]
        if kind == "role" or not (is_person or kind != "title"):
            break
        if kind == "honorific":
            template = _honorific(template, phrase, honorifics) if is_person else "{}"
            phrase = replace(phrase, has_honorific=phrase.has_honorific or template != "{}")
        elif kind == "title" and _HAS_TITLE.match(phrase.english):
            template = "{}"
        phrase = replace(phrase.extended(match.end(), template), form=form or phrase.form)
        if kind == "group":
            honorifics = "drop"
    return _with_reading(text, phrase)


def _after_space(text: str, position: int) -> int:
    return position + text[position : position + 1].isspace()


def _honorific(template: str, phrase: Phrase, honorifics: str) -> str:
    """The template for a name with an honorific, under the `honorifics` setting."""
    if honorifics != "title":
        return template if honorifics == "keep" else "{}"
    if template in _FAMILIAR or _HAS_TITLE.match(phrase.english):
        return "{}"
    return f"{TITLE_OF_FORM[phrase.form]} {{}}" if phrase.form in TITLE_OF_FORM else template
