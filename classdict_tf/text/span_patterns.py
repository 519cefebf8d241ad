"""The pattern that finds protected spans and markup, in a line whose letters are all ASCII.

In Japanese text, a run of ASCII ends where the script changes. So one pattern for such runs finds
e-mail addresses, telephone numbers, paths and codes alike, where a library for each would also
take in the Japanese that follows.
"""

import re

from classdict_tf.text.amounts import AMOUNT
from classdict_tf.text.japanese import KANJI, KATAKANA

# Unicode noncharacters. Each can hold the place of a quotation that is translated separately.
NESTED = "".join(map(chr, range(0xFDD0, 0xFDF0)))
EMOJI = "\u231a-\u23ff\u2600-\u27bf\u2b50\u2b55\u203c\u2049\U0001f000-\U0001faff"
BULLETS = "①-⑳■□●○◆◇▼▶"
LONGEST_TAG = 500  # Characters. Bounds keep the search linear in a line's length.
_VARIABLE = r"""
    %(?:\d+\$|\(\w+\))?[-+0\#]?\d{0,2}(?:\.\d)?l{0,2}[sdifuxX@](?![A-Za-z]) | %[A-Z_a-z]\w{1,40}%
  | %\d(?![\dA-F]) | \{\{[^{}]{1,80}\}\} | [$%\#]?\{(?:[\ -z|~]{0,80}|[^{}\s|、。（]{1,10})\}
  | <[%?@\#][\ -~]{1,80}?> | \$[A-Z_a-z]\w* | \\[NVP]\[\d+\] | \\\(\w+\)
  | \[[\ -Z^-~]{1,40}\](?!\()"""
_FACE = rf"""
    [m\\ヽ٩¯_]{{0,3}}(?<![A-Za-ln-z])[(（](?![A-Za-z\d][_;>][A-SU-Za-z\d])
    (?=[^()（）]{{0,12}}[\^_´`ω∀Дд▽≧≦°゜;>◕ツ])
    (?:(?![\w{KANJI}ぁ-ゖ{KATAKANA}]{{2}}(?<!_)(?<!_.))[^()（）]){{1,14}}[)）]
    (?:[m/ﾉ۶¯_]{{1,3}}|ノ(?![{KATAKANA}]))?"""
_BBCODE = "b|i|u|s|url|color|size|font|quote|code|center|link|img|em"
_MARKUP = rf"""
    </?[A-Za-z][\w:-]*(?:[\ =][^<>]{{0,{LONGEST_TAG}}})?/?> | </?\d+/?>
  | <!--.{{0,{LONGEST_TAG}}}?--> | \{{%[^{{}}]{{1,{LONGEST_TAG}}}%\}}
  | \[/?(?i:{_BBCODE})(?:=[^\[\]]{{1,{LONGEST_TAG}}})?\] | \[(?:\^\w+|注?\d{{1,3}})\]
  | \{{/[a-z]+\}}
  | \{{(?P<style>[a-z]{{1,8}})(?:=[^{{}}]{{1,40}})?\}}(?=.{{0,400}}\{{/(?P=style)\}})
  | \{{[a-z]{{1,8}}=[^{{}}]{{1,40}}\}} | \{{\\[^{{}}]{{1,{LONGEST_TAG}}}\}}
  | \\(?![NVP]\[)[A-Za-z]{{1,2}}\[\w{{1,20}}\] | \\r\\n | &nbsp;
  | \\(?![NVP]\[)[Nnhrt.|!^{{}}]
  | \[(?=[^\[\]]{{1,200}}\]\([!-~]{{1,{LONGEST_TAG}}}?\)) | \]\([!-~]{{1,{LONGEST_TAG}}}?\)
  | ^\ *(?:[-*>\#]+|\d\d?\.)\ (?:\[[\ x]\]\ )? | \*\* | ~~ | :[a-z_+-]{{2,40}}:(?![\w/])
  | [【】™®©¹²³{BULLETS}] | [※*]\d?(?![|\w]) | (?P<face>{_FACE})
  | [{EMOJI}][{EMOJI}\ufe0f\u200d]*"""
_IN_URL = r"(?:[\w\-.~:/?\#@!$&*+,;=%]|'(?=\w)|\{\w*\}|\(\w*\)|\[\w*\])"
_WORD_IN_URL = f"(?<=[/=_])[{KANJI}{KATAKANA}]++(?![さしすせ])"
_IN_PATH = rf"(?<=[/\\])[ぁ-ゖ{KANJI}{KATAKANA}]{{1,30}}(?=[/\\]|\.\w)"
_ADDRESS = rf"""
    (?:(?:https?|ftp)://|www\.)(?:{_IN_URL}|{_WORD_IN_URL})+(?<![.,:;!?])
  | (?:[A-Za-z]:\\|\\\\\w)(?:[\w\\.$~-]|{_IN_PATH})*(?<!\.) | `[^`]{{1,200}}`
  | (?<![\w/])[~.]*/(?:[\w.-]|{_IN_PATH})+(?:/(?:[\w.-]|{_IN_PATH})*)+(?<!\.)
  | (?<!\S)\#[^\s\#。、]{{1,30}}(?!\S)"""
_UNIT = r"(?:[kcm]?[mg]|ml|cc|[KMG]B)\b|℃"
# Punctuation that continues a run of ASCII, as in AB-1234. A tag, escape or variable does not.
_GOES_ON = r"(?:[-+_/:@.,=\#&?!*;|'^]|[ー−‐–](?<=\d.)(?=\d)|\(\d+\)|[~〜](?=\w)){1,4}\w"
PATTERN = re.compile(
    rf"""(?=[\ -~¥£€（ヽ٩¯【】〒™®©¹²³※{BULLETS}{NESTED}{EMOJI}])(?:
      (?P<address>{_ADDRESS})
    | (?P<markup>{_MARKUP})
    | (?P<variable>{_VARIABLE} | [{NESTED}])
    | (?P<date>(?:(?P<year>\d{{4}})年)?(?P<month>1[0-2]|0?[1-9])月
          (?:(?P<day>[0-3]?\d)(?:日?[-~〜](?P<last_day>[0-3]?\d))?日)?)
    | (?P<spoken_time>(?P<hour>[0-2]?\d)時(?!間|代)
          (?:(?P<minute>[0-5]?\d)分(?![前間])|(?P<half>半))?)
    | (?P<time>[0-2]?\d:[0-5]\d(?::[0-5]\d)?(?![:\w]))
    | (?P<numeric_date>(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|1?\d/[0-3]?\d)(?![-/\w]))
    | (?P<measure>(?:(?<![\d?])[-+$¥£€]{AMOUNT}(?:{_UNIT})?|{AMOUNT}(?:{_UNIT}))(?!\w|{_GOES_ON}))
    | (?P<number>{AMOUNT}(?![\w\#]|(?![~〜]){_GOES_ON}))
    | (?P<word>[A-Za-z]++(?:[\ '&][A-Za-z]++(?!\w|{_GOES_ON}))*(?!\w|{_GOES_ON}))
    | (?P<code>(?:&\#?\w+;\w*)+
        | (?:\(\d+\)|(?<![\d?])[-+\#@$¥£€〒]|(?<![^\sぁ-ゖ])(?:[~.]*/\.?|:(?=[a-z])|\*\|))?
          \w+(?:{_GOES_ON}\w*)*(?:[\#/+]|\|\*)?)
    )""",
    re.VERBOSE | re.ASCII,
)
# A quick test: a line with none of these characters needs no search with PATTERN.
MAY_HOLD_ANY = re.compile(f"[!-~À-ɏ＂-～（【】™®©¹²³※{BULLETS}{NESTED}{EMOJI}]")
