"""The labels of a work directory, for `tfds build`."""

import os
from typing import Any

import platformdirs

from classdict_tf.errors import ClassdictError
from classdict_tf.labelling.builder import LabelsBuilder
from classdict_tf.workflow.runner import bring_up_to_date, stage_key
from classdict_tf.workflow.stages.corpus_stages import labelling_job
from classdict_tf.workflow.stages.graph import stages
from classdict_tf.workflow.workdir import WorkDir


class WorkDirLabels(LabelsBuilder, skip_registration=True):  # type: ignore[call-arg]
    """Labels the work directory that CLASSDICT_WORK_DIR names, or else the sample."""

    name = LabelsBuilder.name

    def __init__(self, **options: Any) -> None:
        named = os.environ.get("CLASSDICT_WORK_DIR")
        work = WorkDir(named or platformdirs.user_cache_path("classdict_tf") / "sample")
        if named and work.is_new:
            raise ClassdictError(f"CLASSDICT_WORK_DIR names {named}, which is no work directory")
        bring_up_to_date(work, stages(work)["label"].sources, threads=0, settings={})
        super().__init__(labelling_job(work, stage_key(work, stages(work)["label"])), **options)
