"""The files of the sample: a model-written travel phrasebook."""

import logging
from pathlib import Path
from typing import Any

from classdict_tf.workdir import WorkDir

_FOLDER = Path(__file__).resolve().parents[1] / "sample"
SAMPLE_SETTINGS = {
    "corpus": _FOLDER / "corpus.tsv",
    "known_names": _FOLDER / "known_names.tsv",
    "names": _FOLDER / "new_names.tsv",
    "text": _FOLDER / "new_text.txt",
}
DEMONSTRATION = _FOLDER / "demonstration.txt"
_log = logging.getLogger(__name__)


def apply_settings(work: WorkDir, changes: dict[str, Any]) -> None:
    """The sample's files are defaults only for as long as the corpus is the sample's."""
    inputs = vars(work.settings.inputs)
    own = {key: None for key, path in SAMPLE_SETTINGS.items() if inputs[key] == path}
    settings = work.settings.changed({**own, **changes})
    if not (settings.inputs.corpus or settings.inputs.examples):
        unset = {
            key: path for key, path in SAMPLE_SETTINGS.items() if not vars(settings.inputs)[key]
        }
        settings = settings.changed(unset)
        if not own:
            _log.info("No --corpus: using the sample, a model-written travel phrasebook.")
    if "corpus" in changes and "corpus_en" not in changes:  # It belonged to the earlier corpus.
        settings = settings.changed({"corpus_en": None})
    work.settings = settings


def is_day_one(work: WorkDir) -> bool:
    """Whether the user has given names of their own but no corpus, so that the sample's is used."""
    inputs = work.settings.inputs
    return inputs.corpus == SAMPLE_SETTINGS["corpus"] and inputs.names != SAMPLE_SETTINGS["names"]
