"""Building a dictionary with a work directory's classifier."""

import logging
import os
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from classdict_tf import workdir
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.corpus.records import read_names, write_names
from classdict_tf.dictionary import merging
from classdict_tf.errors import InputError
from classdict_tf.files import read_lines
from classdict_tf.pipeline.engines import stored_classes
from classdict_tf.pipeline.sample import SAMPLE_SETTINGS
from classdict_tf.settings import Connection
from classdict_tf.text.normalising import normalise
from classdict_tf.workdir import WorkDir

PathLike = str | os.PathLike[str]
_log = logging.getLogger(__name__)


def build_dictionary(
    work_dir: PathLike,
    names: PathLike | None = None,
    output: PathLike | None = None,
    text: PathLike | None = None,
    connection: Connection = Connection(),
) -> Path:
    """Classifies `names` from their sentences in `text`, and adds them to the dictionary `output`.

    `names` and `text` default to the work directory's, and `output` to its dictionary.tsv. If
    `connection` names a server, the sentences are classified there.
    """
    work = WorkDir(work_dir)
    work.require("train", "train")
    own = work / workdir.DICTIONARY
    path = Path(output).expanduser() if output else own
    with ExitStack() as stack:
        if path.resolve() == own.resolve():
            stack.enter_context(work.locked())
            work.claim([workdir.DICTIONARY])
        given = {"names": names, "text": text}
        work.settings = work.settings.changed({key: file for key, file in given.items() if file})
        update_dictionary(work, path, connection=connection)
    return path


def update_dictionary(
    work: WorkDir,
    output: Path,
    replace_extracted: bool = False,
    connection: Connection = Connection(),
) -> None:
    """With `replace_extracted`, untouched rows from an earlier extraction are dropped."""
    inputs, classes = work.settings.inputs, stored_classes(work)
    source = inputs.names or work / workdir.NAMES
    names = read_names(source, classes)
    if not names:
        raise InputError(source, "has no names")
    old = (
        read_names(output, classes, skip_faulty=False)
        if output.exists() and output.stat().st_size
        else []
    )
    if old and "predicted_class" not in old[0].columns and not output.samefile(source):
        raise InputError(output, "exists and is no dictionary; choose another --output")
    is_users = inputs.names and inputs.names != SAMPLE_SETTINGS["names"]
    rows = merging.merge(old, names, "names" if is_users else merging.CORPUS, replace_extracted)

    from classdict_tf.classifier.classifier import Classifier  # Seconds, so after the checks.
    from classdict_tf.classifier.verdicts import classify_names

    # A name that is not listed now may have no sentence in this text, so it keeps its verdict.
    listed, known = {normalise(name.ja) for name in names}, {c.name for c in classes}
    due = [
        index
        for index, row in enumerate(rows)
        if normalise(row.ja) in listed or row.columns.get("predicted_class") not in known
    ]
    text: Iterable[str]
    if inputs.text:
        text = read_lines(inputs.text)
    else:
        text = dict.fromkeys(pair.ja for pair in ParallelCorpus.load(work / workdir.TOKENS).pairs)
    classifier = Classifier.load(work / workdir.CLASSIFIER)
    with ExitStack() as stack:
        predict = None
        if connection.server:
            from classdict_tf.serving.client import Client

            client = stack.enter_context(Client(connection))
            predict = client.predictor([c.name for c in classes], classifier.settings.model)
        verdicts = classify_names(classifier, [rows[index] for index in due], text, predict)
    for index, verdict in zip(due, verdicts, strict=True):
        rows[index] = merging.with_verdict(rows[index], verdict)
    write_names(output, rows, merging.COLUMNS)
    unseen = sum(not verdict.sentences for verdict in verdicts)
    _log.info(
        "  %d entries: %d classified now, %d of them with no sentence", len(rows), len(due), unseen
    )
