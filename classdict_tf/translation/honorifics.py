"""Applying --honorifics to English that an engine wrote from the unchanged Japanese."""

import re
from collections.abc import Iterator

from classdict_tf.text.name_words import HONORIFIC, SUFFIXES, TITLE_OF_FORM, any_of
from classdict_tf.text.spans import Span, splice
from classdict_tf.translation.articles import LOOK_BACK
from classdict_tf.translation.document import Sentence
from classdict_tf.translation.phrases import Phrase, name_phrases
from classdict_tf.translation.repair.checking import find_name
from classdict_tf.translation.stand_ins import StandIns
from classdict_tf.translation.strategy import Strategy

_FORM_OF_TITLE = {"Mr": "male", "Ms": "female", "Mrs": "female", "Miss": "female"}
_TITLE = re.compile(rf"\b({any_of(_FORM_OF_TITLE)})\.? (?=(?:<[^<>]*>)*$)")
_ENDINGS = [s.english.removeprefix("{}") for s in SUFFIXES.values() if s.english.startswith("{}-")]
_ENDING = re.compile(rf"(?:(?:{any_of(_ENDINGS)})\b)?")
_PARTS = re.compile(
    rf"(?s)(?P<title>(?:{any_of(TITLE_OF_FORM.values())}) |)"
    rf"(?P<name>.*?)(?P<ending>{_ENDING.pattern})"
)


def with_honorifics(prose: Sentence, english: str, stand_ins: StandIns, strategy: Strategy) -> str:
    """Under `drop`, the engine's Mr. or Ms. stays, unless the dictionary gives the other gender."""
    if not (prose.mentions and HONORIFIC.search(prose.text)):
        return english
    others = [item.span for item in prose.protected]
    phrases = name_phrases(prose.text, prose.mentions, others, stand_ins.family, strategy)
    taken: list[Span] = []
    edits: list[tuple[Span, str]] = []
    # The longest come first, so that Yamada is not found inside Taro Yamada.
    for phrase in sorted(phrases, key=lambda phrase: -len(_parts(phrase)["name"])):
        for place in _places(phrase, english):
            if not any(map(place.overlaps, taken)):
                taken.append(place)
                if HONORIFIC.search(prose.text, *phrase.span):
                    edits += _edits(phrase, place, english)
    return splice(english, sorted(edits))[0]


def _parts(phrase: Phrase) -> re.Match[str]:
    parts = _PARTS.fullmatch(phrase.english)
    assert parts
    return parts


def _places(phrase: Phrase, english: str) -> list[Span]:
    places = find_name(_parts(phrase)["name"], english, as_adjective=False)
    if phrase.is_guess and not places and (place := phrase.entries[0].find_plausible(english)):
        return [place]
    return places


def _edits(phrase: Phrase, place: Span, english: str) -> Iterator[tuple[Span, str]]:
    wanted = _parts(phrase)
    if title := _TITLE.search(english, max(place.start - LOOK_BACK, 0), place.start):
        knows_gender = phrase.entries[0].is_listed and phrase.form in TITLE_OF_FORM
        if phrase.has_honorific or (knows_gender and phrase.form != _FORM_OF_TITLE[title[1]]):
            yield Span(*title.span()), wanted["title"]
    elif wanted["title"]:
        yield Span(place.start, place.start), wanted["title"]
    if ending := _ENDING.match(english, place.end):
        yield Span(*ending.span()), wanted["ending"]
