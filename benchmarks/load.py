"""`serve` under load on loopback, while a new version and then a broken one are published."""

import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from absl import app, flags

from classdict_tf.classifier.classifier import Classifier
from classdict_tf.classifier.contexts import Context
from classdict_tf.classifier.models import Calibration
from classdict_tf.errors import ServerError
from classdict_tf.formats.records import read_examples
from classdict_tf.serving.client import Client
from classdict_tf.serving.saved_model import export
from classdict_tf.settings import Connection
from classdict_tf.workflow import workdir

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict train`.", required=True)
CLIENTS = flags.DEFINE_integer("clients", 16, "Clients, each with one request under way.")
SECONDS = flags.DEFINE_integer("seconds", 60, "How long they ask.")


def ask(address, contexts, expected, number):
    """The latencies, the errors, and which version's answer each reply is (0 for neither)."""
    random, end = np.random.default_rng(number), time.monotonic() + SECONDS.value
    latencies, errors, versions = [], 0, []
    with Client(Connection(address, retries=0)) as client:
        while (started := time.monotonic()) < end:
            index = random.integers(len(contexts))
            try:
                (answer,) = client.classify([contexts[index]])
            except ServerError:
                errors += 1
                continue
            latencies.append(time.monotonic() - started)
            gaps = np.abs(expected[:, index] - answer.probabilities).max(axis=1)
            versions.append((gaps.argmin() + 1) * (gaps.min() < 1e-4))
    return latencies, errors, versions


def main(_):
    work = workdir.WorkDir(WORK_DIR.value)
    contexts = [Context.of(e.ja, e.span, e.name_en) for e in read_examples(work / workdir.EXAMPLES)]
    first = Classifier.load(work / workdir.CLASSIFIER)
    second = Classifier.load(work / workdir.CLASSIFIER)
    second.model.calibration = Calibration(0.3, 0.3)  # Other answers.
    expected = np.stack([c.predict(contexts)["probabilities"] for c in (first, second)])
    with tempfile.TemporaryDirectory() as name:
        base = export(first, Path(name, "served")).parent
        coming = [export(second, Path(name, "staged"))]
        coming.append(Path(shutil.copytree(coming[0], coming[0].with_name("2"))))
        next((coming[1] / "variables").glob("*.data-*")).write_bytes(b"broken")
        command = [
            sys.executable,
            "-m",
            "classdict_tf",
            "serve",
            f"--model_base_path={base}",
            "--port=0",
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = server.stdout.readline().strip()
                with ThreadPoolExecutor(CLIENTS.value) as pool:
                    jobs = pool.map(
                        lambda n: ask(address, contexts, expected, n), range(CLIENTS.value)
                    )
                    for version, folder in enumerate(coming, 2):
                        time.sleep(SECONDS.value / 3)
                        folder.rename(base / str(version))
                    latencies, errors, versions = zip(*jobs, strict=True)
            finally:
                server.terminate()
    times = np.concatenate(latencies) * 1000
    p50, p99 = np.percentile(times, [50, 99])
    wrong, *by_version = np.bincount(np.concatenate(versions), minlength=3).tolist()
    print(f"{len(times) / SECONDS.value:.0f} requests/s, p50 {p50:.1f} ms, p99 {p99:.1f} ms")
    print(f"{sum(errors)} errors, {wrong} wrong answers; from versions 1 and 2: {by_version}")


if __name__ == "__main__":
    app.run(main)
