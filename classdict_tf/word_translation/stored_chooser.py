"""A work directory's word model, loaded only when a sentence may contain a headword."""

import threading
from collections.abc import Sequence
from pathlib import Path

import ahocorasick

from classdict_tf.text.normalising import fold
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.engine import Engine
from classdict_tf.translation.results import Result
from classdict_tf.translation.wording import Settled, WordChooser
from classdict_tf.word_translation.model_file import MODEL, open_arrays


def open_word_chooser(work_dir: Path) -> WordChooser | None:
    return StoredChooser(work_dir) if (work_dir / MODEL).exists() else None


class StoredChooser:
    """Reads only the model's cues at first, which keeps the start of `translate` quick."""

    def __init__(self, work_dir: Path) -> None:
        self._work_dir, self._lock = work_dir, threading.Lock()
        self._chooser: WordChooser | None = None
        with open_arrays(work_dir / MODEL) as arrays:
            cues = arrays["cues"].tolist() if "cues" in arrays else self._load()
        self._cues = ahocorasick.Automaton()
        for cue in cues:
            self._cues.add_word(cue, cue)
        self._cues.make_automaton()

    def revise(self, engine: Engine, sentences: Sequence[Settled], budget: Budget) -> list[Result]:
        rows = [
            row
            for row, (_, versions) in enumerate(sentences)
            if versions and any(self._cues.iter(fold(versions[0].source.text)))
        ]
        results = [sentence.result for sentence in sentences]
        if rows:
            with self._lock:
                if not self._chooser:
                    self._load()
            assert self._chooser
            revised = self._chooser.revise(engine, [sentences[row] for row in rows], budget)
            for row, result in zip(rows, revised, strict=True):
                results[row] = result
        return results

    def _load(self) -> list[str]:
        """Loads the whole model, and returns its cues."""
        from classdict_tf.word_translation.chooser import Chooser  # These need SciPy.
        from classdict_tf.word_translation.storage import open_word_translator

        translator = open_word_translator(self._work_dir)
        self._chooser = Chooser(translator)
        return translator.cues
