"""Finding the dictionary entries that a sentence mentions."""

import copy
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from classdict_tf.dictionary.entries import Entry, Mention
from classdict_tf.dictionary.homographs import Homographs
from classdict_tf.dictionary.ordinary_words import prior_log_odds
from classdict_tf.dictionary.policy import (
    LEAVES_PLACE_OPEN,
    RULES_OUT_A_GUESS,
    Occurrence,
    Reason,
    reason_to_pass_over,
)
from classdict_tf.dictionary.rows import read_entries
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.text.families import DEFAULT_FAMILIES, THINGS, family_of
from classdict_tf.text.matching import Words
from classdict_tf.text.normalising import fold, fold_with_offsets, normalise
from classdict_tf.text.spans import Span
from classdict_tf.text.variants import Hit, VariantFinder, spelling_key


class PassedOver(NamedTuple):
    """An entry whose spelling is in the sentence, but that does not apply there."""

    entry: Entry
    reason: Reason


class Found(NamedTuple):
    mentions: Sequence[Mention] = ()  # In order, without overlaps.
    passed_over: Sequence[PassedOver] = ()
    # Where the dictionary has the last word: an entry applies, or a person has switched it off.
    taken: Sequence[Span] = ()


class _Layer:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = list(entries)
        self.by_key: dict[str, list[Entry]] = {}
        for entry in self.entries:
            self.by_key.setdefault(spelling_key(entry.ja), []).append(entry)
        self.prior = prior_log_odds(sum(not entry.is_extracted for entry in self.entries))
        self.finder = VariantFinder(self.by_key)


class Dictionary:
    def __init__(
        self,
        entries: Iterable[Entry] = (),
        classes: Sequence[WordClass] = (),
        text: Path | None = None,
    ) -> None:
        """`text` is the folder of a tokenised corpus, which helps to choose among homographs."""
        self._layers = [_Layer(entries)]  # The last one that has a spelling speaks for it.
        self._families = DEFAULT_FAMILIES | {c.name: family_of(c) for c in classes}
        self._homographs = Homographs(classes, text)

    @classmethod
    def read(
        cls, path: Path, classes: Sequence[WordClass], text: Path | None = None
    ) -> "Dictionary":
        return cls(read_entries(path, classes), classes, text)

    def with_entries(self, entries: Iterable[Entry]) -> "Dictionary":
        """This dictionary under a glossary, whose entries replace those of the same spelling.

        The two share this one's index, so the cost depends on the glossary alone.
        """
        layered = copy.copy(self)
        layered._layers = [*self._layers, _Layer(entries)]
        return layered

    @property
    def entries(self) -> list[Entry]:
        if len(self._layers) == 1:
            return self._layers[0].entries
        by_key = {key: own for layer in self._layers for key, own in layer.by_key.items()}
        return [entry for own in by_key.values() for entry in own]

    def _hits(self, folded: str) -> dict[Hit, _Layer]:
        return {hit: layer for layer in self._layers for hit in layer.finder.find(folded)}

    def spellings(self, text: str) -> list[Span]:
        """Where any entry's spelling occurs, whether or not it applies there."""
        if not (hits := self._hits(fold(text))):
            return []
        offsets = fold_with_offsets(text)[1]
        return [original for hit in hits if (original := _in_original(hit.span, offsets))]

    def look_up(
        self, sentence: str, protected: Sequence[Span] = (), engine_saw_corpus: bool = False
    ) -> Found:
        """Finds the entries that apply in a sentence, and those that were passed over.

        Longer spellings are tried first, and an exact spelling before a variant. No entry applies
        inside one of the `protected` spans.
        """
        if not self._hits(fold(sentence)):
            return Found()
        folded, offsets = fold_with_offsets(sentence)
        words, hits = Words(folded), self._hits(folded)
        spans = [hit.span for hit in hits]
        taken: list[Span] = []
        mentions, passed_over, decided = [], [], []
        for hit in sorted(hits, key=lambda hit: (hit.span.start - hit.span.end, hit.span)):
            span, original = hit.span, _in_original(hit.span, offsets)
            entries = hits[hit].by_key[hit.key]
            if not original:
                continue
            if any(map(span.overlaps, taken)):
                passed_over += [PassedOver(entry, Reason.LONGER_ENTRY) for entry in entries]
                continue
            is_protected = any(original.overlaps(p) and not original.covers(p) for p in protected)
            at = Occurrence(words, span, is_protected, spans, hits[hit].prior)
            chosen, others = self._choose(entries, at, engine_saw_corpus)
            passed_over += others
            if chosen:
                mentions.append(Mention(original, chosen))
            if chosen or any(reason not in LEAVES_PLACE_OPEN for _, reason in others):
                taken.append(span)
            is_ruled_out = any(reason in RULES_OUT_A_GUESS for _, reason in others)
            if chosen or (is_ruled_out and not words.cuts_a_word(span)):
                decided.append(original)
        return Found(sorted(mentions, key=lambda mention: mention.span), passed_over, decided)

    def _choose(
        self, entries: Sequence[Entry], at: Occurrence, engine_saw_corpus: bool
    ) -> tuple[Entry | None, list[PassedOver]]:
        """Of the entries that match at one place, the one that applies, and why the rest do not."""
        written = normalise(at.span.of(at.words.text))
        exact = [entry for entry in entries if normalise(entry.ja) == written] or entries
        others = [PassedOver(e, Reason.LONGER_ENTRY) for e in entries if e not in exact]
        fitting = []
        for entry in exact:
            family = self._families.get(entry.word_class, THINGS)
            if reason := reason_to_pass_over(entry, family, at, engine_saw_corpus):
                others.append(PassedOver(entry, reason))
            else:
                fitting.append(entry)
        chosen = self._homographs.choose(fitting, at.words, at.span) if fitting else None
        others += [PassedOver(e, Reason.OTHER_ENTRY) for e in fitting if e is not chosen]
        return chosen, others


def _in_original(span: Span, offsets: Sequence[int]) -> Span | None:
    """Maps a span of the folded text to the original, or to None if it cuts a character like ㍿."""
    is_cut = any(edge and offsets[edge] == offsets[edge - 1] for edge in span)
    return None if is_cut else Span(offsets[span.start], offsets[span.end])
