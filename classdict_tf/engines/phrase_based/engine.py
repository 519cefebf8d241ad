"""The built-in decoder as an Engine."""

import math
from collections.abc import Sequence

from classdict_tf.engines.phrase_based.decoder import Decoder, Hypothesis
from classdict_tf.engines.phrase_based.model import Model
from classdict_tf.engines.phrase_based.punctuation import mend_punctuation
from classdict_tf.engines.tokenized import Decoded, PhraseBasedEngine, Tokens
from classdict_tf.parallel import thread_count
from classdict_tf.settings import Moses, Search
from classdict_tf.text.casing import Recaser
from classdict_tf.translation.engine import Reworded, Rewording

# Nats. The decoder charges nothing for a required word that no phrase of the table gives.
_UNATTESTED_COST = 4.0


class BuiltinEngine(PhraseBasedEngine):
    """Enforces a mark's English, so it needs no training data for a stand-in."""

    enforces_marks = True

    def __init__(
        self,
        model: Model,
        recaser: Recaser,
        search: Search = Search(),
        settings: Moses = Moses(),
        threads: int = 0,
    ) -> None:
        super().__init__(recaser, settings)
        self.threads = thread_count(threads)
        self._decoder = Decoder(model, search)

    def decode(self, sentences: Sequence[Tokens]) -> list[Decoded]:
        return list(map(_mended, sentences, self._best(sentences)))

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
        required = [[mark for mark in s.marks or () if mark.words] for s in sentences]
        return [best for (best,) in self._decoder.decode([s.words for s in sentences], required)]


def _mended(sentence: Tokens, best: Hypothesis) -> Decoded:
    return mend_punctuation(sentence.words, Decoded(best.words, best.origins[:, :2].tolist()))


def _unattested(hypothesis: Hypothesis) -> int:
    """How many of its phrases are not the table's. Their words are linked to the whole span."""
    return len({start for start, _, links in hypothesis.origins.tolist() if links < 0})
