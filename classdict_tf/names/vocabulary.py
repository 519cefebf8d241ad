"""Whether the gazetteer has a spelling as a name, or as an ordinary word, in any sentence."""

import functools
import re

from classdict_tf.lexicon.kinds import final_cue
from classdict_tf.names.gazetteer import Gazetteer, without_note
from classdict_tf.names.known import FOREIGN, USUAL, is_title_case
from classdict_tf.names.runs import EDGES
from classdict_tf.text.japanese import JAPANESE, KATAKANA

ALL_KATAKANA = re.compile(f"[{KATAKANA}]+")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_SHORTEST_UNKNOWN_NAME = 3  # In characters. Shorter katakana may be a fragment.


@functools.lru_cache(maxsize=1 << 16)
def is_known(spelling: str, gazetteer: Gazetteer) -> bool:
    """Whether the gazetteer has this as a name, and not as an ordinary word."""
    if len(spelling) < 2 or spelling in EDGES["common"] or not JAPANESE.search(spelling):
        return False
    if spelling in USUAL:
        return True
    if _HIRAGANA.search(spelling) or not (FOREIGN.fullmatch(spelling) or gazetteer.has(spelling)):
        return False
    if is_ordinary(spelling, gazetteer):
        return False
    if _is_unknown_katakana(spelling, gazetteer):
        return True
    glosses = (without_note(sense.glosses[0]) for sense in gazetteer.words(spelling)[:1])
    if any(" " in gloss and is_title_case(gloss) for gloss in glosses):
        return True
    if not (types := {name for listing in gazetteer.names(spelling) for name in listing.types}):
        return False
    is_body = not types.isdisjoint({"company", "organization", "person", "product", "work"})
    is_place = "place" in types and len(spelling) > 2 and final_cue(spelling)
    return (
        is_body or bool(is_place) or (bool(ALL_KATAKANA.fullmatch(spelling)) and len(spelling) > 2)
    )


def is_known_alone(word: str, gazetteer: Gazetteer) -> bool:
    """Of UniDic's common nouns, hardly any but those in katakana are known only as names."""
    return bool(word in USUAL or ALL_KATAKANA.fullmatch(word)) and is_known(word, gazetteer)


def _is_unknown_katakana(spelling: str, gazetteer: Gazetteer) -> bool:
    """Whether it is neither a word of JMdict nor two of them: スカイリム, but not スマホアプリ."""
    if len(spelling) < _SHORTEST_UNKNOWN_NAME or not ALL_KATAKANA.fullmatch(spelling):
        return False
    cuts = range(_SHORTEST_UNKNOWN_NAME, len(spelling) - _SHORTEST_UNKNOWN_NAME + 1)
    halves = ((spelling[:cut], spelling[cut:]) for cut in cuts)
    is_compound = any(all(map(gazetteer.words, pair)) for pair in halves)
    return not (is_compound or gazetteer.words(spelling) or gazetteer.words(f"{spelling}ー"))


@functools.lru_cache(maxsize=1 << 16)
def is_ordinary(spelling: str, gazetteer: Gazetteer) -> bool:
    """Whether JMdict has it as a word whose first sense is no name."""
    glosses = [without_note(sense.glosses[0]) for sense in gazetteer.words(spelling)[:1]]
    if ALL_KATAKANA.fullmatch(spelling):
        glosses = [gloss.rpartition(" ")[2] for gloss in glosses]  # Hamburg steak
    return any(gloss.islower() for gloss in glosses)


def is_titled_word(spelling: str, gazetteer: Gazetteer) -> bool:
    """Whether a word with its title is no name: 奥さん is a wife, and 神様 is God."""
    is_common = any(sense.is_common for sense in gazetteer.words(spelling))
    return is_common or is_ordinary(spelling, gazetteer)
