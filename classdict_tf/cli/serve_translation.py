"""`classdict serve_translation`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.settings import Service


def define_flags(name: str, values: flags.FlagValues) -> None:
    options.define_settings(values, Service)
    options.define_translation(values)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.translation_service import serve_translation

    serve_translation(
        values.work_dir,
        Service(**options.given_settings(values, Service)),
        lambda address: write_lines([address]),
        options.chosen_dictionary(values),
        values.threads,
        **options.given_settings(values),
    )
