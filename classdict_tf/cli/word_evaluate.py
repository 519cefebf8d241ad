"""`classdict word_evaluate`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines


def define_flags(name: str, values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    text = (
        "A table of test items with the columns headword, ja and translation, and optionally start "
        "and end. Separate several correct translations with |."
    )
    flags.DEFINE_string("test", None, text, values, required=True)
    options.define_encoding(values, "test")


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.word_translation.evaluation import word_evaluate

    write_lines(word_evaluate(values.work_dir, values.test, values.encoding).lines())
