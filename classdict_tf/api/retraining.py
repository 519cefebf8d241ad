"""`retrain`: learning from the latest reviews, with no engine and no corpus."""

from typing import Unpack

from classdict_tf.runtime.arguments import PathLike
from classdict_tf.settings.commands import GROUPS
from classdict_tf.settings.groups import takes_settings
from classdict_tf.settings.keywords import RetrainKeywords
from classdict_tf.workflow.runner import EVERYTHING, run_stages
from classdict_tf.workflow.stages.graph import stages
from classdict_tf.workflow.workdir import WorkDir


@takes_settings(*GROUPS["Retrain"])
def retrain(
    work_dir: PathLike,
    *,
    text: PathLike | None = None,
    encoding: str = "",
    **settings: Unpack[RetrainKeywords],
) -> WorkDir:
    """Trains the classifier from the stored labels, classifies the names again, and exports it.

    `settings` are those of the classifier. The work directory remembers them, and `text`,
    whose sentences the names are classified by. Nothing is learnt from it.
    """
    files = {"text": text, "encoding": encoding or None}
    given = {**settings, **{name: value for name, value in files.items() if value is not None}}
    work = WorkDir(work_dir)
    work.require("train", "run")
    with work.locked():
        forgotten = {"text": None} if work.is_gone(work.settings.inputs.text) else {}
        work.settings = work.settings.changed({**forgotten, **given})
        work.note_given(given)
        run_stages(work, stages(work), ["train", *EVERYTHING], threads=0, with_sources=False)
    return work
