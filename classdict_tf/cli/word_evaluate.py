"""`classdict word_evaluate`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.streams import write_lines


def define_flags(values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    text = "Test items: headword, ja, translation (several: a|b); optional start, end."
    flags.DEFINE_string("test", None, text, values, required=True)
    flags.DEFINE_string("encoding", "", "Its encoding, such as cp932. Default: detected.", values)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.word_translation.evaluation import word_evaluate

    write_lines(word_evaluate(values.work_dir, values.test, values.encoding).lines())
