"""Checking and repairing the finished English of a segment, whoever translated it."""

import re
from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

from classdict_tf.text.faults import Fault, find_faults
from classdict_tf.text.markup import strip_markup
from classdict_tf.text.spans import Span
from classdict_tf.translation.document import Sentence
from classdict_tf.translation.finders import Finders
from classdict_tf.translation.repair.repairing import CheckedName, repair_names

_REMEMBERED = 10_000  # Names, for a document with no end, such as a stream of chat.


class Checked(NamedTuple):
    text: str  # The English, with its names repaired.
    names: Sequence[CheckedName]
    faults: Sequence[Fault]  # The quantities and codes that are wrong in it.


class WholeSegment(NamedTuple):
    text: str  # As it was given.
    prose: Sentence  # All of it without its markup, annotated.
    earlier: frozenset[str]  # The English of its names that an earlier segment had too.
    protect: Sequence[re.Pattern[str]]

    def check(self, english: str) -> Checked:
        prose = self.prose
        seen = set(self.earlier)
        text, names = repair_names(prose.text, prose.mentions, english, seen, self.text)
        spellings = {mention.span.of(prose.text): mention.entry.en for mention in prose.mentions}
        places = [
            (Span(*match.span()), name)
            for spelling, name in spellings.items()
            for match in re.finditer(re.escape(spelling), self.text)
        ]
        return Checked(text, names, find_faults(self.text, text, places, self.protect))


class SegmentReader:
    """Annotates the segments of one document, in their order."""

    def __init__(self, finders: Finders) -> None:
        self._finders = finders
        self._seen: OrderedDict[str, None] = OrderedDict()  # The latest name comes last.

    def read(self, text: str, finders: Finders | None = None) -> WholeSegment:
        """`finders` take the place of the document's own, for this segment."""
        finders = finders or self._finders
        plain = strip_markup(text, finders.strategy.protect, finders.spellings)
        prose = finders.annotate(plain.text, plain.protected)
        names = frozenset(mention.entry.en for mention in prose.mentions)
        earlier = frozenset(name for name in names if name in self._seen)
        for mention in prose.mentions:
            self._remember(mention.entry.en)
        return WholeSegment(text, prose, earlier, self._finders.strategy.protect)

    def _remember(self, name: str) -> None:
        self._seen[name] = None
        self._seen.move_to_end(name)
        if len(self._seen) > _REMEMBERED:
            self._seen.popitem(last=False)
