"""Making a CTranslate2 model use a word, which its beam search cannot be told to do.

It does take a prefix. The model's own probabilities say where in a translation the word fits best,
and it then finishes the sentence from there, so that the rest agrees with the word.
"""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from classdict_tf.errors import InputError
from classdict_tf.files import read_json
from classdict_tf.text.english import capitalise, find_phrase

Pieces = list[str]
_STARTS_WORD = "▁"  # SentencePiece's mark.
_BASES = 4  # Translations to branch off from. Others than the best offer other sentence shapes.
_BRANCHES = 6  # Prefixes that are finished.
_BATCH = 16  # CTranslate2 sorts by length and takes so many, which saves padding.


class Wanted(NamedTuple):
    source: Pieces
    present: Pieces  # Its translation so far.
    forms: Sequence[str]


class PrefixSearch:
    def __init__(self, model: Any, target: Any, folder: Path) -> None:
        """`model` is a ctranslate2.Translator, and `target` a SentencePieceProcessor."""
        self._model, self._target, self._folder = model, target, folder

    def candidates(self, jobs: Sequence[Wanted]) -> list[list[tuple[Pieces, float]]]:
        """Translations that have a form, each with how many nats less likely it is."""
        translate = functools.partial(self._model.translate_batch, max_batch_size=_BATCH)
        sources = [job.source for job in jobs]
        beams = translate(sources, beam_size=_BASES, num_hypotheses=_BASES)
        bases = [_distinct([j.present, *b.hypotheses]) for j, b in zip(jobs, beams, strict=True)]
        prefixes = list(map(self._prefixes, jobs, bases))
        finished = (result.hypotheses[0] for result in translate(*_paired(sources, prefixes)))
        found = [
            [job.present, *self._with_form(job, [*own, *(next(finished) for _ in started)])]
            for job, own, started in zip(jobs, bases, prefixes, strict=True)
        ]
        results = self._model.score_batch(*_paired(sources, found), max_batch_size=_BATCH)
        totals = (sum(result.log_probs) for result in results)
        scored = [[(pieces, next(totals)) for pieces in row] for row in found]
        return [[(pieces, row[0][1] - total) for pieces, total in row[1:]] for row in scored]

    def _with_form(self, job: Wanted, translations: Sequence[Pieces]) -> list[Pieces]:
        """The model may have gone on from a prefix to a longer word: exam, examination."""
        return [
            pieces
            for pieces in _distinct(translations)
            if any(find_phrase(form, self._target.decode(pieces)) for form in job.forms)
        ]

    def _prefixes(self, job: Wanted, bases: Sequence[Pieces]) -> list[Pieces]:
        """Those that end in a form and give up least, against the translation they leave."""
        results = self._model.translate_batch(  # Only greedy search gives the logits of a prefix.
            [job.source] * len(bases),
            list(bases),
            beam_size=1,
            max_decoding_length=max(map(len, bases)),
            return_logits_vocab=True,
        )
        forms, first_forms = (
            [self._target.encode(case(form), out_type=str) for form in job.forms]
            for case in (str, capitalise)
        )
        branches = []
        for base, result in zip(bases, results, strict=True):
            logits = np.array([np.asarray(step).ravel() for step in result.logits[0][: len(base)]])
            scores = logits - logits.max(axis=1, keepdims=True)
            scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
            own = [row[self._id(piece)] for row, piece in zip(scores, base, strict=False)]
            for at in _word_starts(base[: len(own)]):
                for form in forms if at else first_forms:
                    total = sum(own) - own[at] + scores[at, self._id(form[0])]
                    branches.append((total, [*base[:at], *form]))
        branches.sort(key=lambda branch: -branch[0])
        return _distinct([prefix for _, prefix in branches])[:_BRANCHES]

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
    """Closing punctuation counts, as the word may come last."""
    for at, piece in enumerate(pieces):
        if piece.startswith(_STARTS_WORD) or piece in (".", ",", "?", "!"):
            yield at


def _distinct(rows: Sequence[Pieces]) -> list[Pieces]:
    return [list(row) for row in dict.fromkeys(map(tuple, rows)) if row]


def _paired(
    sources: Sequence[Pieces], targets: Sequence[Sequence[Pieces]]
) -> tuple[list[Pieces], list[Pieces]]:
    """Each source once for each of its targets."""
    repeated = [source for source, rows in zip(sources, targets, strict=True) for _ in rows]
    return repeated, [row for rows in targets for row in rows]
