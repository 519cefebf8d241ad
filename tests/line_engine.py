"""A substitute for a user's translator: `line_engine.py FOLDER`. It gives no alignments.

It logs each sentence to FOLDER/calls, and obeys the files that it finds in FOLDER. Most of them
hold a text, and apply to the lines that have it. With `chance`, any line may meet any fault.
"""

import queue
import random
import re
import sys
import threading
import time
from pathlib import Path

RANDOM_FAULTS = ("skip", "chatter", "afterword", "repeat", "empty", "pause")
folder = Path(sys.argv[1])
pool = Path(__file__).parents[1] / "classdict_tf" / "lexicon" / "stand_ins.tsv"
rows = [line.split("\t") for line in pool.read_text(encoding="utf-8").splitlines() if "\t" in line]
words = {ja: f" {en} " for _, ja, en, *_ in rows[1:] if not ja.isascii()}
orders = {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}
words |= dict.fromkeys(orders.get("drop", "").split(), "")
known = re.compile("|".join(sorted(words, key=len, reverse=True)))
sys.stdin.reconfigure(encoding="utf-8")
sys.stdout.reconfigure(encoding="utf-8", line_buffering="flush" in orders, write_through=False)


def applies(order, line):
    """An order that ends in -once is obeyed a single time."""
    if orders.get(f"{order}-once", "\0") in line:
        (folder / f"{order}-once").unlink()
        return bool(orders.pop(f"{order}-once"))
    if order in RANDOM_FAULTS and random.random() < float(orders.get("chance", 0)):
        return True
    return orders.get(order, "\0") in line


def read_ahead():
    """The lines, which another thread reads as soon as they come."""
    lines = queue.SimpleQueue()
    threading.Thread(target=lambda: [*map(lines.put, sys.stdin), lines.put(None)]).start()
    return iter(lines.get, None)


with (folder / "calls").open("a", encoding="utf-8", buffering=1) as calls:
    calls.write("START\n")
    time.sleep(float(orders.get("load", 0)))
    lines = read_ahead() if "ahead" in orders else sys.stdin
    lines = list(lines) if "seconds" in orders else lines
    if "seconds" in orders:  # For each line, before it answers any.
        time.sleep(float(orders["seconds"]) * len(lines))
    written = []
    for line in lines:
        random.seed(f"{orders.get('seed')}{calls.tell()}")
        if applies("crash", line):
            print("half a li", end="")
            sys.exit(f"out of memory at {line}")
        calls.write(line)
        time.sleep(100 if applies("hang", line) else applies("slow", line))
        if applies("skip", line):
            continue
        if applies("chatter", line):
            print("Note: this is a machine translation.")
        time.sleep(0.03 * applies("pause", line))
        answer = known.sub(lambda word: words[word[0]], line).split()
        answer += orders.get("suffix", "").split()
        answer += ["."] * ("vary" in orders and random.random() < 0.3)
        print(*([] if applies("empty", line) else answer))
        if applies("repeat", line):
            print(*answer)
        written.append(" ".join(answer))
        if len(written) == int(orders.get("replay-after", 0)):
            print(*written[-int(orders["replay-lines"]) :], sep="\n")
            (folder / "replay-after").unlink()
            time.sleep(0.02)
        if applies("afterword", line):
            print("Thank you for using this engine.")
