"""`run`, and the functions that each run one of its stages."""

from collections.abc import Sequence
from typing import Protocol, Unpack

from classdict_tf.runtime.arguments import PathLike, strings
from classdict_tf.settings.commands import GROUPS, STAGE_GROUPS
from classdict_tf.settings.groups import takes_settings
from classdict_tf.settings.keywords import RunKeywords
from classdict_tf.translation.engine import SupportsTranslate
from classdict_tf.workflow.runner import EVERYTHING, bring_up_to_date
from classdict_tf.workflow.workdir import WorkDir


@takes_settings(*GROUPS["Run"])
def run(
    work_dir: PathLike,
    targets: Sequence[str] = (*EVERYTHING, "plan"),
    threads: int = 0,
    engine: SupportsTranslate | None = None,
    **settings: Unpack[RunKeywords],
) -> WorkDir:
    """Runs the target stages and any earlier ones whose results are missing or stale.

    `settings` are named as their flags are, and the work directory remembers them. If neither
    `corpus` nor `examples` has ever been given, the sample corpus is used. `engine` is an object of
    your own to translate with. `threads=0` uses all cores.
    """
    targets = list(strings(targets, "targets"))
    return bring_up_to_date(WorkDir(work_dir, engine), targets, threads, settings)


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
    @takes_settings(*STAGE_GROUPS[stage])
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
