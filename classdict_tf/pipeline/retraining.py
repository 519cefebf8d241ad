"""`retrain`: learning from the latest reviews and text, with no engine and no corpus."""

from typing import Unpack

from classdict_tf.arguments import PathLike
from classdict_tf.pipeline.running import EVERYTHING, run_stages
from classdict_tf.pipeline.stages import stages
from classdict_tf.settings import ALL_GROUPS
from classdict_tf.settings.groups import takes_settings
from classdict_tf.settings.keywords import RetrainKeywords
from classdict_tf.workdir import WorkDir


@takes_settings(*ALL_GROUPS)
def retrain(work_dir: PathLike, **settings: Unpack[RetrainKeywords]) -> WorkDir:
    """Trains the classifier from the stored labels, classifies the names again, and exports it.

    `settings` may be `text` and any setting of the classifier. The work directory remembers them.
    """
    work = WorkDir(work_dir)
    work.require("train", "run")
    with work.locked():
        forgotten = {"text": None} if work.is_gone(work.settings.inputs.text) else {}
        work.settings = work.settings.changed({**forgotten, **settings})
        work.note_given(settings)
        run_stages(work, stages(work), ["train", *EVERYTHING], threads=0, with_sources=False)
    return work
