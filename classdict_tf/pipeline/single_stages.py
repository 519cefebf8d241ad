"""The functions that each run one stage, as the commands of the same names do."""

from typing import Protocol, Unpack

from classdict_tf.arguments import PathLike
from classdict_tf.pipeline.running import run
from classdict_tf.settings.keywords import RunKeywords
from classdict_tf.translation.translator import SupportsTranslate
from classdict_tf.workdir import WorkDir


class StageFunction(Protocol):
    def __call__(
        self,
        work_dir: PathLike,
        threads: int = 0,
        engine: SupportsTranslate | None = None,
        **settings: Unpack[RunKeywords],
    ) -> WorkDir:
        """Runs this stage, and any earlier one whose result is missing or stale. See `run`."""


def _stage_function(stage: str) -> StageFunction:
    def run_stage(
        work_dir: PathLike,
        threads: int = 0,
        engine: SupportsTranslate | None = None,
        **settings: Unpack[RunKeywords],
    ) -> WorkDir:
        return run(work_dir, [stage], threads, engine, **settings)

    run_stage.__name__ = run_stage.__qualname__ = stage
    run_stage.__doc__ = StageFunction.__call__.__doc__
    return run_stage


extract = _stage_function("extract")
train_mt = _stage_function("train_mt")
stand_ins = _stage_function("stand_ins")
label = _stage_function("label")
embed = _stage_function("embed")
train = _stage_function("train")
export = _stage_function("export")
