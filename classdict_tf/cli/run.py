"""`classdict run`."""

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.settings.commands import GROUPS
from classdict_tf.workflow import workdir

_RESULTS = {
    "Dictionary": workdir.DICTIONARY,
    "SavedModel": workdir.SERVING,
    "Labels (TFDS)": workdir.LABELS,
    "TensorBoard": workdir.LOGS,
}


def define_flags(name: str, values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    options.define_threads(values)
    options.define_settings(values, *GROUPS["Run"])


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.running import run
    from classdict_tf.api.translating import demonstrate
    from classdict_tf.workflow.sample import is_demonstration

    work = run(values.work_dir, threads=values.threads, **options.given_settings(values))
    if is_demonstration(work):
        write_lines(["", "Names that the engine has never seen, without and with the dictionary:"])
        for source, without, with_dictionary in demonstrate(work.root):
            write_lines(
                ["", f"  {source}", f"  without: {without}", f"  with:    {with_dictionary}"]
            )
    write_lines(
        ["", *(f"{label + ':':<15}{work / artefact}" for label, artefact in _RESULTS.items())]
    )
