"""`classdict check`."""

from pathlib import Path

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.errors import ClassdictError


def define_flags(name: str, values: flags.FlagValues) -> None:
    text = "A sample of the Japanese text that you translate, one message a line."
    flags.DEFINE_string("text", None, text, values, required=True)
    text = "English translations of --text, line for line. With them, the report has scores too."
    flags.DEFINE_string("reference", "", text, values)
    text = (
        "The command exits with status 1 if more than this share of the lines with a name or a "
        "protected span (such as a price or a URL) fails."
    )
    flags.DEFINE_float("max_failures", 1.0, text, lower_bound=0, upper_bound=1, flag_values=values)
    options.define_translation(values)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.checking import CHECK_PAGE, check
    from classdict_tf.evaluation.check_report import check_lines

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
