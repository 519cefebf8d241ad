"""`classdict find_names`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.streams import write_lines
from classdict_tf.settings import Connection


def define_flags(values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    flags.DEFINE_string("text", "", "Japanese lines. Default: the work directory's.", values)
    text = "The table of names to write, .tsv or .csv."
    flags.DEFINE_string("output", None, text, values, required=True)
    text = "Its names are left out; empty for none. Default: the work directory's."
    flags.DEFINE_string("dictionary", None, text, values)
    text = "Leave out a name that fewer lines hold."
    flags.DEFINE_integer("min_count", 1, text, 1, flag_values=values)
    flags.DEFINE_string("encoding", "", "Of --text, such as cp932. Default: detected.", values)
    options.define_settings(values, Connection)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.pipeline.discovering import find_names

    find_names(
        *(values.work_dir, values.text, values.output, options.chosen_dictionary(values)),
        min_count=values.min_count,
        encoding=values.encoding,
        connection=options.group_of(values, Connection),
    )
    write_lines([values.output])
