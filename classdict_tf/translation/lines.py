"""Splitting an input line into sentences for the engine, and joining their translations."""

import bisect
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from classdict_tf.text import arguments
from classdict_tf.text.english import uncapitalise
from classdict_tf.text.japanese import KANJI, KATAKANA
from classdict_tf.text.markup import Markup, strip_markup
from classdict_tf.text.name_words import HONORIFIC
from classdict_tf.text.opaque.pieces import HAS_JAPANESE, NESTED
from classdict_tf.text.opaque.syntax import is_choice
from classdict_tf.text.protected import Protected, find_protected
from classdict_tf.text.ruby import without_ruby
from classdict_tf.text.spans import Span, splice
from classdict_tf.text.splitting import LONGEST_SENTENCE, sentence_ends, split_sentences
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.document import Sentence
from classdict_tf.translation.finders import Finders
from classdict_tf.translation.marked import MarkedSentence
from classdict_tf.translation.nesting import parts_to_nest
from classdict_tf.translation.results import Method, Problem, Result

# Most lines are one sentence of nothing but Japanese, and need little of this module.
_PLAIN = re.compile(f"[ぁ-ゖ{KATAKANA}{KANJI}、・]{{1,{LONGEST_SENTENCE}}}[。！？!?]?")
# A form of address is a name, an honorific and a comma. The honorific must be 様, or else the
# sentence must be spoken to someone: it asks, requests or thanks.
_ADDRESS = re.compile(rf"(?:{HONORIFIC.pattern})[、，,]\s*")
_UNLISTED_NAME = re.compile(rf"[{KANJI}{KATAKANA}]{{2,8}}?(?={_ADDRESS.pattern})")
_NEXT_NAME = re.compile(rf"[{KANJI}{KATAKANA}]{{1,8}}?(?:{HONORIFIC.pattern})")
_SPOKEN_TO = re.compile(
    r"(?:[？?か]|ください|下さい|ね|ございま[すし]た?|ありがとう)[。！!？?\s]{0,8}$|お願い"
)
_MARKER = re.compile(f"([{NESTED}])(\\.?)")


class _Inner(NamedTuple):
    """A part that is translated as a line of its own."""

    line: "Line"
    template: str
    is_sentence: bool  # If not, its English needs no full stop.


class Line:
    """`sentences` are to be translated, and `assemble` makes the line's result from theirs."""

    def __init__(self, line: str, finders: Finders, budget: Budget) -> None:
        self._line, self._is_numbered = line, False
        self._inner: dict[str, _Inner] = {}  # By marker.
        self._parts: list[MarkedSentence] = []
        self._faults: list[Problem] = []
        self.sentences: list[Sentence] = []
        protect = finders.strategy.protect
        if not HAS_JAPANESE.search(line):
            return
        if _PLAIN.fullmatch(line) and not (protect or _ADDRESS.search(line)):
            protected = find_protected(line)
            self.sentences = [finders.annotate(line, protected)]
            return
        numbered = arguments.with_numbers(line, protect)
        self._is_numbered = numbered != line
        outer = self._without_inner_lines(without_ruby(numbered), finders, budget)
        text, markup, protected = strip_markup(outer, protect, finders.spellings)
        self._faults = [
            Problem(item.kind, item.english, "its messages were left in Japanese")
            for item in protected
            if is_choice(item.english) and HAS_JAPANESE.search(item.english)
        ]
        spans = [Span(0, len(text))]
        breaks = [item.position for item in markup if item.is_break]
        if breaks or len(text) > LONGEST_SENTENCE or sentence_ends(text) or _ADDRESS.search(text):
            whole = [*finders.spellings(text), *(item.span for item in protected)]
            spans = list(_without_addresses(text, split_sentences(text, whole, breaks), whole))
        for span, its_markup, its_protected in _with_markup_and_spans(spans, markup, protected):
            sentence = finders.annotate(span.of(text), its_protected)
            self._parts.append(MarkedSentence(sentence, span.start, markup, its_markup, budget))
        self.sentences = [sentence for part in self._parts for sentence in part.sentences]
        self.sentences += [s for inner in self._inner.values() for s in inner.line.sentences]

    def _without_inner_lines(self, line: str, finders: Finders, budget: Budget) -> str:
        parts = parts_to_nest(line, finders.spellings(line), finders.strategy.protect)
        for marker, (_, inside, template) in zip(NESTED, parts, strict=False):
            text = inside.of(line)
            is_sentence = "。" in text
            self._inner[marker] = _Inner(Line(text, finders, budget), template, is_sentence)
        return splice(line, [(part.span, m) for part, m in zip(parts, NESTED, strict=False)])[0]

    def assemble(self, results: Mapping[Sentence, Result]) -> Result:
        if not self._parts:
            return results[self.sentences[0]] if self.sentences else Result(self._line)
        parts = [part.assemble(results) for part in self._parts]
        result = parts[0] if len(parts) == 1 else Result.joined(self._joined(parts), parts)
        if self._inner:
            result = self._with_inner_lines(result, results)
        if self._is_numbered:
            result = _renumbered(result)
        text = result.text if self._line[-1].isspace() else result.text.rstrip(" ")
        return result._replace(text=text, faults=[*result.faults, *self._faults])

    def _joined(self, parts: Sequence[Result]) -> str:
        pieces = [parts[0].text]
        for index, part in enumerate(parts[1:]):
            if (
                pieces[-1]
                and part.text
                and self._parts[index].is_spaced_from(self._parts[index + 1])
            ):
                pieces.append(" ")
            is_continuation = parts[index].text.endswith(",")
            pieces += filter(None, [uncapitalise(part.text) if is_continuation else part.text])
        return "".join(pieces)

    def _with_inner_lines(self, outer: Result, results: Mapping[Sentence, Result]) -> Result:
        inner = {marker: item.line.assemble(results) for marker, item in self._inner.items()}

        def english(match: re.Match[str]) -> str:
            (_, template, is_sentence), text = self._inner[match[1]], inner[match[1]].text
            if is_sentence:  # Its own full stop ends the outer sentence too.
                return template.format(text) + (match[2] if template == "{}" else "")
            return template.format(text.removesuffix(".")) + match[2]

        result = Result.joined(_MARKER.sub(english, outer.text), [outer, *inner.values()])
        # A marker is reported as a protected span only if it was lost.
        protected = [
            span._replace(text=_MARKER.sub(english, span.text))
            for span in result.protected
            if span.text not in inner or span.method is Method.APPENDED
        ]
        return result._replace(protected=protected)


def _renumbered(result: Result) -> Result:
    """Takes the numbers off format arguments again, if they are still in their order."""
    if not arguments.is_in_order(result.text):
        return result
    protected = [s._replace(text=arguments.without_numbers(s.text)) for s in result.protected]
    return result._replace(text=arguments.without_numbers(result.text), protected=protected)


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
        if after == start and (unlisted := _UNLISTED_NAME.match(text, start, end)):
            after = unlisted.end()
        address = _ADDRESS.match(text, after, end) if after > start else None
        # In 高梨さん、七海さんが…, the first name is one of a list.
        is_listed = address and (
            HONORIFIC.match(text, ends.get(address.end(), end))
            or _NEXT_NAME.match(text, address.end(), end)
        )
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
