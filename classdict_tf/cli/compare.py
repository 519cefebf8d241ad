"""`classdict compare`."""

import logging

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.cli.streams import input_batches

_log = logging.getLogger(__name__)


def define_flags(name: str, values: flags.FlagValues) -> None:
    text = "The earlier dictionary to compare with. By default, no dictionary is used."
    flags.DEFINE_string("old", "", text, values)
    options.define_translation(values)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.translating import open_translator, read_dictionary
    from classdict_tf.workflow.workdir import WorkDir

    done = changed = 0
    new, settings = options.chosen_dictionary(values), options.given_settings(values)
    with open_translator(values.work_dir, new, values.threads, **settings) as translator:
        old = read_dictionary(WorkDir(values.work_dir), values.old or False)
        for batch in input_batches(values.encoding):
            for index, before, after in translator.changes(batch, old):
                write_lines(
                    [f"{done + index + 1}: {batch[index]}", f"- {before.text}", f"+ {after.text}"]
                )
                changed += 1
            done += len(batch)
    _log.info("%d of %d lines change", changed, done)
