"""`classdict serve`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.settings import Hosting


def define_flags(name: str, values: flags.FlagValues) -> None:
    text = "The folder of numbered model versions, such as serving/ in a work directory."
    flags.DEFINE_string("model_base_path", None, text, values, required=True)
    options.define_settings(values, Hosting)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.model_server import serve

    settings = options.given_settings(values, Hosting)
    serve(values.model_base_path, lambda address: write_lines([address]), **settings)
