"""`classdict evaluate`."""

from pathlib import Path

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.settings.commands import GROUPS


def define_flags(name: str, values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    options.define_threads(values)
    options.define_settings(values, *GROUPS["Evaluation"])


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.evaluating import evaluate
    from classdict_tf.evaluation.rendering import table
    from classdict_tf.workflow.stages.evaluation_files import PAGE

    report = evaluate(values.work_dir, values.threads, **options.given_settings(values))
    write_lines([*table(report), str(Path(values.work_dir, PAGE))])
