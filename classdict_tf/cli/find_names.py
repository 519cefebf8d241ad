"""`classdict find_names`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.settings import Connection


def define_flags(name: str, values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    text = "The Japanese text to search. By default, the text that was given to `run` is used."
    flags.DEFINE_string("text", "", text, values)
    text = "The .tsv or .csv file to write the names to."
    flags.DEFINE_string("output", None, text, values, required=True)
    text = (
        "Names in this dictionary are left out. By default, it is the work directory's. An empty "
        "value leaves out none."
    )
    flags.DEFINE_string("dictionary", None, text, values)
    text = "A name is listed only if it occurs in at least this many lines."
    flags.DEFINE_integer("min_count", 1, text, lower_bound=1, flag_values=values)
    options.define_encoding(values, "text")
    options.define_settings(values, Connection)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.discovering import find_names

    find_names(
        values.work_dir,
        values.text,
        values.output,
        options.chosen_dictionary(values),
        min_count=values.min_count,
        encoding=values.encoding,
        connection=Connection(**options.given_settings(values, Connection)),
    )
    write_lines([values.output])
