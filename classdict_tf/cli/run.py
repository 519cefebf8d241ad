"""`classdict run`."""

from absl import flags

from classdict_tf import workdir
from classdict_tf.cli import options, stage
from classdict_tf.cli.output import write_lines

define_flags = stage.define_flags
_RESULTS = {
    "Dictionary": workdir.DICTIONARY,
    "SavedModel": workdir.SERVING,
    "Labels (TFDS)": workdir.LABELS,
    "TensorBoard": workdir.LOGS,
}


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.pipeline.running import run
    from classdict_tf.pipeline.sample import SAMPLE_SETTINGS
    from classdict_tf.pipeline.translating import demonstrate

    work = run(values.work_dir, threads=values.threads, **options.given_settings(values))
    if work.settings.inputs.names == SAMPLE_SETTINGS["names"]:
        write_lines(["", "Names that the engine has never seen, without and with the dictionary:"])
        for source, without, with_dictionary in demonstrate(work.root):
            write_lines(
                ["", f"  {source}", f"  without: {without}", f"  with:    {with_dictionary}"]
            )
    write_lines(
        ["", *(f"{label + ':':<15}{work / artefact}" for label, artefact in _RESULTS.items())]
    )
