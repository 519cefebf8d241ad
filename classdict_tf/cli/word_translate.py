"""`classdict word_translate`."""

import logging

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.cli.streams import input_batches
from classdict_tf.errors import ClassdictError

_log = logging.getLogger(__name__)


def define_flags(name: str, values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    text = (
        "The word to translate in every line. Without this flag, each line must be a headword, a "
        "tab and a sentence. Two more columns may give the word's start and end, in characters."
    )
    flags.DEFINE_string("headword", "", text, values)
    text = "Leaves the English empty where none of the word's known translations is likely."
    flags.DEFINE_bool("abstain", False, text, values)
    text = "The encoding of standard input, if it is not UTF-8."
    flags.DEFINE_string("encoding", "", text, values)
    define_ask_engine(values)


def define_ask_engine(values: flags.FlagValues) -> None:
    text = "Takes the translation of the engine that word_train measured as evidence."
    flags.DEFINE_bool("ask_engine", True, text, values)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.word_training import measured_engine
    from classdict_tf.cli.word_lines import LineTranslator
    from classdict_tf.word_translation.storage import open_word_translator

    model = open_word_translator(values.work_dir)
    done = failed = 0
    with measured_engine(values.work_dir, model, None, values.ask_engine) as engine:
        translator = LineTranslator(model, values.headword, values.abstain, engine)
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
