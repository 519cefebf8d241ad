"""`classdict translate`."""

import itertools
import logging
from collections import Counter
from typing import TYPE_CHECKING

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import json_line, write_lines
from classdict_tf.cli.streams import lenient_batches
from classdict_tf.errors import ClassdictError
from classdict_tf.runtime.parallel import chunks

if TYPE_CHECKING:
    from classdict_tf.translation.results import Method, Result

_LINES_AT_ONCE = 64  # Output is flushed in groups of lines, which saves system calls.
_log = logging.getLogger(__name__)


def define_flags(name: str, values: flags.FlagValues) -> None:
    options.define_translation(values)
    text = (
        "Writes JSON for each line, which says what entries were applied or passed over, and why."
    )
    flags.DEFINE_bool("explain", False, text, values)
    text = (
        "A file to translate in place of standard input: SRT, WebVTT, ASS, HTML, XLIFF, PO, JSON "
        "or plain text, by its ending."
    )
    flags.DEFINE_string("input", None, text, values)
    flags.DEFINE_string("output", None, "Where the translation of --input is written.", values)


def main(name: str, values: flags.FlagValues) -> None:
    if values.input is None and values.output is None:
        _translate_lines(values)
    elif values.input and values.output:
        _translate_file(values)
    else:
        raise flags.Error("--input and --output go together; without them, lines go through a pipe")


class _Tally:
    """Reports each result's error or problems as it comes, and the totals at the end."""

    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._methods: Counter[Method] = Counter()
        self.done = self._failed = self._doubtful = 0

    def add(self, place: str, result: "Result") -> None:
        self.done += 1
        if result.error:
            self._failed += 1
            _log.error("%s: %s", place, result.error)
        elif result.names or result.protected or result.faults:
            self._methods.update(name.method for name in result.names)
            for problem in result.problems:
                _log.warning("%s: %s", place, problem)
            if result.problems:
                self._doubtful += 1

    def finish(self, consequence: str = "") -> None:
        if names := self._methods.total():
            rates = (f"{method} {n / names:.1%}" for method, n in self._methods.most_common())
            _log.info("%d %s, %d names: %s", self.done, self._unit, names, ", ".join(rates))
        if self._doubtful:
            count = f"{self._doubtful} of {self.done} {self._unit}"
            _log.warning("%s lost or changed a name, a number or a code; see above", count)
        if self._failed:
            count = f"{self._failed} of {self.done} {self._unit}"
            raise ClassdictError(f"{count} could not be translated{consequence}")


def _translate_lines(values: flags.FlagValues) -> None:
    from classdict_tf.api.translating import open_translator

    dictionary, settings = options.chosen_dictionary(values), options.given_settings(values)
    tally = _Tally("lines")

    def output(line: str, result: "Result") -> str:
        tally.add(f"line {tally.done + 1}", result)
        return json_line(result.explained(line)) if values.explain else result.text

    with open_translator(values.work_dir, dictionary, values.threads, **settings) as translator:
        batches = lenient_batches(values.encoding, only_lines=True)
        for results in translator.translate_batches(batches):
            for lines in chunks(itertools.starmap(output, results), _LINES_AT_ONCE):
                write_lines(lines)
    tally.finish()


def _translate_file(values: flags.FlagValues) -> None:
    from classdict_tf.api.documents import translate_file

    dictionary, settings = options.chosen_dictionary(values), options.given_settings(values)
    segments = translate_file(
        values.work_dir, values.input, values.output, dictionary, values.threads, **settings
    )
    tally = _Tally("segments")
    for id, source, result in segments:
        tally.add(f"{values.input}, {id}", result)
        if values.explain:
            write_lines([json_line({"id": id, **result.explained(source)})])
    if not segments:
        _log.warning("%s has no Japanese that needs a translation", values.input)
    tally.finish(f"; {values.output} has them as they were")
