"""Whether a piece of English holds a name. Every command asks this module.

These differences leave a name right:

- accents, hyphens, spaces and full stops: Todaiji, Tōdai-ji; US, U.S.
- case, so long as a name that has a capital keeps one: YAMADA, but not "us" for US
- its article, a possessive, and the plural of a lower-case term
- the order of two words: Taro Yamada, Yamada Taro
- a place's adjective: Japanese for Japan
- markup between its words

A name inside a tag, an address or a placeholder does not count.
"""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from classdict_tf.text.english import FUNCTION_WORDS, find_phrase, without_article
from classdict_tf.text.name_words import ADJECTIVES
from classdict_tf.text.spans import Span
from classdict_tf.translation.repair.words import OPAQUE, Word, split_words, words_of

ALL_ADJECTIVES = frozenset(form for forms in ADJECTIVES.values() for form in forms)
_INSIDE_A_NAME = frozenset(["", *"-‐‑–'’·・=", "**"])
_COMPASS = frozenset("North South East West Central Southeast Northern Eastern Western".split())


class _Form(NamedTuple):
    """One way to write a name."""

    letters: str
    breaks: dict[int, str]  # The name's own spaces and punctuation, by their offset in `letters`.


def holds_name(name: str, text: str) -> bool:
    return bool(find_name(name, text))


def find_name(name: str, text: str, *, as_adjective: bool = True) -> list[Span]:
    """Where the English `name` stands in `text`, in order and without its article."""
    name = without_article(name)
    forms = _forms(name, as_adjective)
    if not forms or _is_code(name):
        return find_phrase(name, text)
    words = words_of(text)
    needs_capital = name != name.lower() and text != text.lower()
    places: list[Span] = []
    for run in sorted(tuple(run) for form in forms for run in _runs(form, words)):
        place = Span(run[0].span.start, run[-1].span.end)
        if needs_capital and not any(word.has_capital for word in run):
            continue
        if not (places and places[-1].overlaps(place)):
            places.append(place)
    return places


def adjectives_of(name: str) -> Sequence[str]:
    """Japanese for Japan, and South Korean for South Korea."""
    start, space, last = name.rpartition(" ")
    if name in ADJECTIVES or start not in _COMPASS:
        return ADJECTIVES.get(name, ())
    return [start + space + adjective for adjective in ADJECTIVES.get(last, ())]


def is_reversed(name: str, written: str) -> bool:
    """Whether `written`, which `find_name` found, has the name's two words in the other order."""
    forms = [form.letters for form in _forms(without_article(name), False)]
    letters = "".join(word.key for word in words_of(written))
    return len(forms) == 2 and letters == forms[1] != forms[0]


@functools.lru_cache(maxsize=1 << 14)
def _is_code(name: str) -> bool:
    """Whether the name would be taken for an address, as Booking.com is."""
    return words_of(name) != split_words(name)


@functools.lru_cache(maxsize=1 << 14)
def _forms(name: str, as_adjective: bool) -> tuple[_Form, ...]:
    """The name as listed comes first. A name with no letters has no forms."""
    spellings = [name]
    if name.islower():
        spellings += [f"{name}s", f"{name}es"]
    elif len(parts := name.split()) == 2 and all(part[0].isupper() for part in parts):
        spellings.append(f"{parts[1]} {parts[0]}")
    if as_adjective:
        adjectives = adjectives_of(name)
        spellings += [*adjectives, *(f"{adjective}s" for adjective in adjectives)]
    forms = []
    for spelling in spellings:
        letters, breaks = "", {}
        for word in split_words(spelling):
            breaks[len(letters)] = word.gap
            letters += word.key
        forms.append(_Form(letters, breaks))
    return tuple(forms) if forms[0].letters else ()


def _runs(form: _Form, words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """The runs of words that spell the form."""
    for first, word in enumerate(words):
        if not form.letters.startswith(word.key):
            continue
        offset, end = len(word.key), first + 1
        while offset < len(form.letters) and end < len(words):
            if not _continues(form, offset, words[end - 1], words[end]):
                break
            offset, end = offset + len(words[end].key), end + 1
        if offset == len(form.letters):
            yield words[first:end]


def _continues(form: _Form, offset: int, previous: Word, word: Word) -> bool:
    if not form.letters.startswith(word.key, offset):
        return False
    gap = "".join(word.gap.replace(OPAQUE, "").split())
    if offset in form.breaks:
        is_initial = gap == "." and len(previous.key) <= 2  # J. Smith, Mt. Fuji
        if is_initial or gap == form.breaks[offset].strip():
            return True
    elif " " in word.gap and not FUNCTION_WORDS.isdisjoint((previous.key, word.key)):
        return False  # "As a" is not Asa.
    return gap in _INSIDE_A_NAME or word.gap == "."
