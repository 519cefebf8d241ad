"""`classdict decode`."""

from pathlib import Path

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.streams import input_batches, write_lines
from classdict_tf.settings import Search, Settings


def define_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_string("moses_ini", None, "The model.", values, required=True)
    flags.DEFINE_bool("scores", False, "Add a tab and the model score.", values)
    flags.DEFINE_bool("alignments", False, "Add a tab and the word alignment: 0-1 4-2.", values)
    options.define_threads(values)
    options.define_settings(values, Search)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.engines.phrase_based.decoder import Decoder, Hypothesis
    from classdict_tf.engines.phrase_based.loading import load_model

    def line_of(hypothesis: Hypothesis) -> str:
        fields = [" ".join(hypothesis.words)]
        if values.scores:
            fields.append(f"{hypothesis.score:.6f}")
        if values.alignments:
            fields.append(" ".join(f"{source}-{target}" for source, target in hypothesis.links()))
        return "\t".join(fields)

    search = Settings().changed(options.given_settings(values)).search
    decoder = Decoder(load_model(Path(values.moses_ini)), search)
    for batch in input_batches():
        # As in Moses, only ASCII spaces part tokens: U+3000 can be one.
        sentences = ([token.decode() for token in line.encode().split()] for line in batch)
        write_lines(map(line_of, decoder.decode_all(sentences, values.threads)))
