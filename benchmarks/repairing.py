"""How many names `repair` gets right in finished translations, and how fast.

The folder has source.ja, reference.en and systems/*.en, line for line. With names.tsv (line, ja,
en) names are scored too, and with documents.tsv the odd and even documents are scored apart.
"""

import csv
import re
import time
import unicodedata
from pathlib import Path

from absl import app, flags
from sacrebleu.metrics import CHRF

import classdict_tf
from classdict_tf.formats.encodings import read_lines

FOLDER = flags.DEFINE_string("folder", None, "A test set.", required=True)
DICTIONARY = flags.DEFINE_string("dictionary", None, "A list of names.")
UNLISTED = flags.DEFINE_bool("unlisted_names", True, "As for `classdict repair`.")
CHANGES = flags.DEFINE_string("changes", None, "A file to write each changed line to.")


def words(text):
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall("[a-z0-9]+", "".join(letters).lower())


def is_right(name, text):
    """By the translator's spelling, and on purpose not by the package's own checker."""
    parts, line = words(name), f" {' '.join(words(text))} "
    orders = [parts, parts[::-1]] if len(parts) == 2 else [parts]
    return any(re.search(f" {' ?'.join(''.join(order))} ", line) for order in orders)


def table(path):
    if not path.exists():
        return []
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def share_right(names, lines):
    return sum(is_right(row["en"], lines[int(row["line"]) - 1]) for row in names) / len(names)


def chrf_change(before, after, references):
    """Corpus chrF before and after. The statistics of an unchanged line are worked out once."""
    chrf = CHRF()
    old = chrf._extract_corpus_statistics(before, [references])
    new = [
        same if first == second else chrf._extract_corpus_statistics([second], [[reference]])[0]
        for same, first, second, reference in zip(old, before, after, references, strict=True)
    ]
    return [chrf._aggregate_and_compute(statistics).score for statistics in (old, new)]


def main(_):
    folder, changes = Path(FOLDER.value), []
    names, references = table(folder / "names.tsv"), list(read_lines(folder / "reference.en"))
    is_odd = [int(row["document"]) % 2 for row in table(folder / "documents.tsv")]
    halves = {
        label: [row for row in names if is_odd and is_odd[int(row["line"]) - 1] == parity]
        for label, parity in (("odd", 1), ("even", 0))
    }
    for path in sorted((folder / "systems").iterdir()):
        start = time.process_time()
        lines = classdict_tf.repair(
            folder / "source.ja", path, DICTIONARY.value, unlisted_names=UNLISTED.value
        )
        speed = len(lines) / (time.process_time() - start)
        before, after = [line.original for line in lines], [line.text for line in lines]
        changed = [line for line in lines if line.text != line.original]
        figures = [
            f"{label} {share_right(rows, before):.1%} > {share_right(rows, after):.1%}"
            for label, rows in {"names": names, **halves}.items()
            if rows
        ]
        figures += [
            "chrF {:.2f} > {:.2f}".format(*chrf_change(before, after, references)),
            f"{len(changed)} changed",
            f"{sum(bool(line.problems) for line in lines)} reported",
            f"{speed:.0f} lines a CPU-second",
        ]
        print(path.stem, *figures, sep="  ", flush=True)
        changes += [f"{path.stem}\t{c.id}\t{c.source}\t{c.original}\t{c.text}\n" for c in changed]
    if CHANGES.value:
        Path(CHANGES.value).write_text("".join(changes), encoding="utf-8")


if __name__ == "__main__":
    app.run(main)
