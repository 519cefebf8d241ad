"""The stand-in traps, and agreement with the given classes, on travel.tsv.

Its 150 sentences and their classes are model-written; the names are real. Patterns find the
traps, so read the translations that this prints too.
"""

import re
import tempfile
from collections import Counter
from pathlib import Path

from absl import app, flags

from classdict_tf.api.dictionaries import build_dictionary
from classdict_tf.api.translating import open_translator
from classdict_tf.formats.records import Name, write_names
from classdict_tf.formats.tables import read_table
from classdict_tf.text.english import find_phrase, without_article
from classdict_tf.text.name_words import HEAD_WORDS

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict run`.", required=True)
SENTENCES = flags.DEFINE_string("sentences", str(Path(__file__).with_name("travel.tsv")), "")


def traps(row, text):
    """What the translation has and the reference lacks."""
    name, reference = without_article(row["name_en"]), row["en"]
    if not find_phrase(name, text):
        yield "name missing"
    before = re.escape(name)
    heads = "|".join(map(re.escape, HEAD_WORDS.intersection(name.lower().split()))) or "(?!)"
    patterns = {
        "title": r"\b(Mr|Mrs|Ms|Miss|Dr)\b",
        "stand-in's word": r"(?i)\bplay",
        "article": rf"(?i)\b(the|an?) {before}|\b(the|an?) the\b",
        "pronoun": {"female": r"\b(his|him|himself)\b", "plural": r"\bhis\b"}.get(
            row["form"], "(?!)"
        ),
        "suffix": rf"(?i)\b({heads})\b.*\b\1\b",
    }
    if row["class"].endswith("first_name") and not row["form"]:
        patterns["pronoun"] = r"\bher(self)?\b"
    for trap, pattern in patterns.items():
        if re.search(pattern, text) and not re.search(pattern, reference):
            yield trap
    if name != row["name_en"] and not re.search(rf"(?i)\b(the|this|my|your) {before}", text):
        yield "article"


def main(_):
    rows = [row.cells for row in read_table(Path(SENTENCES.value), ["ja", "en"])]
    with tempfile.TemporaryDirectory() as folder:
        names, text, output = (Path(folder, name) for name in ("names.tsv", "text", "out.tsv"))
        write_names(names, [Name(r["name_ja"], r["name_en"], {"form": r["form"]}) for r in rows])
        text.write_text("".join(f"{row['ja']}\n" for row in rows), encoding="utf-8")
        entries = build_dictionary(WORK_DIR.value, names, output, text).merged.rows
        with open_translator(WORK_DIR.value, output) as translator:
            results = list(translator.translate(row["ja"] for row in rows))
    found, trapped, agreeing = Counter(), 0, 0
    for row, entry, result in zip(rows, entries, results, strict=True):
        shown, chosen = list(traps(row, result.text)), entry.columns["class"]
        found.update(shown)
        trapped += bool(shown)
        agreeing += chosen == row["class"]
        print(row["ja"], result.text, chosen * (chosen != row["class"]), *shown, sep="\t")
    print(f"{trapped} of {len(rows)} show a trap: {dict(found)}")
    print(f"{agreeing / len(rows):.1%} agree with the given class")


if __name__ == "__main__":
    app.run(main)
