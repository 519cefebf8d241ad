"""The built-in decoder as an Engine."""

import dataclasses
import math
from collections.abc import Sequence

from classdict_tf.engines.phrase_based.decoder import Decoder, Hypothesis
from classdict_tf.engines.phrase_based.model import Model
from classdict_tf.engines.phrase_based.punctuation import mend_punctuation
from classdict_tf.engines.tokenized import Decoded, PhraseBasedEngine, Requirement, Tokens
from classdict_tf.runtime.parallel import thread_count
from classdict_tf.settings import Moses, Search
from classdict_tf.text.casing import Recaser
from classdict_tf.text.spans import Span
from classdict_tf.translation.engine import Source, Translation
from classdict_tf.translation.rewording import Reworded, Rewording

# Nats. The decoder charges nothing for a required word that no phrase of the table gives.
_UNATTESTED_COST = 4.0
# Labelling's share of --stack_size. Labels are so noisy that the classifier learns as much from so
# narrow a search, though it often misses the best translation. See docs/benchmarks.md.
_LABELLING_WIDTH = 0.1


class BuiltinEngine(PhraseBasedEngine):
    """Enforces a mark's English, so it needs no training data for a stand-in."""

    def __init__(
        self,
        model: Model,
        recaser: Recaser,
        search: Search = Search(),
        settings: Moses = Moses(),
        threads: int = 0,
    ) -> None:
        super().__init__(recaser, settings)
        self.capabilities = dataclasses.replace(
            self.capabilities, threads=thread_count(threads), enforces_marks=True
        )
        self._decoder = Decoder(model, search)
        narrow = dataclasses.replace(
            search, stack_size=math.ceil(_LABELLING_WIDTH * search.stack_size)
        )
        self._labelling_decoder = Decoder(model, narrow)

    def decode(self, sentences: Sequence[Tokens]) -> list[Decoded]:
        return list(map(_mended, sentences, self._best(sentences)))

    def translate_variants(self, sources: Sequence[Source]) -> list[Translation]:
        sentences = self._sentences(sources)
        words, slots = [s.words for s in sentences], list(map(_slot, sentences))
        best = self._labelling_decoder.decode_variants(
            words, slots, list(map(_required, sentences))
        )
        return list(map(self._finish, sentences, map(_mended, sentences, best)))

    def reword(self, requests: Sequence[Rewording]) -> list[list[Reworded]]:
        """Requires each form in turn, so that the language model can choose among them."""
        return list(map(self._reworded, requests))

    def _reworded(self, request: Rewording) -> list[Reworded]:
        sentences = self._sentences([request.marked(form) for form in ("", *request.forms)])
        free, *forced = self._best(sentences)
        found, top = [], max(request.forms.values())
        for sentence, best, chance in zip(
            sentences[1:], forced, request.forms.values(), strict=True
        ):
            cost = (free.score - best.score) / self._decoder.nat + math.log(top / chance)
            cost += _UNATTESTED_COST * (_unattested(best) - _unattested(free))
            translation = self._finish(sentence, _mended(sentence, best))
            found.append(Reworded(request.unmarked(translation), cost))
        return found

    def _best(self, sentences: Sequence[Tokens]) -> list[Hypothesis]:
        required = list(map(_required, sentences))
        return [best for (best,) in self._decoder.decode([s.words for s in sentences], required)]


def _required(sentence: Tokens) -> list[Requirement]:
    return [mark for mark in sentence.marks or () if mark.words]


def _slot(sentence: Tokens) -> Span:
    """The span of the first stand-in, or an empty one."""
    return next((mark.span for mark in sentence.marks or () if mark.is_bare), Span(0, 0))


def _mended(sentence: Tokens, best: Hypothesis) -> Decoded:
    return mend_punctuation(sentence.words, Decoded(best.words, best.origins[:, :2].tolist()))


def _unattested(hypothesis: Hypothesis) -> int:
    """How many of its phrases are not the table's. Their words are linked to the whole span."""
    return len({start for start, _, links in hypothesis.origins.tolist() if links < 0})
