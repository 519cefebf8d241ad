"""`classdict ribes`."""

from pathlib import Path
from statistics import fmean

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.streams import write_lines
from classdict_tf.metrics.ribes import file_ribes
from classdict_tf.settings import Ribes, Settings


def define_flags(values: flags.FlagValues) -> None:
    text = "Tokenised references, a line each. Repeat the flag for several."
    flags.DEFINE_multi_string("reference", None, text, values, required=True)
    flags.DEFINE_string("hypothesis", None, "Tokenised translations.", values, required=True)
    flags.DEFINE_bool("per_sentence", False, "Print a score for each line, not the mean.", values)
    options.define_settings(values, Ribes)


def main(name: str, values: flags.FlagValues) -> None:
    settings = Settings().changed(options.given_settings(values)).ribes
    scores = file_ribes(list(map(Path, values.reference)), Path(values.hypothesis), settings)
    write_lines(f"{score:.6f}" for score in (scores if values.per_sentence else [fmean(scores)]))
