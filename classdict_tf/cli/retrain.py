"""`classdict retrain`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.settings import Network, Training
from classdict_tf.workflow import workdir


def define_flags(name: str, values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    text = "Japanese text to classify the names by, in place of the earlier one."
    flags.DEFINE_string("text", None, text, values)
    options.define_encoding(values, "text")
    options.define_settings(values, Network, Training)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.retraining import retrain

    work = retrain(values.work_dir, **options.given_settings(values))
    write_lines([str(work / workdir.DICTIONARY)])
