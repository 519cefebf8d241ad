"""What a work directory's classifier learns from. Importing this loads TensorFlow.

It never reads --text, or a dictionary's examples, which come from there: an export goes to servers
and people that the user's traffic must not reach.
"""

import logging

from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.material import (
    Material,
    Review,
    TrainingSet,
    find_frames,
)
from classdict_tf.classifier.seeds import seeds_for
from classdict_tf.classifier.sightings import gather_sightings
from classdict_tf.classifier.trainers import trainer_for
from classdict_tf.classifier.training import Trainer
from classdict_tf.classifier.verdicts import contexts_of
from classdict_tf.labelling.builder import read_labels
from classdict_tf.text.sentences import Sentences
from classdict_tf.workflow import workdir
from classdict_tf.workflow.engines import stored_classes
from classdict_tf.workflow.reviewed import reviewed_names
from classdict_tf.workflow.workdir import WorkDir

_log = logging.getLogger(__name__)


def prepare_training(work: WorkDir) -> tuple[Trainer, TrainingSet]:
    embeddings, settings = Embeddings.load(work / workdir.EMBEDDINGS), work.settings
    trainer = trainer_for(
        stored_classes(work), embeddings, settings, settings.run.seed, lambda: gather_material(work)
    )
    return trainer, TrainingSet.of(read_labels(work / workdir.LABELS))


def gather_material(work: WorkDir) -> Material:
    classes, seed = stored_classes(work), work.settings.run.seed
    corpus = Sentences.load(work / workdir.TOKENS / "ja")
    return Material(
        seeds_for(classes, seed),
        find_frames(corpus, classes, seed),
        _reviews(work, corpus),
    )


def _reviews(work: WorkDir, corpus: Sentences) -> list[Review]:
    """The reviewed names, with their sentences in the corpus."""
    numbers = {c.name.casefold(): index for index, c in enumerate(stored_classes(work))}
    rows = [row for row in reviewed_names(work) if row.columns["class"] in numbers]
    sightings = gather_sightings([row.ja for row in rows], corpus if rows else ())
    reviews = [
        Review(contexts_of(row, seen), numbers[row.columns["class"]])
        for row, seen in zip(rows, sightings, strict=True)
    ]
    if reviews:
        _log.info("  learning from %d reviewed names", len(reviews))
    return reviews
