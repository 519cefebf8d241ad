"""Taking a line's markup out of its text, and remembering where it stood."""

import bisect
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from classdict_tf.text.japanese import JAPANESE
from classdict_tf.text.labels import COLON, label_marks, starts_with_particle
from classdict_tf.text.opaque.pieces import BLOCKS, BULLETS, EMOJI
from classdict_tf.text.protected import SEPARATORS, Kind, Protected, find_protected
from classdict_tf.text.ruby import without_ruby
from classdict_tf.text.spans import Span, covered

_TAG = re.compile(r"[<\[{](/?)([A-Za-z][\w:-]*|\d+(?=/?>))")
_STYLE = re.compile(r"\{\\([biu])([01])\}|\\([Cc])\[(\d+)\]")  # Subtitle and game codes; 0 closes.
_BRACKETS = dict(zip("】》)]}>＞］｝", "【《([{<＜［｛", strict=True))
_BRACKETS |= {"&gt;": "&lt;", "&rdquo;": "&ldquo;", "&rsquo;": "&lsquo;", "]]>": "<![CDATA["}
_TOGGLES = ("**", "~~", "__", "_", '"', "&quot;", "&#34;", "&#x22;", "&apos;", "&#39;", "&#x27;")
_EMOTION = re.compile(rf"[{EMOJI}]|.{{0,3}}[(（](?<!\].).|:")  # An emoji, a face or a short code.
_FOLLOWS_ITS_WORD = re.compile(
    rf"\[[\d^注]|[※*™®©¹²³ ]|\\[Nnrt.|!^]|§r|\x1b\[0?m|{_EMOTION.pattern}"
)
_SIGN_OF_A_NUMBER = re.compile("[▲△−¥￥$](?=<[^<>]{1,200}>[0-9０-９])")
_STARTS_AN_ITEM = re.compile(f"[{BULLETS}]")
_ESCAPED_BREAK = re.compile(r"\\[nrt]")
_CLAUSE_END = re.compile("[ぁ-ゖー〜～。！？!?](?<![のはがをにとも])")
_CLAUSE_GOES_ON = re.compile("[のはがをにとも、]")


class Markup(NamedTuple):
    position: int  # In the text without markup.
    text: str
    closes: bool = False  # It belongs to the text before it.
    partner: int = -1  # The index of the other half of its pair.
    is_break: bool = False  # A sentence ends here.
    ends_label: bool = False  # So the text before it needs no full stop.


class PlainText(NamedTuple):
    text: str
    markup: list[Markup]
    protected: list[Protected]


def strip_markup(
    line: str,
    protect: Sequence[re.Pattern[str]] = (),
    spellings: Callable[[str], Sequence[Span]] = lambda line: (),
) -> PlainText:
    """The line without ruby and markup. All positions in the result refer to that text.

    `spellings` says where a name may be. A sign inside one stays, like the ☆ of つのだ☆ひろ.
    """
    line = without_ruby(line)
    found = find_protected(line, protect)
    if any(item.kind is Kind.MARKUP for item in found):
        inside = covered(spellings(line))
        inside |= {sign.start() for sign in _SIGN_OF_A_NUMBER.finditer(line)}
        found = [
            item
            for item in found
            if item.kind is not Kind.MARKUP or not inside.issuperset(range(*item.span))
        ]
    taken = covered(item.span for item in found)
    labels = [
        Protected(span, Kind.MARKUP, english)
        for span, english in label_marks(line)
        if taken.isdisjoint(range(*span))
    ]
    return _stripped(line, sorted([*found, *labels], key=lambda item: item.span), set(labels))


def _stripped(line: str, found: Sequence[Protected], labels: set[Protected]) -> PlainText:
    pieces: list[str] = []
    markup: list[Markup] = []
    protected: list[Protected] = []
    done = removed = 0
    for item in found:
        if item.kind is not Kind.MARKUP:
            protected.append(item._replace(span=item.span.shifted(-removed)))
            continue
        pieces.append(line[done : item.span.start])
        is_break = item.english in SEPARATORS or item in labels
        ends_label = is_break and item.english != '"'
        position = item.span.start - removed
        markup.append(Markup(position, item.english, is_break=is_break, ends_label=ends_label))
        done, removed = item.span.end, removed + item.span.end - item.span.start
        # Without a space, 10😀20 would become 1020.
        ends_span = protected and protected[-1].span.end == position
        if ends_span and line[done : done + 1].isalnum() and not JAPANESE.match(line, done):
            pieces.append(" ")
            removed -= 1
    text = "".join(pieces) + line[done:]
    plain = PlainText(text, _classified(text, markup), protected)
    return _with_whole_quantities(plain) if markup and protected else plain


def _with_whole_quantities(plain: PlainText) -> PlainText:
    """Reads a quantity across its tags, as in <b>350</b>万円. They then go around all of it."""
    text, markup, protected = plain
    positions = [item.position for item in markup]
    starts = [item.span.start for item in protected]
    merged = dict(enumerate(protected))
    for whole in find_protected(text) if any(item.quantity for item in protected) else ():
        start, end = whole.span
        inside = range(bisect.bisect_right(positions, start), bisect.bisect_left(positions, end))
        parts = range(bisect.bisect_left(starts, start), bisect.bisect_left(starts, end))
        if not (whole.quantity and inside and parts) or any(markup[i].is_break for i in inside):
            continue
        if not all(protected[i].quantity and whole.span.covers(protected[i].span) for i in parts):
            continue
        if len(parts) > 1 and len(whole.quantity.values) > 1:  # Each end keeps its own tags.
            continue
        merged[parts[0]] = whole
        for index in parts[1:]:
            del merged[index]
        at = start
        for index in inside:
            at = end if markup[index].closes else at
            markup[index] = markup[index]._replace(position=at)
    return PlainText(text, markup, list(merged.values()))


def _classified(text: str, markup: list[Markup]) -> list[Markup]:
    """Pairs opening with closing markup, and finds breaks. Pairs that would cross are not made."""
    opened: list[tuple[str, int]] = []
    counts: dict[str, int] = {}
    for index, item in enumerate(markup):
        name, closes = _name_of(item.text, counts)
        previous = text[item.position - 1 : item.position]
        is_break = item.is_break or name in BLOCKS or _separates_sentences(item.text, previous)
        follows = closes or name in ("br", "hr") or bool(_FOLLOWS_ITS_WORD.match(item.text))
        follows = follows or item.text in (COLON, *SEPARATORS) and item.position > 0
        ends_label = item.ends_label or closes and name in ("td", "th", "option", "button")
        markup[index] = item._replace(closes=follows, is_break=is_break, ends_label=ends_label)
        if name and not closes:
            opened.append((name, index))
            counts[name] = counts.get(name, 0) + 1
        while closes and counts.get(name):
            its_name, opener = opened.pop()
            counts[its_name] -= 1
            if its_name == name:
                _pair(text, markup, opener, index, name)
                break
    return markup


def _pair(text: str, markup: list[Markup], opener: int, closer: int, name: str) -> None:
    start, end = markup[opener].position, markup[closer].position
    # Brackets at the start of a sentence hold a label, and so does a link that another follows.
    starts = (
        not start or text[start - 1] in "。！？!? 　" or opener and markup[opener - 1].ends_label
    )
    is_label = name in _BRACKETS.values() and len(name) == 1 and starts
    is_label = is_label and not starts_with_particle(text, end)
    beside = markup[opener - 1 : opener] + markup[closer + 1 : closer + 2]
    is_in_a_menu = name == "a" and any(
        (item.text, item.position) == ("</a>", start)
        or item.position == end
        and re.match(r"<a\b", item.text)
        for item in beside
    )
    ends_label = bool(is_label or is_in_a_menu and not starts_with_particle(text, end))
    is_break = markup[closer].is_break or ends_label
    markup[opener] = markup[opener]._replace(partner=closer, is_break=is_break)
    markup[closer] = markup[closer]._replace(
        partner=opener, is_break=is_break, ends_label=markup[closer].ends_label or ends_label
    )


def _separates_sentences(markup: str, previous: str) -> bool:
    if _ESCAPED_BREAK.match(markup):
        return not _CLAUSE_GOES_ON.match(previous)
    is_after_clause = _EMOTION.match(markup) and _CLAUSE_END.match(previous)
    return bool(is_after_clause or _STARTS_AN_ITEM.match(markup))


def _name_of(text: str, opened: dict[str, int]) -> tuple[str, bool]:
    """The name that a piece of markup shares with its partner, and whether it closes the pair."""
    if tag := _TAG.match(text):
        is_whole = "</" in text[1:] and tag[2].lower() not in BLOCKS or text.endswith("/>")
        return (
            ("", False)
            if is_whole and tag[2].lower() not in BLOCKS
            else (tag[2].lower(), bool(tag[1]))
        )
    if style := _STYLE.fullmatch(text):
        return f"\\{style[1] or style[3]}", (style[2] or style[4]) == "0"
    if text in ("![", "[") or text.startswith("]("):  # A link in Markdown.
        return "[", text[0] == "]"
    if text in _TOGGLES:
        return text, bool(opened.get(text))
    if text in _BRACKETS:
        return _BRACKETS[text], True
    return (text, False) if text in _BRACKETS.values() else ("", False)


def wrapped(markup: list[Markup], index: int) -> Span:
    """The text between the halves of a pair."""
    return Span(*sorted((markup[index].position, markup[markup[index].partner].position)))
