"""Names, protected spans and ordinary words in lines as guests and staff write them.

    traffic.py --folder=benchmarks/traffic --work_dir=WORK [--given_classes]

The folder has names.tsv, and lines.tsv with what each line's English must and must not hold. The
sets in day_one/ and traffic/ are model-written, by a model that had not seen the code. Unless
--given_classes, the work directory's classifier chooses the classes. Read the output too.
"""

import re
import tempfile
from collections import Counter
from pathlib import Path

from absl import app, flags

from classdict_tf.api.dictionaries import build_dictionary
from classdict_tf.api.translating import open_translator
from classdict_tf.formats.records import Name, read_names, write_names
from classdict_tf.formats.tables import read_table
from classdict_tf.text.english import find_phrase, without_article
from classdict_tf.text.normalising import fold
from classdict_tf.translation.junk import JunkFinder
from classdict_tf.workflow.stages.stand_in_stage import fitted_classes
from classdict_tf.workflow.workdir import WorkDir

FOLDER = flags.DEFINE_string("folder", None, "Of the set.", required=True)
WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict run`.", required=True)
GIVEN = flags.DEFINE_bool("given_classes", False, "Use the classes that the set gives.")
CALLS = flags.DEFINE_integer("calls_per_line", 0, "As for `translate`.")
SHOW = flags.DEFINE_enum("show", "faults", ["all", "faults", "none"], "The lines to print.")


def items(cell, separator="|"):
    return [item.strip() for item in cell.split(separator) if item.strip()]


def judge(row, result, english_of, junk):
    """Yields each check's kind, whether it holds, and what it is about."""
    text, placed = result.text, [name.entry.en for name in result.names]
    wanted = [
        (english_of.get(n, n), int(at or 0))
        for n, _, at in (i.partition("@") for i in items(row["names"]))
    ]
    for name, count in Counter(name for name, _ in wanted).items():
        found = len(find_phrase(without_article(name), text)) if name in placed else 0
        yield from (("names", n < found - result.lost.count(name), name) for n in range(count))
    # The English may split a sentence, so a name has moved if it passes one of a later sentence.
    places = [(at, find_phrase(without_article(name), text)) for name, at in wanted]
    for at, own in places:
        later = [spans[-1].start for other, spans in places if other > at and spans]
        yield "in their sentence", not own or all(own[0].start < start for start in later), ""
    for span, count in Counter(items(row.get("protected", ""), "¦")).items():
        pattern = re.escape(fold(span)).replace("ー", "-")
        pattern = rf"(?<![\d,]){pattern}(?!,?\d)" if fold(span)[-1].isdigit() else pattern
        found = len(re.findall(pattern, fold(text)))
        yield from (("protected spans intact", n < found, span) for n in range(count))
        found -= result.lost.count(fold(span))
        yield from (("protected spans in place", n < found, span) for n in range(count))
    for name in items(row.get("ordinary", "")):
        yield "ordinary words", name not in placed, name
    yield "lines without junk", not (words := junk.find(result, row["ja"])), " ".join(words)


def main(_):
    folder = Path(FOLDER.value)
    names = read_names(folder / "names.tsv")
    rows = [row.cells for row in read_table(folder / "lines.tsv", ["ja"])]
    with tempfile.TemporaryDirectory() as scratch:
        dictionary = folder / "names.tsv"
        if not GIVEN.value:
            listed, text, dictionary = (Path(scratch, n) for n in ("names.tsv", "text", "out.tsv"))
            write_names(listed, [Name(name.ja, name.en) for name in names])
            text.write_text("".join(f"{row['ja']}\n" for row in rows), encoding="utf-8")
            build_dictionary(WORK_DIR.value, listed, dictionary, text)
        with open_translator(WORK_DIR.value, dictionary, calls_per_line=CALLS.value) as translator:
            results = list(translator.translate(row["ja"] for row in rows))

    junk = JunkFinder(fitted_classes(WorkDir(WORK_DIR.value)))
    english_of, passed, total = {name.ja: name.en for name in names}, Counter(), Counter()
    for row, result in zip(rows, results, strict=True):
        checks = list(judge(row, result, english_of, junk))
        passed.update(kind for kind, holds, _ in checks if holds)
        total.update(kind for kind, _, _ in checks)
        faults = [f"[{kind}: {about}]" for kind, holds, about in checks if not holds]
        if SHOW.value == "all" or (faults and SHOW.value == "faults"):
            print(row["ja"], result.text, *faults, sep="\t")
    for kind, count in total.items():
        print(f"{kind}: {passed[kind]} of {count}, {passed[kind] / count:.1%}")
    print(f"{sum(result.calls for result in results) / len(rows):.2f} engine calls a line")


if __name__ == "__main__":
    app.run(main)
