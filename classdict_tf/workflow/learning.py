"""What a work directory's classifier learns from. Importing this loads TensorFlow."""

import logging

from classdict_tf.classifier.contexts import Context
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.material import (
    Material,
    Review,
    TrainingSet,
    find_frames,
    find_unlabelled,
)
from classdict_tf.classifier.seeds import seeds_for
from classdict_tf.classifier.sightings import gather_sightings
from classdict_tf.classifier.trainers import trainer_for
from classdict_tf.classifier.training import Trainer
from classdict_tf.classifier.verdicts import contexts_of
from classdict_tf.labelling.builder import read_labels
from classdict_tf.text.matching import locate
from classdict_tf.text.sentences import Sentences
from classdict_tf.workflow import workdir
from classdict_tf.workflow.classifying import japanese_text, own_text, text_to_search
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
    classes, objective, seed = stored_classes(work), work.settings.objective, work.settings.run.seed
    corpus = Sentences.load(work / workdir.TOKENS / "ja")
    text = japanese_text(work) if own_text(work) else ()
    return Material(
        seeds_for(classes, seed),
        find_frames(corpus, classes, objective.frames_per_class, seed),
        find_unlabelled(text, objective.self_training_lines),
        _reviews(work),
    )


def _reviews(work: WorkDir) -> list[Review]:
    """The reviewed names, with their sentences in the text or else a person's own example."""
    numbers = {c.name.casefold(): index for index, c in enumerate(stored_classes(work))}
    rows = [row for row in reviewed_names(work) if row.columns["class"] in numbers]
    sightings = gather_sightings([row.ja for row in rows], text_to_search(work) if rows else ())
    reviews = []
    for row, seen in zip(rows, sightings, strict=True):
        contexts, example = contexts_of(row, seen), row.columns.get("example", "")
        if not seen.sample and (span := locate(row.ja, example)):
            contexts = [Context.of(example, span, contexts[0].english)]
        reviews.append(Review(contexts, numbers[row.columns["class"]]))
    if reviews:
        _log.info("  learning from %d reviewed names", len(reviews))
    return reviews
