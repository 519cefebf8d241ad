"""Lexically constrained decoding for CTranslate2, whose beam search only takes a target prefix.

We take the model's n-best translations, and use its own probabilities to find the positions where
the required word fits best. The text up to such a position, followed by the word, is a prefix. The
model completes each prefix, so that the rest of the sentence agrees with the word.
"""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from classdict_tf.errors import InputError
from classdict_tf.runtime.files import read_json
from classdict_tf.text.english import capitalise, find_phrase

Pieces = list[str]
_STARTS_WORD = "▁"  # SentencePiece puts this before the first piece of a word.
# Prefixes are cut from this many translations. The runners-up offer other sentence structures.
_N_BEST = 4
_MAX_PREFIXES = 6  # Completing a prefix costs one translation, so only the likeliest are tried.
_SENTENCES_AT_ONCE = 16  # CTranslate2 sorts by length, so small batches have little padding.


class Constraint(NamedTuple):
    """A source whose translation must contain a certain word."""

    source: Pieces
    present: Pieces  # The present translation, which lacks the word.
    forms: Sequence[str]  # The word's inflected forms. Any one of them will do.


class PrefixSearch:
    def __init__(self, model: Any, target: Any, folder: Path) -> None:
        """`model` is a ctranslate2.Translator, and `target` a SentencePieceProcessor."""
        self._model, self._target, self._folder = model, target, folder

    def candidates(self, jobs: Sequence[Constraint]) -> list[list[tuple[Pieces, float]]]:
        """For each constraint, translations that meet it, each with its cost.

        The cost is the present translation's log-probability minus the candidate's, in nats.
        """
        translate = functools.partial(
            self._model.translate_batch, max_batch_size=_SENTENCES_AT_ONCE, disable_unk=True
        )
        sources = [job.source for job in jobs]
        beams = translate(sources, beam_size=_N_BEST, num_hypotheses=_N_BEST)
        bases = [_distinct([j.present, *b.hypotheses]) for j, b in zip(jobs, beams, strict=True)]
        prefixes = list(map(self._prefixes, jobs, bases))
        finished = (result.hypotheses[0] for result in translate(*_paired(sources, prefixes)))
        found = [
            [job.present, *self._with_form(job, [*own, *(next(finished) for _ in started)])]
            for job, own, started in zip(jobs, bases, prefixes, strict=True)
        ]
        results = self._model.score_batch(
            *_paired(sources, found), max_batch_size=_SENTENCES_AT_ONCE
        )
        totals = (sum(result.log_probs) for result in results)
        scored = [[(pieces, next(totals)) for pieces in row] for row in found]
        return [[(pieces, row[0][1] - total) for pieces, total in row[1:]] for row in scored]

    def _with_form(self, job: Constraint, translations: Sequence[Pieces]) -> list[Pieces]:
        """Those that contain a form. The model may have extended "exam" to "examination"."""
        return [
            pieces
            for pieces in _distinct(translations)
            if any(find_phrase(form, self._target.decode(pieces)) for form in job.forms)
        ]

    def _prefixes(self, job: Constraint, bases: Sequence[Pieces]) -> list[Pieces]:
        """The likeliest prefixes that follow one of the `bases` and then end in a form.

        A prefix is scored as its base, with one piece replaced by the form's first piece.
        """
        results = self._model.translate_batch(  # Only greedy search gives the logits of a prefix.
            [job.source] * len(bases),
            list(bases),
            beam_size=1,
            max_decoding_length=max(map(len, bases)),
            return_logits_vocab=True,
        )
        forms, capitalised = (
            [self._target.encode(case(form), out_type=str) for form in job.forms]
            for case in (str, capitalise)
        )
        branches = []
        for base, result in zip(bases, results, strict=True):
            logits = np.array([np.asarray(step).ravel() for step in result.logits[0][: len(base)]])
            # The log-softmax gives log-probabilities, of shape [position, vocabulary].
            scores = logits - logits.max(axis=1, keepdims=True)
            scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
            base_scores = [row[self._id(piece)] for row, piece in zip(scores, base, strict=False)]
            for at in _word_starts(base[: len(base_scores)]):
                for form in forms if at else capitalised:
                    total = sum(base_scores) - base_scores[at] + scores[at, self._id(form[0])]
                    branches.append((total, [*base[:at], *form]))
        branches.sort(key=lambda branch: -branch[0])
        return _distinct([prefix for _, prefix in branches])[:_MAX_PREFIXES]

    def _id(self, piece: str) -> int:
        return self._ids.get(piece, self._ids.get("<unk>", 0))

    @functools.cached_property
    def _ids(self) -> dict[str, int]:
        """The model's numbers for the pieces, which need not be SentencePiece's."""
        for name in ("target_vocabulary", "shared_vocabulary"):
            if (path := self._folder / f"{name}.json").exists():
                return {piece: number for number, piece in enumerate(read_json(path))}
            if (path := self._folder / f"{name}.txt").exists():
                lines = path.read_bytes().decode().split("\n")
                return {line.removesuffix("\r"): number for number, line in enumerate(lines)}
        raise InputError(self._folder, "has no target_vocabulary or shared_vocabulary file")


def _word_starts(pieces: Pieces) -> Iterator[int]:
    """The positions where a word could be inserted, including before closing punctuation."""
    for at, piece in enumerate(pieces):
        if piece.startswith(_STARTS_WORD) or piece in (".", ",", "?", "!"):
            yield at


def _distinct(rows: Sequence[Pieces]) -> list[Pieces]:
    return [list(row) for row in dict.fromkeys(map(tuple, rows)) if row]


def _paired(
    sources: Sequence[Pieces], targets: Sequence[Sequence[Pieces]]
) -> tuple[list[Pieces], list[Pieces]]:
    """Flattens the targets, and repeats each source to match."""
    repeated = [source for source, rows in zip(sources, targets, strict=True) for _ in rows]
    return repeated, [row for rows in targets for row in rows]
