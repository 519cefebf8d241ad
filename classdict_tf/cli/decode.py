"""`classdict decode`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.cli.streams import input_batches
from classdict_tf.settings import Search


def define_flags(name: str, values: flags.FlagValues) -> None:
    text = "The moses.ini of the phrase-based model to decode with."
    flags.DEFINE_string("moses_ini", None, text, values, required=True)
    flags.DEFINE_bool("scores", False, "Adds a column with the model score.", values)
    text = "Adds a column with the word alignment, as source-target pairs such as 0-1 4-2."
    flags.DEFINE_bool("alignments", False, text, values)
    options.define_threads(values)
    options.define_settings(values, Search)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.decoding import decode_lines, load_decoder
    from classdict_tf.engines.phrase_based.decoder import Hypothesis

    def line_of(hypothesis: Hypothesis) -> str:
        fields = [" ".join(hypothesis.words)]
        if values.scores:
            fields.append(f"{hypothesis.score:.6f}")
        if values.alignments:
            fields.append(" ".join(f"{source}-{target}" for source, target in hypothesis.links()))
        return "\t".join(fields)

    decoder = load_decoder(values.moses_ini, Search(**options.given_settings(values, Search)))
    for batch in input_batches():
        write_lines(map(line_of, decode_lines(decoder, batch, values.threads)))
