"""English tokens, and the way back from tokens to a sentence."""

import re
from collections.abc import Sequence

from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span

_QUOTES = str.maketrans("‘’“”", "''\"\"")
_PUNCTUATION = str.maketrans(
    {"。": ". ", "、": ", ", "・": " / ", "〜": "-", "～": "-", "：": ": "}
    | dict(zip("！？（）「」『』", '!?()""""', strict=True))
)
_CLITIC = r"'(?i:s|m|re|ve|ll|d)\b"
_TOKEN = re.compile(
    rf"""(?i:mrs?|ms|dr|mt|st|jr|prof|vs|etc)\.
      | (?:[A-Za-z]\.){{2,}}                      # U.S., p.m.
      | \d+(?:[.,:]\d+)+
      | \w+(?:(?!{_CLITIC})[-']\w+)*              # Todai-ji, o'clock and don't stay whole.
      | (?<=[\w.]){_CLITIC}
      | \.\.\. | \S""",
    re.VERBOSE,
)
# n't, 't and @-@ come from other tokenisers, in users' own models.
_JOINS_LEFT = frozenset(". , ! ? : ; % ) ] } ... 's 'm 're 've 'll 'd n't 't @-@".split())
_JOINS_RIGHT = frozenset("( [ { $ £ ¥ @-@".split())
_AFTER_APOSTROPHE = re.compile("'[A-Za-z]")  # Moses' tokeniser cuts o'clock before the apostrophe.
ARTICLES = ("the", "a", "an")
SENTENCE_ENDS = frozenset(".!?")
_ARTICLE = re.compile("^(?:(?i:the)|an?) ")
# The starts of words that take "an".
_VOWEL_SOUND = re.compile(
    r"""[AEFHILMNORSX][A-Z]{0,2}(?![A-Za-zÀ-ɏ])  # Letters that are read by their names: NHK.
    | (?!U[A-Z]{0,2}\b | (?i: eu | one\b | uni | ukr | ugand | urug | utah | usual | use[dfr]))
      (?i: [aāeēiīoōuū] | hour | honou?r | honest | heir)
    | 8 | 1[18](?:,\d{3})*(?![\d,])""",
    re.VERBOSE,
)
_LETTER = re.compile("[0-9A-Za-zÀ-ÖØ-öø-ɏ]")

# Words that cannot be the noun which a name modifies, and are never a name themselves.
FUNCTION_WORDS = frozenset(
    """a about after again all also although am an and any are as at be because been before but by
    can could did do does during each for from had has have he her here his how i if in into is it
    its just last may me must my near next no not now of on once one or our over please she should
    since so some than that the their then there these they this those through to today tomorrow
    too under until up very was we were what when where which while who whose why will with
    without would yesterday yet you your""".split()
)
# Words that spell a name or a code by chance. Japanese uses ON and the like in their English sense.
LOOK_ALIKES = (FUNCTION_WORDS | {"us"}) - {"next", "no", "on", "up"}
_OPENING_WORDS = frozenset("thank thanks welcome good hello let don shall sorry".split())


def tokenize(text: str) -> list[str]:
    """The tokens of raw text, normalised, in their own case."""
    text = " ".join(text.split()) if text.isascii() else normalise(text).translate(_QUOTES)
    return _TOKEN.findall(text.replace("\0", " "))


def scoring_tokens(text: str) -> list[str]:
    """The tokens on which translations are compared."""
    return tokenize(text.lower())


def detokenize(tokens: Sequence[str]) -> tuple[str, list[Span]]:
    """The sentence, and each token's place in it."""
    text, places = "", []
    joined = True
    open_quotes: set[str] = set()
    for token in tokens:
        left = token.lower() in _JOINS_LEFT or bool(_AFTER_APOSTROPHE.match(token))
        right = token in _JOINS_RIGHT
        if token in ('"', "'"):
            left = token in open_quotes or (token == "'" and text.endswith("s"))
            right = not left
            (open_quotes.discard if left else open_quotes.add)(token)
        if not (joined or left):
            text += " "
        start = len(text)
        text += "-" if token == "@-@" else token
        places.append(Span(start, len(text)))
        joined = right
    return text, places


def capitalise(text: str) -> str:
    """Starts a sentence with `text`. A first word with a case of its own (iPhone) keeps it."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def uncapitalise(text: str) -> str:
    """Lower-cases the start of a sentence that continues another, unless it may be a name."""
    first = re.split(r"\W", text, maxsplit=1)[0].lower()
    is_common = first != "i" and (first in FUNCTION_WORDS or first in _OPENING_WORDS)
    return text[0].lower() + text[1:] if is_common else text


def from_japanese_punctuation(text: str) -> str:
    """For text that has no Japanese words, but may have Japanese punctuation and spaces."""
    return text.strip() if text.isascii() else " ".join(text.translate(_PUNCTUATION).split())


def indefinite_article(word: str) -> str:
    return "an" if _VOWEL_SOUND.match(word) else "a"


def without_article(name: str) -> str:
    return _ARTICLE.sub("", name)


def find_phrase(phrase: str, text: str) -> list[Span]:
    """Where `phrase` stands in `text` as whole words, in any case.

    A name or code that looks like a function word must have its own case: Will is not "will".
    """
    lower = text.lower()
    if len(lower) != len(text):  # İ grows, which would shift the offsets.
        lower = "".join(character.lower()[0] for character in text)
    wanted = phrase.lower() if phrase.isascii() else "".join(c.lower()[0] for c in phrase)
    places, start = [], lower.find(wanted) if wanted else -1
    while start >= 0:
        end = start + len(wanted)
        if not (_LETTER.match(text[start - 1 : start]) or _LETTER.match(text, end)):
            places.append(Span(start, end))
        start = lower.find(wanted, end)
    if wanted != phrase and wanted in LOOK_ALIKES:
        return [place for place in places if place.of(text) in (phrase, phrase.upper())]
    return places
