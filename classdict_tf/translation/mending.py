"""Putting names back into a translation, and removing what their stand-ins brought along."""

import dataclasses
import re
from collections.abc import Sequence
from typing import NamedTuple

from classdict_tf.dictionary.entries import Mention
from classdict_tf.text.english import FUNCTION_WORDS, capitalise, without_article
from classdict_tf.text.japanese import KANJI, KATAKANA, PLACE, analyse
from classdict_tf.text.name_words import DEFINITE_HEADS, HEAD, HEAD_WORDS, HEADS, HONORIFIC
from classdict_tf.text.sounds import is_reading
from classdict_tf.text.spans import Span, splice
from classdict_tf.word_classes import StandIn

# Each English title, and the Japanese without which it is invented. さん and 氏 allow none.
_TITLES = {
    "mr": "夫妻|夫婦|ミスター",
    "mrs": "夫妻|夫婦|夫人|奥さん|奥様|ミセス",
    "ms": "女史|ミズ",
    "miss": "嬢|ミス|恋し|寂し|さみし|淋し",
    "dr": "博士|先生|医|ドクター",
}
_STATED_TITLES = {"博士": "Dr.", "教授": "Professor", "夫人": "Mrs."}
_STATED_TITLE = re.compile(f"({'|'.join(_STATED_TITLES)})(?![{KANJI}])")
_TITLE = r"\b(Mr|Mrs|Ms|Miss|Dr|mr|mrs|ms|dr)\b\.? ?"
_TITLE_BEFORE = re.compile(f"{_TITLE}(?:and {_TITLE})?$")
_STRAY_TITLE = re.compile(r"\b(Mr|Mrs|Ms)\b(?!\.? (?:[A-Z]|and Mrs))\.? ?")
_WORD_BEFORE = re.compile(r"([\w.']+) $")
_WORD_AFTER = re.compile(r"[ -](\w+)")
_GLOSS = re.compile(r"""(["']?) \([^()\d]*\)""")
_BRACKET = re.compile(r"[』」]?\s*[(（]")
_READING = re.compile(r"\s*[(（]([ぁ-ゖー・\s]+)[)）]")
_ARTICLES = frozenset(["the", "a", "an"])
_DETERMINERS = frozenset("this these those my your his her its our their".split())
_MODIFIES = re.compile(f"[の{KANJI}{KATAKANA}]")
_SENTENCE_START = re.compile(r"""(?:^|(?<!\b[A-Z][a-z])(?<!Mrs)[.!?] )["(]?$""")
# For an entry's form: pronouns that cannot be its own, and the Japanese that would explain them.
_PRONOUNS = {
    "female": (
        {"his": "her", "their": "her", "himself": "herself", "yourself": "herself"},
        "彼(?!女)|彼女ら|たち|達|あなた|君",
    ),
    "male": ({"herself": "himself", "their": "his"}, "彼[女ら]|たち|達"),
    "plural": ({"his": "their", "himself": "themselves"}, "彼(?!女)"),
}
_LOOK_BACK = 40  # Characters.


class Spot(NamedTuple):
    place: Span  # Of the stand-in, in the translation.
    mention: Mention
    stand_in: StandIn
    is_itself: bool = False  # The engine was given the name, and brought nothing of another word's.


def may_be_adjective(source: str, mention: Mention) -> bool:
    """Whether a place's name modifies a noun, so that English may say "Japanese food"."""
    entry = mention.entry
    modifies = entry.en.isalpha() and bool(_MODIFIES.match(source, mention.span.end))
    return modifies and analyse(entry.ja)[-1].tag.startswith(PLACE)


def absorb_suffix(source: str, mention: Mention) -> Mention:
    """Extends a mention over a title, a head that its English has (駅), a reading or さん."""
    (start, end), entry = mention.span, mention.entry
    if title := _STATED_TITLE.match(source, end):  # Engines tend to part it from the stand-in.
        end = title.end()
        if not re.match(f"{_TITLE}|Prof", entry.en):
            entry = dataclasses.replace(entry, en=f"{_STATED_TITLES[title[1]]} {entry.en}")
    head = HEAD.match(source, end)
    if head and set(HEADS[head[1]]) & set(mention.entry.en.lower().split()):
        end = head.end()
    reading = _READING.match(source, end)
    if reading and is_reading(reading[1], source[start:end], mention.entry.en):
        end = reading.end()
    if honorific := HONORIFIC.match(source, end):
        end = honorific.end()
    return Mention(Span(start, end), entry)


def put_names_back(source: str, translation: str, spots: Sequence[Spot]) -> str:
    if not spots:
        return translation
    spots = sorted(spots, key=lambda spot: spot.place)
    limits = [spot.place.start for spot in spots[1:]] + [len(translation)]
    edits: list[tuple[Span, str]] = []
    for spot, limit in zip(spots, limits, strict=True):
        edits.append(
            _name_edit(source, translation[:limit], spot, edits[-1][0].end if edits else 0)
        )
    others = _stray_titles(source, translation) + _pronouns(source, translation, spots)
    edits += [edit for edit in others if not any(edit[0].overlaps(span) for span, _ in edits)]
    text = splice(translation, edits)[0].strip()
    return capitalise(text) if text[:1] != translation[:1] else text


def append_name(translation: str, name: str) -> str:
    body = translation.rstrip(".!? ")
    return f"{body} {name}{translation[len(body) :]}" if body else capitalise(name) + translation


def _name_edit(source: str, text: str, spot: Spot, floor: int) -> tuple[Span, str]:
    """What to replace, from `floor` on, and with what."""
    (start, end), name = spot.place, spot.mention.entry.en
    closing = ""
    heads = HEAD_WORDS.intersection(name.lower().split()) if not spot.is_itself else frozenset()
    after = _WORD_AFTER.match(text, end)
    if after and after[1].lower() in heads:  # "Kyoto Station station"
        end = after.end()
    gloss = _GLOSS.match(text, end)
    if gloss and not (spot.is_itself or _BRACKET.match(source, spot.mention.span.end)):
        end, closing = gloss.end(), gloss[1]  # "Kojiki (Records of Ancient Matters)"
    title = _TITLE_BEFORE.search(text, max(floor, start - _LOOK_BACK), start)
    if title and (re.match(_TITLE, name) or not _is_licensed(title[1], source)):
        start = title.start()
    if (before := _word_before(text, floor, start)) in heads:
        start -= len(before) + 1

    knows_article = spot.is_itself and name == without_article(name)  # The engine has seen it.
    if (article := _word_before(text, floor, start)) in _ARTICLES and not knows_article:
        start -= len(article) + 1
        if _is_modifier(source, spot, text[end:]):
            name = without_article(name)
            indefinite = "an" if re.match("(?i)[aeio]|u(?!ni|.$)", name) else "a"
            name = f"{'the' if article == 'the' else indefinite} {name}"
        elif article == "the" and _is_description(name):
            name = f"the {without_article(name)}"
    elif _has_determiner(text, floor, start):
        name = without_article(name)

    name += closing
    if name.endswith("'s") and text.startswith("'s", end):  # "McDonald's's"
        end += 2
    if name.endswith(".") and text[end : end + 2] in (".", ". "):  # "Apple Inc.."
        end += 1
    starts_sentence = _SENTENCE_START.search(text, max(0, start - 3), start)
    return Span(start, end), capitalise(name) if starts_sentence else name


def _word_before(text: str, floor: int, position: int) -> str:
    word = _WORD_BEFORE.search(text, max(floor, position - _LOOK_BACK), position)
    return word[1].lower() if word else ""


def _is_modifier(source: str, spot: Spot, following: str) -> bool:
    """Whether an article belongs to a later noun, as in "the Canada team"."""
    word = _WORD_AFTER.match(following)
    if not (
        word and spot.stand_in.en[0].isupper() and _MODIFIES.match(source, spot.mention.span.end)
    ):
        return False
    return word[1].islower() and word[1] not in FUNCTION_WORDS and not word[1].endswith("ed")


def _is_description(name: str) -> bool:
    """Whether it is a name and then a noun that takes "the": Mori clan, Genpei War."""
    start, _, head = name.rpartition(" ")
    return start != start.lower() and (head.islower() or head.lower() in DEFINITE_HEADS)


def _has_determiner(text: str, floor: int, position: int) -> bool:
    """As in "this Louvre", "Paris's Louvre" and "the famous Louvre", but not "it's the Louvre"."""
    word = _word_before(text, floor, position)
    if word in _DETERMINERS:
        return True
    if not word or word.removesuffix("'s") in FUNCTION_WORDS:
        return False
    return word.endswith("'s") or _word_before(text, floor, position - len(word) - 1) in _ARTICLES


def _is_licensed(title: str, source: str) -> bool:
    return bool(re.search(f"{_TITLES[title.lower()]}|(?i:{title})", source))


def _stray_titles(source: str, text: str) -> list[tuple[Span, str]]:
    """Titles that reordering parted from their stand-in."""
    titles = _STRAY_TITLE.finditer(text) if "M" in text else ()
    return [(Span(*title.span()), "") for title in titles if not _is_licensed(title[1], source)]


def _pronouns(source: str, text: str, spots: Sequence[Spot]) -> list[tuple[Span, str]]:
    """A language model forgets a stand-in's gender after a few words."""
    form = spots[0].mention.entry.form
    if len(spots) > 1 or form not in _PRONOUNS:
        return []
    right, explained = _PRONOUNS[form]
    if re.search(explained, source) or not source.startswith(
        ("は", "が", "も"), spots[0].mention.span.end
    ):
        return []
    wrong = re.compile(rf"\b({'|'.join(right)})\b").finditer(text, spots[0].place.end)
    return [(Span(*pronoun.span()), right[pronoun[0]]) for pronoun in wrong]
