import logging
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import filelock
import pytest

from classdict_tf.api.running import run
from classdict_tf.editing.verdict import Verdict

ROOT = Path(__file__).resolve().parents[1]
_STATE = tempfile.TemporaryDirectory()  # Tests must not write to the developer's own.
os.environ["XDG_STATE_HOME"] = _STATE.name


@pytest.fixture(scope="session")
def shared():
    """Reference data that only the project's developers hold."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no reference data beside the checkout")
    return folder


@pytest.fixture(scope="session")
def neural(shared):
    """A real neural engine, which only the project's developers hold."""
    pytest.importorskip("ctranslate2")
    return shared.parent / "engines" / "neural"


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """A work directory in which the sample has run. Tests only read it.

    To save its run while working on a few tests, name a folder to keep it in CLASSDICT_TEST_SAMPLE.
    """
    if kept := os.environ.get("CLASSDICT_TEST_SAMPLE"):
        return run(kept).root
    # pytest-xdist's workers have folders side by side. They share one run in the folder above.
    folder = tmp_path_factory.getbasetemp()
    folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    work, finished = folder / "作業 work", folder / "sample.finished"
    with filelock.FileLock(folder / "sample.lock"):
        if not finished.exists():
            run(work)
            finished.touch()
    return work


@pytest.fixture
def work(sample, tmp_path):
    """A copy of the sample's work directory."""
    return Path(shutil.copytree(sample, tmp_path / "work"))


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture(scope="session")
def classdict():
    """Runs the command in a process of its own."""

    def run_command(*arguments, stdin="", status=0):
        command = [sys.executable, "-m", "classdict_tf", *map(str, arguments)]
        done = subprocess.run(command, input=stdin.encode(), capture_output=True, timeout=300)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert done.returncode == status, done.stderr
        return done

    return run_command


@pytest.fixture
def messages(caplog, monkeypatch):
    """The package's log, as text."""
    monkeypatch.setattr(logging.getLogger("classdict_tf"), "propagate", True)
    caplog.set_level(logging.INFO, "classdict_tf")
    return caplog


@pytest.fixture
def quick_classifier(monkeypatch):
    """Builds give every name the class in this list, and so load no TensorFlow."""
    answer = ["food"]

    def classify(work, names, longer, connection):
        confidences = ((sum(map(ord, name.ja + answer[0])) % 97) / 97 for name in names)
        return [
            Verdict(answer[0], confidence, "shop", 1, f"{name.ja}はどこですか。", "")
            for name, confidence in zip(names, confidences, strict=True)
        ]

    monkeypatch.setattr("classdict_tf.workflow.building.classify", classify)
    return answer
