"""The base forms of English verbs and nouns, and finding phrases by them."""

import functools
import re
from collections.abc import Iterable, Sequence

from classdict_tf.text.english import scoring_tokens
from classdict_tf.text.spans import Span

# A base form, then its irregular forms.
_IRREGULAR = """agree agreed, arise arose arisen, awake awoke awoken,
    be am is are was were been being, bear bore borne, beat beaten, become became,
    begin began begun, bend bent, bind bound, bite bitten, blow blew blown, break broke broken,
    bring brought, build built, burn burnt, buy bought, catch caught, child children,
    choose chose chosen, come came, deal dealt, die died dying, dig dug, do does did done,
    draw drew drawn, dream dreamt, drink drank drunk, drive drove driven, eat ate eaten,
    fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled, fly flew flown,
    foot feet, forbid forbade forbidden, forget forgot forgotten, forgive forgave forgiven,
    freeze froze frozen, get got gotten, give gave given, go goes went gone going,
    grow grew grown, hang hung, have has had, hear heard, hide hid hidden, hold held, keep kept,
    knife knives, know knew known, lay laid, lead led, learn learnt, leave left, lend lent,
    lie lied lain lying, light lit, lose lost, make made, man men, mean meant, meet met,
    mistake mistook mistaken, mouse mice, overcome overcame, pay paid, ride rode ridden,
    ring rang rung, rise rose risen, run ran, say said, see saw seen, seek sought, sell sold,
    send sent, shake shook shaken, shine shone, shoot shot, show shown, sing sang sung,
    sink sank sunk, sit sat, sleep slept, slide slid, speak spoke spoken, spend spent, spin spun,
    stand stood, steal stole stolen, stick stuck, strike struck, swear swore sworn, sweep swept,
    swim swam swum, swing swung, take took taken, teach taught, tear tore torn, tell told,
    think thought, throw threw thrown, tie tied tying, tooth teeth, understand understood,
    undertake undertook undertaken, use used using, wake woke woken, wear wore worn, weep wept,
    wife wives, win won, withdraw withdrew withdrawn, woman women, write wrote written"""
_BASES = {form: line.split()[0] for line in _IRREGULAR.split(",") for form in line.split()}
_SUFFIXED = re.compile(r"(.*[aeiouy].*?)(ed|ing)")
_UNINFLECTED = re.compile(
    r".*(?:ss|us|is|eed|thing|ics)|(?:morn|even|ceil|dur)ing|always|perhaps|news|series|species"
    r"|clothes|hundred|naked|sacred|.{,3}"
)
_DOUBLED = re.compile(r".{2,}([bdgmnprt])\1|.*[aeiou][^aeiou]+[eo]ll(?<!spell)(?<!smell)")
# Roots that have lost an e: hop(e), mov(e), handl(e), relat(e), but not open or visit.
_LOST_E = re.compile(
    r"[^aeiou]*[aeiou][^aeiouwxy]|creat|.*(?:[cuv]|[^z]z|[^s]s|[dlr]g|[^lraeiouw]l|[^aeo]at"
    r"|[^aeo][iu][dbrkl]|[^aeo](?:ut|in|ar|um|ad|ap|ak|ok|am|ot)|[hr]ang|ag|[cvx]it|plet|[nlt]or)"
)


@functools.lru_cache(maxsize=1 << 17)
def base_form(word: str) -> str:
    """Of a lower-case word, by its spelling alone."""
    if word in _BASES:
        return _BASES[word]
    if not word.isalpha() or _UNINFLECTED.fullmatch(word):
        return word
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith("s"):
        return word[:-2] if word.endswith(("sses", "ches", "shes", "xes")) else word[:-1]
    if not (found := _SUFFIXED.fullmatch(word)):
        return word
    root = found[1]
    if _DOUBLED.fullmatch(root):
        return root[:-1]
    return root + "e" if _LOST_E.fullmatch(root) else root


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
        """In `base_words`, in order, and the longest at each place."""
        found = []
        for start, word in enumerate(words):
            phrases = self._by_first_word.get(word, {})
            if keys := [key for key in phrases if key == tuple(words[start : start + len(key)])]:
                key = max(keys, key=len)
                found.append((Span(start, start + len(key)), phrases[key]))
        return found
