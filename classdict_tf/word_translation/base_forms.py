"""The base forms of English words, and finding phrases by them."""

import functools
from collections.abc import Iterable, Sequence

from classdict_tf.text.english import scoring_tokens
from classdict_tf.text.spans import Span

_PARTS_OF_SPEECH = ("VERB", "NOUN", "ADJ")


@functools.lru_cache(maxsize=1 << 17)
def base_form(word: str) -> str:
    """The base form of a lower-case word, out of context. Verbs come first: left gives leave."""
    import lemminflect  # Its tables take 0.2 s to load, and `translate` seldom needs them.

    lemmas = lemminflect.getAllLemmas(word)
    return str(next((lemmas[part][0] for part in _PARTS_OF_SPEECH if part in lemmas), word))


def inflections(phrase: str, part_of_speech: str) -> list[str]:
    """A phrase's inflected forms. A VERB inflects its first word, and a NOUN its last."""
    import lemminflect

    words = phrase.split()
    at = 0 if part_of_speech == "VERB" else len(words) - 1
    by_tag = lemminflect.getAllInflections(words[at], part_of_speech)
    forms = dict.fromkeys(forms[0] for forms in by_tag.values())
    return [" ".join([*words[:at], form, *words[at + 1 :]]) for form in forms]


def base_words(text: str) -> tuple[str, ...]:
    """The base form of each token. Phrases are compared in this form."""
    return tuple(map(base_form, scoring_tokens(text)))


class Phrases:
    """Finds English headwords in sentences, however they are inflected."""

    def __init__(self, phrases: Iterable[str]) -> None:
        """Of two phrases with the same base form, the first is kept."""
        self._by_first_word: dict[str, dict[tuple[str, ...], str]] = {}
        for phrase in phrases:
            if key := base_words(phrase):
                self._by_first_word.setdefault(key[0], {}).setdefault(key, phrase)

    def find(self, words: Sequence[str]) -> list[tuple[Span, str]]:
        """The phrases in the output of `base_words`, in order; the longest one at each position."""
        found = []
        for start, word in enumerate(words):
            phrases = self._by_first_word.get(word, {})
            if keys := [key for key in phrases if key == tuple(words[start : start + len(key)])]:
                key = max(keys, key=len)
                found.append((Span(start, start + len(key)), phrases[key]))
        return found
