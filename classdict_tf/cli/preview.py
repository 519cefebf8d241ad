"""`classdict preview`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.streams import write_lines


def define_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_string("name", None, "The entry's Japanese.", values, required=True)
    flags.DEFINE_string(
        "text", None, "Japanese lines that hold it. Default: the work directory's.", values
    )
    options.define_translation(values)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.pipeline.previewing import preview

    settings = options.given_settings(values)
    for shown in preview(values.work_dir, values.name, values.dictionary or True, **settings):
        width = max(map(len, shown.translations), default=0)
        lines = (f"  {key:<{width}}  {text}" for key, text in shown.translations.items())
        write_lines([shown.sentence, *lines])
