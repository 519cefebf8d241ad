"""`classdict extract`, `train_mt`, `stand_ins`, `label`, `embed`, `train` and `export`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.settings import ALL_GROUPS, Evaluation


def define_flags(values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    options.define_threads(values)
    options.define_settings(values, *(group for group in ALL_GROUPS if group is not Evaluation))


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.pipeline.running import run
    from classdict_tf.pipeline.stages import stages

    work = run(values.work_dir, [name], values.threads, **options.given_settings(values))
    write_lines(str(work / artefact) for artefact in stages(work)[name].artefacts)
