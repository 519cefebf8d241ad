"""Building a dictionary with a work directory's classifier."""

import logging
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from classdict_tf import workdir
from classdict_tf.corpus.occurrences import Attestation, attest
from classdict_tf.dictionary import merging
from classdict_tf.dictionary.entries import running_english
from classdict_tf.dictionary.formats import EXPORTS, check_format, is_written_as, write_format
from classdict_tf.dictionary.rows import entry_of
from classdict_tf.errors import InputError
from classdict_tf.formats.records import Name, read_examples, read_names, write_names
from classdict_tf.pipeline.classifying import classify
from classdict_tf.pipeline.engines import stored_classes, trains_engine
from classdict_tf.pipeline.sample import SAMPLE_SETTINGS, is_day_one
from classdict_tf.settings import Connection
from classdict_tf.text.matching import holding_any
from classdict_tf.text.normalising import normalise
from classdict_tf.text.sentences import Sentences
from classdict_tf.workdir import WorkDir

PathLike = str | os.PathLike[str]
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Build:
    """What one build did."""

    path: Path
    merged: merging.Merged
    classified: Sequence[int]  # Indices into `merged.rows`.

    def disputed(self) -> list[Name]:
        """The entries classified now that `translate` may leave to the engine."""
        rows = (self.merged.rows[index] for index in self.classified)
        return [row for row in rows if entry_of(row).is_disputed]

    def least_sure(self) -> list[Name]:
        """The entries that were classified now, and that no person has given a class."""
        rows = (self.merged.rows[index] for index in self.classified)
        unsettled = (row for row in rows if not merging.persons_class(row))
        return sorted(unsettled, key=lambda row: row.columns["confidence"])


def build_dictionary(
    work_dir: PathLike,
    names: PathLike | None = None,
    output: PathLike | None = None,
    text: PathLike | None = None,
    *,
    format: str = "",
    reclassify: bool = False,
    encoding: str = "",
    connection: Connection = Connection(),
) -> Build:
    """Classifies the new ones of `names` from their sentences in `text`, and adds them to `output`.

    `names` and `text` default to the work directory's, and `output` to its dictionary.tsv. TBX and
    SRILM files are written afresh, by default from that dictionary. If `connection` names a
    server, the sentences are classified there.
    """
    work = WorkDir(work_dir)
    work.require("train", "train")
    own = work / workdir.DICTIONARY
    path = Path(output).expanduser() if output else own
    format = format or ("tbx" if path.suffix.lower() == ".tbx" else "")
    if format:
        check_format(format)
    if format in EXPORTS and (
        path.resolve() == own.resolve() or (_state(path) and not is_written_as(path, format))
    ):
        raise InputError(path, f"is no {format} file of classdict's; choose another --output")
    if not names and own.exists() and (format in EXPORTS or not path.exists()):
        names = own
    given = {key: file for key, file in {"names": names, "text": text}.items() if file}
    with ExitStack() as stack:
        if path.resolve() == own.resolve():
            stack.enter_context(work.locked())
            work.claim([workdir.DICTIONARY])
        work.settings = work.settings.changed(
            {**given, "encoding": encoding} if given or encoding else {}
        )
        work.note_given(given)
        return update_dictionary(work, path, format, reclassify, connection=connection)


def update_dictionary(
    work: WorkDir,
    output: Path,
    format: str = "",
    reclassify: bool = False,
    replace_extracted: bool = False,
    connection: Connection = Connection(),
) -> Build:
    """With `replace_extracted`, untouched rows from an earlier extraction are dropped."""
    inputs, classes = work.settings.inputs, stored_classes(work)
    source = inputs.names or work / workdir.NAMES
    names = read_names(source, classes, encoding=work.encoding_of(inputs.names))
    if not names:
        raise InputError(source, "has no names")
    state = _state(output)
    old = read_names(output, classes, skip_faulty=False) if state and format not in EXPORTS else []
    if old and "predicted_class" not in old[0].columns and not output.samefile(source):
        raise InputError(output, "exists and is no dictionary; choose another --output")
    is_users = inputs.names and inputs.names != SAMPLE_SETTINGS["names"]
    merged = merging.merge(
        old, names, source.name if is_users else merging.CORPUS, replace_extracted
    )

    # A name that is not listed now may have no sentence in this text, so it keeps its verdict.
    rows, known = merged.rows, {word_class.name for word_class in classes}
    due = {i for i, row in enumerate(rows) if row.columns.get("predicted_class") not in known}
    due |= {index for index, before in merged.changed.items() if before.en != rows[index].en}
    classified = sorted(due.union(merged.listed if reclassify else ()))
    if classified:
        _classify(work, rows, classified, connection)
    if _state(output) != state:
        raise InputError(output, "was saved by someone else during the build; build it again")
    _write(output, rows, format)
    _log.info(
        "  %d entries: %d added, %d changed, %d listed ones unchanged, %d repeats skipped",
        *(len(rows), len(merged.added), len(merged.changed)),
        *(len(merged.listed) - len(merged.added) - len(merged.changed), merged.repeated),
    )
    return Build(output, merged, classified)


def _state(path: Path) -> tuple[int, int] | None:
    """Changes when the file does. None if it is missing or empty."""
    found = path.stat() if path.exists() else None
    return (found.st_size, found.st_mtime_ns) if found and found.st_size else None


def _write(path: Path, rows: Sequence[Name], format: str) -> None:
    """With no format, a TSV file that was made for Excel stays so."""
    rows = [Name(r.ja, r.en, {**dict.fromkeys(merging.COLUMNS, ""), **r.columns}) for r in rows]
    if not format and path.suffix == ".tsv" and _state(path) and is_written_as(path, "tsv"):
        format = "tsv"
    if format:
        write_format(path, rows, format)
    else:
        write_names(path, rows)


def _attestations(work: WorkDir, names: Sequence[Name], longer: Sequence[str]) -> list[Attestation]:
    """Examples don't count, as the built-in engine never saw them."""
    if is_day_one(work):  # The sample says nothing about the user's engine.
        return [Attestation(0, 0.0)] * len(names)
    ja, en = (Sentences.load(work / workdir.TOKENS / side) for side in ("ja", "en"))
    examples = read_examples(work / workdir.EXAMPLES) if trains_engine(work) else []
    withheld = Counter(normalise(example.name_ja) for example in examples)
    found = attest(ja, en, [(name.ja, running_english(name)) for name in names], longer)
    return [
        seen._replace(sentences=max(seen.sentences - withheld[normalise(name.ja)], 0))
        for name, seen in zip(names, found, strict=True)
    ]


def _classify(work: WorkDir, rows: list[Name], due: Sequence[int], connection: Connection) -> None:
    names = [rows[index] for index in due]
    longer = holding_any((name.ja for name in names), (row.ja for row in rows))
    verdicts = classify(work, names, longer, connection)
    attestations = _attestations(work, names, longer)
    for index, verdict, attestation in zip(due, verdicts, attestations, strict=True):
        rows[index] = merging.with_verdict(rows[index], verdict, attestation)
