"""A CTranslate2 model in this process, such as a converted Marian or OPUS-MT model."""

import functools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from classdict_tf.engines.prefixes import Constraint, Pieces, PrefixSearch
from classdict_tf.errors import EngineError, InputError
from classdict_tf.runtime.extras import require_extra
from classdict_tf.runtime.files import file_fingerprint, fingerprint, read_json
from classdict_tf.runtime.parallel import thread_count
from classdict_tf.translation.engine import PROBES, Capabilities, Engine, Source, Translation
from classdict_tf.translation.rewording import Reworded, Rewording

_FILES = ("model.bin", "config.json", "source.spm", "target.spm")
# An output is cut off at a limit, in case the model repeats itself. Sentences with the same
# limit are translated together, so there are only a few limits, in tokens.
_OUTPUT_LIMITS = (100, 256, 500)
_MAX_LENGTH_RATIO = 2  # The limit allows at least this many output tokens for each input token.
# CTranslate2 sorts a call's sentences by length, and decodes this many together. A smaller batch
# has less padding, and a larger one makes better use of matrix products.
_SENTENCES_AT_ONCE = 64
_MAX_INPUT_TOKENS = 1024  # Attention takes quadratic time, and few models have more positions.


class CTranslate2Engine(Engine):
    capabilities = Capabilities(
        threads=2,  # One call prepares its text while the other waits for the model.
        batch_size=4096,  # Large, so that sorting by length finds batches with little padding.
        smallest_batch=4096,  # CTranslate2 spreads a call over the cores itself.
        reads_marks=True,  # A source with marks gets an n-best list; marks have no other effect.
    )

    def __init__(self, folder: Path, beam_size: int = 2, threads: int = 0) -> None:
        for name in _FILES:
            if not (folder / name).is_file():
                needed = f"a CTranslate2 model's folder needs {', '.join(_FILES)}"
                raise InputError(folder, f"has no {name}; {needed}")
        require_extra("ctranslate2", "--ctranslate2_model")
        import ctranslate2
        import sentencepiece

        self._folder, self._beam_size = folder, beam_size
        try:
            self._source, self._target = (
                sentencepiece.SentencePieceProcessor(model_file=str(folder / name))
                for name in ("source.spm", "target.spm")
            )
            self._model = ctranslate2.Translator(
                str(folder), "auto", inter_threads=thread_count(threads), intra_threads=1
            )
        except (OSError, RuntimeError, ValueError) as error:
            raise InputError(folder, f"is not a CTranslate2 translation model: {error}") from error
        # Marian's models expect this token. Some converters leave it to the caller.
        config = read_json(folder / "config.json")
        self._ending = [] if config.get("add_source_eos") else [config.get("eos_token", "</s>")]
        self._search = PrefixSearch(self._model, self._target, folder)

    @functools.cached_property
    def identity(self) -> str:
        return fingerprint([file_fingerprint(self._folder / n) for n in _FILES], self._beam_size)

    def translate(self, sources: Sequence[Source]) -> list[Translation]:
        pieces = list(map(self._pieces, sources))
        found: dict[int, Translation] = {}
        groups: dict[tuple[int, int], list[int]] = {}
        for index, source in enumerate(sources):
            if len(pieces[index]) > _MAX_INPUT_TOKENS:
                found[index] = _too_long(pieces[index])
                continue
            # Hypotheses are compared by how they treat the marks, so without marks one is enough.
            count = self._beam_size if source.marks else 1
            groups.setdefault((_longest_output(len(pieces[index])), count), []).append(index)
        for (longest, count), indices in groups.items():
            translations = self._decode([pieces[index] for index in indices], longest, count)
            found |= dict(zip(indices, translations, strict=True))
        return [found[index] for index in range(len(sources))]

    def reword(self, requests: Sequence[Rewording]) -> list[list[Reworded]]:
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
        return pieces and pieces + self._ending

    @contextmanager
    def _running(self) -> Iterator[None]:
        try:
            yield
        except RuntimeError as error:
            raise EngineError(f"{self._folder}: {error}") from error

    def _decode(self, rows: Sequence[Pieces], longest: int, count: int) -> list[Translation]:
        """A sentence that the model cannot take fails its batch, which is halved to find it."""
        try:
            results = self._translate_batch(rows, longest, count)
        except RuntimeError as error:
            if len(rows) > 1:
                halves = rows[: len(rows) // 2], rows[len(rows) // 2 :]
                return [found for half in halves for found in self._decode(half, longest, count)]
            with self._running():  # If this fails too, the fault is the model's.
                self._translate_batch([self._pieces(Source(PROBES[0]))], 1, 1)
            cause = f"the model cannot take this sentence of {len(rows[0])} tokens: {error}"
            return [Translation("", error=cause)]
        return [self._translation(row, result) for row, result in zip(rows, results, strict=True)]

    def _translate_batch(self, rows: Sequence[Pieces], longest: int, count: int) -> Any:
        return self._model.translate_batch(
            rows,
            max_batch_size=_SENTENCES_AT_ONCE,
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
        """SentencePiece writes ⁇ for <unk>, and leaves ▁ on a piece that it does not know."""
        text = self._target.decode([piece for piece in pieces if piece != "<unk>"])
        return " ".join(text.replace("▁", " ").split())


def _too_long(source: Pieces) -> Translation:
    return Translation("", error=f"a sentence of {len(source)} tokens is too long for the model")


def _longest_output(tokens: int) -> int:
    """The output limit for a source of this length. It never depends on the rest of the batch."""
    needed = _MAX_LENGTH_RATIO * tokens
    return next((limit for limit in _OUTPUT_LIMITS if limit >= needed), _OUTPUT_LIMITS[-1])
