"""`classdict repair`."""

import logging
from collections import Counter

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import json_line, write_lines
from classdict_tf.settings import Naming

_log = logging.getLogger(__name__)


def define_flags(name: str, values: flags.FlagValues) -> None:
    flags.DEFINE_string("text", None, "The file of Japanese lines.", values)
    text = "Their English, line for line, from any system."
    flags.DEFINE_string("translation", None, text, values)
    text = "A list of names with their English, or a dictionary. It needs no classes."
    flags.DEFINE_string("dictionary", None, text, values)
    for flag, side in (("ja_column", "Japanese"), ("en_column", "English")):
        flags.DEFINE_string(flag, "", f"The list's column of {side}, by header or number.", values)
    text = "A work directory, whose dictionary is used if there is no --dictionary."
    flags.DEFINE_string("work_dir", None, text, values)
    text = "Writes JSON for each line, which says what became of each name."
    flags.DEFINE_bool("explain", False, text, values)
    text = "An XLIFF, PO or TMX file whose targets are mended, in place of the two files of lines."
    flags.DEFINE_string("input", None, text, values)
    flags.DEFINE_string("output", None, "Where the mended copy of --input is written.", values)
    options.define_encoding(values, "text or --input")
    text = "A regular expression for codes of your own, which are checked and left alone."
    flags.DEFINE_multi_string("protect", [], text, values)
    options.define_settings(values, Naming)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.repairing import repair

    given = {name for name in ("text", "translation", "input", "output") if values[name].value}
    if given not in ({"text", "translation"}, {"input", "output"}):
        raise flags.Error("give either --text and --translation, or --input and --output")
    lines = repair(
        values.text,
        values.translation,
        values.dictionary,
        values.work_dir,
        input=values.input,
        output=values.output,
        encoding=values.encoding,
        ja_column=values.ja_column,
        en_column=values.en_column,
        protect=values.protect,
        **options.given_settings(values, Naming),
    )
    if values.explain:
        write_lines(json_line(line.explained()) for line in lines)
    elif not values.output:
        write_lines(line.text for line in lines)
    for line in lines:
        if line.problems:
            _log.warning("%s: %s", line.id, "; ".join(line.problems))
    outcomes = Counter(name.outcome for line in lines for name in line.names)
    counts = "".join(f", {count} {outcome}" for outcome, count in outcomes.most_common())
    _log.info("%d lines, %d names%s", len(lines), outcomes.total(), counts)
