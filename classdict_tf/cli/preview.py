"""`classdict preview`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines


def define_flags(name: str, values: flags.FlagValues) -> None:
    text = "The Japanese name, as it is written in the dictionary."
    flags.DEFINE_string("name", None, text, values, required=True)
    text = "Japanese text to take sentences from. By default, the text given to `run` is used."
    flags.DEFINE_string("text", None, text, values)
    options.define_translation(values)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.previewing import preview

    dictionary, settings = values.dictionary or True, options.given_settings(values)
    for shown in preview(values.work_dir, values.name, dictionary, values.threads, **settings):
        width = max(map(len, shown.translations), default=0)
        lines = (f"  {key:<{width}}  {text}" for key, text in shown.translations.items())
        write_lines([shown.sentence, *lines])
