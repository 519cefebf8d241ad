"""Words that look like names, and that JMdict shows to be none."""

import re

import jaconv

from classdict_tf.names.gazetteer import Gazetteer, without_note
from classdict_tf.names.plausible import holds_english
from classdict_tf.names.runs import EDGES, TITLES, located
from classdict_tf.names.spotting import Spotted, is_ordinary
from classdict_tf.text.japanese import analyse

_DESCRIPTION = re.compile("(?!the )[a-z]+ [A-Z]")  # 東日本 is eastern Japan.
_MIMETIC = re.compile("([ァ-ヺー]{2})\\1[にとだ]|[ァ-ヺ]{1,3}ッと")  # キンキンに, ドキッと
_NEIGHBOURS = 2  # The words on each side that may belong to the same compound.


def is_part_of_word(text: str, spotted: Spotted, english: str, gazetteer: Gazetteer) -> bool:
    """Whether it is inside a title, or a word whose English lacks it: 伊勢海老 is a lobster."""
    if not spotted.is_in_compound:
        return False
    start, end = spotted.span
    if text[end - 1 : end + 1] in TITLES:  # 井部 in 友井部長
        return True
    words = located(text, analyse(text))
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


def is_everyday_word(text: str, spotted: Spotted, gazetteer: Gazetteer) -> bool:
    """Whether it is a description, speech in quotation marks, or katakana for a sound or stress."""
    ja = spotted.span.of(text)
    if ja in EDGES["animal"]:
        return True
    if any(word.is_proper for word in spotted.words):
        glosses = (sense.glosses[0] for sense in gazetteer.words(ja)[:1])
        return len(spotted.words) > 1 and any(map(_DESCRIPTION.match, glosses))
    if all(word.major == "感動詞" for word in spotted.words):  # 『ありがとう』
        return True
    if _MIMETIC.match(text, spotted.span.start):
        return True
    hiragana = jaconv.kata2hira(ja)
    return hiragana != ja and not gazetteer.words(ja) and is_ordinary(hiragana, gazetteer)
