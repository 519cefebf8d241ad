"""`classdict translate`."""

import json
import logging
from collections import Counter

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.cli.streams import lenient_batches
from classdict_tf.errors import ClassdictError
from classdict_tf.runtime.parallel import chunks

_LINES_AT_ONCE = 64  # Output is flushed in groups of lines, which saves system calls.
# JSON allows these characters unescaped, but some readers of JSON lines break a line at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
_log = logging.getLogger(__name__)


def define_flags(name: str, values: flags.FlagValues) -> None:
    options.define_translation(values)
    text = (
        "Writes JSON for each line, which says what entries were applied or passed over, and why."
    )
    flags.DEFINE_bool("explain", False, text, values)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.translating import open_translator
    from classdict_tf.translation.results import Method, Result

    dictionary, settings = options.chosen_dictionary(values), options.given_settings(values)
    methods: Counter[Method] = Counter()
    done = failed = 0

    def output(line: str, result: Result) -> str:
        nonlocal done, failed
        done += 1
        if result.error:
            failed += 1
            _log.error("line %d: %s", done, result.error)
        elif result.names or result.protected:
            methods.update(name.method for name in result.names)
            for english in result.lost:
                _log.warning("line %d: the engine lost %s, so its place is unsure", done, english)
        if values.explain:
            return json.dumps(result.explained(line), ensure_ascii=False).translate(_LINE_BREAKS)
        return result.text

    with open_translator(values.work_dir, dictionary, values.threads, **settings) as translator:
        for batch in lenient_batches(values.encoding):
            for lines in chunks(map(output, batch, translator.translate(batch)), _LINES_AT_ONCE):
                write_lines(lines)
    if methods:
        rates = (f"{m} {methods[m] / methods.total():.1%}" for m in Method if methods[m])
        _log.info("%d lines, %d names: %s", done, methods.total(), ", ".join(rates))
    if failed:
        raise ClassdictError(f"{failed} of {done} lines could not be translated")
