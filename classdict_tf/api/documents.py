"""Translating a file: subtitles, a page, a file of strings, or plain text."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Unpack

from classdict_tf.api.translating import DictionaryChoice, open_translator
from classdict_tf.documents.file_types import file_type, read_document
from classdict_tf.documents.parsed import Parsed
from classdict_tf.errors import InputError
from classdict_tf.runtime.arguments import PathLike, as_path
from classdict_tf.runtime.files import write_text
from classdict_tf.runtime.parallel import progress
from classdict_tf.runtime.permissions import quoting
from classdict_tf.settings.commands import GROUPS
from classdict_tf.settings.groups import takes_settings
from classdict_tf.settings.keywords import TranslationKeywords
from classdict_tf.translation.engine import SupportsTranslate
from classdict_tf.translation.results import Problem, Result
from classdict_tf.translation.translator import Translator


class TranslatedSegment(NamedTuple):
    id: str  # Such as "cue 12", "line 40", a JSON pointer, or an XLIFF unit's id.
    source: str  # Its inline markup is numbered tags, as in `result.text`.
    result: Result


@takes_settings(*GROUPS["Translation"])
def translate_file(
    work_dir: PathLike,
    input: PathLike,
    output: PathLike,
    dictionary: DictionaryChoice = True,
    threads: int = 0,
    engine: SupportsTranslate | None = None,
    **settings: Unpack[TranslationKeywords],
) -> list[TranslatedSegment]:
    """Writes `output`, which is `input` with its Japanese prose in English.

    The ending of `input` gives its format. A segment that fails stays as it was, and its result has
    an `error`. If this raises, nothing has been written.
    """
    source, target = as_path(input, "input"), as_path(output, "output")
    check_output(source, target)
    parsed = read_document(source, settings.get("encoding", ""))
    with quoting(source):
        with open_translator(work_dir, dictionary, threads, engine, **settings) as translator:
            segments = list(
                progress(_translated(parsed, translator), "segments", len(parsed.passages))
            )
        write_text(target, parsed.render({s.id: s.result.text for s in segments}))
    return segments


def check_output(source: Path, target: Path) -> None:
    """Raises unless a changed copy of `source` can be written to `target`."""
    if source.exists() and target.exists() and target.samefile(source):
        raise InputError(target, "is the input, which is never overwritten; name another output")
    if target.exists() and not target.is_file():
        raise InputError(target, "is not an ordinary file, so it cannot be written safely")
    if not os.access(target.resolve().parent, os.W_OK | os.X_OK):
        raise InputError(target, "the folder to write it in does not exist, or is read-only")
    kind, named = file_type(source), file_type(target)
    if kind and named and target.suffix and named is not kind:
        cure = f"formats are not converted, so end it in {kind.endings[0]}"
        raise InputError(
            target, f"has the ending of {named.name}, but the input is {kind.name}; {cure}"
        )


def _translated(parsed: Parsed, translator: Translator) -> Iterator[TranslatedSegment]:
    passages = {passage.id: passage for passage in parsed.passages}
    for id, result in translator.translate_document(parsed.document):
        passage = passages[id]
        if error := passage.error(result.text):
            result = result._replace(text="", error=result.error or error)
        elif faults := passage.faults(result.text):
            problems = [Problem("markup", text, cause) for text, cause in faults]
            result = result._replace(faults=[*result.faults, *problems])
        yield TranslatedSegment(id, passage.text, result)
