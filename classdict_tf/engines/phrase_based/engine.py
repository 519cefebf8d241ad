"""The built-in decoder as an Engine."""

from collections.abc import Sequence

from classdict_tf.engines.phrase_based.decoder import Decoder
from classdict_tf.engines.phrase_based.model import Model
from classdict_tf.engines.phrase_based.punctuation import mend_punctuation
from classdict_tf.engines.tokenized import Decoded, PhraseBasedEngine, Tokens
from classdict_tf.parallel import thread_count
from classdict_tf.settings import Moses, Search
from classdict_tf.text.casing import Recaser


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
        required = [[mark for mark in s.marks or () if mark.words] for s in sentences]
        results = self._decoder.decode([sentence.words for sentence in sentences], required)
        return [
            mend_punctuation(sentence.words, Decoded(best.words, best.origins[:, :2].tolist()))
            for sentence, (best,) in zip(sentences, results, strict=True)
        ]
