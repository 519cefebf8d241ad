"""`classdict repair`."""

import json
import logging
from collections import Counter

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines

# JSON allows these characters unescaped, but some readers of JSON lines break a line at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
_log = logging.getLogger(__name__)


def define_flags(name: str, values: flags.FlagValues) -> None:
    flags.DEFINE_string("text", None, "The file of Japanese lines.", values, required=True)
    text = "Their English, line for line, from any system."
    flags.DEFINE_string("translation", None, text, values, required=True)
    text = "A list of names with their English, or a dictionary. It needs no classes."
    flags.DEFINE_string("dictionary", None, text, values)
    text = "A work directory, whose dictionary is used if there is no --dictionary."
    flags.DEFINE_string("work_dir", None, text, values)
    text = "Writes JSON for each line, which says what became of each name."
    flags.DEFINE_bool("explain", False, text, values)
    options.define_encoding(values, "text")


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.repairing import repair

    lines = repair(
        values.text, values.translation, values.dictionary, values.work_dir, values.encoding
    )
    if values.explain:
        explained = (json.dumps(line.explained(), ensure_ascii=False) for line in lines)
        write_lines(line.translate(_LINE_BREAKS) for line in explained)
    else:
        write_lines(line.text for line in lines)
    for number, line in enumerate(lines, 1):
        if line.problems:
            _log.warning("line %d: %s", number, "; ".join(line.problems))
    outcomes = Counter(name.outcome for line in lines for name in line.names)
    counts = "".join(f", {count} {outcome}" for outcome, count in outcomes.most_common())
    _log.info("%d lines, %d names%s", len(lines), outcomes.total(), counts)
