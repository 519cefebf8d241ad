"""Mending the names in a translation that any system has made."""

import dataclasses
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.dictionary.rows import entry_of
from classdict_tf.errors import ArgumentError
from classdict_tf.formats.aligned import check_alignment
from classdict_tf.formats.encodings import read_lines
from classdict_tf.formats.records import read_names
from classdict_tf.lexicon.kinds import cue_table, final_cue
from classdict_tf.runtime.arguments import PathLike, as_path, strings
from classdict_tf.text.japanese import PERSON, PLACE, analyse
from classdict_tf.text.markup import strip_markup
from classdict_tf.translation.repair.repairing import CheckedName, Outcome, repair_names

Lines = PathLike | Iterable[str]


class RepairedLine(NamedTuple):
    source: str
    original: str  # The translation as it was given.
    text: str  # The translation with its names mended.
    names: Sequence[CheckedName] = ()

    @property
    def problems(self) -> list[str]:
        """What is still wrong in `text`, for a person to look at."""
        unsure = (name.mention.entry for name in self.names if name.outcome is Outcome.UNSURE)
        return list(dict.fromkeys(f"{entry.ja} should be {entry.en}" for entry in unsure))

    def explained(self) -> dict[str, object]:
        """As `repair --explain` writes it."""
        entries = [
            {
                "ja": name.mention.entry.ja,
                "en": name.mention.entry.en,
                "outcome": name.outcome,
                "replaced": name.replaced,
                "confidence": round(name.confidence, 3),
            }
            for name in self.names
        ]
        return {
            "source": self.source,
            "original": self.original,
            "translation": self.text,
            "entries": entries,
            "problems": self.problems,
        }


def repair(
    text: Lines,
    translation: Lines,
    dictionary: PathLike | None = None,
    work_dir: PathLike | None = None,
    encoding: str = "",
) -> list[RepairedLine]:
    """Mends the names in `translation`, which is the English of `text`, line for line.

    Each of the two is a file or a list of lines. `dictionary` is any list of names, and by default
    the dictionary of `work_dir`. No engine is called.
    """
    japanese, english = _paired(text, translation, encoding)
    return list(repair_lines(japanese, english, _dictionary(dictionary, work_dir)))


def repair_lines(
    japanese: Iterable[str], english: Iterable[str], dictionary: Dictionary
) -> Iterator[RepairedLine]:
    seen: set[str] = set()
    for source, original in zip(japanese, english, strict=True):
        plain = strip_markup(source)
        mentions = dictionary.look_up(plain.text, [p.span for p in plain.protected]).mentions
        yield RepairedLine(source, original, *repair_names(plain.text, mentions, original, seen))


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


def _dictionary(dictionary: PathLike | None, work_dir: PathLike | None) -> Dictionary:
    if work_dir and not dictionary:
        from classdict_tf.api.translating import read_dictionary
        from classdict_tf.workflow.workdir import WorkDir

        return read_dictionary(WorkDir(work_dir), True)
    rows = read_names(as_path(dictionary, "dictionary")) if dictionary else []
    return Dictionary(_with_class(entry_of(row)) for row in rows)


def _with_class(entry: Entry) -> Entry:
    if entry.word_class or not (words := analyse(entry.ja)):
        return entry
    if words[-1].tag.startswith(PERSON):
        word_class = "japanese_last_name"
    elif cue := final_cue(entry.ja):
        word_class = cue_table()[cue][1].default_class
    elif words[0].tag.startswith(PERSON):
        word_class = "japanese_last_name"
    else:
        word_class = "landmark" if words[-1].tag.startswith(PLACE) else "other"
    return dataclasses.replace(entry, word_class=word_class)
