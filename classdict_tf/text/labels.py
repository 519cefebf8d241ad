"""Labels, such as a speaker's name, which are translated apart from what follows them."""

import re
from collections.abc import Iterator

from classdict_tf.text.japanese import KANJI, KATAKANA
from classdict_tf.text.opaque.pieces import LETTERS
from classdict_tf.text.spans import Span

COLON = ": "
_LONGEST = 12  # In characters. Longer text is taken for a clause.
_SHORT = rf"[^\s。、！？!?「」『』（）()《》]{{1,{_LONGEST}}}+"
# Time stamps and tags may come first.
_START = r"(?:[!-'*-?A-~][ -~]{0,80}?[\]>} ])?\s?"
_IN_BRACKETS = re.compile(
    rf"{_START}([（(《])(?:{_SHORT}\s?){{1,2}}([）)》])(?=\s?[^\s。、！？!?])"
)
_BEFORE_SPEECH = re.compile(
    rf"{_START}{_SHORT}(?<![はがをにとのもでてへ:：>\]}}])(\s?「)[^「」]*+(」)[。\s]?$"
)
_MENTIONED = re.compile(rf"(?<!\S)[@＠][{LETTERS}]{{1,{_LONGEST}}}+(\s)")
_FIELD = re.compile(rf"[:：](?<=[ぁ-ゖ{KANJI}{KATAKANA}*>].)\s*+(?![/a-z])")
_FIELD_START = re.compile(r"[\s!-~。！？】]")
_PARTICLE = re.compile("[はがをにのでとへも](?![ぁ-ゖ])|です|[をの]")
_ENGLISH = {"（": "(", "）": ")"}


def label_marks(line: str) -> Iterator[tuple[Span, str]]:
    """The punctuation that sets a label apart, each with its English.

    The forms are お名前：鷹宮, （鷹宮）おはよう, 鷹宮「おはよう」 and @鷹宮 おはよう.
    """
    if (label := _IN_BRACKETS.match(line)) and not starts_with_particle(line, label.end()):
        for group in (1, 2):
            yield Span(*label.span(group)), _ENGLISH.get(label[group], label[group])
    elif speech := _BEFORE_SPEECH.match(line):
        yield Span(speech.start(1), speech.start(1)), COLON
        yield Span(*speech.span(1)), '"'
        yield Span(speech.start(2), speech.end()), '"'
    for mention in _MENTIONED.finditer(line):
        yield Span(*mention.span(1)), " "
    for colon in _FIELD.finditer(line):
        start = max(colon.start() - _LONGEST - 1, 0)
        if not start or _FIELD_START.search(line, start, colon.start()):
            yield Span(*colon.span()), COLON


def starts_with_particle(text: str, position: int) -> bool:
    """If so, the bracket that ends there holds a word of the sentence, and no label."""
    return bool(_PARTICLE.match(text, position))
