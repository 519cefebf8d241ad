"""GiNZA's speed at finding names, as the peer of `classdict find_names`.

It needs an environment of its own: pip install ginza ja_ginza; python ginza_peer.py TEXT LINES
"""

import sys
import time
from pathlib import Path

import spacy

lines = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()[: int(sys.argv[2])]
# Its best form: only the components that entities need.
unneeded = ["parser", "morphologizer", "compound_splitter", "bunsetu_recognizer"]
nlp = spacy.load("ja_ginza", exclude=unneeded)
loaded = time.process_time()
names = {entity.text for document in nlp.pipe(lines) for entity in document.ents}
speed = len(lines) / (time.process_time() - loaded)
print(f"{nlp.pipe_names}: {loaded:.1f} CPU-s to load; {speed:.0f} lines a CPU-second")
print(f"{len(names)} distinct entities")
