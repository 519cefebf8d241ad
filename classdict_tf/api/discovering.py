"""`find_names`: the names of a Japanese text that a dictionary lacks."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Unpack

from classdict_tf.classifier.sightings import spot_sightings
from classdict_tf.classifier.verdicts import classify_names
from classdict_tf.errors import InputError
from classdict_tf.formats.encodings import read_lines
from classdict_tf.formats.records import Name, read_names
from classdict_tf.formats.skipping import quietly
from classdict_tf.formats.tables import read_table, write_table
from classdict_tf.names.gazetteer import CREDIT
from classdict_tf.runtime.arguments import PathLike, as_path
from classdict_tf.runtime.permissions import quoting
from classdict_tf.settings import Connection
from classdict_tf.settings.groups import takes_settings
from classdict_tf.settings.keywords import ConnectionKeywords
from classdict_tf.text.normalising import normalise
from classdict_tf.workflow import workdir
from classdict_tf.workflow.classifying import open_judge, quoted_files
from classdict_tf.workflow.suggesting import suggestions
from classdict_tf.workflow.workdir import WorkDir

_COLUMNS = "ja en suggested_en count class predicted_class confidence example".split()
_log = logging.getLogger(__name__)


class FoundName(NamedTuple):
    """A name that the dictionary lacks, with its predicted class and one of its sentences."""

    ja: str
    suggested_en: str  # Empty if the name cannot be read.
    lines: int  # The number of lines that hold it.
    word_class: str
    confidence: float
    example: str


def count_new_names(lines: Iterable[str], known: Sequence[str] = ()) -> list[tuple[str, int]]:
    """Each name that is not `known`, with its number of lines, commonest first. No model loads."""
    counts = ((name, seen.count) for name, seen in spot_sightings(lines, known).items())
    return sorted(counts, key=lambda item: -item[1])


@takes_settings(Connection)
def find_names(
    work_dir: PathLike,
    text: PathLike | None = None,
    output: PathLike | None = None,
    dictionary: PathLike | bool = True,
    *,
    min_count: int = 1,
    encoding: str = "",
    connection: Connection = Connection(),
    **settings: Unpack[ConnectionKeywords],
) -> list[FoundName]:
    """The names of `text` that `dictionary` lacks, commonest first. Writes them to any `output`.

    `text` and `dictionary` default to the work directory's, and False is no dictionary. The table
    leaves `en` empty, so that no suggestion applies until a person has accepted it. `settings` such
    as `server` say where to classify, as `connection` does.
    """
    work, connection = WorkDir(work_dir), connection.updated(settings)
    work.require("train", "train")
    given = {name: value for name, value in {"text": text, "encoding": encoding}.items() if value}
    work.settings = work.settings.changed(given)
    work.note_given(given)
    source, path = work.settings.inputs.text, as_path(output, "output") if output else None
    if not source:
        raise InputError(work.root, "remembers no text; give --text")
    known = _known_names(work, dictionary)

    seen = spot_sightings(read_lines(source, work.encoding_of(source)), known)
    names = sorted((n for n in seen if seen[n].count >= min_count), key=lambda n: -seen[n].count)
    english = suggestions(work, names, read_lines(source, work.encoding_of(source)))
    suggested, found = dict(zip(names, english, strict=True)), []
    if path:
        _check_replaceable(work, path, known, suggested)
    if names:
        with open_judge(work, len(names), connection) as judge:
            # The English is left out, because a suggestion is no evidence of the class.
            verdicts = classify_names(judge, [Name(n, "") for n in names], [seen[n] for n in names])
            found = [
                FoundName(ja, en, v.sentences, v.word_class, v.confidence, v.example)
                for ja, en, v in zip(names, english, verdicts, strict=True)
            ]
    if path:
        _check_replaceable(work, path, known, suggested)  # Someone may have saved it meanwhile.
        with quoting(*quoted_files(work)):
            write_table(path, _COLUMNS, map(_cells, found))
    _log.info("  %d names that the dictionary lacks", len(found))
    _log.info("  %s", CREDIT)
    return found


def _known_names(work: WorkDir, dictionary: PathLike | bool) -> list[str]:
    """The dictionary's names, with those switched off, so that they are not proposed again."""
    own = work / workdir.DICTIONARY
    if isinstance(dictionary, bool) and not (dictionary and own.exists()):
        return []
    path = own if isinstance(dictionary, bool) else as_path(dictionary, "dictionary")
    with quietly():
        return [name.ja for name in read_names(path, needs_english=False)]


def _cells(name: FoundName) -> dict[str, str]:
    classes = [name.word_class] * 2  # A class that differs from the predicted one is a person's.
    cells = name.ja, "", name.suggested_en, str(name.lines), *classes
    return dict(zip(_COLUMNS, [*cells, f"{name.confidence:.3f}", name.example], strict=True))


def _check_replaceable(
    work: WorkDir, path: Path, known: Sequence[str], suggested: Mapping[str, str]
) -> None:
    """Only an earlier table of found names may be replaced, and only if no edit is lost."""
    if not path.absolute().parent.is_dir():
        raise InputError(path, "the folder to write it in does not exist")
    if not (path.is_file() and path.stat().st_size):
        return
    foreign = InputError(path, "exists and is no table of found names; choose another --output")
    try:
        with quietly():
            rows = [row.cells for row in read_table(path, ["ja", "count"])]
    except InputError:
        raise foreign from None
    if any(set(row) != set(_COLUMNS) for row in rows):
        raise foreign
    taken = set(map(normalise, known))
    rows = [row for row in rows if normalise(row["ja"]) not in taken]
    for row, plain in zip(rows, suggestions(work, [row["ja"] for row in rows]), strict=True):
        is_ours = row["suggested_en"] in (plain, suggested.get(row["ja"]))
        if row["en"] or row["class"] != row["predicted_class"] or not is_ours:
            cure = "give it to build_dictionary as --names, or choose another --output"
            raise InputError(path, f"has an edit that the dictionary lacks ({row['ja']}); {cure}")
