"""What each stage of an evaluation does."""

import logging
from pathlib import Path
from typing import Any

import numpy as np

from classdict_tf.evaluation import conditions, protocol, rendering
from classdict_tf.evaluation.conditions import Condition, Predictions
from classdict_tf.evaluation.outputs import Output, Outputs
from classdict_tf.evaluation.report import Scorer, verdicts
from classdict_tf.evaluation.translations import Translations
from classdict_tf.formats import records
from classdict_tf.labelling.scoring import Labelled, Labeller
from classdict_tf.runtime.files import read_json, write_json, write_text
from classdict_tf.runtime.parallel import progress
from classdict_tf.text.matching import holding_any
from classdict_tf.translation.strategy import strategy_for
from classdict_tf.workflow import workdir
from classdict_tf.workflow.engines import open_engine, stored_classes, trains_engine
from classdict_tf.workflow.stage import Step
from classdict_tf.workflow.stages import evaluation_files as files
from classdict_tf.workflow.stages import stand_in_stage as fitting
from classdict_tf.workflow.stages.corpus_stages import given_classes, train_engine
from classdict_tf.workflow.stages.prediction_stage import folds_by_seed
from classdict_tf.workflow.workdir import WorkDir

_log = logging.getLogger(__name__)


def split(given: Path | None, step: Step) -> None:
    """Chooses the examples to evaluate, the extra ones to train on, and the pairs to withhold."""
    corpus, settings = step.corpus(), step.settings.evaluation
    found, classes = records.read_examples(step.work / workdir.EXAMPLES), given_classes(step.work)
    if given:
        evaluated = records.read_examples(given, step.work.encoding_of(given))
    else:
        evaluated = protocol.choose_evaluated(corpus, found, classes, step.seed)
    protocol.check_folds(
        protocol.groups_of(evaluated) if evaluated else np.empty(0), settings.folds
    )
    if any(e.manual_class for e in evaluated) and not conditions.manual_classes(
        evaluated, [c.name for c in classes]
    ):
        _log.warning("  Not every example has one of the word classes, so `manual` is left out")
    extras = protocol.choose_extras(found, evaluated, settings.extra_examples, step.seed)
    withheld = protocol.touched_by(corpus, evaluated)
    withheld |= corpus.sharing_a_side_with(records.Pair(e.ja, e.en) for e in extras)
    records.write_examples(step.out / files.EVALUATED, evaluated)
    records.write_examples(step.out / files.EXTRAS, extras)
    np.save(step.out / files.WITHHELD, withheld)
    _log.info(
        "  %d examples to evaluate, and %d extra ones to train on", len(evaluated), len(extras)
    )


def train_mt(step: Step) -> None:
    """Trains the built-in engine without the withheld pairs, which are not even aligned."""
    from classdict_tf.corpus.aligning import align_corpus

    withheld = np.load(step.work / files.WITHHELD)
    train_engine(
        step, lambda corpus: (align_corpus(corpus, step.seed, step.threads, withheld), withheld)
    )


def stand_ins(outer: WorkDir, step: Step) -> None:
    """Fits stand-ins without using any evaluated name. The user's edits to them still apply."""
    evaluated = records.read_examples(step.work / files.EVALUATED)
    found = records.read_names(step.work / workdir.NAMES)
    unseen = set(holding_any((e.name_ja for e in evaluated), (name.ja for name in found)))
    fitting.write_stand_ins(step, [name for name in found if name.ja not in unseen], outer)


def translate(step: Step) -> None:
    """Translates every example under every class, which gives the labels and the oracle."""
    work, classes = step.work, fitting.fitted_classes(step.work)

    def judge(file: str, cache: bool | None) -> list[Labelled]:
        examples = records.read_examples(work / file)
        with open_engine(work, step.threads, cache) as engine:
            labeller = Labeller(engine, classes, step.settings.ribes, step.seed)
            return list(progress(labeller.judge_all(examples), "translating", len(examples)))

    # A cached engine translates each variant in full, as the other conditions will be translated.
    # The extra examples only train the classifier, so they are labelled as `run` labels them.
    made = Translations(judge(files.EVALUATED, cache=True), judge(files.EXTRAS, cache=None))
    made.save(step.out / files.TRANSLATIONS)


def compare(step: Step) -> None:
    """Translates the evaluated examples under each condition."""
    work = step.work
    made, names = Translations.load(work / files.TRANSLATIONS), _class_names(work)
    folds = list(folds_by_seed(step, made).values())
    choices = conditions.choices(made, names, folds, _predicted(step), step.seed)
    with open_engine(work, step.threads, cache=True) as engine:
        outputs = Outputs(engine, fitting.fitted_classes(work), made.examples)
        strategy = strategy_for(engine, step.settings.translating)
        compared = conditions.translated(choices, made.examples, names, outputs, strategy)
    write_json(step.out / files.CONDITIONS, compared)


def report(step: Step) -> None:
    """Scores the conditions, and writes the report, its page and its chart."""
    work = step.work
    made = Translations.load(work / files.TRANSLATIONS)
    compared = {
        name: Condition(_outputs(runs), classes, _outputs(per_sentence))
        for name, (runs, classes, per_sentence) in read_json(work / files.CONDITIONS).items()
    }
    if trains_engine(work):
        share = np.load(work / files.WITHHELD).mean()
        note = f"The engine saw no evaluated name: {share:.1%} of the corpus was withheld from it."
    else:
        note = "classdict cannot know what your engine was trained on. If it has seen these "
        note += "sentences or names, the dictionary will seem to help less than it does."
    confidences = [run.confidences for run in _predicted(step)["classdict"]]
    figures: dict[str, Any] = {
        **Scorer(made, _class_names(work), step.settings.ribes).report(compared, confidences),
        "folds": step.settings.evaluation.folds,
        "seeds": list(folds_by_seed(step, made)),
        "stand_ins": {
            old.name: {"given": old.stand_ins[0].ja, "chosen": new.stand_ins[0].ja}
            for old, new in zip(stored_classes(work), fitting.fitted_classes(work), strict=False)
        },
        "notes": [note],
    }
    figures["verdicts"] = list(verdicts(figures))
    write_json(step.out / files.REPORT, figures)
    write_text(step.out / files.PAGE, rendering.page(figures))
    write_text(step.out / files.CHART, rendering.chart(figures))


def _class_names(work: WorkDir) -> list[str]:
    return [word_class.name for word_class in stored_classes(work)]


def _outputs(runs: list[list[Any]]) -> list[list[Output]]:
    return [list(map(Output._make, run)) for run in runs]


def _predicted(step: Step) -> dict[str, list[Predictions]]:
    """For each model, the predictions of each repeated cross-validation."""
    learned = read_json(step.work / files.PREDICTIONS)["learned"]
    return {model: [Predictions(*run) for run in runs] for model, runs in learned.items()}
