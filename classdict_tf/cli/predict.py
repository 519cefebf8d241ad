"""`classdict predict`."""

import logging

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.cli.streams import lenient_batches
from classdict_tf.errors import ClassdictError
from classdict_tf.settings import Connection

_log = logging.getLogger(__name__)


def define_flags(name: str, values: flags.FlagValues) -> None:
    options.define_settings(values, Connection)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.model_server import context_of
    from classdict_tf.serving.client import Client

    done = failed = 0
    with Client(Connection(**options.given_settings(values, Connection))) as client:
        for batch in lenient_batches():
            contexts = {}
            for index, line in enumerate(batch):
                try:
                    if line.strip():
                        contexts[index] = context_of(line.split("\t"))
                except ClassdictError as error:
                    failed += 1
                    _log.error("line %d: %s", done + index + 1, error)
            predictions = zip(contexts, client.classify(list(contexts.values())), strict=True)
            answers = {index: f"{p.word_class}\t{p.confidence:.3f}" for index, p in predictions}
            write_lines(answers.get(index, "") for index in range(len(batch)))
            done += len(batch)
    if failed:
        raise ClassdictError(f"{failed} of {done} lines could not be classified")
