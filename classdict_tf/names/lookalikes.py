"""Words that look like names, and that JMdict shows to be none."""

import re

import jaconv

from classdict_tf.lexicon.kinds import cue_table, kinds
from classdict_tf.names.gazetteer import Gazetteer, without_note
from classdict_tf.names.katakana import is_usual_in_english
from classdict_tf.names.known import Written
from classdict_tf.names.plausible import holds_english
from classdict_tf.names.romanising import hepburn
from classdict_tf.names.runs import EDGES, TITLES, words_of
from classdict_tf.names.spotting import Spotted
from classdict_tf.names.vocabulary import is_ordinary
from classdict_tf.text.families import PEOPLE
from classdict_tf.text.japanese import KANJI, KATAKANA, PLACE

_DESCRIPTION = re.compile("(?!the )[a-z]+ [A-Z]")  # 東日本 is eastern Japan.
_MIMETIC = re.compile("([ァ-ヺー]{2})\\1[にとだ]|[ァ-ヺ]{1,3}ッと")  # キンキンに, ドキッと
_LAST_ITEM, _NEXT_ITEM = re.compile(f"([{KATAKANA}]+)・$"), re.compile(f"・([{KATAKANA}]+)")
_KANJI = re.compile(f"[{KANJI}]+")
_LONGEST_ITEM = 20  # In characters.
_NAMED_AFTER_COUNTRIES = frozenset("government school nature country station history".split())
_NEIGHBOURS = 2  # The words on each side that may belong to the same compound.


def is_part_of_word(text: str, spotted: Spotted, english: str, gazetteer: Gazetteer) -> bool:
    """Whether it is inside a title, or a word whose English lacks it: 伊勢海老 is a lobster."""
    if not spotted.is_in_compound:
        return False
    start, end = spotted.span
    if text[end - 1 : end + 1] in TITLES:  # 井部 in 友井部長
        return True
    words = words_of(text)
    starts = [word.start for word in words if word.start <= start][-_NEIGHBOURS - 1 :]
    ends = [word.end for word in words if word.end >= end][: _NEIGHBOURS + 1]
    compounds = {text[first:last] for first in starts for last in ends} - {text[start:end]}
    return any(
        not holds_english(english, " ".join(gazetteer.words(compound)[0].glosses))
        for compound in compounds
        if is_ordinary(compound, gazetteer) or _is_described(compound, gazetteer)
    )


def _is_described(compound: str, gazetteer: Gazetteer) -> bool:
    """Whether its English ends in an ordinary word: 大和魂 is the Japanese spirit."""
    glosses = (without_note(sense.glosses[0]) for sense in gazetteer.words(compound)[:1])
    return any(gloss.rpartition(" ")[2].islower() for gloss in glosses)


def is_mistaken_for_a_person(
    text: str, spotted: Spotted, written: Written, gazetteer: Gazetteer
) -> bool:
    """Whether a person with no title is more likely ordinary words: 北風, 今本, ティッシュ."""
    if not written.kind or kinds()[written.kind].family != PEOPLE:
        return False
    ja = spotted.span.of(text)
    if written.kind == "full_name":
        return is_ordinary(ja, gazetteer)  # 千羽鶴
    if ja[0] == "一" and any(s.glosses[0].startswith("one ") for s in gazetteer.words(ja)):
        return True  # 一房 is one bunch.
    if written.kind == "surname":
        is_phrase = ja[0] in EDGES["time"] and _is_common(ja[1:], gazetteer)
        return (is_phrase or is_ordinary(ja, gazetteer)) and not gazetteer.is_usual_surname(ja)
    if not written.kind.startswith("foreign") or is_usual_in_english(written.english):
        return False
    if _is_common(ja, gazetteer):
        return True
    is_respelt = written.english.lower() != hepburn(ja)  # ムネ is no Monet, but ミキ may be Miki.
    return is_respelt and _is_common(jaconv.kata2hira(ja), gazetteer)


def _is_common(ja: str, gazetteer: Gazetteer) -> bool:
    return is_ordinary(ja, gazetteer) and gazetteer.words(ja)[0].is_common


def is_description(spotted: Spotted, written: Written) -> bool:
    """Whether it is a country and then ordinary words, as フランス映画 is any French film."""
    first, *rest = spotted.words
    is_pieced = len(written.sources) > 1 and "legal form" not in written.sources
    if not (is_pieced and first.tag == f"{PLACE}-国" and len(rest) == 1):
        return False
    if rest[0].is_proper or not rest[0].reading:
        return False
    kind = kinds().get(written.kind)
    return not (kind and (kind.is_lower_case or kind.name in _NAMED_AFTER_COUNTRIES))


def _is_in_a_list_of_words(text: str, spotted: Spotted, gazetteer: Gazetteer) -> bool:
    """True for ジム in ジム・プール・サウナ."""
    start, end = spotted.span
    before = _LAST_ITEM.search(text, max(start - _LONGEST_ITEM, 0), start)
    items = [found[1] for found in (before, _NEXT_ITEM.match(text, end)) if found]
    return bool(items) and all(_is_common(ja, gazetteer) for ja in (text[start:end], *items))


def is_everyday_word(text: str, spotted: Spotted, gazetteer: Gazetteer) -> bool:
    """Whether it is a description, a notice, quoted speech, or katakana for a sound or stress."""
    ja = spotted.span.of(text)
    if ja in EDGES["animal"] or ja in EDGES["homonym"]:
        return True
    if "・" in text and _is_in_a_list_of_words(text, spotted, gazetteer):
        return True
    if any(word.is_proper for word in spotted.words):
        glosses = (sense.glosses[0] for sense in gazetteer.words(ja)[:1])
        return len(spotted.words) > 1 and any(map(_DESCRIPTION.match, glosses))
    if all(word.major == "感動詞" for word in spotted.words):  # 『ありがとう』
        return True
    last = spotted.words[-1]
    is_action = last.tag.endswith("サ変可能") and last.surface not in cue_table()
    if is_action and _KANJI.fullmatch(ja) and gazetteer.words(ja) and not gazetteer.names(ja):
        return True  # 駐車禁止, No Parking
    if _MIMETIC.match(text, spotted.span.start):
        return True
    hiragana = jaconv.kata2hira(ja)
    return hiragana != ja and not gazetteer.words(ja) and is_ordinary(hiragana, gazetteer)
