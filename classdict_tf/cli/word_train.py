"""`classdict word_train`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.settings.words import WordInputs, WordSettings


def define_flags(name: str, values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    options.define_settings(values, WordInputs, WordSettings)
    options.define_threads(values)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.word_training import word_train
    from classdict_tf.word_translation.evaluation import training_lines

    settings = options.given_settings(values, WordInputs, WordSettings)
    write_lines(training_lines(word_train(values.work_dir, threads=values.threads, **settings)))
