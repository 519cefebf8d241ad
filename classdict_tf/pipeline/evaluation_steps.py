"""What each stage of an evaluation does."""

import logging
from pathlib import Path
from typing import Any

import numpy as np

from classdict_tf import workdir
from classdict_tf.evaluation import conditions, protocol, rendering
from classdict_tf.evaluation.report import Scorer
from classdict_tf.evaluation.translations import Output, Translations, outputs
from classdict_tf.files import read_json, write_json, write_text
from classdict_tf.formats import records
from classdict_tf.formats.tables import write_table
from classdict_tf.labelling.scoring import request
from classdict_tf.labelling.stand_ins import with_best_stand_in
from classdict_tf.pipeline.engines import open_engine, stored_classes, trains_engine
from classdict_tf.pipeline.evaluation_files import (
    CHART,
    EVALUATED,
    EXTRAS,
    PAGE,
    PREDICTIONS,
    REPORT,
    RETRANSLATIONS,
    SUGGESTED,
    TRANSLATIONS,
    WITHHELD,
)
from classdict_tf.pipeline.evaluation_predictions import folds_by_seed
from classdict_tf.pipeline.stage import Step
from classdict_tf.pipeline.steps import given_classes
from classdict_tf.text.matching import holding_any
from classdict_tf.translation.substitution import ClassTranslator

_TRIALS = 120  # Examples on which a class's stand-ins are compared.
_log = logging.getLogger(__name__)


def split(given: Path | None, step: Step) -> None:
    corpus, settings = step.corpus(), step.settings.evaluation
    found, classes = records.read_examples(step.work / workdir.EXAMPLES), given_classes(step.work)
    if given:
        evaluated = records.read_examples(given, step.encoding)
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
    records.write_examples(step.out / EVALUATED, evaluated)
    records.write_examples(step.out / EXTRAS, extras)
    np.save(step.out / WITHHELD, withheld)
    _log.info(
        "  %d examples to evaluate, and %d extra ones to train on", len(evaluated), len(extras)
    )


def train_mt(step: Step) -> None:
    from classdict_tf.engines.phrase_based.training import train_model

    withheld = np.load(step.work / WITHHELD)
    train_model(
        step.corpus(), withheld, step.out / workdir.MT, step.settings.mt, step.seed, step.threads
    )


def translate(step: Step) -> None:
    evaluated, extras = (records.read_examples(step.work / name) for name in (EVALUATED, EXTRAS))
    with open_engine(step.work, step.threads) as engine:
        made = Translations.make(
            engine, stored_classes(step.work), evaluated, extras, step.settings.ribes, step.seed
        )
    made.save(step.out / TRANSLATIONS)


def stand_ins(step: Step) -> None:
    """Chooses stand-ins on the extra examples, and translates again where one has changed."""
    made, (learned, extra_classes) = Translations.load(step.work / TRANSLATIONS), _predicted(step)
    classes, examples = stored_classes(step.work), made.examples
    found = records.read_names(step.work / workdir.NAMES)
    unknown = set(holding_any((e.name_ja for e in examples), (name.ja for name in found)))
    names = [name for name in found if name.ja not in unknown]
    order = np.random.default_rng(step.seed).permutation(len(made.extras))
    runs = [run.per_name for run in learned["classdict"]]
    with open_engine(step.work, step.threads) as engine:
        chosen = []
        for index, word_class in enumerate(classes):
            trials = [made.extras[row].example for row in order if extra_classes[row] == index]
            chosen.append(with_best_stand_in(engine, word_class, names, trials[:_TRIALS]))
        due = sorted(
            {(row, c) for run in runs for row, c in enumerate(run) if chosen[c] != classes[c]}
        )
        requests = [request(examples[row], classes[index].name) for row, index in due]
        again = outputs(
            ClassTranslator(engine, chosen), [examples[row] for row, _ in due], requests
        )
    redone = dict(zip(due, again, strict=True))
    results = [
        [redone.get((row, run[row]), old) for row, old in enumerate(made.under(run))]
        for run in runs
    ]
    write_json(step.out / RETRANSLATIONS, results)
    rows = (
        {"class": c.name, **vars(stand_in), "cues": " ".join(c.cues) * (not index)}
        for c in chosen
        for index, stand_in in enumerate(c.stand_ins)
    )
    write_table(step.out / SUGGESTED, ["class", "ja", "en", "form", "cues"], rows)


def report(step: Step) -> None:
    made, classes = Translations.load(step.work / TRANSLATIONS), stored_classes(step.work)
    learned, _ = _predicted(step)
    names, folds = [c.name for c in classes], folds_by_seed(step, made)
    compared = conditions.conditions(made, names, list(folds.values()), learned, step.seed)
    again = [list(map(Output._make, run)) for run in read_json(step.work / RETRANSLATIONS)]
    compared["classdict_own_stand_ins"] = conditions.Condition(again, compared["classdict"].classes)
    if trains_engine(step.work):
        share = np.load(step.work / WITHHELD).mean()
        note = f"The engine saw no evaluated name: {share:.1%} of the corpus was withheld from it."
    else:
        note = "classdict cannot know what your engine was trained on. If it has seen these "
        note += "sentences or names, the dictionary will seem to help less than it does."
    confidences = [run.confidences for run in learned["classdict"]]
    figures: dict[str, Any] = {
        **Scorer(made, names, step.settings.ribes).report(compared, confidences),
        "folds": step.settings.evaluation.folds,
        "seeds": list(folds),
        "stand_ins": {
            old.name: {"given": old.stand_ins[0].ja, "chosen": new.stand_ins[0].ja}
            for old, new in zip(classes, records.read_classes(step.work / SUGGESTED), strict=True)
        },
        "notes": [note],
    }
    write_json(step.out / REPORT, figures)
    write_text(step.out / PAGE, rendering.page(figures))
    write_text(step.out / CHART, rendering.chart(figures))


def _predicted(step: Step) -> tuple[dict[str, list[conditions.Predictions]], list[int]]:
    """Each model's cross-validations, and the default one's class for each extra example."""
    stored, make = read_json(step.work / PREDICTIONS), conditions.Predictions._make
    learned = {model: list(map(make, runs)) for model, runs in stored["learned"].items()}
    return learned, stored["extras"]
