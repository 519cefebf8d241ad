"""Which words of the English are the names that came out right."""

from collections.abc import Sequence

from classdict_tf.dictionary.entries import Mention
from classdict_tf.text.spans import Span
from classdict_tf.translation.repair.checking import find_name
from classdict_tf.translation.repair.words import Word, words_of, words_within

_ADJOINING = (" ", "-")


def place_names(japanese: str, mentions: Sequence[Mention], english: str) -> dict[Mention, Span]:
    """Gives each mention an occurrence of its English, while they last. Longer names choose first.

    Where there is a choice, an occurrence that is no part of a longer name wins, and then the
    pairs whose positions agree best.
    """
    by_name: dict[str, list[Mention]] = {}
    for mention in mentions:
        by_name.setdefault(mention.entry.en, []).append(mention)
    words, taken, placed = words_of(english), set[int](), {}
    for name in sorted(by_name, key=len, reverse=True):
        free = [place for place in find_name(name, english) if taken.isdisjoint(range(*place))]
        waiting = by_name[name]
        if len(free) > len(waiting):
            free = sorted(sorted(free, key=lambda at: is_embedded(at, words))[: len(waiting)])
        scale = len(japanese) / max(1, len(english))
        for index, place in enumerate(free):
            spare = len(waiting) - (len(free) - index)
            nearest = min(
                waiting[: spare + 1], key=lambda m: abs(m.span.start - place.start * scale)
            )
            waiting = waiting[waiting.index(nearest) + 1 :]
            placed[nearest] = place
            taken.update(range(*place))
    return placed


def is_embedded(place: Span, words: Sequence[Word]) -> bool:
    """Whether a capitalised word or a suffix adjoins it, as in Kyoto City."""
    end = words_within(place, words).stop
    return any(
        word.gap in _ADJOINING and (word.has_capital or word.gap == "-")
        for word in words[end : end + 1]
    )
