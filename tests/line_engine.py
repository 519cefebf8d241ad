"""A stand-by for a user's translator: `line_engine.py FOLDER`. It gives no alignments.

It logs each sentence to FOLDER/calls, and obeys the files that it finds in FOLDER.
"""

import csv
import sys
from pathlib import Path

folder = Path(sys.argv[1])
classes = Path(__file__).parents[1] / "classdict_tf" / "lexicon" / "default_classes.tsv"
rows = csv.DictReader(classes.read_text(encoding="utf-8").splitlines(), delimiter="\t")
words = {row["ja"]: f" {row['en']} " for row in rows}
orders = {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}
words |= dict.fromkeys(orders.get("drop", "").split(), "")
sys.stdin.reconfigure(encoding="utf-8")
sys.stdout.reconfigure(encoding="utf-8", line_buffering="flush" in orders)
with (folder / "calls").open("a", encoding="utf-8") as calls:
    calls.write("START\n")
    for line in sys.stdin:
        if orders.get("crash", "\0") in line:
            print("half a li", end="")
            sys.exit("out of memory")
        print(line, end="", file=calls, flush=True)
        if orders.get("skip", "\0") in line:
            continue
        if orders.get("split", "\0") in line:
            print("one more")
        for ja, en in words.items():
            line = line.replace(ja, en)
        print(*line.split(), *orders.get("suffix", "").split())
