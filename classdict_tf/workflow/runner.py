"""Bringing the stages of a work directory up to date."""

import dataclasses
import errno
import functools
import logging
import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from classdict_tf.editing.history import history_of
from classdict_tf.errors import ArgumentError, ClassdictError, InputError
from classdict_tf.formats import records
from classdict_tf.formats.skipping import quietly
from classdict_tf.runtime.arguments import unknown_name
from classdict_tf.runtime.files import SCRATCH_PREFIX, file_fingerprint, fingerprint, naming
from classdict_tf.runtime.garbage import rare_garbage_collection
from classdict_tf.runtime.permissions import quoting, restrict
from classdict_tf.workflow import workdir
from classdict_tf.workflow.sample import apply_settings
from classdict_tf.workflow.stage import Stage, Step
from classdict_tf.workflow.stages.corpus_stages import given_classes
from classdict_tf.workflow.stages.graph import stages
from classdict_tf.workflow.workdir import WorkDir

EVERYTHING = ("dictionary", "export")
_log = logging.getLogger(__name__)


def bring_up_to_date(
    work: WorkDir, targets: Sequence[str], threads: int, settings: Mapping[str, Any]
) -> WorkDir:
    """Runs the target stages, and any earlier ones whose results are missing or stale."""
    with work.locked():
        apply_settings(work, settings)
        work.note_given(settings)
        plan = stages(work)
        for target in targets:
            if target not in plan:
                raise ArgumentError(unknown_name("stage", target, plan))
        run_stages(work, plan, targets, threads)
    return work


def run_stages(
    work: WorkDir,
    plan: dict[str, Stage],
    targets: Sequence[str],
    threads: int,
    donor: WorkDir | None = None,
    *,
    with_sources: bool = True,
) -> None:
    """Runs the stages of `plan` that the targets need. The caller must hold the lock.

    A result that the work directory `donor` already has is copied from there. Results that replace
    earlier ones are committed together with the settings, once all targets are made. With
    `with_sources` off, earlier stages are not brought up to date.
    """
    order = list(dict.fromkeys(name for target in targets for name in _with_sources(plan, target)))
    order = order if with_sources else list(targets)
    if donor:
        work.inherit_readings(donor)
    _check_inputs(work, [plan[name] for name in order])
    # Probing first reports a broken engine before any long stage.
    probed = {name: probe(work) for name in order if (probe := plan[name].probe)}
    work.claim([artefact for name in order for artefact in plan[name].artefacts])
    has_changed = False
    for name in order:
        stage = plan[name]
        quoted = _quoted_files(work, plan, name)
        _restrict_all(_results_in_place(work, stage), quoted)  # An input may be private by now.
        if _can_keep_without_input(work, name, stage):
            continue
        key = stage_key(work, stage, probed.get(name))
        if _has_result(work, name, stage, key):
            if name in targets:
                _log.info("%s: up to date", name)
            continue
        # A result that replaces nothing can be committed at once: no consistent set is broken.
        is_addition = not (work.is_holding or work.key_of(name)) and (
            work.is_new or not work.changed_settings()
        )
        if work.resume(name, key):
            _log.info("%s: taken from the run that did not finish", name)
        else:
            if donor and _has_result(donor, name, stage, key):
                stage = dataclasses.replace(stage, step=functools.partial(_copy, donor, stage))
            _run_stage(work, name, stage, key, threads, quoted)
        has_changed = True
        if is_addition or stage.commits:
            work.commit()
    work.commit()
    if has_changed and set(EVERYTHING) <= set(targets) or not work.has_unfinished_run:
        work.discard_unfinished()
    elif not has_changed:
        _log.info("An earlier run did not finish. To resume it, give its flags again.")


def _quoted_files(work: WorkDir, plan: dict[str, Stage], name: str) -> list[Path | None]:
    """The files whose content may show in a stage's result."""
    earlier = [plan[source] for source in set(_with_sources(plan, name)) - {name}]
    files = [path for stage in (*earlier, plan[name]) for path in stage.files]
    files += [path for stage in (*earlier, plan[name]) for path in stage.also_quotes()]
    # An artefact is still as private as an input that has since been removed.
    return [*files, *(work / artefact for stage in earlier for artefact in stage.artefacts)]


def _results_in_place(work: WorkDir, stage: Stage) -> list[Path]:
    """The stage's artefacts, with their earlier versions and the logs of their making."""
    results = [work / artefact for artefact in stage.artefacts]
    logs = [work / workdir.LOGS] if workdir.CLASSIFIER in stage.artefacts else []
    return [*results, *map(history_of, results), *logs]


def _restrict_all(paths: Iterable[Path], quoted: Sequence[Path | None]) -> None:
    with quoting(*quoted):
        for path in paths:
            restrict(path)


def _has_result(work: WorkDir, name: str, stage: Stage, key: str | None) -> bool:
    return work.key_of(name) == key and all((work / a).exists() for a in stage.artefacts)


def _can_keep_without_input(work: WorkDir, name: str, stage: Stage) -> bool:
    """Whether a stage's input file is gone, but its result can stay. Raises if it cannot."""
    gone = next(filter(work.is_gone, stage.files), None)
    if not gone:
        return False
    inputs = [k for k, path in vars(work.settings.inputs).items() if path and path in stage.files]
    if (
        work.changed_settings() & {*stage.values, *inputs}
        or not work.is_current(name)
        or not _has_result(work, name, stage, work.key_of(name))
    ):
        raise InputError(gone, f"is gone, and `{name}` needs it; give the file's new path")
    _log.info("%s: kept as it is, since %s is gone", name, gone)
    return True


def _copy(donor: WorkDir, stage: Stage, step: Step) -> None:
    for artefact in stage.artefacts:
        copy = shutil.copytree if (donor / artefact).is_dir() else shutil.copyfile
        copy(donor / artefact, step.out / artefact)


def stage_key(work: WorkDir, stage: Stage, probed: str | None = None) -> str:
    """A fingerprint of everything that a stage's result depends on.

    The stage's sources must be up to date.
    """
    files = [path and file_fingerprint(work.locate(path)) for path in stage.files]
    if stage.probe:
        files.append(probed or stage.probe(work))
    return fingerprint(stage.revision, list(map(work.key_of, stage.sources)), files, stage.values)


def _with_sources(plan: dict[str, Stage], name: str) -> Iterator[str]:
    for source in plan[name].sources:
        yield from _with_sources(plan, source)
    yield name


def _check_inputs(work: WorkDir, planned: list[Stage]) -> None:
    """Reports mistakes in the input files now, and not after the long stages have run."""
    values = (value for group in work.settings.groups() for value in vars(group).values())
    read = {path for stage in planned for path in stage.files}
    results = {
        (work / a).resolve()
        for stage in planned
        for a in stage.artefacts
        if a != workdir.DICTIONARY
    }
    for path in [value for value in values if isinstance(value, Path)]:
        if path in read and not (path.is_file() or work.is_gone(path)):
            raise InputError(path, "is a folder, not a file" if path.is_dir() else "no such file")
        if results & {path.resolve(), *path.resolve().parents}:
            raise InputError(
                path, "would be overwritten by this run; copy it out of the work directory"
            )
    if any(workdir.DICTIONARY in stage.artefacts for stage in planned):
        _check_names(work)


def _check_names(work: WorkDir) -> None:
    inputs, dictionary = work.settings.inputs, work / workdir.DICTIONARY
    classes = None if work.is_gone(inputs.classes) else given_classes(work)
    with quietly():  # The stage itself logs any assumptions about the files.
        if inputs.names and not work.is_gone(inputs.names):
            reading = vars(work.reading_of(inputs.names))
            records.read_names(inputs.names, classes, needs_english=False, **reading)
        if work.key_of("dictionary") and dictionary.is_file() and dictionary.stat().st_size:
            records.read_names(dictionary, classes, skip_faulty=False)


@contextmanager
def _plain_write_errors(path: Path) -> Iterator[None]:
    """Turns the errors that NumPy, TensorFlow and TFDS raise on a full disk into an OSError."""
    try:
        with naming(path):
            yield
    except OSError as error:
        if error.errno is None and " requested and " in str(error):
            raise OSError(f"{path}: could not be written whole; is the disk full?") from error
        raise
    except Exception as error:
        for number in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            if not isinstance(error, ClassdictError) and os.strerror(number) in str(error):
                raise OSError(number, os.strerror(number), str(path)) from error
        raise


def _run_stage(
    work: WorkDir, name: str, stage: Stage, key: str, threads: int, quoted: Sequence[Path | None]
) -> None:
    _log.info("%s: %s", name, "redoing, as its inputs changed" if work.key_of(name) else "running")
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=work.root) as scratch:
        encoding = next(filter(None, map(work.encoding_of, stage.files)), "")
        result = work.root.joinpath(*stage.artefacts[:1])
        with _plain_write_errors(result), rare_garbage_collection(), quoting(*quoted):
            stage.step(Step(work, Path(scratch), key, threads, encoding))
        _restrict_all(Path(scratch).iterdir(), quoted)
        work.hold(name, key, {s: work.key_of(s) for s in stage.sources}, Path(scratch))
    _log.info("  done in %.1f s", time.monotonic() - started)
