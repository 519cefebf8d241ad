"""Kills and a full disk. benchmarks/faults.py tries many more moments."""

import resource
import signal
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from classdict_tf.api.running import run
from classdict_tf.api.translating import open_translator

COMMAND = [sys.executable, "-m", "classdict_tf"]


def translation(work):
    with open_translator(work) as translator:
        return next(translator.translate(["フィリピンから来ました。"])).text


def test_a_killed_run_resumes_to_the_undisturbed_result(sample, tmp_path):
    for stage in ("train_mt", "label"):
        with subprocess.Popen(
            [*COMMAND, "run", f"--work_dir={tmp_path}"], stderr=subprocess.PIPE, text=True
        ) as process:
            next(line for line in process.stderr if line.startswith(stage))
            process.kill()
        assert process.returncode == -signal.SIGKILL
    run(tmp_path, ["dictionary"])
    assert (tmp_path / "dictionary.tsv").read_bytes() == (sample / "dictionary.tsv").read_bytes()
    assert not list(tmp_path.glob(".classdict-partial-*"))


def test_a_killed_run_leaves_the_last_set_in_use_and_resumes(work, messages):
    ini, command = (work / "mt" / "moses.ini").read_bytes(), [*COMMAND, "run", "--lm_order=2"]
    with subprocess.Popen([*command, f"--work_dir={work}"], stderr=subprocess.PIPE) as process:
        next(line for line in process.stderr if line.startswith(b"label"))
        process.kill()
    assert (work / "mt" / "moses.ini").read_bytes() == ini
    assert translation(work) == "I am from the Philippines."
    run(work, ["train_mt"], lm_order=2)
    assert "train_mt: taken from the run that did not finish" in messages.text
    assert (work / "mt" / "moses.ini").read_bytes() != ini


@pytest.mark.parametrize(
    "arguments", [["train_mt", "--lm_order=3"], ["train", "--filters=99"], ["label", "--beam=9"]]
)
def test_a_failed_write_gives_one_line_and_keeps_the_last_result(work, arguments):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    done = subprocess.run(
        [*COMMAND, *arguments, f"--work_dir={work}"],
        capture_output=True,
        text=True,
        preexec_fn=limit_files,
    )
    assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
    assert (
        "too large" in done.stderr.splitlines()[-1] or "disk full" in done.stderr.splitlines()[-1]
    )
    assert str(work) in done.stderr.splitlines()[-1]
    assert translation(work) == "I am from the Philippines."


def test_a_work_directory_holds_no_pickle(sample):
    for path in filter(lambda path: path.is_file(), sample.rglob("*")):
        assert path.read_bytes()[:2] not in (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")
        if path.suffix == ".npy":
            assert not np.load(path, allow_pickle=False).dtype.hasobject
        if zipfile.is_zipfile(path):
            assert not any(a.dtype.hasobject for a in np.load(path, allow_pickle=False).values())
