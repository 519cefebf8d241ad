"""Labelling on Apache Beam, with the same function that labels on one machine.

Workers only translate and score. Each leaves its results in a shared folder, and the process that
started the pipeline writes the dataset from them. So a worker never loads TensorFlow, and the
dataset belongs to the user who asked for it, whichever user the workers run as.
"""

import atexit
import contextlib
import secrets
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import apache_beam as beam
import grpc
from apache_beam.options.pipeline_options import StandardOptions

from classdict_tf.errors import ClassdictError
from classdict_tf.formats.records import Example
from classdict_tf.labelling.scoring import Labelled, Labeller
from classdict_tf.runtime.extras import require_extra
from classdict_tf.runtime.files import SCRATCH_PREFIX, read_json, write_json

OpenLabeller = Callable[[], contextlib.AbstractContextManager[Labeller]]

_DEFAULT_RUNNER = "FnApiRunner"  # Beam's own default downloads a program.
_FAILURE = "failure.json"  # The message of an error that stopped a worker.
_ANY_PORT_ON_ALL_INTERFACES, _ANY_PORT_ON_LOOPBACK = "[::]:0", "localhost:0"

# A worker process loads its engine once, however many bundles and threads it runs.
_labellers: dict[Path, Labeller] = {}  # By the pipeline's results folder.
_engines = contextlib.ExitStack()
_lock = threading.Lock()


def label_on_beam(
    batches: Sequence[Sequence[Example]],
    open_labeller: OpenLabeller,
    shared_folder: Path,
    options: Any,
    runner: Any = None,
) -> Iterator[Labelled | None]:
    """Gives what `Labeller.label_all` gives for the examples of all batches, in their order.

    `open_labeller` must pickle, and every worker must see `shared_folder` at the same path.
    `options` and `runner` are as for `beam.Pipeline`.
    """
    with _results_folder(shared_folder) as folder, _runner_of(options, runner) as runner:
        try:
            with _servers_on_loopback(), beam.Pipeline(runner, options) as pipeline:
                numbered = pipeline | beam.Create(list(enumerate(batches)))
                _ = numbered | "Label" >> beam.Map(_label_batch, open_labeller, folder)
        except Exception as error:  # Each runner has its own types, and its own long traceback.
            raise ClassdictError(f"labelling on Beam failed: {_cause(error, folder)}") from error
        finally:
            _close_engine()  # An in-process runner has loaded it here.
        for number, batch in enumerate(batches):
            for example, fields in zip(batch, read_json(folder / f"{number}.json"), strict=True):
                yield Labelled(example, *fields) if fields else None


@contextlib.contextmanager
def _runner_of(options: Any, given: Any) -> Iterator[Any]:
    runner = given or (options and options.view_as(StandardOptions).runner) or _DEFAULT_RUNNER
    if runner != "DaskRunner":
        yield runner
        return
    # Beam knows this runner, and its options, only once their module has been imported.
    require_extra("dask", "DaskRunner")
    import distributed
    from apache_beam.runners.dask.dask_runner import DaskRunner

    try:
        yield DaskRunner()
    finally:
        with contextlib.suppress(ValueError):  # It never connected.
            distributed.default_client().close()  # Beam leaves its client open.


def _cause(error: Exception, folder: Path) -> str:
    if (folder / _FAILURE).exists():
        return read_json(folder / _FAILURE)
    return str(error).strip().rpartition("\n")[2] or repr(error)


@contextlib.contextmanager
def _results_folder(parent: Path) -> Iterator[Path]:
    """A folder in which any user can write, but only if they have been told its name.

    The name is random, and the folder above it cannot be listed.
    """
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=parent) as scratch:
        folder = Path(scratch, secrets.token_hex())
        folder.mkdir()
        folder.chmod(0o777)
        folder.parent.chmod(0o711)
        yield folder


@contextlib.contextmanager
def _servers_on_loopback() -> Iterator[None]:
    """Keeps the gRPC servers of Beam's local runners off the network.

    With several workers, Beam listens on all interfaces, without authentication, and has no option
    to change that. Its workers only ever connect to localhost.
    """
    make_server = grpc.server

    def make_local_server(*arguments: Any, **options: Any) -> Any:
        server = make_server(*arguments, **options)
        add_port = server.add_insecure_port
        server.add_insecure_port = lambda address: add_port(
            _ANY_PORT_ON_LOOPBACK if address == _ANY_PORT_ON_ALL_INTERFACES else address
        )
        return server

    grpc.server = make_local_server
    try:
        yield
    finally:
        grpc.server = make_server


# What follows runs on the workers.


def _label_batch(
    batch: tuple[int, Sequence[Example]], open_labeller: OpenLabeller, folder: Path
) -> None:
    """A runner may repeat this, which only writes the same file again."""
    number, examples = batch
    try:
        results = list(_labeller(open_labeller, folder).label_all(examples))
        _write_for_anyone(folder / f"{number}.json", [found and found[1:] for found in results])
    except (ClassdictError, OSError) as error:
        with contextlib.suppress(ClassdictError, OSError):  # The folder itself may be the trouble.
            _write_for_anyone(folder / _FAILURE, str(error))
        raise


def _write_for_anyone(path: Path, value: Any) -> None:
    write_json(path, value)
    path.chmod(0o644)  # Whatever this worker's umask is.


def _labeller(open_labeller: OpenLabeller, folder: Path) -> Labeller:
    with _lock:
        if folder not in _labellers:
            _close_engine()  # That of an earlier pipeline, in a worker that outlives its jobs.
            _labellers[folder] = _engines.enter_context(open_labeller())
        return _labellers[folder]


@atexit.register
def _close_engine() -> None:
    _labellers.clear()
    _engines.close()
