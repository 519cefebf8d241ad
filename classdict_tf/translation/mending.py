"""Putting names back into a translation, and removing what their stand-ins brought along."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.english import (
    ARTICLES,
    capitalise,
    indefinite_article,
    without_article,
)
from classdict_tf.text.japanese import KANJI, KATAKANA
from classdict_tf.text.name_words import ADJECTIVES, HEAD_WORDS, TITLES
from classdict_tf.text.spans import Span, splice
from classdict_tf.translation.articles import (
    LOOK_BACK,
    has_determiner,
    is_description,
    noun_after,
    starts_sentence,
    with_ending,
    word_before,
)
from classdict_tf.translation.phrases import Phrase

_JAPANESE_OF_TITLE = {title.rstrip(".").lower(): "|".join(words) for title, words in TITLES.items()}
# An abbreviation is a title in any case, but "miss" is also a verb.
_TITLE_SPELLINGS = [
    form.rstrip(".") for t in TITLES for form in (t, t.lower())[: 1 + t.endswith(".")]
]
_TITLE = rf"\b({'|'.join(_TITLE_SPELLINGS)})\b\.? ?"
_TITLE_BEFORE = re.compile(f"{_TITLE}(?:and {_TITLE})?$")
_ABBREVIATIONS = "|".join(title[:-1] for title in TITLES if title.endswith("."))
_STRAY_TITLE = re.compile(rf"\b({_ABBREVIATIONS})\b(?!\.? (?:[A-Z]|and Mrs))\.? ?")
_WORD_AFTER = re.compile(r"[ -](\w+)")
_GLOSS = re.compile(r"""(["']?) \([^()\d]*\)""")
_BRACKET = re.compile(r"[』」\"]?\s*[(（]")
_MODIFIES = re.compile(f"[の{KANJI}{KATAKANA}]")
_PRONOUNS = read_lexicon("pronouns.tsv")
# A sign that the source mentions someone else, or an owner, whom a pronoun could mean.
_SOMEONE_ELSE = re.compile("彼|あなた|君|たち|達|[人子者]|(?<!自分)の")
# The same in the English: a noun phrase or a new clause between the name and the pronoun.
_INTERVENES = re.compile(r"\b(?:[A-Z]|(?:the|an?|that|who|my|your|his|her|our|you|him|he|to)\b)")
_CLOSING = re.compile(r"(?<![!?])[!?]+$|(?<!\.[a-z])(?<!\.)\.+$")  # Not the full stop of "p.m."


@dataclass(frozen=True, slots=True)
class Replacement:
    """A name or a protected span, and where its English goes."""

    place: Span  # In the translation.
    span: Span  # In the source.
    english: str
    form: str = ""
    is_name: bool = False  # Any other text keeps its case at the start of a sentence.
    takes_article: bool = True  # Whether an article before the carrier was the carrier's own.
    is_itself: bool = False  # It was sent as written, so no stand-in brought other words along.
    was_proper: bool = True  # Whether the carrier was a proper noun.


def may_be_adjective(source: str, phrase: Phrase) -> bool:
    """Whether a place's name modifies a noun, so that English may say "Japanese food"."""
    is_place = without_article(phrase.english) in ADJECTIVES
    return is_place and bool(_MODIFIES.match(source, phrase.span.end))


def put_back(source: str, translation: str, items: Sequence[Replacement]) -> str:
    """The translation with each item's English in its place, and the grammar around it mended."""
    if not items:
        return translation
    items = sorted(items, key=lambda item: item.place)
    limits = [item.place.start for item in items[1:]] + [len(translation)]
    edits: list[tuple[Span, str]] = []
    for item, limit in zip(items, limits, strict=True):
        earliest = edits[-1][0].end if edits else 0
        edits.append(_edit(source, translation[:limit], item, earliest))
    names = [item for item in items if item.is_name]
    others = _stray_titles(source, translation) + _pronoun_edits(source, translation, names)
    others = [edit for edit in others if not any(edit[0].overlaps(span) for span, _ in edits)]
    text, places = splice(translation, edits + (others if names else []))
    # If a title was removed from the start, the word after it needs a capital.
    starts_bare = text[:1] != translation[:1] and all(at.start for at in places[: len(items)])
    return capitalise(text.strip()) if starts_bare else text.strip()


def append_names(translation: str, names: Sequence[str]) -> str:
    """Adds what has no certain place, in brackets at the end."""
    if not names:
        return translation
    body, listed = _CLOSING.sub("", translation.rstrip()), ", ".join(names)
    return f"{body} ({listed}){translation[len(body) :].strip()}".strip()


def _edit(source: str, text: str, item: Replacement, earliest: int) -> tuple[Span, str]:
    """The span to replace for one name, and its new text.

    The span grows to take in a title, article, head word or gloss that came with the carrier. It
    starts no sooner than `earliest`, where the previous edit ended.
    """
    (start, end), name = item.place, item.english
    if not item.takes_article:
        if item.is_itself or (article := word_before(text, earliest, start)) not in ("a", "an"):
            return item.place, name
        # "A" or "an" was chosen for the carrier's sound. Only its ending changes, to keep its case.
        return Span(start - len(article), end), f"{indefinite_article(name)[1:]} {name}"
    closing = ""
    heads = HEAD_WORDS.intersection(name.lower().split()) if not item.is_itself else frozenset()
    after = _WORD_AFTER.match(text, end)
    if after and after[1].lower() in heads:  # "Kyoto Station station"
        end = after.end()
    gloss = _GLOSS.match(text, end)
    if gloss and not (item.is_itself or _BRACKET.match(source, item.span.end)):
        end, closing = gloss.end(), gloss[1]  # "Kojiki (Records of Ancient Matters)"
    title = _TITLE_BEFORE.search(text, max(earliest, start - LOOK_BACK), start)
    if title and (re.match(_TITLE, name) or not _source_has_title(title[1], source)):
        start = title.start()
    if (before := word_before(text, earliest, start)) in heads:
        start -= len(before) + 1

    # An engine that saw the name itself chose the right article, unless the entry has its own.
    knows_article = item.is_itself and name == without_article(name)
    if (article := word_before(text, earliest, start)) in ARTICLES and not knows_article:
        start -= len(article) + 1
        if _is_modifier(source, item, text[end:]):
            name = without_article(name)
            name = f"{'the' if article == 'the' else indefinite_article(name)} {name}"
        elif article == "the" and is_description(name):
            name = f"the {without_article(name)}"
    elif has_determiner(text, earliest, start):
        name = without_article(name)

    is_capitalised = item.is_name or name != item.english
    name += closing
    name = capitalise(name) if is_capitalised and starts_sentence(text, start) else name
    return with_ending(name, text, Span(start, end))


def _is_modifier(source: str, item: Replacement, following: str) -> bool:
    """Whether an article belongs to a later noun, as in "the Canada team"."""
    is_linked = item.was_proper and _MODIFIES.match(source, item.span.end)
    noun = noun_after(following, 0)
    return bool(is_linked) and noun.islower()


def _source_has_title(title: str, source: str) -> bool:
    """Whether the source has a word for this English title, in Japanese or in English."""
    return bool(re.search(f"{_JAPANESE_OF_TITLE[title.lower()]}|(?i:{title})", source))


def _stray_titles(source: str, text: str) -> list[tuple[Span, str]]:
    """Edits that remove titles which reordering has separated from their stand-in."""
    titles = _STRAY_TITLE.finditer(text) if "r" in text or "Ms" in text else ()
    return [
        (Span(*title.span()), "") for title in titles if not _source_has_title(title[1], source)
    ]


def _pronoun_edits(source: str, text: str, items: Sequence[Replacement]) -> list[tuple[Span, str]]:
    """Edits that correct pronouns, as an engine forgets a stand-in's gender after a few words.

    A pronoun is changed only if it surely refers to the name: the name is the subject, nobody else
    is mentioned, and the pronoun is reflexive or a possessive such as "his mother".
    """
    if len(items) != 1 or not items[0].form:
        return []
    item, edits = items[0], []
    is_subject = source.startswith(("は", "が", "も"), item.span.end)
    if not is_subject or _SOMEONE_ELSE.search(source[: item.span.start] + source[item.span.end :]):
        return []
    for row in _PRONOUNS:
        owned = f"(?= (?:{'|'.join(row['owned'].split())})s?\\b)" if row["owned"] else ""
        pronoun = re.compile(rf"\b{row['wrong']}\b{owned}").search(text, item.place.end)
        if row["form"] != item.form or not pronoun:
            continue
        if not _INTERVENES.search(text, item.place.end, pronoun.start()):
            edits.append((Span(*pronoun.span()), row["right"]))
    return edits
