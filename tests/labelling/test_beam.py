"""Labelling on Apache Beam: in this process, and on worker processes of their own."""

import ipaddress
import json
import os
import shlex
import shutil
import socket
import stat
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from classdict_tf.api.running import run
from classdict_tf.engines.command import CommandEngine
from classdict_tf.engines.ctranslate2 import CTranslate2Engine
from classdict_tf.errors import ClassdictError
from classdict_tf.labelling.builder import read_labels
from classdict_tf.workflow.stages import corpus_stages as steps

pytest.importorskip("apache_beam")
TESTS = Path(__file__).parents[1]
TWO_PROCESSES = "direct_running_mode=multi_processing,direct_num_workers=2"
NOBODY = 65534


class Workers:
    """Has Beam start its workers through beam_worker.py, and reads what they log."""

    def __init__(self, folder, monkeypatch):
        self.logs, self._monkeypatch = folder / "logs", monkeypatch
        self.logs.mkdir()
        self.logs.chmod(0o777)
        monkeypatch.setenv("DRIVER_PID", str(os.getpid()))

    def label(self, work, python=(sys.executable,)):
        """Labels the work directory again, and checks that the records are the same."""
        expected = read_labels(work / "tfds")
        shutil.rmtree(work / "tfds")
        command = shlex.join(map(str, [*python, TESTS / "beam_worker.py", self.logs]))
        with self._monkeypatch.context() as patch:
            patch.setattr(sys, "executable", command)  # Beam gives this to a shell.
            run(work, ["label"], beam_pipeline_options=TWO_PROCESSES)
        assert_same_records(read_labels(work / "tfds"), expected)
        assert not list(work.glob(".classdict-partial-*"))

    def logged(self, key):
        """For each worker process, the values that it logged under this key."""
        logs = (map(json.loads, path.read_text().splitlines()) for path in self.logs.iterdir())
        return [[event[key] for event in events if key in event] for events in logs]


@pytest.fixture
def workers(tmp_path, monkeypatch):
    return Workers(tmp_path, monkeypatch)


@pytest.fixture
def few_examples(sample, write):
    lines = (sample / "examples.tsv").read_text(encoding="utf-8").splitlines(keepends=True)
    return write("examples.tsv", "".join(lines[:65]))


@pytest.fixture
def label_with_command(few_examples, monkeypatch):
    # So that there are several batches.
    monkeypatch.setattr(
        CommandEngine, "capabilities", replace(CommandEngine.capabilities, batch_size=1)
    )
    settings = {"translate_command": "sed 's/カナダ/ Canada /'", "fit_stand_ins": False}

    def label(folder):
        # Results are no more readable than the examples, so those stand beside the work directory.
        examples = shutil.copyfile(few_examples, folder.with_name("public_examples.tsv"))
        return run(folder, ["label"], examples=examples, **settings)

    return label


def assert_same_records(found, expected):
    assert found.keys() == expected.keys()
    for feature in expected:
        assert found[feature].tolist() == expected[feature].tolist(), feature


def test_the_default_runner_opens_no_socket(sample, work, monkeypatch):
    opened, start_engine = [], steps.start_engine
    monkeypatch.setattr(steps, "start_engine", lambda *a: opened.append(1) or start_engine(*a))
    monkeypatch.setattr(socket.socket, "connect", None)
    monkeypatch.setattr("grpc._server.create_server", None)
    shutil.rmtree(work / "tfds")
    run(work, ["label"], beam_pipeline_options="job_name=labels")
    assert_same_records(read_labels(work / "tfds"), read_labels(sample / "tfds"))
    assert opened == [1]


def test_worker_processes_with_the_built_in_engine(work, workers):
    workers.label(work)
    assert workers.logged("engine") == [[True], [True]]
    assert workers.logged("has_tensorflow") == [[False], [False]]
    hosts = {host for (seen,) in workers.logged("hosts") for host in seen}
    addresses = [ipaddress.ip_address(host.removeprefix("::ffff:")) for host in hosts]
    assert addresses and all(address.is_loopback for address in addresses)


def test_worker_processes_with_a_neural_engine(
    neural, few_examples, workers, tmp_path, monkeypatch
):
    # So that there are several batches.
    monkeypatch.setattr(
        CTranslate2Engine, "capabilities", replace(CTranslate2Engine.capabilities, batch_size=1)
    )
    settings = {"ctranslate2_model": neural, "examples": few_examples, "fit_stand_ins": False}
    classes = tmp_path / "classes.csv"
    classes.write_text("class,ja,en\nplace,カナダ,Canada\nperson,トム,Tom\n", encoding="utf-8")
    workers.label(run(tmp_path / "work", ["label"], classes=classes, **settings).root)
    assert workers.logged("engine") == [[True], [True]]


def test_worker_processes_open_no_database(label_with_command, workers, tmp_path):
    work = label_with_command(tmp_path / "work")
    assert work.cache.exists()
    workers.label(work.root)
    assert workers.logged("engine") == [[True], [True]]
    assert workers.logged("database") == [[], []]


def python_as_nobody():
    """A command that runs this environment as another user, with a private umask and no home."""
    if os.geteuid() != 0 or not shutil.which("setpriv"):
        pytest.skip("only root can start a process as another user, with setpriv")
    paths = [str(TESTS.parent), *(path for path in sys.path if "site-packages" in path)]
    switch = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    environment = ["env", "HOME=/nonexistent", f"PYTHONPATH={':'.join(paths)}"]
    private = ["sh", "-c", 'umask 077 && exec "$@"', "sh"]
    for python in (sys.executable, "/usr/bin/python{}.{}".format(*sys.version_info)):
        command = [*switch, *environment, *private, python]
        check = [*command, "-c", "import psutil, classdict_tf"]
        if subprocess.run(check, capture_output=True).returncode == 0:
            return command
    pytest.skip("another user cannot read this environment")


def test_workers_under_another_user(label_with_command, monkeypatch):
    python = python_as_nobody()
    with tempfile.TemporaryDirectory() as name:  # Only their owner can enter pytest's folders.
        folder = Path(name)
        folder.chmod(0o755)
        work, workers = label_with_command(folder / "work").root, Workers(folder, monkeypatch)
        workers.label(work, python)
        assert workers.logged("user") == [[NOBODY], [NOBODY]]
        assert {path.stat().st_uid for path in work.rglob("*")} == {os.getuid()}


def test_only_those_who_are_told_its_name_can_reach_the_results_folder(tmp_path):
    from classdict_tf.labelling.beam import _results_folder

    with _results_folder(tmp_path) as folder:
        assert folder.stat().st_mode & stat.S_IRWXO == stat.S_IRWXO
        assert folder.parent.stat().st_mode & stat.S_IRWXO == stat.S_IXOTH
        assert folder.parent.parent == tmp_path and len(folder.name) >= 32


def test_a_workers_error_is_one_line_and_the_last_labels_stay(work, sample, monkeypatch):
    def fail(*_):
        raise ClassdictError("the model is gone")

    monkeypatch.setattr(steps, "start_engine", fail)
    with pytest.raises(ClassdictError, match="^labelling on Beam failed: the model is gone$"):
        run(work, ["label"], beam_pipeline_options="job_name=labels", ribes_alpha=0.5)
    assert_same_records(read_labels(work / "tfds"), read_labels(sample / "tfds"))


def test_a_dask_cluster_gives_the_same_records(sample, work):
    distributed = pytest.importorskip("distributed")
    shutil.rmtree(work / "tfds")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        options = f"runner=DaskRunner,dask_client_address={cluster.scheduler_address}"
        run(work, ["label"], beam_pipeline_options=options)
        assert cluster.scheduler.n_tasks
    assert_same_records(read_labels(work / "tfds"), read_labels(sample / "tfds"))
