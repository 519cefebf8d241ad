"""Classifying names with a work directory's classifier, from their sentences in a text."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import ExitStack

from classdict_tf import workdir
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.dictionary.verdict import Verdict
from classdict_tf.formats.encodings import read_lines
from classdict_tf.formats.records import Name
from classdict_tf.settings import Connection
from classdict_tf.workdir import WorkDir

_log = logging.getLogger(__name__)


def japanese_text(work: WorkDir) -> Iterable[str]:
    """The lines of --text, or else the corpus's distinct Japanese sentences."""
    if work.settings.inputs.text:
        return read_lines(work.settings.inputs.text, work.settings.reading.encoding)
    return dict.fromkeys(pair.ja for pair in ParallelCorpus.load(work / workdir.TOKENS).pairs)


def classify(
    work: WorkDir, names: Sequence[Name], longer: Sequence[str], connection: Connection
) -> list[Verdict]:
    """A name does not count inside one of `longer`."""
    from classdict_tf.classifier.sightings import gather_sightings

    sightings = gather_sightings([name.ja for name in names], japanese_text(work), longer)

    from classdict_tf.classifier.classifier import Classifier  # Seconds, so after the reading.
    from classdict_tf.classifier.verdicts import classify_names

    classifier, predict = Classifier.load(work / workdir.CLASSIFIER), None
    with ExitStack() as stack:
        if connection.server:
            from classdict_tf.serving.client import Client

            client = stack.enter_context(Client(connection))
            predict = client.predictor(
                [c.name for c in classifier.classes], classifier.settings.model
            )
        verdicts = list(classify_names(classifier, names, sightings, predict))
    _log.info(
        "  %d names classified, %d of them with no sentence",
        len(names),
        sum(not s.count for s in sightings),
    )
    return verdicts
