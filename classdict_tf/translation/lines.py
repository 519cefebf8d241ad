"""Splitting an input line into sentences for the engine, and joining their translations."""

import bisect
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from classdict_tf.dictionary.lookup import Dictionary, PassedOver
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
from classdict_tf.translation.remarking import Insertion
from classdict_tf.translation.results import Method, Request, Result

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
    extra_requests: int  # Up to two: for its words alone, and for the sentence without them.


class Line:
    """`requests` are to be translated, and `assemble` makes the line's result from theirs."""

    def __init__(
        self, line: str, dictionary: Dictionary, engine_saw_corpus: bool, most_calls: int = 0
    ) -> None:
        self._nested: list[Line] = []
        self._quotes: list[str] = []
        self._parts: list[_Sentence | Line] = []
        if _PLAIN.fullmatch(line) and not dictionary.spellings(line):
            self.requests: list[Request] = [Request(line)]
            return
        # Each such quotation is translated as a line of its own, and a marker holds its place.
        for inside in reversed(_quotations_to_nest(line, dictionary)):
            self._nested.append(Line(inside.of(line), dictionary, engine_saw_corpus, most_calls))
            # An engine may lose quotation marks, so they are cut out with the quotation.
            self._quotes.append('"' * (line[inside.start - 1] in "「『“"))
            start, end = inside.start - len(self._quotes[-1]), inside.end + len(self._quotes[-1])
            line = line[:start] + NESTED[len(self._nested) - 1] + line[end:]
        text, markup, protected = strip_markup(line)
        spans = [Span(0, len(text))]
        breaks = [item.position for item in markup if item.is_break]
        if breaks or len(text) > LONGEST_SENTENCE or sentence_ends(text) or _ADDRESS.search(text):
            whole = [*dictionary.spellings(text), *(item.span for item in protected)]
            spans = list(_without_addresses(text, split_sentences(text, whole, breaks), whole))

        self._sentences: list[_Sentence] = []
        self._passed_over: list[PassedOver] = []
        for span, its_markup, its_protected in _with_markup_and_spans(spans, markup, protected):
            sentence = span.of(text)
            found = dictionary.look_up(sentence, [p.span for p in its_protected], engine_saw_corpus)
            self._passed_over += found.passed_over
            unlisted = [
                item
                for item in its_protected
                if not any(item.span.overlaps(mention.span) for mention in found.mentions)
            ]
            request = Request(sentence, found.mentions, unlisted)
            self._sentences.append(_Sentence(request, span.start, markup, its_markup, most_calls))
        self._parts = [*self._sentences, *self._nested]
        self.requests = [r for part in self._parts for r in part.requests]

    def assemble(self, results: Iterator[Result]) -> Result:
        if not self._parts:
            return next(results)
        parts = [part.assemble(results) for part in self._parts]
        if len(parts) == 1 and not parts[0].text.endswith(" "):
            return (
                parts[0]._replace(passed_over=self._passed_over) if self._passed_over else parts[0]
            )
        pieces: list[str] = []
        for sentence, part in zip(self._sentences, parts, strict=False):
            is_continuation = bool(pieces) and pieces[-2].endswith(",")
            pieces += [
                uncapitalise(part.text) if is_continuation else part.text,
                " " * (sentence.wants_space and bool(part.text)),
            ]
        text = "".join(pieces[:-1])
        nested = zip(NESTED, self._quotes, parts[len(self._sentences) :], strict=False)
        for marker, quote, part in nested:
            quoted = f"{quote}{part.text}{quote}"
            text = text.replace(f"{marker}.", quoted) if quote else text
            text = text.replace(marker, quoted)
        result = Result.joined(text.strip(), parts)
        # A quotation's marker is reported as a protected span only if it was lost.
        english = dict(zip(NESTED, (p.text for p in parts[len(self._sentences) :]), strict=False))
        return result._replace(
            protected=[
                span._replace(text=english.get(span.text, span.text))
                for span in result.protected
                if span.text not in english or span.method is Method.APPENDED
            ],
            passed_over=[*self._passed_over, *result.passed_over],
        )


class _Sentence:
    """One sentence with its markup."""

    def __init__(
        self, request: Request, offset: int, markup: list[Markup], own: range, most_calls: int
    ) -> None:
        """`own` are the indices of its markup, and `offset` is its start in the line."""
        self.requests = [request]
        self._lead = self._trail = ""
        self._wraps: list[_Wrap] = []
        # With a limit on calls, marked words are looked for only where that needs none.
        self._stretches_left = 0 if most_calls else _MOST_MARKED_STRETCHES
        self._is_label = any(markup[i].text in ("】", COLON) and markup[i].is_break for i in own)
        for index in own:
            self._add(markup, index, own, offset)
        self.wants_space = not (_LINE_BREAK.search(self._trail) or self._trail.endswith(" "))

    def _add(self, markup: list[Markup], index: int, own: range, offset: int) -> None:
        """Records one piece of markup as leading, trailing, or inside the sentence."""
        item, text = markup[index], self.requests[0].text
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
        elif item.partner >= 0:  # The other half is in another sentence.
            span = Span(0, at) if item.closes else Span(at, end)
            self._wrap(span, item.text * (not item.closes), item.text * item.closes)
        else:
            self._add_point(at, item)

    def _add_point(self, at: int, item: Markup) -> None:
        """Markup with no partner stays beside a name or a number that it touches."""
        _, mentions, protected = self.requests[0]
        spans = [*(mention.span for mention in mentions), *(item.span for item in protected)]
        text = self.requests[0].text
        for span in spans if not _LINE_BREAK.match(item.text) else ():
            if item.closes and span.end <= at and not _has_words(text[span.end : at]):
                return self._wrap(span, "", item.text)
            if span.start == at and not item.closes:
                return self._wrap(span, item.text, "")
        return self._wrap(Span(at, at), item.text, "")

    def _wrap(self, span: Span, before: str, after: str) -> None:
        """Records markup around a span, and adds the requests that will locate its English."""
        whole = self.requests[0]
        extras: list[Request] = []
        if span.start < span.end and not _covers_all(whole.text, span):
            inner = whole.part([span])
            slots = [*(m.span for m in inner.mentions), *(p.span for p in inner.protected)]
            if not _has_words(splice(inner.text, [(slot, "") for slot in slots])[0]) and slots:
                extras = [inner]
            elif self._stretches_left:
                self._stretches_left -= 1
                outside = [Span(0, span.start), Span(span.end, len(whole.text))]
                extras = [inner, whole.part(outside)]
        self._wraps.append(_Wrap(span, before, after, len(extras)))
        self.requests += extras

    def assemble(self, results: Iterator[Result]) -> Result:
        result = next(results)
        if not (self._lead or self._trail or self._wraps):
            return result
        text, source, calls, insertions = result.text, self.requests[0].text, result.calls, []
        if self._is_label and not source.endswith("。"):
            text = text.removesuffix(".")
        for span, before, after, extra_requests in self._wraps:
            own, *rest = [next(results) for _ in range(extra_requests)] or [Result("")]
            calls += own.calls + sum(other.calls for other in rest)
            share = span.start / len(source)
            if span.start == span.end:
                is_last = not source[span.end :].strip(_PUNCTUATION)
                end = remarking.all_words(text).end
                place = Span(end, end) if is_last else remarking.nearest_gap(text, share)
            else:
                place = remarking.find_words(text, own.text, rest[0].text if rest else None, share)
            insertions.append(Insertion(place, before, after))
        text = self._lead + remarking.insert_markup(text, insertions) + self._trail
        return result._replace(text="" if result.error else text, calls=calls)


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


def _quotations_to_nest(line: str, dictionary: Dictionary) -> list[Span]:
    """The quotations that have names in more than one of their sentences.

    They are translated separately, so that a name cannot end up in the wrong sentence.
    """
    if not sentence_ends(line):
        return []
    spans, brackets = [], bracketed(line)
    in_markup = (
        {at for item in find_protected(line) for at in range(*item.span)} if brackets else ()
    )
    for span in (span for span in brackets if span.start not in in_markup):
        inner = span.of(line)
        ends = sentence_ends(inner) if len(inner) <= LONGEST_SENTENCE else []
        names = dictionary.spellings(inner) if ends else []
        if len({bisect.bisect(ends, name.start) for name in names}) > 1:
            spans.append(span)
    return spans[: len(NESTED)]
