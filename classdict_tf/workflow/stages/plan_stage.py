"""The stage that measures which plan suits a local engine, for --plan=auto."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.guessing import default_class
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.dictionary.rows import entry_of
from classdict_tf.formats.records import read_examples, read_names
from classdict_tf.runtime.files import read_json, write_json
from classdict_tf.settings.translating import AS_WRITTEN, AUTO, STAND_INS
from classdict_tf.text.english import scoring_tokens
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.choosing import agreement
from classdict_tf.translation.engine import Engine
from classdict_tf.translation.results import Method
from classdict_tf.translation.strategy import Strategy, strategy_for
from classdict_tf.translation.translator import Translator
from classdict_tf.workflow import workdir
from classdict_tf.workflow.engines import engine_spec, open_engine, stored_classes
from classdict_tf.workflow.stage import Stage, Step
from classdict_tf.workflow.stages.stand_in_stage import fitted_classes
from classdict_tf.workflow.workdir import WorkDir

PLAN = "plan.json"
_TRIALS = 100  # Sentences in each of the two trials.
_FEWEST_NAMES = 10  # Fewer do not show what the engine makes of a new name.
# Below this share of names in place after one call, most lines with a name would be sent again.
_LEAST_KEPT = 0.75
_FRAME = "{}について教えてください。"
_log = logging.getLogger(__name__)


def plan_stage(work: WorkDir) -> Stage:
    """It reads the dictionary as it is then, and is not redone for each new name."""
    values = {"calls_per_line": work.settings.translating.calls_per_line}
    return Stage(_measure, [PLAN], ["stand_ins", "extract"], [], values, probe=_readiness)


def plan_for(work: WorkDir, engine: Engine) -> str:
    """What --plan means for this engine."""
    if (plan := work.settings.translating.plan) != AUTO:
        return plan
    if engine.capabilities.is_hosted:
        return AS_WRITTEN
    measured = read_json(work / PLAN) if work.key_of("plan") and (work / PLAN).exists() else {}
    is_better = measured.get("plan") == AS_WRITTEN and measured["engine"] == engine.identity
    return AS_WRITTEN if is_better else STAND_INS


def _readiness(work: WorkDir) -> str:
    """Empty while there is nothing to measure, so the runner asks again after `dictionary`."""
    # A phrase-based engine only copies a new name.
    is_open = work.settings.translating.plan == AUTO and engine_spec(work).has_own_identity
    return "ready" if is_open and len(_own_entries(work)) >= _FEWEST_NAMES else ""


def _measure(step: Step) -> None:
    """as_written must keep most of the user's names, and score as well as stand_ins does."""
    work, measured = step.work, {}
    if _readiness(work):
        with open_engine(work, step.threads) as engine:
            if not engine.capabilities.is_hosted:
                measured = _trials(work, engine)
    write_json(step.out / PLAN, measured)


def _trials(work: WorkDir, engine: Engine) -> dict[str, object]:
    translator = Translator(engine, fitted_classes(work))
    once = translator.under(Strategy(Budget(limit=1), plan=AS_WRITTEN))
    names = [name for result in once.translate_each(_own_names(work)) for name in result.names]
    if len(names) < _FEWEST_NAMES:
        return {}
    kept = fmean(name.method is not Method.APPENDED for name in names)
    _log.info("  sent as written, %.0f%% of your names came out right or were repaired", 100 * kept)
    scores = {}
    if kept >= _LEAST_KEPT:
        scores = {plan: _score(work, translator, plan) for plan in (AS_WRITTEN, STAND_INS)}
    plan = max(scores, key=scores.__getitem__, default=STAND_INS)
    _log.info("  --plan=auto means %s", plan)
    return {"plan": plan, "engine": engine.identity, "names_kept": kept, "scores": scores}


def _own_entries(work: WorkDir) -> list[Entry]:
    path = work / workdir.DICTIONARY
    if not (work.key_of("dictionary") and path.is_file() and path.stat().st_size):
        return []
    entries = map(entry_of, read_names(path, needs_english=False))
    return [entry for entry in entries if entry.is_enabled and not entry.is_extracted]


def _own_names(work: WorkDir) -> Iterator[tuple[str, Dictionary]]:
    """A sentence for each of some entries, from all parts of the dictionary."""
    classes, entries = stored_classes(work), _own_entries(work)
    for entry in entries[:: len(entries) // _TRIALS + 1]:
        yield _FRAME.format(entry.ja), Dictionary([replace(entry, is_forced=True)], classes)


def _score(work: WorkDir, translator: Translator, plan: str) -> float:
    """The mean of RIBES and word overlap on some of the examples, whose English is known."""
    examples, classes = read_examples(work / workdir.EXAMPLES), stored_classes(work)
    examples = examples[:: len(examples) // _TRIALS + 1]
    entries = (Entry(e.name_ja, e.name_en, *default_class(e.name_ja)) for e in examples)
    lines = (
        (e.ja, Dictionary([entry], classes)) for e, entry in zip(examples, entries, strict=True)
    )
    strategy = replace(strategy_for(translator.engine, work.settings.translating), plan=plan)
    results = translator.under(strategy).translate_each(lines)
    return fmean(
        agreement(scoring_tokens(example.en), scoring_tokens(result.text))
        for example, result in zip(examples, results, strict=True)
    )
