"""`evaluate`: rerunning the paper's experiment, in a work directory nested inside the user's."""

import dataclasses
import functools
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from classdict_tf.errors import InputError
from classdict_tf.runtime.arguments import PathLike
from classdict_tf.runtime.files import read_json, replacing, write_json
from classdict_tf.runtime.permissions import quoting
from classdict_tf.settings import Reading, plain_values
from classdict_tf.settings.commands import GROUPS
from classdict_tf.settings.groups import takes_settings
from classdict_tf.settings.keywords import EvaluationKeywords
from classdict_tf.translation.engine import SupportsTranslate
from classdict_tf.workflow import workdir
from classdict_tf.workflow.runner import run_stages
from classdict_tf.workflow.sample import SAMPLE_SETTINGS, apply_settings
from classdict_tf.workflow.stage import Stage, reading
from classdict_tf.workflow.stages import evaluation_files as files
from classdict_tf.workflow.stages import evaluation_stages as steps
from classdict_tf.workflow.stages.graph import labelling, stages
from classdict_tf.workflow.stages.prediction_stage import embedding_stage, prediction_stage
from classdict_tf.workflow.stages.stand_in_stage import STAND_INS
from classdict_tf.workflow.workdir import WorkDir

_FLAGS = "flags.json"  # The settings in which the evaluation differs from its work directory.


@takes_settings(*GROUPS["Evaluation"])
def evaluate(
    work_dir: PathLike,
    threads: int = 0,
    engine: SupportsTranslate | None = None,
    **settings: Unpack[EvaluationKeywords],
) -> dict[str, Any]:
    """Reruns the paper's experiment. Writes report.json and report.html, and returns the former.

    The evaluation starts from the work directory's settings and does not change them. `settings`
    override them for this evaluation and later ones.
    """
    outer = WorkDir(work_dir)
    with outer.locked():
        outer.claim([workdir.EVALUATION, files.REPORT, files.PAGE])
        work = run_evaluation(outer, ["report"], threads, engine, settings)
        for name in (files.REPORT, files.PAGE):
            with quoting(work / name), replacing(outer / name) as fresh:
                shutil.copyfile(work / name, fresh)
        report: dict[str, Any] = read_json(outer / files.REPORT)
        return report


def run_evaluation(
    outer: WorkDir,
    targets: Sequence[str],
    threads: int,
    engine: SupportsTranslate | None,
    settings: Mapping[str, Any],
) -> WorkDir:
    """Runs the evaluation's stages up to `targets`, and returns the nested work directory."""
    work = WorkDir(outer / workdir.EVALUATION, engine)
    with work.locked():
        earlier = read_json(work / _FLAGS) if (work / _FLAGS).exists() else {}
        work.settings, work.cache = outer.settings, outer.cache
        apply_settings(work, settings, earlier)
        work.note_given(settings)
        values, inputs = plain_values(*work.settings.groups()), work.settings.inputs
        if inputs.examples and not inputs.examples.is_file():
            raise InputError(inputs.examples, "no such file")
        outers = plain_values(*outer.settings.groups())
        # Naming one engine clears the settings of the others, and that must be remembered too.
        flags = {*earlier, *settings, *(n for n in values if outers[n] and not values[n])}
        flags -= {name for name in SAMPLE_SETTINGS if name not in {*earlier, *settings}}
        write_json(work / _FLAGS, {name: values[name] for name in flags - {*vars(Reading())}})
        # The given examples are evaluated. Those of the corpus are still extracted, for training.
        work.settings = work.settings.changed(
            {"corpus": inputs.corpus or inputs.examples, "examples": None}
        )
        run_stages(work, _stages(work, outer, inputs.examples), targets, threads, donor=outer)
    return work


def _stages(work: WorkDir, outer: WorkDir, examples: Path | None) -> dict[str, Stage]:
    s, plan = work.settings, stages(work)
    fitting = plan["stand_ins"]
    return {
        **plan,
        "split": Stage(
            functools.partial(steps.split, examples),
            [files.EVALUATED, files.EXTRAS, files.WITHHELD],
            ["tokenize", "extract", *([] if examples else ["classes"])],
            [examples],
            {
                "extras": s.evaluation.extra_examples,
                **reading(work, examples),
                **plain_values(s.run),
            },
            revision=2,
        ),
        "train_mt": dataclasses.replace(
            plan["train_mt"], step=steps.train_mt, sources=["split"], files=[]
        ),
        "translate": labelling(work, Stage(steps.translate, [files.TRANSLATIONS], ["split"])),
        "embed": embedding_stage(work),
        "predict": prediction_stage(work),
        "stand_ins": dataclasses.replace(
            fitting,
            step=functools.partial(steps.stand_ins, outer),
            sources=[*fitting.sources, "split"],
            files=[*fitting.files, outer / STAND_INS if (outer / STAND_INS).exists() else None],
        ),
        "compare": Stage(
            steps.compare,
            [files.CONDITIONS],
            ["predict"],
            values=plain_values(s.translating),
            revision=3,
        ),
        "report": Stage(steps.report, [files.REPORT, files.PAGE, files.CHART], ["compare"]),
    }
