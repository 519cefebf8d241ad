"""Names that nobody listed: translation with and without guesses, and the guesses' English.

    unlisted.py --real_text=FOLDER --work_dir=WORK [--part=odd|even|all] [--pairs=FILE]

FOLDER has wmt22/ and dialogues.tsv. Settings were chosen on wmt22's odd-numbered documents.
"""

import csv
import itertools
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

import sacrebleu
from absl import app, flags

from classdict_tf.api.translating import open_translator
from classdict_tf.formats.encodings import read_lines
from classdict_tf.formats.records import read_pairs
from classdict_tf.names.unlisted import open_guesser
from classdict_tf.text.english import without_article
from classdict_tf.text.normalising import fold, normalise
from classdict_tf.translation.results import Method

REAL_TEXT = flags.DEFINE_string("real_text", None, "The folder of the test sets.")
WORK_DIR = flags.DEFINE_string("work_dir", None, "Without it, nothing is translated.")
PART = flags.DEFINE_enum("part", "odd", ["odd", "even", "all"], "Which of wmt22's documents.")
SETS = flags.DEFINE_list("sets", ["wmt22", "dialogues"], "What to translate.")
PAIRS = flags.DEFINE_string("pairs", None, "Further sentence pairs, to measure harm on.")
DICTIONARY = flags.DEFINE_string("dictionary", None, "To try in the place of the guesses.")
OUTPUT = flags.DEFINE_string("output", None, "A folder for the translations.")


def rows_of(path):
    with path.open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def words(text):
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall("[a-z0-9]+", "".join(letters).lower())


def has_name(name, text):
    """Case, accents, hyphens and spaces are ignored, and two words may come in either order."""
    parts, line = words(name), f" {' '.join(words(text))} "
    orders = [parts, parts[::-1]] if len(parts) == 2 else [parts]
    return any(re.search(f" {' ?'.join(''.join(order))} ", line) for order in orders)


def wmt22(folder, part):
    """Each line of the part: its document, Japanese, reference and labelled names."""
    names = defaultdict(list)
    for row in rows_of(folder / "names.tsv"):
        names[int(row["line"])].append(row)
    documents = [int(row["document"]) for row in rows_of(folder / "documents.tsv")]
    lines = zip(
        documents, *(read_lines(folder / f) for f in ("source.ja", "reference.en")), strict=True
    )
    return [
        (*line, names[number])
        for number, line in enumerate(lines, 1)
        if part == "all" or line[0] % 2 == (part == "odd")
    ]


def report_writing(folder, lines):
    """The English of list.tsv's names, each given alone."""
    wanted = {name["ja"] for *_, names in lines for name in names}
    writer = open_guesser().writer
    rows = [row for row in rows_of(folder / "list.tsv") if row["ja"] in wanted]
    pairs = [(row["en"], without_article(writer.english(normalise(row["ja"])))) for row in rows]
    held = [has_name(theirs, ours) for theirs, ours in pairs]
    same = [has_name(theirs, ours) and has_name(ours, theirs) for theirs, ours in pairs]
    print(f"Of {len(rows)} given names, {mean(held):.1%} hold the translator's English", end="")
    print(f" and {mean(same):.1%} are no more than it")


def report_calibration(lines):
    bands = defaultdict(list)
    for _, ja, reference, _ in lines:
        for guess in open_guesser().guesses(fold(ja)):
            is_right = has_name(without_article(guess.english), reference)
            bands[int(guess.confidence * 5)].append((guess.confidence, is_right))
    for _, band in sorted(bands.items()):
        said, right = map(mean, zip(*band, strict=True))
        print(f"  confidence {said:.0%}: {right:.0%} of {len(band)} are in the reference")


def report_translation(title, lines):
    documents = [list(group) for _, group in itertools.groupby(lines, lambda line: line[0])]
    references = [line[2] for line in lines]
    for is_on in (False, True):
        dictionary = is_on and (DICTIONARY.value or False)
        guesses = is_on and not dictionary
        with open_translator(WORK_DIR.value, dictionary, unlisted_names=guesses) as translator:
            results = [r for d in documents for r in translator.translate(line[1] for line in d)]
        texts = [result.text for result in results]
        report = f"{title}, {'with' if is_on else 'without'}: "
        report += f"chrF {sacrebleu.corpus_chrf(texts, [references]).score:.2f}, "
        report += f"{mean([result.calls for result in results]):.2f} calls a line"
        pairs = zip(lines, texts, strict=True)
        if right := [has_name(name["en"], text) for line, text in pairs for name in line[3]]:
            report += f", names {mean(right):.1%} of {len(right)}"
        applied = [
            (has_name(without_article(name.entry.en), reference), name.method is Method.APPENDED)
            for result, reference in zip(results, references, strict=True)
            for name in result.names
            if name.method is not Method.ITSELF
        ]
        if applied:
            right, appended = map(mean, zip(*applied, strict=True))
            report += f"; {len(applied)} applied, {right:.1%} in the reference"
            report += f", {appended:.1%} only appended"
        print(report)
        if OUTPUT.value:
            path = Path(OUTPUT.value, f"{title}.{'on' if is_on else 'off'}.en")
            path.write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")


def mean(values):
    return sum(values) / len(values)


def main(_):
    sets = {}
    if REAL_TEXT.value:
        folder = Path(REAL_TEXT.value)
        dialogues = rows_of(folder / "dialogues.tsv")
        sets["wmt22"] = wmt22(folder / "wmt22", PART.value)
        sets["dialogues"] = [(row["document"], row["ja"], row["en"], []) for row in dialogues]
        report_writing(folder / "wmt22", sets["wmt22"])
        report_calibration(sets["wmt22"])
        sets = {title: lines for title, lines in sets.items() if title in SETS.value}
    if PAIRS.value:
        sets["pairs"] = [(0, pair.ja, pair.en, []) for pair in read_pairs(Path(PAIRS.value))]
    for title, lines in sets.items() if WORK_DIR.value else ():
        report_translation(title, lines)


if __name__ == "__main__":
    app.run(main)
