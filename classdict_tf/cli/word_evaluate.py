"""`classdict word_evaluate`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.cli.word_translate import define_ask_engine


def define_flags(name: str, values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    text = (
        "A table of test items with the columns headword, ja and translation, and optionally start "
        "and end. Separate several correct translations with |."
    )
    flags.DEFINE_string("test", None, text, values, required=True)
    options.define_encoding(values, "test")
    define_ask_engine(values)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.word_training import word_evaluate

    report = word_evaluate(
        values.work_dir, values.test, values.encoding, ask_engine=values.ask_engine
    )
    write_lines(report.lines())
