"""The labels of a work directory, for `tfds build`."""

import os
from typing import Any

import platformdirs

from classdict_tf.errors import ClassdictError
from classdict_tf.labelling.builder import LabelsBuilder
from classdict_tf.pipeline.running import run, stage_key
from classdict_tf.pipeline.stages import stages
from classdict_tf.pipeline.steps import labelling_job
from classdict_tf.workdir import WorkDir


class WorkDirLabels(LabelsBuilder, skip_registration=True):  # type: ignore[call-arg]
    """Labels the work directory that CLASSDICT_WORK_DIR names, or else the sample."""

    name = LabelsBuilder.name

    def __init__(self, **options: Any) -> None:
        named = os.environ.get("CLASSDICT_WORK_DIR")
        work = WorkDir(named or platformdirs.user_cache_path("classdict_tf") / "sample")
        if named and work.is_new:
            raise ClassdictError(f"CLASSDICT_WORK_DIR names {named}, which is no work directory")
        work = run(work.root, stages(work)["label"].sources)
        super().__init__(labelling_job(work, stage_key(work, stages(work)["label"])), **options)
