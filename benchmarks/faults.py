"""Kills the sample's run at random moments, and runs it on a disk that fills up.

Each must end, once it is left alone, with the files of an undisturbed run.
"""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from absl import app, flags

KILLS = flags.DEFINE_integer("kills", 3, "In each stage.")
SMALL_DISK = flags.DEFINE_string("small_disk", None, "An empty file system of about 40 MB.")
COMPARED = ("examples.tsv", "mt/moses.ini", "mt/phrase-table.gz", "dictionary.tsv")


def start(work):
    command = [sys.executable, "-m", "classdict_tf", "run", f"--work_dir={work}"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def stage_lines(process):
    return (
        line.split(":")[0] for line in process.stderr if ": running" in line or "redoing" in line
    )


def finish(work, reference):
    process = start(work)
    errors = process.communicate()[1]
    assert process.returncode == 0, errors
    assert all((work / name).read_bytes() == (reference / name).read_bytes() for name in COMPARED)
    assert not list(work.rglob(".classdict-partial-*"))


def kill(work, seconds):
    """Returns the kills in each stage. `seconds` is how long each stage takes."""
    chance, kills = random.Random(1), Counter()
    while True:
        with start(work) as process:
            stage = next((s for s in stage_lines(process) if kills[s] < KILLS.value), None)
            if stage is None:
                return kills
            time.sleep(chance.random() * seconds[stage])
            process.kill()
            kills[stage] += 1


def fill(disk, reference):
    """Leaves the run a little more room each time. Yields the last line of each failure."""
    ballast, work = disk / "ballast", disk / "work"
    for room in (0, 0.02, 0.1, 0.3, 1, 2, 4, 8, 12):
        ballast.unlink(missing_ok=True)
        ballast.write_bytes(bytes(max(shutil.disk_usage(disk).free - int(room * 2**20), 0)))
        process = start(work)
        errors = process.communicate()[1]
        if process.returncode == 0:
            break
        assert process.returncode == 1 and "Traceback" not in errors, errors
        yield errors.splitlines()[-1]
    ballast.unlink()
    finish(work, reference)


def main(_):
    with tempfile.TemporaryDirectory() as folder:
        reference, killed = Path(folder, "reference"), Path(folder, "killed")
        with start(reference) as process:
            starts = {stage: time.monotonic() for stage in stage_lines(process)}
        ends = [*list(starts.values())[1:], time.monotonic()]
        kills = kill(killed, {s: end - starts[s] for s, end in zip(starts, ends, strict=True)})
        finish(killed, reference)
        print(f"the same result after {kills.total()} kills: {dict(kills)}", flush=True)
        if SMALL_DISK.value:
            print(*fill(Path(SMALL_DISK.value), reference), "the same result after these", sep="\n")


if __name__ == "__main__":
    app.run(main)
