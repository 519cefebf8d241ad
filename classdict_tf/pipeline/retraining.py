"""`retrain`: learning from the latest reviews and text, with no engine and no corpus."""

import os
from typing import Any

from classdict_tf.pipeline.running import EVERYTHING, run_stages
from classdict_tf.pipeline.stages import stages
from classdict_tf.workdir import WorkDir


def retrain(work_dir: str | os.PathLike[str], **settings: Any) -> WorkDir:
    """Trains the classifier from the stored labels, classifies the names again, and exports it.

    `settings` are the classifier's or `text`, and the work directory remembers them.
    """
    work = WorkDir(work_dir)
    work.require("train", "run")
    with work.locked():
        forgotten = {"text": None} if work.is_gone(work.settings.inputs.text) else {}
        work.settings = work.settings.changed({**forgotten, **settings})
        work.note_given(settings)
        run_stages(work, stages(work), ["train", *EVERYTHING], threads=0, with_sources=False)
    return work
