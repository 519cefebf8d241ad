"""One sentence with its markup, which is put back around the sentence's English."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from classdict_tf.text.english import find_phrase
from classdict_tf.text.japanese import JAPANESE
from classdict_tf.text.markup import Markup, wrapped
from classdict_tf.text.name_words import HONORIFIC
from classdict_tf.text.opaque.pieces import BLOCKS
from classdict_tf.text.quantities.checking import read_english
from classdict_tf.text.quantities.values import Leeway
from classdict_tf.text.spans import Span, splice
from classdict_tf.translation import remarking
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.document import Sentence
from classdict_tf.translation.remarking import Insertion
from classdict_tf.translation.results import Result

_PUNCTUATION = "。｡．.！？!? 　"
_LINE_BREAK = re.compile(rf"</?(?:{'|'.join(sorted(BLOCKS))})\b|\\[Nnrt]|[|｜│\t]")
_MOST_MARKED_STRETCHES = 8  # In a sentence. Each is translated alone too.
_MOST_LEFT_OUT = 2  # For so many of them, the sentence is also translated without the stretch.


class _Wrap(NamedTuple):
    """Markup inside a sentence."""

    span: Span
    before: str
    after: str
    # The translations that locate its English: of its words alone, and of the rest of the sentence.
    alone: Sentence | None = None
    rest: Sentence | None = None
    is_half: bool = False


class MarkedSentence:
    """One sentence with its markup."""

    def __init__(
        self, sentence: Sentence, offset: int, markup: list[Markup], own: range, budget: Budget
    ) -> None:
        """`own` are the indices of its markup, and `offset` is its start in the line."""
        self._sentence = sentence
        self._lead = self._trail = ""
        self._wraps: list[_Wrap] = []
        # With a limit on calls, marked words are looked for only where that needs none.
        self._stretches_left = _MOST_MARKED_STRETCHES if budget.allows_parts else 0
        self._is_label = any(markup[i].ends_label and markup[i].closes for i in own)
        text = sentence.text
        self._words = Span(len(text) - len(text.lstrip()), len(text.rstrip()))
        self._lead_end, self._trail_end = 0, max(self._words)
        halves = (i for i in own if markup[i].partner >= 0 and markup[i].partner not in own)
        self._inner_halves = sum(0 < markup[i].position - offset < len(text) for i in halves)
        for index in own:
            self._add(markup, index, own, offset)
        # The spaces around markup stay, as those of a table's cells must.
        if self._lead or own.start and markup[own.start - 1].position == offset:
            self._lead += _spaces(text[self._lead_end : self._words.start])
        if self._trail:
            self._trail += _spaces(text[self._trail_end :])

    def is_spaced_from(self, following: "MarkedSentence") -> bool:
        """Whether a space is needed between this sentence's English and the next one's."""
        if self._trail[-1:].isspace() or following._lead[:1].isspace():
            return False
        return not _LINE_BREAK.search(self._trail + following._lead)

    @property
    def sentences(self) -> list[Sentence]:
        parts = (part for wrap in self._wraps for part in (wrap.alone, wrap.rest))
        return [self._sentence, *filter(None, parts)]

    def _add(self, markup: list[Markup], index: int, own: range, offset: int) -> None:
        """Records one piece of markup as leading, trailing, or inside the sentence."""
        item, text = markup[index], self._sentence.text
        at, (start, end) = item.position - offset, self._words
        if item.partner in own:
            span = wrapped(markup, index).shifted(-offset)
            if span.start > start or span.end < end:
                if index < item.partner:
                    self._wrap(span, item.text, markup[item.partner].text)
                return
        if at <= start and not (item.closes and at >= end and start < end):
            self._lead += _spaces(text[self._lead_end : at])
            self._lead += item.text if self._lead else item.text.lstrip(" ")
            self._lead_end = at
        elif at >= end:
            self._trail += _spaces(text[self._trail_end : at]) + item.text
            self._trail_end = at
        elif item.partner < 0:
            self._add_point(at, item)
        elif self._inner_halves > 1:  # At the edges, they are sure to keep their order.
            if 2 * at < start + end:
                self._lead += item.text
            else:
                self._trail += item.text
        elif item.closes:  # The other half is in another sentence.
            self._wrap(Span(0, at), "", item.text, is_half=True)
        else:
            self._wrap(Span(at, end), item.text, "", is_half=True)

    def _add_point(self, at: int, item: Markup) -> None:
        """Markup with no partner stays beside a name or a number that it touches."""
        text = self._sentence.text
        for span in self._sentence.spans if not _LINE_BREAK.match(item.text) else ():
            if item.closes and span.end <= at and not _has_words(text[span.end : at]):
                return self._wrap(span, "", item.text)
            if span.start == at and not item.closes:
                return self._wrap(span, item.text, "")
            if span.end == at:
                return self._wrap(span, "", item.text)
        return self._wrap(Span(at, at), item.text, "")

    def _wrap(self, span: Span, before: str, after: str, is_half: bool = False) -> None:
        """Records markup around a span, with the parts whose translations will locate it."""
        whole, wrap = self._sentence, _Wrap(span, before, after, is_half=is_half)
        if span.start < span.end and not _covers_all(whole.text, span):
            inner = whole.part([span])
            words = splice(inner.text, [(slot, "") for slot in inner.spans])[0]
            if inner.spans and not _has_words(words):
                wrap = wrap._replace(alone=inner)
            elif self._stretches_left:
                self._stretches_left -= 1
                outside = [Span(0, span.start), Span(span.end, len(whole.text))]
                is_early = _MOST_MARKED_STRETCHES - self._stretches_left <= _MOST_LEFT_OUT
                wrap = wrap._replace(alone=inner, rest=whole.part(outside) if is_early else None)
        self._wraps.append(wrap)

    def assemble(self, results: Mapping[Sentence, Result]) -> Result:
        result, source = results[self._sentence], self._sentence.text
        if not (self._lead or self._trail or self._wraps):
            return result
        text = result.text.strip()
        if self._is_label and not source.endswith("。"):
            text = text.removesuffix(".")
        insertions = [
            Insertion(
                self._place(wrap, text, results), wrap.before, wrap.after, wrap.span, wrap.is_half
            )
            for wrap in self._wraps
        ]
        text = self._lead + remarking.insert_markup(text, insertions) + self._trail
        calls = sum(results[sentence].calls for sentence in self.sentences)
        return result._replace(text="" if result.error else text, calls=calls)

    def _place(self, wrap: _Wrap, english: str, results: Mapping[Sentence, Result]) -> Span:
        source = self._sentence.text
        share = wrap.span.start / len(source)
        if wrap.span.start < wrap.span.end:
            alone = results[wrap.alone].text if wrap.alone else ""
            if wrap.alone and not wrap.rest and not find_phrase(alone.rstrip("."), english):
                # The engine may have reworded a quantity: "for eleven".
                quantities = [item.quantity for item in wrap.alone.protected if item.quantity]
                found = read_english(english, quantities, "", (), Leeway.SAME_MEANING).places
                if places := [at for spans in found for at in spans]:
                    return Span(min(places).start, max(places).end)
            rest = results[wrap.rest].text if wrap.rest else None
            return remarking.find_words(english, alone, rest, share)
        if source[wrap.span.end :].strip(_PUNCTUATION):
            return remarking.nearest_gap(english, share, is_before_word=wrap.before.endswith(" "))
        end = remarking.all_words(english).end
        return Span(end, end)


def _spaces(text: str) -> str:
    return text.replace("\u3000", " ")


def _has_words(text: str) -> bool:
    """Whether the text has any Japanese besides an honorific."""
    return bool(JAPANESE.search(HONORIFIC.sub("", text)))


def _covers_all(text: str, span: Span) -> bool:
    return not (text[: span.start] + text[span.end :]).strip(_PUNCTUATION)
