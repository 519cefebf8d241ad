"""`classdict evaluate`."""

from pathlib import Path

from absl import flags

from classdict_tf.cli import options, stage
from classdict_tf.cli.output import write_lines
from classdict_tf.settings import Evaluation


def define_flags(values: flags.FlagValues) -> None:
    stage.define_flags(values)
    options.define_settings(values, Evaluation)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.evaluation.rendering import table
    from classdict_tf.pipeline.evaluating import evaluate
    from classdict_tf.pipeline.evaluation_files import PAGE

    report = evaluate(values.work_dir, values.threads, **options.given_settings(values))
    write_lines([*table(report), str(Path(values.work_dir, PAGE))])
