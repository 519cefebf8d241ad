"""Stands in for Moses by replaying what the real program wrote for the sample's model.

`--fault` makes it misbehave. With `--record=PROGRAM`, it asks that program and saves each answer.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("--recording", type=Path)
parser.add_argument("--record")
parser.add_argument("--fault")
options, for_moses = parser.parse_known_args()
answers = json.loads(options.recording.read_bytes()) if options.recording.exists() else {}
print("Loading the model", file=sys.stderr, flush=True)

for number, data in enumerate(sys.stdin.buffer):
    line = data.decode().rstrip("\n")
    if options.record:
        done = subprocess.run(
            [options.record, *for_moses], input=data, capture_output=True, check=True
        )
        answers[line] = done.stdout.decode()
        text = json.dumps(answers, ensure_ascii=False, indent=0, sort_keys=True)
        options.recording.write_text(text + "\n", encoding="utf-8")
    fault = options.fault if number == 0 else None
    if fault == "crash":
        sys.exit("Exception: bad things")
    if fault == "quit":
        sys.exit()
    if fault == "hang":
        time.sleep(60)
    sys.stdout.buffer.write(answers[line].encode() * {"drop": 0, "repeat": 2}.get(fault, 1))
    sys.stdout.buffer.flush()
