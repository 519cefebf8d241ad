"""Taking a line's ruby and markup out of its text, and remembering where the markup stood."""

import re
from typing import NamedTuple

from classdict_tf.text.japanese import JAPANESE, KANJI, KATAKANA
from classdict_tf.text.protected import Kind, Protected, find_protected
from classdict_tf.text.sounds import is_reading
from classdict_tf.text.span_patterns import BULLETS, EMOJI
from classdict_tf.text.spans import Span

COLON = ": "
_KANA = f"[ぁ-ゖ{KATAKANA}・\\s]{{1,40}}"
# A reading has no place in English. Each alternative's one group, if any, is the base text.
_RUBY = re.compile(
    rf"""(?=[<｜|《\[{{])(?:
      <(?:rt|rp)\b[^<>]{{0,200}}>[^<>]{{0,200}}(?:</(?:rt|rp)>)?
    | </?(?:ruby|rb)\b[^<>]{{0,200}}> | </?r(?:=[^<>]{{1,80}})?> | \[/?ruby\b[^\[\]]{{0,80}}\]
    | [｜|]([^｜|《》]{{1,40}})《[^《》]{{1,40}}》
    | \[\[rb:\s*([^\[\]>]{{1,40}}?)\s*>[^\[\]]{{1,40}}\]\] | \{{([{KANJI}]{{1,20}})\|{_KANA}\}})""",
    re.VERBOSE,
)
_BARE_RUBY = re.compile(f"([{KANJI}]{{1,12}})《({_KANA})》")
_TAG = re.compile(r"[<\[{](/?)([A-Za-z][\w:-]*|\d+(?=/?>))")
_STYLE = re.compile(r"\{\\([biu])([01])\}|\\([Cc])\[(\d+)\]")  # Subtitle and game codes; 0 closes.
_BLOCKS = frozenset(
    "br hr p div li ul ol dl dt dd tr td th table h1 h2 h3 h4 h5 h6 title option button".split()
)
_EMOTION = re.compile(rf"[{EMOJI}]|.{{0,3}}[(（](?<!\].)|:")  # An emoji, a face or a short code.
_FOLLOWS_ITS_WORD = re.compile(rf"\[[\d^注]|[※*™®©¹²³]|\\[Nnrt.|!^]|{_EMOTION.pattern}")
_STARTS_AN_ITEM = re.compile(f"[{BULLETS}]")
_ESCAPED_BREAK = re.compile(r"\\[nrt]")
_CLAUSE_END = re.compile("[ぁ-ゖー〜～。！？!?](?<![のはがをにとも])")
_CLAUSE_GOES_ON = re.compile("[のはがをにとも、]")
# A short label before a colon, as in お名前：鷹宮 or 玲奈：今どこ？
_FIELD = re.compile(rf"[:：](?<=[ぁ-ゖ{KANJI}{KATAKANA}*>].)\s*(?![/a-z])")
_LONGEST_FIELD_NAME = 12  # In characters. Longer text before a colon is taken for a clause.


class Markup(NamedTuple):
    position: int  # In the text without markup.
    text: str
    closes: bool = False  # It belongs to the text before it.
    partner: int = -1  # The index of the other half of its pair.
    is_break: bool = False  # A sentence ends here.


class PlainText(NamedTuple):
    text: str
    markup: list[Markup]
    protected: list[Protected]


def strip_markup(line: str) -> PlainText:
    """The line without ruby and markup. All positions in the result refer to that text."""
    line = _RUBY.sub(lambda match: match[match.lastindex] if match.lastindex else "", line)
    line = _BARE_RUBY.sub(_without_reading, line) if "《" in line else line
    pieces: list[str] = []
    markup: list[Markup] = []
    protected: list[Protected] = []
    done = removed = 0
    for found in _with_field_colons(line, list(find_protected(line))):
        if found.kind is Kind.MARKUP:
            pieces.append(line[done : found.span.start])
            markup.append(
                Markup(found.span.start - removed, found.english, is_break=found.english == COLON)
            )
            done, removed = found.span.end, removed + found.span.end - found.span.start
            # Without a space, 10😀20 would become 1020.
            ends_span = protected and protected[-1].span.end == markup[-1].position
            if ends_span and line[done : done + 1].isalnum() and not JAPANESE.match(line, done):
                pieces.append(" ")
                removed -= 1
        else:
            protected.append(found._replace(span=found.span.shifted(-removed)))
    text = "".join(pieces) + line[done:]
    return PlainText(text, _classified(text, markup), protected)


def _without_reading(match: re.Match[str]) -> str:
    """Drops the brackets only if they give a reading, as they may hold a title: 映画《トトロ》."""
    base, kana = match.groups()
    is_ruby = any(is_reading(kana, base[start:], "") for start in range(len(base)))
    return base if is_ruby else match[0]


def _with_field_colons(line: str, protected: list[Protected]) -> list[Protected]:
    """The colon after a field's name is markup too, so that its value is translated apart."""
    if not (colons := [Span(*colon.span()) for colon in _FIELD.finditer(line)]):
        return protected
    taken = {at for item in protected for at in range(*item.span)}
    for span in colons:
        start = max(span.start - _LONGEST_FIELD_NAME - 1, 0)
        is_short = not start or re.search(r"[\s!-~。！？】]", line[start : span.start])
        if is_short and taken.isdisjoint(range(*span)):
            protected.append(Protected(span, Kind.MARKUP, COLON))
    return sorted(protected)


def _classified(text: str, markup: list[Markup]) -> list[Markup]:
    """Pairs opening with closing markup, and finds breaks. Pairs that would cross are not made."""
    opened: list[tuple[str, int]] = []
    counts: dict[str, int] = {}
    for index, item in enumerate(markup):
        name, closes = _name_of(item.text, counts)
        previous = text[item.position - 1 : item.position]
        is_break = name in _BLOCKS or item.is_break or _separates_sentences(item.text, previous)
        follows = closes or name in ("br", "hr") or bool(_FOLLOWS_ITS_WORD.match(item.text))
        markup[index] = item._replace(closes=follows, is_break=is_break)
        if name and not closes:
            opened.append((name, index))
            counts[name] = counts.get(name, 0) + 1
        while closes and counts.get(name):
            its_name, opener = opened.pop()
            counts[its_name] -= 1
            if its_name == name:
                is_break |= name == "【" and _is_label(text, markup[opener].position, item.position)
                markup[opener] = markup[opener]._replace(partner=index, is_break=is_break)
                markup[index] = markup[index]._replace(partner=opener, is_break=is_break)
                break
    return markup


def _separates_sentences(markup: str, previous: str) -> bool:
    if _ESCAPED_BREAK.match(markup):
        return not _CLAUSE_GOES_ON.match(previous)
    is_after_clause = _EMOTION.match(markup) and _CLAUSE_END.match(previous)
    return bool(is_after_clause or _STARTS_AN_ITEM.match(markup))


def _name_of(text: str, opened: dict[str, int]) -> tuple[str, bool]:
    """The name that a piece of markup shares with its partner, and whether it closes the pair."""
    if tag := _TAG.match(text):
        return tag[2].lower(), bool(tag[1])
    if style := _STYLE.fullmatch(text):
        return f"\\{style[1] or style[3]}", (style[2] or style[4]) == "0"
    if text == "[" or text.startswith("]("):  # A link in Markdown.
        return "[", text != "["
    if text in ("**", "~~"):
        return text, bool(opened.get(text))
    return ("【", text == "】") if text in "【】" else ("", False)


def _is_label(text: str, start: int, end: int) -> bool:
    """Whether 【】 holds a label, such as a speaker's name, and not a word of the sentence."""
    starts = not start or text[start - 1] in "。！？!? 　"
    return starts and not re.match("[はがをにのでとへも](?![ぁ-ゖ])|です", text[end : end + 3])


def wrapped(markup: list[Markup], index: int) -> Span:
    """The text between the halves of a pair."""
    return Span(*sorted((markup[index].position, markup[markup[index].partner].position)))
