"""`classdict translate`."""

import json
import logging
from collections import Counter
from typing import TYPE_CHECKING

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.streams import input_batches, write_lines

if TYPE_CHECKING:
    from classdict_tf.translation.substitution import Result

_log = logging.getLogger(__name__)


def define_flags(values: flags.FlagValues) -> None:
    options.define_translation(values)
    flags.DEFINE_bool(
        "explain", False, "Write JSON lines, with the entries applied and how.", values
    )


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.pipeline.translating import open_translator
    from classdict_tf.translation.substitution import Method

    dictionary, settings = options.chosen_dictionary(values), options.given_settings(values)
    methods: Counter[Method] = Counter()
    done = 0
    with open_translator(values.work_dir, dictionary, values.threads, **settings) as translator:
        for batch in input_batches(values.encoding):
            for line, result in zip(batch, translator.translate(batch), strict=True):
                write_lines([_explanation(line, result) if values.explain else result.text])
                done += 1
                for entry, method, _ in result.names:
                    methods[method] += 1
                    if method is Method.APPENDED:
                        _log.warning(
                            "line %d: the engine lost %s, so it is appended", done, entry.en
                        )
    if methods:
        rates = (f"{m} {methods[m] / methods.total():.1%}" for m in Method if methods[m])
        _log.info("%d lines, %d names: %s", done, methods.total(), ", ".join(rates))


def _explanation(line: str, result: "Result") -> str:
    entries = [
        {
            "ja": entry.ja,
            "en": entry.en,
            "class": entry.word_class,
            "method": method,
            "sent_as": sent,
        }
        for entry, method, sent in result.names
    ]
    text = json.dumps(
        {"source": line, "translation": result.text, "entries": entries}, ensure_ascii=False
    )
    return text.translate(
        {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    )  # Line breaks to some.
