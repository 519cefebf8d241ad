"""`word_train`: training a word model in a work directory."""

import logging
from pathlib import Path
from typing import Unpack

import scipy.linalg  # noqa: F401 (its BLAS can be limited only once it is loaded)

from classdict_tf.errors import InputError
from classdict_tf.runtime.arguments import PathLike
from classdict_tf.runtime.files import file_fingerprint
from classdict_tf.runtime.permissions import quoting
from classdict_tf.settings.groups import takes_settings
from classdict_tf.settings.keywords import WordKeywords
from classdict_tf.settings.words import WordInputs, WordSettings
from classdict_tf.word_translation.gathering import Material
from classdict_tf.word_translation.memory import write_memory
from classdict_tf.word_translation.model_file import MODEL
from classdict_tf.word_translation.storage import MEMORY, save_translator
from classdict_tf.word_translation.training import train_translator
from classdict_tf.word_translation.translator import WordTranslator
from classdict_tf.workflow.workdir import WorkDir

SAMPLE_MEMORY = Path(__file__).resolve().parents[1] / "sample" / "word_memory.xml"
_log = logging.getLogger(__name__)


@takes_settings(WordInputs, WordSettings)
def word_train(
    work_dir: PathLike,
    inputs: WordInputs = WordInputs(),
    settings: WordSettings = WordSettings(),
    threads: int = 0,
    **keywords: Unpack[WordKeywords],
) -> WordTranslator:
    """Trains a word translation model, and saves it together with the completed memory.

    Inputs and settings may be keyword arguments, such as `memory="memory.xml"`, or fields of
    `inputs` and `settings`. With no inputs, the sample memory is used.
    """
    inputs, settings = inputs.updated(keywords), settings.updated(keywords)
    is_sample = inputs == WordInputs()
    if is_sample:
        _log.info("no inputs were given, so this trains on the sample memory")
        inputs = WordInputs(memory=SAMPLE_MEMORY)
    material, work = Material.read(inputs), WorkDir(work_dir)
    with work.locked():
        work.claim([MODEL, MEMORY])
        if is_sample and (work / MODEL).exists() and not _is_from_sample(work):
            cure = "give its inputs again, such as --memory, or use another --work_dir"
            raise InputError(work / MODEL, f"would be replaced by the sample's model; {cure}")
        translator, memory = train_translator(material, settings, threads)
        sources = [value for value in vars(inputs).values() if isinstance(value, Path)]
        with quoting(*sources):
            save_translator(work / MODEL, translator)
        work.record(MODEL, file_fingerprint(work / MODEL) if is_sample else "", {})
        path = work / MEMORY
        if path.exists() and file_fingerprint(path) != work.key_of(MEMORY):
            _log.info("%s has been edited, so it stays as it is; --memory reads it", path)
        else:
            with quoting(*sources):
                write_memory(path, memory)
            work.record(MEMORY, file_fingerprint(path), {})
    return translator


def _is_from_sample(work: WorkDir) -> bool:
    return work.key_of(MODEL) == file_fingerprint(work / MODEL)
