"""The stage that fits stand-ins to the engine, and its table, which a person may edit."""

import dataclasses
import logging
from collections.abc import Sequence
from pathlib import Path

from classdict_tf.errors import InputError
from classdict_tf.formats import records
from classdict_tf.formats.tables import write_table
from classdict_tf.lexicon.word_classes import WordClass, from_plain, to_plain
from classdict_tf.runtime.files import read_json, write_json
from classdict_tf.translation.stand_ins import SPAN_CLASSES
from classdict_tf.workflow import workdir
from classdict_tf.workflow.costs import announce_fitting
from classdict_tf.workflow.engines import (
    engine_identity,
    engine_spec,
    open_engine,
    require_consent,
    stored_classes,
)
from classdict_tf.workflow.sample import is_day_one
from classdict_tf.workflow.stage import Stage, Step
from classdict_tf.workflow.workdir import WorkDir

STAND_INS = "stand_ins.tsv"
_AS_FITTED = "stand_ins.json"  # The table's classes as they were measured, to tell edits by.
_POOR_SURVIVAL = 0.8
_log = logging.getLogger(__name__)


def fitting_stage(work: WorkDir) -> Stage:
    """Whatever translates depends on this stage, and so on the engine."""
    spec, s = engine_spec(work), work.settings
    return Stage(
        fit,
        [STAND_INS, _AS_FITTED],
        ["classes", "extract", *spec.stages],
        spec.files,
        {**spec.values, **vars(s.fitting), "pinned": bool(s.inputs.classes)},
        probe=engine_identity if spec.has_own_identity else _checked,
    )


def fitted_classes(work: WorkDir) -> list[WordClass]:
    """The classes with the stand-ins of the table, then those of protected spans.

    A class that the table lacks has the stand-ins that it was given.
    """
    given = stored_classes(work)
    if not (work.key_of("stand_ins") and (work / STAND_INS).exists()):
        return given
    table = _read(work / STAND_INS)
    known = [*given, *from_plain(read_json(work / _AS_FITTED))]
    if unknown := table.keys() - {*SPAN_CLASSES, *(word_class.name for word_class in known)}:
        raise InputError(work / STAND_INS, f"there is no class {min(unknown)!r}")
    classes = [dataclasses.replace(c, stand_ins=table.get(c.name, c).stand_ins) for c in given]
    return classes + [table[name] for name in SPAN_CLASSES if name in table]


def fit(step: Step) -> None:
    work = step.work
    write_stand_ins(
        step, [] if is_day_one(work) else records.read_names(work / workdir.NAMES), work
    )


def write_stand_ins(step: Step, names: Sequence[records.Name], edits_in: WorkDir) -> None:
    """`names` are the corpus's names that may serve as stand-ins."""
    from classdict_tf.translation.fitting import Fitted, fit_stand_ins, most_calls, unfitted

    work, classes = step.work, stored_classes(step.work)
    rows = unfitted(classes)
    if step.settings.fitting.fit_stand_ins:
        with open_engine(work, step.threads) as engine:
            announce_fitting(work, most_calls(engine))
            rows = fit_stand_ins(engine, classes, names, are_users=bool(step.inputs.classes))
    order = [*(c.name for c in classes), *SPAN_CLASSES]
    measured = [WordClass(n, tuple(r.stand_in for r in rows if r.word_class == n)) for n in order]
    measured = [word_class for word_class in measured if word_class.stand_ins]
    write_json(step.out / _AS_FITTED, to_plain(measured))

    figures = {(row.word_class, row.stand_in): row for row in rows}
    edited = [word_class for word_class in _edited(edits_in) if word_class.name in order]
    for word_class in edited:
        _log.info("  %s keeps the stand-ins that you gave it in %s", word_class.name, STAND_INS)
    kept = {word_class.name: word_class for word_class in (*measured, *edited)}.values()
    rows = [figures.get((c.name, s), Fitted(c.name, s)) for c in kept for s in c.stand_ins]
    cells = (
        {"class": name, **vars(stand_in), "survival": _cell(survival), "agreement": _cell(agreed)}
        for name, stand_in, survival, agreed in rows
    )
    write_table(step.out / STAND_INS, ["class", "ja", "en", "form", "survival", "agreement"], cells)
    for name, first, survival, _ in {row.word_class: row for row in rows[::-1]}.values():
        if survival is not None and survival < _POOR_SURVIVAL and name not in SPAN_CLASSES:
            _log.warning(
                "  The engine lost %s (%s), the first stand-in of %s, in %.0f%% of trials; see %s",
                *(first.ja, first.en, name, 100 * (1 - survival), STAND_INS),
            )


def _checked(work: WorkDir) -> str:
    """For an engine that its files identify. It fails early if its program may not run."""
    require_consent(work)
    return "files"


def _read(path: Path) -> dict[str, WordClass]:
    return {word_class.name: word_class for word_class in records.read_classes(path)}


def _edited(work: WorkDir) -> list[WordClass]:
    """The classes whose rows a person has changed."""
    if not ((work / STAND_INS).exists() and (work / _AS_FITTED).exists()):
        return []
    measured = from_plain(read_json(work / _AS_FITTED))
    return [c for c in _read(work / STAND_INS).values() if c not in measured]


def _cell(share: float | None) -> str:
    return "" if share is None else f"{share:.2f}"
