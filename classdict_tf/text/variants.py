"""Finding listed names as people write them: 髙梨 for 高梨, or ジャン＝ピエロ for ジャン・ピエロ.

Names and text are both reduced to a key, in which the variants of a spelling are equal.
"""

import re
import string
from collections.abc import Iterable
from typing import NamedTuple

import ahocorasick

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.japanese import KANJI, KATAKANA
from classdict_tf.text.normalising import fold
from classdict_tf.text.spans import Span

# These take the place of characters that a key leaves out, so that offsets can be recovered.
_SEPARATOR, _MERGED = "\0", "\1"
_VARIANTS = {
    variant: row["usual"]
    for row in read_lexicon("spelling_variants.tsv")
    for variant in row["variants"].split()
}
_DIGRAPHS = {old: new + _MERGED for old, new in _VARIANTS.items() if len(old) > 1}
# The single characters here are variants only between two kanji, as in 霧が浜.
_CONTEXTUAL = _DIGRAPHS | dict.fromkeys("がガ", "ケ") | dict.fromkeys("の之乃", "ノ")
_IN_CONTEXT = re.compile(f"{'|'.join(_DIGRAPHS)}|[がガの之乃](?<=[{KANJI}].)(?=[{KANJI}])")
_SELECTORS = map(chr, [*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)])
_CHARACTERS = str.maketrans(
    {
        **{old: new for old, new in _VARIANTS.items() if len(old) == 1},
        **dict(zip(string.ascii_uppercase, string.ascii_lowercase, strict=True)),
        **dict.fromkeys(" \t・·•=゠", _SEPARATOR),
        **dict.fromkeys(_SELECTORS, _MERGED),
    }
)
# A final ー is optional after three katakana. After fewer it makes another name: マリー, マリ.
_FINAL_LONG_MARK = re.compile(f"(?<=[{KATAKANA}]{{3}})ー$")
# A name that is called out is drawn out further: ルクスーー, ミレーユゥ.
_DRAWN_OUT = re.compile(f"[ーァィゥェォ]{{1,8}}(?![{KATAKANA}])|ー")


class Hit(NamedTuple):
    span: Span
    key: str


def spelling_key(name: str) -> str:
    """The same for all the variants of a spelling."""
    return _FINAL_LONG_MARK.sub("", _compact(_padded(fold(name)))) or name


class VariantFinder:
    def __init__(self, keys: Iterable[str]) -> None:
        self._automaton = ahocorasick.Automaton()
        for key in keys:
            self._automaton.add_word(key, key)
        self._automaton.make_automaton()

    def find(self, folded: str) -> list[Hit]:
        """Every occurrence in text that `fold` has been through, overlapping ones included."""
        if not len(self._automaton):
            return []
        padded = _padded(folded)
        if not (found := list(self._automaton.iter(_compact(padded)))):
            return []
        offsets = [at for at, character in enumerate(padded) if character > _MERGED]
        hits = []
        for last, key in found:
            end = offsets[last] + 1
            while padded[end : end + 1] == _MERGED:
                end += 1
            if _FINAL_LONG_MARK.search(f"{key}ー") and (drawn := _DRAWN_OUT.match(padded, end)):
                end = drawn.end()
            hits.append(Hit(Span(offsets[last + 1 - len(key)], end), key))
        return hits


def _padded(folded: str) -> str:
    """The key of the text, padded to the text's own length."""
    return _IN_CONTEXT.sub(lambda m: _CONTEXTUAL[m[0]], folded).translate(_CHARACTERS)


def _compact(padded: str) -> str:
    return padded.replace(_SEPARATOR, "").replace(_MERGED, "")
