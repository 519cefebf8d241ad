"""`classdict ribes`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.settings import Ribes


def define_flags(name: str, values: flags.FlagValues) -> None:
    text = "A file of tokenised references, one a line. Repeat the flag to give several files."
    flags.DEFINE_multi_string("reference", None, text, values, required=True)
    text = "The file of tokenised translations to score, one a line."
    flags.DEFINE_string("hypothesis", None, text, values, required=True)
    flags.DEFINE_bool("per_sentence", False, "Prints each line's score, not the mean.", values)
    options.define_settings(values, Ribes)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.scoring import ribes

    scores = ribes(values.reference, values.hypothesis, **options.given_settings(values, Ribes))
    shown = scores.per_sentence if values.per_sentence else [scores.mean]
    write_lines(f"{score:.6f}" for score in shown)
