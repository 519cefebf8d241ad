"""Cutting a sentence into clauses that an engine can manage, and joining their English."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from classdict_tf.text.english import uncapitalise
from classdict_tf.text.spans import Span
from classdict_tf.text.splitting import bracketed

# Each mark, with the English that stands for it between two clauses.
_ENGLISH = {"/": " / ", "／": " / ", "。": ". ", "(": " (", "（": " (", ")": ") ", "）": ") "}
_ENGLISH |= {"「": ' "', "『": ' "', "」": '" ', "』": '" ', "-": " - "}
_PAUSE = re.compile(r"(?:[、，/／。(（)）「」『』\s]|(?<=\s)-(?=\s))++")
_LONGEST = 25  # Characters. A weak engine still keeps the names of a clause this long.
_BRACKET = re.compile("[(（)）「」『』]")


class Clause(NamedTuple):
    span: Span
    before: str  # The English punctuation on each side.
    after: str = ""


def split_clauses(
    text: str, whole: Sequence[Span], most: int, longest: int = _LONGEST
) -> list[Clause]:
    """Cuts at punctuation, so that each span of `whole` is in a short clause, and is not cut.

    Neighbours stay together while they have at most `longest` characters, or no such span. A
    bracket that holds one is always cut at, so that the engine cannot lose half of the pair. No
    clause has more than `most` spans, whether there is punctuation to cut at or not.
    """
    characters = list(text)
    for start, end in whole:
        characters[start:end] = "_" * (end - start)
    masked = "".join(characters)
    for start, end in bracketed(masked):
        if "_" not in masked[start:end]:
            characters[start - 1 : end + 1] = "x" * (end - start + 2)
    masked = "".join(characters)
    edges = [0, *(at for pause in _PAUSE.finditer(masked) for at in pause.span()), len(text)]
    clauses: list[Span] = []
    for span in (span for span in map(Span, edges[::2], edges[1::2]) if span.start < span.end):
        joined = masked[clauses[-1].start : span.end] if clauses else ""
        if joined and not _BRACKET.search(joined) and (len(joined) <= longest or "_" not in joined):
            clauses[-1] = Span(clauses[-1].start, span.end)
        else:
            clauses.append(span)
    clauses = [part for clause in clauses for part in _with_few_spans(clause, whole, most)]
    ends = [0, *(span.end for span in clauses)]
    result = [
        Clause(span, _punctuation(text[end : span.start]))
        for end, span in zip(ends, clauses, strict=False)
    ]
    if result and (closing := text[ends[-1] :].strip()) == "。":
        result[-1] = result[-1]._replace(span=Span(clauses[-1].start, len(text)))
    elif result and closing:
        result[-1] = result[-1]._replace(after=_punctuation(closing))
    return result


def _with_few_spans(clause: Span, whole: Sequence[Span], most: int) -> Iterator[Span]:
    starts = [span.start for span in whole if clause.covers(span)][most::most]
    return map(Span, [clause.start, *starts], [*starts, clause.end])


def _punctuation(marks: str) -> str:
    english = "".join(_ENGLISH.get(mark, "") for mark in marks)
    return re.sub(r" +(?=[ .)])", "", english) if english else ", "


def join_clauses(clauses: Sequence[Clause], translations: Sequence[str]) -> str:
    text = ""
    for index, (clause, english) in enumerate(zip(clauses, translations, strict=True)):
        if index + 1 < len(clauses) or clause.after:
            english = english if english.endswith(".m.") else english.rstrip(".,")
        if not text:
            text = clause.before.lstrip(", ") + english
        elif english:
            goes_on = not clause.before.endswith((". ", ' "'))
            text += clause.before + (uncapitalise(english) if goes_on else english)
        text += clause.after
    return text.strip()
