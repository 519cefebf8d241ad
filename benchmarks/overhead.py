"""The CPU time of `translate` over that of the engine alone, on lines with few names.

    overhead.py --work_dir=WORK --text=lines.ja --engine='python translate.py' [-- TRANSLATE_FLAGS]

Both read the lines through a pipe, and both times include starting up and child processes.
"""

import resource
import shlex
import subprocess
import sys
from pathlib import Path

from absl import app, flags

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict run`.", required=True)
TEXT = flags.DEFINE_string("text", None, "Japanese lines.", required=True)
ENGINE = flags.DEFINE_string("engine", None, "The engine's own command.", required=True)
ROUNDS = flags.DEFINE_integer("rounds", 2, "The two take turns so many times.")


def cpu_seconds(command, data):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert done.stdout.count(b"\n") == data.count(b"\n")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(arguments):
    data = Path(TEXT.value).read_bytes()
    ours = [sys.executable, "-m", "classdict_tf", "translate", f"--work_dir={WORK_DIR.value}"]
    for _ in range(ROUNDS.value):
        alone = cpu_seconds(shlex.split(ENGINE.value), data)
        whole = cpu_seconds([*ours, *arguments[1:]], data)
        print(f"engine {alone:.1f} CPU-s, translate {whole:.1f}: {whole / alone:.3f} times")


if __name__ == "__main__":
    app.run(main)
