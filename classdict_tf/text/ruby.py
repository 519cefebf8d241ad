"""Removing ruby, the readings that are printed beside kanji. They have no place in English."""

import re

from classdict_tf.text.japanese import KANJI, KATAKANA
from classdict_tf.text.sounds import is_reading

KANA = f"[ぁ-ゖ{KATAKANA}・\\s]{{1,40}}"
# Each alternative's one group, if any, is the base text.
_RUBY = re.compile(
    rf"""(?=[<｜|\[{{])(?:
      <(?:rt|rp)\b[^<>]{{0,200}}>[^<>]{{0,200}}(?:</(?:rt|rp)>)?
    | </?(?:ruby|rb)\b[^<>]{{0,200}}> | </?r(?:=[^<>]{{1,80}})?> | \[/?ruby\b[^\[\]]{{0,80}}\]
    | [｜|]([^｜|《》]{{1,40}})《{KANA}》
    | \[\[rb:\s?([^\[\]>]{{1,40}}?)\s?>[^\[\]]{{1,40}}\]\] | \{{([{KANJI}]{{1,20}})\|{KANA}\}})""",
    re.VERBOSE,
)
_BARE_RUBY = re.compile(f"([{KANJI}]{{1,12}})《({KANA})》")


def without_ruby(line: str) -> str:
    line = _RUBY.sub(lambda match: match[match.lastindex] if match.lastindex else "", line)
    return _BARE_RUBY.sub(_without_reading, line) if "《" in line else line


def _without_reading(match: re.Match[str]) -> str:
    """Drops the brackets only if they give a reading, as they may hold a title: 映画《トトロ》."""
    base, kana = match.groups()
    is_ruby = any(is_reading(kana, base[start:], "") for start in range(len(base)))
    return base if is_ruby else match[0]
