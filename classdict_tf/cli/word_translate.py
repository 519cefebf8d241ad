"""`classdict word_translate`."""

import logging

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.streams import input_batches, write_lines
from classdict_tf.errors import ClassdictError

_log = logging.getLogger(__name__)


def define_flags(values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    text = (
        "The word to translate in every line of stdin. Without it, a line is a headword, a tab and "
        "a sentence. Either may go on with the word's start and end, after tabs."
    )
    flags.DEFINE_string("headword", "", text, values)
    text = "Leave the English empty where the word probably has none of its known translations."
    flags.DEFINE_bool("abstain", False, text, values)
    flags.DEFINE_string("encoding", "", "Encoding of stdin, if it is not UTF-8.", values)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.word_translation.lines import LineTranslator
    from classdict_tf.word_translation.storage import open_word_translator

    model = open_word_translator(values.work_dir)
    translator = LineTranslator(model, values.headword, values.abstain)
    done = failed = 0
    for batch in input_batches(values.encoding):
        results = translator.translate(batch)
        write_lines("" if isinstance(result, ClassdictError) else result for result in results)
        for number, result in enumerate(results, done + 1):
            if isinstance(result, ClassdictError):
                _log.warning("line %d: %s", number, result)
                failed += 1
        done += len(batch)
    if failed:
        raise ClassdictError(f"{failed} of {done} lines got no answer")
