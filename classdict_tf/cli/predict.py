"""`classdict predict`."""

import logging
import re

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.streams import lenient_batches, write_lines
from classdict_tf.errors import ClassdictError
from classdict_tf.settings import Connection

_SURROGATE = re.compile("[\ud800-\udfff]")  # What an undecodable byte becomes.
_log = logging.getLogger(__name__)


def define_flags(values: flags.FlagValues) -> None:
    options.define_settings(values, Connection)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.classifier.contexts import Context
    from classdict_tf.serving.client import Client
    from classdict_tf.text.japanese import MAX_CHARACTERS
    from classdict_tf.text.matching import locate

    def context_of(line: str) -> Context:
        if _SURROGATE.search(line):
            raise ClassdictError("is not valid UTF-8")
        if len(line) > MAX_CHARACTERS:
            raise ClassdictError(f"has more than {MAX_CHARACTERS:,} characters")
        sentence, ja, en, *_ = [*line.split("\t"), "", ""]
        if span := locate(ja, sentence):
            return Context.of(sentence, span, en)
        raise ClassdictError(
            "needs a sentence, a tab and a name that is in it; then maybe a tab and its English"
        )

    done = failed = 0
    with Client(options.group_of(values, Connection)) as client:
        for batch in lenient_batches():
            contexts = {}
            for index, line in enumerate(batch):
                try:
                    if line.strip():
                        contexts[index] = context_of(line)
                except ClassdictError as error:
                    failed += 1
                    _log.error("line %d: %s", done + index + 1, error)
            predictions = zip(contexts, client.classify(list(contexts.values())), strict=True)
            answers = {index: f"{p.word_class}\t{p.confidence:.3f}" for index, p in predictions}
            write_lines(answers.get(index, "") for index in range(len(batch)))
            done += len(batch)
    if failed:
        raise ClassdictError(f"{failed} of {done} lines could not be classified")
