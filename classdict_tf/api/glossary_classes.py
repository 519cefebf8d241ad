"""Giving classes to the entries of a glossary that the translation service is sent."""

import logging
from collections.abc import Sequence

from classdict_tf.dictionary.guessing import default_class
from classdict_tf.editing.verdict import Verdict
from classdict_tf.formats.records import Name
from classdict_tf.runtime.arguments import PathLike
from classdict_tf.workflow import workdir
from classdict_tf.workflow.workdir import WorkDir

_log = logging.getLogger(__name__)


def classify_terms(work_dir: PathLike, names: Sequence[Name]) -> list[Verdict]:
    """Judges each name by its two spellings, as the operator's text says nothing of a customer's.

    The service never trains, and need not have TensorFlow. Without a classifier that can be run as
    it is stored, the classes are those that unlisted names get.
    """
    from classdict_tf.classifier.sightings import Sightings
    from classdict_tf.classifier.storage import StoredGraph
    from classdict_tf.classifier.verdicts import classify_names
    from classdict_tf.workflow.classifying import open_judge

    work = WorkDir(work_dir)
    folder = work / workdir.CLASSIFIER
    if folder.is_dir() and StoredGraph.is_available(folder):
        with open_judge(work, 1) as judge:
            return list(classify_names(judge, names, [Sightings()] * len(names)))
    _log.info("No stored classifier can be run, so a glossary's classes come from the gazetteer")
    guesses = (default_class(name.ja) for name in names)
    return [Verdict(word_class, 1.0, "", 0, "", form) for word_class, form in guesses]
