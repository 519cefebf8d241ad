"""`classdict check`."""

from pathlib import Path

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.streams import write_lines
from classdict_tf.errors import ClassdictError


def define_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_string("text", None, "Japanese lines of your own traffic.", values, required=True)
    flags.DEFINE_string("reference", "", "Their English, line for line, to score with.", values)
    text = "Exit with status 1 if a larger share of the lines with a name or protected span fails."
    flags.DEFINE_float("max_failures", 1.0, text, 0, 1, values)
    options.define_translation(values)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.evaluation.rendering import check_lines
    from classdict_tf.pipeline.checking import CHECK_PAGE, check

    settings = options.given_settings(values)
    report = check(
        values.work_dir,
        settings.pop("text"),
        values.reference,
        options.chosen_dictionary(values),
        values.threads,
        **settings,
    )
    write_lines([*check_lines(report), str(Path(values.work_dir, CHECK_PAGE))])
    if (share := report["failure_share"]) > values.max_failures:
        raise ClassdictError(
            f"{share:.1%} of lines failed, over --max_failures={values.max_failures}"
        )
