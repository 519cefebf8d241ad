"""`classdict predict`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.streams import input_batches, write_lines
from classdict_tf.errors import InputError
from classdict_tf.settings import Connection


def define_flags(values: flags.FlagValues) -> None:
    options.define_settings(values, Connection)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.classifier.contexts import Context
    from classdict_tf.serving.client import Client
    from classdict_tf.text.matching import locate

    def context_of(number: int, line: str) -> Context:
        sentence, ja, en, *_ = [*line.split("\t"), "", ""]
        if span := locate(ja, sentence):
            return Context.of(sentence, span, en)
        cause = "needs a sentence, a tab and a name that is in it; then maybe a tab and its English"
        raise InputError("stdin", cause, number)

    done = 0
    with Client(options.group_of(values, Connection)) as client:
        for batch in input_batches():
            contexts = [
                context_of(n, line) for n, line in enumerate(batch, done + 1) if line.strip()
            ]
            answers = (f"{p.word_class}\t{p.confidence:.3f}" for p in client.classify(contexts))
            write_lines(next(answers) if line.strip() else "" for line in batch)
            done += len(batch)
