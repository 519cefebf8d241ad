"""The stages that make the classifier: word vectors, training and export."""

import functools
import logging
import shutil
from collections.abc import Callable
from pathlib import Path

from classdict_tf.formats.encodings import read_lines
from classdict_tf.lexicon.kinds import SEED_FILES
from classdict_tf.runtime.files import file_fingerprint, fingerprint
from classdict_tf.runtime.parallel import progress
from classdict_tf.settings import plain_values
from classdict_tf.text.japanese import TOKENIZER
from classdict_tf.text.japanese import tokenize as tokenize_japanese
from classdict_tf.text.sentences import Sentences
from classdict_tf.workflow import workdir
from classdict_tf.workflow.classifying import load_classifier
from classdict_tf.workflow.reviewed import reviewed_names
from classdict_tf.workflow.stage import Stage, Step, reading
from classdict_tf.workflow.workdir import WorkDir

_TRAINING_REVISION = 7
_log = logging.getLogger(__name__)


def classifier_stages(work: WorkDir) -> dict[str, Stage]:
    s, inputs = work.settings, work.settings.inputs
    has_own_words = inputs.vectors or inputs.embedding_text
    return {
        "embed": Stage(
            embed,
            [workdir.EMBEDDINGS],
            [] if has_own_words else ["tokenize"],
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
            values=plain_values(s.network, s.training, s.run),
            probe=lambda work: fingerprint(_own_inputs(work)),
            also_quotes=functools.cache(lambda: _sources_of_reviews(work)),
            revision=_TRAINING_REVISION,
        ),
        "export": Stage(export, [workdir.SERVING], ["train"]),
    }


def embed(step: Step, kept: Callable[[Sentences], Sentences] = lambda text: text) -> None:
    """`kept` chooses the sentences that word2vec may see."""
    from classdict_tf.classifier.embeddings import read_embeddings, train_embeddings

    if step.inputs.vectors:
        embeddings = read_embeddings(step.inputs.vectors, step.settings.embedding)
    else:
        if step.inputs.embedding_text:
            lines = progress(read_lines(step.inputs.embedding_text, step.encoding), "tokenising")
            text = Sentences.of(map(tokenize_japanese, lines))
        else:
            text = Sentences.load(step.work / workdir.TOKENS / "ja")
        embeddings = train_embeddings(kept(text), step.settings.embedding, step.seed)
    embeddings.save(step.out / workdir.EMBEDDINGS)
    _log.info("  %d words with %d dimensions", *embeddings.vectors.shape)


def train(step: Step) -> None:
    from classdict_tf.classifier.summaries import Summaries, run_folder
    from classdict_tf.workflow.learning import prepare_training

    work = step.work
    work.claim([workdir.CHECKPOINTS, workdir.LOGS])
    (work / workdir.CHECKPOINTS).mkdir(exist_ok=True)
    trainer, data = prepare_training(work)
    inputs = {
        **{stage: work.key_of(stage) for stage in ("classes", "label", "embed")},
        **_own_inputs(work),
        "release": str(_TRAINING_REVISION),
    }
    with Summaries(run_folder(work / workdir.LOGS, work.settings, inputs), data) as summaries:
        trained = trainer.train(data, [summaries], work / workdir.CHECKPOINTS / f"{step.key}.npz")
        score = summaries.finish(trained, work.settings)
    _log.info(
        "  kept epoch %d; RIBES on held-out names %.4f (a random class: %.4f)",
        *(trained.epoch, score, data.scores[trained.held_out].mean()),
    )
    trained.classifier.save(step.out / workdir.CLASSIFIER)
    shutil.rmtree(work / workdir.CHECKPOINTS)


def export(step: Step) -> None:
    from classdict_tf.serving import saved_model
    from classdict_tf.workflow.old_training import remove_words_of_text

    classifier = load_classifier(step.work)
    _log.info("  wrote %s", saved_model.export(classifier, step.work / workdir.SERVING))
    remove_words_of_text(step.work)


def _sources_of_reviews(work: WorkDir) -> list[Path | None]:
    """A classifier holds hashes of the names that it learnt from, which can confirm a guess."""
    learns = work.settings.network.model != "paper" and reviewed_names(work)
    return [work.settings.inputs.names, work / workdir.DICTIONARY] if learns else []


def _own_inputs(work: WorkDir) -> dict[str, str]:
    """Fingerprints of what only the default model learns from, and that no stage makes."""
    if work.settings.network.model == "paper":
        return {}
    reviews = [(name.ja, name.en, name.columns["class"]) for name in reviewed_names(work)]
    return {
        "seeds": fingerprint(*map(file_fingerprint, SEED_FILES)),
        "reviews": fingerprint(reviews),
    }
