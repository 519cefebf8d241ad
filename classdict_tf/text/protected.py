"""The stretches of a Japanese line that must not change: numbers, codes, addresses and markup.

In Japanese text, a run of ASCII ends where the script changes. So one pattern for such runs finds
e-mail addresses, telephone numbers, paths and codes alike, where a library for each would also
take in the Japanese that follows.
"""

import enum
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.japanese import KANJI, KATAKANA
from classdict_tf.text.name_words import any_of
from classdict_tf.text.numerals import DIGITS, MONTHS, in_english
from classdict_tf.text.spans import Span


class Kind(enum.StrEnum):
    NUMBER = "number"
    PRICE = "price"
    YEAR = "year"
    TIME = "time"
    DATE = "date"
    LABEL = "label"  # Room 305.
    WORD = "word"  # In Latin letters.
    CODE = "code"  # Also an address or a telephone number.
    VARIABLE = "variable"  # A format placeholder.
    MARKUP = "markup"  # It is no part of the sentence, so the engine never sees it.


class Protected(NamedTuple):
    span: Span
    kind: Kind
    english: str
    # If it is written in Japanese, so that an engine may reword it: the numbers that must remain.
    values: tuple[Decimal, ...] = ()
    month: str = ""
    stand_in: str = ""  # A label's own, in Japanese and English.


# Noncharacters, which stand for a part of the line that is translated apart.
NESTED = "".join(map(chr, range(0xFDD0, 0xFDF0)))
EMOJI = "\u231a-\u23ff\u2600-\u27bf\u2b50\u2b55\u203c\u2049\U0001f000-\U0001faff"
BULLETS = "①-⑳■□●○◆◇▼▶"
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "！？（）"}
_COUNTERS = {row["ja"]: row for row in read_lexicon("counters.tsv")}
_MULTIPLIERS = {ja: int(row["en"]) for ja, row in _COUNTERS.items() if row["kind"] == "multiplier"}
_MULTIPLIER = f"[{''.join(_MULTIPLIERS)}]"
_COUNTER = re.compile(rf" ?({any_of(_COUNTERS.keys() - _MULTIPLIERS.keys())})")
_AMOUNT_PART = re.compile(f"({DIGITS})?({_MULTIPLIER})?")
_LONGEST_TAG = 500  # Characters. Bounds keep the search linear in a line's length.
_VARIABLE = r"""
    %(?:\d+\$|\(\w+\))?[-+0\#]?\d{0,2}(?:\.\d)?l{0,2}[sdifuxX@](?![A-Za-z]) | %[A-Z_a-z]\w{1,40}%
  | %\d(?![\dA-F]) | \{\{[^{}]{1,80}\}\} | [$%\#]?\{(?:[\ -z|~]{0,80}|[^{}\s|]{1,20})\}
  | <[%?@\#][\ -~]{1,80}?> | \$[A-Z_a-z]\w* | \\[NVP]\[\d+\] | \\\(\w+\)
  | \[[\ -Z^-~]{1,40}\](?!\()"""
_FACE = rf"""
    [m\\ヽ٩¯_]{{0,3}}[(（](?=[^()（）]{{0,12}}[\^_´`ω∀Дд▽≧≦°゜;>◕ツ])
    (?:(?![\w{KANJI}ぁ-ゖ{KATAKANA}]{{2}}(?<!_)(?<!_.))[^()（）]){{1,14}}[)）]
    (?:[m/ﾉ۶¯_]{{1,3}}|ノ(?![{KATAKANA}]))?"""
_BBCODE = "b|i|u|s|url|color|size|font|quote|code|center|link|img|em"
_MARKUP = rf"""
    </?[A-Za-z][\w:-]*(?:[\ =][^<>]{{0,{_LONGEST_TAG}}})?/?> | </?\d+/?>
  | <!--.{{0,{_LONGEST_TAG}}}?--> | \{{%[^{{}}]{{1,{_LONGEST_TAG}}}%\}}
  | \[/?(?i:{_BBCODE})(?:=[^\[\]]{{1,{_LONGEST_TAG}}})?\] | \[(?:\^\w+|注?\d{{1,3}})\]
  | \{{/[a-z]+\}}
  | \{{(?P<style>[a-z]{{1,8}})(?:=[^{{}}]{{1,40}})?\}}(?=.{{0,400}}\{{/(?P=style)\}})
  | \{{[a-z]{{1,8}}=[^{{}}]{{1,40}}\}} | \{{\\[^{{}}]{{1,{_LONGEST_TAG}}}\}}
  | \\(?![NVP]\[)[A-Za-z]{{1,2}}\[\w{{1,20}}\] | \\r\\n | &nbsp;
  | \\(?![NVP]\[)[Nnhrt.|!^{{}}]
  | \[(?=[^\[\]]{{1,200}}\]\([!-~]{{1,{_LONGEST_TAG}}}?\)) | \]\([!-~]{{1,{_LONGEST_TAG}}}?\)
  | ^\ *(?:[-*>\#]+|\d\d?\.)\ (?:\[[\ x]\]\ )? | \*\* | ~~ | :[a-z_+-]{{2,40}}:(?![\w/])
  | [【】™®©¹²³{BULLETS}] | [※*]\d?(?![|\w]) | (?P<face>{_FACE})
  | [{EMOJI}][{EMOJI}\ufe0f\u200d]*"""
_IN_URL = r"(?:[\w\-.~:/?\#@!$&*+,;=%]|\{\w*\}|\(\w*\))"
_WORD_IN_URL = f"(?<=[/=_])[{KANJI}{KATAKANA}]++(?![さしすせ])"
_ADDRESS = rf"""
    (?:(?:https?|ftp)://|www\.)(?:{_IN_URL}|{_WORD_IN_URL})+(?<![.,:;!?])
  | (?:[A-Za-z]:\\|\\\\\w)[\w\\.$~-]*(?<!\.) | `[^`]{{1,200}}`
  | (?<!\S)\#[^\s\#。、]{{1,30}}(?!\S)"""
_UNIT = r"(?:[kcm]?[mg]|ml|cc|[KMG]B)\b|℃"
# What goes on with a run of ASCII: not a tag, an escape or a variable.
_GOES_ON = r"(?:[-+_/:@.,=\#&?!*;|'^]|[ー−‐–](?<=\d.)(?=\d)|\(\d+\)|[~〜](?=\w)){1,4}\w"
_PATTERN = re.compile(
    rf"""(?=[\ -~¥£€（ヽ٩¯【】〒™®©¹²³※{BULLETS}{NESTED}{EMOJI}])(?:
      (?P<address>{_ADDRESS})
    | (?P<markup>{_MARKUP})
    | (?P<variable>{_VARIABLE} | [{NESTED}])
    | (?P<date>(?:(?P<year>\d{{4}})年)?(?P<month>1[0-2]|0?[1-9])月(?:(?P<day>[0-3]?\d)日)?)
    | (?P<spoken_time>(?P<hour>[0-2]?\d)時(?!間|代)(?:(?P<minute>[0-5]?\d)分|(?P<half>半))?)
    | (?P<time>[0-2]?\d:[0-5]\d(?::[0-5]\d)?(?![:\w]))
    | (?P<numeric_date>(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|1?\d/[0-3]?\d)(?![-/\w]))
    | (?P<measure>(?:(?<![\d?])[-+$¥£€](?>{DIGITS})(?:{_UNIT})?|(?>{DIGITS})(?:{_UNIT}))
          (?!\w|{_GOES_ON}))
    | (?P<number>(?>{DIGITS})(?:{_MULTIPLIER}+(?:{DIGITS})?)*+(?![\w\#]|(?![~〜]){_GOES_ON}))
    | (?P<word>[A-Za-z]++(?:[\ '&][A-Za-z]++(?!\w|{_GOES_ON}))*(?!\w|{_GOES_ON}))
    | (?P<code>&\#?\w+;
        | (?:\(\d+\)|(?<![\d?])[-+\#@$¥£€〒]|(?<![^\sぁ-ゖ])(?:[~.]*/\.?|:(?=[a-z])|\*\|))?
          \w+(?:{_GOES_ON}\w*)*(?:[\#/+]|\|\*)?)
    )""",
    re.VERBOSE | re.ASCII,
)
_MAY_HOLD_ANY = re.compile(f"[!-~＂-～（【】™®©¹²³※{BULLETS}{NESTED}{EMOJI}]")
_NEXT_PART = re.compile(r"\.? |(?P<range> ?[-~〜−–] ?)|[×→⇒]")
_A_FEW = re.compile(r"(?<![\d:])\d[、・,]\d(?![\d,:])")  # 2、3日
_YEAR_IN_TWO_WAYS = re.compile(
    r"\d{3}年?[（(]\D{2,4}\d\d?年|\d年[（(、/]\d{3}"
)  # 寛文4年（1664年）
_NEARBY = 10  # Characters.
_SIGNS = str.maketrans("ー−‐–〜", "-----")
_FOLLOWING_PARTICLE = re.compile(r"\s*[ぁ-ゖ]")
_LEADS_ON = re.compile("[はがをにでとのもへ、]")


def find_protected(line: str) -> Iterator[Protected]:
    """In order, without overlaps. Full-width letters and digits count, and come out narrow."""
    if not _MAY_HOLD_ANY.search(line):
        return
    narrow, earlier = line.translate(_NARROW).replace("￥", "¥"), None
    for found in filter(None, (_protected(line, m) for m in _PATTERN.finditer(narrow))):
        if earlier and (joined := _joined(narrow, earlier, found)):
            found = joined
        elif earlier:
            yield _in_its_place(narrow, earlier)
        earlier = found
    if earlier:
        yield _in_its_place(narrow, earlier)


def _joined(line: str, first: Protected, second: Protected) -> Protected | None:
    """A range, or a code of several parts, needs only one stand-in: 13:30〜15:00, iOS 18.2."""
    gap = _NEXT_PART.fullmatch(line, first.span.end, second.span.start)
    kinds = {first.kind, second.kind}
    if (
        not gap
        or kinds & {Kind.MARKUP, Kind.LABEL}
        or second.span.end - first.span.start > _LONGEST_TAG
    ):
        return None
    is_amount = kinds <= {Kind.NUMBER, Kind.PRICE, Kind.YEAR}
    if gap[0] == " " and not (Kind.WORD in kinds or kinds == {Kind.DATE, Kind.TIME}):
        return None
    kind = (
        second.kind if is_amount else first.kind if kinds <= {Kind.DATE, Kind.TIME} else Kind.CODE
    )
    english = f"{first.english}{'-' if gap['range'] else gap[0]}{second.english}"
    return Protected(Span(first.span.start, second.span.end), kind, english)


def _in_its_place(line: str, found: Protected) -> Protected:
    """A code before or after a sentence is no part of it: a time stamp, a handle, a link."""
    (start, end), text = found.span, found.english
    if found.kind not in (Kind.CODE, Kind.VARIABLE) or text.isalnum() or text in NESTED:
        return found
    before, after = line[max(start - 2, 0) : start], line[end : end + 2]
    is_first = before.strip()[-1:] in "。！？!?]"
    is_tag = text[0] == "[" and text.islower()
    stands_before = is_first and (after[:1].isspace() or is_tag)
    stands_after = not after.strip() and not _LEADS_ON.match(before.strip()[-1:])
    if not (stands_before or stands_after) or _FOLLOWING_PARTICLE.match(after):
        return found
    spaced = f"{' ' * before[-1:].isspace()}{text}{' ' * after[:1].isspace()}"
    return found._replace(kind=Kind.MARKUP, english=spaced)


def counter_after(text: str, position: int) -> str:
    counter = _COUNTER.match(text, position)
    return counter[1] if counter else ""


def _protected(line: str, match: re.Match[str]) -> Protected | None:
    span, text, group = Span(*match.span()), match[0], match.lastgroup
    if match["face"]:
        return Protected(span, Kind.MARKUP, span.of(line))
    if group == "number":
        return _number(match)
    if group == "date":
        month, day, year = MONTHS[int(match["month"])], match["day"], match["year"]
        english = f"{month} {int(day)}{',' * bool(year)}" if day else month
        values = tuple(Decimal(part) for part in (day, year) if part)
        return Protected(span, Kind.DATE, f"{english} {year or ''}".strip(), values, month)
    if group == "spoken_time":
        hour, minute = int(match["hour"]), 30 if match["half"] else int(match["minute"] or 0)
        values = (Decimal(hour), Decimal(minute))[: 1 + bool(minute)]
        return Protected(span, Kind.TIME, f"{hour}:{minute:02}", values)
    if group == "word":  # Tシャツ and the laughter of "www" are Japanese.
        is_japanese = len(text) < (4 if text.islower() else 2)
        return None if is_japanese else Protected(span, Kind.WORD, text)
    if group == "code":
        return Protected(span, Kind.CODE, text.translate(_SIGNS)) if text.strip("_") else None
    kinds = {"address": Kind.CODE, "measure": Kind.NUMBER, "numeric_date": Kind.DATE}
    return Protected(span, kinds.get(group or "") or Kind(group or ""), text)


def _number(match: re.Match[str]) -> Protected | None:
    span, text = Span(*match.span()), match[0]
    if re.match(r"0\d", text) or text.isdigit() and len(text) > 9:  # 007 is no amount.
        return Protected(span, Kind.CODE, text)
    value = _amount(text)
    english = text if text.isascii() else in_english(value)
    counter = counter_after(match.string, span.end)
    row = _COUNTERS.get(counter, {"kind": ""})
    if row["kind"] == "label":
        end = match.string.index(counter, span.end) + len(counter)
        label = row["en"].format(english)
        return Protected(Span(span.start, end), Kind.LABEL, label, stand_in=row["stand_in"])
    if _is_loosely_meant(match, value):
        return None
    if row["kind"] == "price" and text.isascii():
        return Protected(span, Kind.PRICE, english, (value,))
    is_year = (
        counter == "年"
        and text.isdigit()
        and (len(text) == 4 or len(text) == 3 and value % 100 > 0)
    )
    return Protected(span, Kind.YEAR if is_year else Kind.NUMBER, english, (value,))


def _is_loosely_meant(match: re.Match[str], value: Decimal) -> bool:
    """Whether a good translation may have no such number."""
    line, (start, end) = match.string, match.span()
    if value == 1 and not _NEXT_PART.match(line, end):  # A, alone, each, daily.
        return True
    around = line[max(start - _NEARBY, 0) : end + _NEARBY]
    is_era_year = value < 100 and line.startswith("年", end) and _YEAR_IN_TWO_WAYS.search(around)
    return bool(is_era_year or value < 10 and _A_FEW.search(line, max(start - 2, 0), end + 3))


def _amount(text: str) -> Decimal:
    """The value of 1,250, 3万 or 1億2千万."""
    total = group = Decimal(0)
    for digits, multiplier in _AMOUNT_PART.findall(text):
        number, factor = Decimal(digits.replace(",", "") or 0), _MULTIPLIERS.get(multiplier, 1)
        if factor < _MULTIPLIERS["万"]:
            group += number * factor
        else:
            total, group = total + (group + number) * factor, Decimal(0)
    return total + group
