"""The stage that builds the work directory's own dictionary."""

import logging

from classdict_tf.workflow import workdir
from classdict_tf.workflow.stage import Stage, Step, reading
from classdict_tf.workflow.workdir import WorkDir

_log = logging.getLogger(__name__)


def dictionary_stage(work: WorkDir) -> Stage:
    inputs = work.settings.inputs
    files = [inputs.names or work / workdir.NAMES, inputs.text]
    return Stage(
        dictionary,
        [workdir.DICTIONARY],
        ["train", "extract", "tokenize"],
        [None if work.is_gone(path) else path for path in files],  # Either may be gone.
        reading(work, inputs.names, inputs.text),
        revision=3,
        commits=True,
    )


def dictionary(step: Step) -> None:
    from classdict_tf.workflow.building import Builder

    work = step.work
    # If --text is gone, keep the classes that came from it: they had more evidence.
    builder = Builder(
        work, work / workdir.DICTIONARY, reclassify=not work.is_gone(step.inputs.text)
    )
    builder.take_default_names()
    builder.collect_copies()
    builder.drop_stale_findings()
    builder.classify(attests_all=True)
    if conflicts := builder.save().merged.conflicts:
        _log.warning("  %d conflicts, such as: %s", len(conflicts), conflicts[0])
