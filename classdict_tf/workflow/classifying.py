"""A work directory's classifier: loading it, and classifying names."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from classdict_tf.classifier.sightings import gather_sightings
from classdict_tf.classifier.storage import StoredGraph, is_outdated
from classdict_tf.classifier.verdicts import Judge, classify_names
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.editing.verdict import Verdict
from classdict_tf.formats.encodings import read_lines
from classdict_tf.formats.records import Name
from classdict_tf.runtime.files import replacing
from classdict_tf.settings import Connection
from classdict_tf.text.sentences import Sentences
from classdict_tf.workflow import workdir
from classdict_tf.workflow.engines import stored_classes
from classdict_tf.workflow.workdir import WorkDir

if TYPE_CHECKING:  # It loads TensorFlow, which takes seconds.
    from classdict_tf.classifier.classifier import Classifier

# Up to this many names, the stored graph is done before TensorFlow could have been imported.
_FEW_NAMES = 10_000
_log = logging.getLogger(__name__)


def own_text(work: WorkDir) -> Path | None:
    """--text, unless it is a remembered file that is gone."""
    text = work.settings.inputs.text
    return None if work.is_gone(text) else text


def japanese_text(work: WorkDir) -> Iterable[str]:
    """The lines of --text, or else the corpus's distinct Japanese sentences."""
    if text := own_text(work):
        return read_lines(text, work.encoding_of(text))
    return dict.fromkeys(pair.ja for pair in ParallelCorpus.load(work / workdir.TOKENS).pairs)


def quoted_files(work: WorkDir) -> list[Path | None]:
    """The files whose names or sentences may show in a dictionary, or in a table made from it."""
    inputs, artefacts = work.settings.inputs, (workdir.TOKENS, workdir.NAMES, workdir.DICTIONARY)
    return [inputs.names, inputs.text, inputs.corpus, *(work / name for name in artefacts)]


def text_to_search(work: WorkDir) -> Iterable[str] | Sentences:
    """The same text for `gather_sightings`, which reads a corpus faster from its stored tokens."""
    return japanese_text(work) if own_text(work) else Sentences.load(work / workdir.TOKENS / "ja")


def load_classifier(work: WorkDir) -> "Classifier":
    """A classifier that an earlier release stored is first trained again, from its labels."""
    from classdict_tf.classifier.classifier import Classifier

    folder = work / workdir.CLASSIFIER
    if is_outdated(folder):
        from classdict_tf.workflow.learning import prepare_training

        _log.info("The classifier is of an earlier release; training it again from its labels")
        trainer, data = prepare_training(work)
        with replacing(folder) as fresh:
            trainer.train(data).classifier.save(fresh)
    return Classifier.load(folder)


@contextmanager
def open_judge(work: WorkDir, count: int, connection: Connection = Connection()) -> Iterator[Judge]:
    """The work directory's classifier, in the form that is quickest for `count` names.

    If `connection` names a server, the classifier is that server's.
    """
    folder = work / workdir.CLASSIFIER
    if connection.server:
        from classdict_tf.serving.client import Client

        with Client(connection) as client:
            names = [word_class.name for word_class in stored_classes(work)]
            yield client.checked_judge(names, work.settings.network.model)
    elif count <= _FEW_NAMES and StoredGraph.is_available(folder):
        with closing(StoredGraph(folder)) as graph:
            yield graph.judge
    else:
        yield load_classifier(work).judge


def classify(
    work: WorkDir, names: Sequence[Name], longer: Sequence[str], connection: Connection
) -> list[Verdict]:
    """A verdict for each name. A name does not count where it is part of one of `longer`."""
    sightings = gather_sightings([name.ja for name in names], text_to_search(work), longer)
    with open_judge(work, len(names), connection) as judge:
        verdicts = list(classify_names(judge, names, sightings))
    _log.info(
        "  %d names classified, %d of them with no sentence",
        len(names),
        len([seen for seen in sightings if not seen.count]),
    )
    return verdicts
