"""Mending the names in a translation that any system has made."""

import dataclasses
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.dictionary.rows import entry_of
from classdict_tf.documents.file_types import read_pairs
from classdict_tf.errors import ArgumentError
from classdict_tf.formats.aligned import check_alignment
from classdict_tf.formats.encodings import read_lines
from classdict_tf.formats.records import read_names
from classdict_tf.lexicon.kinds import cue_table, final_cue, kinds
from classdict_tf.runtime.arguments import PathLike, as_path, strings
from classdict_tf.runtime.files import write_text
from classdict_tf.runtime.garbage import rare_garbage_collection
from classdict_tf.runtime.permissions import quoting
from classdict_tf.settings import Naming, Translating
from classdict_tf.text.japanese import PERSON, PLACE, analyse
from classdict_tf.translation.repair.lines import RepairedLine as RepairedLine
from classdict_tf.translation.repair.lines import repair_lines
from classdict_tf.translation.strategy import Strategy

Lines = PathLike | Iterable[str]


def repair(
    text: Lines | None = None,
    translation: Lines | None = None,
    dictionary: PathLike | None = None,
    work_dir: PathLike | None = None,
    *,
    input: PathLike | None = None,
    output: PathLike | None = None,
    encoding: str = "",
    ja_column: str | int = "",
    en_column: str | int = "",
    protect: Sequence[str] = (),
    unlisted_names: bool = Naming.unlisted_names,
    name_order: str = Naming.name_order,
    gazetteer: PathLike | None = None,
) -> list[RepairedLine]:
    """Mends the names in `translation`, which is the English of `text`, line for line.

    Each of the two is a file or a list of lines. In their place, `input` is an XLIFF, PO or TMX
    file, and `output` becomes a copy of it with its targets mended. `dictionary` is any list of
    names, and by default the dictionary of `work_dir`. `ja_column` and `en_column` choose its
    columns, by header or number. No engine is called. The other arguments mean what they do for
    `translate`.
    """
    naming = Naming(
        unlisted_names, name_order, as_path(gazetteer, "gazetteer") if gazetteer else None
    )
    patterns = Translating(protect=tuple(strings(protect, "protect"))).patterns()
    names = _dictionary(dictionary, work_dir, str(ja_column), str(en_column))
    strategy = Strategy(protect=patterns, naming=naming)
    if text is not None and translation is not None and not (input or output):
        japanese, english = _paired(text, translation, encoding)
        ids = (f"line {number}" for number in range(1, len(english) + 1))
        pairs = zip(ids, japanese, english, strict=True)
        with rare_garbage_collection():
            return list(repair_lines(pairs, names, strategy))
    if input and output and text is None and translation is None:
        source, target = as_path(input, "input"), as_path(output, "output")
        return _repair_file(source, target, names, strategy, encoding)
    raise ArgumentError("repair takes either text and translation, or input and output")


def _repair_file(
    source: Path, target: Path, names: Dictionary, strategy: Strategy, encoding: str
) -> list[RepairedLine]:
    from classdict_tf.api.documents import check_output  # Only this path needs those libraries.

    check_output(source, target)
    parsed = read_pairs(source, encoding)
    lines = list(repair_lines(parsed.pairs, names, strategy))
    mended = {line.id: line.text for line in lines if line.text != line.original}
    with quoting(source):
        write_text(target, parsed.render(mended))
    return lines


def _paired(text: Lines, translation: Lines, encoding: str) -> tuple[list[str], list[str]]:
    japanese, english = _lines(text, "text", encoding), _lines(translation, "translation", "")
    if isinstance(text, str | os.PathLike) and isinstance(translation, str | os.PathLike):
        paths = as_path(text, "text"), as_path(translation, "translation")
        check_alignment(paths, japanese, english)
        # Either file may end in blank lines.
        return (japanese + [""] * len(english))[: len(english)], english
    if len(japanese) != len(english):
        raise ArgumentError(f"text has {len(japanese)} lines, but translation has {len(english)}")
    return japanese, english


def _lines(given: Lines, name: str, encoding: str) -> list[str]:
    if isinstance(given, str | os.PathLike):
        return list(read_lines(as_path(given, name), encoding))
    return list(strings(given, name))


def _dictionary(
    dictionary: PathLike | None, work_dir: PathLike | None, ja_column: str, en_column: str
) -> Dictionary:
    if work_dir and not dictionary:
        from classdict_tf.api.translating import read_dictionary
        from classdict_tf.workflow.workdir import WorkDir

        return read_dictionary(WorkDir(work_dir), True)
    if not dictionary:
        return Dictionary()
    rows = read_names(as_path(dictionary, "dictionary"), ja_column=ja_column, en_column=en_column)
    return Dictionary(_with_class(entry_of(row)) for row in rows)


def _with_class(entry: Entry) -> Entry:
    """Repair needs only the family of a name's class, which MeCab gives quickly for a long list."""
    if entry.word_class or not (words := analyse(entry.ja)):
        return entry
    cue = final_cue(entry.ja)
    if words[-1].tag.startswith(PERSON) or (words[0].tag.startswith(PERSON) and not cue):
        kind = kinds()["surname"]
    elif cue:
        kind = cue_table()[cue][1]
    else:
        kind = kinds()["town" if words[-1].tag.startswith(PLACE) else "company"]
    return dataclasses.replace(entry, word_class=kind.default_class)
