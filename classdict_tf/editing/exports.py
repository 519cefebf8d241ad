"""Exporting a dictionary in the formats that other tools read."""

import logging
from collections.abc import Sequence
from pathlib import Path

from classdict_tf.dictionary import rows
from classdict_tf.dictionary.entries import running_english
from classdict_tf.editing.edits import cells_of, some
from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.formats import glossaries
from classdict_tf.formats.records import Name
from classdict_tf.formats.srilm import classes_text
from classdict_tf.formats.tables import ending_of, is_csv
from classdict_tf.formats.tbx import tbx_text
from classdict_tf.formats.tmx import tmx_text
from classdict_tf.runtime.files import write_text

DELIMITERS = {"tsv": "\t", "csv": ","}
SHEET = "xlsx"
# These are replaced on each export, and never merged.
EXPORTS = ("glossary", "tmx", "tbx", "srilm")
FORMATS = (*DELIMITERS, SHEET, *EXPORTS)
_BY_SUFFIX = (SHEET, "tmx", "tbx")
_log = logging.getLogger(__name__)


def format_of(path: Path, format: str) -> str:
    """The given format, or else the one that the file's extension implies.

    It is empty for a plain table.
    """
    if format and format not in FORMATS:
        raise ClassdictError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
    suffix = ending_of(path)[1:]
    implied = suffix if suffix in _BY_SUFFIX else ""
    if implied == SHEET and path.suffix.lower() != f".{SHEET}":
        raise InputError(path, "a review sheet cannot be compressed; choose another --output")
    if format and implied not in ("", format):
        raise InputError(
            path, f"has the wrong extension for a {format} file; choose another --output"
        )
    return format or implied


def write_export(
    path: Path, names: Sequence[Name], format: str, with_examples: bool = False
) -> None:
    """Writes one of EXPORTS, without the rows that are not enabled."""
    off = [f"{name.ja} ({name.en})" for name in names if not rows.is_enabled(name)]
    names = list(filter(rows.is_enabled, names))
    left_out = {"are switched off or pending": off} if off else {}
    if format == "tbx":
        text = tbx_text(path, (_for_tbx(name, with_examples) for name in names))
    elif format == "srilm":
        if unclassed := next((name for name in names if not name.columns.get("class")), None):
            cause = f"cannot be written as SRILM classes: {unclassed.ja} has no class"
            raise InputError(path, cause)
        text = classes_text((name.columns["class"], name.ja) for name in names)
    else:
        text = _glossary(path, names, format, left_out)
    write_text(path, text)
    for cause, entries in left_out.items():
        _log.warning(
            "%s leaves out %d entries that %s: %s", path, len(entries), cause, some(entries)
        )
        for entry in entries:
            _log.debug("%s: left out: %s", path, entry)


def _for_tbx(name: Name, with_example: bool) -> dict[str, str]:
    is_predicted = name.columns.get("confidence") and not rows.persons_class(name.columns)
    confidence = str(min(rows.number(name.columns, "confidence"), 1)) if is_predicted else ""
    example = name.columns.get("example", "") if with_example else ""
    return cells_of(name) | {"confidence": confidence, "example": example}


def _glossary(path: Path, names: list[Name], format: str, left_out: dict[str, list[str]]) -> str:
    """The text of a glossary or of TMX, which may hold each Japanese term only once.

    Among the entries of one spelling, a forced one is preferred, and then the corpus's usual one.
    """

    def preference(name: Name) -> tuple[bool, float]:
        is_forced = rows.says_yes(name.columns, "enabled")
        return not is_forced, -rows.number(name.columns, "corpus_share")

    pairs = [(name.ja, running_english(name)) for name in sorted(names, key=preference)]
    limit = glossaries.AMAZON_TERM_BYTES if format == "tmx" else glossaries.DEEPL_TERM_BYTES
    glossary = glossaries.glossary_of(pairs, limit)
    left_out |= glossary.left_out
    order = {name.ja.strip(): index for index, name in enumerate(names)}
    pairs = sorted(glossary.pairs, key=lambda pair: order[pair[0]])
    text = (
        tmx_text(path, pairs) if format == "tmx" else glossaries.glossary_text(pairs, is_csv(path))
    )
    if len(text.encode()) > glossaries.MAX_FILE_BYTES:
        _log.warning("%s is over 10 MiB, which is the most that DeepL and Amazon take", path)
    return text
