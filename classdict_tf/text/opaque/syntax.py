"""Finders for syntax that has a start and an end of its own, and may hold spaces or Japanese.

They go by brackets and escapes, not by any one tool's vocabulary. Whatever they leave that is not
Japanese is found by `stretches.py`. Every repeat that could pass another start is bounded, so that
the search is linear in the line's length.
"""

import re
from collections.abc import Callable, Iterator

from classdict_tf.text.japanese import KANJI, KATAKANA
from classdict_tf.text.opaque.pieces import BULLETS, EMOJI, HAS_JAPANESE, LETTERS, NESTED, Shape
from classdict_tf.text.spans import Span

Finder = Callable[[str], Iterator[tuple[Span, Shape]]]

_QUOTED = r"""(?:"[^"<\[]*+"|"[^"]{0,200}"|'[^'<\[]*+'|'[^']{0,200}'|[^\s<>\[\]"']{1,200}+)"""


def _with_attributes(brackets: str) -> str:
    """The inside of a tag, in which Japanese may stand only as a value."""
    plain = rf"[^{brackets}={LETTERS}\0]*+"
    return rf"{plain}(?:=\ ?{_QUOTED}?+{plain}){{0,40}}+"


_IN_ANGLES = _with_attributes("<>")
_IN_SQUARE = _with_attributes(r"\[\]")
_VERBATIM_START = re.compile(rf"<([A-Za-z][\w:-]{{0,40}}+){_IN_ANGLES}>")
_IS_VERBATIM = re.compile(
    r"""<(?:code|kbd|samp|var|script|style)\b|.*(?:translate=["']?no\b|notranslate)""", re.I
)
_BRACE = re.compile(r"[{}]")
_ICU_START = re.compile(r"\{\s*\w{1,80}\s*,\s*(?:plural|select|selectordinal)\s*,")
_SHORT_NAME = re.compile(r"[$%#]?\{[^{}\s|、。（]{1,10}\}")  # {名前}
_FORMATS = re.compile(
    r"\{(?:[\\/%#]|(?![ndsxy]\})[a-z]{1,2}\}|[a-z]{1,8}[= ][^{}]*\})"
)  # {\an8} {w} {size=9}
_IN_URL = r"(?:[A-Za-z0-9_\-.~:/?\#@!$&*+,;=%]|'(?=\w)|\{\w{0,40}\}|\(\w{0,80}\)|\[\w{0,40}\])"
_IN_PATH = rf"(?<=[/\\])[ぁ-ゖ{KANJI}{KATAKANA}]{{1,30}}+(?=[/\\]|\.[A-Za-z])"
_IN_NAME = rf"(?:[A-Za-z0-9_.$~-]|{_IN_PATH})"


def _matches(shape: Shape, pattern: str) -> Finder:
    compiled = re.compile(pattern, re.VERBOSE)
    return lambda line: ((Span(*match.span()), shape) for match in compiled.finditer(line))


def verbatim_elements(line: str) -> Iterator[tuple[Span, Shape]]:
    """Elements whose content is not translated, and those with no content: <x id="0"></x>."""
    done, unclosed = 0, set()
    for start in _VERBATIM_START.finditer(line):
        closer = f"</{start[1]}>"
        if start.start() < done or start[0].endswith("/>") or closer in unclosed:
            continue
        if line.startswith(closer, start.end()):
            yield Span(start.start(), start.end() + len(closer)), Shape.TAG
        elif _IS_VERBATIM.match(start[0]):
            if end := _end_of_element(line, start[1], start.end()):
                done = end
                is_hidden = start[1].lower() in ("script", "style")
                yield Span(start.start(), end), Shape.TAG if is_hidden else Shape.CODE
            else:
                unclosed.add(closer)


def _end_of_element(line: str, name: str, position: int) -> int:
    """Where the element that is open at the position closes, or 0 if it never does."""
    depth = 1
    for tag in re.compile(rf"</{re.escape(name)}>|<{re.escape(name)}[ >]").finditer(line, position):
        depth += -1 if tag[0][1] == "/" else 1
        if not depth:
            return tag.end()
    return 0


def outermost_braces(text: str) -> list[Span]:
    groups: list[Span] = []
    opened = []
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            start = opened.pop()
            while groups and groups[-1].start > start:
                groups.pop()
            groups.append(Span(start, brace.end()))
    return groups


def brace_groups(line: str) -> Iterator[tuple[Span, Shape]]:
    """The outermost braces that hold no prose, or hold a choice of messages."""
    for start, end in outermost_braces(line):
        start -= line[start - 1 : start] in ("$", "%", "#")
        text = line[start:end]
        if is_choice(text) and HAS_JAPANESE.search(text):
            yield Span(start, end), Shape.CODE
        elif _FORMATS.match(text) and not text.startswith("{{"):
            yield Span(start, end), Shape.TAG
        elif not HAS_JAPANESE.search(text) or _SHORT_NAME.fullmatch(text) or "{{" in text[:3]:
            yield Span(start, end), Shape.VARIABLE


def is_choice(text: str) -> bool:
    """Whether this is ICU's choice of messages: {count, plural, one {…} other {…}}."""
    return bool(_ICU_START.match(text))


addresses = _matches(
    Shape.CODE,
    rf"""(?:(?:https?|ftp)://|www\.)(?:{_IN_URL}|(?<=[/=_])[{KANJI}{KATAKANA}]++(?![さしすせ]))+
        (?<![.,:;!?])
    | (?:(?<![A-Za-z])[A-Za-z]:\\|\\\\[A-Za-z0-9])(?:\\|{_IN_NAME})*(?<!\.)
    | (?<![A-Za-z0-9_/.~<-])[~.]{{0,2}}/(?=[A-Za-z._]){_IN_NAME}++(?:/{_IN_NAME}*+)+(?<![.])
        (?<=[A-Za-z0-9/])
    | (?<![{KANJI}{KATAKANA}])[{KANJI}{KATAKANA}]{{1,20}}+
        _[A-Za-z0-9_-]{{1,40}}+\.[a-z][a-z0-9]{{1,4}}
    | (?<!\S)\#(?![件個人回名枚])[^\s\#。、<]{{1,30}}+(?![^\s<])""",
)
quoted_code = _matches(
    Shape.CODE, rf"`[^`]{{1,200}}` | \$(?![0-9])[^${LETTERS}]{{1,200}}\$(?![0-9A-Za-z{{])"
)
comments = _matches(Shape.TAG, r"<!--(?:(?!<!--).)*?--> | <!\[CDATA\[ | \]\]>")
template_calls = _matches(Shape.VARIABLE, r"<%[=-][^<>]{1,200}> | \\[NVP]\[[0-9]+\] | \\\(\w+\)")
tags = _matches(
    Shape.TAG,
    rf"""<(?![\s<>=_-]|[)）]){_IN_ANGLES}(?<![<-])>
    | &lt;/?[A-Za-z][^&{LETTERS}]{{0,200}}&gt;""",
)
markdown = _matches(
    Shape.TAG,
    r"""!?\[(?=[^\[\]]{1,200}\]\([!-'*-~]{1,500}\)) | \]\([!-'*-~]{1,500}\)
    | ^\ *+(?:[-*>\#]++|[0-9]{1,2}\.)\ (?:\[[\ x]\]\ )? | \*\* | ~~(?!~)(?<!~~~)""",
)
escapes = _matches(
    Shape.TAG,
    r"""\\[A-Za-z]{1,2}\[\w{1,20}\] | \\r\\n | \\[Nnhrt.|!^] | §[0-9a-z]
    | &(?:nbsp|quot|apos|[lr][ds]quo|lt|gt|\#3[49]|\#x2[27]);(?!(?<=[A-Za-z]&\#39;)[a-z])
    | \x1b\[[0-9;]{0,20}m | (?<![A-Za-z0-9:]):[a-z_+-]{2,40}:(?![A-Za-z0-9/])""",
)
square_tags = _matches(
    Shape.TAG,
    rf"""\[(?:/[A-Za-z]\w{{0,20}}|\^\w{{1,20}}|注?[0-9]{{1,3}}|[a-z]{{1,2}})\]
    | \[(?=[A-Za-z][\w-]{{0,40}}+(?:=|\ [A-Za-z][\w-]{{0,40}}+=)){_IN_SQUARE}\]""",
)
square_names = _matches(Shape.VARIABLE, rf"\[[^\[\]{LETTERS}\0]{{1,80}}\] | [{NESTED}]")
faces = _matches(
    Shape.TAG,
    rf"""[m\\＼ヽ٩¯_]{{0,3}}(?<![A-Za-ln-z])[(（](?![A-Za-z\d][_;>][A-SU-Za-z\d])
    (?=[^()（）]{{0,12}}[\^＾_＿´`ω∀Дд▽≧≦°゜;；>＞◕ツ])
    (?:(?![A-Za-z0-9{KANJI}ぁ-ゖ{KATAKANA}]{{2}})[^()（）]){{1,14}}[)）]
    (?:[m/／ﾉ۶¯_]{{1,3}}|ノ(?![{KATAKANA}]))?""",
)
ornaments = _matches(
    Shape.TAG,
    rf"""[【】™®©{BULLETS}] | (?<![A-Za-z0-9])[¹²³]
    | (?<![A-Za-z0-9|])[※＊*][0-9]?(?![|A-Za-z0-9,.])(?![名人泊円日時月]) | ※
    | [{EMOJI}][{EMOJI}\ufe0f\u200d]*+ | \t""",
)
signs = _matches(
    Shape.SIGN,
    rf"""[｜│→⇒←⇔↔] | (?<![!-~])\| | \|(?![!-~]) | (?<=\ )/(?=\ )
    | (?<![A-Za-z0-9])(?<![A-Za-z0-9]\ )(?:&amp;|＆|&(?!\#?\w{{1,10}};))
    | (?<![!-~Ａ-ｚ{KATAKANA}])＝ | ＝(?![!-~０-９Ａ-ｚ{KATAKANA}])
    | (?:&amp;|＆|&(?!amp;))(?!\ ?[A-Za-z0-9\#])""",
)

# In order of priority: each finder sees only what the earlier ones left.
FINDERS: list[Finder] = [
    verbatim_elements,
    comments,
    template_calls,
    tags,
    quoted_code,
    markdown,
    addresses,
    escapes,
    square_tags,
    brace_groups,
    square_names,
    faces,
    ornaments,
    signs,
]
