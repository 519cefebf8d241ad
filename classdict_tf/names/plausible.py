"""Whether an engine's English holds a plausible form of a name that nobody listed.

A name has no one right English: 東海林 is Shoji or Tokairin, and ゼレンスキー is Zelensky or
Zelenskyy. A guess must not replace a form that is as good as itself.
"""

import functools
import re
from collections.abc import Iterator

from rapidfuzz.distance import Indel

from classdict_tf.lexicon.kinds import cue_table, final_cue
from classdict_tf.names.gazetteer import Gazetteer, without_note
from classdict_tf.names.known import FOREIGN, USUAL
from classdict_tf.names.romanising import hepburn
from classdict_tf.text.english import without_article
from classdict_tf.text.japanese import analyse
from classdict_tf.text.name_words import ADJECTIVES
from classdict_tf.text.sounds import consonants, spelling
from classdict_tf.text.spans import Span

_WORD = re.compile(r"[^\W_]+")
_LONGEST_FORM = 8  # In words.
# A foreign name's other spelling has the same consonants, and this much in common with ours.
_SAME_NAME, _SHORTEST_VARIED = 0.75, 5


def holds_english(name: str, text: str) -> bool:
    """Whether the text has this English, in any romanisation and with two words in any order."""
    return _find(_orders(name), text, is_capitalised=True) is not None


def find_plausible(ja: str, guess: str, variants: frozenset[str], text: str) -> Span | None:
    """Where the English `text` has the guess for the name `ja`, or one of its `variants_of`."""
    if found := _find(_orders(guess), text) or _find(variants, text, is_capitalised=True):
        return found
    if not FOREIGN.fullmatch(ja):
        return None
    ours = spelling(guess)
    for span, theirs in _stretches(text, is_capitalised=True):
        is_alike = Indel.normalized_similarity(ours, theirs) >= _SAME_NAME
        if is_alike and len(ours) >= _SHORTEST_VARIED and consonants(ours) == consonants(theirs):
            return span
    return None


def _orders(name: str) -> frozenset[str]:
    words = without_article(name).split()
    orders = [words, words[::-1]] if len(words) == 2 else [words]
    return frozenset(spelling("".join(order)) for order in orders)


@functools.lru_cache(maxsize=1 << 12)
def variants_of(gazetteer: Gazetteer, ja: str, guess: str, is_rough: bool) -> frozenset[str]:
    """The `spelling` of each other English that the gazetteer allows for a name.

    If the guess `is_rough`, an English that has one of the name's proper nouns is as good.
    """
    forms = _whole_forms(gazetteer, ja) | {without_article(guess)}
    words = analyse(ja)
    for word in words if is_rough else ():
        if word.is_proper and len(word.surface) > 1:
            forms |= _part_forms(gazetteer, word.surface, ja, guess)
    forms |= {adjective for form in forms for adjective in ADJECTIVES.get(form, ())}
    if len(words) == 2 and all(word.is_proper for word in words):
        firsts, lasts = (_whole_forms(gazetteer, word.surface) for word in words)
        forms.update(f"{first} {last}" for first in firsts for last in lasts)
    if (cue := final_cue(ja[1:])) and cue_table()[cue][1].name == "town":
        forms |= _part_forms(gazetteer, ja.removesuffix(cue), ja, guess)  # Saga for 佐賀県.
    return frozenset(order for form in forms for order in _orders(form)) - {""}


def _part_forms(gazetteer: Gazetteer, part: str, ja: str, guess: str) -> set[str]:
    """A name with a usual English shows what its part means: the 中国 of 中国地方 is not China."""
    forms = _whole_forms(gazetteer, part)
    return {form for form in forms if ja not in USUAL or spelling(form) in spelling(guess)}


def _whole_forms(gazetteer: Gazetteer, ja: str) -> set[str]:
    forms = {hepburn(ja)}
    for listing in gazetteer.names(ja):
        forms.update([*map(without_note, listing.glosses), hepburn(listing.reading)])
    for sense in gazetteer.words(ja):
        for gloss in sense.glosses:  # (United States of) America
            names = without_note(gloss), *gloss.replace("(", "").split(") ")[:2]
            forms.update(name.removesuffix(" of") for name in names if name[:1].isupper())
    return forms - {""}


def _find(forms: frozenset[str], text: str, is_capitalised: bool = False) -> Span | None:
    """The longest stretch of words whose `spelling` is one of the forms."""
    found = (span for span, spelt in _stretches(text, is_capitalised) if spelt in forms)
    return max(found, key=lambda span: span.end - span.start, default=None)


def _stretches(text: str, is_capitalised: bool) -> Iterator[tuple[Span, str]]:
    words = list(_WORD.finditer(text))
    for index, first in enumerate(words):
        if is_capitalised and first[0].islower():
            continue
        spelt = ""
        for last in words[index : index + _LONGEST_FORM]:
            letters = spelling(last[0])
            spelt += letters[1:] if spelt[-1:] == letters[:1] else letters
            yield Span(first.start(), last.end()), spelt
