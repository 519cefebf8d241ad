"""A CTranslate2 model in this process."""

import functools
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from classdict_tf.engines.markers import plain_english
from classdict_tf.engines.model_folder import ModelFolder
from classdict_tf.engines.prefixes import Constraint, Pieces, PrefixSearch
from classdict_tf.errors import EngineError, InputError
from classdict_tf.runtime.extras import require_extra
from classdict_tf.runtime.files import file_fingerprint, fingerprint
from classdict_tf.runtime.parallel import thread_count
from classdict_tf.translation.engine import PROBES, Capabilities, Engine, Source, Translation
from classdict_tf.translation.rewording import Reworded, Rewording

# An output is cut off at a limit, in case the model repeats itself. Sentences with the same
# limit are translated together, so there are only a few limits, in tokens.
_OUTPUT_LIMITS = (100, 256, 500)
_MAX_LENGTH_RATIO = 2  # The limit allows at least this many output tokens for each input token.
# CTranslate2 sorts a call's sentences by length, and decodes this many together. A smaller batch
# has less padding and stays in a CPU's cache, and a larger one makes better use of matrix products.
_SENTENCES_AT_ONCE = {"cpu": 32, "cuda": 64}
_MAX_INPUT_TOKENS = 1024  # Attention takes quadratic time, and few models have more positions.
# A token of the model's that is no text: <unk>, <pad>, a language's, or fairseq's filler.
_CONTROL = re.compile(r"</?[a-z]+>|__\w+__|>>\w+<<|[a-z]{3}_[A-Z][a-z]{3}|madeupword\d+")
_KANA = re.compile("[ぁ-ゖ]")
_log = logging.getLogger(__name__)


class CTranslate2Engine(Engine):
    capabilities = Capabilities(
        threads=2,  # One call prepares its text while the other waits for the model.
        batch_size=4096,  # Large, so that sorting by length finds batches with little padding.
        smallest_batch=4096,  # CTranslate2 spreads a call over the cores itself.
        reads_marks=True,  # A source with marks gets an n-best list; marks have no other effect.
    )

    def __init__(self, folder: Path, beam_size: int = 2, threads: int = 0) -> None:
        self._folder, self._beam_size = ModelFolder(folder), beam_size
        require_extra("ctranslate2", "--ctranslate2_model")
        import sentencepiece

        try:
            self._source, self._target = (
                sentencepiece.SentencePieceProcessor(model_file=str(path))
                for path in (self._folder.source_spm, self._folder.target_spm)
            )
            self._check_tokeniser()
            self._model = self._load(thread_count(threads))
        except (OSError, RuntimeError, ValueError) as error:
            raise InputError(folder, f"is not a CTranslate2 translation model: {error}") from error
        if not self._folder.target_start:  # The search sets the target's prefix itself.
            self._search = PrefixSearch(self._model, self._target, self._folder.path)
            self.reword = self._reword

    @functools.cached_property
    def identity(self) -> str:
        files = list(map(file_fingerprint, self._folder.files))
        return fingerprint(files, self._beam_size, *self._folder.source_start)

    def translate(self, sources: Sequence[Source]) -> list[Translation]:
        pieces = list(map(self._pieces, sources))
        found: dict[int, Translation] = {}
        groups: dict[tuple[int, int], list[int]] = {}
        for index, source in enumerate(sources):
            if not 0 < len(pieces[index]) <= _MAX_INPUT_TOKENS:
                found[index] = _too_long(pieces[index]) if pieces[index] else Translation("")
                continue
            # Hypotheses are compared by how they treat the marks, so without marks one is enough.
            count = self._beam_size if source.marks else 1
            groups.setdefault((_longest_output(len(pieces[index])), count), []).append(index)
        for (longest, count), indices in groups.items():
            translations = self._decode([pieces[index] for index in indices], longest, count)
            found |= dict(zip(indices, translations, strict=True))
        return [found[index] for index in range(len(sources))]

    def _reword(self, requests: Sequence[Rewording]) -> list[list[Reworded]]:
        jobs = (
            Constraint(
                self._pieces(source), self._target.encode(present.text, out_type=str), [*forms]
            )
            for source, present, _, forms, _ in requests
        )
        with self._running():
            return [
                [Reworded(Translation(self._text(pieces)), cost) for pieces, cost in found]
                for found in self._search.candidates(list(jobs))
            ]

    def _pieces(self, source: Source) -> Pieces:
        pieces = self._source.encode(source.text.strip(), out_type=str)
        return pieces and [*self._folder.source_start, *pieces, *self._folder.source_end]

    def _check_tokeniser(self) -> None:
        """A model for other languages, or with another's tokeniser, would only write nonsense."""
        pieces = self._source.id_to_piece(self._source.encode("".join(PROBES)))
        japanese = set(filter(_KANA.search, pieces))
        if not japanese:
            raise InputError(self._folder.source_spm, "is not a tokeniser for Japanese")
        if 2 * len(japanese & self._folder.source_vocabulary) < len(japanese):
            cause = "the model's source vocabulary lacks these Japanese pieces"
            hint = "is it another model's tokeniser, or a model from English to Japanese?"
            raise InputError(self._folder.source_spm, f"{cause}; {hint}")

    def _load(self, threads: int) -> Any:
        """A GPU without its libraries, or without room, fails only once it translates."""
        import ctranslate2

        load = functools.partial(
            ctranslate2.Translator, str(self._folder.path), inter_threads=threads, intra_threads=1
        )
        if ctranslate2.get_cuda_device_count():
            try:
                model = load("cuda")
                model.translate_batch([self._pieces(Source(PROBES[0]))], max_decoding_length=2)
                return model
            except (RuntimeError, ValueError) as error:
                _log.warning("The model runs on the CPU, since CUDA cannot be used: %s", error)
        return load("cpu")

    @contextmanager
    def _running(self) -> Iterator[None]:
        try:
            yield
        except RuntimeError as error:
            raise EngineError(f"{self._folder.path}: {error}") from error

    def _decode(self, rows: Sequence[Pieces], longest: int, count: int) -> list[Translation]:
        """A sentence that the model cannot take fails its batch, which is halved to find it."""
        try:
            results = self._translate_batch(rows, longest, count)
        except RuntimeError as error:
            if len(rows) > 1:
                halves = rows[: len(rows) // 2], rows[len(rows) // 2 :]
                return [found for half in halves for found in self._decode(half, longest, count)]
            with self._running():  # If this fails too, the fault is the model's.
                self._translate_batch([self._pieces(Source(PROBES[0]))], 2, 1)
            cause = f"the model cannot take this sentence of {len(rows[0])} tokens: {error}"
            return [Translation("", error=cause)]
        return [self._translation(row, result) for row, result in zip(rows, results, strict=True)]

    def _translate_batch(self, rows: Sequence[Pieces], longest: int, count: int) -> Any:
        return self._model.translate_batch(
            rows,
            [self._folder.target_start] * len(rows) if self._folder.target_start else None,
            max_batch_size=_SENTENCES_AT_ONCE[self._model.device],
            beam_size=self._beam_size,
            num_hypotheses=count,
            max_input_length=0,  # By default, a long source is cut without a word.
            max_decoding_length=longest,
            disable_unk=True,
            return_scores=True,
        )

    def _translation(self, source: Pieces, result: Any) -> Translation:
        limit = _OUTPUT_LIMITS[-1]
        if _MAX_LENGTH_RATIO * len(source) > limit and len(result.hypotheses[0]) >= limit:
            return _too_long(source)  # Its translation may really be longer than the limit.
        best, *others = (
            Translation(self._text(tokens), score=score)
            for tokens, score in zip(result.hypotheses, result.scores, strict=True)
        )
        return best._replace(alternatives=others) if others else best

    def _text(self, pieces: Pieces) -> str:
        words = [piece for piece in pieces if not _CONTROL.fullmatch(piece)]
        return plain_english(self._target.decode(words))


def _too_long(source: Pieces) -> Translation:
    return Translation("", error=f"a sentence of {len(source)} tokens is too long for the model")


def _longest_output(tokens: int) -> int:
    """The output limit for a source of this length. It never depends on the rest of the batch."""
    needed = _MAX_LENGTH_RATIO * tokens
    return next((limit for limit in _OUTPUT_LIMITS if limit >= needed), _OUTPUT_LIMITS[-1])
