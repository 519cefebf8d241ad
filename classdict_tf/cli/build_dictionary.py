"""`classdict build_dictionary`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.streams import write_lines
from classdict_tf.settings import Connection


def define_flags(values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    for name, text in {
        "names": "Names to classify: ja, en. Default: the work directory's.",
        "text": "Japanese lines that hold the names. Default: the work directory's.",
        "output": "The dictionary to write or update, TSV or CSV. Default: the work directory's.",
    }.items():
        flags.DEFINE_string(name, None, text, values)
    options.define_settings(values, Connection)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.pipeline.dictionaries import build_dictionary

    paths = values.work_dir, values.names, values.output, values.text
    write_lines([str(build_dictionary(*paths, options.group_of(values, Connection)))])
