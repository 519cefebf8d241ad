"""`classdict retrain`."""

from absl import flags

from classdict_tf import workdir
from classdict_tf.cli import options
from classdict_tf.cli.streams import write_lines
from classdict_tf.settings import Network, Objective, Training


def define_flags(values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    text = "Japanese lines to learn from and to classify by. Default: the work directory's."
    flags.DEFINE_string("text", None, text, values)
    flags.DEFINE_string("encoding", "", "Of --text, such as cp932. Default: detected.", values)
    options.define_settings(values, Network, Objective, Training)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.pipeline.retraining import retrain

    work = retrain(values.work_dir, **options.given_settings(values))
    write_lines([str(work / workdir.DICTIONARY)])
