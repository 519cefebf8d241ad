"""The files of the sample: a model-written travel phrasebook."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from classdict_tf.errors import ClassdictError
from classdict_tf.workflow.engines import trains_engine, with_given
from classdict_tf.workflow.workdir import WorkDir

_FOLDER = Path(__file__).resolve().parents[1] / "sample"
SAMPLE_SETTINGS = {
    "corpus": _FOLDER / "corpus.tsv",
    "known_names": _FOLDER / "known_names.tsv",
    "names": _FOLDER / "new_names.tsv",
    "text": _FOLDER / "new_text.txt",
}
DEMONSTRATION = _FOLDER / "demonstration.txt"
_log = logging.getLogger(__name__)


def apply_settings(
    work: WorkDir, changes: Mapping[str, Any], earlier: Mapping[str, Any] | None = None
) -> None:
    """Applies the user's settings, and uses the sample's files if there is still no corpus.

    `changes` were just given, and override the remembered ones in `earlier`.
    """
    inputs = vars(work.settings.inputs)
    own = {key: None for key, path in SAMPLE_SETTINGS.items() if inputs[key] == path}
    work.settings = work.settings.changed({**own, **(earlier or {})})
    settings = with_given(work, changes)
    if not (settings.inputs.corpus or settings.inputs.examples):
        unset = {
            key: path for key, path in SAMPLE_SETTINGS.items() if not vars(settings.inputs)[key]
        }
        if not {"names", "text"} <= unset.keys():  # The sample's two belong together.
            unset = {key: path for key, path in unset.items() if key not in ("names", "text")}
        settings = settings.changed(unset)
        if not own and "names" in unset:
            _log.info("No --corpus: using the sample, a model-written travel phrasebook.")
        elif not own:
            _log.info(
                "No --corpus: the labels come from the model-written sentences that classdict "
                "ships. Give --corpus later to learn from your own; your edits will be kept."
            )
    # The remembered English side belonged to the earlier corpus.
    if "corpus" in changes and "corpus_en" not in changes:
        settings = settings.changed({"corpus_en": None})
    work.settings = settings


def is_day_one(work: WorkDir) -> bool:
    """Whether the user has given names or text but no corpus, so that the sample's is used."""
    inputs = work.settings.inputs
    return inputs.corpus == SAMPLE_SETTINGS["corpus"] and inputs.names != SAMPLE_SETTINGS["names"]


def is_demonstration(work: WorkDir) -> bool:
    """Whether `run` was given none of the user's corpus, names or text."""
    inputs = vars(work.remembered.inputs)
    return all(inputs[key] == SAMPLE_SETTINGS[key] for key in ("corpus", "names", "text"))


def require_real_engine(work: WorkDir) -> None:
    """Raises if the user's own text would go to an engine that has learnt only the sample."""
    has_sample_corpus = work.remembered.inputs.corpus == SAMPLE_SETTINGS["corpus"]
    if has_sample_corpus and not is_demonstration(work) and trains_engine(work):
        raise ClassdictError(
            f"{work.root} has no engine for your text: the built-in one has learnt only the "
            f"sample. Run `classdict run --work_dir={work.root}` with your engine, such as "
            "--engine_url, --ctranslate2_model or --translate_command, or with a --corpus to train "
            "one on"
        )
