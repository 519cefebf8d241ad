"""The stage that builds the work directory's own dictionary."""

import logging

from classdict_tf import workdir
from classdict_tf.pipeline.stage import Stage, Step, reading
from classdict_tf.workdir import WorkDir

_log = logging.getLogger(__name__)


def dictionary_stage(work: WorkDir) -> Stage:
    inputs = work.settings.inputs
    return Stage(
        dictionary,
        [workdir.DICTIONARY],
        ["train", "extract", "tokenize"],
        [inputs.names or work / workdir.NAMES, inputs.text],
        reading(work, inputs.names, inputs.text),
        commits=True,
    )


def dictionary(step: Step) -> None:
    from classdict_tf.pipeline.dictionaries import update_dictionary

    path = step.work / workdir.DICTIONARY
    conflicts = update_dictionary(
        step.work, path, reclassify=True, replace_extracted=True
    ).merged.conflicts
    if conflicts:
        _log.warning("  %d conflicts, such as: %s", len(conflicts), conflicts[0])
