"""Bringing stages up to date."""

import logging
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from classdict_tf import workdir
from classdict_tf.corpus import records
from classdict_tf.errors import InputError
from classdict_tf.files import SCRATCH_PREFIX, file_fingerprint, fingerprint, replacing
from classdict_tf.pipeline.sample import SAMPLE_SETTINGS
from classdict_tf.pipeline.stages import Stage, stages
from classdict_tf.pipeline.steps import Step
from classdict_tf.workdir import WorkDir

EVERYTHING = ("dictionary", "export")
_log = logging.getLogger(__name__)


def run(
    work_dir: str | os.PathLike[str],
    targets: Sequence[str] = EVERYTHING,
    threads: int = 0,
    **settings: Any,
) -> WorkDir:
    """Runs the target stages and any earlier ones, where their results are missing or stale.

    `settings` are named as their flags are, and the work directory remembers them. With neither
    `corpus` nor `examples`, now or earlier, the sample is used.
    """
    work = WorkDir(work_dir)
    with work.locked():
        _apply(work, settings)
        plan = stages(work)
        order = list(
            dict.fromkeys(name for target in targets for name in _with_sources(plan, target))
        )
        _check_inputs(work, [plan[name] for name in order])
        work.claim(artefact for name in order for artefact in plan[name].artefacts)
        for name in order:
            key = stage_key(work, plan[name])
            if work.key_of(name) != key or not all(
                (work / a).exists() for a in plan[name].artefacts
            ):
                _run_stage(work, name, plan[name], key, threads)
            elif name in targets:
                _log.info("%s: up to date", name)
        work.remember_settings()
    return work


def stage_key(work: WorkDir, stage: Stage) -> str:
    """Fingerprints all that a stage's result depends on. Its sources must be up to date."""
    files = [path and file_fingerprint(path) for path in stage.files]
    return fingerprint(stage.revision, list(map(work.key_of, stage.sources)), files, stage.values)


def _apply(work: WorkDir, changes: dict[str, Any]) -> None:
    """The sample's files are defaults only for as long as the corpus is the sample's."""
    inputs = vars(work.settings.inputs)
    own = {key: None for key, path in SAMPLE_SETTINGS.items() if inputs[key] == path}
    settings = work.settings.changed({**own, **changes})
    if not (settings.inputs.corpus or settings.inputs.examples):
        unset = {
            key: path for key, path in SAMPLE_SETTINGS.items() if not vars(settings.inputs)[key]
        }
        settings = settings.changed(unset)
        if not own:
            _log.info("No --corpus: using the sample, a model-written travel phrasebook.")
    work.settings = settings


def _with_sources(plan: dict[str, Stage], name: str) -> Iterator[str]:
    for source in plan[name].sources:
        yield from _with_sources(plan, source)
    yield name


def _check_inputs(work: WorkDir, planned: list[Stage]) -> None:
    """Finds, before the long stages, the mistakes that a later stage would stumble on."""
    inputs, moses = work.settings.inputs, work.settings.moses
    read = {path for stage in planned for path in stage.files}
    results = {
        (work / a).resolve()
        for stage in planned
        for a in stage.artefacts
        if a != workdir.DICTIONARY
    }
    for path in [*vars(inputs).values(), moses.moses_bin, moses.moses_ini]:
        if path and path in read and not path.is_file():
            raise InputError(path, "is a folder, not a file" if path.is_dir() else "no such file")
        if path and results & {path.resolve(), *path.resolve().parents}:
            raise InputError(
                path, "would be overwritten by this run; copy it out of the work directory"
            )
    if inputs.names and inputs.names in read:
        records.read_names(
            inputs.names, records.read_classes(inputs.classes or records.DEFAULT_CLASSES)
        )


def _run_stage(work: WorkDir, name: str, stage: Stage, key: str, threads: int) -> None:
    _log.info("%s: %s", name, "redoing, as its inputs changed" if work.key_of(name) else "running")
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=work.root) as scratch:
        stage.step(Step(work, Path(scratch), key, threads))
        work.forget(name)
        for made in Path(scratch).iterdir():
            with replacing(work / made.name) as fresh:
                made.rename(fresh)
    work.record(name, key, {source: work.key_of(source) for source in stage.sources})
    work.remember_settings()
    _log.info("  done in %.1f s", time.monotonic() - started)
