"""Splitting an input line into sentences for the engine, and joining their translations."""

import bisect
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from classdict_tf.text.english import uncapitalise
from classdict_tf.text.japanese import JAPANESE, KANJI, KATAKANA
from classdict_tf.text.markup import COLON, Markup, strip_markup, wrapped
from classdict_tf.text.name_words import HONORIFIC
from classdict_tf.text.protected import Protected, find_protected
from classdict_tf.text.span_patterns import NESTED
from classdict_tf.text.spans import Span, splice
from classdict_tf.text.splitting import (
    LONGEST_SENTENCE,
    bracketed,
    sentence_ends,
    split_sentences,
)
from classdict_tf.translation import remarking
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.document import Sentence
from classdict_tf.translation.finders import Finders
from classdict_tf.translation.remarking import Insertion
from classdict_tf.translation.results import Method, Result

# Most lines are one sentence of nothing but Japanese, and need none of this module.
_PLAIN = re.compile(f"[ぁ-ゖ{KATAKANA}{KANJI}、・]{{1,{LONGEST_SENTENCE}}}[。！？!?]?")
_PUNCTUATION = "。｡．.！？!? 　"
_LINE_BREAK = re.compile(r"<[bh]r|\\[Nnrt]|</(?:p|div|li|t[dhr]|h\d)>")
# A form of address is a name, an honorific and a comma. The honorific must be 様, or else the
# sentence must be spoken to someone: it asks, requests or thanks.
_ADDRESS = re.compile(rf"(?:{HONORIFIC.pattern})[、，,]\s*")
_SPOKEN_TO = re.compile(
    r"(?:[？?か]|ください|下さい|ね|ございま[すし]た?|ありがとう|お願い.*)[。！!？?\s]*$"
)
_MOST_MARKED_STRETCHES = 8  # In a sentence. Each may cost two further engine calls.


class _Wrap(NamedTuple):
    """Markup inside a sentence."""

    span: Span
    before: str
    after: str
    # The translations that locate its English: of its words alone, and of the rest of the sentence.
    alone: Sentence | None = None
    rest: Sentence | None = None


class _Quotation(NamedTuple):
    """A quotation that is translated as a line of its own. A marker holds its place."""

    marker: str
    quote: str  # The English quotation mark, or nothing for a bracket.
    line: "Line"


class Line:
    """`sentences` are to be translated, and `assemble` makes the line's result from theirs."""

    def __init__(self, line: str, finders: Finders, budget: Budget) -> None:
        self._quotations: list[_Quotation] = []
        self._parts: list[_MarkedSentence] = []
        if _PLAIN.fullmatch(line) and not _ADDRESS.search(line):
            self.sentences = [finders.annotate(line)]
            return
        names = finders.spellings(line)
        unquoted = self._without_quotations(line, names, finders, budget)
        text, markup, protected = strip_markup(unquoted)
        spans = [Span(0, len(text))]
        breaks = [item.position for item in markup if item.is_break]
        if breaks or len(text) > LONGEST_SENTENCE or sentence_ends(text) or _ADDRESS.search(text):
            names = names if text == line else finders.spellings(text)
            whole = [*names, *(item.span for item in protected)]
            spans = list(_without_addresses(text, split_sentences(text, whole, breaks), whole))
        for span, its_markup, its_protected in _with_markup_and_spans(spans, markup, protected):
            sentence = finders.annotate(span.of(text), its_protected)
            self._parts.append(_MarkedSentence(sentence, span.start, markup, its_markup, budget))
        self.sentences = [sentence for part in self._parts for sentence in part.sentences]
        self.sentences += [s for quotation in self._quotations for s in quotation.line.sentences]

    def _without_quotations(
        self, line: str, names: Sequence[Span], finders: Finders, budget: Budget
    ) -> str:
        for marker, inside in zip(NESTED, reversed(_quotations_to_nest(line, names)), strict=False):
            # An engine may lose quotation marks, so they are cut out with the quotation.
            quote = '"' if line[inside.start - 1] in "「『“" else ""
            self._quotations.append(
                _Quotation(marker, quote, Line(inside.of(line), finders, budget))
            )
            line = line[: inside.start - len(quote)] + marker + line[inside.end + len(quote) :]
        return line

    def assemble(self, results: Mapping[Sentence, Result]) -> Result:
        if not self._parts:
            return results[self.sentences[0]]
        parts = [part.assemble(results) for part in self._parts]
        if len(parts) == 1 and not (self._quotations or parts[0].text.endswith(" ")):
            return parts[0]
        pieces: list[str] = []
        for sentence, part in zip(self._parts, parts, strict=True):
            is_continuation = bool(pieces) and pieces[-2].endswith(",")
            pieces.append(uncapitalise(part.text) if is_continuation else part.text)
            pieces.append(" " if sentence.wants_space and part.text else "")
        return self._with_quotations(Result.joined("".join(pieces[:-1]), parts), results)

    def _with_quotations(self, outer: Result, results: Mapping[Sentence, Result]) -> Result:
        inner = {marker: line.assemble(results) for marker, _, line in self._quotations}
        text = outer.text
        for marker, quote, _ in self._quotations:
            quoted = f"{quote}{inner[marker].text}{quote}"
            text = text.replace(f"{marker}.", quoted) if quote else text
            text = text.replace(marker, quoted)
        result = Result.joined(text.strip(), [outer, *inner.values()])
        # A quotation's marker is reported as a protected span only if it was lost.
        protected = [
            span._replace(text=inner[span.text].text) if span.text in inner else span
            for span in result.protected
            if span.text not in inner or span.method is Method.APPENDED
        ]
        return result._replace(protected=protected)


class _MarkedSentence:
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
        self._is_label = any(markup[i].text in ("】", COLON) and markup[i].is_break for i in own)
        for index in own:
            self._add(markup, index, own, offset)
        self.wants_space = not (_LINE_BREAK.search(self._trail) or self._trail.endswith(" "))

    @property
    def sentences(self) -> list[Sentence]:
        parts = (part for wrap in self._wraps for part in (wrap.alone, wrap.rest))
        return [self._sentence, *filter(None, parts)]

    def _add(self, markup: list[Markup], index: int, own: range, offset: int) -> None:
        """Records one piece of markup as leading, trailing, or inside the sentence."""
        item, text = markup[index], self._sentence.text
        at, start, end = item.position - offset, len(text) - len(text.lstrip()), len(text.rstrip())
        if item.partner in own:
            span = wrapped(markup, index).shifted(-offset)
            if span.start > start or span.end < end:
                if index < item.partner:
                    self._wrap(span, item.text, markup[item.partner].text)
                return
        if at <= start and not (item.closes and at >= end):
            self._lead += item.text if self._lead else item.text.lstrip()
        elif at >= end:
            self._trail += item.text
        elif item.partner < 0:
            self._add_point(at, item)
        elif item.closes:  # The other half is in another sentence.
            self._wrap(Span(0, at), "", item.text)
        else:
            self._wrap(Span(at, end), item.text, "")

    def _add_point(self, at: int, item: Markup) -> None:
        """Markup with no partner stays beside a name or a number that it touches."""
        text = self._sentence.text
        for span in self._sentence.spans if not _LINE_BREAK.match(item.text) else ():
            if item.closes and span.end <= at and not _has_words(text[span.end : at]):
                return self._wrap(span, "", item.text)
            if span.start == at and not item.closes:
                return self._wrap(span, item.text, "")
        return self._wrap(Span(at, at), item.text, "")

    def _wrap(self, span: Span, before: str, after: str) -> None:
        """Records markup around a span, with the parts whose translations will locate it."""
        whole, wrap = self._sentence, _Wrap(span, before, after)
        if span.start < span.end and not _covers_all(whole.text, span):
            inner = whole.part([span])
            words = splice(inner.text, [(slot, "") for slot in inner.spans])[0]
            if inner.spans and not _has_words(words):
                wrap = wrap._replace(alone=inner)
            elif self._stretches_left:
                self._stretches_left -= 1
                outside = [Span(0, span.start), Span(span.end, len(whole.text))]
                wrap = wrap._replace(alone=inner, rest=whole.part(outside))
        self._wraps.append(wrap)

    def assemble(self, results: Mapping[Sentence, Result]) -> Result:
        result, source = results[self._sentence], self._sentence.text
        if not (self._lead or self._trail or self._wraps):
            return result
        text = result.text
        if self._is_label and not source.endswith("。"):
            text = text.removesuffix(".")
        insertions = [
            Insertion(self._place(wrap, text, results), wrap.before, wrap.after)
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
            rest = results[wrap.rest].text if wrap.rest else None
            return remarking.find_words(english, alone, rest, share)
        if source[wrap.span.end :].strip(_PUNCTUATION):
            return remarking.nearest_gap(english, share)
        end = remarking.all_words(english).end
        return Span(end, end)


def _has_words(text: str) -> bool:
    """Whether the text has any Japanese besides an honorific."""
    return bool(JAPANESE.search(HONORIFIC.sub("", text)))


def _covers_all(text: str, span: Span) -> bool:
    return not (text[: span.start] + text[span.end :]).strip(_PUNCTUATION)


def _without_addresses(
    text: str, sentences: Iterable[Span], names: Sequence[Span]
) -> Iterator[Span]:
    """Splits off an opening form of address, such as 鷹宮様、, which engines take for a subject."""
    ends: dict[int, int] = {}
    for start, end in names:
        ends[start] = max(end, ends.get(start, 0))
    for start, end in sentences:
        after = start
        while after in ends:  # A full name may be two entries, with a space between them.
            after = ends[after] + text[ends[after] : ends[after] + 1].isspace()
        address = _ADDRESS.match(text, after, end) if after > start else None
        # In 高梨さん、七海さんが…, the first name is one of a list.
        is_listed = address and HONORIFIC.match(text, ends.get(address.end(), end))
        is_spoken_to = address and (address[0][0] == "様" or _SPOKEN_TO.search(text, after, end))
        if address and is_spoken_to and not is_listed and address.end() < end:
            yield Span(start, address.end())
            start = address.end()
        yield Span(start, end)


def _with_markup_and_spans(
    sentences: Sequence[Span], markup: Sequence[Markup], protected: Sequence[Protected]
) -> Iterator[tuple[Span, range, list[Protected]]]:
    """Each sentence, with the indices of its markup and with its protected spans.

    Closing markup that stands between two sentences goes to the first.
    """
    starts = [item.span.start for item in protected]
    first = 0
    for span in sentences:
        last = first
        while last < len(markup) and (
            markup[last].position < span.end
            or span is sentences[-1]
            or (markup[last].position == span.end and markup[last].closes)
        ):
            last += 1
        own = protected[
            bisect.bisect_left(starts, span.start) : bisect.bisect_left(starts, span.end)
        ]
        yield span, range(first, last), [p._replace(span=p.span.shifted(-span.start)) for p in own]
        first = last


def _quotations_to_nest(line: str, names: Sequence[Span]) -> list[Span]:
    """The quotations that have names in more than one of their sentences.

    They are translated separately, so that a name cannot end up in the wrong sentence.
    """
    if len(names) < 2 or not sentence_ends(line):
        return []
    spans, brackets = [], bracketed(line)
    in_markup = (
        {at for item in find_protected(line) for at in range(*item.span)} if brackets else ()
    )
    for span in (span for span in brackets if span.start not in in_markup):
        inner = span.of(line)
        ends = sentence_ends(inner) if len(inner) <= LONGEST_SENTENCE else []
        starts = (name.start - span.start for name in names if span.covers(name)) if ends else ()
        if len({bisect.bisect(ends, start) for start in starts}) > 1:
            spans.append(span)
    return spans[: len(NESTED)]
