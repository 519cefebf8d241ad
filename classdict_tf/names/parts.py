"""The names inside a longer stretch of nouns whose own English is doubtful."""

import re
from collections.abc import Iterator, Sequence

from classdict_tf.lexicon.kinds import cue_table
from classdict_tf.names.gazetteer import Gazetteer
from classdict_tf.names.known import FOREIGN, PLACE_TYPES
from classdict_tf.names.runs import EDGES, Word, located, marks_name
from classdict_tf.names.spotting import Spotted
from classdict_tf.names.vocabulary import is_known
from classdict_tf.text.japanese import KANJI, KATAKANA, PERSON, PLACE
from classdict_tf.text.spans import Span

_JOINT = re.compile(f"[{KATAKANA}]{{2}}|[A-Za-z]{{2}}")
_KANJI = re.compile(f"[{KANJI}]+")
_LONGEST_PART = 6  # In words.
_LONGEST_FULL_NAME = 5  # In characters.


def parts_of(whole: Spotted, text: str, gazetteer: Gazetteer) -> Iterator[Spotted]:
    """Every stretch that could be a name on its own: from the left, and the longest first."""
    words = [
        Word(word.morpheme, word.start + whole.span.start, word.end + whole.span.start)
        for word in located(whole.span.of(text), whole.words)
    ]
    if "".join(word.surface for word in words) != whole.span.of(text).replace(" ", ""):
        return  # A mark was trimmed from one of its words.
    for start in range(len(words)):
        for end in range(min(start + _LONGEST_PART, len(words)), start, -1):
            span = Span(words[start].start, words[end - 1].end)
            if end - start == len(words) or any(_JOINT.match(text, at - 1) for at in span if at):
                continue
            is_titled = whole.is_titled and end == len(words)
            own = tuple(word.morpheme for word in words[start:end])
            part = Spotted(span, own, is_titled and own[0].tag.startswith(PERSON), True, True)
            ja = span.of(text)
            is_cut = _strands_kanji(words, Span(start, end), ja, gazetteer)
            if not is_cut and _stands_alone(part, ja, gazetteer):
                yield part


def _stands_alone(part: Spotted, ja: str, gazetteer: Gazetteer) -> bool:
    first, last = part.words[0], part.words[-1]
    if len(part.words) == 1 and first.is_proper or is_known(ja, gazetteer):
        return True
    if FOREIGN.fullmatch(ja):
        return any(map(marks_name, part.words)) and not first.tag.startswith(PLACE)
    has_given_name = part.is_titled or (len(part.words) == 2 and last.tag == f"{PERSON}-名")
    if first.tag == f"{PERSON}-姓" and has_given_name and len(ja) <= _LONGEST_FULL_NAME:
        return True
    if len(part.words) == 2 and first.is_proper and last.surface in cue_table():
        return len(last.surface) > 1 or last.surface in EDGES["division"]
    is_place = any(not name.types.isdisjoint(PLACE_TYPES) for name in gazetteer.names(ja))
    return is_place and len(ja) > 2 and any(word.is_proper for word in part.words)


def _strands_kanji(words: Sequence[Word], own: Span, ja: str, gazetteer: Gazetteer) -> bool:
    """Whether a lone kanji beside it belongs to it: 葉山 is no name in 青葉山, nor 剛 in 剛二."""
    before = "".join(word.surface for word in words[: own.start][-1:])
    after = "".join(word.surface for word in words[own.end :][:1])
    if len(before) == 1 and _KANJI.match(before) and gazetteer.names(before + ja):
        return True
    if len(after) != 1 or not _KANJI.match(after) or after in cue_table():
        return False
    return words[own.end - 1].morpheme.tag == f"{PERSON}-名" or bool(gazetteer.names(ja + after))
