"""`classdict translate`."""

import logging

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.streams import input_batches, write_lines
from classdict_tf.settings import Moses, Search

_log = logging.getLogger(__name__)


def define_flags(values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    text = "The dictionary to use; empty for none. Default: the work directory's."
    flags.DEFINE_string("dictionary", None, text, values)
    options.define_threads(values)
    options.define_settings(values, Search, Moses)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.pipeline.translating import open_translator
    from classdict_tf.translation.substitution import Method

    dictionary = values.dictionary or values.dictionary is None
    settings, done = options.given_settings(values), 0
    with open_translator(values.work_dir, dictionary, values.threads, **settings) as translator:
        for batch in input_batches():
            results = list(translator.translate(batch))
            write_lines(result.text for result in results)
            for number, result in enumerate(results, done + 1):
                for entry, method in result.names:
                    if method is Method.APPENDED:
                        _log.warning(
                            "line %d: the engine lost %s, so it is appended", number, entry.en
                        )
            done += len(batch)
