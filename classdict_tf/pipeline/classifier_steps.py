"""The stages that make the classifier: word vectors, training and export."""

import logging
import shutil

from classdict_tf import workdir
from classdict_tf.formats.encodings import read_lines
from classdict_tf.parallel import progress
from classdict_tf.pipeline.engines import stored_classes
from classdict_tf.pipeline.stage import Stage, Step, reading
from classdict_tf.settings import plain_values
from classdict_tf.text.japanese import TOKENIZER
from classdict_tf.text.japanese import tokenize as tokenize_japanese
from classdict_tf.text.sentences import Sentences
from classdict_tf.workdir import WorkDir

_log = logging.getLogger(__name__)


def classifier_stages(work: WorkDir) -> dict[str, Stage]:
    s, inputs = work.settings, work.settings.inputs
    own_text = inputs.vectors or inputs.embedding_text
    return {
        "embed": Stage(
            embed,
            [workdir.EMBEDDINGS],
            [] if own_text else ["tokenize"],
            [inputs.vectors, None if inputs.vectors else inputs.embedding_text],
            {
                **plain_values(s.embedding, s.run),
                "by": TOKENIZER,
                **reading(work, inputs.embedding_text),
            },
        ),
        "train": Stage(
            train,
            [workdir.CLASSIFIER],
            ["classes", "tokenize", "label", "embed"],
            values=plain_values(s.network, s.objective, s.training, s.run),
        ),
        "export": Stage(export, [workdir.SERVING], ["train"]),
    }


def embed(step: Step) -> None:
    from classdict_tf.classifier.embeddings import read_embeddings, train_embeddings

    if step.inputs.vectors:
        embeddings = read_embeddings(step.inputs.vectors, step.settings.embedding)
    else:
        if step.inputs.embedding_text:
            lines = progress(read_lines(step.inputs.embedding_text, step.encoding), "tokenising")
            text = Sentences.of(map(tokenize_japanese, lines))
        else:
            text = Sentences.load(step.work / workdir.TOKENS / "ja")
        embeddings = train_embeddings(text, step.settings.embedding, step.seed)
    embeddings.save(step.out / workdir.EMBEDDINGS)
    _log.info("  %d words with %d dimensions", *embeddings.vectors.shape)


def train(step: Step) -> None:
    from classdict_tf.classifier import training
    from classdict_tf.classifier.classifier import Classifier
    from classdict_tf.classifier.embeddings import Embeddings
    from classdict_tf.classifier.objectives import TrainingSet, find_frames
    from classdict_tf.labelling.builder import read_labels

    work, settings = step.work, step.settings
    work.claim([workdir.CHECKPOINTS, workdir.LOGS])
    (work / workdir.CHECKPOINTS).mkdir(exist_ok=True)
    embeddings = Embeddings.load(work / workdir.EMBEDDINGS)
    classifier = Classifier(
        stored_classes(work), embeddings, settings.network, step.seed, settings.objective
    )
    data = TrainingSet.of(read_labels(work / workdir.LABELS))
    checkpoint = work / workdir.CHECKPOINTS / f"{step.key}.npz"
    logs = work / workdir.LOGS / f"{settings.network.model}-{step.key[:8]}"
    text = Sentences.load(work / workdir.TOKENS / "ja")
    frames = find_frames(text, classifier.classes, settings.objective.frames_per_class, step.seed)
    training.train(classifier, data, checkpoint, logs, settings.training, step.seed, frames)
    classifier.save(step.out / workdir.CLASSIFIER)
    shutil.rmtree(work / workdir.CHECKPOINTS)


def export(step: Step) -> None:
    from classdict_tf.classifier.classifier import Classifier
    from classdict_tf.serving import saved_model

    classifier = Classifier.load(step.work / workdir.CLASSIFIER)
    _log.info("  wrote %s", saved_model.export(classifier, step.work / workdir.SERVING))
