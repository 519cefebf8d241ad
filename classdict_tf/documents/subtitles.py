"""SRT, WebVTT and ASS. A library reads the cues, and their text is replaced where it stands."""

import html
import itertools
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pysubs2
import webvtt
from pysubs2.time import TIMESTAMP

from classdict_tf.documents.line_breaks import goes_on_in_cue
from classdict_tf.documents.parsed import PROSE, Edit, Parsed, spliced
from classdict_tf.documents.passages import Code, Escape, Part, Piece, Role, Translations, rendered
from classdict_tf.errors import InputError
from classdict_tf.text.spans import Span

_OVERRIDE = r"\{\\[^{}\n]*+\}"
_RUBY_TEXT = r"<rt>[^<\n]*+(?:</rt>)?"
_SRT_CODE = re.compile(rf"(\n\s*+|(?i:</?(?:[bius]|font)(?: [^<>\n]*+)?>)|{_OVERRIDE})")
_TIMED_WORD = r"(?:</c>)?<\d[\d:.]*+>(?:<c>)?"
_DRAWING = r"\{(?=[^{}]*?\\p[1-9])[^{}]*+\}[^{}]*+"
_VTT_CODE = re.compile(rf"(\n|{_RUBY_TEXT}|{_TIMED_WORD}|<[^<>\n]*+>)")
_ASS_CODE = re.compile(rf"(\\[Nnh]|{_DRAWING}|\{{[^{{}}]*+\}})")
_BEAT = re.compile(rf"{_TIMED_WORD}|\{{\\[kK][fo]?\d++\}}")
_STYLE = re.compile(r"\{\\(?:[1-4]?c&|fs\d|fn)")
_STYLE_END = re.compile(r"\{\\(?:r|[1-4]?c|fs|fn)\}")
_TAG_NAME = re.compile(r"<(/?)([A-Za-z]+)")
_SWITCH = re.compile(r"\{\\([bius])([01])\}")
# SRT and ASS have no escapes. An invisible word joiner keeps text from being read as a code.
_JOINER = "\u2060"
_LIKE_A_CODE = re.compile(r"<(?=/?[A-Za-z])|\{(?=\\)|\\(?=[Nnh]|$)|--(?=>)")
_BRACES = str.maketrans("{}", "｛｝")
_ARROW = re.compile(r"[→➡⇒]\s*+\Z")  # Broadcasters end an unfinished cue with it.
_MOST_JOINED = 3  # Cues. A longer sentence would drift too far from its timings.
_GAP = "\ud800"  # It stands for what lies between two cues. No valid text has it.
_ASS_EVENT = re.compile(r"^[^\S\n]*+(?:Dialogue|Comment):.*", re.MULTILINE)
_LINE = re.compile(".+")
_BROKEN_TIMING = re.compile(r"^\d++:[\d:,. ]*+-+>", re.MULTILINE)
# pysubs2 takes quadratic time over a run of blanks, or a line that starts like a section's heading.
_LONGEST_RUN = 500
_LONG_RUN = re.compile(
    rf"(?m)(?<!\s)\s{{{_LONGEST_RUN}}}|^[^\S\n]*+.{{,3}}\[[^\]\n]{{{_LONGEST_RUN}}}"
)


def parse_srt(source: str, path: Path) -> Parsed:
    events = _events(source, path, "srt")
    timings = [line for line in _LINE.finditer(source) if len(TIMESTAMP.findall(line[0])) == 2]
    cues = _Cues(source, _SRT_CODE, _escape_srt)
    for number, (event, timing) in enumerate(zip(events, timings, strict=True), 1):
        start = end = timing.end()
        for line in event.text.split("\\N"):
            end = source.index(line, end) + len(line)
        # pysubs2 takes a cue whose timing it cannot read for more text of the cue before.
        if broken := _BROKEN_TIMING.search(source, start, end):
            line_number = source.count("\n", 0, broken.start()) + 1
            raise InputError(path, "is not valid SRT: this timing cannot be read", line_number)
        cues.add(number, start, end)
    return cues.parsed()


def parse_vtt(source: str, path: Path) -> Parsed:
    try:
        captions = webvtt.from_string(source, strict=True).captions
    except webvtt.WebVTTError as error:
        raise InputError(path, f"is not valid WebVTT: {error}") from error
    cues, end = _Cues(source, _VTT_CODE, _escape_vtt), 0
    for number, caption in enumerate(captions, 1):
        start = end = source.find("\n", source.index("-->", end))
        if start < 0:  # The file ends with this timing.
            break
        for line in caption.lines:
            end = source.index(line, end) + len(line)
        cues.add(number, start, end)
    return cues.parsed()


def parse_ass(source: str, path: Path) -> Parsed:
    events, lines = _events(source, path, "ass"), list(_ASS_EVENT.finditer(source))
    if len(events) != len(lines):
        raise InputError(path, "is not valid ASS: it has events outside its [Events] section")
    cues = _Cues(source, _ASS_CODE, _escape_ass)
    for number, (event, line) in enumerate(zip(events, lines, strict=True), 1):
        end = line.start() + len(line[0].rstrip())
        if not event.is_comment:
            cues.add(number, end - len(event.text), end)
    return cues.parsed()


def _events(source: str, path: Path, format_: str) -> list[pysubs2.SSAEvent]:
    if _LONG_RUN.search(source):
        raise InputError(path, f"has {_LONGEST_RUN} blanks in a row, or an open bracket as long")
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about fields that stay.
            events = pysubs2.SSAFile.from_string(source, format_, keep_html_tags=True).events
    except (pysubs2.Pysubs2Error, ValueError, IndexError) as error:
        raise InputError(path, f"is not valid {format_.upper()}: {error}") from error
    if not events and PROSE.search(source):
        raise InputError(path, f"is not valid {format_.upper()}: it has no cues")
    return events


class _Cue(NamedTuple):
    """The text of a cue, or of several that share a sentence."""

    parts: list[Part]
    gaps: list[str]  # What the file has between their texts.

    def render(self, translations: Translations) -> str:
        """An empty line would end a cue. One that gets no word goes on showing the one before."""
        done, shown = [], ""
        texts = rendered(self.parts, translations).split(_GAP)
        for text, gap in zip(texts, [*self.gaps, ""], strict=True):
            shown = text if text.strip() else shown
            first, *lines = shown.split("\n")
            done += ["\n".join([first, *filter(str.strip, lines)]), gap]
        return "".join(done)


class _Cues:
    def __init__(self, source: str, codes: re.Pattern[str], escape: Escape) -> None:
        self._source, self._codes, self._escape = source, codes, escape
        self._runs: list[tuple[int, list[Span]]] = []  # Each with its first cue's number.
        self._goes_on = False

    def add(self, number: int, start: int, end: int) -> None:
        """A cue that ends in an arrow goes on in the next, unless either has codes in its text."""
        if not PROSE.search(text := self._source[start:end]):
            self._goes_on = False
            return
        tokens = self._codes.split(text)
        words = [at for at in range(0, len(tokens), 2) if tokens[at].strip()] or [0]
        inside = tokens[words[0] : words[-1] + 1]
        is_plain = all(_code(token).role is Role.BREAK for token in inside[1::2])
        arrow = _ARROW.search(inside[-1]) if is_plain else None
        first = start + sum(map(len, tokens[: words[0]]))
        last = first + sum(map(len, inside)) - (len(arrow[0]) if arrow else 0)
        if self._goes_on and is_plain:
            self._runs[-1][1].append(Span(first, last))
        else:
            self._runs.append((number, [Span(first, last) if arrow else Span(start, end)]))
        self._goes_on = bool(arrow) and len(self._runs[-1][1]) < _MOST_JOINED

    def parsed(self) -> Parsed:
        parsed, edits, source = Parsed(), [], self._source
        for number, spans in self._runs:
            pieces: list[Piece] = []
            for start, end in spans:
                pieces += [*self._pieces(source[start:end]), Code(Role.BREAK, [_GAP], "cue")]
            parts = parsed.add_prose(f"cue {number}", pieces[:-1], self._escape, goes_on_in_cue)
            gaps = [source[one.end : other.start] for one, other in itertools.pairwise(spans)]
            edits.append(Edit(spans[0].start, spans[-1].end, [_Cue(parts, gaps)]))
        parsed.parts = spliced(source, edits)
        return parsed

    def _pieces(self, text: str) -> Iterator[Piece]:
        for at, token in enumerate(self._codes.split(text)):
            if at % 2:
                yield _code(token)
            else:
                yield html.unescape(token) if self._codes is _VTT_CODE else token


def _code(token: str) -> Code:
    if token[0] == "\n" or token in ("\\N", "\\n"):
        return Code(Role.BREAK, [token])
    if _BEAT.fullmatch(token):
        return Code(Role.BEAT, [token])
    if _STYLE_END.match(token):
        return Code(Role.CLOSE, [token], "style")
    if _STYLE.match(token):
        return Code(Role.OPEN, [token], "style")
    if switch := _SWITCH.fullmatch(token):
        return Code(Role.OPEN if switch[2] == "1" else Role.CLOSE, [token], switch[1])
    if (tag := _TAG_NAME.match(token)) and tag[2] in ("ruby", "rt"):
        return Code(Role.RUBY, [token])
    if tag:
        return Code(Role.CLOSE if tag[1] else Role.OPEN, [token], tag[2].lower())
    return Code(Role.MARK, [token])


def _escape_srt(text: str) -> str:
    return _LIKE_A_CODE.sub(rf"\g<0>{_JOINER}", text)


def _escape_vtt(text: str) -> str:
    return html.escape(text, quote=False)


def _escape_ass(text: str) -> str:
    return re.sub(r"\\(?=[Nnh]|$)", rf"\g<0>{_JOINER}", text).translate(_BRACES)
