"""`classdict extract`, `train_mt`, `stand_ins`, `label`, `embed`, `train` and `export`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.settings.commands import STAGE_GROUPS


def define_flags(name: str, values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    options.define_threads(values)
    options.define_settings(values, *STAGE_GROUPS[name])


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.running import run
    from classdict_tf.workflow.stages.graph import stages

    work = run(values.work_dir, [name], values.threads, **options.given_settings(values))
    write_lines(str(work / artefact) for artefact in stages(work)[name].artefacts)
